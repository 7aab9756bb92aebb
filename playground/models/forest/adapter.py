"""The random forest, as the app sees it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.trees import RandomForest
from algorithms.trees.raster import first_largest
from playground.core.adapter import Layer, ModelAdapter, Script, VisibleLayers
from playground.core.contours import straight_edges
from playground.core.fit import Fit
from playground.core.geometry import Grid
from playground.core.marks import Lines, Mark
from playground.core.messages import tr, trn
from playground.core.params import Params
from playground.core.prediction import GridPrediction
from playground.core.text import percent
from playground.explain.quality.views import SHARED_VIEWS
from playground.explain.votes import confidence_of
from playground.explain.weights import CLASS_WEIGHT, is_weighted
from playground.models.forest.params import BOOTSTRAP, FEATURES, SEED, TREES
from playground.models.forest.views import FOREST_VARIANCE, OOB, VIEWS
from playground.models.tree.params import CRITERION, MAX_DEPTH, MIN_LEAF
from playground.models.tree.script import tree_script

MEMBER_INK = 0.5  # a lone tree's opacity; a crowd of n trees gets 1/√n of it each
MEMBER = Lines(
    [np.zeros((2, 2))], "text", 0.8, opacity=MEMBER_INK, legend=tr("single trees"), layer="members"
)


MEASURES: Mapping[str, Callable[[Fit[RandomForest]], float]] = {
    "oob_accuracy": lambda fit: float(fit.model.oob_score_),
    "first_tree_points": lambda fit: int(np.count_nonzero(fit.model.bootstrap_counts(0))),
}


class ForestAdapter(ModelAdapter[RandomForest]):
    name = "forest"
    title = tr("Random forest")
    short_title = tr("Forest")
    keywords = "forest"
    equal_scales = False
    rubric = "playground.models.forest.mistakes:RUBRIC"
    params = (TREES, CRITERION, MAX_DEPTH, MIN_LEAF, BOOTSTRAP, FEATURES, SEED, CLASS_WEIGHT)
    layers = (Layer("members", tr("member trees"), tr("Draw each tree's own boundary faintly.")),)
    views = (
        *VIEWS,
        *(FOREST_VARIANCE if view.name == FOREST_VARIANCE.name else view for view in SHARED_VIEWS),
        OOB,
    )
    measures = MEASURES
    draft_cells = 40_000

    def train(self, params: Params, X: Floats, y: Ints, earlier: Any) -> RandomForest:
        return RandomForest(**params).fit(X, y, earlier)

    def train_with_ids(self, params: Params, X: Floats, y: Ints, earlier: Any, ids: Ints) -> RandomForest:
        return RandomForest(**params).fit(X, y, earlier, ids)

    def predictions(self, fit: Fit[RandomForest]) -> Ints:
        predicted, others = fit.dataset.labels.copy(), np.ones(len(fit.dataset), dtype=bool)
        predicted[fit.rows], others[fit.rows] = fit.model.predict_training(), False
        predicted[others] = fit.predict_rows(np.flatnonzero(others))
        return predicted

    def evaluate(self, fit: Fit[RandomForest], grid: Grid) -> GridPrediction:
        votes = fit.model.vote_grid(*fit.axes(grid))
        top = votes.max(axis=0)
        leaders = (votes == top).sum(axis=0, dtype=np.uint8)
        winners = first_largest(votes).astype(np.uint8)
        confidence = confidence_of(top / np.float32(fit.params["n_estimators"]), len(votes))
        return GridPrediction(winners, confidence, ties=leaders > 1, detail=votes, square_corners=True)

    def layer_marks(
        self, fit: Fit[RandomForest], grid: Grid, prediction: GridPrediction, visible: VisibleLayers
    ) -> list[Mark]:
        """The tally changes between two pixels where some tree's boundary runs between them."""
        if "members" not in visible.layers:
            return []
        across = np.zeros((grid.rows, grid.columns - 1), dtype=bool)
        along = np.zeros((grid.rows - 1, grid.columns), dtype=bool)
        for tally in prediction.detail[1:]:  # the first is what the others leave
            across |= tally[:, 1:] != tally[:, :-1]
            along |= tally[1:] != tally[:-1]
        opacity = MEMBER_INK / math.sqrt(fit.params["n_estimators"])
        return [replace(MEMBER, paths=straight_edges(across, along, *grid.walls), opacity=opacity)]

    def draft_summary(self, fit: Fit[RandomForest]) -> str:
        """The out-of-bag score would take a tenth of each frame."""
        return trn("{n:,} tree", "{n:,} trees", fit.params["n_estimators"])

    def summary(self, fit: Fit[RandomForest]) -> str:
        if is_weighted(fit):  # a rare class is hardly ever out of bag, so the score would ignore it
            return self.draft_summary(fit)
        trees, score = fit.params["n_estimators"], fit.model.oob_score_
        if math.isnan(score):
            return trn("{n:,} tree, none left a point out", "{n:,} trees, none left a point out", trees)
        return trn(
            "{n:,} tree, out-of-bag accuracy {score}",
            "{n:,} trees, out-of-bag accuracy {score}",
            trees,
            score=percent(score),
        )

    def script(self, fit: Fit[RandomForest]) -> Script:
        settings, differences = tree_script(fit.params)
        differences.append(
            tr("scikit-learn averages the trees' leaf shares, where Boundary Lab counts their votes.")
        )
        warning = tr("scikit-learn draws other random samples, so the forests are alike but not the same.")
        return Script.calling("sklearn.ensemble", "RandomForestClassifier", settings, differences, warning)
