"""A model on a plane that has words along an axis. It is the same across a band, so it is asked once."""

from collections.abc import Callable
from typing import Any

import numpy as np

from algorithms.arrays import Floats
from playground.core.geometry import Grid
from playground.core.prediction import GridPrediction
from playground.core.words import Words, snapped

EVEN_TINT = 0.6  # the confidence shown for a model that gives no probabilities


def banded_prediction(
    model: Any, lift: Callable[[Floats], Floats], bands: Words, grid: Grid
) -> GridPrediction:
    """`lift` turns points of the plane into the model's input."""
    (xs, columns), (ys, rows) = (
        np.unique(
            snapped(pixels[:, None], {0: bands[axis]} if axis in bands else {}).ravel(), return_inverse=True
        )
        for axis, pixels in enumerate((grid.xs, grid.ys))
    )

    def spread(values: Any) -> Any:
        return values.reshape(len(ys), len(xs)).take(columns, axis=1).take(rows, axis=0)

    X = lift(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2))
    winners = np.searchsorted(model.classes_, model.predict(X)).astype(np.uint8)
    confidence, ties = np.full(len(X), EVEN_TINT, dtype=np.float32), None
    if hasattr(model, "predict_proba") and (n := len(model.classes_)) > 1:
        shares = model.predict_proba(X)
        confidence[:] = (n * shares.max(axis=1) - 1) / (n - 1)
        ties = spread((shares == shares.max(axis=1, keepdims=True)).sum(axis=1) > 1)
    return GridPrediction(spread(winners), spread(confidence), ties=ties, square_corners=True)
