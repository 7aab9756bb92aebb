"""Paragraphs and tables of mixed text and formulas, laid out to a width.

QTextDocument is not used: it cannot give an inline formula its own baseline, elide a table's cell, or write
text to SVG as outlines.
"""

from bisect import bisect_right
from collections.abc import Container, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise

from PySide6.QtCore import QLineF

from playground.core.messages import tr
from playground.core.text import Block, Math, Span, Styled, Table
from playground.render.formulas import HEAVIEST_TEXT, Formula, formula, refusal, weight
from playground.render.line_breaks import allowed_breaks, awkward_breaks, is_wide
from playground.render.surface import Surface, elided, text_width

ASCENT, DESCENT = 1.0, 0.38  # of a line, in units of the type size
CHINESE_LEADING = 0.2
BLOCK_GAP = 0.45
COLUMN_GAP = 1.0


@dataclass(frozen=True)
class _Piece:
    content: Styled | Formula
    size: float
    left: float = 0.0
    baseline: float = 0.0

    @cached_property
    def width(self) -> float:
        if isinstance(self.content, Formula):
            return self.content.width * self.size
        return text_width(self.content.text, self.size, self.content.bold)

    @property
    def extent(self) -> tuple[float, float]:
        """Room needed above and below the baseline."""
        above, below = ASCENT, DESCENT
        if isinstance(self.content, Formula):
            above, below = max(above, self.content.ascent + 0.1), max(below, self.content.descent + 0.1)
        return above * self.size, below * self.size

    @property
    def text(self) -> str:
        """For finding breaks, a formula counts as one letter."""
        return "x" if isinstance(self.content, Formula) else self.content.text

    def part(self, start: int, end: int) -> "_Piece":
        if isinstance(self.content, Formula):
            return self
        return _Piece(replace(self.content, text=self.content.text[start:end]), self.size)


class Typeset:
    def __init__(self, blocks: Sequence[Block], width: float, size: float, airy: bool = False) -> None:
        """`airy` adds leading to lines of Chinese, whose characters fill their height, for long passages."""
        self._width, self._size, self._airy = width, size, airy
        self._weights: dict[str, int] = {}  # of the formulas so far
        self._pieces: list[_Piece] = []
        self._rules: list[tuple[float, float]] = []  # y, length
        self._ends: list[float] = []  # of the lines
        self.height = 0.0
        for block in blocks:
            self.height += BLOCK_GAP * size if self.height else 0.0
            if isinstance(block, Table):
                self._set_table(block)
            else:
                self._set_paragraph(block)

    @property
    def widest_line(self) -> float:
        return max((piece.left + piece.width for piece in self._pieces), default=0.0)

    def paint(self, surface: Surface, left: float, top: float) -> None:
        for piece in self._pieces:
            x, y, content = left + piece.left, top + piece.baseline, piece.content
            if isinstance(content, Formula):
                content.paint(surface, x, y, piece.size)
            else:
                surface.write(x, y, content.text, piece.size, content.ink, content.bold)
        surface.painter.setPen(surface.pen("faint"))
        for y, length in self._rules:
            surface.painter.drawLine(QLineF(left, top + y, left + length, top + y))

    def cut(self, height: float) -> tuple["Typeset", "Typeset"]:
        """The lines that fit in `height`, or at least the first, and the rest."""
        at = self._ends[max(bisect_right(self._ends, height) - 1, 0)]
        return self._between(0.0, at), self._between(at, self.height)

    def _between(self, top: float, bottom: float) -> "Typeset":
        part = copy(self)
        part._pieces = [
            replace(p, baseline=p.baseline - top) for p in self._pieces if top < p.baseline <= bottom
        ]
        part._rules = [(y - top, length) for y, length in self._rules if top < y <= bottom]
        part._ends, part.height = [y - top for y in self._ends if top < y <= bottom], bottom - top
        return part

    def _piece(self, span: Span) -> _Piece:
        if not isinstance(span, Math):
            return _Piece(Styled(span) if isinstance(span, str) else span, self._size)
        reason = refusal(span.tex)
        if not reason and span.tex not in self._weights:
            if sum(self._weights.values()) + weight(span.tex) > HEAVIEST_TEXT:
                reason = tr("This text has too many formulas.")
            else:
                self._weights[span.tex] = weight(span.tex)
        outline = None if reason else formula(span.tex)
        if outline is None:
            return _Piece(Styled(f"${span.tex}$ {reason}".rstrip(), "danger"), self._size)
        return _Piece(outline, min(self._size, self._width / max(outline.width, 1e-9)))

    def _words(self, spans: Sequence[Span]) -> Iterator[list[_Piece]]:
        """Runs that a line may not break inside, such as a formula and its comma."""
        pieces = [piece for piece in map(self._piece, spans) if piece.text]
        text = "".join(piece.text for piece in pieces)
        starts = list(accumulate((len(piece.text) for piece in pieces), initial=0))
        allowed = set(allowed_breaks(text))

        def cut(start: int, end: int, *choices: Container[int]) -> Iterator[list[_Piece]]:
            """A run that is wider than a line is cut again, at the next best places."""
            inner = (at for at in range(start + 1, end) if at in choices[0])
            for left, right in pairwise([start, *inner, end]):
                covered = range(bisect_right(starts, left) - 1, bisect_right(starts, right - 1))
                word = [pieces[i].part(max(left - starts[i], 0), right - starts[i]) for i in covered]
                if len(choices) > 1 and sum(piece.width for piece in word) > self._width:
                    yield from cut(left, right, *choices[1:])
                else:
                    yield word

        return cut(0, len(text), allowed - awkward_breaks(text), allowed, set(starts), range(len(text)))

    def _set_paragraph(self, spans: Sequence[Span]) -> None:
        line: list[_Piece] = []
        x = 0.0
        for word in self._words(spans):
            widths = [piece.width for piece in word]
            if line and x + sum(widths) > self._width:
                self._add_line(_joined(line))
                line, x = [], 0.0
            for piece, width in zip(word, widths, strict=True):
                line.append(replace(piece, left=x))
                x += width
        self._add_line(_joined(line))

    def _set_table(self, table: Table) -> None:
        header = [Styled(cell, "muted") if isinstance(cell, str) else cell for cell in table.header]
        rows = [[self._piece(cell) for cell in row] for row in (header, *table.rows) if row]
        widths = [max(piece.width for piece in column) for column in zip(*rows, strict=True)]
        gaps = max(len(widths) - 1, 1)
        gap = min(max((self._width - sum(widths)) / gaps, COLUMN_GAP * self._size / 2), 3 * self._size)
        while (excess := sum(widths) + gap * gaps - self._width) > 0.5 and max(widths) > 2 * self._size:
            widths[widths.index(max(widths))] -= min(excess, self._size / 2)
        for number, row in enumerate(rows):
            cells = [_squeezed(piece, width) for piece, width in zip(row, widths, strict=True)]
            rights = [sum(widths[: column + 1]) + gap * column for column in range(len(cells))]
            aligned = [
                replace(cell, left=right - cell.width) for cell, right in zip(cells, rights, strict=True)
            ]
            self._add_line([cells[0], *aligned[1:]])
            if number == 0 and header:
                self._rules.append((self.height + 1, rights[-1]))
                self.height += 3

    def _add_line(self, pieces: Sequence[_Piece]) -> None:
        if self._airy and self.height and any(is_wide(c) for piece in pieces for c in piece.text):
            self.height += CHINESE_LEADING * self._size
        baseline = self.height + max((piece.extent[0] for piece in pieces), default=0.0)
        self._pieces += [replace(piece, baseline=baseline) for piece in pieces]
        self.height = baseline + max((piece.extent[1] for piece in pieces), default=0.0)
        self._ends.append(self.height)


def _squeezed(piece: _Piece, width: float) -> _Piece:
    content = piece.content
    if piece.width <= width:
        return piece
    if isinstance(content, Formula):
        return replace(piece, size=width / content.width)
    return replace(
        piece, content=replace(content, text=elided(content.text, width, piece.size, content.bold))
    )


def _joined(line: Sequence[_Piece]) -> list[_Piece]:
    """Merge neighbouring words of one style into one string, so that exported text can be searched."""
    pieces: list[_Piece] = []
    for piece in line:
        last, new = pieces[-1].content if pieces else None, piece.content
        if (
            isinstance(last, Styled)
            and isinstance(new, Styled)
            and (last.ink, last.bold) == (new.ink, new.bold)
        ):
            pieces[-1] = replace(pieces[-1], content=replace(last, text=last.text + new.text))
        else:
            pieces.append(piece)
    return pieces
