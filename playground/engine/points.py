"""The marks of the data: the points, their legend and the probe."""

from dataclasses import replace

import numpy as np

from playground.core.dataset import Dataset
from playground.core.geometry import Point
from playground.core.marks import POINT_SIZE, Mark, Points
from playground.core.messages import tr
from playground.engine.viewport import Viewport


def point_size(count: int, viewport: Viewport) -> float:
    """Crowds get smaller points, so that the regions still show."""
    return float(np.clip(round(2 * POINT_SIZE * (250 / max(count, 1)) ** 0.25) / 2, 3.0, POINT_SIZE))


def point_marks(dataset: Dataset, viewport: Viewport) -> list[Points]:
    """Test points are hollow. In a crowd the classes take turns, so that none buries the others."""
    size, turns = point_size(len(dataset), viewport), min(len(dataset) // 1_000 + 1, 12)
    groups = [
        Points(points, slot, size * (0.85 if test else 1), hollow=test, width=size / 6)
        for test in (True, False)
        for slot in dataset.classes
        if len(points := dataset.points[(dataset.labels == slot) & (dataset.is_test == test)])
    ]
    return [replace(group, xy=group.xy[turn::turns]) for turn in range(turns) for group in groups]


def point_legend(dataset: Dataset) -> list[Mark]:
    origin = np.zeros((1, 2))
    keys: list[Mark] = [
        Points(origin, slot, legend=name)
        for slot, name in dataset.classes.items()
        if dataset.class_sizes[slot]
    ]
    if dataset.is_test.any():
        keys.append(Points(origin, "muted", 8, "circle", hollow=True, legend=tr("test point")))
    return keys


def probe_marks(probe: Point | None) -> list[Mark]:
    if probe is None:
        return []
    at = np.array([probe])
    return [Points(at, "paper", 17, "diamond"), Points(at, "own", 12, "diamond", legend=tr("probe"))]
