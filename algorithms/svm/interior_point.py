"""A primal-dual interior-point method (Mehrotra's predictor and corrector) for explicit features.

Let column i of A be yᵢ (φ(xᵢ), 1) and v = (w, b), so that the margins are v @ A. With the shares
a = α / C, the KKT conditions are

    penalty * v = A a           penalty is 1/C for each weight, and 0 for the bias
    v @ A − 1 = s − ξ           s is the room beyond the margin, ξ the slack
    a s = 0,  (1 − a) ξ = 0     and a, 1 − a, s, ξ ≥ 0.

The method puts μ in place of the two zeros and follows Newton's method while μ shrinks. Each step
solves a system the size of v, so the cost grows linearly with n and hardly depends on C.

With class weights, C is that of the lighter class, and a point's *cap* takes the place of the 1 in 1 − a.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats
from algorithms.control import checkpoint
from algorithms.svm.kernels import row_blocks

MAX_STEPS = 400
LARGEST_QR = 2**18  # values; a larger factorisation would take too long to cancel
FIRST_SHARE = 0.15  # most points end at α = 0
TO_BOUNDARY = 0.995  # how much of the way to the nearest bound a step may go


class Iterate(NamedTuple):
    v: Floats
    shares: Floats  # (2, n): a and 1 − a, stored apart so that either can be tiny
    slacks: Floats  # (2, n): s and ξ
    gap: float  # the method's own estimate of the relative duality gap


# (pull (n,), imbalance (r,)) -> (Δv, Δa), where Δa = weights (pull − Δv @ A), penalty Δv − A Δa = imbalance
Solver = Callable[[Floats, Floats], tuple[Floats, Floats]]


def central_path(A: Floats, penalty: Floats, caps: Floats, carefully: bool) -> Iterator[Iterate]:
    """Ever better solutions, until rounding allows no more. Each overwrites the arrays of the last."""
    size, n = A.shape
    prepare = _orthogonal_solver if carefully and A.size <= LARGEST_QR else _normal_solver
    v = np.zeros(size)
    state, change = np.empty((2, 4, n))
    shares, slacks = state[:2], state[2:]
    share_change, slack_change = change[:2], change[2:]
    shares[0], shares[1], slacks[0], slacks[1] = FIRST_SHARE, caps - FIRST_SHARE, 1.0, 1 / caps
    gap, is_stuck = float(n), False

    def newton(wanted: Floats) -> tuple[Floats, float]:
        """Fill `change` so that shares * slacks moves by shares * wanted; return Δv and the longest step."""
        dv, da = solve(wanted[0] - wanted[1] - margin_error, imbalance)
        share_change[0] = da
        np.negative(da, out=share_change[1])
        np.subtract(wanted, ratios * share_change, out=slack_change)
        growth = change / state
        return dv, 1 / max(1e-9, -growth.item(growth.argmin()))

    for count in range(MAX_STEPS):
        checkpoint()
        margin_error = v.dot(A) + slacks[1] - slacks[0] - 1
        imbalance = A.dot(shares[0]) - penalty * v
        ratios = slacks / shares
        try:
            solve = prepare(A, 1 / (ratios[0] + ratios[1]), penalty)
            if is_stuck:  # the bold steps below can go round in a circle; a cautious one breaks it
                dv, step = newton(0.3 * gap / (2 * n) / shares - slacks)
                step *= 0.9
            else:
                # Predict by aiming at μ = 0. How far that gets sets the real aim; its error, the correction.
                step = min(1.0, newton(-slacks)[1])
                overshoot = share_change * slack_change
                predicted = (1 - step) * gap + step * step * float(overshoot.sum())
                mu = min(1.0, predicted / gap) ** 3 * gap / (2 * n)
                checkpoint()
                dv, step = newton((mu - overshoot) / shares - slacks)
        except np.linalg.LinAlgError:
            return
        step = min(1.0, TO_BOUNDARY * step)
        v += step * dv
        state += step * change
        gap, previous_gap = float(np.vdot(shares, slacks)), gap
        if not 1e-290 < gap < np.inf:
            return
        is_stuck = count > 5 and gap > previous_gap and not is_stuck
        yield Iterate(v, shares, slacks, gap / float(v.dot(penalty * v) / 2 + (caps * slacks[1]).sum()))


def _normal_solver(A: Floats, weights: Floats, penalty: Floats) -> Solver:
    """Through the matrix A diag(weights) Aᵀ + diag(penalty), which is quick."""
    if A.size <= 2**17:
        matrix = (A * weights).dot(A.T)
    else:
        matrix = np.zeros((len(A), len(A)))
        for part in row_blocks(len(weights), len(A), 2**16):
            scaled = A[:, part] * np.sqrt(weights[part])
            matrix += scaled @ scaled.T
    diagonal = matrix.reshape(-1)[:: len(A) + 1]
    diagonal *= 1 + 1e-15
    diagonal += penalty
    inverse = np.linalg.inv(matrix)

    def solve(pull: Floats, imbalance: Floats) -> tuple[Floats, Floats]:
        dv = inverse.dot(A.dot(weights * pull) + imbalance)
        return dv, weights * (pull - dv.dot(A))

    return solve


def _orthogonal_solver(A: Floats, weights: Floats, penalty: Floats) -> Solver:
    """Through a QR factorisation of that matrix's square root, which loses half as many digits."""
    roots = np.sqrt(weights)
    Q, R = np.linalg.qr(np.vstack([(A * roots).T, np.diag(np.sqrt(penalty))]))
    Q, inverse = Q[: len(weights)], np.linalg.inv(R)

    def solve(pull: Floats, imbalance: Floats) -> tuple[Floats, Floats]:
        coordinates = (roots * pull) @ Q + imbalance @ inverse
        return inverse @ coordinates, roots * (roots * pull - Q @ coordinates)

    return solve
