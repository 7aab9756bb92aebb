"""The views that belong to this model."""

from playground.core.inspector import Inspector
from playground.families.steps.views import STEP_VIEWS
from playground.families.tree.diagram import DIAGRAM
from playground.families.tree.gain import GAIN
from playground.families.tree.why import WHY
from playground.families.worked.views import WORKED_VIEWS

VIEWS: tuple[Inspector, ...] = (WHY, DIAGRAM, GAIN, *STEP_VIEWS["tree"], *WORKED_VIEWS["tree"])
