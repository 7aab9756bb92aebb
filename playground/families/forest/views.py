"""The tabs of the Inside panel that belong to this model."""

from playground.core.inspector import Inspector
from playground.families.forest.members import MEMBERS
from playground.families.forest.oob import OOB
from playground.families.forest.why import WHY

VIEWS: tuple[Inspector, ...] = (WHY, MEMBERS, OOB)
