"""The random forest: trees that chance has made different take a vote.

Each tree sees a bootstrap sample, and each node a random few of the features.
A leaf is a class, and a split is (feature, threshold, left, right).
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike


def impurity(sides: list[np.ndarray], criterion: str) -> list[float]:
    """What a split leaves, weighted by size. Gini settles ties in error."""
    gini = entropy = error = 0.0
    for labels in sides:
        p = np.unique(labels, return_counts=True)[1] / len(labels)
        gini += len(labels) * (1 - sum(p**2))
        entropy -= len(labels) * sum(p * np.log2(p))
        error += len(labels) * (1 - max(p, default=0))
    measures = {"gini": [gini], "entropy": [entropy], "error": [error, gini]}
    return [round(value, 9) for value in measures[criterion]]  # so ties tie


@dataclass
class RandomForest:
    n_estimators: int = 100
    criterion: str = "gini"  # or "entropy" or "error"
    max_depth: int | None = None
    min_samples_leaf: int = 1  # a point that is drawn twice counts once
    max_samples: int | float | None = None  # a count, a share of n, or n
    max_features: int = 1  # more are tried only if these allow no split
    random_state: int = 0

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.X = np.array(X, float)
        self.classes_, self.y = np.unique(y, return_inverse=True)
        self.rng = np.random.default_rng(self.random_state)
        n, size = len(self.X), self.max_samples or 1.0
        n_draws = max(1, int(size * n)) if isinstance(size, float) else size
        self.trees_ = []
        for _ in range(self.n_estimators):
            bootstrap_sample = self.rng.choice(n, n_draws, replace=True)
            self.trees_.append(self.grow(bootstrap_sample, depth=0))
        return self

    def grow(self, rows: np.ndarray, depth: int) -> Any:
        X, y = self.X[rows], self.y[rows]
        majority = np.bincount(y).argmax()
        if all(y == majority) or depth == self.max_depth:
            return majority
        feature_draw = self.rng.permutation(X.shape[1])
        best_split, best_cost = None, [np.inf]
        for n_tried, feature in enumerate(feature_draw, start=1):
            values = np.unique(X[:, feature])
            for threshold in (values[:-1] + values[1:]) / 2:
                goes_left = X[:, feature] <= threshold
                sizes = len(set(rows[goes_left])), len(set(rows[~goes_left]))
                cost = impurity([y[goes_left], y[~goes_left]], self.criterion)
                if min(sizes) >= self.min_samples_leaf and cost < best_cost:
                    best_split, best_cost = (feature, threshold), cost
            if best_split and n_tried >= self.max_features:
                break
        if best_split is None:
            return majority
        feature, threshold = best_split
        left = self.grow(rows[X[:, feature] <= threshold], depth + 1)
        right = self.grow(rows[X[:, feature] > threshold], depth + 1)
        return feature, threshold, left, right

    def vote(self, x: np.ndarray) -> int:
        votes = np.zeros(len(self.classes_), int)
        for node in self.trees_:
            while isinstance(node, tuple):
                feature, threshold, left, right = node
                node = left if x[feature] <= threshold else right
            votes[node] += 1
        return int(votes.argmax())  # a tie goes to the first class

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self.classes_[[self.vote(x) for x in np.array(X, float)]]


if __name__ == "__main__":
    X, y = [[1, 1], [2, 1], [4, 5], [5, 4]], ["low", "low", "high", "high"]
    print(RandomForest().fit(X, y).predict([[0, 0], [6, 6]]))
