"""Undo and redo. The limit is on memory, since one step may hold ten points or a hundred thousand."""

from dataclasses import dataclass, replace
from functools import cached_property

from playground.core.document import PRESENTATION, Document

MEMORY_BUDGET = 150_000_000  # bytes
BYTES_PER_POINT = 23
BYTES_PER_STEP = 3_000


@dataclass(frozen=True)
class Step:
    name: str
    before: Document
    after: Document

    @cached_property
    def cost(self) -> int:
        old, new = self.before.dataset, self.after.dataset
        table = old.table.values.nbytes if old.table and old.table is not new.table else 0
        return BYTES_PER_STEP + table + (0 if old is new else BYTES_PER_POINT * len(old))

    def arriving_at(self, target: Document, current: Document) -> Document:
        """`target`, still looked at as `current` is, except where this step itself changed that."""
        untouched = (name for name in PRESENTATION if getattr(self.before, name) == getattr(self.after, name))
        arrived = replace(target, **{name: getattr(current, name) for name in untouched})
        return replace(arrived, active=min(arrived.active, len(arrived.panes) - 1))


class History:
    def __init__(self) -> None:
        self.done: list[Step] = []
        self.undone: list[Step] = []

    def record(self, step: Step) -> None:
        if step.before.same_work(step.after):
            return
        self.done.append(step)
        self.undone.clear()
        total = sum(kept.cost for kept in self.done)
        while total > MEMORY_BUDGET and len(self.done) > 1:
            total -= self.done.pop(0).cost

    def undo(self, current: Document) -> Document:
        if not self.done:
            return current
        self.undone.append(step := self.done.pop())
        return step.arriving_at(step.before, current)

    def redo(self, current: Document) -> Document:
        if not self.undone:
            return current
        self.done.append(step := self.undone.pop())
        return step.arriving_at(step.after, current)
