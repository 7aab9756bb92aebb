"""A code listing with highlighted lines, wrapped to a width, and the variables under it."""

import keyword
import re
from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontDatabase, QFontInfo, QFontMetricsF, QPainterPath

from playground.core.stepping import Listing
from playground.render.surface import Surface, printable

PREFERRED_FONTS = ("SF Mono", "Menlo", "Cascadia Mono", "Consolas", "DejaVu Sans Mono", "Noto Sans Mono")
SIZES = (14, 13, 12, 11)  # the largest at which no line wraps, or else the last
FULL_LINE = 76  # columns
LEADING = 1.36
PADDING = 5.0
GUTTER = 3  # columns for the line's number
HANG = 4  # columns by which the rest of a wrapped line is indented
NARROWEST = 12  # columns
FEWEST_ROWS = 8
VARIABLE_ROWS = 2  # always reserved, so that the code does not move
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


def broken(text: str, columns: int) -> list[str]:
    """Split a long line into rows, each at the shallowest bracket depth in its second half."""
    parts, depth = [], 0
    while len(text) > columns:
        places = []
        for end, letter in enumerate(text[:columns], 1):
            depth += (letter in "([{") - (letter in ")]}")
            if end > 2 * HANG and (letter == "(" or text[end] == " "):
                places.append((end < columns / 2, depth, -end))
        end = -min(places)[2] if places else columns
        parts.append(text[:end].rstrip())
        text, depth = " " * HANG + text[end:].lstrip(), 0
    return [*parts, text]


def wrapped(line: int, text: str, columns: int) -> list[CodeRow]:
    """Wrap one source line. Its indent is halved to save width."""
    indent = " " * ((len(text) - len(text.lstrip())) // 2)
    parts = broken(text.strip(), max(columns - len(indent), NARROWEST))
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
            label, parts = f"{name} = ", broken(f"{name} = {value}", max(columns + GUTTER, NARROWEST))
            for part in parts:
                length = _advance(part, self._size)
                if left and (left + length > room or len(parts) > 1):
                    row, left = row + 1, 0.0
                shared = len(label) if part.startswith(label) else 0
                self._variables.append((row, left, part[:shared], part[shared:]))
                left += length + 2 * self._column
        self._foot = max(row + 1, VARIABLE_ROWS) * self._leading + PADDING
        self._frame = self._leading + 2 * PADDING + self._foot
        self.height = self._frame + len(self.rows) * self._leading
        n_lit = sum(min(listing.lit) <= row.line <= max(listing.lit) for row in self.rows)
        self.least_height = self._frame + min(len(self.rows), max(FEWEST_ROWS, n_lit)) * self._leading

    def shown(self, height: float) -> list[CodeRow]:
        """The rows that fit: around the lines that any step highlights, or else around this step's."""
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
        self._write(surface, left, card.top() + 2, f"{self._listing.file}: {self._listing.function}", "muted")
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
        """As `Surface.write`, in the code's font. Leading spaces become an offset, or SVG would drop them."""
        left += (len(text) - len(text.lstrip())) * self._column
        text, face, at = printable(text.strip()), _font(self._size), QPointF(left, top + 0.76 * self._leading)
        if surface.written is not None:
            surface.written.update(text)
        if surface.outlines:
            shapes = QPainterPath()
            shapes.setFillRule(Qt.FillRule.WindingFill)
            shapes.addText(at, face, text)
            surface.painter.fillPath(shapes, surface.theme.colour(ink))
        surface.painter.setFont(face)
        surface.painter.setPen(surface.theme.colour(ink, 0.0 if surface.outlines else 1.0))
        surface.painter.drawText(at, text)


def _runs(row: CodeRow) -> list[tuple[int, str, str]]:
    """The column, text and ink of each stretch in one colour."""
    runs, start = [], 0
    for word in WORD.finditer(row.code):
        if keyword.iskeyword(word[0]):
            runs += [(start, row.code[start : word.start()], "text"), (word.start(), word[0], "accent")]
            start = word.end()
    runs += [(start, row.code[start:], "text"), (len(row.code), row.comment, "muted")]
    return [run for run in runs if run[1].strip()]
