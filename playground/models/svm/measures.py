"""The SVM's figures for reports and lessons."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from algorithms.svm import SVM
from playground.core.fit import Fit
from playground.models.svm.pairs import ON_MARGIN, Pair

NOISE = 1e-12  # a part of f that is smaller than this is rounding


def margin(fit: Fit[SVM]) -> float:
    """2/‖w‖ in the model's units. NaN unless there is one margin: two classes, and w is not 0."""
    if len(fit.class_ids) != 2:
        return math.nan
    norm_squared = fit.model.machines_[0, 1].norm_squared
    return 2 / math.sqrt(norm_squared) if norm_squared > 0 else math.nan


def hyperplane(fit: Fit[SVM]) -> tuple[tuple[float, ...], float] | None:
    """w and b of a linear SVM with two classes. f(x) = w·x + b for x in the data's own units."""
    if len(fit.class_ids) != 2 or (machine := Pair.of(fit, 0, 1).machine).weights is None:
        return None
    w = np.where(np.abs(machine.weights * fit.X).max(axis=0) < NOISE, 0.0, machine.weights) / fit.scaler.scale
    b = machine.bias - float(w @ fit.scaler.mean)
    return tuple(map(_rounded, w)), 0.0 if abs(b) < NOISE else _rounded(b)


def _rounded(value: float) -> float:
    return float(f"{value:.14g}")  # 0.5, not 0.4999999999999999


def count_support(low: float, high: float, fit: Fit[SVM]) -> int:
    """The support vectors with low < y·f ≤ high. Among several pairs of classes, the lowest y·f counts."""
    lowest = np.full(len(fit.rows), np.inf)
    for machine in fit.model.machines_.values():
        lowest[machine.rows] = np.minimum(lowest[machine.rows], machine.signs * machine.scores)
    standings = lowest[fit.model.support_]
    return int(((low < standings) & (standings <= high)).sum())


MEASURES: Mapping[str, Callable[[Fit[SVM]], Any]] = {
    "support_vectors": lambda fit: len(fit.model.support_),
    "support_on_margin": partial(count_support, 1 - ON_MARGIN, math.inf),
    "support_inside_margin": partial(count_support, 0.0, 1 - ON_MARGIN),
    "support_misclassified": partial(count_support, -math.inf, 0.0),
    "margin": margin,
    "w": lambda fit: plane[0] if (plane := hyperplane(fit)) else math.nan,
    "b": lambda fit: plane[1] if (plane := hyperplane(fit)) else math.nan,
    "converged": lambda fit: bool(fit.model.converged_),
}
