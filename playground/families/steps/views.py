"""Each model's views of this kind."""

from playground.core.inspector import Inspector
from playground.core.messages import tr
from playground.families.steps.forest import ForestSteps
from playground.families.steps.kd_tree import KdTreeSteps
from playground.families.steps.knn import KnnSteps
from playground.families.steps.perceptron import PerceptronSteps
from playground.families.steps.smo import SmoSteps
from playground.families.steps.tree import TreeSteps

SMO = Inspector(
    "steps",
    tr("How is it trained, step by step?"),
    tr("The textbook SMO code on your points: each pair that it picks, and the climb to the optimum."),
    SmoSteps.sheets,
    slow=True,
)
PERCEPTRON = Inspector(
    "perceptron",
    tr("How does a perceptron learn, step by step?"),
    tr("The textbook perceptron on your points: each mistake, and the nudge that answers it."),
    PerceptronSteps.sheets,
    traced=True,
)
TREE = Inspector(
    "steps",
    tr("How does it grow, step by step?"),
    tr("The textbook tree code on your points: the candidates, the winner and the recursion."),
    TreeSteps.sheets,
    traced=True,
)
FOREST = Inspector(
    "steps",
    tr("How does it grow, step by step?"),
    tr("A small textbook forest on your points: the bootstrap draw, the feature draw and the vote."),
    ForestSteps.sheets,
    traced=True,
    follows_probe=True,
    needs_spot=True,
)
KNN = Inspector(
    "steps",
    tr("How does it vote, step by step?"),
    tr("The textbook KNN code at one spot: the distances, the sorting and the vote."),
    KnnSteps.sheets,
    traced=True,
    follows_probe=True,
    needs_spot=True,
)
KD_TREE = Inspector(
    "kd_steps",
    tr("How does a KD-tree work, step by step?"),
    tr("The textbook KD-tree on your points: built, and then searched from one spot."),
    KdTreeSteps.sheets,
    traced=True,
    follows_probe=True,
    needs_spot=True,
)

STEP_VIEWS: dict[str, tuple[Inspector, ...]] = {
    "svm": (SMO, PERCEPTRON),
    "tree": (TREE,),
    "forest": (FOREST,),
    "knn": (KNN, KD_TREE),
}
