"""Small whole-number problems with one right answer, drawn from a seed.

A seed must give the same problem on every machine, so the draws come from SHA-256, and a draw is kept
or thrown away by exact arithmetic alone. Any change to `Dice` changes the problems that teachers have shared.
"""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any, TypeVar

from playground.core.fit import Fit
from playground.core.messages import tr
from playground.core.params import Params
from playground.explain.questions import ClassQuestion, Question, Slip

T = TypeVar("T")
Spot = tuple[int, int]
SIDE = 9  # coordinates run from 1 to this
PICTURE = ("regions", "boundary")


@dataclass(frozen=True)
class Exercise:
    points: list[Spot]
    labels: list[int]
    probe: Spot
    params: Params
    samples: Sequence[Sequence[int]] = ()  # a forest's draws for each tree, as rows


class Dice:
    def __init__(self, name: str) -> None:
        self._name, self._throws = name, count()

    def choice(self, options: Sequence[T]) -> T:
        digest = hashlib.sha256(f"{self._name}/{next(self._throws)}".encode()).digest()
        return options[int.from_bytes(digest, "big") % len(options)]

    def spots(self, n: int) -> list[Spot]:
        """n distinct points."""
        found: dict[Spot, None] = {}
        while len(found) < n:
            found[self.choice(range(1, SIDE + 1)), self.choice(range(1, SIDE + 1))] = None
        return list(found)

    def labels(self, n: int) -> list[int]:
        """n labels, with at least three of each class."""
        while not 3 <= sum(labels := [self.choice((0, 1)) for _ in range(n)]) <= n - 3:
            pass
        return labels


@dataclass(frozen=True)
class Task:
    """One question about an exercise."""

    title: str
    text: str
    prompt: str
    question: Question
    answer: str
    given: tuple[str, ...] = ()  # the layers that show with the question
    revealed: tuple[str, ...] = ()  # those that the answer adds
    probe: bool = False  # whether the probe shows
    params: Params = field(default_factory=dict)  # in place of the exercise's
    hint: str = ""  # for a wrong reply that no slip explains; with none, there is no second try
    slips: Sequence[Slip] = ()
    parts: tuple[int, ...] = ()  # those of the worked solution that answer it

    @classmethod
    def classify(
        cls,
        problem: Exercise,
        text: str,
        answer: str,
        given: tuple[str, ...] = (),
        revealed: tuple[str, ...] = (),
        parts: tuple[int, ...] = (-1,),
    ) -> "Task":
        """Every slip gives the same wrong class, and a second try could not miss, so it has neither."""
        prompt = tr(
            "Which class does the model give the probe at ({x}, {y})?", x=problem.probe[0], y=problem.probe[1]
        )
        title, revealed = tr("The probe's class"), (*PICTURE, *revealed)
        return cls(title, text, prompt, ClassQuestion(), answer, given, revealed, True, parts=parts)


@dataclass(frozen=True)
class Practice:
    """How a model makes its practice problems."""

    draw: Callable[[Dice], Exercise | None]  # None rejects the draw
    tasks: Callable[[Exercise], list[Task]]
    solution_layers: tuple[str, ...] = ()
    # By measurement, so that any lesson that asks for one has them too.
    slips: Mapping[str, Callable[[Fit[Any]], Sequence[Slip]]] = field(default_factory=dict)
    title: str = ""  # of a kind that is not its model's first
    axes: Mapping[str, tuple[str, ...]] = field(
        default_factory=dict
    )  # the words that its points are codes of
    others: Mapping[str, "Practice"] = field(default_factory=dict)  # more kinds, by the name in their codes

    def exercise(self, code: str) -> Exercise:
        dice = Dice(code)
        while (found := self.draw(dice)) is None:
            pass
        return found
