"""The split that each feature offers at a node. It serves any number of features, and words."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.control import checkpoint
from algorithms.trees import DecisionTree, Tree
from algorithms.trees.impurity import ROUNDING, gain_of, impurity
from playground.core.fit import Fit
from playground.core.marks import Points
from playground.core.messages import tr
from playground.core.text import shortened
from playground.models.tree.wording import STEPS_ACROSS, written_cut


def goes_by_feature(fit: Fit) -> bool:
    """Whether a split is best explained feature by feature, and not by the thresholds on the plane."""
    return bool(fit.dataset.fitted) or fit.params["criterion"] == "gain_ratio"


@dataclass(frozen=True, eq=False)
class Offer:
    feature: int
    name: str  # such as “outlook” or “mass ≤ 3.5”
    branches: list[str]
    counts: Ints  # (branches, classes)
    weighted: Floats
    criterion: str

    @cached_property
    def gain(self) -> float:
        return round(gain_of(self.weighted, self.criterion), 12)

    @property
    def split_information(self) -> float:
        return float(impurity(self.weighted.sum(axis=1), "entropy"))

    @property
    def merit(self) -> float:
        """What the criterion ranks it by."""
        return round(self.gain / self.split_information, 12) if self.criterion == "gain_ratio" else self.gain


def members(fit: Fit, tree: Tree, node: int) -> Ints:
    """The indices of the training points that reach the node."""
    inside = np.ones(len(fit.X), dtype=bool)
    while node:
        low, high = (limit[node] for limit in tree.limits)
        node = tree.parent[node]
        inside &= (low < fit.X[:, tree.feature[node]]) & (fit.X[:, tree.feature[node]] <= high)
    return np.flatnonzero(inside)


def offers(fit: Fit[DecisionTree], points: Ints) -> list[Offer]:
    """For these training points, from each feature that can split them: the root of a tree on it alone."""
    dataset, model, found = fit.dataset, fit.model, []
    codes, n_classes = fit.class_ids.searchsorted(fit.y[points]), len(fit.class_ids)
    weights = np.ones(n_classes) if model.tree_.class_weights is None else model.tree_.class_weights
    settings = model.criterion, 1, model.min_samples_leaf, dict(enumerate(weights.tolist()))
    for feature, name in enumerate(map(shortened, dataset.feature_names)):
        checkpoint()
        words, column = dataset.words.get(feature), fit.X[points, feature, None]
        stump = DecisionTree(*settings, categorical_features=[0] if words else []).fit(column, codes)
        if stump.tree_.n_leaves == 1:
            continue
        counts = np.zeros((stump.tree_.n_leaves, n_classes), dtype=np.int64)
        counts[:, stump.classes_] = stump.tree_.counts[1:]
        if words:
            branches = [shortened(words[code]) for code in stump.tree_.value[1:]]
        else:
            values = dataset.values[fit.rows, feature]
            cut = stump.tree_.threshold[0] * fit.scaler.scale[feature] + fit.scaler.mean[feature]
            limit = written_cut(float(cut), np.ptp(values) / STEPS_ACROSS, values[points])
            name, branches = f"{name} ≤ {limit}", [f"≤ {limit}", f"> {limit}"]
        found.append(Offer(feature, name, branches, counts, counts * weights, model.criterion))
    return found


def average_gain(found: list[Offer]) -> float:
    return sum(offer.gain for offer in found) / len(found)


def contenders(found: list[Offer]) -> list[Offer]:
    """Those that may win. By gain ratio, an offer needs at least the average gain."""
    return [o for o in found if o.criterion != "gain_ratio" or o.gain >= average_gain(found) - ROUNDING]


def node_rings(fit: Fit, rows: Ints) -> Points:
    """Round these rows of the data set. A node of many features is no region of the plane."""
    places = np.unique(fit.dataset.points[rows], axis=0)
    return Points(places, "own", 24 if len(places) <= 20 else 12, "ring", True, 1.6, legend=tr("this node"))
