"""Fine wheels, touchpads and screen readers."""

import math

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAccessible, QGuiApplication, QInputDevice, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication

from playground.ui.canvas.plot import ZOOM_PER_NOTCH
from playground.ui.widgets.slider import Slider

MOUSE, TOUCHPAD = QInputDevice.DeviceType.Mouse, QInputDevice.DeviceType.TouchPad
VALUE = QAccessible.Text.Value


@pytest.mark.parametrize(
    ("platform", "kind", "phase", "zooms"),
    [
        ("windows", MOUSE, Qt.NoScrollPhase, True),
        ("xcb", MOUSE, Qt.NoScrollPhase, True),
        ("xcb", TOUCHPAD, Qt.NoScrollPhase, False),
        ("wayland", TOUCHPAD, Qt.NoScrollPhase, True),
        ("cocoa", TOUCHPAD, Qt.ScrollUpdate, False),
    ],
)
def test_a_fine_wheel_zooms_and_fingers_pan(app, monkeypatch, platform, kind, phase, zooms):
    monkeypatch.setattr(QGuiApplication, "platformName", lambda: platform)
    device = QPointingDevice(
        "", 9, kind, QPointingDevice.PointerType.Generic, QInputDevice.Capability.Scroll, 1, 3
    )
    before, at = app.document.limits.box, QPointF(app.pane.plot.rect().center())
    for _ in range(8):
        turn = QPoint(), QPoint(0, 15), Qt.NoButton, Qt.NoModifier, phase, False
        event = QWheelEvent(at, at, *turn, Qt.MouseEventNotSynthesized, device)
        QApplication.sendEvent(app.pane.plot.viewport(), event)
    after = app.rest().document.limits.box
    assert after != before
    assert after.width / before.width == pytest.approx(ZOOM_PER_NOTCH if zooms else 1)


def test_a_screen_reader_reads_and_sets_c_in_its_own_units(app):
    def c():
        return app.rest().document.pane.params["C"]

    control = app.control("C")
    slider = QAccessible.queryAccessibleInterface(control.slider)
    value = slider.valueInterface()
    assert (slider.role(), slider.text(VALUE), value.currentValue()) == (QAccessible.Role.Slider, "1", 1)
    assert (value.minimumValue(), value.maximumValue()) == (control.param.low, control.param.high)
    slider.actionInterface().doAction("Increase")
    assert c() == 1.4
    value.setCurrentValue(25.0)
    assert (c(), slider.text(VALUE), value.currentValue()) == (25, "25", 25)
    value.setCurrentValue(-1.0)
    assert c() == 25 and "must be a number from" in app.message
    slider.setText(VALUE, "inf")
    assert c() == math.inf and slider.text(VALUE) == control.box.text()
    assert value.currentValue() == value.maximumValue()


def test_a_screen_reader_reads_and_sets_the_brushs_radius(app):
    app.key("B")
    (radius,) = (slider for slider in app.window.findChildren(Slider) if slider.accessibleName() == "Radius")
    value = QAccessible.queryAccessibleInterface(radius).valueInterface()
    value.setCurrentValue(31.0)
    assert app.settle().store.session.radius == value.currentValue() == 31
