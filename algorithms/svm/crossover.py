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
from algorithms.svm.kernels import row_blocks
from algorithms.svm.optimality import EPSILON, relative_gap

FIRST_TRY = 1e-4  # the gap below which a guess is worth trying
LAST_TRY = 1e-17
MARGIN_TOLERANCE = 1e-9
SUM_ROUNDING = 1e4 * EPSILON  # a generous share of a sum's terms that rounding can explain
AT_BOUND = 1e-13


class Solution(NamedTuple):
    v: Floats
    shares: Floats  # (n,) α / C


def solve_exactly(A: Floats, penalty: Floats, caps: Floats, carefully: bool) -> Solution:
    """Follow the central path until a guess is right; failing that, return the one with the least gap."""
    best = Solution(np.zeros(len(A)), np.zeros(A.shape[1]))
    least_gap, next_try = 1.0, FIRST_TRY
    iterate = None
    for iterate in central_path(A, penalty, caps, carefully):
        if not iterate.gap <= next_try:
            continue
        next_try, is_early = iterate.gap / 3, iterate.gap > 1e-7
        shares, free = _guess(iterate, caps)
        if is_early and np.count_nonzero(free) > len(A):
            continue
        solution, is_exact = _correct_guess(
            A, penalty, caps, Solution(iterate.v, shares), free, is_early and not carefully
        )
        if is_exact:
            return solution
        if not is_early:
            for rough in (solution, Solution(iterate.v.copy(), shares)):
                checkpoint()
                candidate = _rebalance(A, penalty, caps, rough)
                if (gap := _gap(A, penalty, caps, candidate)) < least_gap:
                    best, least_gap = candidate, gap
        if iterate.gap < LAST_TRY:
            break
    if least_gap > 1e-3 and iterate is not None and np.isfinite(iterate.v).all():
        return Solution(iterate.v, _guess(iterate, caps)[0])  # unproved, but this v is usually good
    return best


def _correct_guess(
    A: Floats, penalty: Floats, caps: Floats, start: Solution, free: Bools, quickly: bool
) -> tuple[Solution, bool]:
    """Solve for the free points, change the sides of those that prove wrong, and say if all came right."""
    for _ in range(3 if quickly else 5):
        checkpoint()
        v, shares = solution = (_solve_directly if quickly else _solve_equalities)(A, penalty, start, free)
        outside = free & ((shares <= AT_BOUND * shares.max()) | (shares >= (1 - AT_BOUND) * caps))
        np.copyto(shares, caps * (shares > caps / 2), where=outside)
        excess = v @ A - 1
        wrong = np.where(excess > 0, shares > 0, shares < caps) & ~(np.abs(excess) <= MARGIN_TOLERANCE)
        if not wrong.any():
            checkpoint()
            rounding = SUM_ROUNDING * (np.abs(A) @ shares + penalty * np.abs(v))
            if (np.abs(A @ shares - penalty * v) <= rounding).all():
                return solution, True
        next_free = free & ~outside
        if wrong.any():
            next_free[(np.abs(excess) * wrong).argmax()] = True  # freeing several at once tends to overshoot
        if np.array_equal(next_free, free) or np.count_nonzero(wrong) > 2 * len(A):
            break
        start, free = Solution(start.v, shares), next_free
    return solution, False


def imbalance_cost(A: Floats, penalty: Floats, solution: Solution) -> float:
    """What the duality gap, divided by C, gains because w is not exactly Σ αᵢ yᵢ φ(xᵢ).

    That is half the squared difference. But a difference as small as the rounding of the sum is the work of
    the last digits of α and φ; provided the features are far from parallel, it has only a first-order effect.
    """
    v, shares = solution
    difference = np.abs(A @ shares - penalty * v)
    is_rounding = (difference <= SUM_ROUNDING * (np.abs(A) @ shares)) | (penalty == 0)
    return float(np.where(is_rounding, difference * np.abs(v), difference**2 / (2 * penalty)).sum())


def _gap(A: Floats, penalty: Floats, caps: Floats, solution: Solution) -> float:
    v, shares = solution
    return relative_gap(
        shares, v @ A, 1.0, caps, float(v @ (penalty * v)), imbalance_cost(A, penalty, solution)
    )


def _guess(iterate: Iterate, caps: Floats) -> tuple[Floats, Bools]:
    """Of a share and its slack, whose product tends to 0, the smaller is taken to be the zero."""
    (share, headroom), (room, slack) = iterate.shares, iterate.slacks
    inactive, bounded = share < room * share.max(), headroom < slack
    shares = np.where(inactive, 0.0, np.where(bounded, caps, np.minimum(share, caps)))
    return shares, ~(inactive | bounded)


def _solve_directly(A: Floats, penalty: Floats, start: Solution, free: Bools) -> Solution:
    """`_solve_equalities` as one linear system, for the usual case of a few independent free points."""
    on_margin, r = A[:, free], len(A)
    size = r + on_margin.shape[1]
    system = np.zeros((size, size))
    system.flat[: r * size : size + 1] = penalty
    system[:r, r:], system[r:, :r] = -on_margin, on_margin.T
    errors = np.concatenate([A.dot(start.shares) - penalty * start.v, 1 - start.v.dot(on_margin)])
    try:
        change = np.linalg.solve(system, errors)
    except np.linalg.LinAlgError:
        return _solve_equalities(A, penalty, start, free)
    shares = start.shares.copy()
    shares[free] += change[r:]
    return Solution(start.v + change[:r], shares)


def _solve_equalities(A: Floats, penalty: Floats, start: Solution, free: Bools) -> Solution:
    """The solution nearest `start` in which the free points have margin 1 and penalty * v = A @ shares.

    The SVD splits v into directions that the free points fix and loose ones that only the penalty does.
    It also copes with free points that repeat each other, as duplicates and collinear points do.
    """
    # A feature that the penalty makes too dear to use must not count as a way to fix a margin.
    scale = 1 / np.sqrt(1 + penalty / (1e3 * start.shares.max() + 1e-50))
    on_margin = A[:, free]
    left, sizes, right = _svd(on_margin * scale[:, None])
    left *= scale[:, None]
    rank = np.count_nonzero(sizes > 1e-13 * sizes[:1])
    inverse = (left[:, :rank] / sizes[:rank]) @ right[:rank]
    v = start.v + inverse @ (1 - start.v @ on_margin)
    shares = np.where(free, 0.0, start.shares)
    pull = A @ shares
    if rank < len(v):
        v += _settle_loose(left[:, rank:], penalty, scale, pull - penalty * v)
    free_shares = start.shares[free]
    for _ in range(2):  # the second pass removes the rounding of the first
        free_shares += (penalty * v - pull - on_margin @ free_shares) @ inverse
    shares[free] = free_shares
    return Solution(v, shares)


def _svd(wide: Floats) -> tuple[Floats, Floats, Floats]:
    """An SVD with a square left factor, a strip of columns at a time where there are very many."""
    if wide.size <= 2**16:
        return np.linalg.svd(wide, full_matrices=wide.shape[1] < len(wide))
    triangle: Floats = np.empty((0, len(wide)))
    for part in row_blocks(wide.shape[1], len(wide), 2**17):
        triangle = _triangle(np.vstack([triangle, wide[:, part].T]))
    left, sizes, _ = np.linalg.svd(triangle.T)
    return left, sizes, (left[:, : len(sizes)] / (sizes + 1e-300)).T @ wide


def _triangle(matrix: Floats) -> Floats:
    """The R of a QR factorisation."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def _settle_loose(loose: Floats, penalty: Floats, scale: Floats, force: Floats) -> Floats:
    """The move along the loose directions after which the penalty balances the force."""
    if loose.shape[1] > 1:
        # Penalties differ hugely. In echelon form, the large ones do not touch the later directions.
        order = np.argsort(-penalty)
        echelon = _triangle((loose / scale[:, None])[order].T)
        loose = echelon.T[np.argsort(order)] * scale[:, None]
    stiffness = penalty @ loose**2
    loose = loose[:, stiffness > 0] / np.sqrt(stiffness[stiffness > 0])
    matrix = (loose.T * penalty) @ loose + 1e-15 * np.eye(loose.shape[1])
    return loose @ np.linalg.solve(matrix, force @ loose)


def _rebalance(A: Floats, penalty: Floats, caps: Floats, solution: Solution) -> Solution:
    """Keep v, and adjust the free shares to lower `imbalance_cost`. Those near a bound move least."""
    v, shares = solution.v, solution.shares.copy()
    free = (shares > 0) & (shares < caps)
    affordable = SUM_ROUNDING * (np.abs(A) @ shares) + 1e-6 * np.sqrt(penalty * shares.sum()) + 1e-300
    room = np.minimum(shares, caps - shares)[free]
    system = A[:, free] * room / affordable[:, None]
    if not free.any() or not np.isfinite(system).all():
        return solution
    left, sizes, right = _svd(system)
    wanted = ((penalty * v - A @ shares) / affordable) @ left[:, : len(sizes)]
    shares[free] += room * ((wanted * sizes / (sizes**2 + 1)) @ right)
    return Solution(v, shares.clip(0, caps))
