"""The model that `plot` is given, called with an array or a DataFrame, whichever it was fitted on."""

import sys
from typing import Any

import numpy as np

from boundary_lab.inputs import LabelledPoints
from boundary_lab.protocol import Floats, Message, Predictor

SAMPLE_SIZE = 144  # of the points, and as many again from the box around them


class CallersPredictor(Predictor):
    AGREEMENT = 1.0

    def __init__(self, model: Any, X: Any, data: LabelledPoints) -> None:
        """Predicts X at once, so that an unfitted or mismatched model raises its own error."""
        points = data.points
        count = SAMPLE_SIZE, points.shape[1]
        around = np.random.default_rng(0).uniform(points.min(axis=0), points.max(axis=0), count)
        sample = np.concatenate([around, points[:: len(points) // SAMPLE_SIZE + 1]])
        super().__init__(model, data.labels.values, sample)
        if hasattr(model, "classes_"):
            known = np.array(list(model.classes_), dtype=object)
            self.score_columns = data.labels.class_ids_of(known).tolist()
        self._table: type | None = None
        self.columns = data.columns
        fitted_columns = getattr(model, "feature_names_in_", None)
        if data.columns is None:
            if fitted_columns is not None and len(fitted_columns) == count[1] and "pandas" in sys.modules:
                self._table, self.columns = sys.modules["pandas"].DataFrame, list(fitted_columns)
        elif fitted_columns is not None or getattr(model, "_columns", None):  # the second is ours
            self._table = type(X)
        try:
            self.predict(points)
        except (AttributeError, IndexError, KeyError, TypeError):
            if self._table or data.columns is None:
                raise
            self._table = type(X)  # a model that looks its columns up by name need not declare it
            self.predict(points)

    def call(self, method: str, X: Floats) -> Any:
        if not (self._table and self.columns):
            return super().call(method, X)
        return getattr(self.model, method)(self._table(dict(zip(self.columns, X.copy().T, strict=True))))


def value_error(facts: Message) -> ValueError:
    """Words a BrokenContract for the caller of `plot`."""
    if facts["problem"] == "label":
        text = "predict gave {label}, which is neither in y nor in the model's classes_: {labels}"
    elif facts["problem"] == "scores":
        text = "{method} must give a score for each class at each of {count} points, not shape {shape}"
    else:
        text = "predict must give one label for each of {count} points, not shape {shape}"
    return ValueError(text.format(**facts))
