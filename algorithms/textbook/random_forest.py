"""The random forest: trees that chance has made different take a vote.

Each tree sees a bootstrap sample, and each node a random few of the features.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from algorithms.textbook.decision_tree import DecisionTree


@dataclass(kw_only=True)
class RandomTree(DecisionTree):
    max_features: int
    rng: np.random.Generator

    # ForestSteps matches these lines' beginnings and variables.
    def candidates(self, rows: np.ndarray, features: Any) -> dict:
        """The splits of a random few features, in place of them all."""
        feature_draw = self.rng.permutation(features)
        candidates: dict = {}
        for n_tried, feature in enumerate(feature_draw, start=1):
            candidates |= super().candidates(rows, [feature])
            if candidates and n_tried >= self.max_features:
                break
        return candidates


@dataclass
class RandomForest:
    n_estimators: int = 100
    criterion: str = "gini"  # or "entropy" or "error"
    max_depth: int | None = None
    min_samples_leaf: int = 1  # a point that is drawn twice counts once
    max_samples: int | float | None = None  # a count, a share of n, or n
    max_features: int = 1  # more are tried only if these allow no split
    random_state: int = 0

    # ForestSteps matches these lines' beginnings and variables.
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.classes_ = np.unique(y)
        rng = np.random.default_rng(self.random_state)
        n, size = np.size(y), self.max_samples or 1.0
        n_draws = max(1, int(size * n)) if isinstance(size, float) else size
        rules = self.criterion, self.max_depth, self.min_samples_leaf
        self.trees_ = []
        for _ in range(self.n_estimators):
            bootstrap_sample = rng.choice(n, n_draws, replace=True)
            tree = RandomTree(*rules, max_features=self.max_features, rng=rng)
            self.trees_.append(tree.fit(X, y, rows=bootstrap_sample))
        return self

    # ForestSteps matches these lines' beginnings and variables.
    def vote(self, x: np.ndarray) -> int:
        votes = np.zeros(len(self.classes_), int)
        for tree in self.trees_:
            leaf = tree.classify(x)
            votes[leaf] += 1
        return int(votes.argmax())  # a tie goes to the first class

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self.classes_[[self.vote(x) for x in np.array(X, float)]]


if __name__ == "__main__":
    X, y = [[1, 1], [2, 1], [4, 5], [5, 4]], ["low", "low", "high", "high"]
    print(RandomForest().fit(X, y).predict([[0, 0], [6, 6]]))
