"""The KD-tree: nearest neighbours without measuring every point.

Each node halves its points at the median of the feature along which they spread most. A search goes down to
the query's own leaf, and on its way back enters another branch only if that branch's cell comes within the
k-th best distance so far. With few features that opens O(log n) nodes; with many, nearly all of them.

The tree is complete, so it needs no pointers: the root is node 0, and node i has children 2i + 1 and 2i + 2.

The book's form, with a point in each node, on one page: `algorithms/textbook/kd_tree.py`.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Floats, Ints
from algorithms.checks import as_points, column_names, require_columns, require_integer, require_number
from algorithms.control import checkpoint
from algorithms.errors import NoPointsError
from algorithms.neighbors.distances import between, just_above, tie_width
from algorithms.neighbors.kdtree_arrays import build, measure, search_many
from algorithms.neighbors.selection import nearest


class Cells(NamedTuple):
    """One entry for each node."""

    boxes: Floats  # (nodes, d, 2): the low and high edge along each feature, ±inf where the cell is open
    depth: Ints
    feature: Ints  # -1 at a leaf
    threshold: Floats  # NaN at a leaf


class Trace(NamedTuple):
    """What one search did."""

    visited: Ints  # the leaves, in the order opened
    measured: Ints  # the points whose distance was computed
    neighbors: Ints  # the answer, nearest first


class KDTree:
    """A KD-tree on the rows of X. A leaf holds at most `leaf_size` points (at most two, if that is 1)."""

    def __init__(self, X: ArrayLike, leaf_size: int = 16) -> None:
        require_integer("leaf_size", leaf_size, 1)
        points = as_points(X)
        if len(points) == 0:
            raise NoPointsError
        self.leaf_size = leaf_size
        self._columns = column_names(X)
        self._tree = build(points, leaf_size)

    def query(self, X: ArrayLike, k: int = 1, p: float = 2.0) -> tuple[Floats, Ints]:
        """The distances and indices (len(X), k) of each row's k nearest points, nearest first.

        Equal distances go to the earlier point. A k above n gives all n points.
        """
        queries, k = self._checked(X, k, p)
        return search_many(self._tree, queries, k, float(p))

    def trace(self, x: ArrayLike, k: int = 1, p: float = 2.0) -> Trace:
        """The textbook search for the one point x, shape (d,), with a record of its work."""
        if np.ndim(x) != 1:
            raise ValueError(f"x must be one point, shape (features,), not {np.shape(x)}")
        (query,), k = self._checked(np.asarray(x)[None], k, p)
        tree = self._tree
        best: list[float] = []  # the k shortest distances so far
        visited: list[int] = []
        measured: list[int] = []
        distances: list[float] = []

        def within_reach(spot: Floats) -> bool:
            return len(best) < k or between(spot[None], query, p)[0] <= just_above(np.array(best[-1]))

        def search(node: int, closest: Floats) -> None:
            """`closest` is the spot of the node's cell that is nearest to the query."""
            feature, threshold = tree.feature[node], tree.threshold[node]
            if feature < 0:
                checkpoint()
                leaf = node - tree.first_leaf
                real = ~tree.padding[leaf]
                found = measure(tree, query[:, None], np.array([[leaf]]), p)[0, real].tolist()
                visited.append(node)
                measured.extend(tree.points[leaf, real].tolist())
                distances.extend(found)
                best[:] = sorted(best + found)[:k]
                return
            left, right = 2 * node + 1, 2 * node + 2
            near, far = (left, right) if query[feature] <= threshold else (right, left)
            search(near, closest)
            across = closest.copy()
            across[feature] = threshold
            if within_reach(across):
                search(far, across)

        search(0, query)
        neighbors = nearest(np.array([distances]), np.array(measured), k, tie_width(p))[1][0]
        return Trace(np.array(visited), np.array(measured), neighbors)

    def cells(self) -> Cells:
        """The region and the split of every node. A point on a threshold may belong to either side."""
        tree = self._tree
        boxes = np.empty((len(tree.feature), len(tree.coordinates), 2))
        boxes[0] = -math.inf, math.inf
        for depth in range(tree.height):
            nodes = np.arange(2**depth - 1, 2 ** (depth + 1) - 1)
            left, right = 2 * nodes + 1, 2 * nodes + 2
            boxes[left] = boxes[right] = boxes[nodes]
            boxes[left, tree.feature[nodes], 1] = boxes[right, tree.feature[nodes], 0] = tree.threshold[nodes]
        depths = np.arange(tree.height + 1)
        return Cells(boxes, np.repeat(depths, 2**depths), tree.feature.copy(), tree.threshold.copy())

    def _checked(self, X: ArrayLike, k: int, p: float) -> tuple[Floats, int]:
        require_integer("k", k, 1)
        require_number("p", p, at_least=1, finite=False)
        require_columns(X, self._columns)
        return as_points(X, len(self._tree.coordinates)), min(int(k), self._tree.n)
