"""KNN while one point is dragged, at a cost that depends on neither k nor n.

Leave the moving point out, and find each query's k nearest among the rest, once. Wherever the point then
goes, the first k − 1 of them keep their votes. The last is the k-th's, unless the moving point is nearer.
"""

from copy import deepcopy
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Floats, Ints, Labels
from algorithms.checks import as_grid_axes
from algorithms.neighbors.classifier import KNN
from algorithms.neighbors.distances import between, tie_width
from algorithms.neighbors.search import Searcher
from algorithms.neighbors.voting import VoteResult, tally, verdict
from algorithms.slices import Slice

MOST_KEPT = 4  # sets of queries


class LastPlaces(NamedTuple):
    """For m queries: the votes that are safe, and the neighbour who holds the k-th place."""

    safe_votes: Ints  # (classes, m)
    distance: Floats  # (m,)
    holder: Ints  # (m,) counted without the moving point


class RestingPoints:
    """All the training points but one, and their neighbours of the queries that keep coming."""

    def __init__(self, X: Floats, classes: Ints, row: int, k: int, p: float) -> None:
        self.row, self._moving_class, self._n_classes = row, classes[row], int(classes.max()) + 1
        self._searcher, self._classes = Searcher(np.delete(X, row, axis=0), k, p), np.delete(classes, row)
        self._known: dict[int, tuple[Floats, LastPlaces]] = {}  # by the number of queries

    def votes(self, queries: Floats, moving_point: Floats) -> Ints:
        """The votes (classes, m) with the moving point there. An equal distance goes to the earlier point."""
        safe_votes, last, holder = self._last_places(queries)
        distance, tie = between(queries, moving_point, self._searcher.p), tie_width(self._searcher.p)
        enters = np.where(holder < self.row, distance < last * (1 - tie), distance <= last * (1 + tie))
        last_vote = np.where(enters, self._moving_class, self._classes[holder])
        return np.asarray(safe_votes + (last_vote == np.arange(self._n_classes)[:, None]))

    def _last_places(self, queries: Floats) -> LastPlaces:
        """Only the queries that differ from last time are searched for, such as the moving point itself."""
        if known := self._known.get(len(queries)):
            old, places = known
            changed = np.flatnonzero(old != queries) // queries.shape[1]  # a row may come twice, harmlessly
            if not len(changed):
                return places
        if known and len(changed) < len(queries):
            places = deepcopy(places)  # another thread may be reading them
            for values, found in zip(places, self._search(queries[changed]), strict=True):
                values[..., changed] = found
        else:
            places = self._search(queries)
        kept = self._known if len(self._known) < MOST_KEPT else {}
        self._known = {**kept, len(queries): (queries.copy(), places)}
        return places

    def _search(self, queries: Floats) -> LastPlaces:
        m, tie = len(queries), tie_width(self._searcher.p)
        places = LastPlaces(np.empty((self._n_classes, m), np.int32), np.empty(m), np.empty(m, np.intp))
        for rows, distances, neighbors in self._searcher.blocks(queries, in_order=False):
            places.distance[rows] = last = distances.max(axis=1)
            places.holder[rows] = holder = (neighbors * (distances >= last[:, None] * (1 - tie))).max(axis=1)
            is_safe = (neighbors != holder[:, None]).astype(np.float64)
            places.safe_votes[:, rows] = tally(self._classes[neighbors], is_safe, self._n_classes)
        return places


class DraggedKNN(KNN):
    """A KNN that can answer its predecessor's queries again at once, if just one point has moved."""

    _resting: RestingPoints | None = None

    def fit(self, X: ArrayLike, y: ArrayLike, warm_start: "DraggedKNN | None" = None) -> Self:
        super().fit(X, y)
        self._resting = self._resting_since(warm_start) if warm_start else None
        return self

    def predict_again(self, X: ArrayLike) -> Labels:
        """`predict`, for points that will be asked about after every move."""
        if self._resting is None:
            return self.predict(X)
        votes = self._resting.votes(self._queries(X), self._searcher.X[self._resting.row])
        return self.classes_[votes.argmax(axis=0)]

    def vote_grid_again(self, xs: ArrayLike, ys: ArrayLike, on: Slice | None = None) -> VoteResult:
        """`vote_grid`, for a small grid that will be asked for after every move."""
        if self._resting is None or on:
            return self.vote_grid(xs, ys, on)
        spots = np.stack(np.meshgrid(*as_grid_axes(xs, ys, self._searcher.X.shape[1])), axis=-1)
        votes = self._resting.votes(spots.reshape(-1, 2), self._searcher.X[self._resting.row])
        return verdict(votes.reshape(-1, *spots.shape[:2]))

    def _resting_since(self, earlier: "DraggedKNN") -> RestingPoints | None:
        X, classes, settings = self._searcher.X, self._point_classes, (self.k_, self.p_)
        if self._weighted or self.k_ == len(X) or settings != (earlier.k_, earlier.p_):
            return None
        if X.shape != earlier._searcher.X.shape or (classes != earlier._point_classes).any():
            return None
        moved = np.flatnonzero((earlier._searcher.X != X).any(axis=1)).tolist()
        if earlier._resting and moved in ([], [earlier._resting.row]):
            return earlier._resting
        return RestingPoints(X, classes, moved[0], *settings) if len(moved) == 1 else None
