"""The training points in one node, and what cutting them would gain."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.trees import DecisionTree
from algorithms.trees.impurity import gain_curve, gain_of
from playground.core.fit import Fit
from playground.core.text import number

SAME_GAIN = 1e-9
MOST_STEPS = 600  # the most steps in a gain curve; more would be finer than the pixels


@dataclass(frozen=True, eq=False)
class NodeSample:
    points: Floats  # (n, 2) in the data's units
    codes: Ints  # (n,) indices into the model's classes
    weights: Floats  # (classes,) what one point of each class weighs

    @classmethod
    def within(cls, fit: Fit[DecisionTree], node: int) -> "NodeSample":
        tree = fit.model.tree_
        low, high = tree.boxes()[node].T
        weights = np.ones(len(fit.class_ids)) if tree.class_weights is None else tree.class_weights
        inside = ((low < fit.X) & (high >= fit.X)).all(axis=1)
        return cls(fit.points[inside], np.searchsorted(fit.class_ids, fit.y[inside]), weights)

    @property
    def n_classes(self) -> int:
        return len(self.weights)

    def gain(self, children: Ints, criterion: str) -> float:
        """The parent's impurity less the weighted mean impurity of children with these class counts."""
        return gain_of(children * self.weights, criterion)

    def children(self, feature: int, cut: float) -> Ints:
        """The class counts on the two sides of the cut, shape (2, classes)."""
        cells = (self.points[:, feature] > cut) * self.n_classes + self.codes
        return np.bincount(cells, minlength=2 * self.n_classes).reshape(2, -1)

    def staircase(self, feature: int, criterion: str) -> Floats:
        """The step curve of gain against threshold. It changes only where the threshold passes a point."""
        values = np.unique(self.points[:, feature])
        _, gains = gain_curve(self.points[:, feature], self.codes, self.n_classes, criterion, self.weights)
        steps = np.column_stack([values[:-1], gains, values[1:], gains]).reshape(-1, 2, 2)
        if len(steps) > MOST_STEPS:
            even = np.searchsorted(values[:-2], np.linspace(values[0], values[-1], MOST_STEPS))
            steps = steps[np.union1d(even, [gains.argmax()])]
        return np.vstack([[values[0], 0.0], steps.reshape(-1, 2), [values[-1], 0.0]])


def figure(value: Floats | float, places: int = 3) -> str:
    """A rare class makes every gain small, and it must not read as none."""
    return number(float(value), 2) if SAME_GAIN < value < 0.001 else f"{float(value):.{places}f}"
