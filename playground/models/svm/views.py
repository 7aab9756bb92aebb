"""The views that belong to this model."""

from playground.core.messages import tr
from playground.core.view import View
from playground.explain.worked.views import WorkedView
from playground.models.svm.arithmetic import ARITHMETIC
from playground.models.svm.beat import BEAT
from playground.models.svm.lift import LIFT
from playground.models.svm.perceptron_steps import PerceptronSteps
from playground.models.svm.practice import PRACTICE
from playground.models.svm.smo_steps import SmoSteps
from playground.models.svm.street import STREET
from playground.models.svm.why import WHY
from playground.models.svm.worked import svm_paper

SMO_STEPS = View(
    "steps",
    tr("How is it trained, step by step?"),
    tr("The textbook SMO code on your points: each pair that it picks, and the climb to the optimum."),
    SmoSteps.contents,
    any_features=True,
    slow=True,
    group="by_hand",
)
PERCEPTRON_STEPS = View(
    "perceptron",
    tr("How does a perceptron learn, step by step?"),
    tr("The textbook perceptron on your points: each mistake, and the nudge that answers it."),
    PerceptronSteps.contents,
    traced=True,
    group="by_hand",
)
WORKED = WorkedView.of(svm_paper, PRACTICE, any_features=True)
VIEWS: tuple[View, ...] = (STREET, WHY, ARITHMETIC, LIFT, WORKED, SMO_STEPS, PERCEPTRON_STEPS, BEAT)
