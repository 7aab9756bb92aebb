"""ID3: split on the best feature, with one branch for each of its words.

    gain = I(parent) − Σ (n_branch / n) I(branch)

As in C4.5, a feature of numbers offers its best threshold.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from algorithms.textbook.decision_tree import DecisionTree, impurity


class Split(NamedTuple):
    gains: list[float]  # Gini comes second, to settle ties in error
    feature: int
    threshold: float | None  # None for words
    branches: np.ndarray  # that each row takes

    @property
    def ratio(self) -> float:
        return round(self.gains[0] / impurity(self.branches, "entropy"), 10)


def gain(y: np.ndarray, branches: np.ndarray, criterion: str) -> float:
    parts = [y[branches == branch] for branch in np.unique(branches)]
    after = sum(len(part) * impurity(part, criterion) for part in parts)
    return round(impurity(y, criterion) - after / len(y), 12)


@dataclass
class ID3(DecisionTree):
    criterion: str = "entropy"  # or "gain_ratio", "gini" or "error"
    words: Any = ()  # the features whose numbers stand for words

    # FeatureSteps matches these lines' beginnings and variables.
    def grow(self, rows: np.ndarray, depth: int) -> Any:
        y = self.y[rows]
        majority = np.bincount(y).argmax()
        if all(y == majority) or depth == self.max_depth:
            return majority
        offers = self.offers(rows)
        if not offers:
            return majority
        best = self.choose(offers)
        children = {}
        for branch in np.unique(best.branches):
            part = rows[best.branches == branch]
            children[branch] = self.grow(part, depth + 1)
        return best.feature, best.threshold, children, majority

    def offers(self, rows: np.ndarray) -> list[Split]:
        """The best allowed split of each feature that has one."""
        criteria = [self.criterion.replace("gain_ratio", "entropy")]
        criteria += ["gini"] * (self.criterion == "error")
        y, offers = self.y[rows], []
        for feature, column in enumerate(self.X[rows].T):
            values, splits = np.unique(column), []
            midpoints = (values[:-1] + values[1:]) / 2
            for cut in [None] if feature in self.words else midpoints:
                branches = column if cut is None else column > cut
                _, sizes = np.unique(branches, return_counts=True)
                if len(sizes) > 1 and min(sizes) >= self.min_samples_leaf:
                    gains = [gain(y, branches, name) for name in criteria]
                    splits.append(Split(gains, feature, cut, branches))
            if splits:
                offers.append(max(splits, key=lambda split: split.gains))
        return offers

    def choose(self, offers: list[Split]) -> Split:
        if self.criterion != "gain_ratio":
            return max(offers, key=lambda split: split.gains)
        average = np.mean([split.gains[0] for split in offers]) - 1e-12
        good = [split for split in offers if split.gains[0] >= average]
        return max(good, key=lambda split: split.ratio)

    def classify(self, x: np.ndarray) -> int:
        node = self.root_
        while isinstance(node, tuple):
            feature, cut, children, majority = node
            branch = x[feature] if cut is None else x[feature] > cut
            node = children.get(branch, majority)
        return node


if __name__ == "__main__":
    print(ID3(words=[0]).fit([[0], [1], [2]], [*"ABA"]).predict([[1], [9]]))
