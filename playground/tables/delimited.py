"""Splitting text into rows of cells, at tabs, semicolons, bars, commas or spaces."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from playground.core.errors import UserError
from playground.core.messages import tr
from playground.tables.cells import is_missing_label, is_plain_number
from playground.tables.limits import filled_rows
from playground.tables.numbers import is_number
from playground.tables.table import Row

SPACES = " "
_DELIMITERS = ("\t", ";", "|", ",", "，", SPACES)  # the later ones are likelier to occur inside a cell
_SAMPLE_LINES = 200
_SAMPLE_WIDTH = 1_000
_WIDE_GAP = re.compile(r"\s{2,}|\t")


def split_rows(lines: Sequence[str]) -> tuple[list[Row], str]:
    """The rows that are not blank, and the delimiter."""
    filled = [line for line in lines if line.strip(" \t,;")]
    spread = filled[:: len(filled) // _SAMPLE_LINES + 1]
    sample = [line for line in spread if not line.lstrip().startswith("#")] or spread
    if sample and all(_has_spaced_commas(line) for line in sample[1:] or sample):
        return split_rows([line.replace(", ", "\t") for line in lines])
    delimiter = _delimiter([line[:_SAMPLE_WIDTH] for line in sample])
    if delimiter in ("\t", SPACES) and _is_aligned(filled, sample, delimiter):
        lines, delimiter = [_WIDE_GAP.sub("\t", line.strip()) for line in lines], "\t"
    return filled_rows(_rows(lines, delimiter, _quotation_mark(sample, delimiter))), delimiter


def rows_of_text(lines: Sequence[str]) -> list[Row]:
    """The filled rows of a list of names, in which a space divides nothing."""
    bare = [re.sub('"[^"]*"', "", line) for line in lines[:_SAMPLE_LINES]]
    return filled_rows(_rows(lines, max("\t;,，", key=lambda mark: sum(mark in line for line in bare))))


def looks_like_data(text: str) -> bool:
    """Whether text that was taken for one cell is more likely a whole row."""
    pieces = re.split(r"[\s,;|]+", text[:_SAMPLE_WIDTH].strip())
    numbers = sum(is_plain_number(piece) for piece in pieces)
    return numbers >= 2 and 2 * numbers >= len(pieces)


def _quotation_mark(sample: Sequence[str], delimiter: str) -> str:
    """The quote character: ' if nearly every line has a cell quoted so and none escaped by `guarded`."""
    gap = r"\s" if delimiter == SPACES else re.escape(delimiter)
    opening = rf"(?:^|{gap}) ?'"
    stripped = [re.subn(rf"{opening}[^']*' *(?={gap}|$)", "", line[:_SAMPLE_WIDTH]) for line in sample]
    is_usual = sum(count > 0 for _, count in stripped) >= max(1, 0.8 * (len(sample) - 1))
    return (
        "'" if is_usual and not any('"' in rest or re.search(opening, rest) for rest, _ in stripped) else '"'
    )


def _rows(lines: Iterable[str], delimiter: str, quote: str = '"') -> Iterator[Row]:
    if delimiter == SPACES:
        lines = (" ".join(line.split()) for line in lines)
    reader = csv.reader(
        (line + "\n" for line in lines), delimiter=delimiter, quotechar=quote, skipinitialspace=True
    )
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line and any(_holds_rows(cell, delimiter) for cell in cells):
                raise UserError(
                    tr(
                        "Line {line} opens a quotation mark that it does not close; add or remove one.",
                        line=line,
                    )
                )
            yield Row(line, [cell.strip() for cell in cells])
            line = reader.line_num + 1
    except csv.Error:
        raise UserError(
            tr(
                "Line {line} starts a value that is too long to be a cell; "
                "look for an unclosed quotation mark.",
                line=line,
            )
        ) from None


def _holds_rows(cell: str, delimiter: str) -> bool:
    """Whether a quoted cell seems to have swallowed the following rows, as after an unclosed quote."""
    later_lines = (line.split(delimiter) for line in cell.split("\n")[1:])
    return any(
        len(pieces) > 1 and any(is_number(piece.strip()) for piece in pieces) for pieces in later_lines
    )


def _split(line: str, delimiter: str) -> list[str]:
    return next(_rows([line[: csv.field_size_limit() - 1]], delimiter)).cells


def _delimiter(sample: Sequence[str]) -> str:
    """The first delimiter that yields two numbers on about as many lines as any other does."""
    splits = {delimiter: [_split(line, delimiter) for line in sample] for delimiter in _DELIMITERS}
    pairs = {delimiter: sum(map(_has_pair, rows)) for delimiter, rows in splits.items()}
    cut = {delimiter: sum(len(row) > 1 for row in rows) for delimiter, rows in splits.items()}
    with_commas = [row for row in splits[SPACES] if _has_pair(row) and "," in "".join(row)]
    if len(with_commas) >= pairs[","] and all(is_number(c) for row in with_commas for c in row if "," in c):
        pairs[","] = 0  # the commas of “1,5 2,5” are decimal marks
    widths = [Counter(map(len, splits[delimiter])) for delimiter in _DELIMITERS[:-1]]
    if any(width > 2 and lines > pairs[SPACES] + 1 for own in widths for width, lines in own.items()):
        pairs[SPACES] = 0  # a few cells of words have numbers in them
    votes = pairs if 4 * max(pairs.values()) > len(sample) else cut
    return next(delimiter for delimiter in _DELIMITERS if 2 * votes[delimiter] >= max(votes.values()))


def _has_spaced_commas(line: str) -> bool:
    """Whether the line is like “1,5, 2,5, A”, where only a comma followed by a space separates cells."""
    cells = line[:_SAMPLE_WIDTH].split(", ")
    return sum(map(is_number, cells)) >= 2 and any("," in cell and is_number(cell) for cell in cells)


def _has_pair(cells: Sequence[str]) -> bool:
    numbers = sum(map(is_number, cells[:40]))
    return numbers >= 2 or (numbers == 1 and len(cells) > 2 and any(map(is_missing_label, cells)))


def _is_aligned(lines: Sequence[str], sample: Sequence[str], delimiter: str) -> bool:
    """Whether the columns are aligned by hand, so that wide gaps separate cells and single spaces do not."""
    if len({len(_split(line, delimiter)) for line in sample}) < 2:
        return False
    # Every line must agree, or a wide gap might hide an empty cell.
    gaps = {len(_WIDE_GAP.findall(line.strip())) for line in lines if not line.lstrip().startswith("#")}
    return len(gaps) == 1 and min(gaps) >= (2 if delimiter == SPACES else 1)
