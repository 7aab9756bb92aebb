"""Kernels: inner products K(a, b) = φ(a)·φ(b) in a feature space.

Calling a kernel on points A (m, d) and B (n, d) gives the Gram matrix (m, n).
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Floats
from algorithms.checks import as_points
from algorithms.control import checkpoint
from algorithms.errors import KernelOverflowError

BLOCK = 2**15  # values in one block of work: small enough to stay in the processor's cache
SMALLEST_EXPONENT = -100.0  # e⁻¹⁰⁰ is as good as 0, and arithmetic near underflow is very slow
MANY_FEATURES = 16


@dataclass(frozen=True)
class LinearKernel:
    """K(a, b) = a·b"""

    def __call__(self, A: Floats, B: Floats) -> Floats:
        return A @ B.T

    def diagonal(self, A: Floats) -> Floats:
        return np.einsum("ij,ij->i", A, A)


@dataclass(frozen=True)
class PolynomialKernel:
    """K(a, b) = (γ a·b + coef0)^degree"""

    gamma: float
    degree: int
    coef0: float

    def __call__(self, A: Floats, B: Floats) -> Floats:
        return (self.gamma * (A @ B.T) + self.coef0) ** self.degree

    def diagonal(self, A: Floats) -> Floats:
        return (self.gamma * np.einsum("ij,ij->i", A, A) + self.coef0) ** self.degree


@dataclass(frozen=True)
class RBFKernel:
    """K(a, b) = exp(−γ ‖a − b‖²)"""

    gamma: float

    def __call__(self, A: Floats, B: Floats) -> Floats:
        exponent = squared_distances(A, B)
        if self.gamma > 1e50:  # the product below could overflow
            np.minimum(exponent, -SMALLEST_EXPONENT / self.gamma, out=exponent)
        exponent *= -self.gamma
        exponent.clip(SMALLEST_EXPONENT, 0.0, out=exponent)
        return np.exp(exponent, out=exponent)

    def diagonal(self, A: Floats) -> Floats:
        return np.ones(len(A))


Kernel = LinearKernel | PolynomialKernel | RBFKernel


def scale_gamma(X: ArrayLike) -> float:
    """The value of gamma="scale": 1 / (features × mean variance of a column), or 1 if nothing varies."""
    points = as_points(X)
    if len(points) == 0:
        return 1.0
    # Subtracting a point first gives a constant column a variance of exactly 0.
    total_variance = float((points - points[0]).var(axis=0).sum())
    return 1 / total_variance if total_variance > 1e-300 else 1.0


def require_finite_values(kernel: Kernel, points: Floats) -> None:
    """A polynomial kernel is largest on the diagonal, where it must leave room for sums and squares."""
    if isinstance(kernel, PolynomialKernel):
        base = kernel.gamma * float(LinearKernel().diagonal(points).max()) + kernel.coef0
        if base > 1 and kernel.degree > 150 / math.log10(min(base, 1e300)):
            raise KernelOverflowError


def squared_distances(A: Floats, B: Floats) -> Floats:
    """‖a − b‖², shape (m, n). Coordinates are subtracted before squaring, so an offset costs no digits."""
    if A.shape[1] > MANY_FEATURES and len(B):
        A, B = A - B[0], B - B[0]
        return np.maximum((A * A).sum(axis=1)[:, None] + (B * B).sum(axis=1) - 2 * A @ B.T, 0)
    total = _squared_differences(A[:, 0], B[:, 0])
    for feature in range(1, A.shape[1]):
        total += _squared_differences(A[:, feature], B[:, feature])
    return total


def _squared_differences(a: Floats, b: Floats) -> Floats:
    if len(a) <= 2 or len(a) * len(b) < 2000:
        differences = a[:, None] - b
    else:
        # (a, −1)·(1, b) is a − b to the last bit, and a product is three times as fast as broadcasting.
        left, right = np.empty((2, len(a))), np.empty((2, len(b)))
        left[0], left[1], right[0], right[1] = a, -1.0, 1.0, b
        differences = left.T @ right
    return np.square(differences, out=differences)


def row_blocks(rows: int, width: int, size: int = BLOCK) -> Iterator[slice]:
    """Slices that cut a (rows, width) array into blocks of about `size` values, with checkpoints."""
    step = max(1, size // max(1, width))
    for start in range(0, rows, step):
        checkpoint()
        yield slice(start, start + step)


def kernel_blocks(kernel: Kernel, A: Floats, B: Floats) -> Iterator[tuple[slice, Floats]]:
    """The Gram matrix of A and B, a few rows at a time."""
    B = np.asfortranarray(B)
    size = BLOCK if A.shape[1] <= MANY_FEATURES else 16 * BLOCK
    for rows in row_blocks(len(A), len(B), size):
        yield rows, kernel(A[rows], B)


def gram_matrix(kernel: Kernel, points: Floats) -> Floats:
    if len(points) ** 2 <= BLOCK:
        return kernel(points, points)
    gram = np.empty((len(points), len(points)))
    for rows, block in kernel_blocks(kernel, points, points):
        gram[rows] = block
    return gram


def kernel_sum(kernel: Kernel, centres: Floats, weights: Floats, points: Floats) -> Floats:
    """Σᵢ weightsᵢ K(centresᵢ, x) at each of the points."""
    if len(centres) * len(points) <= BLOCK:
        return weights.dot(kernel(centres, points))
    total = np.zeros(len(points))
    for rows, block in kernel_blocks(kernel, centres, points):
        total += weights[rows] @ block
    return total
