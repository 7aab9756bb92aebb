"""The edits that typing makes: classes go by name, and what is typed comes into view."""

from collections.abc import Sequence
from dataclasses import replace
from string import ascii_uppercase

import numpy as np

from algorithms.arrays import Floats
from playground.core.dataset import Dataset
from playground.core.document import Document
from playground.core.geometry import View

EDGE = 0.96  # of the view; a point beyond this is cut by the frame
ROOM = 1.25  # round typed points, for their numbers and the margin
LOST = 20  # times smaller than the view, points look like one


def with_classes(dataset: Dataset, names: Sequence[str]) -> tuple[Dataset, dict[str, int]]:
    """Each name's slot. A new name takes over any class that is still only an unused letter."""
    names = list(dict.fromkeys(names))
    slots: dict[str, int] = {}
    for name in sorted(names, key=lambda name: name not in dataset.classes.values()):
        if (slot := dataset.slot_named(name)) is not None and slot not in slots.values():
            slots[name] = slot
    spare = [
        slot
        for slot, name in dataset.classes.items()
        if name == ascii_uppercase[slot : slot + 1]
        and not dataset.class_sizes[slot]
        and slot not in slots.values()
    ]
    for name in names:
        if name not in slots:
            dataset, slots[name] = (dataset, spare.pop(0)) if spare else dataset.with_new_class()
            dataset = dataset.renaming_class(slots[name], name)
    return dataset, slots


def with_points(document: Document, points: Floats, names: Sequence[str]) -> Document:
    dataset, slots = with_classes(document.dataset, names)
    dataset = dataset.adding(points, np.array([slots[name] for name in names]))
    return showing(replace(document, dataset=dataset), points)


def showing(document: Document, places: Floats) -> Document:
    """The view stays as it is if these places can be seen in it."""
    box, points = document.view.box, np.concatenate([document.dataset.points, places])
    extent = float((np.ptp(points, axis=0) / (box.width, box.height)).max())
    if box.scaled(EDGE, EDGE).contains(places).all() and not 0 < extent < 1 / LOST:
        return document
    view = View.fitting(points, document.standardize)
    return replace(document, view=view.moved_to(view.box.scaled(ROOM, ROOM)))
