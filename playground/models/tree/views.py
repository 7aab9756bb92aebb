"""The views that belong to this model."""

from playground.core.loading import Later
from playground.core.messages import tr
from playground.core.view import View
from playground.explain.beat import BY_HAND
from playground.explain.worked.views import WorkedView
from playground.models.tree.practice import PRACTICE

DIAGRAM = View(
    "diagram", tr("What does the tree look like?"),
    tr("Each node's question, class counts and impurity, a split at a time."),
    Later("playground.models.tree.diagram:contents"), follows_probe=True, follows_pointer=True,
    wants_spot=Later("playground.models.tree.diagram:wants_spot"), any_features=True,
)  # fmt: skip
WHY = View(
    "why", tr("Why is this spot that class?"), tr("The questions that lead from the root to a spot's leaf."),
    Later("playground.models.tree.why:contents"), follows_probe=True, follows_selection=True,
    needs_spot=True, any_features=True,
)  # fmt: skip
GAIN = View(
    "gain", tr("Why did it split there?"),
    tr("What every split of one node would gain, beside a split of your own."),
    Later("playground.models.tree.gain:contents"), any_features=True,
)  # fmt: skip
BEAT = View(
    BY_HAND, tr("Can you build a better tree?"),
    tr("Cut the plane yourself, or fold nodes of the fitted tree, beside the greedy tree."),
    Later("playground.models.tree.beat:contents"), any_features=True, work="tree", group="by_hand",
)  # fmt: skip
IMPURITY = View(
    "impurity", tr("How mixed is a node?"),
    tr("Entropy, Gini and classification error against the share of one class."),
    Later("playground.models.tree.impurities:contents"), follows_probe=True, needs_spot=True,
    any_features=True,
)  # fmt: skip
STEPS = View(
    "steps",
    tr("How does it grow, step by step?"),
    tr("The textbook tree code on your points: the candidates, the winner and the recursion."),
    Later("playground.models.tree.steps_by_feature:contents"),
    traced=True,
    group="by_hand",
    any_features=True,
)
WORKED = WorkedView.of(Later("playground.models.tree.worked:tree_paper"), PRACTICE, any_features=True)
VIEWS: tuple[View, ...] = (DIAGRAM, WHY, GAIN, WORKED, STEPS, BEAT)
