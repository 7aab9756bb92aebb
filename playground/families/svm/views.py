"""The tabs of the Inside panel that belong to this model."""

from playground.core.inspector import Inspector
from playground.families.svm.arithmetic import ARITHMETIC
from playground.families.svm.beat import BEAT
from playground.families.svm.lift import LIFT
from playground.families.svm.why import WHY

VIEWS: tuple[Inspector, ...] = (WHY, ARITHMETIC, BEAT, LIFT)
