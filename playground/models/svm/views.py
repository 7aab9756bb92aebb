"""The views that belong to this model."""

from playground.core.loading import Later
from playground.core.messages import tr
from playground.core.view import View
from playground.explain.beat import BY_HAND
from playground.explain.worked.views import WorkedView
from playground.models.svm.practice import PRACTICE

STREET = View(
    "street", tr("Which points hold the boundary?"),
    tr("Each point at the height of its score, against the boundary and the margin."),
    Later("playground.models.svm.street:contents"), follows_selection=True, any_features=True,
)  # fmt: skip
WHY = View(
    "why", tr("Why is this spot that class?"),
    tr("Each support vector's pull on a spot, or the role of the selected point."),
    Later("playground.models.svm.why:contents"), follows_probe=True, follows_pointer=True,
    follows_selection=True, needs_spot=True, any_features=True,
)  # fmt: skip
ARITHMETIC = View(
    "arithmetic", tr("What does the SVM minimise?"),
    tr("w, b, the margin and the objective term by term, and the dual problem."),
    Later("playground.models.svm.arithmetic:contents"), follows_probe=True, follows_pointer=True,
    any_features=True,
)  # fmt: skip
LIFT = View(
    "lift", tr("How does a kernel bend the line?"),
    tr("The kernel trick: lift the points into a space where a flat plane divides them."),
    Later("playground.models.svm.lift:contents"),
)  # fmt: skip
BEAT = View(
    BY_HAND, tr("Can you beat the SVM's line?"),
    tr("A line of your own, with its margin and objective beside the SVM's."),
    Later("playground.models.svm.beat:contents"), work="line", group="by_hand",
)  # fmt: skip
SMO_STEPS = View(
    "steps",
    tr("How is it trained, step by step?"),
    tr("The textbook SMO code on your points: each pair that it picks, and the climb to the optimum."),
    Later("playground.models.svm.smo_steps:SmoSteps.contents"),
    any_features=True,
    slow=True,
    group="by_hand",
)
PERCEPTRON_STEPS = View(
    "perceptron",
    tr("How does a perceptron learn, step by step?"),
    tr("The textbook perceptron on your points: each mistake, and the nudge that answers it."),
    Later("playground.models.svm.perceptron_steps:PerceptronSteps.contents"),
    traced=True,
    group="by_hand",
)
WORKED = WorkedView.of(Later("playground.models.svm.worked:svm_paper"), PRACTICE, any_features=True)
VIEWS: tuple[View, ...] = (STREET, WHY, ARITHMETIC, LIFT, WORKED, SMO_STEPS, PERCEPTRON_STEPS, BEAT)
