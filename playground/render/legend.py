"""The legend: a strip under the chart, so that it never hides a point."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF

from playground.core.geometry import Box
from playground.core.marks import POINT_SIZE, Boxes, Lines, Mark, Points, Polygons
from playground.core.naming import distinct_names
from playground.render.painter import Placement, paint_marks
from playground.render.surface import Surface, text_width

TYPE = 11.0
ROW = 18.0
GAP = 13.0
LENGTHS = (90, 60, 36, 24, 16)  # characters; names get the longest that lets the legend fit
MOST_ROWS = 3
Key = Lines | Points | Boxes | Polygons


def legend_keys(marks: Iterable[Mark]) -> list[Key]:
    """A miniature, in the box ±1, of each mark that has a legend and something to show."""
    keys: dict[tuple[str, object], Key] = {}
    for mark in marks:
        match mark:
            case Points(legend=text) if text and len(mark.xy):
                size = float(np.clip(np.mean(mark.size), POINT_SIZE - 1, 12))
                width = min(max(mark.width, 0.9), 2.0)
                # With nothing inside it, a ring would read as a test point.
                symbol = "ringed" if mark.symbol == "ring" else mark.symbol
                size = 12.0 if mark.symbol == "ring" else size
                keys[text, mark.ink] = replace(
                    mark,
                    xy=np.zeros((1, 2)),
                    size=size,
                    width=width,
                    symbol=symbol,
                    opacity=float(np.max(mark.opacity)),
                )
            case Lines(legend=text) if text and len(mark.paths):
                line = [np.array([[-0.9, 0.0], [0.9, 0.0]])]
                keys[text, mark.ink] = replace(mark, paths=line, opacity=max(mark.opacity, 0.35))
            case Boxes(legend=text) if text and len(mark.edges):
                square = np.array([[-1, 1, -0.88, 0.88] if mark.tinted else [-0.7, 0.7, -0.55, 0.55]])
                keys[text, (mark.fill, mark.tinted)] = replace(
                    mark, edges=square, opacity=float(np.max(mark.opacity))
                )
            case Polygons(legend=text) if text and len(mark.paths):
                corners = np.array([[-0.7, -0.55], [0.7, -0.55], [0.7, 0.55], [-0.7, 0.55]])
                keys[text, mark.fill] = replace(mark, paths=[corners])
    return list(keys.values())


def legend_texts(keys: Sequence[Key], length: int = 36) -> list[str]:
    """The keys' labels, shortened but still distinct."""
    return distinct_names([key.legend for key in keys], length)


class Legend:
    def __init__(self, marks: Iterable[Mark], width: float) -> None:
        self._rows: list[list[tuple[Key, str, float, float]]] = []  # key, text, left, the key's width
        self._width = width
        keys = legend_keys(marks)
        # A class's symbol is shown on its region's pattern, where there are keys for both.
        symbols = {(key.legend, key.ink) for key in keys if isinstance(key, Points)}
        areas = [key for key in keys if isinstance(key, Boxes) and key.tinted]
        self._areas = {(key.legend, key.fill): key for key in areas if (key.legend, key.fill) in symbols}
        keys = [key for key in keys if key not in self._areas.values()]
        for length in LENGTHS:
            fits = self._arrange(keys, legend_texts(keys, length))
            if fits and (len(self._rows) <= MOST_ROWS or length <= 36):
                break

    def _arrange(self, keys: Sequence[Key], texts: Sequence[str]) -> bool:
        """Lay the entries out in rows, and return whether each fits the width."""
        self._rows, left, fits = [], self._width, True
        for key, text in zip(keys, texts, strict=True):
            swatch = 30.0 if self._area_of(key) else 14.0 if isinstance(key, Points) else 20.0
            needed = swatch + 4 + text_width(text, TYPE)
            if left + needed > self._width:
                self._rows.append([])
                left = 0.0
            self._rows[-1].append((key, text, left, swatch))
            left, fits = left + needed + GAP, fits and needed <= self._width
        return fits

    def _area_of(self, key: Key) -> list[Boxes]:
        area = self._areas.get((key.legend, key.ink)) if isinstance(key, Points) else None
        return [area] if area else []

    @property
    def height(self) -> float:
        return ROW * len(self._rows)

    def paint(self, surface: Surface, left: float, top: float) -> None:
        for number, row in enumerate(self._rows):
            _, last_text, last_left, last_swatch = row[-1]
            indent = max(self._width - (last_left + last_swatch + 4 + text_width(last_text, TYPE)), 0) / 2
            for key, text, x, swatch in row:
                cell = QRectF(left + indent + x, top + number * ROW, swatch, ROW)
                paint_marks(surface, Placement(Box(-1, 1, -1, 1), cell), [*self._area_of(key), key])
                surface.write(cell.right() + 4, cell.center().y() + TYPE * 0.36, text, TYPE, "text")
