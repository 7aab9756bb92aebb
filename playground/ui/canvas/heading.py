"""A pane's title and scores. The numbers are what is being compared, so they are never cut short."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from playground.ui.widgets.basics import ElidedLabel, row

ONE_LINE = 28  # type sizes; a narrower pane has its scores under its title


class PaneHeading(QWidget):
    """Its height depends on its width alone, so panes line up, and hold still while their scores change."""

    def __init__(self) -> None:
        super().__init__()
        self.title, self.accuracy = ElidedLabel("strong"), ElidedLabel("muted")
        self._parts = row(self.title, self.accuracy)
        self._parts.setContentsMargins(12, 2, 11, 0)
        self.setLayout(self._parts)

    def arrange(self) -> None:
        narrow = self.width() < ONE_LINE * self.title.fontInfo().pixelSize()
        self._parts.setDirection(
            QBoxLayout.Direction.TopToBottom if narrow else QBoxLayout.Direction.LeftToRight
        )
        self._parts.setSpacing(0 if narrow else 6)
        side = Qt.AlignmentFlag.AlignLeft if narrow else Qt.AlignmentFlag.AlignRight
        self.accuracy.setAlignment(side | Qt.AlignmentFlag.AlignVCenter)
        scores = self.accuracy.fontMetrics().horizontalAdvance(self.accuracy.text()) + 2
        self._parts.setStretch(0, 0 if narrow else max(self.width() - 29 - scores, 1))
        self._parts.setStretch(1, 0 if narrow else scores)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()
