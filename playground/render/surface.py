"""A painter with its theme, and the measuring and writing of text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPainterPath, QPen

from playground.core.text import Ink
from playground.render.fonts import font
from playground.render.theme import Theme


@dataclass(frozen=True)
class Surface:
    """A QPainter with its theme and the kind of output."""

    painter: QPainter
    theme: Theme
    vector: bool = False  # SVG or PDF
    quick: bool = False  # on screen, where points may snap to whole pixels
    outlines: bool = False  # SVG, whose reader may not have the font
    written: set[str] | None = None  # collects the characters, for a PDF
    least_type: float = 0.0  # smaller labels are enlarged to it

    def pen(self, ink: Ink | None, width: float = 1.0, opacity: float = 1.0) -> QPen:
        if ink is None:
            return QPen(Qt.PenStyle.NoPen)
        colour = self.theme.colour(ink, opacity)
        return QPen(colour, width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.BevelJoin)

    def write(self, x: float, baseline: float, text: str, size: float, ink: Ink, bold: bool = False) -> None:
        text = printable(text)
        if self.written is not None:
            self.written.update(text)
        if self.theme.hatched and isinstance(ink, int):  # grey letters do not survive a photocopier
            ink = "text"
        if self.outlines and text:
            self.painter.fillPath(text_outlines(x, baseline, text, size, bold), self.theme.colour(ink))
        self.painter.setFont(font(size, bold))
        # Over the outlines goes invisible text, which can be searched and copied.
        self.painter.setPen(self.theme.colour(ink, 0.0 if self.outlines else 1.0))
        self.painter.drawText(QPointF(x, baseline), text)

    @contextmanager
    def saved(self) -> Iterator[QPainter]:
        self.painter.save()
        try:
            yield self.painter
        finally:
            self.painter.restore()


def printable(text: str) -> str:
    """Replace control characters, which would make an SVG file malformed, with spaces."""
    return re.sub("[\\x00-\\x1f\\ud800-\\udfff\\ufffe\\uffff]", " ", text)


def text_outlines(x: float, baseline: float, text: str, size: float, bold: bool = False) -> QPainterPath:
    shapes = QPainterPath()
    shapes.setFillRule(Qt.FillRule.WindingFill)
    shapes.addText(x, baseline, font(size, bold), printable(text))
    return shapes


@lru_cache(maxsize=4096)
def text_width(text: str, size: float, bold: bool = False) -> float:
    return QFontMetricsF(font(size, bold)).horizontalAdvance(printable(text))


def elided(text: str, room: float, size: float, bold: bool = False) -> str:
    return QFontMetricsF(font(size, bold)).elidedText(text, Qt.TextElideMode.ElideRight, room + 0.5)
