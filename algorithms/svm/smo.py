"""Sequential minimal optimisation: improve two multipliers at a time.

Its steps are cheap and its first ones go a long way, but it can need millions to finish. So it only
supplies a start for `active_set`, whose notation this shares.
"""

import numpy as np

from algorithms.arrays import Floats
from algorithms.control import checkpoint


def improve_pairs(
    gram: Floats, beta: Floats, residuals: Floats, low: Floats, high: Floats, tolerance: float, steps: int
) -> int:
    """Update `beta` and `residuals` in place until no pair is off by `tolerance`; return the steps taken."""
    cannot_rise = np.where(beta < high, 0.0, -np.inf)
    cannot_fall = np.where(beta > low, 0.0, np.inf)
    values, lows, highs, diagonal = beta.tolist(), low.tolist(), high.tolist(), gram.diagonal().tolist()
    taken = 0
    while taken < steps:
        if taken % 256 == 255:
            checkpoint()
        # The maximal violating pair: one β rises and the other falls as far, so that Σβ stays 0.
        i, j = (residuals + cannot_rise).argmax(), (residuals + cannot_fall).argmin()
        slope = residuals.item(i) - residuals.item(j)
        room_i, room_j = highs[i] - values[i], values[j] - lows[j]
        if slope < tolerance or room_i == 0 or room_j == 0:
            break
        curvature = diagonal[i] + diagonal[j] - 2 * gram.item(i, j)
        step = min(room_i, room_j, slope / max(curvature, 1e-300))
        values[i] = highs[i] if step == room_i else values[i] + step
        values[j] = lows[j] if step == room_j else values[j] - step
        cannot_rise[i], cannot_fall[i] = (-np.inf if step == room_i else 0.0), 0.0
        cannot_rise[j], cannot_fall[j] = 0.0, (np.inf if step == room_j else 0.0)
        residuals -= step * (gram[i] - gram[j])
        taken += 1
    beta[:] = values
    return taken
