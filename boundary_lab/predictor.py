"""Asking any fitted classifier about points, in the form that it wants them."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boundary_lab.inputs import LabelledPoints
from boundary_lab.wire import Json

Floats = NDArray[np.float64]

SCORE_METHODS = ("predict_proba", "decision_function")
FULL_CONFIDENCE = 1.5  # the decision value at which the tint stops deepening, as for our SVM
TRIAL_SIDE = 12
ROUNDING = 1e-9


class Predictor:
    def __init__(self, model: Any, X: Any, data: LabelledPoints) -> None:
        """Predicts X at once, so that an unfitted or mismatched model says so in its own words."""
        self._model, self._data = model, data
        self._table: type | None = None
        self.columns = data.columns
        fitted_columns = getattr(model, "feature_names_in_", None)
        if data.columns is None:
            if fitted_columns is not None and len(fitted_columns) == 2 and "pandas" in sys.modules:
                self._table, self.columns = sys.modules["pandas"].DataFrame, list(fitted_columns)
        elif fitted_columns is not None or getattr(model, "_columns", None):  # the second is ours
            self._table = type(X)
        try:
            self.class_ids(data.points)
        except (AttributeError, IndexError, KeyError, TypeError):
            if self._table or data.columns is None:
                raise
            self._table = type(X)  # a model that looks its columns up by name need not declare it
            self.class_ids(data.points)

    def answer(self, question: Json) -> Json:
        points, method = question["points"], question["method"]
        return {"answer": self.class_ids(points) if method == "predict" else self.confidence(method, points)}

    def class_ids(self, points: Floats) -> NDArray[np.intp]:
        labels = np.asarray(self._call("predict", points))
        if labels.shape not in ((len(points),), (len(points), 1)):
            raise ValueError(
                f"predict must give one label for each of {len(points)} points, not shape {labels.shape}"
            )
        class_ids = self._data.labels.class_ids_of(labels.ravel())
        if (class_ids < 0).any():
            raise ValueError(
                f"predict gave {labels.ravel().tolist()[class_ids.argmin()]!r}, which is neither in y nor in "
                f"the model's classes_: {self._data.labels.values}"
            )
        return class_ids

    def score_method(self) -> str | None:
        """The first that agrees with `predict` on some of the points, and on a grid over them."""
        points = self._data.points
        sides = np.linspace(points.min(axis=0), points.max(axis=0), TRIAL_SIDE).T
        grid = np.stack(np.meshgrid(*sides), axis=-1).reshape(-1, 2)
        trial = np.concatenate([grid, points[:: len(points) // len(grid) + 1]])
        for method in SCORE_METHODS:
            if callable(getattr(self._model, method, None)):
                try:
                    if (self.confidence(method, trial) >= -ROUNDING).all():
                        return method
                except NotImplementedError:  # a later part of the homework
                    continue
        return None

    def confidence(self, method: str, points: Floats) -> Floats:
        """From 0, a toss-up, to 1. Negative where the scores favour another class, or fit no class."""
        known = getattr(self._model, "classes_", self._data.labels.values)
        column_class_ids = self._data.labels.class_ids_of(np.array(list(known), dtype=object))
        scores = np.asarray(self._call(method, points))
        if scores.dtype.kind not in "fiu":
            return np.full(len(points), -1.0)
        if scores.shape in ((len(points),), (len(points), 1)):  # for the second of two classes
            second = scores.ravel()
            scores = np.column_stack([1 - second if method == "predict_proba" else 0 * second, second])
        if scores.shape != (len(points), len(column_class_ids)) or len(column_class_ids) < 2:
            return np.full(len(points), -1.0)
        is_predicted = self.class_ids(points)[:, None] == column_class_ids
        own, rival = (np.where(mask, scores, -np.inf).max(axis=1) for mask in (is_predicted, ~is_predicted))
        lead = own - rival if method == "predict_proba" else (own - rival) / FULL_CONFIDENCE
        return np.nan_to_num(lead, nan=-1.0).clip(-1, 1)

    def _call(self, method: str, points: Floats) -> Any:
        given = points.copy()
        if self._table and self.columns:
            given = self._table(dict(zip(self.columns, given.T, strict=True)))
        return getattr(self._model, method)(given)
