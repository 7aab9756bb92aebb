"""The views that belong to this model."""

from playground.core.inspector import Inspector
from playground.families.knn.curse import CURSE
from playground.families.knn.kd_tree import KD_TREE
from playground.families.knn.why import WHY
from playground.families.steps.views import STEP_VIEWS
from playground.families.worked.views import WORKED_VIEWS

VIEWS: tuple[Inspector, ...] = (WHY, KD_TREE, CURSE, *STEP_VIEWS["knn"], *WORKED_VIEWS["knn"])
