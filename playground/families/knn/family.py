"""k-nearest neighbours, as the app sees it."""

from typing import Any

from algorithms.arrays import Floats, Ints
from algorithms.neighbors import KNN
from playground.core.family import Family, Field, Overlay, Script, Showing
from playground.core.fit import Fit
from playground.core.geometry import Grid, Point
from playground.core.marks import Mark
from playground.core.params import Params
from playground.core.text import counted
from playground.families.knn.overlays import cell_marks, neighbourhood_marks
from playground.families.knn.params import METRIC, NEIGHBOURS, POWER, WEIGHTS
from playground.families.knn.views import VIEWS
from playground.families.shared.views import SHARED_VIEWS
from playground.families.shared.votes import confidence_of


class KnnFamily(Family):
    name = "knn"
    title = "KNN"
    short_title = "KNN"
    params = (NEIGHBOURS, METRIC, POWER, WEIGHTS)
    overlays = (
        Overlay(
            "cells", "Cells", "Outline the areas that share the same k neighbours, unless they are tiny."
        ),
        Overlay("links", "Links", "Join the cursor to its k neighbours, inside the metric's ball."),
    )
    inspectors = (*VIEWS, *SHARED_VIEWS)
    draft_cells = 6_400

    def train(self, params: Params, X: Floats, y: Ints, earlier: Any) -> KNN:
        return KNN(**params).fit(X, y)

    def evaluate(self, fit: Fit, grid: Grid) -> Field:
        winners, share, tied = fit.model.vote_grid(*fit.axes(grid))
        return Field(winners, confidence_of(share, len(fit.slots)), ties=tied)

    def overlay_marks(self, fit: Fit, grid: Grid, field: Field, showing: Showing) -> list[Mark]:
        return cell_marks(fit, grid) if "cells" in showing.overlays else []

    def cursor_marks(self, fit: Fit, point: Point, showing: Showing) -> list[Mark]:
        return neighbourhood_marks(fit, point) if "links" in showing.overlays else []

    def summary(self, fit: Fit) -> str:
        return f"{counted(len(fit.rows), 'point')} stored"

    def notice(self, fit: Fit) -> str:
        k, n = fit.params["n_neighbors"], len(fit.rows)
        return f"k = {k} is more than the {n} training points, so all of them vote. Lower k." if k > n else ""

    def script(self, fit: Fit) -> Script:
        settings = {**self.in_force(fit.params), "n_neighbors": fit.model.k_}
        differences = ["Of two points at the same distance, scikit-learn may take the later one."]
        return Script.calling("sklearn.neighbors", "KNeighborsClassifier", settings, differences)
