"""Undo and redo. The limit is on memory, since one step may hold ten points or a hundred thousand."""

from dataclasses import dataclass
from functools import cached_property
from typing import Generic, Protocol, Self, TypeVar

MEMORY_BUDGET = 150_000_000  # bytes
BYTES_PER_STEP = 3_000


class Editable(Protocol):
    """What a history holds: a Document or a Lesson."""

    def same_work(self, other: Self) -> bool: ...

    def bytes_beyond(self, other: Self) -> int:
        """About how much memory this holds that `other` does not share."""

    def with_presentation_of(self, current: Self, left: Self) -> Self:
        """This state as undo or redo should restore it, keeping the presentation of `current`.

        `left` is the state at the other end of the step. Presentation that the step itself changed, such as
        the axis limits after loading new data, is restored too.
        """


T = TypeVar("T", bound=Editable)


@dataclass(frozen=True)
class Step(Generic[T]):
    name: str
    before: T
    after: T

    @cached_property
    def cost(self) -> int:
        return BYTES_PER_STEP + self.before.bytes_beyond(self.after)


class History(Generic[T]):
    def __init__(self) -> None:
        self.done: list[Step[T]] = []
        self.undone: list[Step[T]] = []

    def record(self, step: Step[T]) -> None:
        if step.before.same_work(step.after):
            return
        self.done.append(step)
        self.undone.clear()
        total = sum(kept.cost for kept in self.done)
        while total > MEMORY_BUDGET and len(self.done) > 1:
            total -= self.done.pop(0).cost

    def between(self, earlier: T) -> list[Step[T]] | None:
        """The steps, done or undone, from `earlier` to the present. None if they are no longer held."""
        for steps in (self.done, [Step(step.name, step.after, step.before) for step in self.undone]):
            for index in reversed(range(len(steps))):
                if steps[index].before.same_work(earlier):
                    return steps[index:]
        return None

    def undo(self, current: T) -> T:
        if not self.done:
            return current
        self.undone.append(step := self.done.pop())
        return step.before.with_presentation_of(current, step.after)

    def redo(self, current: T) -> T:
        if not self.undone:
            return current
        self.done.append(step := self.undone.pop())
        return step.after.with_presentation_of(current, step.before)
