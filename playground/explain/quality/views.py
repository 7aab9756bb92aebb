"""The views that every model has."""

from playground.core.view import View
from playground.explain.quality.confusion import CONFUSION
from playground.explain.quality.importance import IMPORTANCE
from playground.explain.quality.misses import MISSES
from playground.explain.quality.validation import VALIDATION
from playground.explain.quality.variance import VARIANCE

SHARED_VIEWS: tuple[View, ...] = (VALIDATION, CONFUSION, MISSES, VARIANCE, IMPORTANCE)
