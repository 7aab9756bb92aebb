"""The dual problem in the course of being solved. The notation is that of `active_set`."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.svm.kernels import BLOCK, SMALLEST_EXPONENT, RBFKernel, gram_matrix, kernel_sum, row_blocks
from algorithms.svm.machine import Problem
from algorithms.svm.optimality import EPSILON

AFFORDABLE_ERROR = 2e-12

# (gram, beta, residuals, low, high, tolerance, most steps) -> steps taken
Method = Callable[[Floats, Floats, Floats, Floats, Floats, float, int], int]


class Start(NamedTuple):
    beta: Floats  # (n,) αᵢ yᵢ
    sums: Floats  # (n,) Kβ, which is f without its bias
    drift: float  # rounding error that updates have added to the sums


class Dual:
    """A feasible β, and the sums Kβ at every point. `scale` is the largest value of the kernel.

    Each |β| is at most its entry in `caps`: `cap` times the point's cost.
    """

    def __init__(self, problem: Problem, cap: float, scale: float, start: Start | None) -> None:
        self.kernel, self.points, self.signs = problem.kernel, problem.points, problem.signs
        self.n, self.caps, self.scale = len(self.signs), cap * problem.costs, scale
        self.high = np.maximum(self.caps * self.signs, 0.0)
        self.low = self.high - self.caps
        self.beta, self.sums, self.drift = start or Start(np.zeros(self.n), np.zeros(self.n), 0.0)

    def bias_limits(self) -> tuple[Floats, Floats]:
        """The least and the greatest bias that each point accepts. Optimal means that one suits them all."""
        residuals = self.signs - self.sums
        return np.where(self.beta < self.high, residuals, -np.inf), np.where(
            self.beta > self.low, residuals, np.inf
        )

    def free_points(self) -> Ints:
        return np.flatnonzero((self.low < self.beta) & (self.beta < self.high))

    def noise(self) -> float:
        """The typical rounding error of one of the sums."""
        return self._rounding(self.beta)

    def objective(self) -> float:
        return float(self.beta.dot(self.signs) - self.beta.dot(self.sums) / 2)

    def improve(self, working: Ints, method: Method, tolerance: float, most_steps: int) -> int:
        """Optimise the β of the working set with all others held still; return the steps taken."""
        points, before = self.points.take(working, axis=0), self.beta[working]
        low, high = self.low[working], self.high[working]
        beta, residuals = before.copy(), self.signs[working] - self.sums[working]
        # In a small problem, one evaluation of the kernel serves both the method and the sums.
        rows = self.kernel(points, self.points) if len(working) * self.n <= BLOCK // 2 else None
        gram = gram_matrix(self.kernel, points) if rows is None else rows.take(working, axis=1)
        steps = method(gram, beta, residuals, low, high, tolerance, most_steps)
        self.beta[working] = beta = np.minimum(np.maximum(beta, low), high)
        change = beta - before
        if rows is None:
            moved = change.nonzero()[0]
            self._add_to_sums(points.take(moved, axis=0), change[moved])
        else:
            self.sums += change.dot(rows)
            self.drift += self._rounding(change)
        return steps

    def recompute_sums(self) -> None:
        support = self.beta.nonzero()[0]
        self.sums = kernel_sum(self.kernel, self.points[support], self.beta[support], self.points)
        self.drift = 0.0

    def _rounding(self, weights: Floats) -> float:
        return EPSILON * self.scale * math.sqrt(weights.dot(weights))

    def _add_to_sums(self, centres: Floats, change: Floats) -> None:
        """Most of a large fit is spent here, so take a short cut where its error cannot matter."""
        rounding = self._rounding(change)
        if (
            isinstance(self.kernel, RBFKernel)
            and len(change) * self.n > BLOCK
            and rounding * self._lifted.magnification < AFFORDABLE_ERROR
        ):
            self.sums += self._lifted.kernel_sum(centres, change)
            self.drift += rounding * self._lifted.magnification
        else:
            self.sums += kernel_sum(self.kernel, centres, change, self.points)
            self.drift += rounding

    @cached_property
    def _lifted(self) -> "LiftedPoints":
        assert isinstance(self.kernel, RBFKernel)
        return LiftedPoints(self.kernel.gamma, self.points)


class LiftedPoints:
    """RBF sums with the exponent as one matrix product: −‖a − b‖² = (2a, −‖a‖², −1)·(b, 1, ‖b‖²).

    It is twice as fast as subtracting first, but its terms cancel, which magnifies their rounding errors.
    """

    def __init__(self, gamma: float, points: Floats) -> None:
        self._origin, self._unit = points[0], math.sqrt(gamma)
        self._columns = self._lift(points)
        self.magnification = 1 + 2 * float(self._columns[-1].max())

    def kernel_sum(self, centres: Floats, weights: Floats) -> Floats:
        lifted = self._lift(centres)
        rows = np.vstack([2 * lifted[:-2], -lifted[-1], -lifted[-2]]).T
        total = np.zeros(self._columns.shape[1])
        for part in row_blocks(len(rows), len(total), 2 * BLOCK):
            exponent = rows[part] @ self._columns
            exponent.clip(SMALLEST_EXPONENT, 0.0, out=exponent)
            total += weights[part] @ np.exp(exponent, out=exponent)
        return total

    def _lift(self, points: Floats) -> Floats:
        """Each point as a column (b, 1, ‖b‖²), from a nearby origin and in units of the kernel's width."""
        lifted = np.ones((points.shape[1] + 2, len(points)))
        coordinates = lifted[:-2]
        coordinates[:] = points.T
        coordinates -= self._origin[:, None]
        coordinates *= self._unit
        lifted[-1] = np.einsum("ij,ij->j", coordinates, coordinates)
        return lifted
