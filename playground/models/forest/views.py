"""The views that belong to this model."""

from collections.abc import Iterator
from dataclasses import replace

from algorithms.trees import RandomForest
from playground.core.content import ViewContent
from playground.core.loading import Later
from playground.core.messages import tr
from playground.core.params import Choice
from playground.core.view import View, ViewContext
from playground.explain.quality.views import VARIANCE
from playground.explain.worked.views import WorkedView
from playground.models.forest.practice import PRACTICE

WHY = View(
    "why", tr("How do the trees vote here?"), tr("Each tree's vote at a spot, or on the selected point."),
    Later("playground.models.forest.why:contents"), follows_probe=True, follows_pointer=True,
    needs_spot=True, any_features=True,
)  # fmt: skip
MEMBERS = View(
    "members", tr("Why do many trees beat one?"),
    tr("The forest's trees, each with its splits and its bootstrap sample."),
    Later("playground.models.forest.members:contents"), any_features=True, needs_numbers=True,
)  # fmt: skip
OOB = View(
    "oob", tr("Do more trees help?"),
    tr("Accuracy as trees are added, with the out-of-bag estimate: a test that costs no data."),
    Later("playground.models.forest.oob:contents"), follows_pointer=True, group="good", slow=True,
    any_features=True,
)  # fmt: skip
STEPS = View(
    "steps",
    tr("How does it grow, step by step?"),
    tr("A small textbook forest on your points: the bootstrap draw, the feature draw and the vote."),
    Later("playground.models.forest.steps:ForestSteps.contents"),
    traced=True,
    group="by_hand",
    follows_probe=True,
    needs_spot=True,
)
WORKED = WorkedView.of(Later("playground.models.forest.worked:forest_paper"), PRACTICE)
BETWEEN = Choice(
    "between", tr("Compare"), tr("Whole forests on other samples, or the trees within this one."), "refits",
    options={"refits": tr("Refitted forests"), "trees": tr("This forest’s trees")},
)  # fmt: skip


def _variance(context: ViewContext[RandomForest]) -> Iterator[ViewContent]:
    """The shared view, with a choice of comparing this forest's own trees."""
    from playground.models.forest import disagreement

    between = context.setting(BETWEEN)
    for content in disagreement.contents(context) if between == "trees" else VARIANCE.contents(context):
        yield replace(content, controls=[(BETWEEN, between)])


FOREST_VARIANCE = replace(VARIANCE, contents=_variance)
VIEWS: tuple[View, ...] = (WHY, MEMBERS, WORKED, STEPS)
