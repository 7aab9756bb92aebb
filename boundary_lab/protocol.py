"""How the app talks to a model in another process: the pipe, and the end of it that holds the model.

The app starts a process for a user's model file, and `plot` starts one for the app. Either way the app
sends {"points": X, "scores": bool}, and a `Predictor` replies. `playground.external.model` is the app's end.
This module runs among the user's own, so it imports only NumPy and the standard library.
"""

import contextlib
import json
import math
import os
import sys
import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

Message = dict[str, Any]  # JSON values and arrays of numbers, nested to any depth
Floats = NDArray[np.float64]

ROOT = Path(__file__).parent.parent  # holds our three packages, installed or not
ARRAY = "$array"
SCORE_METHODS = ("predict_proba", "decision_function")
ROUNDING = 1e-9
METHODS = {
    "fit": ("fit", "train", "learn", "fit_model", "train_model"),
    "predict": (
        *("predict", "classify", "predict_one", "predict_labels", "predict_label", "predict_class"),
        *("predict_all", "predict_batch", "prediction", "infer", "inference", "test"),
    ),
}


def method_name(model: object, ours: str) -> str:
    """What the model calls this method, or "" if it has none."""
    return next((name for name in METHODS.get(ours, [ours]) if hasattr(model, name)), "")


def python_command(module: str) -> list[str]:
    """Runs `main()` of one of our modules. -P keeps the current folder, and any random.py, off the path."""
    start = f"import sys; sys.path.insert(0, sys.argv.pop(1)); from {module} import main; main()"
    return [sys.executable, "-P", "-c", start, str(ROOT)]


class Channel:
    """A pair of pipes. A message is a line of JSON, followed by the bytes of the arrays in it."""

    def __init__(self, reading: IO[bytes], writing: IO[bytes]) -> None:
        self._reading, self._writing = reading, writing
        self._sending = threading.Lock()

    @classmethod
    def to_parent(cls) -> "Channel":
        """Takes over standard input and output, so that `print` and `input` cannot disturb a message."""
        channel = cls(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        return channel

    def send(self, message: Message) -> None:
        """Does nothing if the other process has ended: `receive` reports that."""
        arrays: list[bytes] = []

        def encode(value: object) -> object:
            if isinstance(value, np.generic):
                return value.item()
            if not isinstance(value, np.ndarray) or value.dtype.hasobject:
                raise TypeError(f"{value!r} is not a number, text or an array of them")
            arrays.append(value.tobytes())
            return {ARRAY: [value.dtype.str, value.shape]}

        line = json.dumps(message, default=encode).encode("ascii") + b"\n"
        with self._sending, contextlib.suppress(OSError, ValueError):  # a broken pipe, or a closed one
            self._writing.writelines([line, *arrays])
            self._writing.flush()

    def receive(self) -> Message | None:
        """The next message, or None once the other process has ended."""
        line = self._reading.readline()
        try:
            return json.loads(line, object_hook=self._decode) if line.endswith(b"\n") else None
        except EOFError:
            return None

    def _decode(self, fields: Message) -> object:
        if ARRAY not in fields:
            return fields
        dtype, shape = fields[ARRAY]
        size = np.dtype(dtype).itemsize * math.prod(shape)
        if len(content := self._reading.read(size)) < size:
            raise EOFError
        return np.frombuffer(content, dtype).reshape(shape).copy()


class BrokenContract(Exception):
    """The user's code ran, but does not behave as a classifier. The fields are the facts for a message."""

    def __init__(self, kind: str, **facts: Any) -> None:
        self.fields = {"problem": kind, **facts}


class Predictor:
    """Calls a fitted classifier, checks what it returns, and gives classes as indices into `labels`."""

    AGREEMENT = 0.9  # the share of the sample on which scores must favour the predicted class

    def __init__(self, model: Any, labels: Sequence[Any], sample: Floats) -> None:
        """`sample` holds the points on which a method for scores is tried."""
        self.model, self.labels, self._sample = model, labels, sample
        self.score_columns: Sequence[int] = range(len(labels))  # the class of each column of its scores

    def call(self, method: str, X: Floats) -> Any:
        return getattr(self.model, method)(X.copy())

    def reply(self, request: Message) -> Message:
        X = request["points"]
        winners, method = self.predict(X), self.score_method if request["scores"] else ""
        return {
            "winners": winners,
            "method": method,
            "scores": self.scores(method, X) if method else X[:, :0],
        }

    def answers(self, X: Floats) -> NDArray[Any]:
        """What the model's `predict` returns, as one label for each row."""
        answer = self.call("predict", X)
        if answer is None:
            raise BrokenContract("nothing returned", shape="None", count=len(X))
        try:
            answers = np.asarray(answer)
        except ValueError:
            raise BrokenContract("ragged", shape="(ragged)", count=len(X)) from None
        if answers.shape not in ((len(X),), (len(X), 1), (1, len(X))):
            shape = str(answers.shape) if answers.ndim else type(answer).__name__
            raise BrokenContract("shape", shape=shape, count=len(X))
        return answers.ravel()

    def predict(self, X: Floats) -> NDArray[np.intp]:
        answers, winners = self.answers(X), np.full(len(X), -1, dtype=np.intp)
        for index, label in enumerate(self.labels):
            winners[answers == label] = index
        if (winners < 0).any():
            unknown = repr(answers.tolist()[winners.argmin()])[:60]
            raise BrokenContract("label", label=unknown, labels=list(self.labels))
        return winners

    def scores(self, method: str, X: Floats) -> Floats:
        """A column for each label. That of a class which the model does not know is −∞."""
        given = np.asarray(self.call(method, X), dtype=float)
        if len(self.score_columns) == 2 and given.shape in ((len(X),), (len(X), 1)):
            second = given.ravel()
            given = np.column_stack([(method == "predict_proba") - second, second])
        if given.shape != (len(X), len(self.score_columns)):
            raise BrokenContract("scores", method=method, shape=str(given.shape), count=len(X))
        scores = np.full((len(X), len(self.labels)), -np.inf)
        scores[:, self.score_columns] = given
        return scores

    @cached_property
    def score_method(self) -> str:
        """The first method whose scores agree with `predict`, or "" if there is none."""
        return next(filter(self._agrees, SCORE_METHODS), "") if len(self.score_columns) > 1 else ""

    def _agrees(self, method: str) -> bool:
        try:
            scores = self.scores(method, self._sample)
        except Exception:  # it is missing or unfinished, and the picture can do without it
            return False
        chosen = scores[np.arange(len(scores)), self.predict(self._sample)]
        return bool(np.mean(chosen >= scores.max(axis=1) - ROUNDING) >= self.AGREEMENT)
