"""Works the real window through real events. The tests, the benchmark and the pictures share it."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QScrollArea,
)

from playground.engine.fitting import attempt
from playground.engine.picture import picture_of, pinned_marks
from playground.render.lightening import lightened
from playground.render.painter import layer_image
from playground.ui.application import Opening, open_window

LEFT, RIGHT, MIDDLE = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.MouseButton.MiddleButton
PLAIN, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier


def spin(milliseconds=1):
    """Runs the event loop. QTest.qWait would keep Python's lock from the workers."""
    loop = QEventLoop()
    timer = QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(milliseconds)
    loop.exec()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def wait_until(condition, seconds=40):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the window never got there"
        spin()


class Driver:
    def __init__(self, document, home, size=(1280, 720), **opening):
        self.window = open_window(Opening(document, **opening), home)
        self.window.showNormal()
        self.window.resize(*size)
        self.store, self.workspace = self.window.store, self.window.workspace
        self.focus()

    @property
    def document(self):
        return self.store.document

    @property
    def dataset(self):
        return self.store.document.dataset

    @property
    def pane(self):
        return self.workspace.stage.panes[self.document.active]

    @property
    def message(self):
        return self.store.session.message.text if self.store.session.message else ""

    def focus(self):
        self.window.activateWindow()
        wait_until(self.window.isActiveWindow)

    def settle(self):
        """Until no worker, timer or layout has anything left to do."""

        def quiet():
            if self.store.workers.closed:
                return True
            panes_done = all(pane.settled for pane in self.workspace.stage.panes)
            return self.store.workers.idle and panes_done and not self.store.awaits_beat

        for _ in range(3):
            spin()
            wait_until(quiet)
        return self

    def rest(self):
        """Also waits for a run of key presses or wheel notches to count as over."""
        wait_until(lambda: self.store.gesture is None)
        return self.settle()

    def close(self):
        for dialog in self.window.findChildren(QDialog):
            dialog.reject()
        self.window.close_without_asking()
        self.window.deleteLater()
        spin()

    def spot(self, point, pane=None):
        """The window position of a point of the plane."""
        plot = (self.pane if pane is None else self.workspace.stage.panes[pane]).plot
        return plot.mapTo(self.window, plot.pixel_of(tuple(point)).toPoint())

    def on(self, widget, x=0.5, y=0.5):
        for area in widget.window().findChildren(QScrollArea):
            if area.widget().isAncestorOf(widget):
                area.ensureWidgetVisible(widget, 0, 0)
        assert widget.isVisible()
        return widget.mapTo(widget.window(), QPoint(int(widget.width() * x), int(widget.height() * y)))

    def press(self, spot, button=LEFT, modifier=PLAIN):
        QTest.mousePress(self.window.windowHandle(), button, modifier, spot)

    def move(self, spot):
        QTest.mouseMove(self.window.windowHandle(), spot)

    def release(self, spot, button=LEFT, modifier=PLAIN):
        QTest.mouseRelease(self.window.windowHandle(), button, modifier, spot)

    def click(self, spot, button=LEFT, modifier=PLAIN):
        self.drag(spot, spot, button, modifier, steps=0)

    def double_click(self, spot):
        QTest.mouseDClick(self.window.windowHandle(), LEFT, PLAIN, spot)

    def drag(self, start, end, button=LEFT, modifier=PLAIN, steps=4):
        self.move(start)
        self.press(start, button, modifier)
        for step in range(1, steps + 1):
            self.move(start + (end - start) * (step / steps))
            spin()
        self.release(end, button, modifier)

    def wheel(self, spot, notches):
        self.scroll(spot, QPoint(), QPoint(0, round(120 * notches)), Qt.NoScrollPhase)

    def scroll(self, spot, pixels, angle, phase=Qt.ScrollUpdate, modifier=PLAIN):
        where = QPointF(spot), QPointF(self.window.mapToGlobal(spot))
        event = QWheelEvent(*where, pixels, angle, Qt.MouseButton.NoButton, modifier, phase, False)
        QApplication.sendEvent(self.window.windowHandle(), event)

    def key(self, keys):
        self.focus()
        QTest.keySequence(self.window.windowHandle(), QKeySequence(keys))

    def type(self, box, text):
        box.setFocus()
        box.selectAll()
        box.insert(text)
        QTest.keyClick(box, Qt.Key.Key_Return)

    def tap(self, widget):
        spin()
        QTest.mouseClick(widget.window().windowHandle(), LEFT, PLAIN, self.on(widget, x=0.2))

    def push(self, name, within=None):
        """Clicks the visible button of that name."""
        spin()
        buttons = (within or self.window).findChildren(QAbstractButton)
        self.tap(next(b for b in buttons if b.isVisible() and name in (b.accessibleName(), b.text())))

    def pick(self, box, text):
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(max(box.findText(text), box.findData(text)), 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.settle()

    def command(self, name):
        self.store.request(name)

    def open_view(self, name):
        """Through its group's tab and the list of questions."""
        view, inside = next(v for v in self.store.adapter.views if v.name == name), self.workspace.view_panel
        if not inside.isVisible():
            self.push("Show the explanation")
        self.tap(inside.tabs[view.group])
        self.pick(inside.questions, view.title)
        return self

    def choose_data(self, title):
        if self.workspace.data.drawer.isHidden():
            self.tap(self.workspace.data.opener)
        self.push(title, self.workspace.data)
        return self.settle()

    def switch_layer(self, name):
        menu = self.settle().workspace.stage.legend.menu
        self.push("Layers")
        self.choose_in(menu, self.window.commands[f"overlay.{name}"])

    def take_tool(self, name):
        """One of those under More tools. Pressing its button would wait for the menu to close."""
        action = self.window.commands[f"tool.{name}"]
        menu = next(menu for menu in self.window.tools.findChildren(QMenu) if action in menu.actions())
        menu.popup(self.window.pos())
        self.choose_in(menu, action)

    def choose_in(self, menu, action):
        assert menu.isVisible() and action.isVisible()
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())
        self.focus()

    def control(self, name):
        return self.workspace.model.controls[self.document.pane.model, name]

    def dialog(self, kind=QDialog):
        def shown():
            return [dialog for dialog in self.window.findChildren(kind) if dialog.isVisible()]

        wait_until(shown)
        return shown()[-1]

    def choose_file(self, path):
        dialog = self.dialog(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.settle()

    def differs_from_fresh_fit(self, index=0):
        """The share of pixels where a pane's picture is visibly not that of a cold fit of the document."""
        result, document = self.store.session.results[index], self.document
        request, fit = result.request, attempt(document.spec(index)).fit
        assert result.exact and request.spec == document.spec(index)
        assert request.viewport == self.workspace.stage.panes[index].plot.shown()
        assert (request.visible.layers, request.pinned) == (document.layers, document.pinned)
        if fit is None:
            return float(bool(result.model))
        marks = picture_of(fit, request.viewport, request.visible).model
        if document.pinned and (pinned := attempt(document.pinned).fit):
            marks += pinned_marks(pinned, request.viewport.grid(pinned))
        look = request.viewport, self.store.session.theme
        fresh, shown = (
            pixels(layer_image(own, *look, True)) for own in (lightened(marks, *look), result.model)
        )
        return float((np.abs(fresh - shown).max(axis=2) > 8).mean())


def pixels(image):
    """Blue, green, red and alpha, shape (rows, columns, 4)."""
    return np.array(image.constBits(), dtype=int).reshape(image.height(), image.width(), 4)
