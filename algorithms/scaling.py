"""Standardising: z = (x − mean) / standard deviation, feature by feature."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats


@dataclass(frozen=True, eq=False)
class Scaler:
    mean: Floats  # (d,)
    scale: Floats  # (d,), never zero

    @classmethod
    def fit(cls, X: Floats) -> "Scaler":
        # Measuring from the first point keeps a constant feature's spread exactly zero.
        offsets = X - X[0]
        spread = offsets.std(axis=0)
        return cls(X[0] + offsets.mean(axis=0), np.where(spread > 0, spread, 1.0))

    @classmethod
    def identity(cls, n_features: int) -> "Scaler":
        return cls(np.zeros(n_features), np.ones(n_features))

    def transform(self, X: Floats) -> Floats:
        return (X - self.mean) / self.scale

    def inverse(self, Z: Floats) -> Floats:
        return Z * self.scale + self.mean
