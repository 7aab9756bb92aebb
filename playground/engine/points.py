"""The marks of the data: the points, their legend and the probe."""

import math

import numpy as np

from algorithms.arrays import Ints
from playground.core.dataset import Dataset
from playground.core.features import nearness
from playground.core.geometry import Point
from playground.core.marks import POINT_SIZE, Mark, Points
from playground.core.messages import tr
from playground.core.projection import SlicePlace
from playground.engine.stacks import stack_marks
from playground.engine.viewport import Viewport

FULL_SIZE_PANE = 380.0  # pixels a side; in a smaller pane the points shrink too
RARE = 10  # a class is rare where another has this many times its points


def point_size(count: int, viewport: Viewport) -> float:
    """Crowds and small panes get smaller points, so that the regions still show."""
    crowd = min((250 / max(count, 1)) ** 0.25, 1.0)
    pane = min(max(math.sqrt(max(viewport.width * viewport.height, 0)) / FULL_SIZE_PANE, 0.5), 1.0)
    return max(round(2 * POINT_SIZE * crowd * pane) / 2, 3.0)


def rare_point_sizes(dataset: Dataset, viewport: Viewport) -> dict[int, float]:
    """By class id. The points of a rare class are no crowd, so they are larger than the others."""
    sizes, largest = dataset.class_sizes, 2 * point_size(len(dataset), viewport)
    rare = (class_id for class_id, size in sizes.items() if 0 < RARE * size <= max(sizes.values()))
    return {class_id: min(point_size(sizes[class_id], viewport), largest) for class_id in rare}


def point_marks(dataset: Dataset, viewport: Viewport, slice_at: SlicePlace | None = None) -> list[Points]:
    """Test points are hollow. So that no class buries another, the classes of a crowd take turns,
    rare ones come last and larger, and points that coincide become stacks.
    """
    size, turns = point_size(len(dataset), viewport), min(len(dataset) // 1_000 + 1, 12)
    near = nearness(dataset, slice_at)
    alone, stacks = stack_marks(dataset, viewport, size, np.ones(len(dataset)) if near is None else near)
    sizes, larger = dataset.class_sizes, rare_point_sizes(dataset, viewport)
    common: list[tuple[Ints, int, bool]] = []
    rare: list[tuple[Ints, int, bool]] = []
    for test in (True, False):
        rows = np.flatnonzero(alone & (dataset.is_test == test))
        labels = dataset.labels[rows]
        for class_id in sorted(sizes, key=lambda class_id: -sizes[class_id]):
            if len(members := rows[labels == class_id]):
                (rare if class_id in larger else common).append((members, class_id, test))

    def mark(rows: Ints, class_id: int, test: bool) -> Points:
        own, opacity = larger.get(class_id, size), 1.0 if near is None else near[rows]
        xy = dataset.points.take(rows, axis=0)
        return Points(xy, class_id, own * (0.85 if test else 1), hollow=test, width=own / 6, opacity=opacity)

    rare.sort(key=lambda group: -len(group[0]))
    mixed = (
        mark(rows[turn::turns], class_id, test) for turn in range(turns) for rows, class_id, test in common
    )
    return [*mixed, *stacks, *(mark(*group) for group in rare)]


def point_legend(dataset: Dataset) -> list[Mark]:
    origin = np.zeros((1, 2))
    keys: list[Mark] = [
        Points(origin, class_id, legend=name)
        for class_id, name in dataset.classes.items()
        if dataset.class_sizes[class_id]
    ]
    if dataset.is_test.any():
        keys.append(Points(origin, "muted", 8, "circle", hollow=True, legend=tr("test point")))
    return keys


def probe_marks(probe: Point | None, name: str = "") -> list[Mark]:
    if probe is None:
        return []
    at = np.array([probe])
    return [Points(at, "paper", 17, "diamond"), Points(at, "own", 12, "diamond", legend=name or tr("probe"))]
