"""The usual slips in working a tree by hand."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from algorithms.trees import DecisionTree
from algorithms.trees.impurity import ROUNDING, impurity
from playground.core.fit import Fit
from playground.core.messages import tr
from playground.core.mistake import Mistake
from playground.explain.questions import Division, Slip


def _wrong_impurities(criterion: str) -> list[Mistake[tuple[str, float]]]:
    """Each is a criterion, and a factor on its impurity."""
    if criterion == "gini":
        hint = tr(r"Gini's index is $1 - \Sigma_c p_c^2$.")
        return [Mistake(tr("That is what entropy gives, not Gini's index."), ("entropy", 1.0), hint)]
    if criterion != "entropy":
        return []
    base = tr(r"Entropy is in bits here: $\log_2 p = \ln p / \ln 2$.")
    hint = tr(r"Entropy is $\text{−}\Sigma_c p_c \, \log_2 \, p_c$.")
    return [
        Mistake(tr("That is what the natural logarithm gives."), ("entropy", math.log(2)), base),
        Mistake(tr("That is what the logarithm to base 10 gives."), ("entropy", math.log10(2)), base),
        Mistake(tr("That is what Gini's index gives, not entropy."), ("gini", 1.0), hint),
        Mistake(tr("That is what leaving out entropy's minus sign gives."), ("entropy", -1.0), hint),
    ]


def impurity_slips(counts: ArrayLike, criterion: str) -> list[Slip]:
    slips = [
        Slip(wrong.sentence, wrong.calculation[1] * float(impurity(counts, wrong.calculation[0])), wrong.hint)
        for wrong in _wrong_impurities(criterion)
    ]
    if criterion == "gini":
        sentence, hint = tr("That is the sum of the squared shares."), tr("Subtract it from 1.")
        slips.append(Slip(sentence, 1 - float(impurity(counts, criterion)), hint))
    return slips


def gain(children: ArrayLike, criterion: str) -> float:
    """Of a split whose children have these class counts (children, classes)."""
    counts = np.asarray(children)
    after = np.average(impurity(counts, criterion), weights=counts.sum(axis=1))
    return float(impurity(counts.sum(axis=0), criterion) - after)


def gain_slips(children: ArrayLike, criterion: str) -> list[Slip]:
    before, after = float(impurity(np.sum(children, axis=0), criterion)), impurity(children, criterion)
    weigh = tr("Weight each child's impurity by its share of the points.")
    return [
        Slip(tr("That is what averaging the children without weights gives."), before - after.mean(), weigh),
        Slip(tr("That is what adding up the children without weights gives."), before - after.sum(), weigh),
        Slip(
            tr("That is what the children's weighted impurity gives, taken for the gain."),
            before - gain(children, criterion),
            tr("The gain is how far the impurity falls from the parent to its children."),
        ),
        *(
            Slip(wrong.sentence, wrong.calculation[1] * gain(children, wrong.calculation[0]), wrong.hint)
            for wrong in _wrong_impurities(criterion)
        ),
    ]


def split_slips(candidates: Mapping[Division, ArrayLike], criterion: str) -> list[Slip]:
    """For each slip in the gain, the cut that then has the largest, where only one has."""
    slips = []
    for gains in zip(*(gain_slips(children, criterion) for children in candidates.values()), strict=True):
        values = np.array([slip.calculation for slip in gains])
        if (values >= values.max() - ROUNDING).sum() == 1:
            slips.append(replace(gains[0], calculation=list(candidates)[values.argmax()]))
    return slips


def _root_slips(fit: Fit[DecisionTree]) -> list[Slip]:
    return impurity_slips(fit.model.tree_.weighted_counts[0], fit.params["criterion"])


SLIPS = {"root_impurity": _root_slips}
