"""Whether a hard margin exists.

Give each point the vector aᵢ = yᵢ (φ(xᵢ), 1). Exactly one of two things is true (Gordan's theorem):
some v has v·aᵢ > 0 for every i, or the origin lies in the convex hull of the aᵢ. Non-negative least
squares (Lawson and Hanson) walks to the point of the hull nearest the origin, and so finds out which.
A fit with a huge C is no such test: it cannot tell a narrow gap from none.
"""

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.control import checkpoint

TOUCHING = 1e-13  # a hull this near the origin contains it, as far as float64 can tell


def separating_function(basis: Floats, signs: Floats) -> Floats | None:
    """Coordinates v for which v @ basis, plus a constant, has margins of at least 1; None if there are none.

    `basis` (r, n) holds the features at the points, with orthonormal rows.
    """
    vectors = np.vstack([basis * np.sqrt(len(signs)), np.ones(len(signs))]) * signs
    units = vectors / np.linalg.norm(vectors, axis=0)
    corners: Ints = np.array([0])
    shares = np.array([0.5])
    for _ in range(50 * len(units)):
        checkpoint()
        if len(corners) > len(units) or np.linalg.norm(units[:, corners] @ shares) < TOUCHING:
            break
        # The normal of the face, solved for directly: the nearest point itself is mostly rounding error.
        normal = np.linalg.lstsq(units[:, corners].T, np.ones(len(corners)))[0]
        heights = normal @ units
        lowest = int(heights.argmin())
        if heights[lowest] > 0.5:
            return normal[:-1] * np.sqrt(len(signs)) / (normal @ vectors).min()
        if lowest in corners:
            break
        corners, shares = _nearest_face(units, np.append(corners, lowest), np.append(shares, 0.0))
    return None


def _nearest_face(units: Floats, corners: Ints, shares: Floats) -> tuple[Ints, Floats]:
    """Move the shares towards the least-squares ones, dropping each corner whose share reaches 0."""
    target = np.append(np.zeros(len(units)), 1.0)  # the origin, with shares that sum to 1
    while True:
        best = np.linalg.lstsq(np.vstack([units[:, corners], np.ones(len(corners))]), target)[0]
        if best.min() > 0:
            return corners, best
        reach = np.where(best <= 0, shares / np.maximum(shares - best, 1e-300), np.inf)
        first = reach.argmin()
        shares = np.delete(shares + reach[first] * (best - shares), first)
        corners = np.delete(corners, first)
