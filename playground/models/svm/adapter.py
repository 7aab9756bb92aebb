"""The support vector machine, as the app sees it."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.errors import Refusal
from algorithms.svm import SVM, NotSeparableError
from playground.core.adapter import ModelAdapter, Script, VisibleLayers
from playground.core.fit import Fit
from playground.core.geometry import Grid
from playground.core.marks import Mark
from playground.core.messages import tr, trn
from playground.core.params import Params
from playground.core.prediction import GridPrediction
from playground.core.text import shortened
from playground.explain.quality.views import SHARED_VIEWS
from playground.explain.weights import CLASS_WEIGHT
from playground.models.svm.columns import columns, is_on_boundary
from playground.models.svm.common import constant_sentence
from playground.models.svm.layers import LAYERS, pair_marks
from playground.models.svm.measures import MEASURES
from playground.models.svm.pairs import Pair
from playground.models.svm.params import COEF0, DEGREE, GAMMA, KERNEL, PENALTY
from playground.models.svm.script import svc_script
from playground.models.svm.views import VIEWS

WEIGHTS = replace(CLASS_WEIGHT, applies=lambda params: math.isfinite(params["C"]))  # they price slack
FULL_CONFIDENCE = 1.5  # |f| at which the tint stops deepening


class SvmAdapter(ModelAdapter[SVM]):
    name = "svm"
    title = tr("SVM")
    short_title = tr("SVM")
    keywords = "svm|svc|supportvector"
    rubric = "playground.models.svm.mistakes:RUBRIC"
    params = (KERNEL, PENALTY, GAMMA, DEGREE, COEF0, WEIGHTS)
    layers = LAYERS
    views = (*VIEWS, *SHARED_VIEWS)
    measures = MEASURES
    point_sets = {"support_vectors": lambda fit, _: fit.model.support_}  # noqa: RUF012
    works_in_pairs = True
    draft_cells = 12_000
    columns = staticmethod(columns)
    is_on_boundary = staticmethod(is_on_boundary)

    def train(self, params: Params, X: Floats, y: Ints, earlier: Any) -> SVM:
        return SVM(**params).fit(X, y, warm_start=earlier)

    def evaluate(self, fit: Fit[SVM], grid: Grid) -> GridPrediction:
        scores = None
        if len(fit.class_ids) == 1:
            return GridPrediction(
                fit.model.predict_grid(*fit.axes(grid)), np.zeros((grid.rows, grid.columns))
            )
        winners, lead = fit.model.vote_grid(*fit.axes(grid))
        if len(fit.class_ids) == 2:
            scores = lead * (2 * winners.astype(np.int8) - 1)
        return GridPrediction(winners, lead / FULL_CONFIDENCE, lead, detail=scores)

    def layer_marks(
        self, fit: Fit[SVM], grid: Grid, prediction: GridPrediction, visible: VisibleLayers
    ) -> list[Mark]:
        pair = Pair.picked(fit, visible.pair)
        if pair is None or visible.layers.isdisjoint(layer.name for layer in LAYERS):
            return []
        if prediction.detail is None:
            scores = pair.machine.decision_grid(*fit.axes(grid))
        else:
            scores = -prediction.detail if pair.is_reversed else prediction.detail
        return pair_marks(pair, grid, scores, visible)

    def summary(self, fit: Fit[SVM]) -> str:
        n = len(fit.model.support_)
        if len(fit.class_ids) != 2:
            return trn("{n:,} support vector", "{n:,} support vectors", n)
        name = shortened(fit.class_name(Pair.of(fit, 0, 1).positive))
        return trn(
            "{n:,} support vector, “{name}” is +1", "{n:,} support vectors, “{name}” is +1", n, name=name
        )

    def notice(self, fit: Fit[SVM]) -> str:
        if not fit.model.converged_:
            return tr(
                "This boundary may not be the optimum: 64-bit numbers are too coarse for these settings."
            )
        constant = [pair for pair, machine in fit.model.machines_.items() if machine.is_constant]
        if len(constant) > 1:
            return tr(
                "In {count} pairs of classes the best w is 0, so each has a fixed vote and no margin.",
                count=len(constant),
            )
        return constant_sentence(Pair.of(fit, *constant[0])) if constant else ""

    def advice(self, fit: Fit[SVM]) -> str:
        if fit.model.converged_:
            return ""
        if fit.params["kernel"] != "poly":
            return tr("Lower C.") if fit.standardize else tr("Lower C, or standardise.")
        return (
            tr("Lower C, γ or the degree.")
            if fit.standardize
            else tr("Lower C, γ or the degree, or standardise.")
        )

    def remedy(self, error: Refusal) -> str:
        return (
            tr("Turn Hard off to let points into the margin.") if isinstance(error, NotSeparableError) else ""
        )

    def script(self, fit: Fit[SVM]) -> Script:
        return svc_script(fit)
