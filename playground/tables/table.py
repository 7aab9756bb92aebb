"""A table as it was read, before any column is given a role."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats
from playground.core.dataset import MAX_CLASSES
from playground.core.errors import UserError
from playground.tables.cells import is_missing_label, unguarded

WORKBOOKS = (".xlsx", ".xlsm")
FILE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", *WORKBOOKS, ".arff", ".libsvm", ".svm")


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. An option that is None is detected from the file."""

    encoding: str = "utf-8"
    header: bool | None = None
    decimal: str | None = None  # "." or ","
    sheet: str | None = None


class OptionNeeded(UserError):
    """An error that different `ReadOptions` may fix."""

    def __init__(self, message: str, sheets: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.sheets = tuple(sheets)


@dataclass(frozen=True)
class Columns:
    """Indices into `RawTable.names`. With no label, all points are in one class. For one feature, y is x."""

    x: int
    y: int
    label: int | None
    runners_up: tuple[int, ...] = field(default=(), compare=False)  # other likely labels, best first


class Row(NamedTuple):
    line: int  # counted from 1, as an editor or a spreadsheet shows it
    cells: list[str]


@dataclass(frozen=True, eq=False)
class Column:
    cells: Sequence[str] | None  # as written; None if only `numbers` is needed
    numbers: Floats | None = None  # NaN where there is no finite number; None for a column of text
    problem: str = ""  # why the numbers cannot be trusted
    notes: tuple[str, ...] = ()  # how they were read, where that is not self-evident

    def texts(self, limit: int | None = None) -> Sequence[str]:
        if self.cells is not None:
            return self.cells[:limit]
        assert self.numbers is not None
        return [repr(value).removesuffix(".0") for value in self.numbers[:limit].tolist()]

    @cached_property
    def levels(self) -> int:
        """How many different values there are, leaving out missing ones."""
        if self.numbers is not None and not self.problem:
            return len(np.unique(self.numbers[np.isfinite(self.numbers)]))
        return sum(not is_missing_label(cell) for cell in set(self.texts()))

    @cached_property
    def has_many_levels(self) -> bool:
        """Whether there are over MAX_CLASSES values. The first rows usually show it, which saves a sort."""
        if self.numbers is not None and not self.problem:
            head = self.numbers[: 8 * MAX_CLASSES]
            if len(np.unique(head[np.isfinite(head)])) > MAX_CLASSES:
                return True
        return self.levels > MAX_CLASSES

    @property
    def is_empty(self) -> bool:
        return not self.has_many_levels and self.levels == 0


@dataclass(frozen=True, eq=False)
class RawTable:
    names: tuple[str, ...]
    columns: tuple[Column, ...]
    lines: Sequence[int]  # where each row is in the file
    has_header: bool
    notes: tuple[str, ...] = ()  # what was left out or assumed
    sheets: tuple[str, ...] = ()
    sheet: str | None = None  # the one that was read
    declared_label: int | None = None  # where the format itself says which column is the label
    set_aside: tuple[int, ...] = ()  # columns that the format marks as neither features nor the label
    row_names: int | None = None  # an unnamed first column, as R and pandas write

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def numeric_columns(self) -> tuple[int, ...]:
        return tuple(index for index, column in enumerate(self.columns) if column.numbers is not None)

    def preview(self, n: int) -> list[list[str]]:
        """The first n rows as text."""
        rows = zip(*(column.texts(n) for column in self.columns), strict=True)
        return [[unguarded(cell) for cell in row] for row in rows]


def unique_names(names: Iterable[str]) -> tuple[str, ...]:
    """Make column names unique: an empty one becomes “column 3” and a repeated one “width (2)”."""
    wanted = [name or f"column {position}" for position, name in enumerate(names, 1)]
    taken, found = set(wanted), dict[str, None]()
    for name in wanted:
        if name in found:
            name = next(other for copy in count(2) if (other := f"{name} ({copy})") not in taken)
            taken.add(name)
        found[name] = None
    return tuple(found)
