"""A slice can miss the boundary altogether. This finds one that crosses it."""

import numpy as np

from algorithms.control import checkpoint
from playground.core.fit import Fit
from playground.core.prediction import GridPrediction

TRIED = 40  # slices, each through a point
PLACES = 60  # at which each is tried


def slice_with_boundary(fit: Fit) -> dict[int, float]:
    """Values for the columns off the plane, at which the points' places divide most evenly, if any do."""
    dataset, others = fit.dataset, np.flatnonzero(fit.axis_of < 0)
    rows = np.random.default_rng(0).permutation(len(dataset))
    ends = [*dataset.points.argmin(axis=0), *dataset.points.argmax(axis=0)]
    places = dataset.values[[*ends, *rows[:PLACES]]]
    best, most = {}, 0
    for row in rows[:TRIED]:
        checkpoint()
        places[:, others] = dataset.values[row, others]
        minority = len(places) - np.bincount(fit.predict_values(places)).max()
        if minority > most:
            best, most = {dataset.fitted[j]: float(dataset.values[row, j]) for j in others}, minority
    return best


def sole_class(fit: Fit, prediction: GridPrediction) -> int | None:
    """The one class of a slice, where the model gives others elsewhere."""
    winners = prediction.winners
    if (fit.axis_of >= 0).all() or winners.min() != winners.max():
        return None
    class_id = int(fit.class_ids[winners.flat[0]])
    return class_id if (fit.predictions != class_id).any() else None
