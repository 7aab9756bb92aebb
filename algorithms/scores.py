"""Scoring a classifier: accuracy, the confusion matrix, scores by class and by threshold, and folds."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Bools, Floats, Ints, Labels


def accuracy(truth: Labels, predicted: Labels) -> float:
    return float(np.mean(truth == predicted))


def confusion_matrix(truth: Labels, predicted: Labels, classes: Labels) -> Ints:
    """Counts of (true class, predicted class), shape (K, K). `classes` is sorted."""
    count = len(classes)
    cells = np.searchsorted(classes, truth) * count + np.searchsorted(classes, predicted)
    return np.bincount(cells, minlength=count * count).reshape(count, count)


def balancing_weights(y: Labels) -> Floats:
    """A weight for each point, 1 on average, such that every class weighs the same in all."""
    _, codes, sizes = np.unique(y, return_inverse=True, return_counts=True)
    return np.asarray(len(y) / (len(sizes) * sizes[codes]))


@dataclass(frozen=True, eq=False)
class ClassScores:
    """Each score has shape (K,), and is NaN where it would be 0 ÷ 0."""

    counts: Ints  # the confusion matrix

    @property
    def found(self) -> Ints:
        return self.counts.diagonal()

    @property
    def sizes(self) -> Ints:
        return np.asarray(self.counts.sum(axis=1))

    @property
    def named(self) -> Ints:
        """How often each class was predicted."""
        return np.asarray(self.counts.sum(axis=0))

    @property
    def precision(self) -> Floats:
        return _ratio(self.found, self.named)

    @property
    def recall(self) -> Floats:
        return _ratio(self.found, self.sizes)

    @property
    def f1(self) -> Floats:
        """The harmonic mean of precision and recall."""
        return _ratio(2 * self.found, self.sizes + self.named)

    @property
    def balanced_accuracy(self) -> float:
        """The mean recall of the classes that have points."""
        return float(np.nanmean(self.recall))


@dataclass(frozen=True, eq=False)
class ThresholdCurve:
    """Calling positive every point that scores at least each threshold, from ∞ down to the lowest score."""

    thresholds: Floats
    true_positives: Ints
    false_positives: Ints

    @classmethod
    def of(cls, is_positive: Bools, scores: Floats) -> "ThresholdCurve":
        negated, rank = np.unique(-scores, return_inverse=True)
        true, false = (
            np.bincount(rank[chosen] + 1, minlength=len(negated) + 1).cumsum()
            for chosen in (is_positive, ~is_positive)
        )
        return cls(np.append(np.inf, -negated), true, false)

    @property
    def recall(self) -> Floats:
        return _ratio(self.true_positives, self.true_positives[-1:])

    @property
    def false_positive_rate(self) -> Floats:
        return _ratio(self.false_positives, self.false_positives[-1:])

    @property
    def precision(self) -> Floats:
        return _ratio(self.true_positives, self.true_positives + self.false_positives)

    @property
    def roc_auc(self) -> float:
        """The chance that a positive point outscores a negative one, where a tie counts half."""
        return float(np.diff(self.false_positive_rate) @ (self.recall[1:] + self.recall[:-1]) / 2)

    @property
    def average_precision(self) -> float:
        return float(np.diff(self.recall) @ self.precision[1:])


def _ratio(part: Ints, whole: Ints) -> Floats:
    return np.asarray(np.divide(part, whole, out=np.full(len(part), np.nan), where=whole > 0))


def stratified_folds(y: Labels, n_folds: int, seed: int = 0) -> Ints:
    """Each point's fold, shape (n,). Every class is shuffled, then dealt round like cards."""
    order = np.lexsort((np.random.default_rng(seed).random(len(y)), y))
    folds = np.empty(len(y), dtype=np.intp)
    folds[order] = np.arange(len(y)) % n_folds
    return folds
