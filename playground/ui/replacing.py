"""Detects when Save would replace a file's points with different ones, so that the user is asked first."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Floats
from playground.core.document import Document
from playground.core.history import Step
from playground.core.messages import tr

# Undo steps that change points the user picked, or only show them on another plane.
DELIBERATE = {
    tr("Add point"), tr("Add points"), tr("Spray points"), tr("Move points"), tr("Relabel points"),
    tr("Delete points"), tr("Erase points"), tr("Remove class"),
    tr("Change features"), tr("Best pair"), tr("Principal components"),
}  # fmt: skip


def was_replaced(saved: Document, now: Document, steps: Sequence[Step[Document]] | None) -> bool:
    """Whether saved points or notes are gone, other than by deliberate edits in `steps` (None if unknown)."""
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
    # A generator's test points are not the user's work.
    rows = before.dataset.train_rows if before.recipe else slice(None)
    return not np.isin(_keys(before)[rows], _keys(after)).all()


def _keys(document: Document) -> Floats:
    """A numeric key for each point's position and label."""
    dataset = document.dataset
    return dataset.points[:, 0] + np.pi * dataset.points[:, 1] + np.e * dataset.labels
