"""Fits the linear and polynomial kernels through their explicit features."""

import math
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats
from algorithms.control import MEMORY_LIMIT, checkpoint
from algorithms.errors import NotSeparableError
from algorithms.svm.crossover import Solution, imbalance_cost, solve_exactly
from algorithms.svm.kernels import LinearKernel, PolynomialKernel, RBFKernel
from algorithms.svm.machine import BinaryMachine, Problem
from algorithms.svm.optimality import EPSILON, FLAT, midpoint_bias, relative_gap, snap_to_bounds
from algorithms.svm.polynomial import FeatureMap, feature_map
from algorithms.svm.separability import separating_function
from algorithms.svm.vertex import to_vertex
from algorithms.svm.whitening import Whitening

MAX_FEATURES = 300
COPIES = 6  # arrays the size of the features that exist at once
MILD = 1e9  # while C ‖φ‖² is below this, the penalty is not lost to rounding beside the features


class _Solution(NamedTuple):
    w: Floats
    offset: float  # f = w @ features + offset
    alpha: Floats
    mismatch: float  # what the duality gap gains because w is not exactly Σ αᵢ yᵢ φ(xᵢ)


def has_few_features(problem: Problem) -> bool:
    kernel, (n, d) = problem.kernel, problem.points.shape
    if isinstance(kernel, RBFKernel):
        return False
    degree = kernel.degree if isinstance(kernel, PolynomialKernel) else 1
    count = math.comb(d + degree, d)
    return count <= MAX_FEATURES and degree <= 30 and 8 * COPIES * count * n <= MEMORY_LIMIT


def fit_with_features(problem: Problem) -> BinaryMachine:
    assert not isinstance(problem.kernel, RBFKernel)
    # Overflow in a hopeless problem ends as a large duality gap, which is how it is reported.
    with np.errstate(all="ignore"):
        mapping = feature_map(problem.kernel, problem.points)
        features = mapping.relative(problem.points)  # (r, n)
        if problem.bounds.min() * float(np.vdot(features, features)) < MILD * len(problem.signs):
            solution = _solve(features, problem, problem.C, whitened=False)
            machine = _machine(problem, mapping, features, solution)
            if machine.converged:
                return machine
        return _fit_whitened(problem, mapping, features)


def _fit_whitened(problem: Problem, mapping: FeatureMap, features: Floats) -> BinaryMachine:
    """The slower way, for features that are huge or nearly parallel, and for a hard margin."""
    whitening = Whitening(features)
    C = problem.C
    if math.isinf(C):
        separator = separating_function(whitening.basis, problem.signs)
        if separator is None:
            raise NotSeparableError(mapping.terms.degree)
        # Σα = ‖w‖² for a hard margin, and no separator is shorter than the best: no α reaches this C.
        C = 2 * whitening.norm_squared(separator)
    checkpoint()
    rotated = whitening.features()
    w, offset, alpha, mismatch = _solve(rotated, problem, C, whitened=True)
    if len(rotated) < _generic_rank(problem, mapping):
        mismatch += (whitening.discarded * float(np.linalg.norm(alpha))) ** 2 / 2
    w = whitening.restore(w)
    offset -= float(w @ whitening.mean)
    return _machine(problem, mapping, features, _Solution(w, offset, alpha, mismatch))


def _generic_rank(problem: Problem, mapping: FeatureMap) -> int:
    """How many features can be independent on these points. Any beyond that are exactly redundant."""
    varying = np.count_nonzero(np.ptp(problem.points, axis=0))
    monomials = math.comb(varying + mapping.terms.degree, varying) - 1
    return min(monomials, len(mapping.matrix), len(np.unique(problem.points, axis=0)) - 1)


def _solve(features: Floats, problem: Problem, C: float, whitened: bool) -> _Solution:
    """Scale each feature to ±1, which moves its size into its penalty, and solve."""
    signs, bounds, lightest = problem.signs, C * problem.costs, float(problem.costs.min())
    # The two classes have equal Σα, so no share reaches n, and a larger cap would only cost digits.
    C, caps = C * lightest, np.minimum(problem.costs / lightest, len(signs))
    checkpoint()
    A = np.ones((len(features) + 1, len(signs)))
    A[:-1] = features
    sizes = np.abs(A).max(axis=1)
    sizes[sizes == 0] = 1
    checkpoint()
    A *= signs
    A /= sizes[:, None]
    penalty = np.minimum(1 / (C * sizes**2), 1e250)
    penalty[-1] = 0
    solution = solve_exactly(A, penalty, caps, carefully=whitened)
    if (sparse := _cancelling_shares(A, caps, solution)) is not None:
        # The points short of α = C all belong to the larger class, on whose margin the constant f lies.
        solution = Solution(np.append(np.zeros(len(features)), np.sign(signs[sparse < caps].sum())), sparse)
    v, shares = solution
    if caps.max() > 1:
        shares = snap_to_bounds(shares, caps)
    w, offset, alpha = v[:-1] / sizes[:-1], float(v[-1]), np.where(shares == caps, bounds, C * shares)
    if not (shares * (caps - shares)).any() and abs(shares @ signs) < 1e-12 * shares.sum() and alpha.any():
        # Where the classes cancel along a feature, its weight is 0 and rounding must not tilt the boundary.
        w[np.abs(v[:-1]) < np.minimum(1e-10, 8 * EPSILON * shares.sum() / penalty[:-1])] = 0
        offset = midpoint_bias(alpha, signs, w @ features)
    if whitened:
        return _Solution(w, offset, alpha, C * imbalance_cost(A, penalty, solution))
    difference = features @ (alpha * signs) - w
    return _Solution(w, offset, alpha, float(difference @ difference) / 2)


def _cancelling_shares(A: Floats, caps: Floats, solution: Solution) -> Floats | None:
    """Sparse optimal α / C if w = 0, where the terms of Σ αᵢ yᵢ φ(xᵢ) cancel. Otherwise None."""

    def is_flat(v: Floats) -> bool:
        return bool(np.abs(v[:-1] @ A[:-1]).max() < FLAT)

    def cancel(shares: Floats) -> bool:
        return bool(shares.any() and (np.abs(A @ shares) <= FLAT * (np.abs(A) @ shares)).all())

    if is_flat(solution.v) and not cancel(solution.shares):
        # A tiny C flattens any f. But w = 0 is optimal at every C or at none, so ask at a moderate one.
        solution = solve_exactly(A, np.append(np.ones(len(A) - 1), 0.0), caps, carefully=False)
    if not (is_flat(solution.v) and cancel(solution.shares)):
        return None
    return caps * to_vertex(A * caps, solution.shares / caps)


def _machine(problem: Problem, mapping: FeatureMap, features: Floats, solution: _Solution) -> BinaryMachine:
    w, offset, alpha, mismatch = solution
    checkpoint()
    scores = w @ features + offset
    norm_squared = float(w @ w)
    rounding = EPSILON * float(np.abs(w) @ (np.abs(features) @ alpha))
    doubt = mismatch + rounding + abs(float(alpha @ problem.signs)) * (1 + abs(offset))
    function, bias = mapping.polynomial(w, offset)
    return BinaryMachine(
        **vars(problem),
        alpha=alpha,
        bias=bias,
        scores=scores,
        norm_squared=norm_squared,
        weights=w if isinstance(problem.kernel, LinearKernel) else None,
        duality_gap=relative_gap(
            alpha, scores * problem.signs, problem.C, problem.costs, norm_squared, doubt
        ),
        function=function,
    )
