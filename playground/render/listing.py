"""Source code with its lit lines, wrapped to a width, and the variables under it."""

import keyword
import re
import textwrap
from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontDatabase, QFontInfo, QFontMetricsF

from playground.core.messages import tr
from playground.core.stepping import Listing
from playground.render.painter import Surface, printable, text_width

PREFERRED_FONTS = ("SF Mono", "Menlo", "Cascadia Mono", "Consolas", "DejaVu Sans Mono", "Noto Sans Mono")
SIZES = (14, 13, 12, 11)  # the largest at which no line wraps, or else the last
FULL_LINE = 76  # columns
LEADING = 1.36
PADDING = 5.0
GUTTER = 3  # columns for the line's number
HANG = 4  # columns by which the rest of a wrapped line is indented
FEWEST_ROWS = 8
VARIABLE_ROWS = 2  # always kept free, so that the code holds still
WORD = re.compile(r"(\w+)")


@cache
def _family() -> str:
    installed, fallback = (
        QFontDatabase.families(),
        QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont),
    )
    return next((name for name in PREFERRED_FONTS if name in installed), QFontInfo(fallback).family())


def _font(size: int) -> QFont:
    result = QFont(_family())
    result.setPixelSize(size)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return result


def _advance(text: str, size: int) -> float:
    return QFontMetricsF(_font(size)).horizontalAdvance(printable(text))


@dataclass(frozen=True)
class CodeRow:
    line: int
    code: str
    comment: str
    continues: bool


def wrapped(line: int, text: str, columns: int) -> list[CodeRow]:
    """Indents are halved, to leave the room to the words."""
    indent = " " * ((len(text) - len(text.lstrip())) // 2)
    parts = textwrap.wrap(text.strip(), max(columns - len(indent), 12), subsequent_indent=" " * HANG) or [""]
    rows: list[CodeRow] = []
    for part in parts:
        in_comment = part.startswith('"""') or bool(rows and rows[-1].comment)
        start = 0 if in_comment else (part + "#").index("#")
        rows.append(CodeRow(line, indent + part[:start], part[start:], bool(rows)))
    return rows


class CodeBlock:
    def __init__(self, listing: Listing, width: float) -> None:
        self._listing, room = listing, width - 2 * PADDING
        self._size = next((s for s in SIZES if (FULL_LINE + GUTTER) * _advance("0", s) <= room), SIZES[-1])
        self._column, self._leading = _advance("0", self._size), round(LEADING * self._size)
        columns = int(room / self._column) - GUTTER
        self.rows = [row for line, text in listing.lines.items() for row in wrapped(line, text, columns)]
        self._variables: list[tuple[int, float, str, str]] = []  # row, left, name, value
        row, left = 0, 0.0
        for name, value in listing.variables.items():
            length = _advance(f"{name} = {value}", self._size)
            if left and left + length > room:
                row, left = row + 1, 0.0
            self._variables.append((row, left, f"{name} = ", value))
            left += length + 2 * self._column
        self._foot = max(row + 1, VARIABLE_ROWS) * self._leading + PADDING
        self._frame = self._leading + 2 * PADDING + self._foot
        self.height = self._frame + len(self.rows) * self._leading
        self.least_height = self._frame + min(len(self.rows), FEWEST_ROWS) * self._leading

    def shown(self, height: float) -> list[CodeRow]:
        """The rows that fit: around all that any step lights, or failing that around this step's lines."""
        count, listing = int((height - self._frame) / self._leading + 1e-6), self._listing
        for low, high in (listing.focus, (min(listing.lit), max(listing.lit))):
            wanted = [index for index, row in enumerate(self.rows) if low <= row.line <= high]
            if len(wanted) <= count:
                break
        first = max(min(wanted[0] - max(count - len(wanted), 0) // 2, len(self.rows) - count), 0)
        rows = self.rows[first : first + count + 1]
        halved = {row.line for row in (*rows[count:], *rows[:1]) if row.continues} - set(listing.lit)
        return [row for row in rows[:count] if row.line not in halved] if halved else rows[:count]

    def paint(self, surface: Surface, area: QRectF) -> None:
        painter, rows, left = surface.painter, self.shown(area.height()), area.left() + PADDING
        card = area.adjusted(0, 0, 0, -self._foot)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(surface.theme.colour("panel"))
        painter.drawRoundedRect(card, 5, 5)
        where = tr(
            "{file}, lines {first}–{last}", file=self._listing.file, first=rows[0].line, last=rows[-1].line
        )
        surface.write(card.right() - PADDING - text_width(where, 10), card.top() + 13, where, 10, "muted")
        for index, row in enumerate(rows):
            top, lit = card.top() + PADDING + (index + 1) * self._leading, row.line in self._listing.lit
            if lit:
                painter.fillRect(
                    QRectF(card.left(), top, card.width(), self._leading),
                    surface.theme.colour("accent", 0.17),
                )
                painter.fillRect(QRectF(card.left(), top, 2.5, self._leading), surface.theme.colour("accent"))
            if not row.continues:
                self._write(surface, left, top, f"{row.line:>2}", "accent" if lit else "muted")
            start = left + GUTTER * self._column
            for column, text, ink in _runs(row):
                self._write(surface, start + column * self._column, top, text, ink)
        for number, offset, name, value in self._variables:
            top = card.bottom() + PADDING + number * self._leading
            self._write(surface, left + offset, top, name, "muted")
            self._write(surface, left + offset + len(name) * self._column, top, value, "text")

    def _write(self, surface: Surface, left: float, top: float, text: str, ink: str) -> None:
        """Leading spaces become an offset, since SVG viewers drop them."""
        left += (len(text) - len(text.lstrip())) * self._column
        surface.painter.setFont(_font(self._size))
        surface.painter.setPen(surface.theme.colour(ink))
        surface.painter.drawText(QPointF(left, top + 0.76 * self._leading), printable(text.strip()))


def _runs(row: CodeRow) -> list[tuple[int, str, str]]:
    """The column, text and ink of each stretch in one colour."""
    runs, start = [], 0
    for word in WORD.finditer(row.code):
        if keyword.iskeyword(word[0]):
            runs += [(start, row.code[start : word.start()], "text"), (word.start(), word[0], "accent")]
            start = word.end()
    runs += [(start, row.code[start:], "text"), (len(row.code), row.comment, "muted")]
    return [run for run in runs if run[1].strip()]
