"""Perceptrons from several seeds: each takes the first separating line that it meets."""

import math
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from algorithms.perceptron import Perceptron
from algorithms.svm import SVM, NotSeparableError
from playground.core.messages import tr

SEEDS = range(5)
HOPELESS_VISITS = 3_000  # the limit on point visits where no line separates the classes


@dataclass(frozen=True, eq=False)
class Perceptrons:
    lines: list[tuple[Floats, Floats]]  # a point on each, and its normal
    separable: bool
    unfinished: int

    @classmethod
    def trained(cls, points: Floats, signs: Floats) -> "Perceptrons":
        separable = _is_separable(points, signs)
        epochs = 1000 if separable else min(HOPELESS_VISITS // len(points) + 1, 20)
        models = [Perceptron(epochs, seed).fit(points, signs) for seed in SEEDS]
        lines = []
        for model in models:
            if norm := math.hypot(*model.coef_):
                normal = model.coef_ / norm
                lines.append((points[0] - normal * model.decision_function(points[:1]) / norm, normal))
        return cls(lines, separable, sum(not model.converged_ for model in models))

    @property
    def message(self) -> str:
        if not self.separable:
            return tr(
                "No line separates these classes, so a perceptron cannot converge. These were stopped early."
            )
        if self.unfinished:
            return tr(
                "The gap is so narrow that {count} of {total} perceptrons ran out of steps.",
                count=self.unfinished,
                total=len(SEEDS),
            )
        return tr(
            "All {total} perceptrons separate the classes. Each stopped at the first line that did.",
            total=len(SEEDS),
        )


def _is_separable(points: Floats, signs: Floats) -> bool:
    try:
        SVM("linear", C=np.inf).fit(points, signs)
    except NotSeparableError:
        return False
    return True
