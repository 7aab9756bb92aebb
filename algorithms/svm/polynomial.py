"""The features φ(x) of the linear and polynomial kernels, written out.

Put a = (√coef0, √γ x). Then K(x, x') = (a·a')^p, and by the multinomial theorem φ(x) lists the
products of p entries of a, each weighted by the square root of its multinomial coefficient.
So f(x) = w·φ(x) + b is an ordinary polynomial, and is stored and evaluated as one.
"""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.slices import Slice
from algorithms.svm.kernels import LinearKernel, PolynomialKernel, row_blocks


class Monomials:
    """All products of `degree` factors from (1, u₁, …, u_d). The first is the constant 1."""

    def __init__(self, n_features: int, degree: int) -> None:
        self.degree = degree
        self._products = list(combinations_with_replacement(range(n_features + 1), degree))
        self.factors: Ints = np.array(self._products)  # (r, degree)
        repeats = [math.prod(map(math.factorial, Counter(row).values())) for row in self._products]
        self.weights: Floats = np.sqrt([math.factorial(degree) / count for count in repeats])

    def at(self, points: Floats) -> Floats:
        """Shape (r, n)."""
        variables = np.ones((points.shape[1] + 1, len(points)))
        variables[1:] = points.T
        if self.degree == 1:
            return variables
        values = np.empty((len(self.factors), len(points)))
        for part in row_blocks(len(points), self.factors.size, 2**18):
            values[:, part] = variables[:, part][self.factors].prod(axis=1)
        return values

    def substitute(self, forms: Floats) -> Floats:
        """Row k: monomial k of the variables `forms @ (1, u)`, multiplied out into monomials of u."""
        index = {row: position for position, row in enumerate(self._products)}
        lower = [row[1:] for row in self._products if row[0] == 0]  # with room for one more factor
        raised = [[index[tuple(sorted((*row, v)))] for row in lower] for v in range(len(forms))]
        result = np.zeros((len(index), len(index)))
        result[:, 0] = 1
        for factor in self.factors.T:
            so_far, result = result[:, : len(lower)], np.zeros_like(result)
            for variable, columns in enumerate(raised):
                result[:, columns] += so_far * forms[factor, variable, None]
        return result


@lru_cache(maxsize=32)
def monomials(n_features: int, degree: int) -> Monomials:
    return Monomials(n_features, degree)


@dataclass(frozen=True, eq=False)
class FeatureMap:
    """φ(x) = matrix @ monomials(u), where u = zoom (x − centre)."""

    terms: Monomials
    centre: Floats  # (d,)
    zoom: float  # a power of two near √γ, so that the monomials overflow no sooner than the kernel
    matrix: Floats  # (features, r)

    def relative(self, points: Floats) -> Floats:
        """φ(x) − φ(centre), shape (features, n). The bias absorbs the part that all points share."""
        return self.matrix[:, 1:] @ self.terms.at(self.zoom * (points - self.centre))[1:]

    def polynomial(self, w: Floats, value_at_centre: float) -> tuple["Polynomial", float]:
        """The function w·φ(x) + b that has this value at the centre, and its b."""
        coefficients = w @ self.matrix
        bias = value_at_centre - float(coefficients[0])
        coefficients[0] = value_at_centre
        return Polynomial(self.terms, self.centre, self.zoom, coefficients), bias


def feature_map(kernel: LinearKernel | PolynomialKernel, points: Floats) -> FeatureMap:
    """Features of the kernel that lose few digits on these points."""
    d = points.shape[1]
    columns = np.ascontiguousarray(points.T)
    low, high = columns.min(axis=1), columns.max(axis=1)
    middle = (low + high) / 2
    if isinstance(kernel, LinearKernel):
        matrix = np.eye(d, d + 1, 1)
        matrix[:, 0] = middle
        return FeatureMap(monomials(d, 1), middle, 1.0, matrix)

    terms = monomials(d, kernel.degree)
    far = np.abs(middle) > 0.75 * (high - low)
    centre = middle * far
    zoom = 2.0 ** round(math.log2(kernel.gamma) / 2)
    scales = np.array([math.sqrt(kernel.coef0)] + [math.sqrt(kernel.gamma) / zoom] * d)
    if far.any():
        forms = np.diag(scales)  # the entries of a, as linear forms in (1, u)
        forms[1:, 0] = math.sqrt(kernel.gamma) * centre
        narrowest_first = np.argsort(high - low) + 1
        _isolate_offset(forms, narrowest_first)
        matrix = terms.weights[:, None] * terms.substitute(forms)
        if kernel.coef0:
            _isolate_constant(matrix, terms, narrowest_first)
    else:
        matrix = np.diag(terms.weights * scales[terms.factors].prod(axis=1))
    return FeatureMap(terms, centre, zoom, matrix[matrix[:, 1:].any(axis=1)])


def _isolate_offset(forms: Floats, narrowest_first: Ints) -> None:
    """Rotate the entries of a, which leaves a·a' as it is, until the first holds the whole offset.

    Far from the origin, 1, x and x² are almost parallel, and what tells them apart is lost to rounding.
    The narrowest feature goes first, so that no wide feature swamps a narrow one.
    """
    for row in narrowest_first:
        if forms[row, 0]:
            _rotate_rows(forms, keep=0, clear=row, column=0)


def _isolate_constant(matrix: Floats, terms: Monomials, narrowest_first: Ints) -> None:
    """Rotate the features until the first is constant, as one combination of them must be.

    Left among the others, it would be a dependence that holds only to within rounding, and a large C would
    fit the rounding. In the order used here the matrix is triangular, so a cleared entry stays cleared.
    """
    rank = np.zeros(len(narrowest_first) + 1, dtype=int)
    rank[narrowest_first[::-1]] = np.arange(1, len(rank))
    for k in np.lexsort(np.sort(rank[terms.factors]).T[::-1])[1:]:
        if matrix[0, k]:
            _rotate_rows(matrix, keep=k, clear=0, column=k)


def _rotate_rows(matrix: Floats, keep: int, clear: int, column: int) -> None:
    """The plane rotation of two rows that makes matrix[clear, column] zero."""
    kept, cleared = matrix[[keep, clear]]
    length = math.hypot(kept[column], cleared[column])
    cos, sin = kept[column] / length, cleared[column] / length
    matrix[keep], matrix[clear] = cos * kept + sin * cleared, cos * cleared - sin * kept
    matrix[clear, column] = 0


@dataclass(frozen=True, eq=False)
class Polynomial:
    """f(x) = coefficients · monomials(zoom (x − centre))"""

    terms: Monomials
    centre: Floats
    zoom: float
    coefficients: Floats
    rounding = 0.0  # in the plane, points and grids go through the very same operations

    def at(self, points: Floats) -> Floats:
        values = np.empty(len(points))
        with np.errstate(over="ignore", invalid="ignore"):
            for rows in row_blocks(len(points), len(self.coefficients), 2**19):
                u = self.zoom * (points[rows] - self.centre)
                if len(self.centre) == 2:
                    _horner(self._powers_of_y(u[:, 0]), u[:, 1], values[rows])
                else:
                    values[rows] = self.coefficients @ self.terms.at(u)
        return values

    def on_grid(self, xs: Floats, ys: Floats, out: Floats) -> None:
        with np.errstate(over="ignore", invalid="ignore"):
            in_y = self._powers_of_y(self.zoom * (xs - self.centre[0]))
            for rows in row_blocks(len(ys), len(xs), 2**16):
                _horner(in_y, self.zoom * (ys[rows, None] - self.centre[1]), out[rows])

    def sliced(self, on: Slice) -> "Polynomial":
        """The factors that stand still join the coefficients."""
        terms, axis_of = monomials(2, self.terms.degree), on.axis_of
        constants = np.append(1.0, np.where(axis_of < 0, self.zoom * (on.through - self.centre), 1.0))
        variables = np.append(0, axis_of + 1)[self.terms.factors]
        table = np.zeros((terms.degree + 1,) * 2)
        with np.errstate(over="ignore", invalid="ignore"):
            parts = self.coefficients * constants[self.terms.factors].prod(axis=1)
            np.add.at(table, _powers(variables), parts)
        return Polynomial(terms, on.project(self.centre), self.zoom, table[_powers(terms.factors)])

    def _powers_of_y(self, x: Floats) -> Floats:
        """At each x, f is a polynomial in y. Its coefficients, shape (degree + 1, len(x))."""
        return _horner(self._table[:, :, None], x, np.empty((len(self._table), len(x))))

    @cached_property
    def _table(self) -> Floats:
        """[i, j] is the coefficient of xⁱ yʲ."""
        table = np.zeros((self.terms.degree + 1,) * 2)
        table[_powers(self.terms.factors)] = self.coefficients
        return table


def _powers(factors: Ints) -> tuple[Ints, Ints]:
    """The powers of x and of y in each monomial of the plane."""
    return (factors == 1).sum(axis=1), (factors == 2).sum(axis=1)


def _horner(coefficients: Floats, x: Floats, out: Floats) -> Floats:
    """Σ coefficients[k] xᵏ by Horner's rule."""
    np.multiply(coefficients[-1], x, out=out)
    for coefficient in coefficients[-2:0:-1]:
        out += coefficient
        out *= x
    out += coefficients[0]
    return out
