"""Labels, buttons and layouts, made so that users' text stays plain text."""

import html
from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFont, QKeyEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QStyledItemDelegate,
    QVBoxLayout,
    QWidget,
)


def label(text: str = "", style: str = "", wrap: bool = False) -> QLabel:
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setObjectName(style)
    widget.setWordWrap(wrap)
    return widget


class ElidedLabel(QLabel):
    """A one-line label that elides its text, and never widens its layout."""

    def __init__(self, style: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setObjectName(style)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


def heading(text: str) -> QLabel:
    widget = label(text, "heading")
    capitals = widget.font()
    capitals.setCapitalization(QFont.Capitalization.AllUppercase)
    widget.setFont(capitals)
    return widget


class TextBox(QLineEdit):
    """A line edit that consumes Enter, which would otherwise trigger the window's shortcut."""

    def event(self, event: QEvent) -> bool:
        enter = isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if enter and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)


class _ComboBox(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a panel must not change what passes under the mouse


def tooltip(text: str) -> str:
    """Escape text for a tooltip, which would otherwise guess whether it is HTML."""
    return f"<qt>{html.escape(text)}</qt>"


def caption(text: str) -> str:
    """Escape text for a button or a menu, where & marks a mnemonic."""
    return " ".join(text.split()).replace("&", "&&")


def describe(widget: QWidget, name: str, help: str = "") -> None:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(help)
    widget.setToolTip(tooltip(help) if help else "")


def button(text: str, help: str, on_click: Callable[[], object], style: str = "") -> QPushButton:
    widget = QPushButton(caption(text))
    widget.setObjectName(style)
    widget.setAutoDefault(False)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    describe(widget, text, help)
    widget.clicked.connect(lambda: on_click())
    return widget


def combo(name: str, help: str = "") -> QComboBox:
    """A combo box that long entries do not widen."""
    widget = _ComboBox()
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setMaxVisibleItems(20)
    widget.setItemDelegate(QStyledItemDelegate(widget))  # the default one ignores the style sheet
    widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    widget.setMinimumContentsLength(4)
    widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    describe(widget, name, help)
    return widget


def row(*parts: QWidget | QLayout | None, spacing: int = 6, margins: tuple[int, int] = (0, 0)) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margins)


def column(
    *parts: QWidget | QLayout | None, spacing: int = 6, margins: tuple[int, int] = (0, 0)
) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margins)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def _filled(
    layout: QBoxLayout, parts: tuple[QWidget | QLayout | None, ...], spacing: int, margins: tuple[int, int]
) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins, *margins)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout
