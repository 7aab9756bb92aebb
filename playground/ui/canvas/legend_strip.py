"""The legend under the plane. An entry that belongs to a layer is also its switch."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QToolTip, QWidget

from playground.core.adapter import Layer
from playground.core.geometry import Box
from playground.core.marks import Mark, Points
from playground.core.messages import tr
from playground.engine.points import point_legend
from playground.models import ADAPTERS, COMMON_LAYERS
from playground.render.legend import TYPE, Key, legend_keys, legend_texts
from playground.render.painter import Placement, paint_marks
from playground.render.surface import Surface, text_width
from playground.ui import edits
from playground.ui.store import Store
from playground.ui.widgets.basics import tooltip

MARGIN, PADDING, GAP, ROW = 6.0, 5.0, 3.0, 22.0
HIDDEN_OPACITY = 0.45


@dataclass(frozen=True)
class Entry:
    key: Key
    text: str
    layer: Layer | None = None

    @property
    def swatch(self) -> float:
        return 14.0 if isinstance(self.key, Points) else 18.0

    @cached_property
    def width(self) -> float:
        return 2 * PADDING + self.swatch + 3 + text_width(self.text, TYPE)

    @property
    def look(self) -> object:
        """Equal for entries that are painted alike. A key's arrays only place it in its swatch."""
        style = [value for value in vars(self.key).values() if not isinstance(value, np.ndarray | list)]
        return self.text, self.layer and self.layer.name, style


class LegendStrip(QWidget):
    """Stays as it is during a gesture, since a change of height would move the plane under the mouse."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setAccessibleName(tr("Legend"))
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._store = store
        self.entries: list[Entry] = []
        self._cells: list[QRectF] = []
        self._lit: Layer | None = None  # under the mouse, or chosen with the arrows
        self._seen: object = None
        self._occasion: object = None
        store.watch(self._sources, self._update_entries)
        store.watch(lambda: (store.document.layers, store.session.zoom), lambda _: self.update())

    def centre_of(self, layer: str) -> QPointF:
        cells = zip(self.entries, self._cells, strict=True)
        cell = next(cell for entry, cell in cells if entry.layer and entry.layer.name == layer)
        return cell.center() * self._store.session.zoom

    def _sources(self) -> object:
        store, session = self._store, self._store.session
        results = session.results[: len(store.document.panes)]
        if store.gesture is None and all(result and result.exact for result in results):
            document = store.document
            self._seen = results, document.dataset, document.layers, session.view_content, session.zoom
        return self._seen

    def _layers(self) -> list[Layer]:
        """A lesson or a talk lists only what it shows; exploring also offers what is hidden."""
        document, session = self._store.document, self._store.session
        own = (
            plane_layer
            for pane in document.panes
            for plane_layer in ADAPTERS[pane.model].layers
            if plane_layer.applies(pane.params) and plane_layer.suits(document.dataset)
        )
        layers = {layer.name: layer for layer in (*COMMON_LAYERS, *own) if layer.key is not None}
        if not any(
            result and result.outcome.fit and result.outcome.fit.distribution for result in session.results
        ):
            del layers["best"]
        fits = [result.outcome.fit for result in session.results if result and result.outcome.fit]
        if fits and not any(fit.adapter.has_confidence(fit) for fit in fits):
            del layers["confidence"]
        if session.lesson or session.presenting:
            listed = document.layers | (session.lesson.scene.layers if session.lesson else frozenset())
            return [layer for layer in layers.values() if layer.name in listed]
        return list(layers.values())

    def _all_entries(self) -> Iterator[Entry]:
        document, session = self._store.document, self._store.session
        marks: list[Mark] = [*point_legend(document.dataset)]
        for index, result in enumerate(session.results):
            if result and not (session.model_is_covered and index == document.active):
                marks += result.keys
        keys = legend_keys([*marks, *(session.view_content.plane if session.view_content else ())])
        texts = dict(zip(keys, legend_texts(keys), strict=True))
        classes = len(point_legend(document.dataset))
        layers = [] if session.model_is_covered and len(document.panes) == 1 else self._layers()
        yield from (Entry(key, texts[key]) for key in keys[:classes])
        for layer in layers:
            drawn = [key for key in keys[classes:] if key.layer == layer.name]
            # The regions draw no key of their own, and a tie's must not stand for them.
            if (not drawn or layer.name == "regions") and isinstance(layer.key, Key):
                for key in legend_keys([replace(layer.key, legend=layer.label)]):
                    yield Entry(key, layer.label, layer)
            yield from (Entry(key, texts[key], layer) for key in drawn)
        listed = {layer.name for layer in layers}
        yield from (Entry(key, texts[key]) for key in keys[classes:] if key.layer not in listed)

    def _update_entries(self, _: object) -> None:
        old = [entry.look for entry in self.entries]
        self.entries = list(self._all_entries()) if "legend" in self._store.document.layers else []
        self.setAccessibleDescription(", ".join(entry.text for entry in self.entries))
        self._lay_out()
        if old != [entry.look for entry in self.entries]:
            self.update()

    def _lay_out(self) -> None:
        """It shrinks only along with the data or the model, so passing keys cannot shake the plot."""
        store = self._store
        room = self.width() / store.session.zoom - 2 * MARGIN
        rows: list[list[QRectF]] = []
        for entry in self.entries:
            if not rows or rows[-1][-1].right() + GAP + entry.width > room:
                rows.append([])
            left = rows[-1][-1].right() + GAP if rows[-1] else 0.0
            rows[-1].append(QRectF(left, (len(rows) - 1) * ROW + 1, entry.width, ROW - 3))
        self._cells = [
            cell.translated(MARGIN + (room - row[-1].right()) / 2, 0) for row in rows for cell in row
        ]
        needed = round((max(len(rows), 1) * ROW + 3) * store.session.zoom) * (
            "legend" in store.document.layers
        )
        occasion = (
            store.document.panes[0].model,
            store.document.dataset.classes,
            self.width(),
            store.session.zoom,
            store.work,
        )
        if needed > self.height() or not needed or occasion != self._occasion:
            self.setFixedHeight(needed)
        self._occasion = occasion

    def _layer_at(self, position: QPointF) -> Layer | None:
        at = position / self._store.session.zoom
        return next(
            (entry.layer for entry, cell in zip(self.entries, self._cells, strict=True) if cell.contains(at)),
            None,
        )

    def _light(self, layer: Layer | None) -> None:
        self._lit = layer
        self.setCursor(Qt.CursorShape.PointingHandCursor if layer else Qt.CursorShape.ArrowCursor)
        self.update()

    def _switch(self, layer: Layer | None) -> None:
        if layer:
            edits.show_layer(self._store, layer.name, layer.name not in self._store.document.layers)

    def _step(self, by: int) -> None:
        layers = list({entry.layer.name: entry.layer for entry in self.entries if entry.layer}.values())
        if layers:
            self._light(layers[(layers.index(self._lit) + by) % len(layers) if self._lit in layers else 0])

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (layer := self._layer_at(QPointF(event.pos()))):
            text = tr("{help} Click to hide or show.", help=layer.help)
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        if event.type() in (QEvent.Type.Leave, QEvent.Type.FocusOut):
            self._light(None)
        elif event.type() == QEvent.Type.FocusIn:
            self._step(0)
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._light(self._layer_at(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._switch(self._layer_at(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._step(1 if event.key() == Qt.Key.Key_Right else -1)
        elif event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._switch(self._lit)
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        session = self._store.session
        with QPainter(self) as painter:
            painter.scale(session.zoom, session.zoom)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            surface = Surface(painter, session.theme)
            for entry, cell in zip(self.entries, self._cells, strict=True):
                shown = entry.layer is None or entry.layer.name in self._store.document.layers
                if entry.layer and not session.presenting:  # a switch looks like a button
                    lit = entry.layer is self._lit
                    painter.setPen(
                        session.theme.colour("accent" if lit else "faint", 1.0 if lit or not shown else 0.0)
                    )
                    painter.setBrush(session.theme.colour("panel" if shown else "paper"))
                    painter.drawRoundedRect(cell, 5, 5)
                with surface.saved():
                    painter.setOpacity(1.0 if shown else HIDDEN_OPACITY)
                    swatch = QRectF(cell.left() + PADDING, cell.top(), entry.swatch, cell.height())
                    paint_marks(surface, Placement(Box(-1, 1, -1, 1), swatch), [entry.key])
                surface.write(
                    swatch.right() + 3,
                    cell.center().y() + TYPE * 0.36,
                    entry.text,
                    TYPE,
                    "text" if shown else "muted",
                )
