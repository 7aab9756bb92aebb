"""Boards: charts without axes that are laid out in pixels, above so many lines of text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from playground.core.geometry import Box, Point, View
from playground.core.inspector import Inquiry
from playground.core.marks import Boxes, Mark
from playground.core.sheet import Change, Chart
from playground.core.text import Styled

SHEET_MARGINS = 16.0
TEXT_GAP = 8.0
TEXT_LINE = 16.6
SMALLEST = (160.0, 130.0)


@dataclass(frozen=True)
class Board:
    """x runs from 0 to `width`, and y from 0 at the top down to −`height`."""

    width: float
    height: float

    @classmethod
    def above(cls, lines: int, inquiry: Inquiry) -> "Board":
        width, height = inquiry.size
        free = width - SHEET_MARGINS, height - SHEET_MARGINS - TEXT_GAP - lines * TEXT_LINE
        return cls(max(free[0], SMALLEST[0]), max(free[1], SMALLEST[1]))

    @property
    def letters(self) -> int:
        """About how many characters fit on a line of text."""
        return int(self.width / 6.3)

    def chart(self, marks: Sequence[Mark], on_press: Callable[[Point], Change | None] | None = None) -> Chart:
        view = View(Box(0.0, self.width, -self.height, 0.0), aspect=None)
        return Chart(marks, view, legend=False, on_press=on_press, least_height=0.9 * self.height)


def hint(text: str) -> Styled:
    return Styled(text, "muted")


def box_under(edges: Floats, point: Point) -> int | None:
    """Which of the boxes (n, 4) holds the point."""
    x, y = point
    hits = np.flatnonzero((edges[:, 0] <= x) & (x <= edges[:, 1]) & (edges[:, 2] <= y) & (y <= edges[:, 3]))
    return int(hits[0]) if len(hits) else None


def share_bars(counts: Ints, slots: Ints, edges: Floats) -> list[Mark]:
    """Divides each box (n, 4) among the classes in proportion to its row of `counts` (n, classes)."""
    shares = counts / counts.sum(axis=1, keepdims=True)
    widths = shares * (edges[:, [1]] - edges[:, [0]])
    rights = edges[:, [0]] + widths.cumsum(axis=1)
    return [
        Boxes(np.column_stack([right - width, right, edges[:, 2:]])[width > 0], int(slot))
        for slot, right, width in zip(slots, rights.T, widths.T, strict=True)
        if width.any()
    ]
