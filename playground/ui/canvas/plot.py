"""A pyqtgraph plot that shows a View and passes the mouse on, in the data's units."""

import html
import math
from typing import Any, NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QGuiApplication,
    QInputDevice,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QSinglePointEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QGraphicsView

from playground.core.content import Axis
from playground.core.geometry import AxisLimits, Box, Point
from playground.core.messages import tr
from playground.engine.viewport import Viewport
from playground.render.axes import TICK_TYPE, TITLE_TYPE, ticks, title_with_formulas
from playground.render.fonts import font
from playground.render.painter import Placement
from playground.render.surface import Surface, elided, text_width
from playground.render.theme import LIGHT, Theme
from playground.render.typeset import Typeset
from playground.ui.canvas.items import Frame
from playground.ui.canvas.layers import Plane

NOTCH = 120
FORMULA_ROOM = 20.0  # the height of an axis's title
ZOOM_PER_NOTCH = 0.85


class Pointer(NamedTuple):
    at: Point
    pixel: QPointF  # in the plot's layout units
    button: Qt.MouseButton
    shift: bool
    by_key: bool = False


class _Axis(pg.AxisItem):
    """Has the same ticks as an exported figure."""

    zoom = 1.0
    axis, theme = Axis(), LIGHT
    _formula: Typeset | None = None  # a title with formulas, which is painted in place of the label
    labelText: str

    def resizeEvent(self, event: Any = None) -> None:
        """The title is cut to the axis's length, and then centred on it."""
        if self.label is not None:
            length = self.size().width() if self.orientation == "bottom" else self.size().height()
            text = html.escape(elided(" ".join(self.axis.title.split()), length - 8, TITLE_TYPE * self.zoom))
            self._formula = title_with_formulas(self.axis, length / self.zoom - 8)
            text = " " if self._formula else text
            if text != self.labelText:
                self.labelText = text
                self.label.setHtml(self.labelString())
        super().resizeEvent(event)

    def paint(self, painter: QPainter, *rest: Any) -> None:
        if text := self._formula:
            with (surface := Surface(painter, self.theme)).saved():
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.translate(self.label.mapToParent(self.label.boundingRect().center()))
                painter.rotate(self.label.rotation())
                scale = self.zoom * min(FORMULA_ROOM / text.height, 1.0)
                painter.scale(scale, scale)
                text.paint(surface, -text.widest_line / 2, -text.height / 2)
        super().paint(painter, *rest)

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        self._texts = dict(ticks(self.axis, low, high, size / self.zoom, self.orientation == "bottom"))
        values = list(self._texts)
        if self.axis.ticks and size:  # where the bands' names would collide, only some are written
            widest = max((text_width(text, TICK_TYPE) for text in self._texts.values()), default=0.0)
            needed = (widest + 6 if self.orientation == "bottom" else TICK_TYPE + 1) * self.zoom
            self._texts = dict(list(self._texts.items())[:: math.ceil(needed * (high - low) / size) or 1])
        if self.orientation == "left" and size:  # the widget's edge would cut a label at the very top in half
            highest = high - (high - low) * 0.4 * TICK_TYPE * self.zoom / size
            self._texts = {value: text for value, text in self._texts.items() if value < highest}
        return [(1.0, values)]

    def tickStrings(self, values: list[float], *_: Any) -> list[str]:
        return [self._texts.get(value, "") for value in values]


class Plot(pg.PlotWidget):
    pressed = Signal(object)  # each carries a Pointer
    moved = Signal(object)
    released = Signal(object)
    zoomed = Signal(object, float)  # and the factor for the view's size
    scrolled = Signal(QPointF)  # by so many layout units
    keyed = Signal(object)  # a QKeyEvent, which the receiver may ignore
    left = Signal()
    reshaped = Signal()

    def __init__(self) -> None:
        axes = {side: _Axis(side) for side in ("left", "bottom")}
        super().__init__(enableMenu=False, axisItems=axes)
        self._axes = axes
        self._view = AxisLimits(Box(0, 1, 0, 1))
        self._theme, self.zoom = LIGHT, 1.0
        self.place = Placement(self._view.box, QRectF(0, 0, 1, 1))  # in layout units
        self.plane, self._changed = Plane(self.plotItem.vb), QRectF()
        self.setAccessibleName(tr("Plane"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAcceptDrops(False)  # dropped files go to the window
        self.viewport().setAcceptDrops(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # the scene paints the paper
        self.viewport().setAutoFillBackground(False)
        # An item would ask for all of its area, however little of it changed: see `refresh`.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.setMinimumSize(150, 120)
        self.plotItem.hideButtons()
        self.plotItem.layout.setContentsMargins(4, 1, 10, 2)
        self.plotItem.vb.disableAutoRange()
        self.plotItem.vb.setFlag(QGraphicsItem.GraphicsItemFlag.ItemClipsChildrenToShape, False)
        self.plotItem.vb.sigResized.connect(self._reshape)
        for axis in axes.values():
            axis.enableAutoSIPrefix(False)
            axis.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def shown(self) -> Viewport:
        rect = self.place.rect
        return Viewport(self.place.box, rect.width(), rect.height(), self.zoom * self.devicePixelRatioF())

    def refresh(self) -> None:
        """Bring the items up to date with their marks, and repaint only where they changed."""
        if self.plane.frame == self._frame() and not (changed := self.plane.sync(self._frame())).isEmpty():
            self._changed |= changed  # one rectangle, since Qt is slow to clip to several
            self.viewport().update(self.plane.mapRectToScene(self._changed).toAlignedRect())

    def _frame(self) -> Frame:
        return Frame(self.place, self._theme, self.zoom, self.devicePixelRatioF())

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.plane.frame != self._frame():  # a run of pans or resizes places the items once
            self.plane.sync(self._frame())
        self._changed = QRectF()
        super().paintEvent(event)

    def pixel_of(self, point: Point) -> QPointF:
        """Where a point of the plane is in this widget."""
        return QPointF(*self.place.to_pixels(point)) * self.zoom + self.plotItem.vb.scenePos()

    def set_look(self, theme: Theme, zoom: float, axes: tuple[Axis, Axis]) -> None:
        self._theme, self.zoom = theme, zoom
        self.setBackground(theme.colour("paper"))
        for axis, own in zip((self._axes["bottom"], self._axes["left"]), axes, strict=True):
            axis.zoom, axis.axis, axis.theme = zoom, own, theme
            axis.setPen(theme.colour("faint"))
            axis.setTickPen(theme.colour("muted"))
            axis.setTextPen(theme.colour("muted"))
            axis.setStyle(tickFont=font(TICK_TYPE * zoom), tickLength=4, tickAlpha=255, tickTextOffset=3)
            axis.label.setFont(font(TITLE_TYPE * zoom))
            axis.setLabel(" ", color=theme.roles["text"])
            axis.resizeEvent()
        self._axes["bottom"].setHeight(round(36 * zoom))
        self._reshape()

    def set_limits(self, limits: AxisLimits) -> None:
        self._view = limits
        self._reshape()

    def _reshape(self) -> None:
        view_box, zoom = self.plotItem.vb, self.zoom
        width, height = (max(int(side), 10) / zoom for side in (view_box.width(), view_box.height()))
        box = self._view.filling(width, height)
        self.place = Placement(box, QRectF(0, 0, width, height))
        self.viewport().update()
        self._axes["bottom"].setRange(box.left, box.right)
        self._axes["left"].setRange(box.bottom, box.top)
        # The width follows the view's own box, which does not depend on the width in turn.
        labels = ticks(
            self._axes["left"].axis, self._view.box.bottom, self._view.box.top, height, level=False
        )
        widest = max((text_width(text, TICK_TYPE) for _, text in labels), default=0.0)
        room = round((22 + 12 * max(-(-widest // 12), 3)) * zoom) - 6
        if room != self._axes["left"].fixedWidth:
            self._axes["left"].setWidth(room)
        self.reshaped.emit()

    def _pointer(self, event: QSinglePointEvent) -> Pointer:
        pixel = (event.position() - self.plotItem.vb.scenePos()) / self.zoom
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        return Pointer(self.place.to_data(pixel), pixel, event.button(), shift)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.place.rect.contains((pointer := self._pointer(event)).pixel):
            self.pressed.emit(pointer)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)  # it lands on the point that the first click added, and selects it

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.moved.emit(self._pointer(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.released.emit(self._pointer(event))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A wheel zooms, however finely it turns. Two fingers pan. Windows sends a pinch with Ctrl."""
        turn = event.angleDelta()
        # macOS and Wayland give fingers a phase, and may call a wheel a touchpad. X11 only names the device.
        has_phases = QGuiApplication.platformName().startswith(("cocoa", "wayland"))
        touchpad = event.deviceType() == QInputDevice.DeviceType.TouchPad and not has_phases
        fingers = event.phase() != Qt.ScrollPhase.NoScrollPhase or touchpad or turn.x()
        if fingers and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            slide = QPointF(turn) / 2 if event.pixelDelta().isNull() else QPointF(event.pixelDelta())
            self.scrolled.emit(slide / self.zoom)
        else:
            self.zoomed.emit(self._pointer(event), ZOOM_PER_NOTCH ** (turn.y() / NOTCH))

    def viewportEvent(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoomed.emit(self._pointer(event), math.exp(-event.value()))
            return True
        return bool(super().viewportEvent(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.keyed.emit(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.left.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self.left.emit()
