"""The k-nearest-neighbours classifier.

There is no training: the model is the data. To classify x, find the k training points nearest to it, N(x),
and let them vote:

    votes(c) = Σ wᵢ over the i in N(x) of class c,     wᵢ = 1  or  wᵢ = 1 / d(x, xᵢ).

The class with the most votes wins. Equal distances go to the earlier point, equal votes to the first class.

The same on one page, without the speed: `algorithms/textbook/knn.py`.
"""

import math
from collections.abc import Iterator
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algorithms.arrays import Floats, Ints, Labels
from algorithms.base import Classifier
from algorithms.checks import (
    as_grid_axes,
    as_training_set,
    require_choice,
    require_fitted,
    require_integer,
    require_number,
)
from algorithms.control import MEMORY_LIMIT
from algorithms.errors import TooLargeError, TooManyClassesError
from algorithms.neighbors.distances import length
from algorithms.neighbors.kdtree import KDTree
from algorithms.neighbors.painters import CellPainter, CountPainter, Layers, Painter, WeightPainter
from algorithms.neighbors.raster import paint
from algorithms.neighbors.search import Searcher
from algorithms.neighbors.voting import VoteResult, inverse_distance_weights, tally
from algorithms.slices import Slice

EXPONENTS = {"euclidean": 2.0, "manhattan": 1.0, "chebyshev": math.inf}
METRICS = (*EXPONENTS, "minkowski")
WEIGHTS = ("uniform", "distance")
MOST_MAP_CLASSES = 256
MOST_TALLIES = 500_000  # held at once by `predict`
BYTES_PER_VALUE = 12  # the model's copy of X, and a float32 copy for searches


class KNN(Classifier):
    """Classify by a vote among the `n_neighbors` nearest training points.

    `metric` is euclidean, manhattan, chebyshev or minkowski; only the last uses `p`, which is at least 1.
    `weights` is uniform or distance.

    After `fit`: `classes_` holds the sorted labels, `k_` is `n_neighbors` or the number of points if that is
    smaller, and `p_` is the exponent of the metric in force.
    """

    def __init__(
        self, n_neighbors: int = 5, metric: str = "euclidean", p: float = 2.0, weights: str = "uniform"
    ) -> None:
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.p = p
        self.weights = weights

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Remember the points X (n, d) and their labels y (n,)."""
        require_integer("n_neighbors", self.n_neighbors, 1)
        require_choice("metric", self.metric, METRICS)
        require_number("p", self.p, at_least=1, finite=False)
        require_choice("weights", self.weights, WEIGHTS)
        _require_memory(X)
        points, classes, self._point_classes = as_training_set(X, y)
        self.k_ = min(int(self.n_neighbors), len(points))
        self.p_ = EXPONENTS.get(self.metric, float(self.p))
        self._weighted = self.weights == "distance"
        self._searcher = Searcher(points, self.k_, self.p_)
        self._finish_fit(X, points, classes)
        return self

    @property
    def tree_(self) -> KDTree:
        """A KD-tree on the training points, built when first needed."""
        require_fitted(self)
        return self._searcher.tree

    @property
    def training_set_(self) -> tuple[Floats, Labels]:
        """The points and labels that it remembers."""
        require_fitted(self)
        return self._searcher.X, self.classes_[self._point_classes]

    def kneighbors(self, X: ArrayLike) -> tuple[Floats, Ints]:
        """The distances and indices of each row's neighbours, both (len(X), k_), nearest first."""
        queries = self._queries(X)
        distances, indices = np.empty((len(queries), self.k_)), np.empty((len(queries), self.k_), np.intp)
        for rows, found, neighbors in self._searcher.blocks(queries):
            distances[rows], indices[rows] = found, neighbors
        return distances, indices

    def vote_weights(self, distances: ArrayLike) -> Floats:
        """Each neighbour's weight, from distances (..., k_): 1, or 1/d with exact matches taking all."""
        require_fitted(self)
        distances = np.asarray(distances, dtype=np.float64)
        return inverse_distance_weights(distances) if self._weighted else np.ones_like(distances)

    def predict(self, X: ArrayLike) -> Labels:
        """The label that wins the vote at each row of X."""
        queries = self._queries(X)
        winners = np.empty(len(queries), np.intp)
        for rows, votes in self._votes(queries):
            winners[rows] = votes.argmax(axis=0)
        return self.classes_[winners]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's share of the vote, shape (len(X), len(classes_))."""
        queries = self._queries(X)
        shares = np.empty((len(queries), len(self.classes_)))
        for rows, votes in self._votes(queries):
            shares[rows] = (votes / votes.sum(axis=0)).T
        return shares

    def predict_grid(self, xs: ArrayLike, ys: ArrayLike, on: Slice | None = None) -> Ints:
        """`predict` at every (x, y), as indices into `classes_`, shape (len(ys), len(xs))."""
        return self._vote_map(xs, ys, on, layers=1)[0]

    def vote_grid(self, xs: ArrayLike, ys: ArrayLike, on: Slice | None = None) -> VoteResult:
        """`predict_grid` with the winner's share of the vote and the ties: (winners, share, tied)."""
        return VoteResult(*self._vote_map(xs, ys, on, layers=3))

    def cell_grid(self, xs: ArrayLike, ys: ArrayLike, on: Slice | None = None) -> NDArray[np.uint64]:
        """A number for each pixel that identifies its set of neighbours. With k = 1, the Voronoi cells."""
        require_fitted(self)
        return self._paint(CellPainter(len(self._searcher.X)), xs, ys, on)[0]

    def _votes(self, queries: Floats) -> Iterator[tuple[slice, Floats]]:
        """Blocks of queries with their votes (classes, block), so that memory does not grow with k."""
        longest_run = 1 + MOST_TALLIES // len(self.classes_)
        for rows, distances, neighbors in self._searcher.blocks(
            queries, longest_run, in_order=self._weighted
        ):
            yield (
                rows,
                tally(self._point_classes[neighbors], self.vote_weights(distances), len(self.classes_)),
            )

    def _vote_map(self, xs: ArrayLike, ys: ArrayLike, on: Slice | None, layers: int) -> Layers:
        require_fitted(self)
        if len(self.classes_) > MOST_MAP_CLASSES:
            raise TooManyClassesError(len(self.classes_), MOST_MAP_CLASSES, "a map has one byte a pixel")
        kind = WeightPainter if self._weighted and self.k_ > 1 else CountPainter
        painter = kind(self._point_classes, len(self.classes_), self.k_, layers)
        return self._paint(painter, xs, ys, on)

    def _paint(self, painter: Painter, xs: ArrayLike, ys: ArrayLike, on: Slice | None) -> Layers:
        X = self._searcher.X
        axes = as_grid_axes(xs, ys, X.shape[1], on)
        if on:  # the other features amount to one more: the distance from the plane
            heights = [length(on.offsets(X), self.p_)] if len(on.others) else []
            X = np.column_stack([on.project(X), *heights])
        return paint(painter, X, self.k_, self.p_, *axes)


def _require_memory(X: ArrayLike) -> None:
    if isinstance(X, np.ndarray) and X.ndim == 2 and X.size * BYTES_PER_VALUE > MEMORY_LIMIT:
        n, d = X.shape
        message = f"KNN on {n:,} points of {d:,} features needs more than {MEMORY_LIMIT // 10**6} MB"
        raise TooLargeError(message, MEMORY_LIMIT // (d * BYTES_PER_VALUE))
