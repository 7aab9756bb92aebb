"""The nodes of one fitted tree."""

from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Floats, Ints
from algorithms.checks import as_grid_axes, as_points, require_integer
from algorithms.slices import Slice
from algorithms.trees.impurity import ROUNDING, gain_of, impurity
from algorithms.trees.raster import first_largest, paint_values
from algorithms.trees.routing import Routes


class Tree:
    """One tree as arrays with an entry for each node.

    Nodes are numbered breadth-first from the root, 0, so a node's children follow one another.

    feature      the feature that the node tests; −1 at a leaf
    threshold    a point goes left if x[feature] ≤ threshold; NaN at a leaf and at a split on words
    left, right  the first and the last child; −1 at a leaf
    parent       −1 at the root
    value        under a split on words, the code of the word that leads to this node; otherwise −1
    depth        0 at the root
    counts       (nodes, classes): the training points in the node, each as often as it was drawn

    `class_weights` (classes,) is what one point of each class weighs, or None if all weigh 1. Without
    `parent` and `value`, every split has two children.
    """

    def __init__(
        self,
        feature: Ints,
        threshold: Floats,
        counts: Ints,
        n_features: int,
        class_weights: Floats | None = None,
        parent: Ints | None = None,
        value: Ints | None = None,
    ) -> None:
        self.feature, self.threshold, self.counts = feature, threshold, counts
        self.n_features, self.class_weights = n_features, class_weights
        is_split, nodes = feature >= 0, np.arange(len(feature))
        self.parent: Ints = np.concatenate([[-1], nodes[is_split].repeat(2)]) if parent is None else parent
        self.value: Ints = np.full(len(feature), -1) if value is None else value
        n_children = np.bincount(self.parent[1:], minlength=len(feature))
        last_child = n_children.cumsum()
        self.left: Ints = np.where(is_split, last_child - n_children + 1, -1)
        self.right: Ints = np.where(is_split, last_child, -1)
        self._level_starts = [0, 1]
        while (end := self._level_starts[-1]) < len(feature):
            self._level_starts.append(int(last_child[end - 1]) + 1)
        self.depth: Ints = np.arange(len(self._level_starts) - 1).repeat(np.diff(self._level_starts))

    @property
    def n_leaves(self) -> int:
        return int((self.feature < 0).sum())

    def children(self, node: int) -> range:
        return range(self.left[node], self.right[node] + (self.feature[node] >= 0))

    def splits_on_words(self, node: int) -> bool:
        return bool(self.feature[node] >= 0 and np.isnan(self.threshold[node]))

    def gain(self, node: int, criterion: str) -> float:
        """What the node's split gains; 0 at a leaf."""
        return (
            gain_of(self.weighted_counts[self.children(node)], criterion) if self.feature[node] >= 0 else 0.0
        )

    @cached_property
    def limits(self) -> tuple[Floats, Floats]:
        """What leads from its parent to each node: low < x ≤ high, in the parent's feature."""
        is_left, cut = self.left[self.parent] == np.arange(len(self.parent)), self.threshold[self.parent]
        low = np.where(self.value >= 0, self.value - 0.5, np.where(is_left, -np.inf, cut))
        return low, np.where(self.value >= 0, self.value + 0.5, np.where(is_left, cut, np.inf))

    @cached_property
    def cuts(self) -> tuple[Ints, Floats]:
        """Each wall that a split puts up: its node, and its place along that node's feature."""
        low, high = self.limits
        has_high, has_low = np.isfinite(high), np.isfinite(low)
        has_low[1:] &= (low[1:] != high[:-1]) | (self.parent[1:] != self.parent[:-1])
        has_high[0] = has_low[0] = False
        return np.append(self.parent[has_high], self.parent[has_low]), np.append(high[has_high], low[has_low])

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
        weight, own = self.weighted_counts.sum(axis=1), impurity(self.weighted_counts, criterion)
        gains = own - np.bincount(self.parent[1:], (weight * own)[1:], len(own)) / weight
        return np.where((self.feature >= 0) & (gains > ROUNDING), gains, 0.0) * weight / weight[0]

    def feature_importances(self, criterion: str) -> Floats:
        """Each feature's share of the decrease in impurity, shape (d,); all 0 if there is none."""
        totals = np.bincount(self.feature + 1, self.impurity_decreases(criterion), self.n_features + 1)[1:]
        return totals / (totals.sum() or 1.0)

    def apply(self, X: ArrayLike) -> Ints:
        """The leaf that each point reaches, shape (n,), or the split that never saw the point's word."""
        return self._routes.outcomes(as_points(X, self.n_features))[0].astype(np.intp)

    def path(self, x: ArrayLike) -> Ints:
        """The nodes that one point, shape (d,), passes from the root to where `apply` ends."""
        point = as_points([x], self.n_features)[0]  # type: ignore[arg-type]
        nodes = [0]
        while self.feature[node := nodes[-1]] >= 0:
            at = point[self.feature[node]]
            if not self.splits_on_words(node):
                nodes.append(self.left[node] if at <= self.threshold[node] else self.right[node])
            elif taken := [child for child in self.children(node) if self.value[child] == np.ceil(at - 0.5)]:
                nodes += taken
            else:
                break
        return np.array(nodes)

    def boxes(self, on: Slice | None = None) -> Floats:
        """Each node's region, low < x ≤ high, shape (nodes, d, 2). An open side is ±inf.
        A word takes up its code ± ½.

        On a slice d is 2, and a node that the slice misses has low ≥ high along x.
        """
        features, limits = self.feature[self.parent], np.array(self.limits)
        if on:
            features, limits = on.tests(features, limits)
        boxes = np.empty((len(self.feature), 2 if on else self.n_features, 2))
        boxes[0] = -np.inf, np.inf
        for start, end in pairwise(self._level_starts[1:]):
            boxes[start:end] = boxes[self.parent[start:end]]
            nodes, feature = np.arange(start, end), features[start:end]
            boxes[nodes, feature] = limits[:, start:end].clip(*boxes[nodes, feature].T).T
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
        return self.subtree(np.arange(self.right[self.feature >= 0][:n_splits].max(initial=0) + 1))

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
            np.concatenate([[-1], nodes.searchsorted(self.parent[nodes[1:]])]),
            self.value[nodes],
        )

    def _paint(self, values: Ints, xs: ArrayLike, ys: ArrayLike, on: Slice | None) -> Ints:
        return paint_values(self._routes.sliced(on), values, *as_grid_axes(xs, ys, self.n_features, on))

    @cached_property
    def _routes(self) -> Routes:
        return Routes.to_leaves(self.feature, *self.limits, self.parent)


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
