"""How much can be imported. Readers check as they go, so a refusal comes early."""

from collections.abc import Iterable, Sequence

from algorithms.control import checkpoint
from playground.core.dataset import MAX_POINTS
from playground.core.errors import UserError
from playground.core.messages import tr
from playground.core.projection import MAX_FEATURES
from playground.tables.table import Row

MAX_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 200_000_000  # a workbook is a zip archive of verbose XML
MAX_CELLS = 10_000_000
MAX_LINES = 2_000_000  # including blank ones, of which a spreadsheet may save a million
MAX_LINE_LENGTH = 1_000_000
SPARE = 100  # room for titles and totals among the rows, and for labels and IDs among the columns


def too_many_rows() -> UserError:
    return UserError(
        tr("The table has more than {limit:,} rows; the limit is {limit:,} points.", limit=MAX_POINTS)
    )


def check_lines(lines: int) -> None:
    if lines > MAX_LINES:
        raise UserError(
            tr(
                "There are more than {lines:,} lines; the limit is {limit:,} points.",
                lines=MAX_LINES,
                limit=MAX_POINTS,
            )
        )


def check_line_lengths(lines: Sequence[str]) -> None:
    longest = max(lines, key=len)
    if len(longest) > MAX_LINE_LENGTH:
        raise UserError(
            tr(
                "Line {line} is over {length:,} characters long; "
                "give each point its own line, with at most {limit:,} features.",
                line=lines.index(longest) + 1,
                length=MAX_LINE_LENGTH,
                limit=MAX_FEATURES,
            )
        )


def check_features(features: int) -> None:
    if features > MAX_FEATURES:
        raise UserError(
            tr(
                "The table has {count:,} features; the limit is {limit:,}.",
                count=features,
                limit=MAX_FEATURES,
            )
        )


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_POINTS + SPARE:
        raise too_many_rows()
    if columns > MAX_FEATURES + SPARE:
        raise UserError(
            tr(
                "The table has {count:,} columns; the limit is {limit:,} features.",
                count=columns,
                limit=MAX_FEATURES,
            )
        )
    if rows * columns > MAX_CELLS:
        raise UserError(
            tr(
                "The table has more than {limit:,} values, which is the limit; keep fewer rows or columns.",
                limit=MAX_CELLS,
            )
        )


def filled_rows(rows: Iterable[Row]) -> list[Row]:
    """The rows that are not blank."""
    kept: list[Row] = []
    widest = 0
    for seen, row in enumerate(rows):
        if seen % 256 == 0:
            checkpoint()
            check_lines(row.line)
        if any(row.cells):
            while len(row.cells) > MAX_FEATURES and not row.cells[-1]:
                row.cells.pop()  # a spreadsheet may save thousands of empty columns
            kept.append(row)
            widest = max(widest, len(row.cells))
            check_size(len(kept), widest)
    return kept
