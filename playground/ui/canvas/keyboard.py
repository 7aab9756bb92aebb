"""The keys on one plot. The arrows move the selection, or else a cursor that stands in for the mouse."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, QPointF, Qt
from PySide6.QtGui import QKeyEvent

from playground.core.document import Document
from playground.core.messages import tr
from playground.engine.guides import grid_steps, shifted
from playground.ui import edits
from playground.ui.canvas.plot import Plot, Pointer
from playground.ui.store import Store

ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
NUDGE, AIM, PAN = 2, 8, 40  # pixels a key press
STRIDE = 5  # times as far with Shift
LEFT = Qt.MouseButton.LeftButton


class Keyboard(QObject):
    def __init__(self, store: Store, plot: Plot, index: int) -> None:
        super().__init__(plot)
        self._store, self._plot, self._index = store, plot, index
        self._holding = False
        plot.keyed.connect(self._press)
        plot.left.connect(self._let_go)

    def _press(self, event: QKeyEvent) -> None:
        key, modifiers = Qt.Key(event.key()), event.modifiers()
        shift = bool(modifiers & Qt.KeyboardModifier.ShiftModifier)
        if key in ARROWS:
            self._arrow(QPointF(*ARROWS[key]) * (STRIDE if shift else 1), modifiers)
        elif key not in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            event.ignore()
        elif self._holding:
            self._let_go()
        elif not self._store.session.aiming:
            self._plot.moved.emit(self._pointer())  # show where a click would land before making one
        else:
            self._store.amend(lambda document: replace(document, active=self._index))
            self._plot.pressed.emit(self._pointer(shift=shift))
            self._holding = True
            if key != Qt.Key.Key_Space:  # which keeps the button down until it is pressed again
                self._let_go()

    def _arrow(self, step: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        store = self._store
        if modifiers & Qt.KeyboardModifier.AltModifier:
            edits.pan(store, *self._in_data(step * PAN))
        elif store.document.selection and not self._holding:
            store.nudge(self, tr("Move points"), lambda document: self._nudged(document, step))
        else:
            self._plot.moved.emit(self._pointer(step * AIM))

    def _nudged(self, document: Document, step: QPointF) -> Document:
        """On the grid, a step is a whole cell."""
        by = self._in_data(step * NUDGE)
        if "grid" in document.layers:
            across, up = grid_steps(document.limits)
            by = [step.x() * across, -step.y() * up]
        return document.with_selection(
            lambda data, rows: data.moving(rows, shifted(document, rows, rows[0], np.array(by)))
        )

    def _let_go(self) -> None:
        if self._holding:
            self._holding = False
            self._plot.released.emit(self._pointer())

    def _in_data(self, step: QPointF) -> list[float]:
        place = self._plot.place
        return list(np.subtract(place.to_data(step), place.to_data(QPointF())).tolist())

    def _pointer(self, step: QPointF | None = None, shift: bool = False) -> Pointer:
        place, cursor = self._plot.place, self._store.session.cursor
        pixel = (QPointF(*place.to_pixels(cursor)) if cursor else place.rect.center()) + (step or QPointF())
        inside = place.rect.adjusted(1, 1, -1, -1)
        pixel = QPointF(
            min(max(pixel.x(), inside.left()), inside.right()),
            min(max(pixel.y(), inside.top()), inside.bottom()),
        )
        return Pointer(place.to_data(pixel), pixel, LEFT, shift, by_key=True)
