"""One fitted model of the user's, taken as students write it."""

import math
import random
from numbers import Real
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from playground.external.host.loading import as_written
from playground.external.host.problems import BrokenContract

SHADING_POINTS = 40
MOSTLY = 0.9
GAMMA_DEPTH = 3  # of attributes within attributes


class Convention(NamedTuple):
    """What the first of two classes is called: 0 or −1. The second is always 1."""

    given: int
    returned: int


PLAIN, SIGNED = Convention(0, 0), Convention(-1, -1)


class Fitted:
    def __init__(
        self, model: type, arguments: dict[str, Any], X: np.ndarray, codes: np.ndarray, way: Convention
    ) -> None:
        count = int(codes.max()) + 1
        self.labels, self.returned = (
            np.array([first, 1]) if count == 2 else np.arange(count) for first in way
        )
        random.seed(0)  # or a model that draws random numbers would flicker under a drag
        np.random.seed(0)  # noqa: NPY002
        self._model = model(**{name: as_written(value) for name, value in arguments.items()})
        self._sample = X[:: -(-len(X) // SHADING_POINTS)].copy()
        self._shading: str | None = None
        self._model.fit(X.copy(), self.labels[codes])

    def gamma(self) -> float | None:
        """The γ that it worked out, if it or a model inside it keeps that: scikit-learn's is `_gamma`."""
        holders = [self._model]
        for _ in range(GAMMA_DEPTH):
            kept = [item for holder in holders for item in getattr(holder, "__dict__", {}).items()]
            for name, value in kept:
                if "gamma" in name.lower() and isinstance(value, Real) and 0 < float(value) < math.inf:
                    return float(value)
            holders = [value for _, value in kept if not isinstance(value, type | ModuleType)]
        return None

    def answers(self, X: np.ndarray) -> np.ndarray:
        """What its `predict` returns, as one label a row."""
        answer = self._model.predict(X.copy())
        if answer is None:
            raise BrokenContract("nothing returned")
        try:
            labels = np.asarray(answer)
        except ValueError:
            raise BrokenContract("ragged", count=len(X)) from None
        if labels.shape not in ((len(X),), (len(X), 1), (1, len(X))):
            shape = str(labels.shape) if labels.ndim else type(answer).__name__
            raise BrokenContract("shape", shape=shape, count=len(X))
        return labels.ravel()

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Indices into `labels`."""
        labels = self.answers(X)
        matches = (labels[:, None] == self.labels) | (labels[:, None] == self.returned)
        if self.labels[0] == -1:
            matches[:, 0] |= labels == 0  # what np.sign gives on the boundary itself
        if not (known := matches.any(axis=1)).all():
            raise BrokenContract(
                "label", label=repr(labels[~known].tolist()[0])[:60], labels=self.labels.tolist()
            )
        return np.asarray(matches.argmax(axis=1))

    def scores(self, X: np.ndarray) -> tuple[str, np.ndarray]:
        """The name of a method that agrees with `predict`, if there is one, and a column for each class."""
        if self._shading is None:
            self._shading = next(filter(self._agrees, ("predict_proba", "decision_function")), "")
        return self._shading, self._scores(self._shading, X) if self._shading else np.zeros((len(X), 0))

    def _scores(self, method: str, X: np.ndarray) -> np.ndarray:
        scores = np.asarray(getattr(self._model, method)(X.copy()), dtype=float)
        if len(self.labels) == 2 and scores.shape in ((len(X),), (len(X), 1)):
            second = scores.ravel()
            return np.column_stack([(method == "predict_proba") - second, second])
        if scores.shape != (len(X), len(self.labels)):
            raise BrokenContract("scores", method=method, shape=str(scores.shape), count=len(X))
        return scores

    def _agrees(self, method: str) -> bool:
        try:
            scores = self._scores(method, self._sample)
        except Exception:  # it is missing or unfinished, and the picture can do without
            return False
        chosen = scores[np.arange(len(scores)), self.predict(self._sample)]
        return bool(np.mean(chosen >= scores.max(axis=1) - 1e-9) >= MOSTLY)
