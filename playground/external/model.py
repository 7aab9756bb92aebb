"""The app's proxy for a fitted model in another process. `boundary_lab.protocol` is the other end."""

import itertools
import time
import weakref
from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Floats, Ints
from algorithms.slices import Slice
from boundary_lab.protocol import ROUNDING, Message
from playground.core.params import Params
from playground.explain.votes import confidence_of
from playground.external.host.calling import Style
from playground.external.runner import Runner

CALL_SECONDS = 0.1  # so that slow code stays far from the time limit, and other threads get their turn
FIRST_BLOCK, LEAST_BLOCK = 256, 32
MOST_PAIRS = 4_000_000  # of a query and a training point in one call: vectorised code holds them all
FULL_LEAD = 3.0  # of one decision value over the next, for the deepest tint: f = ±1.5, as for our SVM
_numbers = itertools.count()


class RemoteModel(ABC):
    def __init__(self, classes: Ints) -> None:
        self.classes_ = classes
        self.has_scores = False  # known once `shaded` has been called

    @abstractmethod
    def ask(self, request: Message) -> Message:
        """Takes a request to the model's `Predictor`, and returns the reply."""

    def predict(self, X: Floats) -> Ints:
        return np.asarray(self.classes_[self.answers(X, scores=False)[0]])

    def predict_grid(self, xs: Floats, ys: Floats, on: Slice | None = None) -> Ints:
        cells = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
        return self.predict(on.lift(cells) if on else cells).reshape(len(ys), len(xs))

    def class_scores(self, X: Floats) -> Floats | None:
        """A column for each class, if the user's code gives any scores."""
        _, method, scores = self.answers(X, scores=True)
        return np.clip(np.nan_to_num(scores), -1e30, 1e30) if method else None

    def shaded(self, X: Floats) -> tuple[Ints, NDArray[Any] | None]:
        """Indices into `classes_`, and confidences, which are 0 where the scores contradict `predict`."""
        winners, method, scores = self.answers(X, scores=True)
        self.has_scores = bool(method)
        if not method:
            return winners, None
        known = int((scores[0] != -np.inf).sum())
        scores = np.clip(np.nan_to_num(scores), -1e30, 1e30)
        chosen, (second, first) = scores[np.arange(len(X)), winners], np.sort(scores)[:, -2:].T
        sure = confidence_of(first, known) if method == "predict_proba" else (first - second) / FULL_LEAD
        return winners, np.clip(sure, 0, 1) * (chosen >= first - ROUNDING)

    def answers(self, X: Floats, scores: bool) -> tuple[Ints, str, Floats]:
        """Indices into `classes_`, the method that gave the scores, and a column of those for each class."""
        if len(self.classes_) == 1 or len(X) == 0:
            return np.zeros(len(X), dtype=np.intp), "", X[:, :0]
        reply = self.ask({"points": X, "scores": scores})
        return reply["winners"], reply["method"], reply["scores"]


class HostedModel(RemoteModel):
    """Fitted in the host process, and asked in blocks that each stay well within the time limit."""

    def __init__(self, runner: Runner, arguments: Params, required: Params, X: Floats, y: Ints) -> None:
        classes, codes = np.unique(y, return_inverse=True)
        super().__init__(classes)
        self.labels = self.returned = [0]  # the classes as its `fit` gets them, and as `predict` names them
        self.gamma: float | None = None  # the γ that it used, if it stores one
        self.style: Style | None = None  # how it is called, once it has been
        self.seconds_per_point = 0.0  # the least that it has taken, once it has been asked
        self._runner, self._number = runner, next(_numbers)
        self._most = max(MOST_PAIRS // len(X), LEAST_BLOCK)
        self._block = int(np.clip(self._most // 16, LEAST_BLOCK, FIRST_BLOCK))
        self._quickest = np.inf
        request = {"call": "fit", "model": self._number, "arguments": arguments, "required": required}
        self._training = request | {"points": np.asarray(X, dtype=float), "codes": codes}
        weakref.finalize(self, runner.forget, self._number)
        if len(classes) > 1:  # few models are written for a single class, and it needs none
            fitted = runner.call(self._training)
            self.labels, self.returned, self.gamma = fitted["labels"], fitted["returned"], fitted["gamma"]
            self.style = Style(*fitted["style"])

    def ask(self, request: Message) -> Message:
        X, replies, done = np.asarray(request["points"], dtype=float), [], 0
        request = request | {"call": "predict", "model": self._number}
        while done < len(X):
            block, started = X[done : done + self._block], time.perf_counter()
            replies.append(self._runner.call(request | {"points": block}, self._training))
            self._pace(len(block), time.perf_counter() - started)
            done += len(block)
        return replies[0] | {key: np.concatenate([r[key] for r in replies]) for key in ("winners", "scores")}

    def _pace(self, size: int, seconds: float) -> None:
        """Sizes the next block to take CALL_SECONDS, or longer where even the smallest call is slow."""
        self._quickest = min(self._quickest, seconds)
        self.seconds_per_point = min(self.seconds_per_point or np.inf, seconds / size)
        if size == self._block:
            aim = max(CALL_SECONDS, min(2 * self._quickest, self._runner.time_limit / 10))
            self._block = int(np.clip(size * min(aim / max(seconds, 1e-6), 16), LEAST_BLOCK, self._most))
