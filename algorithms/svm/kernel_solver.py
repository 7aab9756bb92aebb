"""Fits any kernel from its values alone, without ever forming the whole kernel matrix.

Each round takes a working set (the free points, and those nearest to breaking a KKT condition), solves
the dual with every other β held still, and updates all the scores. The first rounds of a cold fit use
SMO, to find roughly which points are support vectors; the rest use the exact active-set method.
The notation is that of `active_set`.
"""

import math

import numpy as np

from algorithms.arrays import Ints
from algorithms.control import MEMORY_LIMIT, TooLargeError
from algorithms.svm.active_set import pivot_to_optimum
from algorithms.svm.expansion import Expansion
from algorithms.svm.kernels import LinearKernel, gram_matrix, kernel_sum
from algorithms.svm.machine import BinaryMachine, Problem
from algorithms.svm.optimality import EPSILON, midpoint_bias, relative_gap
from algorithms.svm.separability import NotSeparableError
from algorithms.svm.smo import improve_pairs
from algorithms.svm.warm_start import Start, resume

HARD_MARGIN_CAP = 1e8
TOLERANCE = 1e-10
ROUGH = 0.03
SMO_SET = 256
MAX_WORKING_SET = math.isqrt(MEMORY_LIMIT // 32)


def fit_with_kernel(problem: Problem, earlier: BinaryMachine | None) -> BinaryMachine:
    dual = Dual(problem, earlier)
    if dual.cold:
        dual.approach()
    dual.finish()
    return dual.machine()


class Dual:
    def __init__(self, problem: Problem, earlier: BinaryMachine | None) -> None:
        self.problem = problem
        self.kernel, self.points, self.signs = problem.kernel, problem.points, problem.signs
        self.scale = float(self.kernel.diagonal(self.points).max()) or 1.0
        self.cap = problem.C if math.isfinite(problem.C) else HARD_MARGIN_CAP / self.scale
        self.high = np.maximum(self.cap * self.signs, 0.0)
        self.low = self.high - self.cap
        start = resume(problem, self.cap, earlier)
        self.cold = start is None
        n = len(self.signs)
        self.beta, self.sums, self.drift = start or Start(np.zeros(n), np.zeros(n), 0.0)

    def approach(self) -> None:
        n = len(self.signs)
        steps = 2 * n
        while steps > 0:
            wishes = self.signs - self.sums
            rising = np.where(self.beta < self.high, wishes, -np.inf)
            falling = np.where(self.beta > self.low, wishes, np.inf)
            spread = rising.max() - falling.min()
            if spread < ROUGH:
                return
            if n <= SMO_SET:
                self._improve(np.arange(n), improve_pairs, ROUGH, steps)
                return
            half = SMO_SET // 2
            working = np.union1d(np.argpartition(-rising, half)[:half], np.argpartition(falling, half)[:half])
            steps -= 16 + self._improve(working, improve_pairs, max(ROUGH, 0.2 * spread), SMO_SET)

    def finish(self) -> None:
        n = len(self.signs)
        pivots = 2000 + 50 * n
        while pivots > 0:
            noise = self._noise()
            tolerance = max(TOLERANCE, 4 * noise)
            if self.drift > tolerance:
                support = self.beta.nonzero()[0]
                self.sums = kernel_sum(self.kernel, self.points[support], self.beta[support], self.points)
                self.drift = 0.0
            working = self._working_set(tolerance)
            if working is None:
                return
            pivots -= 20 + self._improve(working, pivot_to_optimum, tolerance / 2, pivots)

    def _noise(self) -> float:
        return EPSILON * self.scale * math.sqrt(self.beta.dot(self.beta))

    def _working_set(self, tolerance: float) -> Ints | None:
        wishes = self.signs - self.sums
        rising = np.where(self.beta < self.high, wishes, -np.inf)
        falling = np.where(self.beta > self.low, wishes, np.inf)
        top, bottom = rising.max(), falling.min()
        if not top - bottom > 2 * tolerance:
            return None
        free = rising == falling
        m = int(np.count_nonzero(free))
        bias = wishes[free].sum() / m if m else (top + bottom) / 2
        contentment = np.minimum(bias - rising, falling - bias)
        size = m + 16 + m // 4 + min(3 * int(np.count_nonzero(contentment < 0)), 256) + len(wishes) // 100
        if size >= len(wishes):
            return np.arange(len(wishes))
        if size > MAX_WORKING_SET:
            raise TooLargeError("This fit would need too much memory.", MAX_WORKING_SET)
        contentment[free] = -np.inf
        contentment[rising.argmax()] = contentment[falling.argmin()] = -np.inf
        return contentment.argpartition(size)[:size]

    def _improve(self, working: Ints, method, tolerance: float, budget: int) -> int:  # type: ignore[no-untyped-def]
        points, before = self.points[working], self.beta[working]
        low, high = self.low[working], self.high[working]
        beta, wishes = before.copy(), self.signs[working] - self.sums[working]
        spent = method(gram_matrix(self.kernel, points), beta, wishes, low, high, tolerance, budget)
        self.beta[working] = beta = np.minimum(np.maximum(beta, low), high)
        change = beta - before
        moved = change.nonzero()[0]
        self.sums += kernel_sum(self.kernel, points[moved], change[moved], self.points)
        self.drift += EPSILON * (1 + self.scale * math.sqrt(change.dot(change)))
        return spent

    def machine(self) -> BinaryMachine:
        problem, signs = self.problem, self.signs
        alpha = np.abs(self.beta)
        largest = alpha.max()
        if math.isinf(problem.C) and largest >= self.cap:
            raise NotSeparableError(
                "The classes touch, or come too close for a hard margin with this kernel."
            )
        alpha[alpha < 1e-14 * largest] = 0
        alpha[alpha > (1 - 1e-14) * self.cap] = self.cap
        support = alpha.nonzero()[0]
        free = support[alpha[support] < self.cap]
        if len(free):
            bias = float((signs[free] - self.sums[free]).sum()) / len(free)
        else:
            bias = midpoint_bias(alpha, signs, self.sums)
        beta = alpha * signs
        scores = self.sums + bias
        norm_squared = max(0.0, float(beta.dot(self.sums)))
        doubt = (self._noise() + self.drift) * float(alpha.sum()) + abs(bias * float(beta.sum()))
        return BinaryMachine(
            **vars(problem),
            alpha=alpha,
            bias=bias,
            scores=scores,
            norm_squared=norm_squared,
            weights=beta @ self.points if isinstance(self.kernel, LinearKernel) else None,
            duality_gap=relative_gap(alpha, scores * signs, problem.C, norm_squared, doubt),
            function=Expansion(self.kernel, self.points[support], beta[support], bias),
            drift=self.drift + EPSILON * (1 + abs(bias)),
        )
