"""Slow, obvious versions of the mathematics, which share no code with the fast SVM."""

from decimal import Decimal, localcontext
from itertools import combinations

import numpy as np

from algorithms import textbook


def gram(model, A, B):
    plain = textbook.SVM(model.kernel, degree=model.degree, coef0=model.coef0)
    plain.gamma_ = model.gamma_
    return plain.gram(A, B)


def objectives(model, machine):
    """The primal and the dual objective, from α and b alone."""
    beta = machine.alpha * machine.signs
    sums = gram(model, machine.points, machine.points) @ beta
    slack = np.maximum(0, 1 - machine.signs * (sums + machine.bias))
    return beta @ sums / 2 + model.C * slack.sum(), machine.alpha.sum() - beta @ sums / 2


def assert_kkt(machine, margins, tolerance=1e-6):
    alpha = machine.alpha
    assert ((alpha >= 0) & (alpha <= machine.C)).all()
    assert abs(alpha @ machine.signs) <= 1e-9 * alpha.sum()
    assert (margins[alpha < machine.C] >= 1 - tolerance).all()
    assert (margins[alpha > 0] <= 1 + tolerance).all()


def vote(values, n_classes):
    """The winner among one point's pairwise values."""
    votes, totals = [0] * n_classes, [0.0] * n_classes
    for (i, j), value in zip(combinations(range(n_classes), 2), values, strict=True):
        votes[j if value > 0 else i] += 1
        totals[j] += value
        totals[i] -= value
    return max(range(n_classes), key=lambda c: (votes[c], totals[c], -c))


def proven_scores(model, machine):
    """The optimal f at the points of a polynomial machine, in 300-digit arithmetic.

    Only the machine's claim about which α are 0, C or free is used. The KKT equations are solved for
    that claim, and every inequality is asserted, which proves the result optimal.
    """
    with localcontext(prec=300):
        exact = np.vectorize(lambda value: Decimal(float(value)), otypes=[object])
        points, signs = exact(machine.points), exact(machine.signs)
        support = np.flatnonzero(machine.alpha)
        K = (Decimal(model.gamma_) * (points @ points[support].T) + Decimal(model.coef0)) ** model.degree
        is_free = machine.alpha[support] < machine.C
        free = support[is_free]
        beta = exact(np.where(is_free, 0, machine.alpha[support])) * signs[support]
        system = [[*K[i, is_free], Decimal(1), signs[i] - K[i] @ beta] for i in free]
        system.append([*[Decimal(1)] * len(free), Decimal(0), -beta.sum()])
        *beta[is_free], bias = _eliminate(np.array(system))
        assert all(0 < alpha < Decimal(machine.C) for alpha in beta[is_free] * signs[free])
        scores = (K @ beta + bias).astype(float)
    assert_kkt(machine, scores * machine.signs, tolerance=1e-12)
    return scores


def _eliminate(table):
    for k in range(len(table)):
        pivot = k + np.abs(table[k:, k]).argmax()
        table[[k, pivot]] = table[[pivot, k]]
        row = table[k] / table[k, k]
        table = table - np.outer(table[:, k], row)
        table[k] = row
    return table[:, -1]
