"""The tabs of the Inside panel that every model has."""

from playground.core.inspector import Inspector

SHARED_VIEWS: tuple[Inspector, ...] = ()
