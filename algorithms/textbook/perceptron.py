"""The perceptron: nudge the line towards each point that it gets wrong.

With labels y = ±1 and f(x) = w·x + b, start from w = 0 and b = 0, and repeat:

    if y f(x) ≤ 0:    w ← w + y x,    b ← b + y

If any line separates the classes, the mistakes come to an end (Novikoff).
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike


@dataclass
class Perceptron:
    max_iter: int = 1000  # the most epochs, or passes over the points
    random_state: int | None = 0  # shuffles each epoch; None keeps the order

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) > 2:
            raise ValueError("the perceptron separates two classes")
        signs = 2 * codes - 1  # −1 for the first class, +1 for the second
        self.coef_, self.intercept_ = self.learn(np.array(X, float), signs)
        return self

    # PerceptronSteps matches these lines' beginnings and variables.
    def learn(self, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
        rng = np.random.default_rng(self.random_state)
        w = np.zeros(X.shape[1])
        b = 0.0
        for epoch in range(1, self.max_iter + 1):
            order = np.arange(len(X))
            if self.random_state is not None:
                rng.shuffle(order)
            n_mistakes = 0
            for i in order:
                score = w @ X[i] + b
                is_mistake = y[i] * score <= 0
                if is_mistake:
                    w = w + y[i] * X[i]
                    b = b + y[i]
                    n_mistakes += 1
            self.n_epochs_ = epoch
            self.converged_ = n_mistakes == 0
            if self.converged_:
                break
        return w, b

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        return np.array(X, float) @ self.coef_ + self.intercept_

    def predict(self, X: ArrayLike) -> np.ndarray:
        is_positive = self.decision_function(X) > 0
        return self.classes_[is_positive.astype(int)]


if __name__ == "__main__":
    X, y = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]
    model = Perceptron(random_state=None).fit(X, y)
    print("w =", model.coef_, "b =", model.intercept_)
