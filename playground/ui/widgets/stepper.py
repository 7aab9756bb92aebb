"""Back, Play, Step and a slider to scrub with."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QBoxLayout, QPushButton

from playground.core.messages import tr
from playground.core.params import Number, Param
from playground.engine.views import current_view
from playground.ui.store import Store
from playground.ui.style import icon
from playground.ui.widgets.basics import button, describe, label
from playground.ui.widgets.controls import Apply, NumberControl
from playground.ui.widgets.slider import STEPS

WHOLE_RUN = 40_000  # ms that playing aims to take, within these limits for one step
QUICKEST, SLOWEST = 120, 1_200
PAGES = {Qt.Key.Key_PageUp: -10, Qt.Key.Key_PageDown: 10}


class StepControl(NumberControl):
    def __init__(self, store: Store, param: Number, apply: Apply) -> None:
        super().__init__(store, param, apply)
        self.back = self._button(tr("Back"), tr("The step before (←)."), lambda: self._step(-1))
        self.play = self._button(tr("Play"), tr("Play or pause (Space)."), self._toggle)
        self.forward = self._button(tr("Next step"), tr("The next step (→)."), lambda: self._step(1))
        self._total = label(style="credit")
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._tick)
        self._widths[self.box] = 3.6
        self.name.hide()
        layout = self.layout()
        assert isinstance(layout, QBoxLayout)
        for place, widget in enumerate((self.back, self.play, self.forward)):
            layout.insertWidget(place, widget)
        layout.addWidget(self._total)
        for first, second in ((self.back, self.play), (self.play, self.forward), (self.forward, self.slider)):
            self.setTabOrder(first, second)
        self.setTabOrder(self.slider, self.box)
        self.slider.sliderPressed.connect(self._pause)
        self.box.textEdited.connect(self._pause)
        self._show_icons()

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def display(self, param: Param, value: Any) -> None:
        super().display(param, value)
        self._total.setText(tr("of {count:,}", count=int(self.param.high)))

    def event(self, event: QEvent) -> bool:
        ours = isinstance(event, QKeyEvent) and event.key() in (*PAGES, Qt.Key.Key_Left, Qt.Key.Key_Right)
        if ours and event.type() == QEvent.Type.ShortcutOverride:  # or a lesson would turn its page
            event.accept()
            return True
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self._show_icons()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._toggle()
        elif steps := PAGES.get(Qt.Key(event.key())):
            self._step(steps)
        else:
            event.ignore()

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause()

    def _button(self, name: str, help: str, act: Callable[[], None]) -> QPushButton:
        def clicked() -> None:
            act()
            if not widget.hasFocus():
                self.slider.setFocus()  # so that the keys carry on from a click

        widget = button("", help, clicked, "segment")
        describe(widget, name, help)
        return widget

    @property
    def _asked(self) -> int:
        """The step in the document. The displayed one may lag behind quick key presses."""
        document = self.store.document
        view = current_view(document)
        step = document.options.get(view.name, {}).get(self.param.name) if view else None
        return self._within(step if isinstance(step, int | float) else self.param.low)

    def _within(self, step: float) -> int:
        return int(max(self.param.low, min(self.param.high, step)))

    def _go_to(self, step: float) -> None:
        self.store.amend(self._setter(self._within(step)))

    def _step(self, steps: int) -> None:
        self._pause()
        to_an_end = abs(steps) == STEPS
        self._go_to(self._asked + steps * (self.param.high if to_an_end else 1))

    def _toggle(self) -> None:
        if self.playing:
            self._pause()
            return
        self._go_to(self.param.low if self._asked == self.param.high else self._asked + 1)
        self._timer.start(round(min(max(WHOLE_RUN / self.param.high, QUICKEST), SLOWEST)))
        self._show_icons()

    def _tick(self) -> None:
        if self.value == self._asked:  # else it is still being drawn, and must not be skipped
            self._go_to(self._asked + 1)
        if self._asked == self.param.high:
            self._pause()

    def _pause(self) -> None:
        if self.playing:
            self._timer.stop()
            self._show_icons()

    def _show_icons(self) -> None:
        theme = self.store.session.theme
        self.back.setIcon(icon("step-back", theme))
        self.forward.setIcon(icon("step-on", theme))
        self.play.setIcon(icon("pause" if self.playing else "play", theme))
        self.play.setAccessibleName(tr("Pause") if self.playing else tr("Play"))
