"""The views that every model has."""

from playground.core.inspector import Inspector
from playground.families.shared.confusion import CONFUSION
from playground.families.shared.validation import VALIDATION
from playground.families.shared.variance import VARIANCE

SHARED_VIEWS: tuple[Inspector, ...] = (VALIDATION, CONFUSION, VARIANCE)
