"""A sparse choice among the α that are equally good.

When w = 0, every point of the larger class lies on the margin, and any α with Σ αᵢ yᵢ φ(xᵢ) = 0 and
Σ αᵢ yᵢ = 0 is optimal. An interior-point method ends in the middle of that set, where no α is 0. At a
vertex of it, no more α lie strictly between their bounds than there are equations (Carathéodory).
"""

import numpy as np

from algorithms.arrays import Floats
from algorithms.control import checkpoint
from algorithms.svm.crossover import AT_BOUND
from algorithms.svm.kernels import row_blocks


def to_vertex(A: Floats, shares: Floats) -> Floats:
    """Shares in [0, 1] with the same A @ shares, of which at most rank(A) are neither 0 nor 1."""
    shares = shares.copy()
    directions = np.linalg.svd(np.asarray(np.linalg.qr(A.T, mode="r")).T)[0]
    exactly_redundant = np.abs(directions.T @ A).max(axis=1) < AT_BOUND
    equations = directions[:, ~exactly_redundant].T @ A
    rank = len(equations)
    while len(free := np.flatnonzero((shares > 0) & (shares < 1))) > rank:
        # Each round halves the free points, in many small groups at once.
        size = min(2 * rank, len(free))
        groups = free[: len(free) // size * size].reshape(-1, size)
        for part in row_blocks(len(groups), size * size, 2**18):
            rows = groups[part]
            moves = np.linalg.qr(equations.T[rows], mode="complete")[0][:, :, rank:]
            shares[rows] = _use_up(moves, shares[rows])
    return shares


def _use_up(moves: Floats, shares: Floats) -> Floats:
    """Spend each move (groups, points, moves) on taking one share (groups, points) to a bound."""
    group = np.arange(len(shares))
    while moves.shape[2]:
        checkpoint()
        # Of a move's two directions, take the one in which a share reaches 0 sooner.
        move = moves[:, :, 0]
        move = move * -np.sign(move[group, (np.abs(move) / (shares + AT_BOUND)).argmax(axis=1), None])
        room = np.where(move > 0, 1 - shares, shares)
        steps = np.divide(room, np.abs(move), out=np.full_like(room, np.inf), where=move != 0)
        stopped = steps.argmin(axis=1)
        shares = shares + steps[group, stopped, None] * move
        shares = np.where(np.minimum(shares, 1 - shares) < 100 * AT_BOUND, shares.round().clip(0, 1), shares)
        # Gaussian elimination, so that the remaining moves leave that share where it is.
        effects = moves[group, stopped]
        pivot = np.abs(effects).argmax(axis=1)
        spent = moves[group, :, pivot] / effects[group, pivot, None]
        moves = moves - spent[:, :, None] * effects[:, None, :]
        moves[group, :, pivot] = moves[:, :, -1]
        moves = moves[:, :, :-1]
    return shares
