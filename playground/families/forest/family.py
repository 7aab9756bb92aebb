"""The random forest, as the app sees it."""

import math
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.trees import RandomForest
from playground.core.contours import straight_edges
from playground.core.family import Family, Field, Overlay, Script, Showing
from playground.core.fit import Fit
from playground.core.geometry import Grid
from playground.core.marks import Lines, Mark
from playground.core.params import Params
from playground.core.text import counted, percent
from playground.families.forest.params import BOOTSTRAP, FEATURES, SEED, TREES
from playground.families.forest.views import VIEWS
from playground.families.shared.views import SHARED_VIEWS
from playground.families.shared.votes import confidence_of
from playground.families.tree.family import tree_script
from playground.families.tree.params import CRITERION, MAX_DEPTH, MIN_LEAF

MEMBER_INK = 0.5  # a lone tree's opacity; a crowd of n trees gets 1/√n of it each


class ForestFamily(Family):
    name = "forest"
    title = "Random forest"
    short_title = "Forest"
    params = (TREES, CRITERION, MAX_DEPTH, MIN_LEAF, BOOTSTRAP, FEATURES, SEED)
    overlays = (Overlay("members", "Member trees", "Draw each tree's own boundary faintly."),)
    inspectors = (*VIEWS, *SHARED_VIEWS)
    measures: ClassVar[Mapping[str, Callable[[Fit], float]]] = {
        "oob_accuracy": lambda fit: float(fit.model.oob_score_),
        "first_tree_points": lambda fit: int(np.count_nonzero(fit.model.bootstrap_counts(0))),
    }
    draft_cells = 40_000

    def train(self, params: Params, X: Floats, y: Ints, earlier: Any) -> RandomForest:
        return RandomForest(**params).fit(X, y)

    def evaluate(self, fit: Fit, grid: Grid) -> Field:
        votes = fit.model.vote_grid(*fit.axes(grid))
        top = votes.max(axis=0)
        winners, leaders = np.zeros((2, *top.shape), dtype=np.uint8)
        for index in reversed(range(len(votes))):  # so that a tie goes to the first class
            leads = votes[index] == top
            winners[leads] = index
            leaders += leads
        confidence = confidence_of(top / fit.params["n_estimators"], len(votes))
        return Field(winners, confidence, ties=leaders > 1, detail=votes, square_corners=True)

    def overlay_marks(self, fit: Fit, grid: Grid, field: Field, showing: Showing) -> list[Mark]:
        """The tally changes between two pixels where some tree's boundary runs between them."""
        if "members" not in showing.overlays:
            return []
        across = np.zeros((grid.rows, grid.columns - 1), dtype=bool)
        along = np.zeros((grid.rows - 1, grid.columns), dtype=bool)
        for tally in field.detail:
            across |= tally[:, 1:] != tally[:, :-1]
            along |= tally[1:] != tally[:-1]
        opacity = MEMBER_INK / math.sqrt(fit.params["n_estimators"])
        return [Lines(straight_edges(across, along, *grid.walls), "text", 0.8, False, opacity, "member tree")]

    def summary(self, fit: Fit) -> str:
        trees, score = counted(fit.params["n_estimators"], "tree"), fit.model.oob_score_
        return f"{trees}, " + (
            "none left a point out" if math.isnan(score) else f"out-of-bag {percent(score)}"
        )

    def script(self, fit: Fit) -> Script:
        settings, differences = tree_script(fit.params)
        differences += [
            "scikit-learn draws other random samples, so the forests are alike but not the same.",
            "scikit-learn averages the trees' leaf shares, where Boundary Lab counts their votes.",
        ]
        return Script.calling("sklearn.ensemble", "RandomForestClassifier", settings, differences)
