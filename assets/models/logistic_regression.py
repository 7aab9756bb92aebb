"""Logistic regression: a linear score for each class, turned into probabilities.

    P(class k | x) = exp(wₖ·x + bₖ) / Σⱼ exp(wⱼ·x + bⱼ)

Newton's method minimises  −Σᵢ log P(yᵢ | xᵢ) + ‖w‖² / 2C.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike


def log_softmax(scores: np.ndarray) -> np.ndarray:
    scores = scores - scores.max(axis=0)  # so that exp cannot overflow
    return scores - np.log(np.exp(scores).sum(axis=0))


@dataclass
class LogisticRegression:
    C: float = 1.0  # the larger, the less the weights are held back
    max_iter: int = 50

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        if self.C <= 0:
            raise ValueError("C must be positive")
        X = np.array(X, float)
        self.classes_, codes = np.unique(y, return_inverse=True)
        targets = np.eye(len(self.classes_))[:, codes]  # (classes, points)

        # Tame units keep the arithmetic sound; the penalty stays in the data's own.
        self.mean_, self.unit_ = X.mean(axis=0), np.maximum(X.std(axis=0), 1)
        inputs = self.inputs(X)
        penalty = np.append(1 / (self.C * self.unit_**2), 0)  # b goes free
        if len(self.classes_) == 2:
            penalty *= 2  # the usual single w is split here into −w/2 and +w/2

        def loss(W: np.ndarray) -> float:
            return (penalty * W**2).sum() / 2 - (targets * log_softmax(W @ inputs)).sum()

        W = np.zeros((len(targets), len(inputs)))
        for _ in range(self.max_iter):
            P = np.exp(log_softmax(W @ inputs))
            gradient = (P - targets) @ inputs.T + penalty * W
            if np.abs(gradient).max() < 1e-6:
                break
            weighted = P[:, None] * inputs  # (classes, inputs, points)
            own = np.einsum("kl,kab->kalb", np.eye(len(W)), weighted @ inputs.T + np.diag(penalty))
            shared = weighted.reshape(W.size, -1)
            hessian = own.reshape(W.size, W.size) - shared @ shared.T
            step = np.linalg.lstsq(hessian, gradient.ravel(), rcond=1e-12)[0].reshape(W.shape)
            while loss(W - step) > loss(W):  # a full step can overshoot
                step /= 2
            W -= step
        self.weights_ = W
        return self

    def inputs(self, X: ArrayLike) -> np.ndarray:
        """One column for each point, ending in a 1 that b multiplies."""
        scaled = (np.array(X, float) - self.mean_) / self.unit_
        return np.vstack([scaled.T, np.ones(len(scaled))])

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        return np.exp(log_softmax(self.weights_ @ self.inputs(X))).T

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]
