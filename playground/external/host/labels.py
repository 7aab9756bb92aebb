"""Finding out by trial how a user's class is called, which labels it expects, and which it returns."""

import _thread
import contextlib
import importlib.util
import io
import itertools
import threading
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from boundary_lab.protocol import BrokenContract
from playground.external.host.calling import Style
from playground.external.host.models import PLAIN, SIGNED, Convention, Fitted

TRIAL_SECONDS = 1.5  # for one fit
SEEDS = range(5)  # one for each sample: a perceptron's score on a single sample is luck
MOST_FITS = 2 * len(SEEDS) + 2  # in one trial
MOST_TRIALS = 4
LEARNED = 0.6  # a score that guessing does not reach
MASTERED = 0.9
CLEAR_LEAD, WIDE_LEAD = 0.015, 0.1  # a lead that decides after all the samples, and one that decides at once
TOO_SLOW, FAILED = -1.0, -2.0  # as scores


class Attempt(NamedTuple):
    score: float
    convention: Convention


@contextlib.contextmanager
def _unseen(seconds: float) -> Iterator[None]:
    """Raises KeyboardInterrupt at the limit: a perceptron that loops until it is right may never end."""
    patience = threading.Timer(seconds, _thread.interrupt_main)
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        try:
            patience.start()
            yield
        finally:
            patience.cancel()
            patience.join()


def other_style(model: type, arguments: dict[str, Any], error: Exception, seconds: float) -> Style | None:
    """The plainest style in which a class runs, after it has raised `error` on arrays."""
    containers = ["array", "list"]
    if isinstance(error, AttributeError | TypeError) and importlib.util.find_spec("pandas"):
        containers.append(importlib.import_module("pandas").__name__)  # here, as no trial could wait for it
    codes = np.arange(24) % 2
    X = np.random.default_rng(0).normal(4 * codes[:, None] - 2, 0.5, (len(codes), 2))
    _, *styles = itertools.starmap(Style, itertools.product(containers, (False, True), (False, True)))
    for style, way in itertools.product(styles, (SIGNED, PLAIN)):
        with contextlib.suppress(BaseException), _unseen(seconds):
            fitted = Fitted(model, arguments, X, codes, way, style)
            if style.by_row and isinstance(error, BrokenContract) and fitted.adapted.names_a_matrix():
                continue  # it was meant for many rows, and its wrong shape is a bug to report
            # Broken code may give some constant in a style that it was not written for.
            if set(fitted.answers_as_returned(X[:7]).tolist()) in ({0, 1}, {-1, 1}):
                return style
    return None


class LabelTrial:
    def __init__(self, model: type, style: Style) -> None:
        self._model, self.style = model, style
        stated = getattr(model, "LABELS", None)
        self._settled = isinstance(stated, tuple | list)
        self.convention = SIGNED if isinstance(stated, tuple | list) and -1 in stated else PLAIN
        self._tried: list[dict[str, Any]] = []

    def is_due(self, arguments: dict[str, Any]) -> bool:
        """A draw is tried again with new arguments: some hide the difference, as k = 1 in a vote by sign."""
        return not self._settled and arguments not in self._tried and len(self._tried) < MOST_TRIALS

    def run(self, arguments: dict[str, Any], seconds: float) -> None:
        """Tries overlapping clusters, since separate ones are learned even with the wrong labels.

        Separate clusters are the second try, for a model such as a hard-margin SVM that needs them.
        """
        first = not self._tried
        self._tried.append(arguments)
        plain, signed = self._both_ways(arguments, True, seconds)
        if max(plain, signed).score < LEARNED:
            plain, signed = self._both_ways(arguments, False, seconds)
        if abs(plain.score - signed.score) > CLEAR_LEAD and (first or max(plain, signed).score >= LEARNED):
            self.convention, self._settled = max(plain, signed).convention, True
        elif first and plain.convention != PLAIN:  # it takes either, and answers in signs
            self.convention = signed.convention

    def _both_ways(self, arguments: dict[str, Any], overlapping: bool, seconds: float) -> list[Attempt]:
        """The mean score with 0 and 1, and with −1 and +1, over as many samples as it takes to tell."""
        means = [Attempt(0, PLAIN), Attempt(0, SIGNED)]
        for done, seed in enumerate(SEEDS):
            for index, way in enumerate((PLAIN, SIGNED)):
                score, convention = self._attempt(arguments, way, overlapping, seed, seconds)
                if score == TOO_SLOW:
                    self._settled = True  # another trial would be as slow
                    if overlapping:
                        return [Attempt(TOO_SLOW, PLAIN), Attempt(TOO_SLOW, SIGNED)]
                means[index] = Attempt((done * means[index].score + score) / (done + 1), convention)
            low, high = sorted(mean.score for mean in means)
            if not overlapping or low == high or low < 0 or high >= max(MASTERED, low + WIDE_LEAD):
                break
        return means

    def _attempt(
        self, arguments: dict[str, Any], way: Convention, overlapping: bool, seed: int, seconds: float
    ) -> Attempt:
        """The score is the share of new points that it puts on the right side of the true boundary."""
        count, apart = (80, 0.65) if overlapping else (24, 4.0)
        codes = np.arange(count + 240) % 2
        if not overlapping:  # so a model that only answers the majority shows its name for the first class
            codes[1] = 0
        points = np.random.default_rng(seed).normal(apart * (2 * codes[:, None] - 1), 1, (len(codes), 2))
        # Wrong labels do no harm to a model without a bias on centred points, so slide them along x + y = 0.
        points = points + np.array([1, -1]) if overlapping else points / 2
        X, queries = points[:count], points[count:]
        try:
            with _unseen(seconds):
                fitted = Fitted(self._model, arguments, X, codes[:count], way, self.style)
                answers = fitted.answers_as_returned(queries)
            second, negative, zero = (answers == label for label in (1, -1, 0))
        except KeyboardInterrupt:
            return Attempt(TOO_SLOW, way)
        except BaseException:  # the real fit will report it
            return Attempt(FAILED, way)
        if not np.all(second | negative | zero):
            return Attempt(FAILED, way)
        returned = -1 if negative.any() else 0 if zero.any() else way.given
        return Attempt(float(np.mean(second == (queries.sum(axis=1) > 0))), Convention(way.given, returned))
