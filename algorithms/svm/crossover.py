"""From a nearly optimal interior point to the exact solution.

An interior-point method never reaches α = 0 or α = C, but it soon shows which points are heading
there. Once that is known the KKT conditions are linear equations, and the answer shows whether the
guess was right. The notation is that of `interior_point`.
"""

from typing import NamedTuple

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.control import checkpoint
from algorithms.svm.interior_point import Iterate, central_path
from algorithms.svm.optimality import EPSILON

FIRST_TRY = 1e-3  # the gap below which a guess is worth trying
LAST_TRY = 1e-15
MARGIN_TOLERANCE = 1e-9
GUESSES = 3


class Vertex(NamedTuple):
    v: Floats
    shares: Floats  # (n,) α / C
    error: float  # the largest violation of a KKT condition


def solve_exactly(A: Floats, penalty: Floats) -> Vertex:
    """Follow the central path until a guess is right; failing that, return the best one."""
    best, next_try = None, FIRST_TRY
    iterate = Iterate(np.zeros(len(A)), np.full((2, A.shape[1]), 0.5), np.ones((2, A.shape[1])), 1.0)
    for iterate in central_path(A, penalty):
        if iterate.gap <= next_try:
            vertex = _cross_over(A, penalty, iterate, give_up_early=iterate.gap > 1e-7)
            if vertex is not None and (best is None or vertex.error < best.error):
                best = vertex
            if (best is not None and best.error <= MARGIN_TOLERANCE) or iterate.gap < LAST_TRY:
                break
            next_try = iterate.gap / 3
    if best is None or best.error > 1e-4:
        shares, _ = _guess(iterate)
        return Vertex(iterate.v, shares, np.inf)
    return best


def _guess(iterate: Iterate) -> tuple[Floats, Bools]:
    """Of a share and its slack, whose product tends to 0, the smaller is taken to be the zero."""
    (share, headroom), (room, slack) = iterate.shares, iterate.slacks
    inactive, bounded = share < room * share.max(), headroom < slack
    shares = np.where(inactive, 0.0, np.where(bounded, 1.0, np.minimum(share, 1.0)))
    return shares, ~(inactive | bounded)


def _cross_over(A: Floats, penalty: Floats, iterate: Iterate, give_up_early: bool) -> Vertex | None:
    shares, free = _guess(iterate)
    if give_up_early and np.count_nonzero(free) > len(A) + 1:
        return None
    best = None
    for _ in range(GUESSES):
        checkpoint()
        v, shares = _solve_equalities(A, penalty, iterate.v, shares, free)
        # A share within rounding of its bound is at the bound.
        tiny = 1e-13 * shares.max()
        outside = free & ((shares <= tiny) | (shares >= 1 - 1e-13))
        shares[outside] = shares[outside] > 0.5
        excess = v @ A - 1
        violation = np.maximum(excess * (shares > 0), -excess * (shares < 1))
        unbalanced = np.abs(A @ shares - penalty * v) / (
            np.abs(A) @ shares + EPSILON * penalty * np.abs(v) + 1e-300
        )
        error = max(float(violation.max()), 1e3 * float(unbalanced.max()))
        if best is None or error < best.error:
            best = Vertex(v, shares, error)
        if error <= MARGIN_TOLERANCE:
            break
        free = (free & ~outside) | (violation > MARGIN_TOLERANCE)
        if give_up_early and np.count_nonzero(free) > len(A) + 1:
            break
    return best


def _solve_equalities(
    A: Floats, penalty: Floats, v: Floats, shares: Floats, free: Bools
) -> tuple[Floats, Floats]:
    """The nearest v and shares for which the free points have margin 1 and penalty * v = A @ shares.

    The SVD splits v into directions that the free points fix and directions that only the penalty does.
    It also copes with free points that repeat each other, as duplicates and collinear points do.
    """
    shares = shares.copy()
    on_margin = A[:, free]
    left, sizes, right = np.linalg.svd(on_margin, full_matrices=on_margin.shape[1] < len(A))
    rank = np.count_nonzero(sizes > 1e-13 * sizes[:1])
    inverse = (left[:, :rank] / sizes[:rank]) @ right[:rank]
    loose = left[:, rank:]
    v = v + inverse @ (1 - v @ on_margin)
    pull = A @ shares
    if loose.size:
        v += loose @ np.linalg.lstsq((loose.T * penalty) @ loose, (pull - penalty * v) @ loose)[0]
    shares[free] += (penalty * v - pull) @ inverse
    return v, shares
