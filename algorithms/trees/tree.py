"""The nodes of one fitted tree."""

from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Floats, Ints
from algorithms.checks import as_grid_axes, as_points, require_integer
from algorithms.slices import Slice
from algorithms.trees.impurity import ROUNDING, information_gain
from algorithms.trees.raster import first_largest, paint_values
from algorithms.trees.routing import Routes


class Tree:
    """One tree as arrays with an entry for each node.

    Nodes are numbered breadth-first from the root, 0, so the children of split k are 2k + 1 and 2k + 2.

    feature      the feature that the node tests; −1 at a leaf
    threshold    a point goes left if x[feature] ≤ threshold; NaN at a leaf
    left, right  the children; −1 at a leaf
    parent       −1 at the root
    depth        0 at the root
    counts       (nodes, classes): the training points in the node, each as often as it was drawn

    `class_weights` (classes,) is what one point of each class weighs, or None if all weigh 1.
    """

    def __init__(
        self,
        feature: Ints,
        threshold: Floats,
        counts: Ints,
        n_features: int,
        class_weights: Floats | None = None,
    ) -> None:
        self.feature, self.threshold, self.counts = feature, threshold, counts
        self.n_features, self.class_weights = n_features, class_weights
        is_split = feature >= 0
        splits_so_far = is_split.cumsum()
        self.left: Ints = np.where(is_split, 2 * splits_so_far - 1, -1)
        self.right: Ints = np.where(is_split, 2 * splits_so_far, -1)
        self.parent: Ints = np.concatenate([[-1], np.flatnonzero(is_split).repeat(2)])
        self._level_starts = [0, 1]
        while (end := self._level_starts[-1]) < len(feature):
            self._level_starts.append(2 * int(splits_so_far[end - 1]) + 1)
        self.depth: Ints = np.arange(len(self._level_starts) - 1).repeat(np.diff(self._level_starts))

    @cached_property
    def weighted_counts(self) -> Floats | Ints:
        """`counts` times the class weights: what impurities and predictions go by."""
        if self.class_weights is None:
            return self.counts
        weighted = self.counts * self.class_weights
        largest = weighted.max(axis=1, keepdims=True)
        return np.where(weighted > largest * (1 - ROUNDING), largest, weighted)  # so that ties stay ties

    @cached_property
    def majority(self) -> Ints:
        """The index of each node's heaviest class; a tie goes to the first."""
        return first_largest(self.weighted_counts.T)

    def impurity_decreases(self, criterion: str) -> Floats:
        """Each node's gain times its share of the root's weight; 0 at a leaf."""
        counts, is_split = self.weighted_counts, self.feature >= 0
        gains = np.zeros(len(counts))
        gains[is_split] = information_gain(counts[1::2], counts[2::2], criterion)
        return np.where(gains > ROUNDING, gains, 0.0) * counts.sum(axis=1) / counts[0].sum()

    def feature_importances(self, criterion: str) -> Floats:
        """Each feature's share of the decrease in impurity, shape (d,); all 0 if there is none."""
        totals = np.bincount(self.feature + 1, self.impurity_decreases(criterion), self.n_features + 1)[1:]
        return totals / (totals.sum() or 1.0)

    def apply(self, X: ArrayLike) -> Ints:
        """The leaf that each point reaches, shape (n,)."""
        return self._routes.outcomes(as_points(X, self.n_features))[0].astype(np.intp)

    def path(self, x: ArrayLike) -> Ints:
        """The nodes that one point, shape (d,), passes from the root to its leaf."""
        point = as_points([x], self.n_features)[0]  # type: ignore[arg-type]
        nodes = [0]
        while self.feature[node := nodes[-1]] >= 0:
            goes_left = point[self.feature[node]] <= self.threshold[node]
            nodes.append(self.left[node] if goes_left else self.right[node])
        return np.array(nodes)

    def boxes(self, on: Slice | None = None) -> Floats:
        """Each node's region, low < x ≤ high, shape (nodes, d, 2). An open side is ±inf.

        On a slice d is 2, and a node that the slice misses has low ≥ high along x.
        """
        features, thresholds = (
            on.tests(self.feature, self.threshold) if on else (self.feature, self.threshold)
        )
        boxes = np.empty((len(self.feature), 2 if on else self.n_features, 2))
        boxes[0] = -np.inf, np.inf
        for start, end in pairwise(self._level_starts[1:]):
            boxes[start:end] = boxes[self.parent[start:end]]
            lefts, parents = np.arange(start, end, 2), self.parent[start:end:2]
            feature, threshold = features[parents], thresholds[parents]
            low, high = boxes[parents, feature].T
            boxes[lefts, feature, 1] = boxes[lefts + 1, feature, 0] = threshold.clip(low, high)
        return boxes

    def leaf_grid(self, xs: ArrayLike, ys: ArrayLike, on: Slice | None = None) -> Ints:
        """The leaf at each pixel, shape (len(ys), len(xs))."""
        return self._paint(np.arange(len(self.feature), dtype=np.int32), xs, ys, on)

    def class_grid(self, xs: ArrayLike, ys: ArrayLike, on: Slice | None = None) -> Ints:
        """The index of the majority class at each pixel, shape (len(ys), len(xs))."""
        return self._paint(self.majority, xs, ys, on)

    def truncated(self, n_splits: int) -> "Tree":
        """The tree with only its first `n_splits` splits. The nodes that remain keep their ids."""
        require_integer("n_splits", n_splits, 0)
        n_nodes = min(2 * int(n_splits) + 1, len(self.feature))
        return self.subtree(np.arange(n_nodes))

    def nodes_after_folding(self, folded: Ints) -> Ints:
        """The nodes that remain, ascending, when those in `folded` become leaves."""
        remains = ~np.isin(self.parent, folded)
        for start, end in pairwise(self._level_starts[1:]):
            remains[start:end] &= remains[self.parent[start:end]]
        return np.flatnonzero(remains)

    def subtree(self, nodes: Ints) -> "Tree":
        """The tree of what `nodes_after_folding` leaves. Its node k is `nodes[k]` here."""
        keeps_children = np.isin(self.right[nodes], nodes)
        return Tree(
            np.where(keeps_children, self.feature[nodes], -1),
            np.where(keeps_children, self.threshold[nodes], np.nan),
            self.counts[nodes],
            self.n_features,
            self.class_weights,
        )

    def _paint(self, values: Ints, xs: ArrayLike, ys: ArrayLike, on: Slice | None) -> Ints:
        return paint_values(self._routes.sliced(on), values, *as_grid_axes(xs, ys, self.n_features, on))

    @cached_property
    def _routes(self) -> Routes:
        return Routes.to_leaves(self.feature, self.threshold)


def tree_with_counts(
    feature: Ints, threshold: Floats, points: Floats, codes: Ints, weights: Ints, n_classes: int
) -> Tree:
    """The tree with these tests, its counts found by sending the weighted points down it."""
    counts = np.zeros((len(feature), n_classes), dtype=np.int64)
    tree = Tree(feature, threshold, counts, points.shape[1])
    drawn = np.flatnonzero(weights)
    np.add.at(counts.ravel(), tree.apply(points[drawn]) * n_classes + codes[drawn], weights[drawn])
    for end, start in pairwise(tree._level_starts[:0:-1]):
        counts[tree.parent[start:end:2]] = counts[start:end:2] + counts[start + 1 : end : 2]
    return tree
