"""Whether saving would put other points in the place of a file's own, which only the user may decide."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Floats
from playground.core.document import Document
from playground.core.history import Step
from playground.core.messages import tr

# The undo steps in which the user picks the points to change, or sees the same ones on another plane.
DELIBERATE = {
    tr("Add point"), tr("Add points"), tr("Spray points"), tr("Move points"), tr("Relabel points"),
    tr("Delete points"), tr("Erase points"), tr("Remove class"),
    tr("Change features"), tr("Best pair"), tr("Principal components"),
}  # fmt: skip


def was_replaced(saved: Document, now: Document, steps: Sequence[Step[Document]] | None) -> bool:
    """Something that was saved is gone, and the `steps` since then, if known, were not all deliberate."""
    if not (_drops_points(saved, now) or _drops_notes(saved, now)):
        return False
    return steps is None or any(
        _drops_notes(step.before, step.after)
        or (step.name not in DELIBERATE and _drops_points(step.before, step.after))
        for step in steps
        if step.before.dataset is not step.after.dataset
    )


def _drops_notes(before: Document, after: Document) -> bool:
    return not set(before.notes) <= set(after.notes)


def _drops_points(before: Document, after: Document) -> bool:
    if before.dataset is after.dataset:
        return False
    rows = (
        before.dataset.train_rows if before.recipe else slice(None)
    )  # a generator's test points are not work
    return not np.isin(_keys(before)[rows], _keys(after)).all()


def _keys(document: Document) -> Floats:
    """One number for each labelled place."""
    dataset = document.dataset
    return dataset.points[:, 0] + np.pi * dataset.points[:, 1] + np.e * dataset.labels
