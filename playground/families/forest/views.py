"""The views that belong to this model."""

from playground.core.inspector import Inspector
from playground.families.forest.members import MEMBERS
from playground.families.forest.oob import OOB
from playground.families.forest.why import WHY
from playground.families.steps.views import STEP_VIEWS
from playground.families.worked.views import WORKED_VIEWS

VIEWS: tuple[Inspector, ...] = (WHY, MEMBERS, OOB, *STEP_VIEWS["forest"], *WORKED_VIEWS["forest"])
