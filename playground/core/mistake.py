"""A usual mistake, by which a wrong answer or a wrong program is explained."""

from dataclasses import dataclass
from typing import Generic, TypeVar

Calculation = TypeVar("Calculation")


@dataclass(frozen=True)
class Mistake(Generic[Calculation]):
    """The right calculation with one small change. It is named only if it reproduces what a student did."""

    sentence: str  # what was done wrong
    calculation: Calculation
    hint: str = ""  # how to put it right
