"""The rows below the header: data, and the totals, comments and footnotes among them."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from algorithms.control import checkpoint
from playground.core.errors import UserError
from playground.core.messages import tr, trn
from playground.tables.cells import STATISTIC, TOTAL, is_plain_number
from playground.tables.delimited import SPACES, looks_like_data
from playground.tables.header import Top
from playground.tables.numbers import is_number
from playground.tables.phrases import quoted
from playground.tables.shape import Shape, filled_width
from playground.tables.table import Row


class Body(NamedTuple):
    data: list[Row]
    asides: list[Row]
    short_lines: list[int]  # rows that end early


def sift_body(top: Top, shape: Shape, named_columns: int) -> Body:
    rows = top.body
    width = named_columns if named_columns and shape.delimiter == SPACES else max(named_columns, shape.span)
    totals, statistics = _summary_lines(rows, shape)
    summaries, end = totals | statistics, len(rows)
    while end > 1 and (rows[end - 1].line in summaries or _is_footnote(rows[end - 1], shape)):
        end -= 1

    body = Body([], rows[end:], [])
    for seen, row in enumerate(rows[:end]):
        if seen % 1024 == 0:
            checkpoint()
        is_header_again = top.header is not None and row.cells == top.header.cells  # as in concatenated files
        if (
            row.line in totals
            or is_header_again
            or (not shape.is_plainly_data(row.cells) and _is_aside(row, shape))
        ):
            body.asides.append(row)
            continue
        if len(row.cells) != width and shape.delimiter:
            row = _fitted(row, width, shape)
            if len(row.cells) < min(width, shape.width):
                body.short_lines.append(row.line)
        body.data.append(row)
    return body


def _summary_lines(rows: Sequence[Row], shape: Shape) -> tuple[set[int], set[int]]:
    """The line numbers of totals, and of statistics such as means. A word that repeats is a class name."""
    totals, statistics = set[int](), set[int]()
    for index in {0, shape.width - 1, *shape.textual}:
        checkpoint()
        cells = [row.cells[index] if index < len(row.cells) else "" for row in rows]
        words = [
            cell
            for cell, times in Counter(cells).items()
            if not cell[-1:].isdigit()
            and not cell.startswith("'")
            and (times == 1 or "subtotal" in cell.lower() or index in shape.numeric)
        ]
        for lines, pattern in ((totals, TOTAL), (statistics, STATISTIC)):
            if marks := set(filter(pattern.fullmatch, words)):
                lines.update(row.line for row, cell in zip(rows, cells, strict=True) if cell in marks)
    return totals, statistics


def _is_footnote(row: Row, shape: Shape) -> bool:
    if shape.is_comment(row.cells):
        return True
    if is_number(row.cells[0]) and any(row.cells[-1] in shape.values[index] for index in shape.textual):
        return False  # a row of data that has lost a value
    return bool(shape.numeric) and not shape.belongs(row.cells) and not looks_like_data(" ".join(row.cells))


def _is_aside(row: Row, shape: Shape) -> bool:
    """Whether the row is a comment, a section's title or a ruled line."""
    cells = row.cells
    if shape.is_comment(cells):
        return True
    if shape.width > 1 and filled_width(cells) == 1 and not is_number(cells[0]) and looks_like_data(cells[0]):
        raise UserError(
            tr(
                "Line {line} ({text}) is not split into columns the way the others are; "
                "use the same separator on every line.",
                line=row.line,
                text=quoted(cells[0]),
            )
        )
    is_rule = not any(character.isalnum() for cell in cells for character in cell)
    is_lone = sum(map(bool, cells)) == 1 and not any(map(is_number, cells))
    return (is_lone or is_rule) and bool(shape.numeric) and not shape.is_gap(cells)


def _fitted(row: Row, width: int, shape: Shape) -> Row:
    """Fit a row of unusual length to the columns, if its cells can still be matched to them."""
    remark = next((i for i, cell in enumerate(row.cells) if i >= width and cell.startswith("#")), None)
    cells = row.cells[:remark]
    if shape.delimiter != SPACES:
        if filled_width(cells) <= width:
            return Row(row.line, cells[:width])
        raise UserError(
            trn(
                "Line {line} has {n:,} value where {width} are expected; "
                "put quotation marks around a value that contains the separator.",
                "Line {line} has {n:,} values where {width} are expected; "
                "put quotation marks around a value that contains the separator.",
                len(cells),
                line=row.line,
                width=width,
            )
        )
    if len(cells) > width and width - 1 in shape.textual and not is_plain_number(cells[width - 1]):
        cells = [*cells[: width - 1], " ".join(cells[width - 1 :])]
    if len(cells) == width:
        return Row(row.line, cells)
    raise UserError(
        trn(
            "Line {line} has {n:,} value where {width} are expected; write NA for a missing value, "
            "and put quotation marks around text that contains spaces.",
            "Line {line} has {n:,} values where {width} are expected; write NA for a missing value, "
            "and put quotation marks around text that contains spaces.",
            len(cells),
            line=row.line,
            width=width,
        )
    )
