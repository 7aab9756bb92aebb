"""The linear algebra of the active-set method: solving with the kernel matrix of the free points.

It keeps a square matrix W with WᵀW = (K_FF + shift)⁻¹. Adding the same shift to every entry changes
nothing while Σβ = 0, and makes the matrix invertible when the free points are affinely independent.
A point joins or leaves in O(m²) operations, where starting afresh would take O(m³).
"""

import math

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.control import checkpoint
from algorithms.svm.kernels import row_blocks

RIDGE = 1e-14  # added to the diagonal, so that a duplicate gives a long step and no division by zero
PANEL = 48
STRIP = 256


class FreeSet:
    def __init__(self, gram: Floats, members: Ints, shift: float) -> None:
        self._gram, self._shift = gram, shift
        self.size = len(members)
        self._members = np.empty(len(gram), dtype=np.intp)
        self._members[: self.size] = members
        self._factor: Floats | None = None
        # A drag often needs so few steps that building W would not pay, unless the set is large.
        self._direct_solves = 4 if self.size < 100 else 0

    @property
    def members(self) -> Ints:
        return self._members[: self.size]

    def newton_step(self, residuals: Floats) -> Floats:
        """The change d of the free β, with Σd = 0, after which all free points have the same residual."""
        residuals = residuals - residuals[0]
        step = self._solve_directly(residuals) if self._direct_solves else None
        if step is None:
            if self._factor is None:
                self._factor, self._direct_solves = self._factorise(), 0
            W = self._factor[: self.size, : self.size]
            ones, u = W @ np.ones(self.size), W @ residuals
            u -= ones * (ones.dot(u) / ones.dot(ones))
            step = u @ W
        step -= step.sum() / self.size
        return step

    def _solve_directly(self, residuals: Floats) -> Floats | None:
        """K_FF d + b = residuals and Σd = 0 as one system; None if it is too near singular to trust."""
        self._direct_solves -= 1
        m, members = self.size, self.members
        system, target = np.empty((m + 1, m + 1)), np.zeros(m + 1)
        system[:m, :m], target[:m] = self._gram.take(members, axis=0).take(members, axis=1), residuals
        system[m] = system[:, m] = self._shift
        system[m, m] = 0
        try:
            step = np.asarray(np.linalg.solve(system, target)[:m], dtype=np.float64)
        except np.linalg.LinAlgError:
            return None
        return step if step.dot(residuals) >= 100 * RIDGE * self._shift * step.dot(step) else None

    def add(self, point: int) -> None:
        """One more row of a Cholesky factorisation."""
        m = self.size
        self._members[m] = point
        self.size += 1
        if self._factor is None:
            return
        if m == len(self._factor):
            self._factor = np.pad(self._factor, (0, min(len(self._gram) - m, 32 + m // 4)))
        W = self._factor[:m, :m]
        row = self._gram[point]
        known = W @ (row[self._members[:m]] + self._shift)
        novelty = max(row[point] + self._shift - known.dot(known), 0.0) + RIDGE * self._shift
        scale = 1 / math.sqrt(novelty)
        self._factor[m, :m] = (known @ W) * -scale
        self._factor[:m, m] = 0
        self._factor[m, m] = scale

    def remove(self, position: int) -> None:
        """A reflection, which leaves WᵀW alone, gathers the column into the last row; both then go."""
        self.size = last = self.size - 1
        self._members[position] = self._members[last]
        if self._factor is None:
            return
        W = self._factor[: last + 1, : last + 1]
        normal = W[:, position].copy()
        normal[last] += math.copysign(math.sqrt(normal.dot(normal)), normal[last])
        image = (normal @ W)[None] * (2 / normal.dot(normal))
        for rows in row_blocks(last + 1, last + 1):
            W[rows] -= normal[rows, None].dot(image)
        W[:, position] = W[:, last]

    def _factorise(self) -> Floats:
        W = np.zeros((min(len(self._gram), self.size + 32),) * 2)
        ridge = RIDGE * self._shift
        while True:
            try:
                for start in range(0, self.size, PANEL):
                    self._add_panel(W, start, min(start + PANEL, self.size), ridge)
                return W
            except np.linalg.LinAlgError:
                ridge *= 10

    def _add_panel(self, W: Floats, start: int, end: int, ridge: float) -> None:
        """`add` for several points at once. W is still triangular, so each strip stops at the diagonal."""
        rows = self._gram.take(self._members[start:end], axis=0).take(self._members[:end], axis=1)
        rows += self._shift
        known, mixed = np.empty((end - start, start)), np.zeros((end - start, start))
        for first in range(0, start, STRIP):
            checkpoint()
            last = min(first + STRIP, start)
            known[:, first:last] = rows[:, :last] @ W[first:last, :last].T
            mixed[:, :last] += known[:, first:last] @ W[first:last, :last]
        novelty = rows[:, start:] - known @ known.T
        novelty.flat[:: end - start + 1] += ridge
        W[start:end, start:end] = scale = np.tril(np.linalg.inv(np.linalg.cholesky(novelty)))
        W[start:end, :start] = -scale @ mixed
