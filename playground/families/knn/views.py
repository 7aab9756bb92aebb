"""The tabs of the Inside panel that belong to this model."""

from playground.core.inspector import Inspector
from playground.families.knn.curse import CURSE
from playground.families.knn.kd_tree import KD_TREE
from playground.families.knn.why import WHY

VIEWS: tuple[Inspector, ...] = (WHY, KD_TREE, CURSE)
