"""The support vector machine, as the app sees it."""

import math
from typing import Any

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.errors import Refusal
from algorithms.svm import SVM, NotSeparableError
from playground.core.family import Family, Field, Script, Showing
from playground.core.fit import Fit
from playground.core.geometry import Grid
from playground.core.marks import Mark
from playground.core.params import Params
from playground.core.text import counted
from playground.families.shared.views import SHARED_VIEWS
from playground.families.svm.measures import MEASURES
from playground.families.svm.overlays import OVERLAYS, pair_marks
from playground.families.svm.pairs import Pair
from playground.families.svm.params import COEF0, DEGREE, GAMMA, KERNEL, PENALTY
from playground.families.svm.views import VIEWS

FULL_CONFIDENCE = 1.5  # |f| at which the tint stops deepening
STAND_IN_FOR_HARD = 1e8


class SvmFamily(Family):
    name = "svm"
    title = "SVM"
    short_title = "SVM"
    params = (KERNEL, PENALTY, GAMMA, DEGREE, COEF0)
    overlays = OVERLAYS
    inspectors = (*VIEWS, *SHARED_VIEWS)
    measures = MEASURES
    works_in_pairs = True

    def train(self, params: Params, X: Floats, y: Ints, earlier: Any) -> SVM:
        return SVM(**params).fit(X, y, warm_start=earlier)

    def evaluate(self, fit: Fit, grid: Grid) -> Field:
        scores = None
        if len(fit.slots) == 1:
            return Field(fit.model.predict_grid(*fit.axes(grid)), np.zeros((grid.rows, grid.columns)))
        winners, lead = fit.model.vote_grid(*fit.axes(grid))
        if len(fit.slots) == 2:
            scores = np.where(winners == 1, lead, -lead)
        return Field(winners, lead / FULL_CONFIDENCE, lead, detail=scores)

    def overlay_marks(self, fit: Fit, grid: Grid, field: Field, showing: Showing) -> list[Mark]:
        pair = Pair.picked(fit, showing.pair)
        if pair is None or showing.overlays.isdisjoint(overlay.name for overlay in OVERLAYS):
            return []
        scores = pair.machine.decision_grid(*fit.axes(grid)) if field.detail is None else field.detail
        return pair_marks(pair, grid, scores, showing)

    def summary(self, fit: Fit) -> str:
        return counted(len(fit.model.support_), "support vector")

    def notice(self, fit: Fit) -> str:
        if fit.model.converged_:
            return ""
        remedies = ["lower C"]
        if fit.params["kernel"] == "poly":
            remedies.append("lower γ or the degree")
        if not fit.standardize:
            remedies.append("standardise")
        return (
            "This boundary may not be the optimum: 64-bit numbers are too coarse for these settings. "
            f"To fix it, {', or '.join(remedies)}."
        )

    def remedy(self, error: Refusal) -> str:
        return "Turn Hard off to let points into the margin." if isinstance(error, NotSeparableError) else ""

    def script(self, fit: Fit) -> Script:
        settings = self.in_force(fit.params)
        differences = ["SVC stops at a tolerance, so at a large C it can differ slightly from the optimum."]
        if math.isinf(settings["C"]):
            settings["C"] = STAND_IN_FOR_HARD
            differences.append("scikit-learn has no hard margin; a very large C stands in for it.")
        if len(fit.slots) > 2:
            settings["break_ties"] = True
        return Script.calling("sklearn.svm", "SVC", {**settings, "tol": 1e-6}, differences)
