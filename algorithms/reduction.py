"""Two ways to fewer features: keep the informative ones, or keep the directions of most variance."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints


def class_separation(X: Floats, y: Ints) -> Floats:
    """Each feature's between-class variance over its within-class variance, shape (d,).

    This is the F statistic of an analysis of variance, up to a factor that all features share.
    """
    centred = X - X.mean(axis=0)
    between, within = np.zeros(X.shape[1]), np.zeros(X.shape[1])
    for label in np.unique(y):
        members = centred[y == label]
        centre = members.mean(axis=0)
        between += len(members) * centre**2
        within += ((members - centre) ** 2).sum(axis=0)
    return np.divide(between, within, out=np.where(between > 0, np.inf, 0.0), where=within > 0)


def best_features(X: Floats, y: Ints, count: int) -> Ints:
    """The columns that best separate the classes, each judged alone; best first."""
    return np.argsort(-class_separation(X, y), kind="stable")[:count]


@dataclass(frozen=True, eq=False)
class PCA:
    """Principal components: the eigenvectors of the covariance matrix, largest eigenvalue first."""

    mean: Floats  # (d,)
    components: Floats  # (count, d), orthonormal rows
    variance_share: Floats  # (count,)

    @classmethod
    def fit(cls, X: Floats, count: int) -> "PCA":
        mean = X.mean(axis=0)
        centred = X - mean
        variances, directions = np.linalg.eigh(centred.T @ centred)
        variances = np.maximum(variances[::-1], 0.0)
        components = directions.T[::-1][:count]
        # An eigenvector's sign is arbitrary; making its largest entry positive fixes the picture.
        largest = components[np.arange(len(components)), np.abs(components).argmax(axis=1)]
        return cls(mean, components * np.sign(largest)[:, None], variances[:count] / (variances.sum() or 1.0))

    def transform(self, X: Floats) -> Floats:
        return (X - self.mean) @ self.components.T
