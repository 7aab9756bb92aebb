"""A rotation of feature space after which the features are far from parallel.

Polynomial features can differ in size by thirty orders of magnitude and repeat each other, as they
must when they outnumber the points. A rotation changes neither ‖w‖ nor the solution. An SVD would
find one, but it is accurate only relative to the largest feature; Gram–Schmidt, largest first,
is accurate relative to each feature's own size.
"""

import numpy as np

from algorithms.arrays import Floats
from algorithms.control import checkpoint
from algorithms.svm.kernels import row_blocks
from algorithms.svm.optimality import EPSILON

NEGLIGIBLE = 200 * EPSILON  # a feature that others explain to within this share has nothing of its own


class Whitening:
    """Factors the given features (r, n) as mean + mixing @ basis, where the basis has orthonormal rows."""

    def __init__(self, features: Floats) -> None:
        self.mean = features.mean(axis=1)
        self._noise = NEGLIGIBLE * _lengths(features)
        self.basis, self._mixing, self._pivots = _gram_schmidt(features - self.mean[:, None], self._noise)
        self._others = sorted(set(range(len(features))) - set(self._pivots))
        rotation, self._triangle = np.linalg.qr(self._mixing[self._pivots + self._others])
        self._rotation = rotation[len(self._pivots) :]

    def features(self) -> Floats:
        """The rotated features, shape (rank, n), centred."""
        return self._triangle @ self.basis

    @property
    def discarded(self) -> float:
        """A bound on the length of whatever was thrown away as rounding noise."""
        return float(np.linalg.norm(self._noise[self._others]))

    def restore(self, rotated_w: Floats) -> Floats:
        """w for the original features. Back-substitution gets the tiny weights of huge features right."""
        w = np.zeros(len(self.mean))
        w[self._others] = self._rotation @ rotated_w
        wanted = rotated_w @ self._triangle  # f in terms of the basis
        for k, pivot in reversed(list(enumerate(self._pivots))):
            w[pivot] = (wanted[k] - w @ self._mixing[:, k]) / self._mixing[pivot, k]
        return w

    def norm_squared(self, coordinates: Floats) -> float:
        """‖w‖² of the function `coordinates @ basis`."""
        w = np.zeros(len(coordinates))
        for k in range(len(w)):
            w[k] = (coordinates[k] - w @ self._triangle[:, k]) / self._triangle[k, k]
        return float(w @ w)


def _gram_schmidt(rest: Floats, noise: Floats) -> tuple[Floats, Floats, list[int]]:
    r, n = rest.shape
    basis, mixing = np.empty((min(r, n - 1), n)), np.zeros((r, min(r, n - 1)))
    pivots: list[int] = []
    left = _lengths(rest)
    for k in range(len(basis)):
        checkpoint()
        left[left <= noise] = 0
        pivot = int(left.argmax())
        if left[pivot] == 0:
            break
        # A second pass removes what rounding left of the earlier directions.
        direction = rest[pivot] / left[pivot]
        direction -= direction.mean() + (basis[:k] @ direction) @ basis[:k]
        basis[k] = direction / np.linalg.norm(direction)
        alive = np.flatnonzero(left)
        for part in row_blocks(len(alive), n):
            rows = alive[part]
            block = rest[rows]
            mixing[rows, k] = block @ basis[k]
            block -= mixing[rows, k, None] * basis[k]
            rest[rows], left[rows] = block, _lengths(block)
        left[pivot] = 0
        pivots.append(pivot)
    return basis[: len(pivots)], mixing[:, : len(pivots)], pivots


def _lengths(rows: Floats) -> Floats:
    return np.sqrt(np.einsum("ij,ij->i", rows, rows))
