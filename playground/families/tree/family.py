"""The decision tree, as the app sees it."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.trees import DecisionTree
from algorithms.trees.impurity import impurity, information_gain
from playground.core.family import Family, Field, Overlay, Script, Showing
from playground.core.fit import Fit
from playground.core.geometry import Grid, Point
from playground.core.marks import Mark
from playground.core.messages import tr, trc, trn
from playground.core.params import Params
from playground.core.sheet import Knob
from playground.families.shared.views import SHARED_VIEWS
from playground.families.shared.votes import confidence_of
from playground.families.tree.gain import GAIN, split_at
from playground.families.tree.impurities import IMPURITY
from playground.families.tree.overlays import SPLIT, leaves_and_boundary, split_marks
from playground.families.tree.params import CRITERION, MAX_DEPTH, MIN_LEAF
from playground.families.tree.script import written_out
from playground.families.tree.views import VIEWS


def root_gain(fit: Fit) -> float:
    """The information gain of the first split, by the tree's own criterion; 0 where there is none."""
    counts = fit.model.tree_.counts
    return float(information_gain(counts[1], counts[2], fit.params["criterion"])) if len(counts) > 1 else 0.0


MEASURES: Mapping[str, Callable[[Fit], float]] = {
    "leaves": lambda fit: int((fit.model.tree_.feature < 0).sum()),
    "depth": lambda fit: int(fit.model.tree_.depth.max()),
    "root_impurity": lambda fit: float(impurity(fit.model.tree_.counts[0], fit.params["criterion"])),
    "root_gain": root_gain,
}


class TreeFamily(Family):
    name = "tree"
    title = tr("Decision tree")
    short_title = trc("model", "Tree")
    params = (CRITERION, MAX_DEPTH, MIN_LEAF)
    overlays = (
        Overlay(
            "splits", tr("splits"), tr("Draw every split; those nearer the root are heavier."), key=SPLIT
        ),
    )
    inspectors = (*VIEWS, IMPURITY, *SHARED_VIEWS)
    measures = MEASURES
    draft_cells = 40_000

    def train(self, params: Params, X: Floats, y: Ints, earlier: Any) -> DecisionTree:
        return DecisionTree(**params).fit(X, y)

    def evaluate(self, fit: Fit, grid: Grid) -> Field:
        tree = fit.model.tree_
        leaves, boundary = leaves_and_boundary(fit, tree, grid)
        top = tree.counts.max(axis=1)
        tied = ((tree.counts == top[:, None]).sum(axis=1) > 1) & (tree.feature < 0)
        return Field(
            tree.counts.argmax(axis=1).astype(np.uint8).take(leaves),
            confidence_of(top / tree.counts.sum(axis=1), len(fit.slots)).take(leaves),
            ties=tied.take(leaves) if tied.any() else None,
            boundary=boundary,
            square_corners=True,
        )

    def overlay_marks(self, fit: Fit, grid: Grid, field: Field, showing: Showing) -> list[Mark]:
        return split_marks(fit.model.tree_, fit.scaler, grid.box) if "splits" in showing.overlays else []

    def view_at(self, fit: Fit, point: Point, reach: Point) -> tuple[str, Mapping[str, Knob]] | None:
        knobs = split_at(fit, point, reach)
        return None if knobs is None else (GAIN.name, knobs)

    def summary(self, fit: Fit) -> str:
        leaves, depth = (int(self.measures[name](fit)) for name in ("leaves", "depth"))
        return trn("{n:,} leaf, depth {depth}", "{n:,} leaves, depth {depth}", leaves, depth=depth)

    def script(self, fit: Fit) -> Script:
        return written_out(fit)
