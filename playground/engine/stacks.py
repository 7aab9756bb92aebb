"""Points that coincide, shown as one mark that gives their mix and their count."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from playground.core.dataset import Dataset
from playground.core.marks import Points
from playground.engine.viewport import Viewport

MOST_STACKS = 400  # with more there is no room for counts, so stacks become nested symbols
COUNT_TYPE = 9.0
COUNT_DROP = (
    10.0  # pixels from a stack's centre to the top of its count, which clears a support vector's ring
)
CELL = 4.0  # pixels; the resolution of the search for room for a count


@dataclass(frozen=True, eq=False, kw_only=True)
class Stacks(Points):
    """Coincident points. Mixed classes are drawn as a divided ring. `size` is that of a single point."""

    counts: Ints  # (n, class ids): how many points of each class
    all_test: Bools  # (n,)
    numbered: Bools  # (n,) whether there is room to write the counts underneath


def stack_marks(
    dataset: Dataset, viewport: Viewport, size: float, opacities: Floats
) -> tuple[Bools, list[Points]]:
    """A mask of the points that are in no stack, and the stacks, each as opaque as its clearest point."""
    box, n = viewport.box, len(dataset)
    alone = np.ones(n, dtype=bool)
    x, y = (dataset.points[:, 0] - box.left) / box.width, (box.top - dataset.points[:, 1]) / box.height
    rows = np.flatnonzero((x > -0.05) & (x < 1.05) & (y > -0.05) & (y < 1.05))
    x, y = x[rows], y[rows]
    cells = 16 * max(n, 500)  # per side: far finer than a pixel, so distinct points seldom share a cell
    keys = np.rint(x * cells).astype(np.int64) * (2 * cells) + np.rint(y * cells).astype(np.int64)
    ordered = np.sort(keys)
    repeats = ordered[1:] == ordered[:-1]
    if not repeats.any():
        return alone, []
    shared = np.append(repeats, False) | np.append(False, repeats)
    members = np.argsort(keys)[shared]
    starts = np.append(True, ~repeats)[shared]
    stack, firsts, stacked = starts.cumsum() - 1, members[starts], rows[members]
    alone[stacked] = False
    class_ids = max(dataset.classes) + 1
    counts = np.bincount(stack * class_ids + dataset.labels[stacked], minlength=len(firsts) * class_ids)
    counts = counts.reshape(-1, class_ids)
    xy, all_test = dataset.points[rows[firsts]], np.bincount(stack, ~dataset.is_test[stacked]) == 0
    opacity = np.maximum.reduceat(opacities[stacked], np.flatnonzero(starts))
    if len(xy) > MOST_STACKS:
        return alone, _nested(xy, counts, size, opacity)
    pixels = np.column_stack([x * viewport.width, y * viewport.height])
    numbered = _room_for_counts(pixels, firsts, counts, viewport)
    return alone, [
        Stacks(
            xy,
            size=size,
            width=size / 6,
            opacity=opacity,
            counts=counts,
            all_test=all_test,
            numbered=numbered,
        )
    ]


def _nested(xy: Floats, counts: Ints, size: float, opacity: Floats) -> list[Points]:
    """At each spot the commonest class is the largest symbol, and each rarer one lies inside the last."""
    ranks = np.argsort(-counts, axis=1, kind="stable")
    present = np.count_nonzero(counts, axis=1)
    marks = []
    for rank in range(present.max()):
        rows = np.flatnonzero(present > rank)
        class_ids, sizes = ranks[rows, rank], 1.3 * size * (1 - 0.85 * rank / present[rows])
        marks += [
            Points(xy[rows[own]], s, sizes[own], opacity=opacity[rows[own]])
            for s in np.unique(class_ids).tolist()
            for own in [class_ids == s]
        ]
    return marks


def _room_for_counts(pixels: Floats, firsts: Ints, counts: Ints, viewport: Viewport) -> Bools:
    """Whether a stack's counts would be clear of every point and of the counts of larger stacks."""
    shape = int(viewport.height / CELL) + 1, int(viewport.width / CELL) + 1
    column, row = (pixels / CELL).astype(np.intp).clip(0, (shape[1] - 1, shape[0] - 1)).T
    points, words = np.zeros((2, *shape), dtype=bool)
    points[row, column] = True
    classes = np.count_nonzero(counts, axis=1)
    digits = sum(np.count_nonzero(counts >= 10**power, axis=1) for power in range(5))
    half = COUNT_TYPE * (0.32 * digits + np.where(classes > 1, 0.55 * classes, 0.3))
    x, top = pixels[firsts, 0], pixels[firsts, 1] + COUNT_DROP
    edges = np.column_stack([x - half, x + half + CELL, top, top + COUNT_TYPE + CELL]) / CELL
    boxes, reach = edges.clip(0).astype(np.intp).tolist(), int(COUNT_DROP / CELL)
    numbered = np.zeros(len(firsts), dtype=bool)
    for index in np.argsort(-counts.sum(axis=1), kind="stable").tolist():
        left, right, upper, lower = boxes[index]
        near = points[upper : lower + reach, max(left - reach, 0) : right + reach]
        if lower <= shape[0] and not near.any() and not words[upper:lower, left:right].any():
            numbered[index] = words[upper:lower, left:right] = True
    return numbered
