"""The mouse on one plot: strokes, hovering and the wheel."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, QPointF, Qt, QTimer

from playground.ui import edits
from playground.ui.canvas.plot import Plot, Pointer
from playground.ui.canvas.tools import Stroke, cursor_shape, start_stroke
from playground.ui.store import Store

DWELL = 70  # ms between puffs of a brush held still


class Mouse(QObject):
    def __init__(self, store: Store, plot: Plot, index: int) -> None:
        super().__init__(plot)
        self._store, self._plot, self._index = store, plot, index
        self._stroke: Stroke | None = None
        self._dwell = QTimer(self, interval=DWELL)
        self._dwell.timeout.connect(self._dwelt)
        plot.pressed.connect(self._press)
        plot.moved.connect(self._move)
        plot.released.connect(self._release)
        plot.zoomed.connect(self._zoom)
        plot.scrolled.connect(self._scroll)
        plot.left.connect(lambda: store.set(cursor=None, aiming=False))

    @property
    def _stroking(self) -> bool:
        return self._stroke is not None and self._stroke.gesture.live

    def _press(self, pointer: Pointer) -> None:
        if not self._stroking:
            chooses_pane = self._store.document.active != self._index
            self._store.amend(
                lambda document: edits.with_view_following(document, replace(document, active=self._index))
            )
            self._stroke = start_stroke(self._store, self._plot.place, pointer, chooses_pane)
            self._dwell.start()

    def _move(self, pointer: Pointer) -> None:
        place = self._plot.place
        inside = place.rect.contains(pointer.pixel)
        # Set quietly, since the stroke's edit tells the watchers of both changes at once.
        self._store.session = replace(
            self._store.session, cursor=pointer.at if inside else None, aiming=pointer.by_key
        )
        before = self._store.document
        if self._stroke:
            self._stroke.move(pointer)
        if not self._stroking:
            shape = cursor_shape(self._store, place, pointer.pixel) if inside else Qt.CursorShape.ArrowCursor
            self._plot.viewport().setCursor(shape)
        if self._store.document is before:
            self._store.notify()

    def _release(self, pointer: Pointer) -> None:
        if self._stroke and pointer.button == self._stroke.press.button:
            stroke, self._stroke = self._stroke, None
            self._dwell.stop()
            stroke.release()

    def _dwelt(self) -> None:
        if self._stroke and self._stroking:
            self._stroke.dwell()
        else:
            self._dwell.stop()

    def _zoom(self, pointer: Pointer, factor: float) -> None:
        if not self._stroking:
            edits.zoom(self._store, factor, pointer.at)

    def _scroll(self, slide: QPointF) -> None:
        if not self._stroking:
            place = self._plot.place
            dx, dy = np.subtract(place.to_data(QPointF()), place.to_data(slide)).tolist()
            edits.pan(self._store, dx, dy)
