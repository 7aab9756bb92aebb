"""Text with formulas on the plane, on a card of its own."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF

from playground.core.marks import Paragraph
from playground.core.text import Span
from playground.render.surface import Surface
from playground.render.typeset import Typeset

MEASURE = 18  # the longest line, in units of the type size
PADDING = QPointF(7, 3)


@lru_cache(maxsize=256)
def _set(spans: tuple[Span, ...], size: float) -> Typeset:
    return Typeset([spans], MEASURE * size, size)


def card_of(mark: Paragraph, at: QPointF, frame: QRectF) -> QRectF:
    """The card's rectangle. It starts at the pixel `at`, and is moved as needed to stay within `frame`."""
    text = _set(mark.spans, mark.size)
    card = QRectF(
        at.x(), at.y() - mark.size, text.widest_line + 2 * PADDING.x(), text.height + 2 * PADDING.y()
    )
    if frame.contains(at):
        card.moveLeft(max(min(card.left(), frame.right() - card.width() - 2), frame.left() + 2))
        card.moveTop(max(min(card.top(), frame.bottom() - card.height() - 2), frame.top() + 2))
    return card


def paint_paragraph(surface: Surface, mark: Paragraph, at: QPointF, frame: QRectF) -> None:
    if (card := card_of(mark, at, frame)).intersects(frame):
        surface.painter.setPen(surface.pen(mark.ink, 1.0))
        surface.painter.setBrush(surface.theme.colour("paper", 0.92))
        surface.painter.drawRoundedRect(card, 5, 5)
        _set(mark.spans, mark.size).paint(surface, card.left() + PADDING.x(), card.top() + PADDING.y())
