"""Reading columns of numbers as people write them: 1,5 and 1,234.5 and −3 and $12 and 5 cm."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from math import inf, nan
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats
from algorithms.control import checkpoint
from playground.core.dataset import MAX_CLASSES, MAX_COORDINATE
from playground.core.messages import tr
from playground.tables.cells import is_missing_number, is_plain_number
from playground.tables.names import is_unit
from playground.tables.phrases import quoted
from playground.tables.table import Column

_CURRENCY = "$€£¥₹₩₽"
_DRESSED = re.compile(
    rf"'?(?P<sign>[-+]?)(?P<before>(?:[A-Z]{{0,2}}[{_CURRENCY}]|USD|EUR|GBP|CHF)?) ?(?P<late_sign>[-+]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?)(?:[eEdD](?P<exponent>[-+]?\d{1,4}))?(?P<end_sign>-?)"
    # A word after a full stop or a dash is no unit: “1. Day” and “2-Night” are numbered text.
    rf" ?(?P<after>[%{_CURRENCY}]|(?:°|(?<![.-])(?<![.-] )[^\W\d_])(?:[^\W\d_]|[/°]){{0,9}})?"
)
_LOOK_ALIKES = str.maketrans("−–‐‑\xa0\u202f\u2009’．，－", "----   '.,-")
_LONGEST_NUMBER = 400


def _notation(mark: str, group: str) -> re.Pattern[str]:
    thousands = rf"[1-9]\d{{0,2}}([{group}' ])\d{{3}}(\1\d{{3}})*|[1-9]\d?([{group}]\d\d)+[{group}]\d{{3}}"
    return re.compile(rf"(?:\d*|{thousands})([{mark}]\d*)?")


_WITH_POINT, _WITH_COMMA = _notation(".", ","), _notation(",", ".")
_BARE = {mark: re.compile(rf"[-+\deE\n{mark}]*") for mark in ".,"}
# A point or comma proves itself the decimal mark, unless it could group thousands, as in 1.234.
_COULD_GROUP = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


class Stored(str):
    """A number that the file stores as a number, so that no decimal mark is in question."""

    __slots__ = ()


class Reading(NamedTuple):
    """A cell's value if the decimal mark is a point, and if it is a comma; None where it cannot be."""

    point: float | None
    comma: float | None
    unit: str = ""

    def under(self, mark: str) -> float | None:
        return self.point if mark == "." else self.comma


def reading(cell: str) -> Reading | None:
    if isinstance(cell, Stored):
        return Reading(float(cell), float(cell))
    text = cell if cell.isascii() else cell.translate(_LOOK_ALIKES)
    if text.startswith("(") and text.endswith(")"):  # accounting notation for a negative number
        text = "-" + text[1:-1]
    parts = _DRESSED.fullmatch(text) if len(text) <= _LONGEST_NUMBER else None
    if parts is None or len(sign := parts["sign"] + parts["late_sign"] + parts["end_sign"]) > 1:
        return None
    digits, unit = parts["digits"], parts["before"] + (parts["after"] or "")
    exponent = int(parts["exponent"] or 0) - (2 if unit == "%" else 0)
    bare = digits.replace(" ", "").replace("'", "")
    point = comma = None
    if _WITH_POINT.fullmatch(digits):
        point = float(f"{sign}{bare.replace(',', '')}e{exponent}")
    if _WITH_COMMA.fullmatch(digits):
        comma = float(f"{sign}{bare.replace('.', '').replace(',', '.')}e{exponent}")
    return None if point is None and comma is None else Reading(point, comma, unit)


def is_number(cell: str) -> bool:
    return len(cell) <= _LONGEST_NUMBER and (is_plain_number(cell) or reading(cell) is not None)


def read_columns(
    names: Sequence[str],
    columns: Sequence[Sequence[str]],
    lines: Sequence[int],
    decimal: str | None,
    *,
    points_may_group: bool = False,
    known_marks: Iterable[str] = (),
) -> tuple[Column, ...]:
    """Parse the columns. Each one's decimal mark comes from its own cells, or else from the other columns."""
    readers = [_ColumnReader(name, cells, lines) for name, cells in zip(names, columns, strict=True)]
    table_marks = {mark for reader in readers if reader.is_numeric for mark in reader.marks}.union(
        known_marks
    )
    return tuple(reader.column(decimal, table_marks, points_may_group) for reader in readers)


def proves_a_point(cells: Iterable[str]) -> bool:
    return any("." in cell and is_plain_number(cell) and not _COULD_GROUP.fullmatch(cell) for cell in cells)


def size_problem(name: str, numbers: Floats, lines: Sequence[int]) -> str:
    huge = np.flatnonzero(np.abs(numbers) > MAX_COORDINATE)
    if len(huge) == 0:
        return ""
    return tr(
        "Line {line} has {value:g} in column {name}; values must lie within ±{limit:g}.",
        line=lines[huge[0]],
        value=numbers[huge[0]],
        name=quoted(name),
        limit=MAX_COORDINATE,
    )


class _ColumnReader:
    def __init__(self, name: str, cells: Sequence[str], lines: Sequence[int]) -> None:
        checkpoint()
        self.name, self.cells, self.lines = name, cells, lines
        self.marks: set[str] = set()  # the decimal marks that some cell proves
        self.readings: dict[str, Reading | None] = {}
        self.missing = {cell for cell in set(cells) if is_missing_number(cell)}
        self.bare = self._bare_numbers()
        self.is_numeric = self.bare is not None or self._mostly_numbers()

    def _bare_numbers(self) -> Floats | None:
        """The fast path for a column of plain digits with an unambiguous decimal mark. None for any other."""
        cells = [cell for cell in self.cells if cell not in self.missing]
        text = "\n".join(cells)
        mark = "," if "," in text else "."
        if not cells or not _BARE[mark].fullmatch(text):
            return None
        marked = (cell for cell in cells if mark in cell and not isinstance(cell, Stored))
        proven = any(not _COULD_GROUP.fullmatch(cell) for cell in marked)
        if not proven and any(mark in cell and not isinstance(cell, Stored) for cell in cells):
            return None
        try:
            found = [float(cell.replace(",", ".")) for cell in cells]
        except ValueError:
            return None
        self.marks = {mark} if proven else set()
        numbers = np.full(len(self.cells), nan)
        numbers[[cell not in self.missing for cell in self.cells]] = found
        return numbers

    def _mostly_numbers(self) -> bool:
        counts = Counter(cell for cell in self.cells if cell not in self.missing)
        units: Counter[str] = Counter()
        for seen, (cell, times) in enumerate(counts.items()):
            if seen % 4096 == 0:
                checkpoint()
            found = self.readings[cell] = reading(cell)
            if found is not None:
                units[found.unit] += times
        if _are_numbered_names(list(self.readings.values())):
            return False
        self.unit = units.most_common(1)[0][0] if units else ""
        for cell, found in self.readings.items():
            if found is not None and found.unit not in ("", self.unit):
                self.readings[cell] = None  # a typo, or a different unit from the rest
            elif found is not None and (found.point is None or found.comma is None):
                self.marks.add("," if found.point is None else ".")
        # Labels such as 1a, 1b and 2a are not measurements in the unit “a”.
        is_code = (
            self.unit.isalpha()
            and len(counts) <= MAX_CLASSES
            and units[self.unit] < 0.8 * counts.total()
            and not any(" " in cell for cell in counts)
        )
        return bool(units) and 2 * units.total() >= counts.total() and not is_code

    def column(self, decimal: str | None, table_marks: set[str], points_may_group: bool) -> Column:
        if not self.is_numeric:
            return Column(self.cells)
        if self.bare is not None and (decimal is None or self.marks <= {decimal}):
            return self._finished(self.bare, "", [])
        if self.bare is not None:
            self._mostly_numbers()
        marks = {decimal} if decimal else self.marks or table_marks
        # Among integers such as 987, 1.234 may well mean 1234.
        points_may_group = points_may_group or any(
            len(cell) == 3 and cell.isdigit() for cell in self.readings
        )
        values, problem, notes = {}, "", dict[str, str]()
        for cell, found in self.readings.items():
            value = None if found is None else _value(cell, found, marks, decimal)
            values[cell] = nan if value is None else value
            if value is None:
                problem = problem or self._problem(cell, found, decimal)
            elif found and not decimal and "mark" not in notes and _is_ambiguous(found):
                assert found.point is not None and found.comma is not None
                if abs(value) > min(abs(found.point), abs(found.comma)) or (points_may_group and not marks):
                    notes["mark"] = tr(
                        "Read {cell} on line {line} in column {name} as {value:g}; "
                        "the Decimal option can change that.",
                        value=value,
                        **self._where(cell),
                    )
        if self.unit == "%":
            notes["unit"] = tr(
                "Read the percentages in {name} as fractions: 50% is 0.5.", name=quoted(self.name)
            )
            problem = problem or self._bare_among_percentages()
        elif self.unit:
            notes["unit"] = tr(
                "Left the unit {unit} off the values in {name}.",
                unit=quoted(self.unit),
                name=quoted(self.name),
            )
        numbers = np.array([values.get(cell, nan) for cell in self.cells])
        return self._finished(numbers, problem, list(notes.values()))

    def _bare_among_percentages(self) -> str:
        for cell, found in self.readings.items():
            if found and not found.unit and (found.point or found.comma):
                return tr(
                    "The value {cell} on line {line} in column {name} is among percentages; "
                    "give it a % sign too.",
                    **self._where(cell),
                )
        return ""

    def _problem(self, cell: str, found: Reading | None, decimal: str | None) -> str:
        if found is None and self.unit:
            return tr(
                "The value {cell} on line {line} in column {name} is not a number in {unit} like the rest; "
                "correct it, or leave it empty to skip the row.",
                unit=quoted(self.unit),
                **self._where(cell),
            )
        if found is None:
            return tr(
                "The value {cell} on line {line} in column {name} is not a number; "
                "correct it, or leave it empty to skip the row.",
                **self._where(cell),
            )
        if decimal:
            return tr(
                "The value {cell} on line {line} in column {name} lacks the decimal mark “{mark}”; "
                "correct it or change the Decimal option.",
                mark=decimal,
                **self._where(cell),
            )
        return tr(
            "The value {cell} on line {line} in column {name} could mean {one:g} or {other:g}; "
            "set the Decimal option to say which.",
            one=found.point,
            other=found.comma,
            **self._where(cell),
        )

    def _where(self, cell: str) -> dict[str, object]:
        return {"cell": quoted(cell), "line": self.lines[self.cells.index(cell)], "name": quoted(self.name)}

    def _finished(self, numbers: Floats, problem: str, notes: list[str]) -> Column:
        numbers[np.abs(numbers) == inf] = nan
        problem = problem or size_problem(self.name, numbers, self.lines)
        return Column(self.cells, numbers, problem, tuple(notes))


def _are_numbered_names(readings: Sequence[Reading | None]) -> bool:
    """Whether the cells are like “1 Low” and “2 High”, each with its own word rather than a shared unit."""
    words = [found.unit for found in readings if found]
    is_one_each = len(set(words)) == len(words) > 0 and len(readings) > 1
    return is_one_each and all(map(str.isalpha, words)) and not all(map(is_unit, words))


def _value(cell: str, found: Reading, marks: set[str], decimal: str | None) -> float | None:
    if decimal:
        return found.under(decimal)
    if not _is_ambiguous(found):
        return found.comma if found.point is None else found.point
    if len(marks) == 1:
        return found.under(*marks)
    return found.point if not marks and "." in cell else None


def _is_ambiguous(found: Reading) -> bool:
    return found.point is not None and found.comma is not None and found.point != found.comma
