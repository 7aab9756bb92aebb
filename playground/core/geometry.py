"""Rectangles of the plane: boxes, axis limits and grids of pixels."""

from collections.abc import Mapping, Sized
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from playground.core.errors import UserError
from playground.core.messages import tr
from playground.core.params import listed

Point = tuple[float, float]

USEFUL_ASPECT = 5.0  # beyond this ratio of ranges, equal axes would squash the data into a line
FARTHEST = 1e99


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    @classmethod
    def around(cls, points: Floats, padding: float = 0.08) -> "Box":
        low, high = points.min(axis=0), points.max(axis=0)
        span = high - low
        span = np.maximum(np.where(span > 0, span, span.max() or 2.0), np.abs(high) * 1e-12)
        centre, half = (low + high) / 2, span * (0.5 + padding)
        (left, bottom), (right, top) = (centre - half).tolist(), (centre + half).tolist()
        return cls(left, right, bottom, top)

    @classmethod
    def parse(cls, text: str) -> "Box":
        """From LEFT,RIGHT,BOTTOM,TOP."""
        try:
            box = cls(*map(float, listed(text)))
        except (TypeError, ValueError):
            raise UserError(
                tr("Write the limits as LEFT,RIGHT,BOTTOM,TOP, as in 0,8,-1,3, not “{value}”.", value=text)
            ) from None
        if not box.drawable:
            raise UserError(
                tr(
                    "The limits must be finite, with left below right and bottom below top: “{value}”.",
                    value=text,
                )
            )
        return box

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    @property
    def drawable(self) -> bool:
        """Whether float64 can still tell neighbouring pixels of this box apart."""
        return all(
            max(abs(low), abs(high), 1e-90) * 1e-12 < high - low and max(abs(low), abs(high)) < FARTHEST
            for low, high in ((self.left, self.right), (self.bottom, self.top))
        )

    def contains(self, points: Floats) -> Bools:
        x, y = points.T
        return (x >= self.left) & (x <= self.right) & (y >= self.bottom) & (y <= self.top)

    def shifted(self, dx: float, dy: float) -> "Box":
        return Box(self.left + dx, self.right + dx, self.bottom + dy, self.top + dy)

    def scaled(self, x_factor: float, y_factor: float, about: Point | None = None) -> "Box":
        x, y = about or self.centre
        return Box(
            x + (self.left - x) * x_factor,
            x + (self.right - x) * x_factor,
            y + (self.bottom - y) * y_factor,
            y + (self.top - y) * y_factor,
        )


def enclosed(points: Floats, outline: Floats) -> Ints:
    """The rows of the points inside a closed outline, by the even-odd (ray casting) rule."""
    rows = np.flatnonzero(Box.around(outline, 0.0).contains(points))
    x, y = points[rows].T
    inside = np.zeros(len(rows), dtype=bool)
    for (x1, y1), (x2, y2) in zip(outline.tolist(), np.roll(outline, 1, axis=0).tolist(), strict=True):
        if y1 != y2:
            inside ^= ((y1 > y) != (y2 > y)) & (x < x1 + (y - y1) / (y2 - y1) * (x2 - x1))
    return rows[inside]


@dataclass(frozen=True)
class AxisLimits:
    """The box that must be visible. `aspect` y-units are as long as one x-unit; None stretches to fill."""

    box: Box
    aspect: float | None = 1.0
    chosen: bool = field(default=False, compare=False)  # by the user; otherwise a figure frames the data

    @classmethod
    def fitting(cls, points: Floats, standardize: bool = False) -> "AxisLimits":
        """Limits around the points, with equal scales in the model's units so that margins look
        perpendicular.
        """
        if len(points) == 0:
            return cls(Box(-3.0, 3.0, -2.5, 2.5))
        box = Box.around(points, padding=0.1)
        spread = (points - points[0]).std(axis=0)
        aspect = float(spread[1] / spread[0]) if standardize and spread.all() else 1.0
        return cls(box, aspect).unsquashed()

    def unsquashed(self) -> "AxisLimits":
        shape = self.box.height / self.aspect / self.box.width if self.aspect else 1.0
        return self if 1 / USEFUL_ASPECT <= shape <= USEFUL_ASPECT else replace(self, aspect=None)

    def around(self, points: Floats) -> "AxisLimits":
        """Close round the points, at the same scales. Points along a line still get a strip of the plane."""
        box = Box.around(points, padding=0.1)
        shape = box.height / self.aspect / box.width if self.aspect else 1.0
        wider, taller = max(shape / USEFUL_ASPECT, 1.0), max(1 / shape / USEFUL_ASPECT, 1.0)
        return self.moved_to(box.scaled(wider, taller), chosen=False)

    def with_bands(self, bands: Mapping[int, Sized]) -> "AxisLimits":
        """An axis of words shows just its bands."""
        sides = list(self.box)
        for axis, words in bands.items():
            sides[2 * axis : 2 * axis + 2] = -0.5, len(words) - 0.5
        return replace(self, box=Box(*sides), aspect=None) if bands else self

    def filling(self, width: float, height: float) -> Box:
        """The box that a plot of this many pixels shows."""
        if self.aspect is None:
            return self.box
        stretch = (self.box.height / self.aspect / height) / (self.box.width / width)
        return self.box.scaled(max(stretch, 1.0), max(1 / stretch, 1.0))

    def taking_in(self, points: Floats, shown: Box) -> "AxisLimits":
        """Grow the limits to include those of `points` that lie in `shown`.

        `shown` is the box on screen, which the plot's shape makes larger than the limits. The limits never
        grow beyond it, so the screen does not change, but a figure of another shape now shows the points too.
        """
        seen = points[shown.contains(points)]
        if self.box.contains(seen).all():
            return self
        own, most = (np.array([box.width, box.height]) for box in (self.box, shown))
        needed = 2.08 * np.abs(seen - self.box.centre).max(axis=0)
        grown = self.box.scaled(*(np.minimum(np.maximum(needed, own), most) / own).tolist())
        return self.moved_to(grown, self.chosen)

    def moved_to(self, box: Box, chosen: bool = True) -> "AxisLimits":
        return replace(self, box=box, chosen=chosen) if box.drawable else self


@dataclass(frozen=True)
class Grid:
    """`columns` × `rows` cells that tile a box; models are evaluated at the cells' centres."""

    box: Box
    columns: int
    rows: int
    density: float = 1.0  # cells to a pixel of the layout

    @classmethod
    def covering(cls, box: Box, columns: int, rows: int, density: float = 1.0) -> "Grid":
        """A grid over `box` with one extra cell on every side, so that contours reach the box's edges."""
        return cls(box.scaled(1 + 2 / columns, 1 + 2 / rows), columns + 2, rows + 2, density)

    @cached_property
    def xs(self) -> Floats:
        return self.box.left + (np.arange(self.columns) + 0.5) * (self.box.width / self.columns)

    @cached_property
    def ys(self) -> Floats:
        return self.box.bottom + (np.arange(self.rows) + 0.5) * (self.box.height / self.rows)

    @property
    def walls(self) -> tuple[Floats, Floats]:
        """The positions of the cells' sides along each axis."""
        left, right, bottom, top = self.box
        return np.linspace(left, right, self.columns + 1), np.linspace(bottom, top, self.rows + 1)

    def locate(self, cells: Floats) -> Floats:
        """Data coordinates of fractional (column, row) positions, shape (..., 2)."""
        step = np.array([self.box.width / self.columns, self.box.height / self.rows])
        return np.array([self.box.left, self.box.bottom]) + (cells + 0.5) * step
