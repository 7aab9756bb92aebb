"""The decision tree, as the app sees it."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.trees import DecisionTree
from algorithms.trees.impurity import impurity
from playground.core.adapter import Layer, ModelAdapter, Script, VisibleLayers
from playground.core.content import OptionValue
from playground.core.errors import UserError
from playground.core.fit import Fit
from playground.core.geometry import Grid, Point
from playground.core.marks import Mark
from playground.core.messages import tr, trc, trn
from playground.core.params import Params
from playground.core.prediction import GridPrediction
from playground.explain.quality.views import SHARED_VIEWS
from playground.explain.votes import confidence_of
from playground.explain.weights import CLASS_WEIGHT
from playground.models.tree.columns import columns
from playground.models.tree.layers import leaves_and_boundary, split_marks
from playground.models.tree.offers import offers
from playground.models.tree.params import MAX_DEPTH, MIN_LEAF, PRUNING, TREE_CRITERION
from playground.models.tree.pruning import pruned_cuts
from playground.models.tree.script import written_out
from playground.models.tree.splitting import NodeSample
from playground.models.tree.views import GAIN, IMPURITY, VIEWS


def root_gain(fit: Fit[DecisionTree]) -> float:
    """The information gain of the first split, by the tree's own criterion; 0 where there is none."""
    return fit.model.tree_.gain(0, fit.params["criterion"])


MEASURES: Mapping[str, Callable[[Fit[DecisionTree]], float]] = {
    "leaves": lambda fit: int((fit.model.tree_.feature < 0).sum()),
    "depth": lambda fit: int(fit.model.tree_.depth.max()),
    "root_impurity": lambda fit: float(impurity(fit.model.tree_.weighted_counts[0], fit.params["criterion"])),
    "root_gain": root_gain,
}


class TreeAdapter(ModelAdapter[DecisionTree]):
    name = "tree"
    title = tr("Decision tree")
    short_title = trc("model", "Tree")
    keywords = "tree|cart|id3|c45"
    equal_scales = False
    params = (TREE_CRITERION, MAX_DEPTH, MIN_LEAF, PRUNING, CLASS_WEIGHT)
    rubric = "playground.models.tree.mistakes:RUBRIC"
    layers = (
        Layer(
            "splits",
            tr("splits"),
            tr("Draw every split; those nearer the root are heavier."),
            on_bands=True,
        ),
    )
    views = (*VIEWS, IMPURITY, *SHARED_VIEWS)
    measures = MEASURES
    split_view = GAIN.name
    reads_words = True
    on_words = {"criterion": "entropy"}  # noqa: RUF012
    draft_cells = 40_000
    columns = staticmethod(columns)

    def train(self, params: Params, X: Floats, y: Ints, earlier: Any) -> DecisionTree:
        return DecisionTree(**params).fit(X, y)

    def evaluate(self, fit: Fit[DecisionTree], grid: Grid) -> GridPrediction:
        tree = fit.model.tree_
        at_pixels, boundary = leaves_and_boundary(fit, tree, grid)
        counts = tree.weighted_counts
        top = counts.max(axis=1)
        tied = ((counts == top[:, None]).sum(axis=1) > 1) & (tree.feature < 0)
        return GridPrediction(
            at_pixels(tree.majority.astype(np.uint8)),
            at_pixels(confidence_of(top / counts.sum(axis=1), len(fit.class_ids))),
            ties=at_pixels(tied) if tied.any() else None,
            boundary=boundary,
            square_corners=True,
        )

    def layer_marks(
        self, fit: Fit[DecisionTree], grid: Grid, prediction: GridPrediction, visible: VisibleLayers
    ) -> list[Mark]:
        if "splits" not in visible.layers:
            return []
        return [*split_marks(fit.model.tree_, fit, grid.box), *pruned_cuts(fit, grid.box)]

    def view_at(
        self, fit: Fit[DecisionTree], point: Point, reach: Point
    ) -> tuple[str, Mapping[str, OptionValue]] | None:
        from playground.models.tree.gain import split_at

        options = split_at(fit, point, reach)
        return None if options is None else (GAIN.name, options)

    def summary(self, fit: Fit[DecisionTree]) -> str:
        leaves, depth = (int(self.measures[name](fit)) for name in ("leaves", "depth"))
        return trn("{n:,} leaf, depth {depth}", "{n:,} leaves, depth {depth}", leaves, depth=depth)

    def details(self, fit: Fit[DecisionTree]) -> dict[str, Any]:
        names, root = fit.dataset.feature_names, fit.model.tree_.feature[0]
        merits = {names[offer.feature]: offer.merit for offer in offers(fit, np.arange(len(fit.rows)))}
        return {
            "root_feature": names[root] if root >= 0 else None,
            "root_gains": dict.fromkeys(names, 0.0) | merits,
        }

    def script(self, fit: Fit[DecisionTree]) -> Script:
        return written_out(fit)

    def first_split(self, fit: Fit[DecisionTree]) -> tuple[int, float, float]:
        tree = fit.model.tree_
        if (feature := int(tree.feature[0])) < 0:
            raise UserError(tr("The tree makes no split."))
        threshold = float(tree.threshold[0] * fit.scaler.scale[feature] + fit.scaler.mean[feature])
        return feature, threshold, root_gain(fit)

    def gain_of(self, fit: Fit[DecisionTree], feature: int, threshold: float) -> float:
        sample = NodeSample.within(fit, 0)
        return sample.gain(sample.children(feature, threshold), fit.params["criterion"])

    def split_options(self, feature: int, at: Point) -> dict[str, OptionValue]:
        from playground.models.tree.gain import FEATURES

        return {"depth": 0, "at": at, "feature": FEATURES[feature]}
