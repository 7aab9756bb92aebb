"""The window's layout: controls on the left, the plane in the middle, and explanations on the right."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QPushButton, QScrollArea, QSizePolicy, QSplitter, QWidget

from playground.core.messages import tr
from playground.ui.canvas.stage import Stage
from playground.ui.panels.banner import Banner
from playground.ui.panels.code import CodePanel
from playground.ui.panels.data import DataPanel
from playground.ui.panels.lesson import LearnPanel
from playground.ui.panels.model import ModelPanel
from playground.ui.panels.scores import ScoresPanel
from playground.ui.panels.view_panel import ViewPanel
from playground.ui.store import Store
from playground.ui.style import icon
from playground.ui.widgets.basics import button, column, holding, row

# Each side's least width in pixels, and its share of a wide window.
EXPLORING, LEARNING, EXPLAINING = (280, 0.15), (340, 0.21), (380, 0.28)
PRESENTED_LEFT, PRESENTED_RIGHT = 0.26, 0.32


class Workspace(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._chosen_share: float | None = None  # of the right side, once the user has dragged its edge
        self.data, self.model, self.scores = DataPanel(store), ModelPanel(store), ScoresPanel(store)
        self.learn, self.view_panel = LearnPanel(store), ViewPanel(store)
        self.banner, self.stage, self.code = Banner(store), Stage(store), CodePanel(store)

        self._settings = QScrollArea(widgetResizable=True)
        self._settings.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._settings.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._settings_column = column(self.data, self.model, None, spacing=14, margins=(12, 10))
        self._settings.setWidget(holding(self._settings_column))
        self._lesson_controls = holding(column(margins=(12, 6)))
        self._scores_box = holding(column(self.scores, margins=(12, 7)))
        self._scores_box.setObjectName("footer")
        self._left_column = column(
            self.learn, self._settings, self._lesson_controls, self._scores_box, spacing=0
        )
        self._left_column.setStretch(0, 1)
        self._left_column.setStretch(1, 1)
        self.left = holding(self._left_column)

        self._left_edge = self._edge(tr("Show the controls"), "view.controls")
        self._right_edge = self._edge(tr("Show the explanation"), "view.explanation")
        plane = column(self.banner, self.stage, self.code, spacing=0)
        plane.setStretch(1, 1)
        self._splitter = QSplitter(handleWidth=1)
        for part in (
            self.left,
            holding(row(self._left_edge, plane, self._right_edge, spacing=0)),
            self.view_panel,
        ):
            self._splitter.addWidget(part)
        self._splitter.setCollapsible(1, False)
        self._splitter.splitterMoved.connect(self._edge_dragged)
        self.setLayout(column(self._splitter))
        store.watch(self._state, lambda _: self._arrange())

    def _edge(self, name: str, command: str) -> QPushButton:
        """The narrow button that reopens a collapsed side."""
        edge = button(name, name, lambda: self._store.request(command), "edge")
        edge.setText("")
        edge.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        return edge

    def _state(self) -> object:
        session, document = self._store.session, self._store.document
        modes = session.learning, session.presenting, session.left_folded, session.lesson is None
        shown = document.open_view is None, "accuracy" in document.layers, len(document.panes) > 1
        return modes, shown, self._store.adapter, session.kept_controls, session.zoom, session.theme

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_width()

    def _arrange(self) -> None:
        session, document = self._store.session, self._store.document
        in_lesson = session.lesson is not None
        learning = in_lesson or (session.learning and not session.presenting)
        self._move_model(self._lesson_controls.layout() if in_lesson else self._settings_column)
        self.learn.setVisible(learning)
        self._settings.setVisible(not learning)
        self._lesson_controls.setVisible(in_lesson and session.kept_controls != ())
        self.data.setVisible(not session.presenting)
        compared_in_lesson = in_lesson and len(document.panes) > 1  # each pane has its own scores
        self._scores_box.setVisible(
            "accuracy" in document.layers and in_lesson == learning and not compared_in_lesson
        )
        self.left.setVisible(not session.left_folded)
        self.view_panel.setVisible(document.open_view is not None)
        self._left_edge.setVisible(session.left_folded and not session.presenting)
        self._right_edge.setVisible(document.open_view is None and not session.presenting)
        self._left_edge.setIcon(icon("right", session.theme))
        self._right_edge.setIcon(icon("left", session.theme))
        self._share_width()

    def _move_model(self, home: QLayout | None) -> None:
        """Move the model panel into `home`. Under a lesson's text it takes only the height that it needs."""
        if home is not None and home.indexOf(self.model) < 0:
            for layout in filter(None, (self._settings_column, self._lesson_controls.layout())):
                layout.removeWidget(self.model)  # otherwise PySide keeps a pointer to the deleted item
            if home is self._settings_column:
                self._settings_column.insertWidget(1, self.model)
            else:
                home.addWidget(self.model)

    def _share_width(self) -> None:
        session, width = self._store.session, self.width()
        if session.presenting:
            left, right = PRESENTED_LEFT * width, PRESENTED_RIGHT * width
        else:
            least, share = LEARNING if session.learning else EXPLORING
            left = max(least, share * width)
            right = (
                self._chosen_share * width
                if self._chosen_share
                else max(EXPLAINING[0], EXPLAINING[1] * width)
            )
        self.left.setFixedWidth(round(left))
        self.view_panel.setMinimumWidth(EXPLAINING[0] - 80)
        sides = [round(left) * (not self.left.isHidden()), round(right) * (not self.view_panel.isHidden())]
        self._splitter.setSizes([sides[0], width - sum(sides), sides[1]])

    def _edge_dragged(self) -> None:
        """Collapse a side whose splitter was dragged shut."""
        left, _, right = self._splitter.sizes()
        if left == 0 and not self.left.isHidden():
            self._store.request("view.controls")
        elif right == 0 and not self.view_panel.isHidden():
            self._chosen_share = None
            self._store.request("view.explanation")
        elif right and not self._store.session.presenting:
            self._chosen_share = right / self.width()

    def set_tab_order(self) -> None:
        """Order the focus from left to right, then from top to bottom."""
        sides = (self._splitter.widget(index) for index in range(3))
        widgets = (widget for side in sides for widget in _in_layout_order(side))
        for first, second in pairwise(w for w in widgets if w.focusPolicy() & Qt.FocusPolicy.TabFocus):
            QWidget.setTabOrder(first, second)


def _in_layout_order(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        for item in filter(None, map(part.itemAt, range(part.count()))):
            yield from _in_layout_order(item.widget() or item.layout())
    elif part is not None:
        yield part
        yield from _in_layout_order(part.widget() if isinstance(part, QScrollArea) else part.layout())
