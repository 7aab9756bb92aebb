"""What the views that refit many times have in common: subsamples, scoring and pacing."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.control import checkpoint
from algorithms.errors import Refusal
from algorithms.scores import balancing_weights, stratified_folds
from playground.core.errors import ModelError, UserError
from playground.core.evaluation import is_unequal
from playground.core.fit import Fit
from playground.core.messages import tr
from playground.core.params import Number, Params, Special
from playground.core.text import Block, Styled, percent, shortened
from playground.core.uncertainty import many_copies
from playground.core.unseen import UnseenPoints
from playground.core.view import ViewContext

T = TypeVar("T")
USUAL_FOLDS = 5
MOST_FOLDS = 2_000
FEW_POINTS = 30  # up to here, leaving one out is the default
FOLDS = Number(
    "folds", tr("Folds"),
    tr("Each fold is left out in turn, and scored by a model fitted on the others."), USUAL_FOLDS,
    low=2, high=20, integer=True, accepts=(2, MOST_FOLDS),
    special=Special(
        None, "n", tr("Leave one out"), tr("Make each point a fold."), lambda _: USUAL_FOLDS, ("loo",)
    ),
)  # fmt: skip
MOST_HELD_OUT = 10_000
PAUSE = 0.12  # seconds between partial results


def gradually(results: Iterable[T], total: int) -> Iterator[tuple[list[T], float | None]]:
    """Yields the results so far with the share done, at intervals. The last share is None."""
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
    classes = (random.permutation(fit.rows[y == class_id]) for class_id in fit.class_ids)
    return np.sort(np.concatenate([rows[: max(round(len(rows) * most / len(y)), 1)] for rows in classes]))


def sampling_note(fit: Fit, rows: Ints) -> list[Block]:
    """A note for a view that has used only some of the training points."""
    if len(rows) == len(fit.rows):
        return []
    note = tr(
        "For speed, these refits draw on {used:,} of the {total:,} training points; with all of them the "
        "result can differ.",
        used=len(rows),
        total=len(fit.rows),
    )
    return [(Styled(note, "muted"),)]


def copies_note(fit: Fit) -> list[Block]:
    """A warning that duplicate points can inflate held-out scores. They may be real, so they are kept."""
    share = many_copies(fit.dataset)
    if not share or fit.distribution:
        return []
    note = tr(
        "{share} of the points copy others, so a held-out point may be one that the model has learnt. Unless "
        "new points repeat as often, the scores can be too high.",
        share=percent(share),
    )
    return [(Styled(note, "muted"),)]


def baseline_note(fit: Fit) -> list[Block]:
    """What to hold a plain accuracy against, where the classes are unequal."""
    if not is_unequal(fit.y):
        return []
    sizes = np.bincount(fit.y)
    note = tr(
        "The classes are unequal: always saying “{name}” gets {share} of the training points right.",
        name=shortened(fit.dataset.classes[int(sizes.argmax())]),
        share=percent(sizes.max() / sizes.sum()),
    )
    return [(Styled(note, "muted"),)]


def splits(fit: Fit, rows: Ints, n_folds: int | None = USUAL_FOLDS) -> list[tuple[Ints, Ints]]:
    """For each fold, those of the rows to train on and those held out. None leaves one out at a time.

    The training points that a subsample left out are held out too, or its luck would be in every score.
    """
    if len(rows) < 2:
        raise UserError(tr("Cross-validation needs at least two training points."))
    count = min(n_folds or len(rows), len(rows))
    if count > MOST_FOLDS:
        raise UserError(
            tr("Leaving one out would take {n:,} fits; the limit is {limit:,}.", n=count, limit=MOST_FOLDS)
        )
    folds = stratified_folds(fit.dataset.labels[rows], count)
    spare = np.setdiff1d(sample_rows(fit, MOST_HELD_OUT), rows)
    return [(rows[folds != n], np.concatenate([rows[folds == n], spare[n::count]])) for n in range(count)]


def cross_validated_accuracy(fit: Fit, n_folds: int | None) -> float:
    """The share of all the training points that are predicted rightly while left out."""
    right = (_right_at(fit.again(seen), held).sum() for seen, held in splits(fit, fit.rows, n_folds))
    return float(sum(right) / len(fit.rows))


def _right_at(fit: Fit, rows: Ints) -> Bools:
    return np.asarray(fit.predict_rows(rows) == fit.dataset.labels[rows])


def for_these_points(param: Number, fit: Fit) -> Number:
    """A parameter that depends on the data's units, with its range moved by whole decades to suit them."""
    if param.from_data is None:
        return param.for_features(len(fit.dataset.feature_names))
    least, most = param.accepts or (param.low, param.high)
    factor = 10.0 ** round(math.log10(param.from_data(fit.X) / math.sqrt(param.low * param.high)))
    factor = min(max(factor, least / param.low), most / param.high)
    return replace(param, low=param.low * factor, high=param.high * factor)


class Score(NamedTuple):
    training: float  # the accuracy on the points that a refit saw; with folds, its mean
    validation: float  # the accuracy on the points that it did not see
    right: Bools  # whether each of those unseen points was predicted correctly
    converged: bool  # whether every refit is known to have reached its optimum
    weights: Floats  # what each of them counts for, 1 on average

    @property
    def credit(self) -> Floats:
        return self.right * self.weights

    @property
    def effective_size(self) -> int:
        """How many points of equal weight would be as good as these (Kish's effective size)."""
        return round(len(self.weights) / np.mean(self.weights**2))


class Scorer(ABC):
    """Scores other settings of a fit, always on the same points. Test points take no part.

    Where the classes are unequal, every score is a balanced accuracy.
    """

    name: str  # in a legend
    description: str
    truth: Ints  # the classes of the points that it scores on

    def __init__(self, context: ViewContext, most_points: int) -> None:
        self._context, self._fit = context, context.fit
        self.rows = sample_rows(context.fit, most_points)
        self.balanced = is_unequal(context.fit.y)
        self.fitted_on = len(self.rows)  # points, in the smallest refit
        self._latest: dict[int, Fit] = {}  # each fold's last refit, for the next to start from

    def score(self, changes: Params) -> Score | None:
        """The score with these settings, or None if the model refuses them (a hard margin on overlap)."""
        settings = replace(self._fit, params={**self._fit.params, **changes}).model_key
        key = (self.description, self._fit.recipe, len(self.rows), settings)
        return self._context.remember(key, lambda: self._attempt(changes))

    def _attempt(self, changes: Params) -> Score | None:
        try:
            training, right = zip(*self._trials(changes), strict=True)
        except Refusal:
            return None
        except ModelError as error:
            if error.fatal:
                raise
            return None
        check = self._fit.adapter.measures.get("converged")
        converged = check is None or all(map(check, self._latest.values()))
        pooled = np.concatenate(right)  # a mean of the folds' scores would count a small fold's points extra
        weights = self._weights(self.truth)
        return Score(
            float(np.mean(training)), float(np.average(pooled, weights=weights)), pooled, converged, weights
        )

    @property
    def measure(self) -> str:
        return tr("balanced accuracy") if self.balanced else tr("accuracy")

    @property
    def best_possible(self) -> float | None:
        """The ideal classifier is known only for plain accuracy."""
        return None if self.balanced else self._fit.best_possible_accuracy

    def _weights(self, labels: Ints) -> Floats:
        return balancing_weights(labels) if self.balanced else np.ones(len(labels))

    def _refit(self, fold: int, rows: Ints, changes: Params) -> tuple[Fit, float]:
        """The model on those rows, and its accuracy on them."""
        checkpoint()
        refit = self._latest[fold] = self._fit.again(rows, self._latest.get(fold), **changes)
        return refit, float(np.average(_right_at(refit, rows), weights=self._weights(refit.y)))

    @abstractmethod
    def _trials(self, changes: Params) -> Iterator[tuple[float, Bools]]:
        """For each refit, its training accuracy and which of its held-out points it gets right."""


class CrossValidation(Scorer):
    name = tr("cross-validated")

    def __init__(self, context: ViewContext, most_points: int, n_folds: int | None) -> None:
        super().__init__(context, most_points)
        self._folds = splits(self._fit, self.rows, n_folds)
        self.held = np.concatenate([held for _, held in self._folds])  # the rows, in the order of `right`
        self.truth = self._fit.dataset.labels[self.held]
        self.fitted_on = min(len(seen) for seen, _ in self._folds)
        self.description = tr(
            "Cross-validation deals {count:,} training points into {folds} folds, and scores each fold with "
            "a model fitted on points of the others.",
            count=len(self.held),
            folds=len(self._folds),
        )

    def _trials(self, changes: Params) -> Iterator[tuple[float, Bools]]:
        for fold, (seen, held) in enumerate(self._folds):
            refit, training = self._refit(fold, seen, changes)
            yield training, _right_at(refit, held)


class UnseenScorer(Scorer):
    name = tr("unseen")

    def __init__(self, context: ViewContext, most_points: int, unseen: UnseenPoints) -> None:
        super().__init__(context, most_points)
        self._unseen, self.truth = unseen, unseen.labels
        self.description = tr(
            "Each model is fitted on the training points and scored on {count:,} new ones.",
            count=len(unseen.labels),
        )

    def _trials(self, changes: Params) -> Iterator[tuple[float, Bools]]:
        refit, training = self._refit(0, self.rows, changes)
        yield training, refit.predict_unseen(self._unseen) == self._unseen.labels
