"""The decision tree.

Each node tests one feature, x[j] ≤ t, and each leaf predicts the majority class of its training points.
The tree is grown greedily from the root:

1. Try every feature j, and every threshold t halfway between two neighbouring values in the node.
2. Split at the (j, t) with the largest information gain (impurity.py).
3. Do the same in each child, until it is pure, is at `max_depth`, or has no split that leaves
   `min_samples_leaf` points on both sides.

A split that gains nothing is still made: on XOR the first split gains nothing and the second gains all.
A feature of words has no thresholds: it makes one branch for each of its values in the node (multiway.py).
The grown tree may then be pruned (pruning.py).

The same on one page, without the speed: `algorithms/textbook/decision_tree.py`, and for words
`algorithms/textbook/id3.py`.
"""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Floats, Ints, Labels
from algorithms.base import Classifier
from algorithms.checks import ClassWeight, as_class_weights, as_training_set, require_fitted, require_number
from algorithms.slices import Slice
from algorithms.trees.growth import Grower, Rules
from algorithms.trees.memory import require_memory
from algorithms.trees.multiway import MOST_CODES, MultiwayGrower
from algorithms.trees.pruning import PruningPath, pruning_path
from algorithms.trees.tree import Tree


class DecisionTree(Classifier):
    """A classification tree.

    criterion         "gini", "entropy", "error" or "gain_ratio"; splits of equal error are ranked by Gini
    max_depth         the most tests on any path, or None for no limit
    min_samples_leaf  the fewest points in a leaf
    class_weight      None, "balanced" or {label: weight}: what a point counts for in impurities and leaves
    ccp_alpha         the price of a leaf in cost-complexity pruning; 0 prunes nothing
    min_weight_fraction_leaf  the least share of the total weight in a leaf
    categorical_features      the indices of features that are words, given as codes from 0 to 255. A code
                      that a node never saw takes that node's majority

    "gain_ratio" is C4.5's rule for choosing among features. Each feature that can split the node offers its
    words, or its threshold of largest gain in entropy. Of the offers whose gain is at least their average,
    the one with the largest gain / split information wins. Nothing is taken off a gain for the number of
    thresholds tried, as C4.5's release 8 does. Pruning and importances go by entropy.

    Of equally good splits, the first feature and then the lowest threshold wins. A tied leaf predicts its
    first class. After `fit`, `classes_` holds the sorted labels and `tree_` the nodes. `full_tree_` is the
    tree before pruning, and `kept_nodes_` holds the id there of each node of `tree_`.
    """

    tree_: Tree

    def __init__(
        self,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        class_weight: ClassWeight = None,
        ccp_alpha: float = 0.0,
        min_weight_fraction_leaf: float = 0.0,
        categorical_features: Sequence[int] = (),
    ) -> None:
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.class_weight = class_weight
        self.ccp_alpha = ccp_alpha
        self.min_weight_fraction_leaf = min_weight_fraction_leaf
        self.categorical_features = categorical_features

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Grow the tree on points X (n, d) with labels y (n,)."""
        require_number("ccp_alpha", self.ccp_alpha, at_least=0, finite=False)
        points, classes, codes = as_training_set(X, y)
        class_weights = as_class_weights(self.class_weight, classes, codes)
        n_points, n_features = points.shape
        rules = Rules(
            self.criterion, self.max_depth, self.min_samples_leaf, n_features, self.min_weight_fraction_leaf
        )
        require_memory(points.shape, len(classes), rules)
        if words := _checked_words(self.categorical_features, points):
            tree = full = MultiwayGrower(points, codes, len(classes), rules, class_weights, words).grow()
        else:
            each_point_once = np.ones((1, n_points), dtype=np.int64)
            nodes = Grower(points, codes, len(classes), n_points, rules, class_weights).grow(each_point_once)
            tree = full = Tree(nodes.feature, nodes.threshold, nodes.counts.T, n_features, class_weights)
        kept: Ints = np.arange(len(full.feature))
        if self.ccp_alpha > 0:
            kept = full.nodes_after_folding(pruning_path(full, rules.criterion).folded_at(self.ccp_alpha))
            tree = full.subtree(kept)
        self.tree_, self.full_tree_, self.kept_nodes_, self._rules = tree, full, kept, rules
        self._finish_fit(X, points, classes)
        return self

    @property
    def feature_importances_(self) -> Floats:
        """Each feature's share of the decrease in impurity, shape (d,); all 0 if there is none."""
        return self.tree_.feature_importances(self._rules.criterion)

    def pruning_path(self) -> PruningPath:
        """The weakest links of `full_tree_`, in the order in which a growing `ccp_alpha` folds them."""
        require_fitted(self)
        return pruning_path(self.full_tree_, self._rules.criterion)

    def predict(self, X: ArrayLike) -> Labels:
        """The majority label of each point's leaf, shape (n,)."""
        queries = self._queries(X)
        return self.classes_[self.tree_.majority[self.tree_.apply(queries)]]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's share of the weight in each point's leaf, shape (n, classes)."""
        queries = self._queries(X)
        counts = self.tree_.weighted_counts[self.tree_.apply(queries)]
        return counts / counts.sum(axis=1, keepdims=True)

    def predict_grid(self, xs: ArrayLike, ys: ArrayLike, on: Slice | None = None) -> Ints:
        """The prediction at every (x, y) as an index into `classes_`, shape (len(ys), len(xs))."""
        require_fitted(self)
        return self.tree_.class_grid(xs, ys, on)


def _checked_words(features: Sequence[int], points: Floats) -> list[int]:
    words = np.ravel(features).tolist()
    if not all(type(feature) is int and 0 <= feature < points.shape[1] for feature in words):
        raise ValueError(f"categorical_features must be indices of the columns of X, not {features!r}")
    for feature in words:
        if (points[:, feature] != points[:, feature].round().clip(0, MOST_CODES - 1)).any():
            raise ValueError(f"feature {feature} must hold codes: whole numbers from 0 to {MOST_CODES - 1}")
    return words
