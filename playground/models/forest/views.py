"""The views that belong to this model."""

from collections.abc import Iterator
from dataclasses import replace

from algorithms.trees import RandomForest
from playground.core.content import ViewContent
from playground.core.messages import tr
from playground.core.params import Choice
from playground.core.view import View, ViewContext
from playground.explain.quality.variance import VARIANCE
from playground.explain.worked.views import WorkedView
from playground.models.forest import disagreement
from playground.models.forest.members import MEMBERS
from playground.models.forest.practice import PRACTICE
from playground.models.forest.steps import ForestSteps
from playground.models.forest.why import WHY
from playground.models.forest.worked import forest_paper

STEPS = View(
    "steps",
    tr("How does it grow, step by step?"),
    tr("A small textbook forest on your points: the bootstrap draw, the feature draw and the vote."),
    ForestSteps.contents,
    traced=True,
    group="by_hand",
    follows_probe=True,
    needs_spot=True,
)
WORKED = WorkedView.of(forest_paper, PRACTICE)
BETWEEN = Choice(
    "between", tr("Compare"), tr("Whole forests on other samples, or the trees within this one."), "refits",
    options={"refits": tr("Refitted forests"), "trees": tr("This forest’s trees")},
)  # fmt: skip


def _variance(context: ViewContext[RandomForest]) -> Iterator[ViewContent]:
    """The shared view, with a choice of comparing this forest's own trees."""
    between = context.setting(BETWEEN)
    for content in disagreement.contents(context) if between == "trees" else VARIANCE.contents(context):
        yield replace(content, controls=[(BETWEEN, between)])


FOREST_VARIANCE = replace(VARIANCE, contents=_variance)
VIEWS: tuple[View, ...] = (WHY, MEMBERS, WORKED, STEPS)
