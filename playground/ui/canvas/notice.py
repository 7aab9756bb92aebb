"""The line that floats on a pane when its picture needs a word: a cause, progress, or an offer."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from playground.core.messages import tr
from playground.ui.widgets.basics import button, caption, column, label, row

SIDE_ROOM = 60
TOP = 8


class Notice(QFrame):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("notice")
        self.text = label(wrap=True)
        self.button = button(tr("Cancel"), "", lambda: self._on_click and self._on_click())
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName(tr("Progress"))
        self._on_click: Callable[[], None] | None = None
        words = column(self.text, self._bar, spacing=3)
        self.setLayout(layout := row(words, self.button, spacing=10, margins=(10, 6)))
        layout.setStretch(0, 1)
        self.hide()

    def say(
        self,
        text: str,
        offer: tuple[str, Callable[[], None]] | None = None,
        working: bool = False,
        progress: float | None = None,
    ) -> None:
        if not text:
            self.text.clear()
            self.hide()
            return
        self.text.setText(text)
        self._on_click = offer[1] if offer else None
        self.button.setVisible(bool(offer))
        if offer:
            self.button.setText(caption(offer[0]))
            self.button.setAccessibleName(offer[0])
        self._bar.setVisible(working)
        self._bar.setMaximum(0 if progress is None and working else 100)
        self._bar.setValue(round(100 * (progress or 0)))
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not offer)
        self.show()
        self.place()

    def place(self) -> None:
        parent = self.parentWidget()
        if parent and not self.isHidden():
            self.ensurePolished()
            wanted = self.text.fontMetrics().horizontalAdvance(self.text.text()) + 30
            wanted += self.button.sizeHint().width() + 10 if self._on_click else 0
            width = min(wanted, parent.width() - SIDE_ROOM - 20)
            left = SIDE_ROOM + (parent.width() - SIDE_ROOM - 10 - width) // 2
            self.setGeometry(left, TOP, width, self.heightForWidth(width))
