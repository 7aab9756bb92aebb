"""The experiment behind the curse of dimensionality: KNN on the user's points plus columns of pure noise."""

from typing import NamedTuple

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.control import checkpoint
from algorithms.neighbors.distances import distances
from algorithms.neighbors.dragging import DraggedKNN
from algorithms.reduction import PCA, best_features
from playground.core.fit import Fit, model_space
from playground.explain.quality.held_out import held_out_sets
from playground.explain.quality.refits import MOST_HELD_OUT, splits

NOISE_SEED = 500  # differs from the seeds of folds and samples, or the noise would correlate with them
KEPT = 2  # features after selection or PCA
MOST_COORDINATES = 120_000  # the most points × features scored, which bounds a trial's time
FEWEST_QUERIES = 1_000  # points scored however many features there are
RATIO_QUERIES = 300


class Trial(NamedTuple):
    """The results of one experiment, measured on the held-out points."""

    everything: float  # accuracy with all the features
    selected: float  # ... with the two that best separate the classes
    projected: float  # ... with the first two principal components
    ratio: float  # distance to the nearest training point over that to the farthest
    right: Bools  # with all the features, at each point; another trial scores the same points first


def noise_features(n_points: int, count: int) -> Floats:
    """Standard Gaussian columns. Asking for more leaves the earlier ones as they were."""
    return np.random.default_rng(NOISE_SEED).standard_normal((count, n_points)).T


def trial(fit: Fit[DraggedKNN], rows: Ints, count: int, scale: float) -> Trial:
    """Train on `rows` with `count` noise features, each `scale` times as wide as a typical real one.

    It is scored on the unseen points, or else the test points, or else by cross-validation. Whatever is
    fitted (standardising, the noise's width, selection, PCA) sees training points only.
    """
    points, y = fit.dataset.values[rows], fit.dataset.labels[rows]
    random = np.random.default_rng(0)
    folds: list[tuple[Ints, Ints]]
    if sets := held_out_sets(fit):
        chosen = random.permutation(len(sets[0].labels))[:MOST_HELD_OUT]
        points, y = np.vstack([points, sets[0].points[chosen]]), np.concatenate([y, sets[0].labels[chosen]])
        queue = np.arange(len(rows), len(y))
        folds = [(np.arange(len(rows)), queue)]
    else:
        folds = splits(fit, rows)
        used = np.sort(np.concatenate([held for _, held in folds]))
        folds = [(used.searchsorted(seen), used.searchsorted(held)) for seen, held in folds]
        points, y, queue = fit.dataset.values[used], fit.dataset.labels[used], random.permutation(len(used))
    noise = noise_features(len(y), count)
    queues = [
        queue[: max(MOST_COORDINATES // n, FEWEST_QUERIES)] for n in (points.shape[1] + count, KEPT, KEPT)
    ]
    kept = min(KEPT, points.shape[1] + count)
    right, ratios = np.zeros((len(queues), len(y)), dtype=bool), []
    for seen, held in folds:
        checkpoint()
        real = model_space(points[seen], fit.standardize).transform(points)
        width = np.sqrt(real[seen].var(axis=0).mean())
        X = np.hstack([real, scale * width * noise])
        versions = X, X[:, best_features(X[seen], y[seen], kept)], PCA.fit(X[seen], kept).transform(X)
        for Z, wanted, own in zip(versions, queues, right, strict=True):
            asked = np.intersect1d(held, wanted)
            own[asked] = fit.adapter.train(fit.params, Z[seen], y[seen], None).predict(Z[asked]) == y[asked]
        ratios.append(nearest_to_farthest(X[held[:RATIO_QUERIES]], X[seen], fit.model.p_))
    everything, selected, projected = (float(own[at].mean()) for own, at in zip(right, queues, strict=True))
    return Trial(everything, selected, projected, float(np.mean(ratios)), right[0, queues[0]])


def nearest_to_farthest(queries: Floats, points: Floats, p: float) -> float:
    """The ratio of nearest to farthest distance, which is 1 where all points are equally far."""
    table = distances(queries, points, p)
    nearest, farthest = table.min(axis=1), table.max(axis=1)
    return float(np.divide(nearest, farthest, out=np.ones(len(table)), where=farthest > 0).mean())
