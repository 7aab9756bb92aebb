"""The top of a table: which line names the columns, and where the data begin."""

from collections.abc import Sequence
from typing import NamedTuple

from playground.core.messages import tr, trn
from playground.tables.delimited import SPACES
from playground.tables.limits import SPARE
from playground.tables.names import is_unit, label_strength, names_a_coordinate
from playground.tables.numbers import is_number
from playground.tables.shape import Shape
from playground.tables.table import OptionNeeded, Row


class Top(NamedTuple):
    header: Row | None
    titles: list[Row]  # all other rows above the data, such as units
    body: list[Row]


def split_top(rows: list[Row], shape: Shape, wants_header: bool | None) -> Top:
    start = _first_data_row(rows[:SPARE], shape)
    header = _best_header(rows[:start], shape)
    if wants_header is False:
        if header and _misfit(header, shape) == 0 and not shape.is_comment(header.cells):
            start = rows.index(header)
        header = None
    elif (
        header is None
        and start < len(rows)
        and (wants_header or shape.has_numbers_for_names(rows[start].cells))
    ):
        header, start = rows[start], start + 1

    titles, body = [], []
    for row in rows[:start]:
        is_below = header is None or row.line > header.line
        if is_below and shape.belongs(row.cells):
            body.append(row)
        elif row is not header:
            titles.append(row)
    return Top(header, titles, body + rows[start:])


def column_names(top: Top, shape: Shape, notes: list[str]) -> list[str]:
    """The names in the header row, or an empty list if there is none."""
    if top.header is None:
        return []
    line, names, width = top.header.line, _uncommented(top.header, shape), shape.width
    if len(names) == width - 1 and shape.starts_with_row_names(top.body):
        return ["", *names]  # R gives its row names no heading
    if shape.delimiter == SPACES and len(names) != width:
        if len(names) < width and len(names) - 1 in shape.textual:
            return names  # the last column is text with spaces in it
        notes.append(
            trn(
                "Line {line} has {n:,} word for {width} columns, so they are numbered instead; "
                "put quotation marks around names that contain spaces.",
                "Line {line} has {n:,} words for {width} columns, so they are numbered instead; "
                "put quotation marks around names that contain spaces.",
                len(names),
                line=line,
                width=width,
            )
        )
        return []
    if len(names) < width and shape.delimiter:
        if shape.delimiter == ",":
            message = tr(
                "Line {line} names {count} columns but the rows below have {width} values; put quotation "
                "marks around numbers with a decimal comma, name every column, or turn the Header option "
                "off if that line is a title."
            )
        else:
            message = tr(
                "Line {line} names {count} columns but the rows below have {width} values; "
                "name every column, or turn the Header option off if that line is a title."
            )
        raise OptionNeeded(message.format(line=line, count=len(names), width=width))
    return names


def _first_data_row(top: Sequence[Row], shape: Shape) -> int:
    """The index of the first row of data. A line such as “Threshold,0.5” above the header does not count."""
    if not shape.numeric and shape.width > 1:  # among words, only a row's words recurring shows it to be data
        full = (i for i, row in enumerate(top) if _misfit(row, shape) == 0 or shape.is_like_others(row.cells))
        first = next(full, 0)
        return first + (not shape.is_like_others(top[first].cells))
    data = [i for i, row in enumerate(top) if shape.is_data(row.cells) and not shape.is_comment(row.cells)]
    if not data:
        return 1 if len(top) > 1 or not any(map(is_number, top[0].cells)) else 0
    headings = [i for i, row in enumerate(top) if _misfit(row, shape) == 0 and shape.is_heading(row.cells)]
    complete = [i for i in data if _misfit(top[i], shape) == 0 and shape.is_plainly_data(top[i].cells)]
    if headings and headings[0] < data[-1] and sum(i < headings[0] for i in complete) <= 1:
        return next(i for i in data if i > headings[0])
    return data[0]


def _best_header(above: Sequence[Row], shape: Shape) -> Row | None:
    """The row that names the most columns and is not a row of units. Ties go to the lowest row."""

    def rank(row: Row) -> tuple[int, ...]:
        cells = [cell for cell in _uncommented(row, shape) if cell]
        follows_names = any(other.line < row.line and _misfit(other, shape) <= 1 for other in above)
        holds_units = follows_names and 2 * sum(map(is_unit, cells)) > len(cells)
        is_telling = any(label_strength(cell) or names_a_coordinate(cell) for cell in cells)
        return (
            not holds_units,
            -_misfit(row, shape),
            not shape.is_comment(row.cells),
            not shape.has_known_text(row.cells),
            is_telling and shape.delimiter != SPACES,  # split at spaces, any title may contain “class”
            len(set(cells)),
            row.line,
        )

    candidates = [
        row
        for row in above
        if sum(map(bool, row.cells)) >= min(2, shape.filled)
        and not (shape.is_data(row.cells) or shape.is_gap(row.cells))
        and (_misfit(row, shape) == 0 or not shape.is_comment(row.cells))
    ]
    return max(candidates, key=rank, default=None)


def _misfit(row: Row, shape: Shape) -> int:
    """By how many cells a row is too short or too long to name the columns."""
    cells = _uncommented(row, shape)
    unnamed_first = not cells[0] and 0 in shape.numeric if cells else False  # row numbers need no name
    return max(0, shape.filled - unnamed_first - sum(map(bool, cells))) + (
        max(0, len(cells) - shape.span) if shape.delimiter else 0
    )


def _uncommented(row: Row, shape: Shape) -> list[str]:
    """The row's cells without a leading #. NumPy and gnuplot write the header as a comment."""
    if not row.cells[0].startswith("#") or not shape.is_comment(row.cells):
        return row.cells
    first = row.cells[0].lstrip("# ")
    return [first, *row.cells[1:]] if first else row.cells[1:]
