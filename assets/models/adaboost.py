"""AdaBoost: a weighted vote of stumps, each fitted to the mistakes of those before.

A stump is a tree with one split. With K classes (the SAMME form), one whose
weighted error is ε gets the say

    α = learning_rate · (log((1 − ε) / ε) + log(K − 1))

and the points that it got wrong become exp(α) times as heavy.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

Stump = tuple[int, float, int, int]  # feature, threshold, left class, right class


def best_stump(X: np.ndarray, tallies: np.ndarray) -> Stump:
    """The split of least Gini impurity. `tallies[k, i]` is point i's weight if its class is k."""
    majority = tallies.sum(axis=1).argmax()
    best, best_purity = (0, np.inf, majority, majority), 0.0
    for feature, column in enumerate(X.T):
        order = column.argsort()
        values, in_order = column[order], tallies[:, order]
        left = in_order.cumsum(axis=1)[:, :-1]  # each class's weight, left of each cut
        right = in_order[:, ::-1].cumsum(axis=1)[:, -2::-1]
        purity = (left**2).sum(axis=0) / left.sum(axis=0) + (right**2).sum(axis=0) / right.sum(axis=0)
        purity[values[:-1] == values[1:]] = 0  # no cut fits between equal values
        if purity.max(initial=0) > best_purity:
            cut = purity.argmax()
            threshold = (values[cut] + values[cut + 1]) / 2
            best = feature, threshold, left[:, cut].argmax(), right[:, cut].argmax()
            best_purity = purity[cut]
    return best


@dataclass
class AdaBoost:
    n_estimators: int = 50
    learning_rate: float = 1.0

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X = np.array(X, float)
        self.classes_, codes = np.unique(y, return_inverse=True)
        K = len(self.classes_)
        membership = np.eye(K)[:, codes]
        weights = np.full(len(X), 1 / len(X))
        self.stumps_: list[tuple[float, Stump]] = []
        for _ in range(self.n_estimators):
            feature, threshold, left, right = stump = best_stump(X, membership * weights)
            is_wrong = np.where(X[:, feature] <= threshold, left, right) != codes
            error = weights[is_wrong].sum()
            if error == 0:  # this stump needs no help
                self.stumps_ = [(1.0, stump)]
                break
            if error >= 1 - 1 / K:  # no better than guessing
                break
            alpha = self.learning_rate * np.log((1 - error) / error * (K - 1))
            self.stumps_.append((alpha, stump))
            weights[~is_wrong] *= np.exp(-alpha)  # the same, and it cannot overflow
            weights = np.maximum(weights / weights.sum(), 1e-16)
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        columns, K = np.array(X, float).T.copy(), len(self.classes_)
        votes = np.zeros((K, columns.shape[1]))
        for alpha, (feature, threshold, left, right) in self.stumps_:
            goes_left = columns[feature] <= threshold
            votes[left] += alpha * goes_left
            votes[right] += alpha * ~goes_left
        shares = votes / (sum(alpha for alpha, _ in self.stumps_) or 1)
        odds = np.exp(shares * K / max(K - 1, 1) ** 2)  # as scikit-learn scales them
        return (odds / odds.sum(axis=0)).T

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]
