"""Orange's headers, which give each column a role: in rows of types and flags, or as in “cD#iris”."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from playground.tables.numbers import is_number
from playground.tables.table import Row

_TYPES = {"c", "continuous", "d", "discrete", "s", "string", "text", "t", "time"}
_LABEL = {"c", "class"}
_NO_FEATURE = {"m", "meta", "i", "ignore", "w", "weight"}
_PREFIX = re.compile(r"([cmi][CDST]?|[CDST][cmi]?)#(?=\S)")


class OrangeHeader(NamedTuple):
    names: Row
    height: int  # in rows that are not blank
    flags: list[set[str]]

    def labels(self) -> list[int]:
        return [index for index, flags in enumerate(self.flags) if flags & _LABEL]

    def set_aside(self) -> list[int]:
        return [index for index, flags in enumerate(self.flags) if flags & _NO_FEATURE]


def orange_header(rows: Sequence[Row]) -> OrangeHeader | None:
    if len(rows) < 2 or all(map(is_number, rows[0].cells[:2])):
        return None
    return _with_flag_row(rows) or _with_prefixes(rows[0])


def _with_flag_row(rows: Sequence[Row]) -> OrangeHeader | None:
    names = rows[0]
    below = {row.line - names.line: row.cells for row in rows[1:3] if row.line - names.line <= 2}
    if 2 not in below or len(rows) <= 1 + len(below):
        return None
    # A type may also be a list of the values, and a flag may be a note such as unit=cm.
    types = [cell.lower() for cell in below.get(1, ()) if cell and " " not in cell]
    flags = [{word for word in cell.lower().split() if "=" not in word} for cell in below[2]]
    words = set[str]().union(*flags)
    is_telling = len(types) >= 2 or any(len(word) > 1 for word in words)  # “,,c” alone may be data
    if is_telling and set(types) <= _TYPES and words <= _LABEL | _NO_FEATURE:
        return OrangeHeader(names, 1 + len(below), flags)
    return None


def _with_prefixes(row: Row) -> OrangeHeader | None:
    prefixes = [found[0] if (found := _PREFIX.match(cell)) else "" for cell in row.cells]
    if not any(len(prefix) > 2 for prefix in prefixes) and not all(prefixes):
        return None  # “C#1” by itself is only a name
    names = [cell.removeprefix(prefix) for cell, prefix in zip(row.cells, prefixes, strict=True)]
    return OrangeHeader(Row(row.line, names), 1, [set(prefix) for prefix in prefixes])
