"""The middle of the window: one to four panes, and the legend that they share."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from playground.core.document import MAX_PANES
from playground.engine.figures import pane_columns
from playground.ui.canvas.legend_strip import LegendStrip
from playground.ui.canvas.note_bar import NoteBar
from playground.ui.canvas.pane import PaneView
from playground.ui.store import Store
from playground.ui.widgets.basics import column


class Stage(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setObjectName("paper")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._store = store
        self.panes: list[PaneView] = []
        self.legend = LegendStrip(store)
        self._grid = QGridLayout()
        self._grid.setSpacing(0)
        self._arranged = (0, 0)
        self.setLayout(layout := column(self._grid, self.legend, spacing=0))
        layout.setStretch(0, 1)
        self.note_bar = NoteBar(store, self, self.legend)
        store.watch(lambda: len(store.document.panes), lambda _: self._arrange())

    def cancel_fits(self) -> None:
        for pane in self.panes:
            pane.cancel()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
        self.note_bar.place()

    def _arrange(self) -> None:
        count = len(self._store.document.panes)
        columns = pane_columns(count, self.width(), self.height())
        if (count, columns) == self._arranged:
            return
        self._arranged = count, columns
        while len(self.panes) < count:
            self.panes.append(PaneView(self._store, len(self.panes)))
        for index, pane in enumerate(self.panes):
            self._grid.removeWidget(pane)
            if index < count:
                self._grid.addWidget(pane, *divmod(index, columns))
            pane.setVisible(index < count)
        self.note_bar.raise_()
        for line in range(MAX_PANES):
            self._grid.setColumnStretch(line, line < columns)
            self._grid.setRowStretch(line, line * columns < count)
