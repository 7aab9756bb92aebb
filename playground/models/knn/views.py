"""The views that belong to this model."""

from playground.core.loading import Later
from playground.core.messages import tr
from playground.core.params import Choice
from playground.core.view import View
from playground.explain.worked.views import WorkedView
from playground.models.knn.params import ALL_DISTANCES, KD_TREE
from playground.models.knn.practice import PRACTICE

WHY = View(
    "why", tr("Which neighbours vote here?"),
    tr("A spot's neighbours and their vote, or whose neighbour the selected point is."),
    Later("playground.models.knn.why:contents"), follows_probe=True, follows_pointer=True, needs_spot=True,
    any_features=True,
)  # fmt: skip
CURSE = View(
    "curse", tr("What if there were many more features?"),
    tr("The curse of dimensionality: what noise features cost, and what feature selection and PCA recover."),
    Later("playground.models.knn.curse:contents"), group="good", slow=True, any_features=True,
    needs_numbers=True,
)  # fmt: skip
STEPS = View(
    "steps",
    tr("How does it vote, step by step?"),
    tr("The textbook KNN code at one spot: the distances, the sorting and the vote."),
    Later("playground.models.knn.steps:KnnSteps.contents"),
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
    Later("playground.models.knn.kd_steps:KdTreeSteps.contents"),
    group="by_hand",
    traced=True,
    follows_probe=True,
    needs_spot=True,
)
METHOD = Choice(
    "method", tr("Method"), tr("Measure every point, or build a KD-tree and search it."), ALL_DISTANCES,
    options={ALL_DISTANCES: tr("Every distance"), KD_TREE: tr("KD-tree")},
)  # fmt: skip
WORKED = WorkedView.of(Later("playground.models.knn.worked:knn_paper"), PRACTICE, METHOD, any_features=True)
VIEWS: tuple[View, ...] = (WHY, WORKED, STEPS, KD_STEPS)
