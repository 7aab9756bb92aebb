"""Code as students write it."""

KNN = """\
import random
import numpy as np
from algorithms import distance

class MyKNN:
    def __init__(self, k=3, loud=False, note="plain"):
        self.k = k

    def fit(self, X, y):
        print("学习", len(X), random.random() < 1)
        self.X, self.y = X, y

    def predict(self, X):
        order = distance(X.T[:, :, None], self.X.T[:, None]).argsort(axis=1)
        votes = self.y[order[:, :self.k]].tolist()
        return [max(set(own), key=own.count) for own in votes]
"""
SKIPS_THE_NEAREST = KNN.replace(":self.k]", "1:self.k + 1]")
SLOW_PREDICT = "import time; time.sleep(len(X) * 5e-5); return (X[:, 0] > 0).astype(int)"

PERCEPTRON = """\
import numpy as np
class Perceptron:
    def fit(self, X, y):
        self.w, mistakes = np.zeros(2), True
        while mistakes:
            mistakes = [i for i in range(len(X)) if y[i] * (X[i] @ self.w) <= 0]
            if mistakes:
                self.w += y[mistakes[0]] * X[mistakes[0]]
    def predict(self, X):
        return np.sign(X @ self.w)
"""


def model(fit="pass", predict="return (X[:, 0] > 0).astype(int)", more=""):
    """The body of `fit` is line 5, and that of `predict` line 7."""
    return (
        "import os, sys, numpy as np\nclass Model:\n    LABELS = (0, 1)\n"
        f"    def fit(self, X, y):\n        {fit}\n    def predict(self, X):\n        {predict}\n{more}"
    )
