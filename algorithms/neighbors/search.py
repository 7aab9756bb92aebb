"""The choice between brute force and the KD-tree. All ways give the same answer, to the last bit."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from algorithms.arrays import Floats, Ints
from algorithms.control import checkpoint
from algorithms.neighbors.brute import EuclideanScreen, brute_search, unsorted_search
from algorithms.neighbors.distances import BLOCK, FEW_FEATURES, arranged
from algorithms.neighbors.kdtree import KDTree

Search = Callable[[Floats], tuple[Floats, Ints]]


class Searcher:
    """Finds the k nearest among the points X.

    The tree and the screen are built on first use and stored only when complete. Threads that race build
    one each, and either will do; a cancelled build leaves nothing behind.
    """

    def __init__(self, X: Floats, k: int, p: float) -> None:
        self.X, self.k, self.p = arranged(X), k, p
        self._tree: KDTree | None = None
        self._screen: EuclideanScreen | None = None

    @property
    def tree(self) -> KDTree:
        if self._tree is None:
            self._tree = KDTree(self.X)
        return self._tree

    def blocks(
        self, queries: Floats, longest_run: int = BLOCK, *, in_order: bool = True
    ) -> Iterator[tuple[slice, Floats, Ints]]:
        """Runs of queries, each with the distances and indices (run, k) of their neighbours."""
        search, step = self._plan(len(queries), in_order)
        step = min(step, longest_run)
        for start in range(0, len(queries), step):
            checkpoint(start / len(queries))
            rows = slice(start, start + step)
            yield rows, *search(queries[rows])

    def _plan(self, n_queries: int, in_order: bool) -> tuple[Search, int]:
        """The quickest search, and how many queries to give it at a time."""
        (n, d), k = self.X.shape, self.k
        if not in_order and d <= FEW_FEATURES and n <= 6 * k:
            return partial(unsorted_search, self.X, k=k, p=self.p), max(1, BLOCK // n)
        # A tree search costs about as much as this many distances; it grows exponentially with d.
        tree_cost = (200 + 6 * k) * 2.0 ** min(d, 30)
        if self.p not in (1, 2, math.inf):
            tree_cost /= 3  # general powers make each distance dearer
        if n > tree_cost and n_queries >= (200 if self._tree is None else 1 + 100_000 // n):
            return partial(self.tree.query, k=k, p=self.p), max(1, 4 * BLOCK // (k + 16))
        if self.p == 2 and n > 4 * k and n_queries >= 8 and n_queries * self.X.size > 4 * BLOCK:
            if self._screen is None:
                self._screen = EuclideanScreen(self.X)
            step = min(max(128, 10 * BLOCK // self.X.size), 64 * BLOCK // n)
            return partial(self._screen.search, k=k), max(1, step)
        return partial(brute_search, self.X, k=k, p=self.p), max(1, BLOCK // n)
