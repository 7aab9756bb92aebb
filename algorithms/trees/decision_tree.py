"""The decision tree.

Each node tests one feature, x[j] ≤ t, and each leaf predicts the majority class of its training points.
The tree is grown greedily from the root:

1. Try every feature j, and every threshold t halfway between two neighbouring values in the node.
2. Split at the (j, t) with the largest information gain (impurity.py).
3. Do the same in each child, until it is pure, is at `max_depth`, or has no split that leaves
   `min_samples_leaf` points on both sides.

A split that gains nothing is still made: on XOR the first split gains nothing and the second gains all.

The same on one page, without the speed: `algorithms/textbook/decision_tree.py`.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Floats, Ints, Labels
from algorithms.base import Classifier
from algorithms.checks import as_training_set, require_fitted
from algorithms.trees.growth import Grower, Rules
from algorithms.trees.memory import require_memory
from algorithms.trees.tree import Tree


class DecisionTree(Classifier):
    """A classification tree.

    criterion         "gini", "entropy" or "error"; splits of equal error are ranked by Gini
    max_depth         the most tests on any path, or None for no limit
    min_samples_leaf  the fewest points in a leaf

    Of equally good splits, the first feature and then the lowest threshold wins. A tied leaf predicts its
    first class. After `fit`, `classes_` holds the sorted labels and `tree_` the nodes.
    """

    tree_: Tree

    def __init__(
        self, criterion: str = "gini", max_depth: int | None = None, min_samples_leaf: int = 1
    ) -> None:
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Grow the tree on points X (n, d) with labels y (n,)."""
        points, classes, codes = as_training_set(X, y)
        n_points, n_features = points.shape
        rules = Rules(self.criterion, self.max_depth, self.min_samples_leaf, max_features=n_features)
        require_memory(points.shape, len(classes), rules)
        each_point_once = np.ones((1, n_points), dtype=np.int64)
        nodes = Grower(points, codes, len(classes), n_points, rules).grow(each_point_once)
        self.tree_ = Tree(nodes.feature, nodes.threshold, nodes.counts.T, n_features)
        self._finish_fit(X, points, classes)
        return self

    def predict(self, X: ArrayLike) -> Labels:
        """The majority label of each point's leaf, shape (n,)."""
        queries = self._queries(X)
        return self.classes_[self.tree_.majority[self.tree_.apply(queries)]]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The share of each class in each point's leaf, shape (n, classes)."""
        queries = self._queries(X)
        counts = self.tree_.counts[self.tree_.apply(queries)]
        return counts / counts.sum(axis=1, keepdims=True)

    def predict_grid(self, xs: ArrayLike, ys: ArrayLike) -> Ints:
        """The prediction at every (x, y) as an index into `classes_`, shape (len(ys), len(xs))."""
        require_fitted(self)
        return self.tree_.class_grid(xs, ys)
