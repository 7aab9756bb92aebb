"""The SVM's figures for reports and lessons."""

import math
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from playground.core.fit import Fit
from playground.families.svm.pairs import ON_MARGIN


def margin(fit: Fit) -> float:
    """2/‖w‖ in the model's units. NaN unless there are two classes, and so one margin."""
    if len(fit.slots) != 2:
        return math.nan
    norm_squared = fit.model.machines_[0, 1].norm_squared
    return 2 / math.sqrt(norm_squared) if norm_squared > 0 else math.inf


def count_support(low: float, high: float, fit: Fit) -> int:
    """The support vectors with low < y·f ≤ high. Among several pairs of classes, the lowest y·f counts."""
    lowest = np.full(len(fit.rows), np.inf)
    for machine in fit.model.machines_.values():
        lowest[machine.rows] = np.minimum(lowest[machine.rows], machine.signs * machine.scores)
    standings = lowest[fit.model.support_]
    return int(((low < standings) & (standings <= high)).sum())


MEASURES: Mapping[str, Callable[[Fit], float]] = {
    "support_vectors": lambda fit: len(fit.model.support_),
    "support_on_margin": partial(count_support, 1 - ON_MARGIN, math.inf),
    "support_inside_margin": partial(count_support, 0.0, 1 - ON_MARGIN),
    "support_misclassified": partial(count_support, -math.inf, 0.0),
    "margin": margin,
    "converged": lambda fit: bool(fit.model.converged_),
}
