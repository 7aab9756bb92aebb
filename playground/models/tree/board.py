"""Boards: charts without axes that are laid out in pixels, with room for text below."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from playground.core.content import Change, Chart
from playground.core.geometry import AxisLimits, Box, Point
from playground.core.marks import Boxes, Mark
from playground.core.text import Styled
from playground.core.view import ViewContext

CONTENT_MARGINS = 16.0
TEXT_GAP = 8.0
TEXT_LINE = 16.6
SMALLEST = (160.0, 130.0)


@dataclass(frozen=True)
class Board:
    """x runs from 0 to `width`, and y from 0 at the top down to −`height`."""

    width: float
    height: float

    @classmethod
    def above(cls, lines: int, context: ViewContext) -> "Board":
        width, height = context.size
        free = width - CONTENT_MARGINS, height - CONTENT_MARGINS - TEXT_GAP - lines * TEXT_LINE
        return cls(max(free[0], SMALLEST[0]), max(free[1], SMALLEST[1]))

    @property
    def letters(self) -> int:
        """About how many characters fit on a line of text."""
        return int(self.width / 6.3)

    def chart(self, marks: Sequence[Mark], on_press: Callable[[Point], Change | None] | None = None) -> Chart:
        limits = AxisLimits(Box(0.0, self.width, -self.height, 0.0), aspect=None)
        return Chart(marks, limits, legend=False, on_press=on_press, least_height=0.9 * self.height)


def hint(text: str) -> Styled:
    return Styled(text, "muted")


def box_under(edges: Floats, point: Point) -> int | None:
    """Which of the boxes (n, 4) holds the point."""
    x, y = point
    hits = np.flatnonzero((edges[:, 0] <= x) & (x <= edges[:, 1]) & (edges[:, 2] <= y) & (y <= edges[:, 3]))
    return int(hits[0]) if len(hits) else None


def share_bars(counts: Floats | Ints, class_ids: Ints, edges: Floats) -> list[Mark]:
    """Divides each box (n, 4) among the classes in proportion to its row of `counts` (n, classes)."""
    shares = counts / counts.sum(axis=1, keepdims=True)
    widths = shares * (edges[:, [1]] - edges[:, [0]])
    rights = edges[:, [0]] + widths.cumsum(axis=1)
    return [
        Boxes(np.column_stack([right - width, right, edges[:, 2:]])[width > 0], int(class_id))
        for class_id, right, width in zip(class_ids, rights.T, widths.T, strict=True)
        if width.any()
    ]
