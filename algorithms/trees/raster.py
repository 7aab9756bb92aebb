"""Paints trees on a grid without visiting the pixels one by one.

On sorted axes a leaf is a rectangle of pixels. A split cuts its rectangle after the last pixel that is at
or below the threshold: the comparison that `predict` makes, so the two agree exactly.

To add a value to a rectangle, add it at two opposite corners, subtract it at the other two, and take running
sums along both axes. All the rectangles share those two sums. Integers that overflow on the way wrap around
and back, so only the final values need fit their type.
"""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.control import checkpoint
from algorithms.trees.batching import batches
from algorithms.trees.routing import Routes


def paint_values(routes: Routes, values: Ints, xs: Floats, ys: Floats) -> Ints:
    """For one tree, values[outcome] at each pixel, shape (len(ys), len(xs))."""
    corners = _blank_corners(1, xs, ys, values)
    for outcome, rectangles in _leaf_rectangles(routes, np.sort(xs), np.sort(ys)):
        _mark_corners(corners, 0, rectangles, values[outcome])
    return _fill(corners, xs, ys)[0].copy()


def paint_votes(routes: Routes, xs: Floats, ys: Floats) -> Ints:
    """How many trees end in each outcome at each pixel, shape (outcomes, len(ys), len(xs))."""
    vote: Ints = np.ones(1, dtype=np.int16 if len(routes.roots) < 2**15 else np.int32)
    corners = _blank_corners(routes.n_outcomes, xs, ys, vote)
    for outcome, rectangles in _leaf_rectangles(routes, np.sort(xs), np.sort(ys)):
        _mark_corners(corners, outcome, rectangles, vote.repeat(len(outcome)))
    return _fill(corners, xs, ys)


def first_largest(layers: Ints | Floats, progress: float | None = None) -> Ints:
    """`layers.argmax(axis=0)` in a small type, and several times sooner for a few large layers."""
    index = np.zeros(layers.shape[1:], dtype=np.min_scalar_type(-len(layers)))
    largest = layers[0].copy()
    for position in range(1, len(layers)):
        checkpoint(progress)
        np.maximum(index, (layers[position] > largest) * index.dtype.type(position), out=index)
        np.maximum(largest, layers[position], out=largest)
    return index


def _leaf_rectangles(routes: Routes, xs: Floats, ys: Floats) -> Iterator[tuple[Ints, Ints]]:
    """The leaves that cover a pixel, in batches of outcomes (m,) and rectangles (m, 4).

    A rectangle is (first column, first row, last column + 1, last row + 1).
    """
    n_trees = len(routes.roots)
    for trees in batches(n_trees, len(routes.feature) // n_trees, large=True):
        rows: Ints = routes.roots[trees].astype(np.intp)
        rectangles = np.tile([0, 0, len(xs), len(ys)], (len(rows), 1))
        levels = []
        while len(rows):
            checkpoint(trees.start / n_trees)
            levels.append((rows, rectangles))
            splits = (rows >= routes.n_outcomes).nonzero()[0]
            rows, rectangles = _cut(routes, rows.take(splits), rectangles.take(splits, axis=0), xs, ys)
        rows, rectangles = (np.concatenate(parts) for parts in zip(*levels, strict=True))
        leaves = np.flatnonzero(rows < routes.n_outcomes)
        yield rows.take(leaves), rectangles.take(leaves, axis=0)


def _cut(routes: Routes, rows: Ints, rectangles: Ints, xs: Floats, ys: Floats) -> tuple[Ints, Ints]:
    """The children of these splits and their rectangles, without those that cover no pixel."""
    axis, threshold = routes.feature.take(rows), routes.threshold.take(rows)
    cut = np.where(axis, ys.searchsorted(threshold, "right"), xs.searchsorted(threshold, "right"))
    halves = rectangles.repeat(2, axis=0)
    edges = halves.ravel()  # eight for each split: the left child's four, then the right child's
    low = np.arange(0, len(edges), 8) + axis
    cut = np.minimum(np.maximum(cut, edges.take(low)), edges.take(low + 2))
    edges[low + 2] = edges[low + 4] = cut
    visible = ((halves[:, 0] < halves[:, 2]) & (halves[:, 1] < halves[:, 3])).nonzero()[0]
    return routes.children.take(rows, axis=0).take(visible).astype(np.intp), halves.take(visible, axis=0)


def _blank_corners(n_layers: int, xs: Floats, ys: Floats, like: Ints) -> Ints:
    corners = np.empty((n_layers, len(ys) + 1, len(xs) + 1), dtype=like.dtype)
    for layer in corners:  # one at a time, since first touching a large array is slow
        checkpoint()
        layer.fill(0)
    return corners


def _mark_corners(corners: Ints, layer: Ints | int, rectangles: Ints, values: Ints) -> None:
    _, height, width = corners.shape
    left, bottom, right, top = rectangles.T
    bottom, top = (layer * height + bottom) * width, (layer * height + top) * width
    np.add.at(corners.ravel(), bottom + left, values)
    np.add.at(corners.ravel(), top + right, values)
    np.subtract.at(corners.ravel(), bottom + right, values)
    np.subtract.at(corners.ravel(), top + left, values)


def _fill(corners: Ints, xs: Floats, ys: Floats) -> Ints:
    """Turn marked corners into filled rectangles, in place, with the pixels in the order of `xs` and `ys`."""
    columns, rows = _sorted_positions(xs), _sorted_positions(ys)
    for marks in corners:
        checkpoint()
        changes = marks.any(axis=1)  # a row with no mark repeats the one before it
        changes[0] = True
        sums = marks[changes].cumsum(axis=1, dtype=np.int32)  # NumPy is quickest with this type
        sums.cumsum(axis=0, dtype=np.int32, out=sums)
        marks[:-1, :-1] = sums.astype(marks.dtype)[changes.cumsum()[rows] - 1][:, columns]
    return corners[:, :-1, :-1]


def _sorted_positions(axis: Floats) -> Ints | slice:
    if (axis[:-1] <= axis[1:]).all():
        return slice(len(axis))
    return np.sort(axis).searchsorted(axis)
