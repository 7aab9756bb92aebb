"""The legend under the plane: one line that names what is drawn, and the button for the menu of layers."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np
from PySide6.QtCore import QPoint, QRect, QRectF
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QMenu, QWidget

from playground.core.geometry import Box
from playground.core.marks import Lines, Mark, Points
from playground.core.messages import tr
from playground.engine.picture import BOUNDARY_WIDTH
from playground.engine.points import point_legend
from playground.render.legend import GAP, TYPE, Key, legend_keys, legend_texts
from playground.render.painter import Placement, paint_marks
from playground.render.surface import Surface, text_width
from playground.ui.store import Store
from playground.ui.widgets.basics import button, row, tooltip

MARGIN, ROW = 12.0, 26.0
COUNT_WIDTH = 22.0  # of the "+3" that stands for the entries that do not fit
CLASSES_ON_TOOL_BAR = 6  # so few are all in sight there, with their symbols
BOUNDARY = Lines([np.zeros((2, 2))], "text", BOUNDARY_WIDTH, legend=tr("boundary"))


@dataclass(frozen=True)
class Entry:
    key: Key
    text: str

    @property
    def swatch(self) -> float:
        return 14.0 if isinstance(self.key, Points) else 18.0

    @cached_property
    def width(self) -> float:
        return self.swatch + 3 + text_width(self.text, TYPE) + GAP

    @property
    def look(self) -> object:
        """Equal for entries that are painted alike. A key's arrays only place it in its swatch."""
        style = [value for value in vars(self.key).values() if not isinstance(value, np.ndarray | list)]
        return self.text, style


class LegendStrip(QWidget):
    """Its height never depends on its entries, so that they cannot move the plane."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setAccessibleName(tr("Legend"))
        self._store = store
        self.entries: list[Entry] = []
        self._fitting = 0  # how many of them
        self._seen: object = None
        self.menu = QMenu(tr("La&yers"), self)  # the View menu's commands fill it
        self._layers = button(tr("Layers"), tr("Choose what is drawn on the plane."), self._offer, "link")
        self.setLayout(row(None, self._layers, margins=(round(MARGIN), 0)))
        store.watch(self._sources, self._update_entries)
        store.watch(
            lambda: ("legend" in store.document.layers, store.session.presenting, store.session.zoom),
            lambda state: self._arrange(*state),
            in_gestures=False,
        )

    def _offer(self) -> None:
        corner = self._layers.mapToGlobal(self._layers.rect().topRight())
        self.menu.popup(corner - QRect(QPoint(), self.menu.sizeHint()).bottomRight())

    def _arrange(self, shown: bool, presenting: bool, zoom: float) -> None:
        self._layers.setHidden(presenting)
        self.setFixedHeight(round(ROW * zoom) * (shown or not presenting))

    def _sources(self) -> object:
        store, session = self._store, self._store.session
        results = session.results[: len(store.document.panes)]
        if store.gesture is None and all(result and result.exact for result in results):
            document = store.document
            self._seen = results, document.dataset, document.layers, session.view_content, session.zoom
        return self._seen

    def _marks(self) -> list[Mark]:
        document, session = self._store.document, self._store.session
        marks = point_legend(document.dataset)
        if (
            not (session.presenting or session.lesson)
            and len(document.dataset.classes) <= CLASSES_ON_TOOL_BAR
        ):
            del marks[: len(np.unique(document.dataset.labels))]
        for index, result in enumerate(session.results[: len(document.panes)]):
            if result and result.outcome.fit and not (session.model_is_covered and index == document.active):
                marks += [BOUNDARY] * (
                    "boundary" in document.layers and len(result.outcome.fit.class_ids) > 1
                )
                marks += result.keys
        return [*marks, *(session.view_content.plane if session.view_content else ())]

    def _update_entries(self, _: object) -> None:
        old = [entry.look for entry in self.entries]
        keys = legend_keys(self._marks()) if "legend" in self._store.document.layers else []
        self.entries = list(map(Entry, keys, legend_texts(keys)))
        self.setAccessibleDescription(", ".join(entry.text for entry in self.entries))
        self._fit()
        if old != [entry.look for entry in self.entries]:
            self.update()

    def _fit(self) -> None:
        beside = 0 if self._layers.isHidden() else self._layers.sizeHint().width() + MARGIN
        room = (self.width() - beside) / self._store.session.zoom - MARGIN
        ends = list(accumulate(entry.width for entry in self.entries))
        crowded = bool(ends) and ends[-1] > room
        self._fitting = sum(end <= room - COUNT_WIDTH * crowded for end in ends)
        self.setToolTip(tooltip(self.accessibleDescription()) if crowded else "")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        session, left, baseline = self._store.session, MARGIN, ROW / 2 + TYPE * 0.36
        with QPainter(self) as painter:
            painter.scale(session.zoom, session.zoom)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            surface = Surface(painter, session.theme)
            for entry in self.entries[: self._fitting]:
                swatch = QRectF(left, ROW / 2 - 9, entry.swatch, 18)
                paint_marks(surface, Placement(Box(-1, 1, -1, 1), swatch), [entry.key])
                surface.write(swatch.right() + 3, baseline, entry.text, TYPE, "text")
                left += entry.width
            if unseen := len(self.entries) - self._fitting:
                surface.write(left, baseline, f"+{unseen}", TYPE, "muted")
