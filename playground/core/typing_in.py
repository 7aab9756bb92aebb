"""Edits for typed points: classes are looked up by name, and the axis limits follow the points."""

from collections.abc import Sequence
from dataclasses import replace
from string import ascii_uppercase

import numpy as np

from algorithms.arrays import Floats
from playground.core.dataset import Dataset
from playground.core.document import Document
from playground.core.features import is_strip
from playground.core.geometry import AxisLimits

EDGE = 0.96  # of the axis limits; a point beyond this is clipped by the frame
ROOM = 1.25  # round typed points, for their numbers and the margin
LOST = 20  # data this many times smaller than the axis limits look like one point


def with_classes(dataset: Dataset, names: Sequence[str]) -> tuple[Dataset, dict[str, int]]:
    """Find or create a class for each name. A new name reuses an empty class with a default name."""
    names = list(dict.fromkeys(names))
    class_ids: dict[str, int] = {}
    for name in sorted(names, key=lambda name: name not in dataset.classes.values()):
        if (class_id := dataset.class_id_named(name)) is not None and class_id not in class_ids.values():
            class_ids[name] = class_id
    spare = [
        class_id
        for class_id, name in dataset.classes.items()
        if name == ascii_uppercase[class_id : class_id + 1]
        and not dataset.class_sizes[class_id]
        and class_id not in class_ids.values()
    ]
    for name in names:
        if name not in class_ids:
            dataset, class_ids[name] = (dataset, spare.pop(0)) if spare else dataset.with_new_class()
            dataset = dataset.renaming_class(class_ids[name], name)
    return dataset, class_ids


def with_points(document: Document, points: Floats, names: Sequence[str]) -> Document:
    """Each row of `points` is x and y, or else a value for each of the model's features."""
    dataset, class_ids = with_classes(document.dataset, names)
    labels, values = np.array([class_ids[name] for name in names]), points
    on = None if points.shape[1] == 2 else dataset.slice()
    if on:
        points = np.column_stack([values, labels]) if is_strip(dataset) else on.project(values)
    dataset = dataset.adding(points, labels, at=document.slice_at)
    if on and dataset.table:
        dataset.table.values[-len(values) :, dataset.fitted] = values  # `adding` made these rows
    return showing(replace(document, dataset=dataset), points)


def showing(document: Document, places: Floats) -> Document:
    """Refit the axis limits if `places` lie outside them, or if the data are tiny within them."""
    box, points = document.limits.box, np.concatenate([document.dataset.points, places])
    extent = float((np.ptp(points, axis=0) / (box.width, box.height)).max())
    if box.scaled(EDGE, EDGE).contains(places).all() and not 0 < extent < 1 / LOST:
        return document
    limits = AxisLimits.fitting(points, document.standardize)
    return replace(
        document,
        limits=limits.moved_to(limits.box.scaled(ROOM, ROOM), False).with_bands(document.dataset.bands),
    )
