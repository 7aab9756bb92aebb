"""The boxes in which a point or the probe is typed."""

import re

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication

from playground.ui.widgets.basics import TextBox

Standard = QKeySequence.StandardKey
UNFINISHED = re.compile(r"[-+.\d/]+(, [-+.\d/]+)?")  # x, or x and y


class PlaceBox(TextBox):
    """A box for coordinates.

    Tab moves to the next number, and Undo goes to the window until text is typed.
    """

    escaped = Signal()

    def __init__(self, fields: int) -> None:
        super().__init__()
        self._fields = fields

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return super().event(event)
        typing, asks = self.isModified() and bool(self.text()), event.type() == QEvent.Type.ShortcutOverride
        if asks and not typing and (event.matches(Standard.Undo) or event.matches(Standard.Redo)):
            event.ignore()
            return True
        if typing and event.key() == Qt.Key.Key_Escape:
            if event.type() == QEvent.Type.KeyPress:
                self.escaped.emit()
            event.accept()
            return True
        tabs = event.type() == QEvent.Type.KeyPress and event.key() == Qt.Key.Key_Tab
        if (
            typing
            and tabs
            and UNFINISHED.fullmatch(self.text())
            and self.text().count(",") + 1 < self._fields
        ):
            self.end(False)
            self.insert(", ")
            return True
        return super().event(event)


class PointBox(PlaceBox):
    pasted_lines = Signal()

    def __init__(self) -> None:
        super().__init__(fields=3)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(Standard.Paste) and "\n" in QApplication.clipboard().text():
            self.pasted_lines.emit()
        else:
            super().keyPressEvent(event)
