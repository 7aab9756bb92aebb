"""The views that belong to this model."""

from playground.core.inspector import Inspector
from playground.families.steps.views import STEP_VIEWS
from playground.families.svm.arithmetic import ARITHMETIC
from playground.families.svm.beat import BEAT
from playground.families.svm.lift import LIFT
from playground.families.svm.why import WHY
from playground.families.worked.views import WORKED_VIEWS

VIEWS: tuple[Inspector, ...] = (WHY, ARITHMETIC, BEAT, LIFT, *STEP_VIEWS["svm"], *WORKED_VIEWS["svm"])
