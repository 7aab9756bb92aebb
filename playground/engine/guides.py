"""Aids to working by hand: the grid and the points' numbers."""

import math
from collections.abc import Sequence
from itertools import takewhile

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Floats, Ints
from playground.core.content import Axis
from playground.core.dataset import Dataset
from playground.core.document import Document
from playground.core.geometry import AxisLimits, Point
from playground.core.marks import Boxes, Label, Lines, Mark, Points, Polygons, Regions
from playground.core.messages import tr
from playground.core.projection import STRIP
from playground.core.text import shortened
from playground.engine.legibility import Remark, legible
from playground.engine.points import point_size
from playground.engine.viewport import Viewport
from playground.engine.views import current_view
from playground.explain.steps.sample import NumberTag
from playground.explain.worked.example import MOST_POINTS
from playground.explain.worked.views import WorkedView

MOST_CELLS = 14  # across the axis limits
WHOLE_NUMBERS = (4, 25)  # a range of this many units gets a grid step of 1, as in exercises
CLOSEST_LINES = 3  # pixels
MOST_NUMBERED = 250  # visible points
MOST_AT_ONE_PLACE = 3
FEW = 30  # with this many points or fewer, numbers are larger and further from their points
CLEAR_OF_RINGS = 12.0  # that offset, in pixels
CORNERS = np.array([[1, 1], [-1, 1], [1, -1], [-1, -1]])  # for a point's number, in order of preference
MOST_ALONG = 5_000  # spots on one line
ELBOW_ROOM = 17.0  # pixels from the middle of a number to any other point


def grid_steps(limits: AxisLimits) -> Point:
    """The grid's x and y spacing. It depends on the limits only, so figures have the window's grid."""
    width, height = limits.box.width, limits.box.height
    if limits.aspect is not None:
        width, height = max(width, height / limits.aspect), max(height, width * limits.aspect)
    return _round_step(width), _round_step(height)


def _round_step(span: float) -> float:
    if WHOLE_NUMBERS[0] <= span <= WHOLE_NUMBERS[1]:
        return 1.0
    power = math.floor(math.log10(span / MOST_CELLS))
    steps = (float(f"{factor}e{power}") for factor in (1, 2, 5, 10, 20))
    return next(step for step in steps if step * MOST_CELLS >= span)


def snapped(document: Document, at: ArrayLike) -> Point:
    """Snap to the nearest grid crossing if the grid shows. The result is rounded: 0.3, not 3 × 0.1."""
    x, y = np.asarray(at, dtype=float).tolist()
    if "grid" not in document.layers:
        return x, y
    across, up = grid_steps(document.limits)
    return _tidy(round(x / across) * across), _tidy(round(y / up) * up)


def shifted(document: Document, rows: Ints, leader: int, by: Floats) -> Floats:
    """New positions for points dragged together. Only `leader` snaps; the others keep their offsets."""
    points = document.dataset.points
    if "grid" not in document.layers:
        return np.asarray(points[rows] + by)
    moved = points[rows] - points[leader] + snapped(document, points[leader] + by)
    if len(rows) <= MOST_NUMBERED:
        for place in moved:
            if np.allclose(
                crossing := snapped(document, place), place, 0, 1e-9 * min(grid_steps(document.limits))
            ):
                place[:] = crossing
    return np.asarray(moved)


def _tidy(value: float) -> float:
    """Remove the floating-point error from a product of short decimals."""
    return float(f"{value:.15g}")


def plane_axes(dataset: Dataset) -> tuple[Axis, Axis]:
    """On an axis of words, each band has its name."""
    names = {
        axis: {float(i): shortened(word, 16) for i, word in enumerate(own)}
        for axis, own in dataset.bands.items()
    }
    if dataset.table and dataset.table.plane == STRIP:
        names[1] = {}
    return Axis(dataset.x_name, ticks=names.get(0)), Axis(dataset.y_name, ticks=names.get(1))


def grid_marks(document: Document, viewport: Viewport) -> list[Mark]:
    """The grid, and the walls between bands, which always show."""
    bands, has_grid = document.dataset.bands, "grid" in document.layers
    if not (has_grid or bands):
        return []
    box, (across, up) = viewport.box, grid_steps(document.limits)
    ruled = (
        _multiples(across, box.left, box.right, viewport.width),
        _multiples(up, box.bottom, box.top, viewport.height),
    )
    xs, ys = (
        [i - 0.5 for i in range(len(bands[axis]) + 1)] if axis in bands else own * has_grid
        for axis, own in enumerate(ruled)
    )
    lines = np.array(
        [[(x, box.bottom), (x, box.top)] for x in xs] + [[(box.left, y), (box.right, y)] for y in ys]
    ).reshape(-1, 2, 2)
    is_axis = np.array([*xs, *ys]) == 0
    return [
        Lines(lines[~is_axis], "muted", 1.0, opacity=0.25),
        Lines(lines[is_axis], "muted", 1.0, opacity=0.6),
    ]


def _multiples(step: float, low: float, high: float, pixels: float) -> list[float]:
    if (high - low) / step * CLOSEST_LINES > pixels:
        return []
    return [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]


def is_numbered(document: Document) -> bool:
    """Whether the points show their numbers: the layer is on, or a worked solution refers to them."""
    solved = (
        isinstance(current_view(document), WorkedView) and len(document.dataset.train_rows) <= MOST_POINTS
    )
    return solved or "numbers" in document.layers


def among_guides(plane: Sequence[Mark], document: Document, viewport: Viewport) -> list[Mark]:
    """A view's marks, with the grid over their shading and no point numbered twice."""
    marks = list(plane)
    if is_numbered(document) and viewport.box.contains(document.dataset.points).sum() <= MOST_NUMBERED:
        marks = [mark for mark in marks if not isinstance(mark, NumberTag)]
    under = takewhile(lambda mark: not isinstance(mark, Points), marks)
    shadings = [index for index, mark in enumerate(under) if isinstance(mark, Regions | Boxes | Polygons)]
    above = max(shadings, default=-1) + 1
    return [*marks[:above], *grid_marks(document, viewport), *marks[above:]]


def number_marks(document: Document, viewport: Viewport, under: Sequence[Mark] = ()) -> list[Mark]:
    """Labels with the points' numbers, clear of the lines `under` them. Coincident points share one."""
    if not is_numbered(document):
        return []
    box, points = viewport.box, document.dataset.points
    rows = np.flatnonzero(box.contains(points))
    if len(rows) > MOST_NUMBERED:
        text = tr("More than {limit} points are in view, so they are not numbered.", limit=MOST_NUMBERED)
        return [_remark(text, viewport)]
    numbers: dict[Point, list[str]] = {}
    for row, (x, y) in zip(rows.tolist(), points[rows].tolist(), strict=True):
        numbers.setdefault((x, y), []).append(str(row + 1))
    if not numbers:
        return []
    pixels = (np.array(list(numbers)) - box.centre) * (
        viewport.width / box.width,
        viewport.height / box.height,
    )
    width = point_size(len(points), viewport)
    gap, size = (max(width, CLEAR_OF_RINGS), 13) if len(numbers) <= FEW else (0.5 * width + 2, 10)
    labels = [
        Label(at, _listed(names), "text", size, ((1 - dx) / 2, (1 - dy) / 2), (gap * dx, 0.7 * gap * dy))
        for (at, names), (dx, dy) in zip(numbers.items(), _free_corners(pixels, gap).tolist(), strict=True)
    ]
    if len(clear := legible(labels, pixels, width / 2, _along(under, viewport))) == len(labels):
        return [*clear]
    return [*clear, _remark(tr("Numbers too crowded to read are left out."), viewport)]


def _along(marks: Sequence[Mark], viewport: Viewport) -> Floats | None:
    """Pixels from the middle of the view, two apart, along all but the faint lines."""
    box, spots = viewport.box, []
    for path in (
        path for m in marks if isinstance(m, Lines) and m.opacity > 0.6 for path in m.paths if len(path)
    ):
        pixels = (path - box.centre) * (viewport.width / box.width, viewport.height / box.height)
        lengths = np.append(0, np.hypot(*np.diff(pixels, axis=0).T).cumsum())
        steps = np.linspace(0, lengths[-1], int(min(lengths[-1] / 2, MOST_ALONG)) + 2)
        spots.append(np.column_stack([np.interp(steps, lengths, side) for side in pixels.T]))
    return np.concatenate(spots) if spots else None


def _remark(text: str, viewport: Viewport) -> Remark:
    corner = viewport.box.left, viewport.box.bottom
    return Remark(corner, text, "muted", anchor=(0, 0), offset=(8, 6), backdrop=True)


def _listed(names: list[str]) -> str:
    return ", ".join(names[:MOST_AT_ONE_PLACE]) + "…" * (len(names) > MOST_AT_ONE_PLACE)


def _free_corners(pixels: Floats, gap: float) -> Floats:
    """For each point, the first corner with room for its number, or else the roomiest."""
    places, corners = pixels @ (1, 1j), CORNERS @ (1, 1j) * (gap + 5)
    distances = np.abs((places[:, None] - places)[:, None, :] + corners[:, None])
    distances[np.arange(len(places)), :, np.arange(len(places))] = np.inf
    return np.asarray(CORNERS[distances.min(axis=2).clip(max=ELBOW_ROOM).argmax(axis=1)], dtype=float)
