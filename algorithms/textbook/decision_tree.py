"""The decision tree: make the best split, then do the same on each side.

    gain = I(parent) − (n_left I(left) + n_right I(right)) / n

Ties go to the first feature, the lowest threshold and the first class.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

IMPURITY = {  # I, from each class's share p of a node
    "gini": lambda p: 1 - sum(p**2),
    "entropy": lambda p: -sum(p * np.log2(p)),
    "error": lambda p: 1 - max(p),
}


def impurity(y: np.ndarray, criterion: str) -> float:
    _, counts = np.unique(y, return_counts=True)
    return IMPURITY[criterion](counts / len(y))


def gain(y: np.ndarray, goes_left: np.ndarray, criterion: str) -> float:
    left = goes_left.mean() * impurity(y[goes_left], criterion)
    right = (~goes_left).mean() * impurity(y[~goes_left], criterion)
    return round(impurity(y, criterion) - left - right, 12)  # so that ties tie


@dataclass
class DecisionTree:
    criterion: str = "gini"  # or "entropy" or "error"
    max_depth: int | None = None
    min_samples_leaf: int = 1

    def fit(self, X: ArrayLike, y: ArrayLike, rows: Any = None) -> Self:
        self.X = np.array(X, float)
        self.classes_, self.y = np.unique(y, return_inverse=True)
        rows = range(len(self.X)) if rows is None else rows  # to learn from
        self.root_ = self.grow(np.array(rows), depth=0)
        return self

    # TreeSteps and ForestSteps match these lines' beginnings and variables.
    def grow(self, rows: np.ndarray, depth: int) -> Any:
        """A leaf is a class. A split is (feature, threshold, left, right)."""
        X, y = self.X[rows], self.y[rows]
        majority = np.bincount(y).argmax()
        if all(y == majority) or depth == self.max_depth:
            return majority
        candidates = self.candidates(rows, features=range(X.shape[1]))
        if not candidates:
            return majority
        best_split = max(candidates, key=lambda split: candidates[split])
        feature, threshold = best_split
        goes_left = X[:, feature] <= threshold
        left = self.grow(rows[goes_left], depth + 1)
        right = self.grow(rows[~goes_left], depth + 1)
        return feature, threshold, left, right

    def candidates(self, rows: np.ndarray, features: Any) -> dict:
        """The gains of each allowed split. Gini settles ties in error."""
        criteria = [self.criterion] + ["gini"] * (self.criterion == "error")
        X, y, candidates = self.X[rows], self.y[rows], {}
        for feature in features:
            values = np.unique(X[:, feature])
            for threshold in (values[:-1] + values[1:]) / 2:
                goes_left = X[:, feature] <= threshold
                sides = set(rows[goes_left]), set(rows[~goes_left])
                if min(map(len, sides)) >= self.min_samples_leaf:
                    gains = [gain(y, goes_left, name) for name in criteria]
                    candidates[feature, threshold] = gains
        return candidates

    def classify(self, x: np.ndarray) -> int:
        node = self.root_
        while isinstance(node, tuple):
            feature, threshold, left, right = node
            node = left if x[feature] <= threshold else right
        return node

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self.classes_[[self.classify(x) for x in np.array(X, float)]]


if __name__ == "__main__":
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["even", "odd", "odd", "even"]
    print(DecisionTree().fit(X, y).predict(X))
