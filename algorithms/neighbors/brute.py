"""Nearest neighbours without a tree: the quickest way for few points, few queries or many features."""

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.control import checkpoint
from algorithms.neighbors.distances import BLOCK, between, distance_table, tie_width
from algorithms.neighbors.selection import kth_bound, mark_nearest, nearest, packed

PRODUCT_BLOCK = 2048  # points in one matrix product
FARTHEST_QUERY = 1e12  # in units of the data's extent; its square fits in float32


def brute_search(X: Floats, queries: Floats, k: int, p: float) -> tuple[Floats, Ints]:
    """Measure every point from every query and keep the k nearest."""
    return nearest(distance_table(queries, X, p), np.arange(len(X)), k, tie_width(p))


def unsorted_search(X: Floats, queries: Floats, k: int, p: float) -> tuple[Floats, Ints]:
    """`brute_search` with the neighbours in index order, which is several times quicker for a large k."""
    table = distance_table(queries, X, p)
    places = np.flatnonzero(mark_nearest(table, np.array([[k]]), -1, tie_width(p))).reshape(-1, k)
    return table.take(places), places - len(X) * np.arange(len(table))[:, None]


class EuclideanScreen:
    """Brute force for many features, where one matrix product rules out nearly every point.

    |q − x|² = |q|² − 2q·x + |x|² is quick but inexact. Its error is at most ε(|q|² + |x|²), with ε about
    d roundings, so it gives each point a lower and an upper bound. A point whose lower bound exceeds k upper
    bounds is no neighbour. The few others are measured exactly, so the answer is that of `brute_search`.
    """

    def __init__(self, X: Floats) -> None:
        self._X = X
        sample = X[:: 1 + len(X) // 256]
        self._centre = np.median(sample, axis=0)  # any centre is valid; an outlier should not drag it away
        blocks = [slice(start, start + PRODUCT_BLOCK) for start in range(0, len(X), PRODUCT_BLOCK)]
        self._extent = 1e-200
        for block in blocks:
            checkpoint()
            self._extent = max(self._extent, float(np.abs(X[block] - self._centre).max()))
        self._error = 2 * (X.shape[1] + 8) * float(np.finfo(np.float32).eps)
        self._points = np.empty(X.shape, np.float32)
        self._squares = np.empty(len(X), np.float32)
        for block in blocks:
            checkpoint()
            self._points[block] = (X[block] - self._centre) / self._extent
            self._squares[block] = np.square(self._points[block]).sum(axis=1)

    def search(self, queries: Floats, k: int) -> tuple[Floats, Ints]:
        centred = queries - self._centre
        if np.abs(centred).max() > FARTHEST_QUERY * self._extent:
            return brute_search(self._X, queries, k, 2.0)
        possible = self._possible((centred / self._extent).astype(np.float32), k)
        if np.count_nonzero(possible) > possible.size // 2:
            return brute_search(self._X, queries, k, 2.0)

        points, real = packed(possible)
        rows, places = np.nonzero(real)
        table = np.full(points.shape, np.inf)
        step = max(1, BLOCK // (2 * queries.shape[1]))
        for start in range(0, len(rows), step):
            checkpoint()
            row, place = rows[start : start + step], places[start : start + step]
            table[row, place] = between(queries[row], self._X[points[row, place]], 2.0)
        return nearest(table, points, k, tie=0.0)

    def _possible(self, queries: np.ndarray, k: int) -> Bools:
        """Which points (m, n) may be among each query's k nearest. The bounds omit |q|², common to a row."""
        upper = np.empty((len(queries), len(self._X)), np.float32)
        doubled = -2 * queries
        for start in range(0, len(self._X), PRODUCT_BLOCK):
            checkpoint()
            block = slice(start, start + PRODUCT_BLOCK)
            upper[:, block] = doubled @ self._points[block].T
        upper += (1 + self._error) * self._squares
        query_error = self._error * np.einsum("ij,ij->i", queries, queries) + 1e-30  # and underflow
        radius = kth_bound(upper, k) + 2 * query_error[:, None]
        return upper - 2 * self._error * self._squares <= radius
