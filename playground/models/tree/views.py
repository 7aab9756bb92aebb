"""The views that belong to this model."""

from playground.core.view import View
from playground.explain.steps.views import STEP_VIEWS
from playground.explain.worked.views import WORKED_VIEWS
from playground.models.tree.diagram import DIAGRAM
from playground.models.tree.gain import GAIN
from playground.models.tree.why import WHY

VIEWS: tuple[View, ...] = (WHY, DIAGRAM, GAIN, *STEP_VIEWS["tree"], *WORKED_VIEWS["tree"])
