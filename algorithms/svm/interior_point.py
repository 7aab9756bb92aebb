"""A primal-dual interior-point method (Mehrotra's predictor and corrector) for explicit features.

Let column i of A be yᵢ (φ(xᵢ), 1) and v = (w, b), so that the margins are v @ A. With the shares
a = α / C, the KKT conditions are

    penalty * v = A a           penalty is 1/C for each weight, and 0 for the bias
    v @ A − 1 = s − ξ           s is the room beyond the margin, ξ the slack
    a s = 0,  (1 − a) ξ = 0     and a, 1 − a, s, ξ ≥ 0.

The method puts μ in place of the two zeros and follows Newton's method while μ shrinks. Each step
solves a system the size of v, so the cost grows linearly with n and hardly depends on C.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats
from algorithms.control import checkpoint
from algorithms.svm.kernels import row_blocks

MAX_STEPS = 200
FIRST_SHARE = 0.15  # most points end at α = 0
TO_BOUNDARY = 0.995  # how much of the way to the nearest bound a step may go


class Iterate(NamedTuple):
    v: Floats
    shares: Floats  # (2, n): a and 1 − a, stored apart so that either can be tiny
    slacks: Floats  # (2, n): s and ξ
    gap: float  # the method's own estimate of the relative duality gap


def central_path(A: Floats, penalty: Floats) -> Iterator[Iterate]:
    """Ever better solutions, until rounding allows no more. Each overwrites the arrays of the last."""
    size, n = A.shape
    v = np.zeros(size)
    state, change = np.empty((2, 4, n))
    shares, slacks = state[:2], state[2:]
    share_change, slack_change = change[:2], change[2:]
    shares[0], shares[1], slacks[:] = FIRST_SHARE, 1 - FIRST_SHARE, 1.0
    gap = float(n)

    def newton(wanted: Floats) -> tuple[Floats, float]:
        """Fill `change` so that shares * slacks moves by shares * wanted; return Δv and the longest step."""
        pull = wanted[0] - wanted[1]
        pull -= margin_error
        pull *= weights
        dv = np.linalg.solve(matrix, A.dot(pull) + balance_error)
        pull -= dv.dot(A) * weights
        share_change[0] = pull
        np.negative(pull, out=share_change[1])
        np.subtract(wanted, ratios * share_change, out=slack_change)
        growth = change / state
        return dv, 1 / max(1e-9, -growth.item(growth.argmin()))

    for _ in range(MAX_STEPS):
        margin_error = v.dot(A) + slacks[1] - slacks[0] - 1
        balance_error = A.dot(shares[0]) - penalty * v
        ratios = slacks / shares
        weights = 1 / (ratios[0] + ratios[1])
        matrix = _weighted_gram(A, weights)
        diagonal = matrix.reshape(-1)[:: size + 1]
        diagonal *= 1 + 1e-15
        diagonal += penalty
        try:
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
        gap = float(np.vdot(shares, slacks))
        if not 1e-290 < gap < np.inf:
            return
        yield Iterate(v, shares, slacks, gap / float(v.dot(penalty * v) / 2 + slacks[1].sum()))


def _weighted_gram(A: Floats, weights: Floats) -> Floats:
    """A diag(weights) Aᵀ"""
    if A.size <= 2**17:
        return (A * weights) @ A.T
    total = np.zeros((len(A), len(A)))
    for part in row_blocks(len(weights), len(A), 2**16):
        scaled = A[:, part] * np.sqrt(weights[part])
        total += scaled @ scaled.T
    return total
