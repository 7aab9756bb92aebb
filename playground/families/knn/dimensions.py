"""The experiment behind the curse of dimensionality: KNN on the user's points plus columns of pure noise."""

from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.control import checkpoint
from algorithms.neighbors.distances import distances
from algorithms.reduction import PCA, best_features
from algorithms.scores import accuracy
from playground.core.fit import Fit, model_space
from playground.families.shared.refits import splits

NOISE_SEED = 500  # not that of the folds or a generated sample, with which the noise would then correlate
KEPT = 2  # features after selection or PCA: as many as are real


class Trial(NamedTuple):
    """Means over the folds, all measured at the held-out points."""

    everything: float  # accuracy with all the features
    selected: float  # ... with the two that best separate the classes
    projected: float  # ... with the first two principal components
    ratio: float  # distance to the nearest training point over that to the farthest


def noise_features(n_points: int, count: int) -> Floats:
    """Standard Gaussian columns. Asking for more leaves the earlier ones as they were."""
    return np.random.default_rng(NOISE_SEED).standard_normal((count, n_points)).T


def trial(fit: Fit, rows: Ints, count: int, scale: float) -> Trial:
    """Cross-validate with `count` noise features, each `scale` times as wide as a typical real one.

    Whatever is fitted (standardising, the noise's width, selection, PCA) sees a fold's training points only.
    """
    points, y = fit.dataset.points[rows], fit.dataset.labels[rows]
    noise = noise_features(len(rows), count)
    results = []
    for seen, held in splits(y):
        checkpoint()
        real = model_space(points[seen], fit.standardize).transform(points)
        width = np.sqrt(real[seen].var(axis=0).mean())
        X = np.hstack([real, scale * width * noise])
        versions = X, X[:, best_features(X[seen], y[seen], KEPT)], PCA.fit(X[seen], KEPT).transform(X)
        accuracies = [
            accuracy(y[held], fit.family.train(fit.params, Z[seen], y[seen], None).predict(Z[held]))
            for Z in versions
        ]
        results.append([*accuracies, nearest_to_farthest(X[held], X[seen], fit.model.p_)])
    return Trial(*np.mean(results, axis=0).tolist())


def nearest_to_farthest(queries: Floats, points: Floats, p: float) -> float:
    """Near 0 where some points are much closer than others, and 1 where all are equally far."""
    table = distances(queries, points, p)
    nearest, farthest = table.min(axis=1), table.max(axis=1)
    return float(np.divide(nearest, farthest, out=np.ones(len(table)), where=farthest > 0).mean())
