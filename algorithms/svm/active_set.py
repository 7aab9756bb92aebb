"""An active-set method that solves the dual problem exactly, given its kernel matrix.

In terms of βᵢ = αᵢ yᵢ the dual is

    minimise ½ βᵀKβ − y·β    subject to    Σβ = 0  and  low ≤ β ≤ high.

A point's *residual* is yᵢ − (Kβ)ᵢ: the negative gradient, and the bias that would put it exactly on its
margin. The KKT conditions say that all free points (those strictly between their bounds) have the same
residual b, that a β whose residual is above b cannot rise, and that one whose residual is below cannot fall.

Each pivot moves the free β straight towards equal residuals. If one meets a bound first, it is fixed there.
If they arrive, the fixed point that most violates its condition is set free.
"""

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.control import checkpoint
from algorithms.svm.free_set import FreeSet

REFINEMENTS = 4  # steps in a row that may be spent on rounding error alone


def pivot_to_optimum(
    gram: Floats, beta: Floats, residuals: Floats, low: Floats, high: Floats, tolerance: float, pivots: int
) -> int:
    """Update `beta` and `residuals` in place until none is off by `tolerance`; return the pivots taken."""
    # +1 where a fixed β can only rise, −1 where it can only fall, 0 where it is free.
    way = (beta < high).astype(np.float64) - (beta > low)
    free = FreeSet(gram, (way == 0).nonzero()[0], max(gram.diagonal().tolist()) or 1.0)
    refinements = 0
    for taken in range(1, pivots + 1):
        checkpoint()
        if free.size == 0:
            first = int(np.where(way == way.max(), way * residuals, -np.inf).argmax())
            free.add(first)
            way[first] = 0
        members = free.members
        if free.size > 1:
            step = free.newton_step(residuals[members])
            old = beta[members]
            limits = np.where(step > 0, high[members], low[members])
            overrun = np.abs(step) / (np.abs(limits - old) + 1e-200)
            first = int(overrun.argmax())
            blocked = overrun[first] > 1
            if blocked:
                step /= overrun[first]
            beta[members] = old + step
            residuals -= _combine_rows(gram, members, step)
            if blocked:
                beta[members[first]] = limits[first]
                way[members[first]] = -1 if step[first] > 0 else 1
                free.remove(first)
                refinements = 0
                continue

        disagreement = residuals - residuals[members[0]]
        violation = disagreement * way
        worst = int(violation.argmax())
        error = np.abs(disagreement[members]).max()
        if violation[worst] > max(tolerance, 2 * error):
            free.add(worst)
            way[worst] = 0
        elif error <= tolerance or refinements == REFINEMENTS:
            return taken
        else:
            refinements += 1
    return pivots


def _combine_rows(gram: Floats, rows: Ints, weights: Floats) -> Floats:
    """weights @ gram[rows], without copying the rows where they are most of the matrix."""
    if 4 * len(rows) < len(gram) or len(gram) < 64:
        return weights @ gram.take(rows, axis=0)
    spread = np.zeros(len(gram))
    spread[rows] = weights
    return spread @ gram
