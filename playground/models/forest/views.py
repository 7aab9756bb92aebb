"""The views that belong to this model."""

from playground.core.view import View
from playground.explain.steps.views import STEP_VIEWS
from playground.explain.worked.views import WORKED_VIEWS
from playground.models.forest.members import MEMBERS
from playground.models.forest.oob import OOB
from playground.models.forest.why import WHY

VIEWS: tuple[View, ...] = (WHY, MEMBERS, OOB, *STEP_VIEWS["forest"], *WORKED_VIEWS["forest"])
