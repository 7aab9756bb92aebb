"""A worked example as words and marks. The view and the PDF lay the same Paper out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from playground.core.content import Chart
from playground.core.geometry import Point
from playground.core.marks import Mark
from playground.core.text import Block, Ink, Math, Span, Styled, Table

LETTER = 0.62  # the width of a digit, in units of the type size
GAP = 0.85  # the least between two columns, in digits


@dataclass(frozen=True, eq=False)
class Part:
    """One thing that the question asks, and its solution."""

    task: tuple[Span, ...]
    heading: str
    working: Sequence[Block]
    diagram: Chart | None = None
    plane: Sequence[Mark] | None = None  # the part ends in a picture of the plane, with these marks added
    method: str = ""  # where there are two ways to the answer, the view shows one at a time


@dataclass(frozen=True, eq=False)
class Paper:
    title: str
    setting: Sequence[Block]
    points: Table
    probe: Point | None
    parts: Sequence[Part]
    answer: tuple[Span, ...]
    givens: Sequence[Block] = ()  # printed under the question's figure


@dataclass(frozen=True)
class OptionalColumn(Styled):
    """The header of a column that only repeats another, and is left out where there is no room."""

    ink: Ink = "muted"


def part_label(index: int) -> str:
    return f"({chr(ord('a') + index)})"


def strong(text: str) -> Styled:
    return Styled(text, bold=True)


def within(blocks: Sequence[Block], width: float, type_size: float) -> Iterator[Block]:
    """Splits each table that is too wide into several, which all repeat its first column."""
    letters = width / (LETTER * type_size)
    for block in blocks:
        if not isinstance(block, Table):
            yield block
            continue
        columns = list(zip(block.header, *block.rows, strict=True))
        if sum(max(map(_letters, cells)) + GAP for cells in columns) - GAP > letters:
            header, *rows = zip(*(c for c in columns if not isinstance(c[0], OptionalColumn)), strict=True)
            block = Table(header, rows)
        first, *widths = (max(map(_letters, cells)) for cells in zip(block.header, *block.rows, strict=True))
        for count in range(1, len(widths) + 1):
            size = -(-len(widths) // count)
            groups = [range(start, min(start + size, len(widths))) for start in range(0, len(widths), size)]
            if all(first + sum(widths[column] + GAP for column in group) <= letters for group in groups):
                break
        for group in groups:
            top, *body = ([row[0], *(row[c + 1] for c in group)] for row in (block.header, *block.rows))
            yield Table(top, body)


def _letters(cell: Span) -> float:
    if isinstance(cell, Math):
        return 4.0
    text = cell if isinstance(cell, str) else cell.text
    widths = (0.55 if letter in " .,:()/" else 1.7 if letter > "\u2e7f" else 1.0 for letter in text)
    return sum(widths) * (1.12 if isinstance(cell, Styled) and cell.bold else 1.0)
