"""Where the panels go: as usual, with the Inside view enlarged, or when presenting."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QLayout, QScrollArea, QSplitter, QWidget

from playground.ui.canvas.stage import Stage
from playground.ui.panels.banner import Banner
from playground.ui.panels.data import DataPanel
from playground.ui.panels.features import FeaturesPanel
from playground.ui.panels.inside import InsidePanel
from playground.ui.panels.lesson import LessonBar
from playground.ui.panels.model import ModelPanel
from playground.ui.panels.overlays import OverlaysPanel
from playground.ui.store import Store
from playground.ui.widgets.basics import column, holding

LEFT_WIDTH = 252
RIGHT_WIDTH = 340
RIGHT_SHARE = 0.25  # of a wide window
ENLARGED_SHARE = 0.42


class Workspace(QWidget):
    """Enlarged, the Inside view has the right side to itself and the model's controls go left."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.data, self.features, self.overlays = DataPanel(store), FeaturesPanel(store), OverlaysPanel(store)
        self.banner, self.stage = Banner(store), Stage(store)
        self.model, self.inside, self.lesson = ModelPanel(store), InsidePanel(store), LessonBar(store)
        self._model_box = holding(column(self.model, margins=(10, 5)))
        self._data_box = holding(column(self.data, self.features, spacing=12, margins=(10, 9)))
        self._left_column = column(
            self._data_box, holding(column(self.overlays, margins=(10, 5))), None, spacing=0
        )
        self._left = QScrollArea(widgetResizable=True)
        self._left.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._left.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._left.setWidget(holding(self._left_column))
        self._right_column = column(self.inside, None, spacing=0)
        self._right = holding(self._right_column)
        middle = column(self.banner, self.stage, spacing=0)
        middle.setStretch(1, 1)
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        for part in (self._left, holding(middle), self._right):
            self._splitter.addWidget(part)
        self._splitter.setStretchFactor(1, 1)
        self.setLayout(layout := column(self._splitter, self.lesson, spacing=0))
        layout.setStretch(0, 1)
        store.watch(
            lambda: (self._mode(), self._wants_left(), store.session.zoom),
            lambda _: self._arrange(),
            in_gestures=False,
        )

    def _wants_left(self) -> bool:
        """A lesson's comparison needs the room more than it needs other data sets."""
        session = self._store.session
        return not (session.presenting or (session.lesson and len(self._store.document.panes) > 1))

    def _mode(self) -> tuple[bool, bool, bool, bool]:
        """Whether presenting, whether enlarged, and whether the Inside and Model panels are wanted."""
        session, is_open = self._store.session, self._store.document.inside is not None
        if not session.presenting:
            return False, session.enlarged, True, True
        return True, is_open, is_open, session.kept_controls != ()

    def resizeEvent(self, event: object) -> None:
        self._share_width()

    def _arrange(self) -> None:
        presenting, enlarged, inside, model = self._mode()
        home = self._left_column if enlarged and self._wants_left() else self._right_column
        if home.indexOf(self._model_box) < 0:
            for side in (self._left_column, self._right_column):
                side.removeWidget(self._model_box)  # left to Qt, PySide would keep a pointer to the dead item
            home.insertWidget(0, self._model_box)
        self._model_box.setVisible(model)
        self._data_box.setVisible(not enlarged)
        self._left.setVisible(self._wants_left())
        self._left.setMinimumWidth(RIGHT_WIDTH - 40 if enlarged else LEFT_WIDTH)
        self.inside.setVisible(inside)
        self._right_column.setStretchFactor(self.inside, 1_000)
        self._right.setVisible(inside or model)
        self._right.setBackgroundRole(QPalette.ColorRole.Base if presenting else QPalette.ColorRole.Window)
        self._right.setAutoFillBackground(True)
        self._share_width()
        self._set_tab_order()

    def _share_width(self) -> None:
        presenting, enlarged, _, _ = self._mode()
        width, left = self.width(), self._left.minimumWidth() if self._wants_left() else 0
        usual = max((RIGHT_WIDTH - 60 * presenting) * self._store.session.zoom, RIGHT_SHARE * width)
        right = round((width - left) * ENLARGED_SHARE + 30 if enlarged else usual)
        self._splitter.setSizes([left, width - left - right, right])

    def _set_tab_order(self) -> None:
        """Left to right, then top to bottom, wherever the panels are now."""
        chain = []
        for side in (self._left, self._splitter.widget(1), self._right, self.lesson):
            chain += [
                widget for widget in _in_layout_order(side) if widget.focusPolicy() & Qt.FocusPolicy.TabFocus
            ]
        for first, second in pairwise(chain):
            QWidget.setTabOrder(first, second)


def _in_layout_order(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        for item in filter(None, map(part.itemAt, range(part.count()))):
            yield from _in_layout_order(item.widget() or item.layout())
    elif part is not None:
        yield part
        yield from _in_layout_order(part.widget() if isinstance(part, QScrollArea) else part.layout())
