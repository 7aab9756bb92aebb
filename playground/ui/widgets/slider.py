"""A slider that jumps to the mouse, and leaves each key or wheel step to its owner."""

from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleActionInterface,
    QAccessibleValueChangeEvent,
    QAccessibleValueInterface,
    QKeyEvent,
    QMouseEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAccessibleWidget, QSlider
from shiboken6 import Shiboken

STEPS = 1_000
NOTCH = 120
GRIP = 7  # half the handle's width
KEY_STEPS = {
    Qt.Key.Key_Left: -1, Qt.Key.Key_Down: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: 1,
    Qt.Key.Key_Home: -STEPS, Qt.Key.Key_End: STEPS,
}  # fmt: skip


class Reading(NamedTuple):
    """What a screen reader is told, in the units of the setting."""

    text: str
    value: float
    low: float
    high: float
    step: float = 1


class Slider(QSlider):
    dragged = Signal(float)  # a position from 0 to 1
    stepped = Signal(int)
    entered = Signal(str)  # a value, from a screen reader

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(0, STEPS)
        self.setMinimumWidth(56)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._turned = 0
        self.reading = Reading("", 0, 0, 0)

    def show_position(self, position: float, reading: Reading) -> None:
        before, self.reading = self.reading, reading
        self.setValue(round(position * STEPS))
        if reading.text != before.text:
            QAccessible.updateAccessibility(QAccessibleValueChangeEvent(self, reading.text))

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


class _AccessibleValue(QAccessibleValueInterface):
    def __init__(self, slider: Slider) -> None:
        super().__init__()
        self._slider = slider

    def currentValue(self) -> float:
        return float(self._slider.reading.value)

    def minimumValue(self) -> float:
        return float(self._slider.reading.low)

    def maximumValue(self) -> float:
        return float(self._slider.reading.high)

    def minimumStepSize(self) -> float:
        return float(self._slider.reading.step)

    def setCurrentValue(self, value: Any) -> None:
        self._slider.entered.emit(f"{value:.12g}" if isinstance(value, float) else str(value))


class _AccessibleSlider(QAccessibleWidget):
    """Reports the parameter's value to screen readers. Qt's default reports the position, from 0 to STEPS."""

    def __init__(self, slider: Slider) -> None:
        super().__init__(slider, QAccessible.Role.Slider)
        self._slider, self._value = slider, _AccessibleValue(slider)
        actions = QAccessibleActionInterface
        self._steps = {actions.increaseAction(): 1, actions.decreaseAction(): -1}

    def interface_cast(self, kind: QAccessible.InterfaceType) -> Any:
        if kind == QAccessible.InterfaceType.ValueInterface:
            return Shiboken.VoidPtr(Shiboken.getCppPointer(self._value)[0])  # Qt asks for a void*
        return super().interface_cast(kind)

    def text(self, kind: QAccessible.Text) -> str:
        return self._slider.reading.text if kind == QAccessible.Text.Value else super().text(kind)

    def setText(self, kind: QAccessible.Text, text: str) -> None:
        if kind == QAccessible.Text.Value:
            self._slider.entered.emit(text)

    def actionNames(self) -> list[str]:
        return [*self._steps, *super().actionNames()]

    def doAction(self, name: str) -> None:
        if name in self._steps:
            self._slider.stepped.emit(self._steps[name])
        else:
            super().doAction(name)


def _accessible(_: str, widget: QObject) -> QAccessibleWidget | None:
    return _AccessibleSlider(widget) if isinstance(widget, Slider) else None


QAccessible.installFactory(_accessible)
