"""Turns an earlier solution into a start for a new problem.

Any β within its bounds with Σβ = 0 leads to the optimum, so a poor guess here costs only time.
"""

import math
from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.svm.dual import Start
from algorithms.svm.kernels import RBFKernel, kernel_sum
from algorithms.svm.machine import BinaryMachine, Problem
from algorithms.svm.optimality import EPSILON

CLEAR_OF_MARGIN = 1e-6


def still_optimal(problem: Problem, earlier: BinaryMachine) -> BinaryMachine | None:
    """The earlier solution, if nothing has changed or the one point that moved makes no difference."""
    if not _differs_only_in_places(problem, earlier):
        return None
    if problem.points.tobytes() == earlier.points.tobytes():
        same_rows = problem.rows.tobytes() == earlier.rows.tobytes()
        return earlier if same_rows else replace(earlier, rows=problem.rows)
    row, alpha = _dragged_row(problem, earlier), earlier.alpha
    if row is None or alpha[row] > 0 or not earlier.converged or not isinstance(problem.kernel, RBFKernel):
        return None
    # A point with α = 0 that stays outside its margin meets its KKT condition, and enters no other.
    # Unless some α is free, though, the bias is the middle of an interval that this point may limit.
    score = problem.kernel(problem.points[row : row + 1], problem.points)[0].dot(alpha * problem.signs)
    score += earlier.bias
    if score * problem.signs[row] < 1 + CLEAR_OF_MARGIN or not alpha.dot(alpha < problem.bounds):
        return None
    scores = earlier.scores.copy()
    scores[row] = score
    return replace(earlier, rows=problem.rows, points=problem.points, scores=scores)


def _differs_only_in_places(problem: Problem, earlier: Problem) -> bool:
    return (
        problem.points.shape == earlier.points.shape
        and (problem.kernel, problem.C) == (earlier.kernel, earlier.C)
        and problem.signs.tobytes() == earlier.signs.tobytes()
        and problem.costs.tobytes() == earlier.costs.tobytes()
    )


def _dragged_row(problem: Problem, earlier: Problem) -> int | None:
    """The row that has moved, if exactly one has."""
    moved = (problem.points != earlier.points).nonzero()[0]
    return int(moved[0]) if len(moved) and moved[0] == moved[-1] else None


def resume(problem: Problem, cap: float, scale: float, earlier: BinaryMachine | None) -> Start | None:
    """A start with |β| ≤ cap × cost, or None if `earlier` is of no use."""
    if (
        earlier is None
        or not earlier.converged
        or type(earlier.kernel) is not type(problem.kernel)
        or earlier.points.shape[1] != problem.points.shape[1]
    ):
        return None
    kernel, points, signs = problem.kernel, problem.points, problem.signs
    old_beta = earlier.alpha * earlier.signs
    if cap == earlier.C and _differs_only_in_places(problem, earlier):
        row = _dragged_row(problem, earlier)
        if row is not None:
            return _after_drag(problem, earlier, old_beta, row)

    source = _match_rows(problem, earlier)
    alpha = np.where(source >= 0, earlier.alpha[source], 0.0)
    # With a new C or new costs, points at the old bound go to the new one; the rest keep their proportion.
    levels = np.where(earlier.alpha == earlier.bounds, earlier.C, earlier.alpha / earlier.costs)
    largest, caps = float(levels.max()), cap * problem.costs
    factor = cap / largest if largest == earlier.C or largest > cap else 1.0
    if not 0.02 < factor < 50:
        return None
    was_bound = (source >= 0) & (levels[source] == (earlier.C if factor == 1 else largest))
    alpha = np.where(was_bound, caps, np.minimum(alpha * factor, caps))
    beta = _balance(alpha, signs) * signs

    # Where a point has stayed, correct its old sum for what changed; compute the other sums afresh.
    stayed = (source >= 0) & (points == earlier.points[source]).all(axis=1)
    change = -factor * old_beta
    change[source[stayed]] += beta[stayed]
    change[np.abs(change) <= EPSILON * factor * earlier.alpha] = 0
    changed, arrived, support = change.nonzero()[0], (~stayed).nonzero()[0], beta.nonzero()[0]
    if kernel == earlier.kernel and len(changed) + 2 * len(arrived) < len(support):
        centres = np.concatenate([earlier.points[changed], points[arrived]])
        weights = np.concatenate([change[changed], beta[arrived]])
        sums = factor * (earlier.scores[source] - earlier.bias) + kernel_sum(kernel, centres, weights, points)
        sums[arrived] = kernel_sum(kernel, points[support], beta[support], points[arrived])
        drift = factor * earlier.drift + EPSILON * scale * math.sqrt(beta.dot(beta))
    else:
        sums, drift = kernel_sum(kernel, points[support], beta[support], points), 0.0
    is_better_than_zero = beta @ signs > beta @ sums / 2
    return Start(beta, sums, drift) if is_better_than_zero else None


def _after_drag(problem: Problem, earlier: BinaryMachine, beta: Floats, row: int) -> Start:
    """The commonest case: one point has moved, and keeps its β."""
    points = problem.points
    before, after = problem.kernel(np.array([earlier.points[row], points[row]]), points)
    sums = earlier.scores - earlier.bias + beta[row] * (after - before)
    sums[row] = after.dot(beta)
    return Start(beta, sums, earlier.drift + EPSILON * abs(beta[row]) * after[row])


def _match_rows(problem: Problem, earlier: Problem) -> Ints:
    """For each row, the earlier row that it continues, or −1. No earlier row is used twice."""
    n = len(problem.signs)
    same_labels = np.array_equal(problem.signs, earlier.signs)
    if same_labels and np.array_equal(problem.points, earlier.points):
        return np.arange(n)
    new, old = _row_keys(problem), _row_keys(earlier)
    new_order, old_order = new.argsort(kind="stable"), old.argsort(kind="stable")
    new, old = new[new_order], old[old_order]
    # The k-th copy of a duplicated point continues the k-th earlier copy.
    place = old.searchsorted(new) + np.arange(n) - new.searchsorted(new)
    found = place < old.searchsorted(new, side="right")
    if same_labels and 2 * np.count_nonzero(found) < n:
        return np.arange(n)  # every point has moved, as when the data are standardised again
    source = np.full(n, -1)
    source[new_order[found]] = old_order[place[found]]
    return source


def _row_keys(problem: Problem) -> np.ndarray:
    """Each point and its label as one sortable value."""
    table = np.ascontiguousarray(np.column_stack([problem.points, problem.signs]))
    return table.view(f"V{8 * table.shape[1]}").ravel()


def _balance(alpha: Floats, signs: Floats) -> Floats:
    """Restore Σ αᵢ yᵢ = 0 by lowering α in the heavier class, smallest first."""
    surplus = float(alpha @ signs)
    if abs(surplus) > 4 * EPSILON * alpha.sum():
        heavy = np.flatnonzero((alpha > 0) & (signs * surplus > 0))
        heavy = heavy[alpha[heavy].argsort()]
        left = np.cumsum(alpha[heavy]) - abs(surplus)
        alpha[heavy] = np.clip(left, 0, alpha[heavy])
    return alpha
