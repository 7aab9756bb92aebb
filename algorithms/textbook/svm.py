"""The support vector machine, by sequential minimal optimisation (SMO).

    maximise    Σ αᵢ − ½ ΣΣ αᵢ αⱼ yᵢ yⱼ K(xᵢ, xⱼ)
    subject to  0 ≤ αᵢ ≤ C  and  Σ αᵢ yᵢ = 0,  where y = ±1

Then f(x) = Σ αᵢ yᵢ K(xᵢ, x) + b. No α can move alone and keep the sum at 0,
so SMO moves two: the pair that violates the KKT conditions most.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike


@dataclass
class SVM:
    kernel: str = "rbf"  # or "linear" or "poly"
    C: float = 1.0  # the price of slack; infinity is a hard margin
    gamma: float | str = "scale"  # "scale" is 1 / the total variance
    degree: int = 3
    coef0: float = 1.0

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) > 2:
            raise ValueError("this SVM separates two classes")
        self.X, self.y = np.array(X, float), 2 * codes - 1
        scale = 1 / (self.X.var(axis=0).sum() or 1)
        self.gamma_ = scale if self.gamma == "scale" else float(self.gamma)
        self.alpha_, self.b_ = self.smo(self.gram(self.X, self.X), self.y)
        return self

    # SmoSteps matches these lines' beginnings and variables.
    def smo(self, K: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
        alpha = np.zeros(len(y))
        for n_moves in range(100_000):  # a hard margin may be impossible
            errors = K @ (alpha * y) - y  # f(x) − y, leaving out b
            room_up = np.where(y > 0, self.C - alpha, alpha)  # for αy to rise
            room_down = np.where(y > 0, alpha, self.C - alpha)  # and to fall
            rounding = 1e-12 * alpha.max()
            i = np.where(room_up > rounding, errors, np.inf).argmin()
            j = np.where(room_down > rounding, errors, -np.inf).argmax()
            b = -(errors[i] + errors[j]) / 2
            violation = errors[j] - errors[i]
            self.converged_ = violation < 1e-9
            if self.converged_:
                break
            curvature = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
            step = min(violation / curvature, room_up[i], room_down[j])
            alpha[i] += y[i] * step
            alpha[j] -= y[j] * step
        return np.where(alpha > rounding, alpha, 0), b

    def gram(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        """K(a, b) for each row a of A and each row b of B."""
        if self.kernel == "linear":
            return A @ B.T
        if self.kernel == "poly":
            return (self.gamma_ * A @ B.T + self.coef0) ** self.degree
        if self.kernel == "rbf":
            return np.exp(-self.gamma_ * ((A[:, None] - B) ** 2).sum(axis=2))
        raise ValueError(f"there is no kernel named {self.kernel!r}")

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        K = self.gram(np.array(X, float), self.X)
        return K @ (self.alpha_ * self.y) + self.b_

    def predict(self, X: ArrayLike) -> np.ndarray:
        is_positive = self.decision_function(X) > 0
        return self.classes_[is_positive.astype(int)]


if __name__ == "__main__":
    X, y = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]
    model = SVM("linear", C=np.inf).fit(X, y)
    w = (model.alpha_ * model.y) @ model.X
    print("alpha =", model.alpha_, "w =", w, "b =", model.b_)
