"""Stands in for a fitted model that lives in the host process."""

import itertools
import time
import weakref
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Floats, Ints
from playground.core.params import Params
from playground.explain.votes import confidence_of
from playground.external.runner import Runner

CALL_SECONDS = 0.1  # so that slow code stays far from the time limit, and other threads get their turn
FIRST_BLOCK, LEAST_BLOCK = 256, 32
MOST_PAIRS = 4_000_000  # of a query and a training point in one call: vectorised code holds them all
_numbers = itertools.count()


class HostedModel:
    def __init__(self, runner: Runner, arguments: Params, required: Params, X: Floats, y: Ints) -> None:
        self.classes_, codes = np.unique(y, return_inverse=True)
        self.labels = self.returned = [0]  # the classes as its `fit` gets them, and as `predict` names them
        self.gamma: float | None = None  # the one that it used, if it keeps that
        self._runner, self._number = runner, next(_numbers)
        self._most = max(MOST_PAIRS // len(X), LEAST_BLOCK)
        self._block = int(np.clip(self._most // 16, LEAST_BLOCK, FIRST_BLOCK))
        self._quickest = np.inf
        self.has_scores = False  # known once it has been asked for them
        self.seconds_per_point = 0.0  # the least that it has taken, once it has been asked
        request = {"call": "fit", "model": self._number, "arguments": arguments, "required": required}
        self._training = request, np.column_stack([X, codes])
        weakref.finalize(self, runner.forget, self._number)
        if len(self.classes_) > 1:  # few models are written for a single class, and it needs none
            fitted, _ = runner.call(*self._training)
            self.labels, self.returned, self.gamma = fitted["labels"], fitted["returned"], fitted["gamma"]

    def predict(self, X: Floats) -> Ints:
        return np.asarray(self.classes_[self.answers(X, scores=False)[0]])

    def predict_grid(self, xs: Floats, ys: Floats) -> Ints:
        return self.predict(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)).reshape(len(ys), len(xs))

    def shaded(self, X: Floats) -> tuple[Ints, NDArray[Any] | None]:
        """Wherever the scores contradict `predict`, the confidence is 0."""
        winners, method, scores = self.answers(X, scores=True)
        self.has_scores = bool(method)
        if not method:
            return winners, None
        scores = np.clip(np.nan_to_num(scores), -1e30, 1e30)
        chosen, (second, first) = scores[np.arange(len(X)), winners], np.sort(scores)[:, -2:].T
        sure = confidence_of(first, scores.shape[1]) if method == "predict_proba" else (first - second) / 2
        return winners, np.clip(sure, 0, 1) * (chosen >= first - 1e-9)

    def answers(self, X: Floats, scores: bool) -> tuple[Ints, str, Floats]:
        """Indices into `classes_`, the method that gave the scores, and a column of those for each class."""
        if len(self.classes_) == 1 or len(X) == 0:
            return np.zeros(len(X), dtype=np.intp), "", X[:, :0]
        request, blocks, done = {"call": "predict", "model": self._number, "scores": scores}, [], 0
        while done < len(X):
            block, started = X[done : done + self._block], time.perf_counter()
            fields, matrix = self._runner.call(request, block, self._training)
            self._pace(len(block), time.perf_counter() - started)
            blocks.append(matrix)
            done += len(block)
        matrix = np.concatenate(blocks)
        return matrix[:, 0].astype(np.intp), fields["method"], matrix[:, 1:]

    def _pace(self, size: int, seconds: float) -> None:
        """Where a call costs much however small it is, small blocks would only multiply that cost."""
        self._quickest = min(self._quickest, seconds)
        self.seconds_per_point = min(self.seconds_per_point or np.inf, seconds / size)
        if size == self._block:
            aim = max(CALL_SECONDS, min(2 * self._quickest, self._runner.time_limit / 10))
            self._block = int(np.clip(size * min(aim / max(seconds, 1e-6), 16), LEAST_BLOCK, self._most))
