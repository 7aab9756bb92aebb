"""Minkowski distances:  d(a, b) = (Σ |aⱼ − bⱼ|ᵖ)^(1/p),  for p ≥ 1.

p = 1 is the Manhattan distance, p = 2 the Euclidean, and the limit p = ∞ is Chebyshev's, max |aⱼ − bⱼ|.

Every search and map decides with `length`, so all of them round alike and agree on every tie. Coordinates
are subtracted first: the quicker |a|² − 2a·b + |b|² loses the answer far from the origin.
"""

import math
from collections.abc import Callable
from functools import partial, reduce

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Floats
from algorithms.checks import as_points, require_number
from algorithms.control import checkpoint

# Coordinate differences: a list with one array a feature, or one array with the features on its last axis.
# NumPy is slow along a short last axis, so the list is the quick form for few features.
Gaps = list[Floats] | Floats

FEW_FEATURES = 16
BLOCK = 65_536  # numbers in a temporary array that stays in the processor's cache
SMALLEST_SUM, LARGEST_SUM = 1e-280, 1e280  # a sum of powers between these has lost nothing
LARGEST_PLAIN_P = 32  # above this, plain powers leave that range too often to be worth trying

# Two computed distances further apart than this are in the order of the true ones, with room to spare.
RELATIVE_ERROR, ABSOLUTE_ERROR = 1e-11, 1e-305
MANHATTAN_TIE = 1e-12  # far above the rounding of a sum, and well below RELATIVE_ERROR


def distances(A: ArrayLike, B: ArrayLike, p: float = 2.0) -> Floats:
    """The distance from each row of A to each row of B, shape (len(A), len(B))."""
    require_number("p", p, at_least=1, finite=False)
    first, second = as_points(A), as_points(B)
    if first.shape[1] != second.shape[1]:
        raise ValueError(f"A has {first.shape[1]} features, but B has {second.shape[1]}")
    return distance_table(first, arranged(second), float(p))


def distance_table(A: Floats, B: Floats, p: float) -> Floats:
    """`distances` for checked arrays, a block at a time."""
    pairs = max(1, BLOCK // (A.shape[1] if A.shape[1] > FEW_FEATURES else 1))
    if len(A) * len(B) <= pairs:
        return between(A[:, None], B, p)
    table = np.empty((len(A), len(B)))
    width = min(len(B), pairs)
    height = pairs // width
    for left in range(0, len(B), width):
        for top in range(0, len(A), height):
            checkpoint()
            rows, columns = slice(top, top + height), slice(left, left + width)
            table[rows, columns] = between(A[rows, None], B[columns], p)
    return table


def arranged(points: Floats) -> Floats:
    """The same points, in the memory order that `between` reads fastest."""
    return np.asarray(points, order="F" if points.shape[1] <= FEW_FEATURES else "C")


def between(A: Floats, B: Floats, p: float) -> Floats:
    """The distances between matching points of A (..., d) and B (..., d), which broadcast together."""
    if A.shape[-1] <= FEW_FEATURES:
        return length([A[..., j] - B[..., j] for j in range(A.shape[-1])], p)
    return length(np.subtract(A, B, order="C"), p)


def length(gaps: Gaps, p: float) -> Floats:
    """The p-norm of each vector of coordinate differences."""
    if p == 1:
        return _combine(np.add, np.abs, gaps)
    if p == math.inf:
        return _combine(np.maximum, np.abs, gaps)
    if p > LARGEST_PLAIN_P:
        return _rescaled_length(gaps, p)
    sums = _sum_of_powers(gaps, p)
    out_of_range = sums < SMALLEST_SUM
    if p > 2:  # the argument checks keep squares from overflowing
        out_of_range |= sums > LARGEST_SUM
    spoiled = np.flatnonzero(out_of_range)
    result = np.sqrt(sums, out=sums) if p == 2 else np.power(sums, 1 / p, out=sums)
    if len(spoiled):
        where = np.unravel_index(spoiled, result.shape)
        if isinstance(gaps, list):
            gaps = [np.broadcast_to(gap, result.shape)[where] for gap in gaps]
        else:
            gaps = gaps[where]
        result[where] = _rescaled_length(gaps, p)
    return result


def ranking(p: float, extent: float) -> Callable[[Gaps], Floats]:
    """A function in the order of `length`, for gaps up to `extent`. It skips the root where that is safe.

    Small powers may then underflow, but by less than `ABSOLUTE_ERROR`.
    """
    if 1 < p <= LARGEST_PLAIN_P and extent > 0 and p * (abs(math.log10(extent)) + 6) < 280:
        return partial(_sum_of_powers, p=p)
    return partial(length, p=p)


def tie_width(p: float) -> float:
    """The relative difference up to which two distances are equal.

    Two points on a diagonal are equally far, in the Manhattan distance, from whole regions of the plane.
    Their sums round differently from pixel to pixel, which must not pick the nearer one.
    """
    return MANHATTAN_TIE if p == 1 else 0.0


def just_above(distance: Floats) -> Floats:
    """A bound past which a computed distance is longer than `distance` for a better reason than rounding."""
    return distance * (1 + RELATIVE_ERROR) + ABSOLUTE_ERROR


def just_below(distance: Floats) -> Floats:
    """The counterpart of `just_above`, and stricter: a < just_below(b) implies just_above(a) < b."""
    return distance * (1 - 2 * RELATIVE_ERROR) - 2 * ABSOLUTE_ERROR


def _sum_of_powers(gaps: Gaps, p: float) -> Floats:
    if p == 2 and isinstance(gaps, list):
        return _combine(np.add, np.square, gaps)
    if p == 2:
        return np.einsum("...j,...j->...", gaps, gaps)
    with np.errstate(over="ignore"):
        return _combine(np.add, lambda gap: np.abs(gap) ** p, gaps)


def _rescaled_length(gaps: Gaps, p: float) -> Floats:
    """m · ‖gaps / m‖ with m the largest gap: the powers stay between 0 and 1, whatever p and the units."""
    largest = _combine(np.maximum, np.abs, gaps)
    unit = np.where(largest > 0, largest, 1.0)
    if not isinstance(gaps, list):
        unit = unit[..., None]
    negligible = 1e-30 ** (1 / p)  # a floor that changes no sum, and avoids the slowness of underflow
    sums = _combine(np.add, lambda gap: np.maximum(np.abs(gap) / unit, negligible) ** p, gaps)
    return largest * sums ** (1 / p)


def _combine(operation: np.ufunc, term: Callable[[Floats], Floats], gaps: Gaps) -> Floats:
    """The sum or the maximum, over the features, of term(gap)."""
    if isinstance(gaps, list):
        return reduce(operation, map(term, gaps))
    return operation.reduce(term(gaps), axis=-1)
