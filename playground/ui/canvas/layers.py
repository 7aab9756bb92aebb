"""The layers of a plot: each keeps a group of items showing its marks."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem

from playground.core.marks import Mark
from playground.engine.viewport import Viewport
from playground.render.lightening import LIGHT_ENOUGH, lightened, weight
from playground.render.painter import Drawable
from playground.render.theme import Theme
from playground.ui.canvas.items import Frame, Item, parts_of
from playground.ui.workers import JobQueue


class Plane(QGraphicsRectItem):
    """Holds the layers, and cuts them off at the axes."""

    def __init__(self, view_box: QGraphicsItem) -> None:
        super().__init__(view_box)
        self.layers: list[MarkLayer] = []
        self.frame: Frame | None = None
        self.setPen(Qt.PenStyle.NoPen)
        self.setFlags(
            self.GraphicsItemFlag.ItemClipsChildrenToShape | self.GraphicsItemFlag.ItemHasNoContents
        )

    def sync(self, frame: Frame) -> QRectF:
        """Updates the items that are behind, and returns the area that has changed."""
        moved, self.frame, changed = frame != self.frame, frame, QRectF()
        if moved:
            self.setRect(frame.place.rect)
            self.setScale(frame.zoom)
        for layer in self.layers:
            if layer.is_behind or (moved and layer.items and not layer.slides_to(frame)):
                changed |= layer.sync(frame)
        return changed & frame.place.rect


class Crowds:
    """Has one worker paint the layers that are too heavy for the GUI thread, in turn."""

    def __init__(self, queue: JobQueue) -> None:
        self._queue = queue
        self._waiting: dict[MarkLayer, tuple[Sequence[Mark], Viewport, Theme]] = {}
        self._running: MarkLayer | None = None

    def add(self, layer: "MarkLayer", marks: Sequence[Mark], viewport: Viewport, theme: Theme) -> None:
        self._waiting[layer] = marks, viewport, theme
        if not self._running:
            self._start_next()

    def drop(self, layer: "MarkLayer") -> None:
        self._waiting.pop(layer, None)
        if layer is self._running:
            self._queue.cancel()

    def awaits(self, layer: "MarkLayer") -> bool:
        return layer is self._running or layer in self._waiting

    def _start_next(self) -> None:
        self._running = layer = next(iter(self._waiting), None)
        if layer:
            crowd = self._waiting.pop(layer)
            self._queue.run(lambda: lightened(*crowd), layer.show_light)
            self._queue.when_idle(self._start_next)


class MarkLayer(QGraphicsRectItem):
    """An image of a crowd is pinned to its box of the plane, so it pans and zooms until a new one arrives."""

    def __init__(self, plane: Plane, crowds: Crowds, repaint: Callable[[], None]) -> None:
        super().__init__(plane)
        self.setFlag(self.GraphicsItemFlag.ItemHasNoContents)
        self.marks: Sequence[Drawable] = ()
        self.items: list[Item] = []
        self.is_behind = False
        self._spares: list[Item] = []
        self._frame: Frame | None = None  # in which the items were set
        self._crowds, self._repaint = crowds, repaint
        plane.layers.append(self)

    @property
    def awaited(self) -> bool:
        return self._crowds.awaits(self)

    def show_marks(self, marks: Sequence[Mark], viewport: Viewport, theme: Theme) -> None:
        if sum(map(weight, marks)) < LIGHT_ENOUGH:
            self._crowds.drop(self)
            self.show_light(marks)
        else:
            self._crowds.add(self, marks, viewport, theme)

    def show_light(self, marks: Sequence[Drawable]) -> None:
        if (marks is not self.marks and (marks or self.marks)) or not self.pos().isNull():
            self.marks, self.is_behind = marks, True
            self._repaint()

    def slides_to(self, frame: Frame) -> bool:
        """In a pan by whole device pixels the items stay as they are, until their marks are shown again."""
        if not self._frame or self._frame[1:] != frame[1:] or self._frame.place.rect != frame.place.rect:
            return False
        now, then = frame.place.rect_of(self._frame.place.box), frame.place.rect
        shift = (np.array(now.getCoords()) - np.array(then.getCoords())) * frame.density
        if whole := np.allclose(shift, np.tile(shift[:2].round(), 2), rtol=0, atol=0.01):
            self.setPos(*shift[:2].round() / frame.density)
        return whole

    def sync(self, frame: Frame) -> QRectF:
        """Items are used again in their order, so a mark that stays as it was keeps its item."""
        old, free, changed = self.items, [*self.items, *self._spares], QRectF()
        if not self.pos().isNull():
            self.setPos(0, 0)
            changed |= frame.place.rect
        self.items, self.is_behind, self._frame = [], False, frame
        for level, (kind, part) in enumerate(parts_of(self.marks, frame)):
            if item := next((item for item in free if type(item) is kind), None):
                free.remove(item)
            else:
                (item := kind()).setParentItem(self)
            item.setZValue(level)
            item.show()
            changed |= item.show_part(part, frame)
            self.items.append(item)
        self._spares = free
        for item in free:
            if item in old:
                changed |= item.show_part(item.NOTHING, frame)  # type: ignore[arg-type]
                item.hide()
        in_order = [item for item in old if item in self.items] == [
            item for item in self.items if item in old
        ]
        return changed if in_order else frame.place.rect
