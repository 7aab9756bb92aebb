"""One fitted model of the user's, taken as students write it."""

import _thread
import contextlib
import io
import random
import threading
from typing import Any

import numpy as np

from playground.host.loading import as_written
from playground.host.problems import BrokenContract

SHADING_POINTS = 40
TRIAL_SECONDS = 1.5
MOSTLY = 0.9


class Fitted:
    def __init__(
        self, model: type, arguments: dict[str, Any], X: np.ndarray, codes: np.ndarray, signed: bool
    ) -> None:
        count = int(codes.max()) + 1
        self.labels = np.array([-1, 1]) if signed and count == 2 else np.arange(count)
        random.seed(0)  # or a model that draws random numbers would flicker under a drag
        np.random.seed(0)  # noqa: NPY002
        self._model = model(**{name: as_written(value) for name, value in arguments.items()})
        self._sample = X[:: -(-len(X) // SHADING_POINTS)].copy()
        self._shading: str | None = None
        self._model.fit(X.copy(), self.labels[codes])

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Indices into `labels`."""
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
        labels = labels.ravel()
        matches = labels[:, None] == self.labels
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


def wants_signs(model: type, arguments: dict[str, Any], seconds: float) -> bool:
    """Whether two classes should be ±1: the class says so, or learns an easy task better with those."""
    if isinstance(stated := getattr(model, "LABELS", None), tuple | list):
        return -1 in stated
    plain = _trial(model, arguments, False, seconds)
    return plain < MOSTLY and _trial(model, arguments, True, seconds) > plain


def _trial(model: type, arguments: dict[str, Any], signed: bool, seconds: float) -> float:
    """The accuracy on two clusters far apart. Taking too long is worse than any, and failing worse still."""
    codes = np.arange(24) % 2
    X = np.random.default_rng(0).normal(4.0 * codes[:, None] - 2, 0.5, (len(codes), 2))
    # With the wrong labels, a perceptron that loops until it makes no mistake never ends.
    patience = threading.Timer(seconds, _thread.interrupt_main)
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            try:
                patience.start()
                predictions = Fitted(model, arguments, X, codes, signed).predict(X)
            finally:
                patience.cancel()
                patience.join()
    except KeyboardInterrupt:
        return -1.0
    except BaseException:  # the real fit will report it
        return -2.0
    return float(np.mean(predictions == codes))
