"""How close a solution is to the optimum, judged without trusting the solver.

With margins mᵢ = yᵢ f(xᵢ), the KKT conditions say that a solution is optimal when

    αᵢ = 0 ⇒ mᵢ ≥ 1,        0 < αᵢ < C ⇒ mᵢ = 1,        αᵢ = C ⇒ mᵢ ≤ 1.

The optimum lies between the primal and the dual objective, and their difference, the duality gap,
is a sum of what each point does wrong:

    Σ αᵢ max(0, mᵢ − 1) + Σ (C − αᵢ) max(0, 1 − mᵢ).

With class weights, read C as the point's own: C times its cost.
"""

import math

import numpy as np

from algorithms.arrays import Floats

EPSILON = float(np.finfo(np.float64).eps)
GAP_LIMIT = 1e-7  # a fit has converged when its relative duality gap is at most this
FLAT = 1e-9  # w may be 0 if f varies by less than this over the points


def relative_gap(
    alpha: Floats, margins: Floats, C: float, costs: Floats, norm_squared: float, doubt: float
) -> float:
    """The duality gap as a share of the primal objective. `doubt` is what rounding may hide, and is added."""
    excess = margins - 1
    dual = float(alpha.sum()) - norm_squared / 2
    gap = math.inf
    if math.isfinite(C):
        gap = float(alpha.dot(excess)) - C * float((costs * np.minimum(excess, 0)).sum())
    if not gap <= 1e-3 * GAP_LIMIT * dual:
        gap = min(gap, _stretched_gap(alpha, margins, C, costs, norm_squared))
    gap = abs(gap) + doubt
    return gap / (dual + gap) if dual > 0 and math.isfinite(gap) else 1.0


def _stretched_gap(alpha: Floats, margins: Floats, C: float, costs: Floats, norm_squared: float) -> float:
    """The gap after stretching f until every point with α < C has a margin of 1.

    A huge C multiplies a margin that is short by one rounding error into a huge loss. Any f bounds
    the optimum from above, so the stretched one serves as well.
    """
    bounded = alpha == C * costs
    least = float(margins.min(where=~bounded, initial=1.0))
    if not least > 0.5:
        return math.inf
    excess = margins / least - 1
    loss = -C * float(np.minimum((costs * excess)[bounded], 0).sum()) if bounded.any() else 0.0
    return float(alpha @ excess) + loss + (1 / least - 1) ** 2 * norm_squared / 2


def snap_to_bounds(alpha: Floats, bounds: Floats) -> Floats:
    """α exactly at its bounds, if only rounding keeps it from them; otherwise α as it is.

    Unequal bounds cancel in Σ αᵢ yᵢ only up to rounding. The α that takes up the remainder must not pass
    for a free one, which would put the bias at an end of its interval.
    """
    nearest = np.where(alpha > bounds / 2, bounds, 0.0)
    is_rounding = np.abs(alpha - nearest).max() <= min(1e-13 * nearest.sum(), 1e-6 * bounds.min())
    return nearest if is_rounding else alpha


def midpoint_bias(alpha: Floats, signs: Floats, sums: Floats) -> float:
    """The bias when every α is 0 or C: the middle of the interval that is optimal, as in LIBSVM.

    `sums` is f without its bias. Each point limits b from one side, at yᵢ − sumsᵢ.
    """
    from_below = (alpha == 0) == (signs > 0)
    limits = []
    for side, direction in ((from_below, 1.0), (~from_below, -1.0)):
        # Sorting on two keys, and adding the signs apart, keeps sums far smaller than 1 from being lost.
        y, s = signs[side], sums[side]
        tightest = np.lexsort((-direction * s, direction * (y - s)))[-1]
        limits.append((y[tightest], s[tightest]))
    (low_sign, low_sum), (high_sign, high_sum) = limits
    return float((low_sign + high_sign) - (low_sum + high_sum)) / 2
