"""The layers of a plot, as one pyqtgraph item."""

from collections.abc import Callable, Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from playground.core.geometry import Box
from playground.core.marks import Boxes, Lines, Mark, Paragraph, Points, Polygons, Regions
from playground.core.text import Math
from playground.engine.viewport import Viewport
from playground.render.live import layer_image
from playground.render.painter import Placement, paint_marks
from playground.render.strokes import FAR
from playground.render.surface import Surface
from playground.render.theme import Theme
from playground.ui.workers import JobQueue, never

LIGHT_ENOUGH = 3_000  # points' worth of drawing that the GUI thread does itself, in about 2 ms
MARK = 120  # what any mark weighs, however little it draws
WORTH_KEEPING = 500  # marks this heavy take longer to draw again than a picture of them


def weight(marks: Sequence[Mark]) -> int:
    total = 0
    for mark in marks:
        match mark:
            case Points():
                total += MARK + len(mark.xy)
            case Lines() | Polygons():
                total += MARK + (
                    sum(map(len, mark.paths)) if len(mark.paths) < LIGHT_ENOUGH else LIGHT_ENOUGH
                )
            case Boxes():
                total += MARK + 10 * len(mark.edges)
            case Regions():
                total += LIGHT_ENOUGH
            case Paragraph() if any(isinstance(span, Math) for span in mark.spans):
                total += LIGHT_ENOUGH  # a new formula is slow to set
            case _:
                total += MARK // 2
    return total


class LayerImage:
    """A few marks are painted on the spot; many are painted into an image by a worker.

    Marks that stay as they are from one paint to the next are kept as a picture.
    An image is pinned to its box of the plane, so it pans and zooms until a new one arrives.
    """

    def __init__(self, queue: JobQueue, repaint: Callable[[], None]) -> None:
        self.marks: Sequence[Mark] = ()
        self.image: QImage | None = None
        self.awaited: Sequence[Mark] | None = None  # the marks that a worker has yet to paint
        self.opacity = 1.0
        self.visible = True
        self._box = Box(0, 1, 0, 1)
        self._queue, self._repaint = queue, repaint
        self._last_paint: object = None
        self._kept: QImage | None = None

    def show_marks(self, marks: Sequence[Mark], viewport: Viewport, theme: Theme) -> None:
        def painted(image: QImage) -> None:
            self.awaited = None if self.awaited is marks else self.awaited
            self.show_image(image, viewport.box)

        if weight(marks) < LIGHT_ENOUGH:
            self._queue.cancel()
            self.awaited = None
            if marks or self.marks or self.image:
                self.marks, self.image, self._last_paint = marks, None, None
                self._repaint()
        else:
            self.awaited = marks
            self._queue.run(lambda: layer_image(marks, viewport, theme), painted, interrupts=never)

    def show_image(self, image: QImage | None, box: Box) -> None:
        self.marks, self.image, self._box = (), image, box
        self._repaint()

    def paint(self, surface: Surface, place: Placement) -> None:
        surface.painter.setOpacity(self.opacity)
        if self.image is not None:
            target = place.rect if self._box == place.box else place.rect_of(self._box)
            if target.intersects(place.rect) and max(target.width(), target.height()) < FAR:
                surface.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
                surface.painter.drawImage(target, self.image)
        elif self.marks:
            self._paint_marks(surface, place)

    def _paint_marks(self, surface: Surface, place: Placement) -> None:
        density = surface.painter.deviceTransform().m11()
        occasion = place, density, surface.theme
        if occasion != self._last_paint:
            self._last_paint, self._kept = occasion, None
        elif self._kept is None and weight(self.marks) >= WORTH_KEEPING:
            viewport = Viewport(place.box, place.rect.width(), place.rect.height(), density)
            self._kept = layer_image(self.marks, viewport, surface.theme)
            self._kept.setDevicePixelRatio(density)
        if self._kept is None:
            paint_marks(surface, place, self.marks)
        else:
            surface.painter.drawImage(place.rect.topLeft(), self._kept)


class LayerStack(pg.GraphicsObject):
    """Paints in pixels, not through the ViewBox's transform, which loses digits at large offsets."""

    def __init__(self, view_box: pg.ViewBox, theme: Theme) -> None:
        super().__init__(view_box)
        self.layers: list[LayerImage] = []
        self.theme = theme
        self.place = Placement(Box(0, 1, 0, 1), QRectF(0, 0, 1, 1))  # in layout units
        self.zoom = 1.0

    def set_placement(self, place: Placement, zoom: float) -> None:
        self.prepareGeometryChange()
        self.place, self.zoom = place, zoom
        self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(self.place.rect.topLeft(), self.place.rect.size() * self.zoom)

    def paint(self, painter: QPainter, *_: Any) -> None:
        surface = Surface(painter, self.theme, quick=True)
        with surface.saved():
            painter.setClipRect(self.boundingRect())
            painter.scale(self.zoom, self.zoom)
            for layer in self.layers:
                if layer.visible:
                    layer.paint(surface, self.place)
