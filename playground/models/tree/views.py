"""The views that belong to this model."""

from playground.core.messages import tr
from playground.core.view import View
from playground.explain.worked.views import WorkedView
from playground.models.tree import steps_by_feature
from playground.models.tree.beat import BEAT
from playground.models.tree.diagram import DIAGRAM
from playground.models.tree.gain import GAIN
from playground.models.tree.practice import PRACTICE
from playground.models.tree.why import WHY
from playground.models.tree.worked import tree_paper

STEPS = View(
    "steps",
    tr("How does it grow, step by step?"),
    tr("The textbook tree code on your points: the candidates, the winner and the recursion."),
    steps_by_feature.contents,
    traced=True,
    group="by_hand",
    any_features=True,
)
WORKED = WorkedView.of(tree_paper, PRACTICE, any_features=True)
VIEWS: tuple[View, ...] = (DIAGRAM, WHY, GAIN, WORKED, STEPS, BEAT)
