"""Every model that a Document may name. `models.register` fills it, at any time."""

from playground.core.adapter import ModelAdapter

ADAPTERS: dict[str, ModelAdapter] = {}
