"""The middle of the window: one to four panes, and the legend that they share."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from playground.core.document import MAX_PANES
from playground.core.marks import Mark
from playground.engine.figures import pane_columns
from playground.engine.picture import point_legend
from playground.render.legend import ROW, Legend, legend_keys
from playground.render.painter import Surface
from playground.ui.canvas.pane import PaneView
from playground.ui.store import Store
from playground.ui.widgets.basics import column

MARGIN = 8


class LegendStrip(QWidget):
    """Stays as it is during a gesture, since a change of height would move the plane under the mouse."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setAccessibleName("Legend")
        self._store = store
        self._keys: Sequence[Mark] = ()
        self._seen: object = None
        self._occasion: object = None
        store.watch(self._sources, self._update_keys)

    def _sources(self) -> object:
        store, session = self._store, self._store.session
        results = session.results[: len(store.document.panes)]
        if store.gesture is None and all(result and result.exact for result in results):
            document = store.document
            self._seen = results, document.dataset, document.overlays, session.inside_sheet, session.zoom
        return self._seen

    def _update_keys(self, _: object) -> None:
        document, sheet = self._store.document, self._store.session.inside_sheet
        marks = [*point_legend(document.dataset), *(sheet.plane if sheet else ())]
        for index, result in enumerate(self._store.session.results):
            if result and not (self._store.session.model_is_covered and index == document.active):
                marks += result.keys
        self._keys = legend_keys(marks) if "legend" in document.overlays else ()
        self.setAccessibleDescription(", ".join(key.legend for key in self._keys))
        self._fit_height()
        self.update()

    def _legend(self) -> Legend:
        return Legend(self._keys, self.width() / self._store.session.zoom - 2 * MARGIN)

    def _fit_height(self) -> None:
        """It shrinks only along with the data or the model, so passing keys cannot shake the plot."""
        store = self._store
        needed = round((max(self._legend().height, ROW) + 4) * store.session.zoom)
        needed *= "legend" in store.document.overlays
        occasion = (
            store.document.panes[0].model,
            store.document.dataset.classes,
            self.width(),
            store.session.zoom,
        )
        if needed > self.height() or not needed or occasion != self._occasion:
            self.setFixedHeight(needed)
        self._occasion = occasion

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_height()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.scale(self._store.session.zoom, self._store.session.zoom)
            self._legend().paint(Surface(painter, self._store.session.theme), MARGIN, 0)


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
        store.watch(lambda: len(store.document.panes), lambda _: self._arrange())
        store.requested.connect(self._obey)

    def _obey(self, command: str) -> None:
        if command == "stop fitting":
            for pane in self.panes:
                pane.cancel()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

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
        for line in range(MAX_PANES):
            self._grid.setColumnStretch(line, line < columns)
            self._grid.setRowStretch(line, line * columns < count)
