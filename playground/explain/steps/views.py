"""Each model's views of this kind."""

from playground.core.messages import tr
from playground.core.view import View
from playground.models.forest.steps import ForestSteps
from playground.models.knn.kd_steps import KdTreeSteps
from playground.models.knn.steps import KnnSteps
from playground.models.svm.perceptron_steps import PerceptronSteps
from playground.models.svm.smo_steps import SmoSteps
from playground.models.tree.steps import TreeSteps

SMO = View(
    "steps",
    tr("How is it trained, step by step?"),
    tr("The textbook SMO code on your points: each pair that it picks, and the climb to the optimum."),
    SmoSteps.contents,
    slow=True,
)
PERCEPTRON = View(
    "perceptron",
    tr("How does a perceptron learn, step by step?"),
    tr("The textbook perceptron on your points: each mistake, and the nudge that answers it."),
    PerceptronSteps.contents,
    traced=True,
)
TREE = View(
    "steps",
    tr("How does it grow, step by step?"),
    tr("The textbook tree code on your points: the candidates, the winner and the recursion."),
    TreeSteps.contents,
    traced=True,
)
FOREST = View(
    "steps",
    tr("How does it grow, step by step?"),
    tr("A small textbook forest on your points: the bootstrap draw, the feature draw and the vote."),
    ForestSteps.contents,
    traced=True,
    follows_probe=True,
    needs_spot=True,
)
KNN = View(
    "steps",
    tr("How does it vote, step by step?"),
    tr("The textbook KNN code at one spot: the distances, the sorting and the vote."),
    KnnSteps.contents,
    traced=True,
    follows_probe=True,
    needs_spot=True,
)
KD_TREE = View(
    "kd_steps",
    tr("How does a KD-tree work, step by step?"),
    tr("The textbook KD-tree on your points: built, and then searched from one spot."),
    KdTreeSteps.contents,
    traced=True,
    follows_probe=True,
    needs_spot=True,
)

STEP_VIEWS: dict[str, tuple[View, ...]] = {
    "svm": (SMO, PERCEPTRON),
    "tree": (TREE,),
    "forest": (FOREST,),
    "knn": (KNN, KD_TREE),
}
