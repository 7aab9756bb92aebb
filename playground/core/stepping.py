"""What a step-by-step view adds to its content: the step option, and a code listing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from playground.core.params import Number


@dataclass(frozen=True, kw_only=True)
class Stepper(Number):
    """A step number. Its control has Back, Play and Step buttons beside the slider."""


@dataclass(frozen=True)
class Listing:
    """A function's source. `lit` lines are highlighted, and a long listing scrolls to them."""

    file: str
    function: str
    lines: Mapping[int, str]  # by their numbers in the file
    lit: Sequence[int]
    focus: tuple[int, int]  # the range of lines that any step highlights; if it fits, nothing scrolls
    variables: Mapping[str, str]
