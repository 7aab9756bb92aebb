"""Slow, obvious KNN, and the awkward point sets that the tests run on."""

import numpy as np

from algorithms import textbook
from algorithms.neighbors.distances import distances

EXPONENTS = [1, 2, np.inf, 3, 1.5, 200]

LAYOUTS = {
    "scattered": lambda X, rng: X,
    "lattice": lambda X, rng: np.round(2 * X),
    "nearly a lattice": lambda X, rng: np.round(X) + 1e-15 * rng.normal(size=X.shape),
    "level line": lambda X, rng: np.column_stack([X[:, 0], np.full(len(X), 0.25)]),
    "upright lines": lambda X, rng: np.column_stack([np.round(X[:, 0]), X[:, 1]]),
    "diagonal": lambda X, rng: X[:, [0, 0]],
    "duplicates": lambda X, rng: X[rng.integers(1 + len(X) // 12, size=len(X))],
    "one spot": lambda X, rng: np.ones_like(X),
}


def layout(name, n, rng):
    return LAYOUTS[name](rng.normal(size=(n, 2)), rng)


def brute_neighbors(X, queries, k, p):
    table = distances(queries, X, p)
    if p == 1:
        return tuple(map(np.array, zip(*(nearest_with_ties(row.tolist(), k) for row in table), strict=True)))
    order = np.argsort(table, axis=1, kind="stable")[:, :k]
    return np.take_along_axis(table, order, axis=1), order


def nearest_with_ties(row, k, tie=1e-12):
    """Manhattan distances that agree to twelve digits are equal."""
    radius = sorted(row)[:k][-1]
    inside = [i for i, d in enumerate(row) if d < radius * (1 - tie)]
    on_edge = [i for i, d in enumerate(row) if radius * (1 - tie) <= d <= radius * (1 + tie)]
    levelled, previous = [], -1
    for d, i in sorted((row[i], i) for i in (inside + on_edge)[:k]):
        levelled.append((d if d > previous * (1 + tie) else levelled[-1][0], i))
        previous = d
    return tuple(zip(*sorted(levelled), strict=True))


class MeasuredKNN(textbook.KNN):
    """Takes each query as its row of distances, so that near-ties round as they do in the library."""

    def distances_to(self, x):
        return x


def brute_votes(X, y, queries, k, p, weights):
    """The textbook's votes, shape (queries, classes)."""
    model = MeasuredKNN(k, weights=weights).fit(X, y)
    found, neighbors = brute_neighbors(X, queries, k, p)
    table = np.full((len(queries), len(X)), np.inf)
    np.put_along_axis(table, neighbors, found, axis=1)
    return np.array([model.vote(row) for row in table])
