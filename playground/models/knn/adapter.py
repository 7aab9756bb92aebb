"""k-nearest neighbours, as the app sees it."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.neighbors.dragging import DraggedKNN
from playground.core.adapter import Layer, ModelAdapter, Script, VisibleLayers
from playground.core.fit import Fit
from playground.core.geometry import Box, Grid, Point
from playground.core.marks import Mark
from playground.core.messages import tr, trn
from playground.core.params import Params
from playground.core.prediction import GridPrediction
from playground.core.text import percent
from playground.explain.quality.views import SHARED_VIEWS
from playground.explain.votes import confidence_of
from playground.models.knn.columns import columns
from playground.models.knn.layers import cell_marks, neighbourhood_marks
from playground.models.knn.params import METRIC, NEIGHBOURS, POWER, WEIGHTS
from playground.models.knn.ties import decided_by_order
from playground.models.knn.views import CURSE, VIEWS


class KnnAdapter(ModelAdapter[DraggedKNN]):
    name = "knn"
    title = tr("KNN")
    short_title = tr("KNN")
    keywords = "knn|neighbo"
    rubric = "playground.models.knn.mistakes:RUBRIC"
    params = (NEIGHBOURS, METRIC, POWER, WEIGHTS)
    layers = (
        Layer(
            "cells",
            tr("cells"),
            tr("Outline the area that is nearest to each point."),
            applies=lambda params: params["n_neighbors"] == 1,
            slow=True,
        ),
        Layer(
            "k_cells",
            tr("cells"),
            tr("Outline the areas that share the same k neighbours, unless they are tiny."),
            default=False,
            applies=lambda params: params["n_neighbors"] > 1,
            slow=True,
        ),
        Layer(
            "links",
            tr("links"),
            tr("Join the cursor to its k neighbours, inside the metric's ball."),
        ),
    )
    views = (*VIEWS, *SHARED_VIEWS, CURSE)
    point_sets = {"neighbours": lambda fit, probe: fit.model.kneighbors(fit.lift(probe()))[1][0]}  # noqa: RUF012
    draft_cells = 6_400
    columns = staticmethod(columns)

    def train(self, params: Params, X: Floats, y: Ints, earlier: Any) -> DraggedKNN:
        return DraggedKNN(**params).fit(X, y, earlier)

    def predictions(self, fit: Fit[DraggedKNN]) -> Ints:
        return np.asarray(fit.model.predict_again(fit.inputs()))

    def draft(self, fit: Fit[DraggedKNN], grid: Grid) -> GridPrediction:
        winners, share, tied = fit.model.vote_grid_again(*fit.axes(grid))
        return GridPrediction(winners, confidence_of(share, len(fit.class_ids)), ties=tied)

    def evaluate(self, fit: Fit[DraggedKNN], grid: Grid) -> GridPrediction:
        winners, share, tied = fit.model.vote_grid(*fit.axes(grid))
        tied |= decided_by_order(fit, grid, winners)
        return GridPrediction(winners, confidence_of(share, len(fit.class_ids)), ties=tied)

    def layer_marks(
        self, fit: Fit[DraggedKNN], grid: Grid, prediction: GridPrediction, visible: VisibleLayers
    ) -> list[Mark]:
        layer = "cells" if fit.params["n_neighbors"] == 1 else "k_cells"
        cells = cell_marks(fit, grid, layer in visible.insisted) if layer in visible.layers else []
        return [replace(mark, layer=layer) for mark in cells]

    def cursor_marks(self, fit: Fit[DraggedKNN], point: Point, visible: VisibleLayers) -> list[Mark]:
        return neighbourhood_marks(fit, point) if "links" in visible.layers else []

    def summary(self, fit: Fit[DraggedKNN]) -> str:
        return ""

    def notice(self, fit: Fit[DraggedKNN]) -> str:
        k, n = fit.params["n_neighbors"], len(fit.rows)
        if k <= n:
            return ""
        return trn(
            "k = {k} is more than the {n:,} training point, so it votes alone.",
            "k = {k} is more than the {n:,} training points, so all of them vote.",
            n,
            k=k,
        )

    def advice(self, fit: Fit[DraggedKNN]) -> str:
        return tr("Lower k.") if self.notice(fit) else ""

    def script(self, fit: Fit[DraggedKNN]) -> Script:
        settings = {**self.in_force(fit.params), "n_neighbors": fit.model.k_}
        differences = [tr("Of two points at the same distance, scikit-learn may take the later one.")]
        grid, warning = Grid(Box.around(fit.points), 100, 100), ""
        if share := float(decided_by_order(fit, grid, fit.model.predict_grid(*fit.axes(grid))).mean()):
            warning = tr(
                "Equally distant points decide about {share} of the area round the points, so "
                "scikit-learn's picture may differ there.",
                share=percent(max(share, 0.001)),
            )
        return Script.calling("sklearn.neighbors", "KNeighborsClassifier", settings, differences, warning)
