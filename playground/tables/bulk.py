"""The fast path for a large, regular table: the full parser reads its two ends, and NumPy the rest.

At anything irregular it gives up and the full parser reads everything, so the result is the same.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import nan

import numpy as np
from numpy.typing import NDArray

from algorithms.control import checkpoint
from playground.core.errors import UserError
from playground.tables.cells import STATISTIC, TOTAL, is_missing_number, is_plain_number
from playground.tables.delimited import SPACES, split_rows
from playground.tables.layout import build_table
from playground.tables.limits import MAX_CELLS, check_size
from playground.tables.numbers import proves_a_point, read_columns, size_problem
from playground.tables.shape import COMMENT_MARKS
from playground.tables.table import Column, RawTable, ReadOptions

_HEAD, _TAIL = 100, 10
_CHUNK = 2_000  # lines per chunk; a shorter table skips the fast path


def read_in_bulk(lines: Sequence[str], options: ReadOptions) -> RawTable | None:
    end = next((end for end in range(len(lines), 0, -1) if lines[end - 1].strip()), 0)
    if end < _CHUNK or options.decimal == ",":
        return None
    try:
        rows, delimiter = split_rows([*lines[:_HEAD], *lines[end - _TAIL : end]])
        ends = build_table(rows, options, delimiter)
    except UserError:
        return None  # its line numbers are not the file's
    start = ends.lines[0] - 1
    if ends.notes or delimiter == SPACES or start + len(ends) != _HEAD + _TAIL:
        return None

    # Only a column with few values can be the label, and so needs its cells as they are written.
    measured = [index for index, column in enumerate(ends.columns) if _is_measured(column)]
    written = [index for index in range(len(ends.names)) if index not in measured]
    if len(measured) < 2:
        return None
    fields = np.dtype(
        [(str(index), float if index in measured else object) for index in range(len(ends.names))]
    )
    most_rows = min(end - start, MAX_CELLS // len(ends.names))
    numbers = {index: np.empty(most_rows) for index in measured}
    cells: list[list[str]] = [[] for _ in written]
    for first in range(start, end, _CHUNK):
        checkpoint()
        last = min(first + _CHUNK, end)
        if (chunk := _records(lines[first:last], delimiter, fields, measured)) is None:
            return None
        check_size(last - start, len(ends.names))
        for index, values in numbers.items():
            values[first - start : last - start] = chunk[str(index)]
        for index, column in zip(written, cells, strict=True):
            column += map(str.strip, chunk[str(index)].tolist())

    if np.logical_and.reduce([np.isnan(values) for values in numbers.values()]).any():
        return None  # perhaps a blank row or a heading
    if any(_is_irregular(cell) for column in cells for cell in set(column)):
        return None

    line_numbers, marks = range(start + 1, end + 1), set[str]()
    columns = {}
    for index, values in numbers.items():
        values[np.isinf(values)] = nan
        if proves_a_point(ends.columns[index].texts()):
            marks.add(".")
        elif (np.trunc(values) != values)[~np.isnan(values)].any():
            return None  # the point in 1.234 may be a thousands separator
        columns[index] = Column(None, values, size_problem(ends.names[index], values, line_numbers))
    names = [ends.names[index] for index in written]
    rest = read_columns(
        names, cells, line_numbers, options.decimal, points_may_group=delimiter == ";", known_marks=marks
    )
    columns.update(zip(written, rest, strict=True))
    return replace(ends, columns=tuple(columns[index] for index in sorted(columns)), lines=line_numbers)


def _is_measured(column: Column) -> bool:
    return column.numbers is not None and column.has_many_levels and not (column.problem or column.notes)


def _records(
    lines: Sequence[str], delimiter: str, fields: np.dtype[np.void], measured: Sequence[int]
) -> NDArray[np.void] | None:
    if not all(lines) or lines[-1].count('"') % 2:  # NumPy would silently close an open quote
        return None
    with_gaps: dict[int | str, Callable[[str], float]] = dict.fromkeys(measured, _number_or_gap)
    for converters in (None, with_gaps):
        try:
            records = np.loadtxt(lines, fields, None, delimiter, converters, quotechar='"', ndmin=1)
        except ValueError:  # NumPy's only way to say that a cell or a line does not fit
            continue
        return records if len(records) == len(lines) else None
    return None


def _number_or_gap(cell: str) -> float:
    cell = cell.strip()
    if is_missing_number(cell):
        return nan
    if "_" in cell:  # Python's float() accepts underscores
        raise ValueError(cell)
    return float(cell)


def _is_irregular(cell: str) -> bool:
    if is_plain_number(cell):
        return False
    return cell.startswith((*COMMENT_MARKS, '"', "'")) or bool(
        TOTAL.fullmatch(cell) or STATISTIC.fullmatch(cell)
    )
