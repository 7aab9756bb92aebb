"""Fits a machine from kernel values alone: for the RBF kernel, and where features are too many to list."""

import math
from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.errors import NotSeparableError
from algorithms.svm.dual import Dual
from algorithms.svm.expansion import Expansion
from algorithms.svm.kernels import LinearKernel, RBFKernel
from algorithms.svm.machine import BinaryMachine, Problem
from algorithms.svm.optimality import EPSILON, FLAT, midpoint_bias, relative_gap, snap_to_bounds
from algorithms.svm.polynomial import Polynomial, monomials
from algorithms.svm.warm_start import resume
from algorithms.svm.working_sets import approach, finish, refuse_if_too_narrow

HARD_MARGIN_CAP = 1e8  # for α K(x, x): beyond it, rounding alone moves the scores by more than 1e-8
HARD_MARGIN_CEILING = 20  # a dual objective of this many caps is as hopeless, and is seen sooner
LARGEST_CAP = 1e100  # keeps sums of squares finite; a fit that reaches it has not converged
AT_BOUND = 1e-13
CANCELLED = 100 * EPSILON  # a sum this much smaller than its largest term is 0


def fit_with_kernel(problem: Problem, earlier: BinaryMachine | None) -> BinaryMachine:
    # Overflow in a hopeless problem ends as a large duality gap, which is how it is reported.
    with np.errstate(all="ignore"):
        return _fit_centred(problem) if isinstance(problem.kernel, LinearKernel) else _fit(problem, earlier)


def _fit(problem: Problem, earlier: BinaryMachine | None) -> BinaryMachine:
    is_rbf = isinstance(problem.kernel, RBFKernel)
    scale = 1.0 if is_rbf else float(problem.kernel.diagonal(problem.points).max()) or 1.0
    cap, ceiling = min(problem.C, LARGEST_CAP / max(scale, 1)), math.inf
    if math.isinf(problem.C):
        cap = min(cap, HARD_MARGIN_CAP / scale)
        ceiling = HARD_MARGIN_CEILING * cap
    start = resume(problem, cap, scale, earlier)
    dual = Dual(problem, cap, scale, start)
    if start is None:
        refuse_if_too_narrow(dual)
        approach(dual)
    finish(dual, ceiling)
    if math.isinf(problem.C) and (
        np.abs(dual.beta).max() > (1 - AT_BOUND) * cap or dual.objective() > ceiling
    ):
        raise NotSeparableError(degree=None)
    machine = _machine(problem, dual)
    # Where rounding decides the outcome, it must not depend on the history.
    return machine if machine.converged or start is None else _fit(problem, None)


def _fit_centred(problem: Problem) -> BinaryMachine:
    """Moving the origin changes only the bias of a linear machine, and saves the digits of an offset."""
    centre = problem.points.mean(axis=0)
    machine = _fit(replace(problem, points=problem.points - centre), None)
    w = (machine.alpha * machine.signs) @ machine.points
    if machine.is_constant:
        w[:] = 0
    function = Polynomial(monomials(len(w), 1), centre, 1.0, np.append(machine.bias, w))
    bias = machine.bias - float(w @ centre)
    return replace(machine, points=problem.points, weights=w, bias=bias, function=function)


def _machine(problem: Problem, dual: Dual) -> BinaryMachine:
    signs, sums, caps = problem.signs, dual.sums, dual.caps
    alpha = np.abs(dual.beta)
    alpha[alpha < AT_BOUND * alpha.max()] = 0
    np.copyto(alpha, caps, where=alpha > (1 - AT_BOUND) * caps)
    if caps[signs.argmin()] != caps[signs.argmax()]:
        alpha = snap_to_bounds(alpha, caps)

    is_constant = alpha.any() and np.abs(sums).max() <= min(FLAT, CANCELLED * dual.scale * alpha.max())
    if is_constant:
        sums = np.zeros_like(sums)
    residuals = signs - sums
    free = ((alpha > 0) & (alpha < caps)).nonzero()[0]
    bias = float(residuals[free].sum()) / len(free) if len(free) else midpoint_bias(alpha, signs, sums)
    on_margin = (np.abs(residuals - bias) < 1e-6).nonzero()[0]
    if len(set(problem.points[on_margin, 0].tolist())) < len(on_margin):
        _settle_duplicates(problem, alpha, on_margin, caps)

    beta, scores = alpha * signs, sums + bias
    support = np.flatnonzero((alpha > 0) & (not is_constant))
    norm_squared = max(0.0, float(beta.dot(sums)))
    doubt = (dual.noise() + dual.drift) * float(alpha.sum()) + abs(bias * float(beta.sum()))
    return BinaryMachine(
        **vars(problem),
        alpha=alpha,
        bias=bias,
        scores=scores,
        norm_squared=norm_squared,
        weights=None,
        duality_gap=relative_gap(alpha, scores * signs, problem.C, problem.costs, norm_squared, doubt),
        function=Expansion(problem.kernel, problem.points.take(support, axis=0), beta[support], bias),
        drift=dual.drift + EPSILON * (1 + abs(bias)),
    )


def _settle_duplicates(problem: Problem, alpha: Floats, rows: Ints, caps: Floats) -> None:
    """Copies of a point may split their α in any way. Fill them in order, so that all fits agree."""
    copies: dict[tuple[float, ...], list[int]] = {}
    for row, point in zip(rows.tolist(), problem.points[rows].tolist(), strict=True):
        copies.setdefault((problem.signs[row], *point), []).append(row)
    for group in copies.values():
        if len(group) > 1:
            total, cap = alpha[group].sum(), caps[group[0]]
            shares = np.clip(total - cap * np.arange(len(group)), 0, cap)
            shares[shares < AT_BOUND * total] = 0
            shares[shares > (1 - AT_BOUND) * cap] = cap
            alpha[group] = shares
