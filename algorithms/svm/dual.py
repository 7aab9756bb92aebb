"""The dual problem in the course of being solved. The notation is that of `active_set`."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.svm.kernels import gram_matrix, kernel_sum
from algorithms.svm.machine import Problem
from algorithms.svm.optimality import EPSILON

# (gram, beta, wishes, low, high, tolerance, most steps) -> steps taken
Method = Callable[[Floats, Floats, Floats, Floats, Floats, float, int], int]


class Start(NamedTuple):
    beta: Floats  # (n,) αᵢ yᵢ
    sums: Floats  # (n,) Kβ, which is f without its bias
    drift: float  # rounding error that updates have added to the sums


class Dual:
    """A feasible β, and the sums Kβ at every point. `scale` is the largest value of the kernel."""

    def __init__(self, problem: Problem, cap: float, scale: float, start: Start | None) -> None:
        self.kernel, self.points, self.signs = problem.kernel, problem.points, problem.signs
        self.n, self.cap, self.scale = len(self.signs), cap, scale
        self.high = np.maximum(cap * self.signs, 0.0)
        self.low = self.high - cap
        self.beta, self.sums, self.drift = start or Start(np.zeros(self.n), np.zeros(self.n), 0.0)

    def bias_limits(self) -> tuple[Floats, Floats]:
        """The least and the greatest bias that each point accepts. Optimal means that one suits them all."""
        wishes = self.signs - self.sums
        return np.where(self.beta < self.high, wishes, -np.inf), np.where(
            self.beta > self.low, wishes, np.inf
        )

    def count_free(self) -> int:
        return int(np.count_nonzero((self.low < self.beta) & (self.beta < self.high)))

    def noise(self) -> float:
        """The typical rounding error of one of the sums."""
        return EPSILON * self.scale * math.sqrt(self.beta.dot(self.beta))

    def objective(self) -> float:
        return float(self.beta.dot(self.signs) - self.beta.dot(self.sums) / 2)

    def improve(self, working: Ints, method: Method, tolerance: float, most_steps: int) -> int:
        """Optimise the β of the working set with all others held still; return the steps taken."""
        points, before = self.points.take(working, axis=0), self.beta[working]
        low, high = self.low[working], self.high[working]
        beta, wishes = before.copy(), self.signs[working] - self.sums[working]
        steps = method(gram_matrix(self.kernel, points), beta, wishes, low, high, tolerance, most_steps)
        self.beta[working] = beta = np.minimum(np.maximum(beta, low), high)
        change = beta - before
        moved = change.nonzero()[0]
        self.sums += kernel_sum(self.kernel, points.take(moved, axis=0), change[moved], self.points)
        self.drift += EPSILON * self.scale * math.sqrt(change.dot(change))
        return steps

    def recompute_sums(self) -> None:
        support = self.beta.nonzero()[0]
        self.sums = kernel_sum(self.kernel, self.points[support], self.beta[support], self.points)
        self.drift = 0.0
