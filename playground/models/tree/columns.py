"""The tree's column in the Points table: each point's leaf."""

import numpy as np

from algorithms.trees import DecisionTree
from playground.core.adapter import Columns, PointColumn
from playground.core.fit import Fit
from playground.core.geometry import Point
from playground.core.messages import tr
from playground.explain.columns import distances


def columns(fit: Fit[DecisionTree], pair: tuple[int, int] | None, probe: Point | None) -> Columns:
    tree = fit.model.tree_
    numbers, waiting, count = np.full(len(tree.feature), np.nan), [0], 0
    while waiting:
        node = waiting.pop()
        if tree.feature[node] < 0:
            numbers[node] = count = count + 1
        else:
            waiting += reversed(tree.children(node))
    leaves = numbers[tree.apply(fit.inputs())]
    help = tr("The leaf that it falls in, counted from the left of the tree.")
    return [PointColumn("leaf", tr("leaf"), help, leaves, whole=True), *distances(fit, probe)], ""
