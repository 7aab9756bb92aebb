"""Calling a user's class in the way that it was written to be called."""

import inspect
from typing import Any, NamedTuple

import numpy as np

from boundary_lab.protocol import method_name


class Style(NamedTuple):
    container: str = "array"  # or "list" or "pandas"
    column: bool = False  # y has the shape (n, 1)
    by_row: bool = False  # predict takes one point


class Adapted:
    """Takes arrays, and calls `model` in its own style."""

    def __init__(self, model: Any, style: Style) -> None:
        self.model, self.style = model, style

    def fit(self, X: np.ndarray, y: np.ndarray) -> "Adapted":
        y = np.asarray(y)
        self._method("fit")(self._held(X), self._held(y[:, None] if self.style.column else y))
        return self

    def predict(self, X: np.ndarray) -> Any:
        return self.call("predict", X)

    def call(self, method: str, X: np.ndarray) -> Any:
        if self.style.by_row:
            return [np.squeeze(self._method(method)(self._held(row))) for row in X]
        return self._method(method)(self._held(X))

    def names_a_matrix(self) -> bool:
        """Whether its `predict` calls its argument X, by the custom that a capital letter is many rows."""
        return next(iter(inspect.signature(self._method("predict")).parameters), "").startswith("X")

    def _method(self, ours: str) -> Any:
        return getattr(self.model, method_name(self.model, ours))

    def _held(self, values: np.ndarray) -> Any:
        if self.style.container == "pandas":
            import pandas as pd  # type: ignore[import-untyped, import-not-found, unused-ignore]

            return (pd.Series if values.ndim == 1 else pd.DataFrame)(values, copy=True)
        return values.tolist() if self.style.container == "list" else np.array(values)
