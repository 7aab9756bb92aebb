"""Every model that a Document may name. `families.register` fills it, at any time."""

from playground.core.family import Family

FAMILIES: dict[str, Family] = {}
