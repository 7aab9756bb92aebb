"""Paragraphs with formulas, typeset on a worker, and the widgets that show them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QImage, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from playground.core.content import ViewContent
from playground.core.text import Block
from playground.render.painter import painting
from playground.render.surface import Surface
from playground.render.typeset import Typeset
from playground.ui.widgets.content_widget import ContentFormat, spoken


@dataclass(frozen=True, eq=False)
class Prose:
    image: QImage  # with a transparent background
    words: str
    height: int  # on the screen

    @classmethod
    def set(cls, blocks: Sequence[Block], width: float, size: float, canvas: ContentFormat) -> "Prose":
        text, density = Typeset(blocks, width, size, airy=True), canvas.zoom * canvas.pixel_ratio
        pixels = (max(math.ceil(side * density), 1) for side in (width, text.height))
        image = QImage(next(pixels), next(pixels), QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(Qt.GlobalColor.transparent)
        with painting(image, density) as painter:
            text.paint(Surface(painter, canvas.theme), 0, 0)
        image.setDevicePixelRatio(canvas.pixel_ratio)
        return cls(image, spoken(ViewContent(text=blocks)), math.ceil(text.height * canvas.zoom))


class ProseView(QWidget):
    def __init__(self, name: str, style: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setObjectName(style)
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._prose: Prose | None = None
        self._corner = QPointF()

    def show_prose(self, prose: Prose, padding: tuple[int, int] = (0, 0)) -> None:
        self._prose, self._corner = prose, QPointF(*padding)
        self.setAccessibleDescription(prose.words)
        self.setFixedHeight(prose.height + 2 * padding[1])
        self.setVisible(bool(prose.words))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._prose:
            with QPainter(self) as painter:
                painter.setOpacity(1.0 if self.isEnabled() else 0.45)
                painter.drawImage(self._corner, self._prose.image)


class ProseButton(QPushButton):
    """A button with wrapping text. With keyboard focus, it takes Space and Enter before the window does."""

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setAutoDefault(True)
        self._prose: Prose | None = None
        self._corner = QPointF()

    def show_prose(self, prose: Prose, padding: tuple[int, int], style: str) -> None:
        self._prose, self._corner = prose, QPointF(*padding)
        self.setAccessibleName(prose.words)
        self.setObjectName(style)
        self.style().unpolish(self)
        self.style().polish(self)
        self.setFixedHeight(prose.height + 2 * padding[1])
        self.update()

    def event(self, event: QEvent) -> bool:
        keys = Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and event.key() in keys
        ):
            event.accept()
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._prose:
            with QPainter(self) as painter:
                painter.drawImage(self._corner, self._prose.image)
