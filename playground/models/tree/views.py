"""The views that belong to this model."""

from playground.core.messages import tr
from playground.core.view import View
from playground.explain.worked.views import WorkedView
from playground.models.tree.diagram import DIAGRAM
from playground.models.tree.gain import GAIN
from playground.models.tree.practice import PRACTICE
from playground.models.tree.steps import TreeSteps
from playground.models.tree.why import WHY
from playground.models.tree.worked import tree_paper

STEPS = View(
    "steps",
    tr("How does it grow, step by step?"),
    tr("The textbook tree code on your points: the candidates, the winner and the recursion."),
    TreeSteps.contents,
    traced=True,
)
WORKED = WorkedView.of(tree_paper, PRACTICE)
VIEWS: tuple[View, ...] = (WHY, DIAGRAM, GAIN, STEPS, WORKED)
