"""The views that belong to this model."""

from playground.core.view import View
from playground.explain.steps.views import STEP_VIEWS
from playground.explain.worked.views import WORKED_VIEWS
from playground.models.knn.curse import CURSE
from playground.models.knn.kd_tree import KD_TREE
from playground.models.knn.why import WHY

VIEWS: tuple[View, ...] = (WHY, KD_TREE, CURSE, *STEP_VIEWS["knn"], *WORKED_VIEWS["knn"])
