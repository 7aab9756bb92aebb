"""The decision function as a sum over support vectors: f(x) = Σ βᵢ K(xᵢ, x) + b, where βᵢ = αᵢ yᵢ."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.arrays import Floats
from algorithms.slices import Slice
from algorithms.svm.kernels import Kernel, PolynomialKernel, RBFKernel, kernel_blocks, row_blocks
from algorithms.svm.optimality import EPSILON
from algorithms.svm.polynomial import Polynomial, monomials

PRODUCTS_PER_BLOCK = 2**28  # multiplications between checkpoints
FACTORS_PER_BLOCK = 2**19


@dataclass(frozen=True, eq=False)
class Expansion:
    kernel: Kernel
    vectors: Floats  # (s, d)
    beta: Floats  # (s,)
    bias: float

    @cached_property
    def rounding(self) -> float:
        """The worst case for a sum of s terms, none larger than its |β|, in whatever order they are added."""
        if not isinstance(self.kernel, RBFKernel):
            return 0.0
        return EPSILON * (len(self.beta) + 16) * (float(np.abs(self.beta).sum()) + abs(self.bias))

    def at(self, points: Floats) -> Floats:
        values = np.empty(len(points))
        with np.errstate(over="ignore", invalid="ignore"):
            for rows, block in kernel_blocks(self.kernel, points, self.vectors):
                # Unlike a matrix product, this rounds a row the same way whichever rows come with it.
                block *= self.beta
                values[rows] = block.sum(axis=1)
        return values + self.bias

    def sliced(self, on: Slice) -> "Expansion | Polynomial":
        kernel, flat = self.kernel, on.project(self.vectors)
        if isinstance(kernel, RBFKernel):  # the other features scale each term by a constant
            away = np.linalg.norm(on.offsets(self.vectors), axis=1, keepdims=True)
            factors = kernel(away, np.zeros((1, 1)))[:, 0]
            return Expansion(kernel, flat, self.beta * factors, self.bias)
        if not isinstance(kernel, PolynomialKernel):
            kernel = PolynomialKernel(1.0, 1, 0.0)
        # Each K(xᵢ, x) is a power of a linear form in (1, u), where u is measured from `through`.
        terms = monomials(2, kernel.degree)
        forms = kernel.gamma * np.column_stack([self.vectors @ on.through, flat])
        forms[:, 0] += kernel.coef0
        with np.errstate(over="ignore", invalid="ignore"):
            coefficients = terms.weights**2 * (self.beta @ forms[:, terms.factors].prod(axis=2))
        coefficients[0] += self.bias
        return Polynomial(terms, on.project(on.through), 1.0, coefficients)

    def on_grid(self, xs: Floats, ys: Floats, out: Floats) -> None:
        """exp(−γ(Δx² + Δy²)) = exp(−γΔx²) exp(−γΔy²), so an RBF grid is one matrix product."""
        if not isinstance(self.kernel, RBFKernel):
            for row, y in enumerate(ys):
                out[row] = self.at(np.column_stack([xs, np.full(len(xs), y)]))
            return
        if not len(self.beta):
            out[:] = 0
        for part in row_blocks(len(self.beta), len(xs) + len(ys), FACTORS_PER_BLOCK):
            across = self.kernel(self.vectors[part, :1], xs[:, None])  # (s, width)
            down = self.kernel(ys[:, None], self.vectors[part, 1:])  # (height, s)
            down *= self.beta[part]
            for rows in row_blocks(len(ys), across.size, PRODUCTS_PER_BLOCK):
                if part.start == 0:
                    np.matmul(down[rows], across, out=out[rows])
                else:
                    out[rows] += down[rows] @ across
        out += self.bias
