"""A slider that jumps to the mouse, and leaves each key or wheel step to its owner."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QSlider

STEPS = 1_000
NOTCH = 120
GRIP = 7  # half the handle's width
KEY_STEPS = {
    Qt.Key.Key_Left: -1, Qt.Key.Key_Down: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: 1,
    Qt.Key.Key_Home: -STEPS, Qt.Key.Key_End: STEPS,
}  # fmt: skip


class Slider(QSlider):
    dragged = Signal(float)  # a position from 0 to 1
    stepped = Signal(int)

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(0, STEPS)
        self.setMinimumWidth(56)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._turned = 0

    def show_position(self, position: float) -> None:
        self.setValue(round(position * STEPS))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self.dragged.emit(min(max((event.position().x() - GRIP) / (self.width() - 2 * GRIP), 0.0), 1.0))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := KEY_STEPS.get(Qt.Key(event.key())):
            self.stepped.emit(step)
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            self._turned += event.angleDelta().y()  # a trackpad sends a notch in many small parts
            while abs(self._turned) >= NOTCH:
                step = 1 if self._turned > 0 else -1
                self._turned -= step * NOTCH
                self.stepped.emit(step)
        else:
            event.ignore()  # scrolling a panel must not change what passes under the mouse
