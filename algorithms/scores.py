"""Scoring a classifier: accuracy, the confusion matrix and cross-validation folds."""

import numpy as np

from algorithms.arrays import Ints, Labels


def accuracy(truth: Labels, predicted: Labels) -> float:
    return float(np.mean(truth == predicted))


def confusion_matrix(truth: Labels, predicted: Labels, classes: Labels) -> Ints:
    """Counts of (true class, predicted class), shape (K, K). `classes` is sorted."""
    count = len(classes)
    cells = np.searchsorted(classes, truth) * count + np.searchsorted(classes, predicted)
    return np.bincount(cells, minlength=count * count).reshape(count, count)


def stratified_folds(y: Labels, n_folds: int, seed: int = 0) -> Ints:
    """Each point's fold, shape (n,). Every class is shuffled, then dealt round like cards."""
    order = np.lexsort((np.random.default_rng(seed).random(len(y)), y))
    folds = np.empty(len(y), dtype=np.intp)
    folds[order] = np.arange(len(y)) % n_folds
    return folds
