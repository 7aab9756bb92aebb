"""Where neighbours of different classes are equally far, and the choice among them decides the vote."""

import math

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.neighbors import KNN
from algorithms.neighbors.distances import MANHATTAN_TIE
from algorithms.neighbors.dragging import DraggedKNN
from playground.core.fit import Fit
from playground.core.geometry import Grid


def decided_by_order(fit: Fit[DraggedKNN], grid: Grid, winners: Ints) -> Bools:
    """Equal distances go to the earlier point. So let each class in turn come first, and see what changes."""
    changed = np.zeros(winners.shape, dtype=bool)
    X, y = fit.model.training_set_  # a caller's model may be plotted with other points
    for class_id in _rival_classes(on.project(X) if (on := fit.slice) else X, y, fit.model.p_):
        order = np.argsort(y != class_id, kind="stable")
        changed |= KNN(**fit.params).fit(X[order], y[order]).predict_grid(*fit.axes(grid)) != winners
    return changed


def _rival_classes(X: Floats, labels: Ints, p: float) -> set[int]:
    """Those with a point that is as far as another class's from a whole area, not just from a line.

    Such points coincide, or share a diagonal (Manhattan), or share a coordinate (Chebyshev).
    """
    x, y = X.T
    lines = (x + y, x - y) if p == 1 else (x, y) if p == math.inf else (x + 1j * y,)
    rounding = 100 * MANHATTAN_TIE * np.abs(X).max() if p == 1 else 0.0
    rivals: set[int] = set()
    for places in lines:
        order = np.argsort(places)
        shared = (np.abs(np.diff(places[order])) <= rounding) & (np.diff(labels[order]) != 0)
        rivals.update(labels[order[:-1][shared]].tolist(), labels[order[1:][shared]].tolist())
    return rivals
