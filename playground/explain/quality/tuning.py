"""What the charts of accuracy share: finding the best settings, and their common marks."""

import math
from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

from algorithms.arrays import Ints
from playground.core.fit import Fit
from playground.core.geometry import Box
from playground.core.marks import Label, Lines, Mark
from playground.core.messages import tr
from playground.core.text import Styled, percent, sentences
from playground.core.uncertainty import clearly_better, doubt
from playground.explain.quality.refits import Score

T = TypeVar("T")
NEGLIGIBLE = 0.005  # a lead in accuracy that another training sample would undo


def joint_best(scores: Mapping[T, Score]) -> list[T]:
    """The settings that the highest scorer does not clearly beat, in their order."""
    top = max(scores.values(), key=lambda score: score.validation, default=None)
    return [
        setting
        for setting, score in scores.items()
        if top is None
        or top.validation - score.validation < NEGLIGIBLE
        or not clearly_better(top.credit, score.credit)
    ]


def standing(best: Sequence[Score], truth: Ints) -> tuple[Styled, str]:
    """The range of the joint best scores, and why they are no winners, if they are not."""
    ranked = sorted(best, key=lambda score: -score.validation)
    high, low = (percent(round(score.validation, 2)) for score in (ranked[0], ranked[-1]))
    figures = high if low == high else tr("{low} to {high}", low=low, high=high)
    caveat = doubt(ranked[0].credit, (score.credit for score in ranked[1:]))
    baseline = np.bincount(truth, ranked[0].weights).max() / len(truth)
    if ranked[0].validation < baseline + NEGLIGIBLE:
        useless = tr(
            "No setting beats always naming one class, which scores {score}.", score=percent(baseline)
        )
        caveat = sentences(caveat, useless)
    return Styled(figures, "unseen", bold=True), caveat


def accuracy_box(left: float, right: float, accuracies: Sequence[float]) -> Box:
    """A chart's limits. The bottom is a round figure, so that the scale seldom moves."""
    floor = math.floor(10 * min([0.8, *accuracies])) / 10
    return Box(left, right, floor - 0.07 * (1 - floor), 1 + 0.08 * (1 - floor))


def best_possible_level(fit: Fit, box: Box) -> list[Mark]:
    best = fit.best_possible_accuracy
    if best is None:
        return []
    level = np.array([[[box.left, best], [box.right, best]]])
    return [Lines(level, "best", 1.6, dashed=True, legend=tr("best possible"))]


def own_choice(x: float, box: Box, text: str) -> list[Mark]:
    """An upright line at the user's setting, named at its foot."""
    side = 1 if x < box.centre[0] else -1
    anchor, offset = ((1 - side) / 2, 0), (6 * side, 4)
    return [
        Lines(np.array([[[x, box.bottom], [x, box.top]]]), "own", 1.4),
        Label((x, box.bottom), text, "own", anchor=anchor, offset=offset, bold=True, backdrop=True),
    ]
