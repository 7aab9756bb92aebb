"""The tabs of the Inside panel that belong to this model."""

from playground.core.inspector import Inspector
from playground.families.tree.diagram import DIAGRAM
from playground.families.tree.gain import GAIN
from playground.families.tree.why import WHY

VIEWS: tuple[Inspector, ...] = (WHY, DIAGRAM, GAIN)
