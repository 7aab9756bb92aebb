"""Gaussian naive Bayes: each class is a bell curve along each feature.

    P(class k | x)  ∝  P(k) Πⱼ N(xⱼ; meanₖⱼ, varianceₖⱼ)

The product is the naive part: it takes the features to be independent within a
class, so the bells can stretch along the axes but never tilt.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike


@dataclass
class GaussianNaiveBayes:
    var_smoothing: float = 1e-9  # this share of the largest variance widens every bell

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X = np.array(X, float)
        self.classes_, codes = np.unique(y, return_inverse=True)
        groups = [X[codes == k] for k in range(len(self.classes_))]
        smoothing = self.var_smoothing * (X.var(axis=0).max() or 1)
        self.priors_ = np.array([len(group) / len(X) for group in groups])
        self.means_ = np.array([group.mean(axis=0) for group in groups])
        self.variances_ = np.array([group.var(axis=0) + smoothing for group in groups])
        if self.variances_.min() <= 0:
            raise ValueError("a class has no spread along a feature: raise var_smoothing")
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        # Logarithms turn the product into a sum, which cannot underflow.
        log_joint = np.log(self.priors_)[:, None]  # grows to (classes, points)
        for j, values in enumerate(np.array(X, float).T):
            mean, variance = self.means_[:, [j]], self.variances_[:, [j]]
            log_bell = -((values - mean) ** 2 / variance + np.log(2 * np.pi * variance)) / 2
            log_joint = log_joint + log_bell
        joint = np.exp(log_joint - log_joint.max(axis=0))
        return (joint / joint.sum(axis=0)).T

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]
