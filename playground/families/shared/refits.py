"""What the views that refit many times have in common: subsamples, cross-validation and pacing."""

import math
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from algorithms.arrays import Ints
from algorithms.control import checkpoint
from algorithms.errors import Refusal
from algorithms.scores import accuracy, stratified_folds
from playground.core.errors import UserError
from playground.core.fit import Fit
from playground.core.inspector import Inquiry
from playground.core.params import Number, Params
from playground.core.text import counted

T = TypeVar("T")
FOLDS = 5
PAUSE = 0.12  # seconds between partial results


def gradually(results: Iterable[T], total: int) -> Iterator[tuple[list[T], float | None]]:
    """The results so far and the share done, now and then; at last all of them and None."""
    done: list[T] = []
    shown = time.monotonic()
    for result in results:
        done.append(result)
        checkpoint()
        if len(done) < total and time.monotonic() - shown >= PAUSE:
            yield list(done), len(done) / total
            shown = time.monotonic()
    yield done, None


def sample_rows(fit: Fit, most: int) -> Ints:
    """The training rows, or a fixed random `most` or so with every class in proportion and none lost."""
    if len(fit.rows) <= most:
        return fit.rows
    random, y = np.random.default_rng(0), fit.y
    classes = (random.permutation(fit.rows[y == slot]) for slot in fit.slots)
    return np.sort(np.concatenate([rows[: max(round(len(rows) * most / len(y)), 1)] for rows in classes]))


def describe_sample(fit: Fit, rows: Ints) -> str:
    whole = counted(len(fit.rows), "training point")
    return whole if len(rows) == len(fit.rows) else f"{len(rows):,} of {whole}"


def splits(labels: Ints) -> list[tuple[Ints, Ints]]:
    """For each fold, the positions to train on and those held out."""
    if len(labels) < 2:
        raise UserError("Cross-validation needs at least two training points. Add some more.")
    count = min(FOLDS, len(labels))
    folds = stratified_folds(labels, count)
    return [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in range(count)]


def for_these_points(param: Number, fit: Fit) -> Number:
    """A parameter that depends on the data's units, with its range moved by whole decades to suit them."""
    if param.from_data is None:
        return param
    least, most = param.accepts or (param.low, param.high)
    factor = 10.0 ** round(math.log10(param.from_data(fit.X) / math.sqrt(param.low * param.high)))
    factor = min(max(factor, least / param.low), most / param.high)
    return replace(param, low=param.low * factor, high=param.high * factor)


class Score(NamedTuple):
    """Accuracies over the folds."""

    training: float  # the mean, on the points that each refit saw
    validation: float  # the mean, on the points that it did not
    spread: float  # the standard deviation of the latter
    converged: bool  # whether every refit is known to have reached its optimum


class CrossValidation:
    """Scores other settings of a fit, always on the same folds. Test points take no part."""

    def __init__(self, inquiry: Inquiry, most_points: int) -> None:
        self._inquiry, fit = inquiry, inquiry.fit
        self.rows = rows = sample_rows(fit, most_points)
        self._folds = [(rows[seen], rows[held]) for seen, held in splits(fit.dataset.labels[rows])]
        self._latest: dict[int, Fit] = {}  # each fold's last refit, for the next to start from
        self.description = f"{len(self._folds)} folds of {describe_sample(fit, rows)}"

    def score(self, changes: Params) -> Score | None:
        """None where some fold cannot be fitted, as with a hard margin on overlapping classes."""
        fit = self._inquiry.fit
        settings = replace(fit, params={**fit.params, **changes}).key
        return self._inquiry.remember(("score", len(self.rows), settings), lambda: self._measure(changes))

    def _measure(self, changes: Params) -> Score | None:
        fit = self._inquiry.fit
        points, labels = fit.dataset.points, fit.dataset.labels
        accuracies = []
        for fold, parts in enumerate(self._folds):
            checkpoint()
            try:
                refit = self._latest[fold] = fit.again(parts[0], self._latest.get(fold), **changes)
                accuracies.append([accuracy(labels[rows], refit.predict(points[rows])) for rows in parts])
            except Refusal:
                return None
        training, validation = np.transpose(accuracies)
        # Rounding makes equal scores equal, in whatever order their folds were summed.
        mean = round(float(validation.mean()), 12)
        check = fit.family.measures.get("converged")
        converged = check is None or all(map(check, self._latest.values()))
        return Score(float(training.mean()), mean, float(validation.std()), converged)
