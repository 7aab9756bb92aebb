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


class FreeSet:
    def __init__(self, gram: Floats, members: Ints, shift: float) -> None:
        self._gram, self._shift = gram, shift
        self.size = m = len(members)
        self._members = np.empty(len(gram), dtype=np.intp)
        self._members[:m] = members
        self._factor = np.zeros((min(len(gram), m + 32),) * 2)
        ridge = RIDGE * shift
        while m:
            try:
                self._factorise(members, ridge)
                break
            except np.linalg.LinAlgError:
                ridge *= 10

    @property
    def members(self) -> Ints:
        return self._members[: self.size]

    def newton_step(self, wishes: Floats) -> Floats:
        """The change d of the free β, with Σd = 0, after which all free points wish for the same bias."""
        W = self._factor[: self.size, : self.size]
        ones = W @ np.ones(self.size)
        u = W @ (wishes - wishes[0])
        u -= ones * (ones.dot(u) / ones.dot(ones))
        step = u @ W
        step -= step.sum() / self.size
        return step

    def add(self, point: int) -> None:
        """One more row of a Cholesky factorisation."""
        m = self.size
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
        self._members[m] = point
        self.size += 1

    def remove(self, position: int) -> None:
        """A reflection, which leaves WᵀW alone, gathers the column into the last row; both then go."""
        W = self._factor[: self.size, : self.size]
        self.size = last = self.size - 1
        normal = W[:, position].copy()
        normal[last] += math.copysign(math.sqrt(normal.dot(normal)), normal[last])
        image = normal @ W
        image *= 2 / normal.dot(normal)
        if last < 180:
            W -= normal[:, None] * image
        else:
            for rows in row_blocks(last, last):
                W[rows] -= normal[rows, None] * image
        W[:, position] = W[:, last]
        self._members[position] = self._members[last]

    def _factorise(self, members: Ints, ridge: float) -> None:
        """`add` for a panel of points at a time."""
        W = self._factor
        for start in range(0, len(members), PANEL):
            end = min(start + PANEL, len(members))
            rows = self._gram.take(members[start:end], axis=0).take(members[:end], axis=1)
            rows += self._shift
            corner = rows[:, start:]
            if start:
                checkpoint()
                known = rows[:, :start] @ W[:start, :start].T
                corner = corner - known @ known.T
            corner.flat[:: end - start + 1] += ridge
            W[start:end, start:end] = inverse = np.linalg.inv(np.linalg.cholesky(corner))
            if start:
                checkpoint()
                W[start:end, :start] = -(inverse @ known) @ W[:start, :start]
