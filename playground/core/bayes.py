"""The best possible (Bayes) classifier of each generator: it names the class whose density is highest.

A rule maps points (n, 2) and the noise to scores (classes, n) that rank the classes as their densities do.
Where no class has any density, as with no noise, every answer is as good, and the nearest pattern wins.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.control import checkpoint

# labels (n,), uniform numbers (n, 2), Gaussian noise (n, 2) -> points (n, 2)
Shape = Callable[[Ints, Floats, Floats], Floats]
Rule = Callable[[Floats, float], Floats]

LEAST_SPREAD = 1e-3  # stands in for none, of which it is the limit
BLOCK = 2_000  # points at a time
NEGLIGIBLE = -40.0  # a term of e⁻⁴⁰ adds nothing, and far smaller ones are slow to work out


def by_sign(lead: Floats) -> Floats:
    """Two classes, of which the second wins where `lead` is positive."""
    return np.stack([-lead, lead])


def nearest_centre(centres: Floats) -> Rule:
    """For round Gaussian clouds of equal spread: −½‖x − μ‖², without the ‖x‖² that they share."""
    return lambda points, _: centres @ points.T - (centres**2).sum(axis=1, keepdims=True) / 2


def with_priors(rule: Rule, priors: Floats, spread: float) -> Rule:
    """For classes of unequal size. `rule` gives σ² times the log density, where σ = `spread` × noise."""
    return lambda points, noise: rule(points, noise) + (spread * noise) ** 2 * np.log(priors)[:, None]


def blurred_curves(shape: Shape, spread: float, nodes: int) -> Rule:
    """For two classes that lie along curves c(u), with Gaussian noise of σ = `spread` × noise.

    The density is ∫ N(x; c(u), σ²) du, by Gauss–Legendre quadrature. The score is σ² times its logarithm,
    which stays finite as σ falls to 0.
    """

    def rule(points: Floats, noise: float) -> Floats:
        along, weights = _quadrature(nodes)
        variance = max(spread * noise, LEAST_SPREAD) ** 2
        scores = np.empty((2, len(points)))
        for label in range(2):
            curve = shape(np.full(nodes, label), np.column_stack([along, along]), np.zeros((nodes, 2)))
            offsets = np.log(weights) - (curve**2).sum(axis=1) / (2 * variance)
            for start in range(0, len(points), BLOCK):
                checkpoint()
                exponents = points[start : start + BLOCK] @ (curve.T / variance) + offsets
                scores[label, start : start + BLOCK] = variance * _log_sum_exp(exponents)
        return scores

    return rule


@cache
def _quadrature(nodes: int) -> tuple[Floats, Floats]:
    """Positions and weights for an integral from 0 to 1."""
    positions, weights = np.polynomial.legendre.leggauss(nodes)
    return (positions + 1) / 2, weights / 2


def _log_sum_exp(exponents: Floats) -> Floats:
    largest = exponents.max(axis=1)
    terms = np.exp(np.maximum(exponents - largest[:, None], NEGLIGIBLE))
    return np.asarray(largest + np.log(terms.sum(axis=1)))
