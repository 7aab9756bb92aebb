"""What a lesson's step can ask, and what a student can reply.

A question holds no words, and seldom an answer: it says how to find the answer on the model, which
`lessons/marking.py` does. So one question suits any scene, and any language.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, runtime_checkable

from playground.core.content import OptionValue
from playground.core.fit import Fit
from playground.core.geometry import Point
from playground.core.marks import Mark
from playground.core.messages import tr
from playground.core.mistake import Mistake
from playground.core.text import Block

MAX_CHOICES = 6
ALWAYS = "always"
POINT_SETS = {
    "support_vectors": tr("The support vectors"),
    "neighbours": tr("The probe's neighbours"),
    "mistakes": tr("The misclassified training points"),
}


@dataclass(frozen=True)
class ChoiceQuestion:
    """Each of the step's choices is right when its condition holds, such as `{margin} > {margin C=10}`.

    `ALWAYS` always holds, and an empty condition never does.
    """

    conditions: tuple[str, ...] = ()


@dataclass(frozen=True)
class NumberQuestion:
    measure: str = ""  # as between a text's braces, `margin C=10`, or the answer itself, `2/3`
    tolerance: float = 0.0  # in percentage points, where the measure is a share


@dataclass(frozen=True)
class ClassQuestion:
    """Name the class that the model gives the probe."""


@dataclass(frozen=True)
class PointsQuestion:
    """Click every training point of a set."""

    target: str = "support_vectors"  # one of POINT_SETS


@dataclass(frozen=True)
class SplitQuestion:
    """Place a tree's first split."""

    tolerance: float = 10.0  # the percentage of the best gain that it may fall short by


class PlacedSplit(NamedTuple):
    feature: int
    at: Point | None = None  # None while only its direction is chosen


class Division(NamedTuple):
    """Any cut that leaves this many points on its lower side."""

    feature: int
    below: int


# Its calculation is the wrong answer: a number, the rows of some points, or a Division.
Slip = Mistake[Any]
Question = ChoiceQuestion | NumberQuestion | ClassQuestion | PointsQuestion | SplitQuestion
# For each kind of question in turn: a choice's index, a number as typed, a class id, point ids, a split.
Reply = int | str | frozenset[int] | PlacedSplit

QUESTION_KINDS: dict[str, type[Question]] = {
    "choice": ChoiceQuestion,
    "number": NumberQuestion,
    "class": ClassQuestion,
    "points": PointsQuestion,
    "split": SplitQuestion,
}


def kind_of(question: Question) -> str:
    return next(name for name, kind in QUESTION_KINDS.items() if isinstance(question, kind))


def is_complete(reply: Reply | None) -> bool:
    return reply.at is not None if isinstance(reply, PlacedSplit) else reply not in (None, frozenset())


@dataclass(frozen=True)
class Verdict:
    correct: bool | None  # None with no reply, or where the scene cannot settle the question
    remark: str = ""
    right_options: frozenset[int] = frozenset()  # choices' indices, or a class's id
    marks: tuple[Mark, ...] = ()  # the reply and the right answer, on the plane
    slips: tuple[Slip, ...] = ()  # all those that give a wrong reply
    working: tuple[Block, ...] = ()


@runtime_checkable
class Splitter(Protocol):
    """The adapter of a model that can mark a SplitQuestion. Positions are in the data's units."""

    split_view: str  # the view that can show a student's cut

    def first_split(self, fit: Fit[Any]) -> tuple[int, float, float]:
        """Its feature, threshold and gain."""

    def gain_of(self, fit: Fit[Any], feature: int, threshold: float) -> float: ...

    def split_options(self, feature: int, at: Point) -> dict[str, OptionValue]:
        """The options that make `split_view` show this cut."""
