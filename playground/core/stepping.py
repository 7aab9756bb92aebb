"""The knob of a view that goes step by step."""

from dataclasses import dataclass

from playground.core.params import Number


@dataclass(frozen=True, kw_only=True)
class Stepper(Number):
    """Its control has Back, Play and Step beside the slider."""
