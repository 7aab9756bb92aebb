"""Drawing stacks of points that coincide: a larger symbol or a divided ring, with the counts below."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen, QPixmap

from algorithms.arrays import Floats
from playground.engine.stacks import COUNT_DROP, COUNT_TYPE, Stacks
from playground.render.surface import Surface, text_width
from playground.render.symbols import Look, draw_shapes
from playground.render.theme import Theme, symbol_of

LEAST_SHARE = 0.1  # of the ring, so that one point among a hundred still shows
RING, HOLE = 1.5, 0.5  # diameters, in point sizes; smaller than a support vector's ring
LARGEST_SYMBOL = 1.25
KEY = 0.62 * COUNT_TYPE  # the size of the symbol before a class's count


class Pile(NamedTuple):
    mix: tuple[tuple[int, int], ...]  # each class's id and count
    size: float
    hollow: bool
    numbered: bool


def paint_stacks(surface: Surface, mark: Stacks, pixels: Floats) -> None:
    painter, size = surface.painter, float(np.mean(mark.size))
    density = painter.deviceTransform().m11()
    rows = zip(
        pixels.tolist(), mark.counts.tolist(), mark.all_test.tolist(), mark.numbered.tolist(), strict=True
    )
    before = painter.opacity()
    for ((x, y), counts, hollow, numbered), opacity in zip(
        rows, np.broadcast_to(mark.opacity, len(pixels)), strict=True
    ):
        painter.setOpacity(before * opacity)
        pile = Pile(tuple((class_id, n) for class_id, n in enumerate(counts) if n), size, hollow, numbered)
        if surface.quick:
            picture = _picture(pile, surface.theme, density)
            half = picture.deviceIndependentSize() / 2
            painter.drawPixmap(QPointF(x - half.width(), y - half.height()), picture)
        else:
            _draw(surface, pile, x, y)
    painter.setOpacity(before)


def _draw(surface: Surface, pile: Pile, x: float, y: float) -> None:
    if len(pile.mix) == 1:
        class_id, count = pile.mix[0]
        growth = min(1.1 + 0.05 * math.log2(count), LARGEST_SYMBOL)
        _draw_symbol(surface, class_id, pile.size * growth, x, y, pile.hollow)
    else:
        _draw_ring(surface, pile, x, y)
    if pile.numbered:
        with surface.saved() as painter:
            painter.translate(x, y + COUNT_DROP)
            painter.scale(zoom := max(surface.least_type / COUNT_TYPE, 1.0), zoom)
            _write_counts(surface, pile)


def _write_counts(surface: Surface, pile: Pile) -> None:
    left = -_counts_width(pile) / 2
    surface.painter.setPen(Qt.PenStyle.NoPen)
    surface.painter.setBrush(surface.theme.colour("paper", 1.0 if surface.theme.hatched else 0.75))
    surface.painter.drawRoundedRect(QRectF(left - 1, 0, 2 - 2 * left, COUNT_TYPE + 0.5), 2, 2)
    baseline = 0.86 * COUNT_TYPE
    for class_id, count in pile.mix:
        if len(pile.mix) == 1:
            surface.write(left, baseline, f"×{count}", COUNT_TYPE, "text")
        else:
            _draw_symbol(surface, class_id, KEY, left + 0.6 * KEY, 0.52 * COUNT_TYPE)
            surface.write(left + 1.25 * KEY, baseline, str(count), COUNT_TYPE, "text")
            left += _entry_width(count)


def _draw_symbol(
    surface: Surface, class_id: int, size: float, x: float, y: float, hollow: bool = False
) -> None:
    look = Look(surface.theme, class_id, symbol_of(class_id), size, hollow, size / 7, 1.0)
    draw_shapes(surface.painter, look, np.array([[x, y]]))


def _draw_ring(surface: Surface, pile: Pile, x: float, y: float) -> None:
    painter, theme = surface.painter, surface.theme
    counts = np.array([count for _, count in pile.mix])
    shares = np.maximum(counts / counts.sum(), LEAST_SHARE)
    outer, inner = (QRectF(x - d / 2, y - d / 2, d, d) for d in (RING * pile.size, HOLE * pile.size))
    painter.setPen(QPen(theme.colour("paper"), 0.8, j=Qt.PenJoinStyle.RoundJoin))
    painter.setBrush(theme.colour("paper"))
    painter.drawEllipse(inner)
    start = 90.0
    for (class_id, _), degrees in zip(pile.mix, (360 * shares / shares.sum()).tolist(), strict=True):
        part = QPainterPath()
        part.arcMoveTo(outer, start)
        part.arcTo(outer, start, -degrees)
        part.arcTo(inner, start - degrees, degrees)
        part.closeSubpath()
        painter.setBrush(theme.colour(class_id))
        painter.drawPath(part)
        start -= degrees


def _entry_width(count: int) -> float:
    return 1.7 * KEY + text_width(str(count), COUNT_TYPE)


def _counts_width(pile: Pile) -> float:
    if len(pile.mix) == 1:
        return text_width(f"×{pile.mix[0][1]}", COUNT_TYPE)
    return sum(_entry_width(count) for _, count in pile.mix) - 0.45 * KEY


@lru_cache(maxsize=1024)
def _picture(pile: Pile, theme: Theme, density: float) -> QPixmap:
    reach = pile.size, (_counts_width(pile) / 2 + 1) * pile.numbered
    width = 2 * math.ceil((max(reach) + 1) * density) + 1
    height = 2 * math.ceil((COUNT_DROP + COUNT_TYPE + 1) * density) + 1
    picture = QPixmap(width, height)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(width / 2, height / 2)
        painter.scale(density, density)
        _draw(Surface(painter, theme), pile, 0.0, 0.0)
    picture.setDevicePixelRatio(density)
    return picture
