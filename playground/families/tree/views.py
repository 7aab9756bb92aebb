"""The tabs of the Inside panel that belong to this model."""

from playground.core.inspector import Inspector

VIEWS: tuple[Inspector, ...] = ()
