"""k nearest neighbours: a point takes the class that is commonest around it.

    d(a, b) = (Σ |aⱼ − bⱼ|ᵖ)^(1/p)

There is no training: the model is the data. Equal distances go to the earlier
point, and equal votes to the first class.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike


@dataclass
class KNN:
    n_neighbors: int = 5
    metric: str = "euclidean"  # or "manhattan", "chebyshev" or "minkowski"
    p: float = 2.0  # for "minkowski"
    weights: str = "uniform"  # or "distance"

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.X = np.array(X, float)
        self.classes_, self.y = np.unique(y, return_inverse=True)
        return self

    def distances_to(self, x: np.ndarray) -> np.ndarray:
        named = {"manhattan": 1, "euclidean": 2, "chebyshev": np.inf}
        p = self.p if self.metric == "minkowski" else named[self.metric]
        return np.linalg.norm(self.X - x, ord=p, axis=1)

    def weigh(self, distances: np.ndarray) -> np.ndarray:
        if self.weights == "uniform":
            return np.ones(len(distances))
        if self.weights != "distance":
            raise ValueError(f"there are no weights named {self.weights!r}")
        if distances.min() == 0:  # exact matches take the whole vote
            return np.where(distances == 0, 1.0, 0.0)
        return 1 / distances

    # KnnSteps matches these lines' beginnings and variables.
    def vote(self, x: np.ndarray) -> np.ndarray:
        distances = self.distances_to(x)
        order = np.argsort(distances, kind="stable")
        nearest = order[: self.n_neighbors]
        weights = self.weigh(distances[nearest])
        votes = np.zeros(len(self.classes_))
        for neighbor, weight in zip(nearest, weights, strict=True):
            votes[self.y[neighbor]] += weight
        return votes

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        votes = np.array([self.vote(x) for x in np.array(X, float)])
        return votes / votes.sum(axis=1, keepdims=True)

    def predict(self, X: ArrayLike) -> np.ndarray:
        winners = [self.vote(x).argmax() for x in np.array(X, float)]
        return self.classes_[winners]


if __name__ == "__main__":
    X, y = [[1, 1], [2, 1], [4, 5], [5, 4]], ["low", "low", "high", "high"]
    model = KNN(n_neighbors=3).fit(X, y)
    print(model.predict([[2, 2]]), model.predict_proba([[2, 2]]))
