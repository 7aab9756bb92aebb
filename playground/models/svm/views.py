"""The views that belong to this model."""

from playground.core.view import View
from playground.explain.steps.views import STEP_VIEWS
from playground.explain.worked.views import WORKED_VIEWS
from playground.models.svm.arithmetic import ARITHMETIC
from playground.models.svm.beat import BEAT
from playground.models.svm.lift import LIFT
from playground.models.svm.why import WHY

VIEWS: tuple[View, ...] = (WHY, ARITHMETIC, BEAT, LIFT, *STEP_VIEWS["svm"], *WORKED_VIEWS["svm"])
