"""What a step-by-step view adds to its content: the step option, and the code with the lines that ran."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from playground.core.params import Number


@dataclass(frozen=True, kw_only=True)
class Stepper(Number):
    """Its control has Back, Play and Step beside the slider."""


@dataclass(frozen=True)
class Listing:
    """A function's source. Where it is too long for its room, the part around `lit` shows."""

    file: str
    function: str
    lines: Mapping[int, str]  # by their numbers in the file
    lit: Sequence[int]
    focus: tuple[int, int]  # the first and last line that any step lights: if they fit, the code holds still
    variables: Mapping[str, str]
