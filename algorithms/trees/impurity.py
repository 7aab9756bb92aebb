"""How mixed a node is, and how much a split unmixes it.

With p_c the share of class c among a node's points:

    Gini                    1 − Σ p_c²
    entropy                 −Σ p_c log₂ p_c
    classification error    1 − max p_c

A split's information gain is the parent's impurity less the size-weighted impurity of its children:

    gain = I(parent) − (n_left / n) I(left) − (n_right / n) I(right)

A split on words has a term for each branch. The gain ratio is the gain in entropy over the split information,
which is the entropy of the children's sizes.
"""

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Floats, Ints
from algorithms.checks import require_choice

IMPURITIES = ("gini", "entropy", "error")
CRITERIA = (*IMPURITIES, "gain_ratio")  # whose impurity is entropy
ROUNDING = 1e-12  # gains, or shares of a weight, that differ by less are equal


def impurity(counts: ArrayLike, criterion: str) -> Floats:
    """The impurity of class counts (..., classes), shape (...). An empty node has impurity 0."""
    require_choice("criterion", criterion, CRITERIA)
    shares = _shares(np.asarray(counts, dtype=np.float64))
    if criterion == "gini":
        return (shares * (1 - shares)).sum(axis=-1)
    if criterion in ("entropy", "gain_ratio"):
        return (shares * np.log2(1 / np.where(shares > 0, shares, 1))).sum(axis=-1)
    return shares.any(axis=-1) - shares.max(axis=-1)


def information_gain(left_counts: ArrayLike, right_counts: ArrayLike, criterion: str) -> Floats:
    """The gain of splits whose children have these class counts (..., classes), shape (...)."""
    children = np.stack(np.broadcast_arrays(left_counts, right_counts), axis=-2).astype(np.float64)
    weights = _shares(children.sum(axis=-1))  # (..., 2)
    before = impurity(children.sum(axis=-2), criterion)
    after = (weights * impurity(children, criterion)).sum(axis=-1)
    return np.maximum(before - after, 0.0)  # impurity is concave, so only rounding can go below 0


def gain_of(children: Floats | Ints, criterion: str) -> float:
    """The gain of one split into any number of children, from their class counts (children, classes)."""
    after = children.sum(axis=1) @ impurity(children, criterion) / children.sum()
    return max(float(impurity(children.sum(axis=0), criterion) - after), 0.0)


def split_information(left_counts: ArrayLike, right_counts: ArrayLike) -> Floats:
    """The entropy of the children's sizes, from their class counts (..., classes), shape (...)."""
    children = np.stack(np.broadcast_arrays(left_counts, right_counts), axis=-2)
    return impurity(children.sum(axis=-1), "entropy")


def best_by_gain_ratio(gains: Floats, split_informations: Floats) -> Ints:
    """Of the splits along axis 0 with at least the average gain, the first with the largest gain ratio.

    A gain of NaN stands for a feature that has no split.
    """
    average = np.nansum(gains, axis=0) / np.maximum((gains >= 0).sum(axis=0), 1)
    ratios = np.divide(gains, split_informations, out=np.zeros_like(gains), where=gains > ROUNDING)
    ratios = np.where(gains >= average - ROUNDING, ratios, -1.0)
    return (ratios >= ratios.max(axis=0) - ROUNDING).argmax(axis=0)


def gain_curve(
    values: ArrayLike, codes: ArrayLike, n_classes: int, criterion: str, class_weights: Floats | None = None
) -> tuple[Floats, Floats]:
    """Every threshold between distinct values of one feature, ascending, and the gain of each.

    `values` (n,) is the feature and `codes` (n,) is each point's class, from 0 to n_classes − 1.
    """
    distinct, position = np.unique(np.asarray(values, dtype=np.float64), return_inverse=True)
    counts = np.zeros((len(distinct), n_classes))
    np.add.at(counts, (position, np.asarray(codes, dtype=np.intp)), 1)
    below = counts.cumsum(axis=0)[:-1]
    weights = 1.0 if class_weights is None else class_weights
    left, right = below * weights, (counts.sum(axis=0) - below) * weights
    return midpoint(distinct[:-1], distinct[1:]), information_gain(left, right, criterion)


def midpoint(below: Floats, above: Floats) -> Floats:
    """A threshold t with below ≤ t < above. Halfway between adjacent floats may round up to `above`."""
    middle = (below + above) / 2
    return np.where(middle < above, middle, below)


def _shares(counts: Floats) -> Floats:
    total = counts.sum(axis=-1, keepdims=True)
    return counts / np.where(total > 0, total, 1)
