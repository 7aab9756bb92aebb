"""The SVM's optimum on a small problem, with or without the demand that it give a user's answers."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from algorithms.control import checkpoint
from playground.core.rubric import Run

Gram = Callable[[Floats, Floats], Floats]
FREE = 1e3  # added to the kernel, this is a bias that costs next to nothing; 1 is one that costs as a weight
HARD = 1e4  # as C


@dataclass(frozen=True)
class Optimum:
    objective: float
    scores: Floats  # w·φ(x) at the queries
    bias: float
    alpha: Floats

    @classmethod
    def of(cls, run: Run, gram: Gram, C: float, bias: float = FREE, obeying: bool = False) -> "Optimum":
        """With `obeying`, each answer is one more constraint: a point with a margin of 0 and no slack."""
        C, count, wanted = min(C, HARD), len(run.y), 2.0 * run.answers - 1
        points, signs = run.X, 2.0 * run.y - 1
        for _ in range(12):
            checkpoint()
            margins = np.arange(len(signs)) < count
            Q = (gram(points, points) + bias) * np.outer(signs, signs)
            alpha = _box_qp(Q, margins.astype(np.float64), np.where(margins, C, 100 * C))
            scores, b = gram(run.queries, points) @ (alpha * signs), bias * float(alpha @ signs)
            room = wanted * (scores + b)
            broken = [index for index in room.argsort()[:8] if room[index] < -1e-4 * abs(room).max()]
            if not (obeying and broken):
                break
            points, signs = np.vstack([points, run.queries[broken]]), np.append(signs, wanted[broken])
        return cls(float(alpha[:count].sum() - alpha @ Q @ alpha / 2), scores, b, alpha[:count])


def _box_qp(Q: Floats, linear: Floats, upper: Floats) -> Floats:
    """Minimises ½ αᵀQα − linear·α for 0 ≤ α ≤ upper, by a primal-dual interior-point method."""
    alpha = np.minimum(upper / 2, 1.0)
    room, low, high = upper - alpha, np.ones(len(Q)), np.ones(len(Q))
    for _ in range(60):
        gradient, gap = Q @ alpha - linear, (alpha @ low + room @ high) / (2 * len(Q))
        if gap < 1e-8 * alpha.mean() and abs(gradient - low + high).max() < 1e-4:
            break
        aim = gap / 8
        step = np.linalg.solve(
            Q + np.diag(low / alpha + high / room + 1e-9), aim / alpha - aim / room - gradient
        )
        now = np.array([alpha, room, low, high])
        moves = np.array([step, -step, (aim - low * step) / alpha - low, (aim + high * step) / room - high])
        alpha, room, low, high = now + moves / max(1, (-moves / now).max() / 0.99)
    return alpha


def shortfall(run: Run, gram: Gram, C: float, bias: float) -> float:
    """How far the best function that gives the user's answers is from the optimum, as a share.

    At a small C even a constant is near in value, so the share is of what can be gained on a constant.
    """
    best, theirs = run.remember(  # most settings ask about the same few values of C
        (gram, C, bias),
        lambda: [Optimum.of(run, gram, C, bias, obeying).objective for obeying in (False, True)],
    )
    constant = 2 * min(C, HARD) * np.bincount(run.y).min()
    return float((theirs - best) / max(min(best, constant - best), 1e-12))
