"""The views that belong to this model."""

from playground.core.messages import tr
from playground.core.params import Choice
from playground.core.view import View
from playground.explain.worked.views import WorkedView
from playground.models.knn.kd_steps import KdTreeSteps
from playground.models.knn.practice import PRACTICE
from playground.models.knn.steps import KnnSteps
from playground.models.knn.why import WHY
from playground.models.knn.worked import ALL_DISTANCES, knn_paper
from playground.models.knn.worked_kd_tree import KD_TREE

STEPS = View(
    "steps",
    tr("How does it vote, step by step?"),
    tr("The textbook KNN code at one spot: the distances, the sorting and the vote."),
    KnnSteps.contents,
    any_features=True,
    group="by_hand",
    traced=True,
    follows_probe=True,
    needs_spot=True,
)
KD_STEPS = View(
    "kd_steps",
    tr("How does a KD-tree work, step by step?"),
    tr("The textbook KD-tree on your points: built, and then searched from one spot."),
    KdTreeSteps.contents,
    group="by_hand",
    traced=True,
    follows_probe=True,
    needs_spot=True,
)
METHOD = Choice(
    "method", tr("Method"), tr("Measure every point, or build a KD-tree and search it."), ALL_DISTANCES,
    options={ALL_DISTANCES: tr("Every distance"), KD_TREE: tr("KD-tree")},
)  # fmt: skip
WORKED = WorkedView.of(knn_paper, PRACTICE, METHOD, any_features=True)
VIEWS: tuple[View, ...] = (WHY, WORKED, STEPS, KD_STEPS)
