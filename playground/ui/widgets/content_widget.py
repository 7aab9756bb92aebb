"""Shows a ViewContent that a worker has painted, and reports the mouse in its charts' coordinates."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from playground.core.content import ViewContent
from playground.core.text import Styled, Table
from playground.render.axes import Frame
from playground.render.layout import Layout
from playground.render.theme import Theme

SCROLL_BAR = 8  # always reserved, so that showing the bar does not change the layout


@dataclass(frozen=True)
class ContentFormat:
    """The size available to a ViewContent, in layout units, and how to paint it."""

    width: float
    height: float
    zoom: float
    pixel_ratio: float
    theme: Theme

    def paint(self, content: ViewContent) -> "Painted":
        layout = Layout(content, self.width, self.height)
        return Painted(content, layout, layout.image(self.theme, self.zoom * self.pixel_ratio), self)


@dataclass(frozen=True, eq=False)
class Painted:
    content: ViewContent
    layout: Layout
    image: QImage
    canvas: ContentFormat


class Page(QWidget):
    pressed = Signal(QPointF)  # all in layout units
    moved = Signal(QPointF)
    released = Signal()
    left = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.painted: Painted | None = None
        self.faded = False
        self.setMouseTracking(True)

    def frame_at(self, position: QPointF) -> tuple[int, Frame] | None:
        frames = self.painted.layout.frames if self.painted else []
        return next(
            ((i, frame) for i, frame in enumerate(frames) if frame.place.rect.contains(position)), None
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.painted:
            size = self.painted.image.size().toSizeF() / self.painted.canvas.pixel_ratio
            with QPainter(self) as painter:
                painter.setOpacity(0.45 if self.faded else 1.0)
                painter.drawImage(QRectF(QPointF(), size), self.painted.image)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.painted and event.button() == Qt.MouseButton.LeftButton:
            self.pressed.emit(event.position() / self.painted.canvas.zoom)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.painted:
            self.moved.emit(event.position() / self.painted.canvas.zoom)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.released.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self.left.emit()


class ContentWidget(QScrollArea):
    resized = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.page = Page()
        self.setWidget(self.page)
        self.setAccessibleName(name)
        self.setObjectName("paper")
        self.viewport().setAutoFillBackground(False)
        self.page.setAutoFillBackground(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def canvas(self, theme: Theme, zoom: float) -> ContentFormat:
        width, height = (self.width() - SCROLL_BAR) // zoom, self.height() // zoom
        return ContentFormat(max(width, 60), height, zoom, self.devicePixelRatioF(), theme)

    def show_painted(self, painted: Painted) -> None:
        self.page.painted, self.page.faded = painted, False
        zoom = painted.canvas.zoom
        self.page.resize(int(painted.layout.width * zoom), int(painted.layout.height * zoom))
        self.setAccessibleDescription(spoken(painted.content))
        self.page.update()

    def fade(self) -> None:
        self.page.faded = True
        self.page.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.resized.emit()


def spoken(content: ViewContent) -> str:
    """The content's text, for screen readers."""
    lines = []
    for block in content.text:
        joiner, rows = (" ", [block.header, *block.rows]) if isinstance(block, Table) else ("", [block])
        for spans in rows:
            words = (s if isinstance(s, str) else s.text if isinstance(s, Styled) else s.tex for s in spans)
            lines.append(joiner.join(words))
    return "\n".join(lines)
