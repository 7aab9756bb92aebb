"""A control for each kind of Param. Controls hold no state: they are told what to show."""

import math
from collections.abc import Callable
from typing import Any, cast

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QPushButton, QWidget

from playground.core.document import Document
from playground.core.errors import UserError
from playground.core.messages import tr
from playground.core.params import Choice, Literal, Number, Param
from playground.engine.documents import value_from_data
from playground.ui.store import Gesture, Store
from playground.ui.widgets.basics import TextBox, button, caption, column, combo, describe, label, row
from playground.ui.widgets.slider import STEPS, Reading, Slider

Apply = Callable[[Document, Any], Document]
KEY_STRIDE = 15  # slider steps to one key press, for parameters that are not whole numbers
LABEL_WIDTH = 5.6  # in type sizes, like the widths below
BOX_WIDTH = 4.7


class Control(QWidget):
    def __init__(self, store: Store, param: Param, apply: Apply) -> None:
        super().__init__()
        self.store, self.param, self.value = store, param, param.default
        self.name = label(param.label)
        describe(self.name, param.label, param.help)
        self._apply = apply
        self._widths: dict[QWidget, float] = {self.name: LABEL_WIDTH}

    def display(self, param: Param, value: Any) -> None:
        self.param, self.value = param, value

    def choose(self, value: Any) -> None:
        self.store.edit(self._step_name, self._setter(value))
        self.display(self.param, self.value)  # a click may have toggled a button that should stay as it was

    def choose_text(self, text: str) -> None:
        try:
            self.choose(self.param.parse(text))
        except UserError as error:
            self.display(self.param, self.value)
            self.store.complain(str(error))

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.Show):
            for widget, width in self._widths.items():
                widget.setMinimumWidth(round(width * self.fontInfo().pixelSize()))
                if widget is not self.name:
                    widget.setMaximumWidth(widget.minimumWidth())
            self.name.setMinimumWidth(max(self.name.minimumWidth(), self.name.sizeHint().width()))
        return super().event(event)

    @property
    def _step_name(self) -> str:
        return tr("Set {name}", name=self.param.label)

    def _setter(self, value: Any) -> Callable[[Document], Document]:
        return lambda document: self._apply(document, value)


class NumberControl(Control):
    param: Number

    def __init__(self, store: Store, param: Number, apply: Apply) -> None:
        super().__init__(store, param, apply)
        self.slider, self.box = Slider(), TextBox()
        self.box.setAlignment(Qt.AlignmentFlag.AlignCenter)
        describe(self.slider, param.label, param.help)
        describe(self.box, tr("Value of {name}", name=param.label), param.help)
        self._widths[self.box] = BOX_WIDTH
        self._gesture: Gesture | None = None
        self._usual: Any = None  # the value to return to when the special one is turned off
        self.extra = self._extra_button(param)
        ending = [*filter(None, [self.extra]), self.box]
        if param.ends:
            self.name.setObjectName("strong")
            low, high = (label(word, "credit") for word in param.ends)
            sliding = row(low, self.slider, high, spacing=5)
            self.setLayout(column(row(self.name, None, *ending, spacing=5), sliding, spacing=0))
        else:
            self.setLayout(row(self.name, self.slider, *ending, spacing=5))
        self.slider.sliderPressed.connect(self._press)
        self.slider.dragged.connect(self._drag)
        self.slider.sliderReleased.connect(lambda: self._gesture and self._gesture.finish())
        self.slider.stepped.connect(self._step)
        self.slider.entered.connect(self.choose_text)
        self.box.editingFinished.connect(self._typed)
        store.typing_ends.connect(self._typed)
        self.box.returnPressed.connect(self.slider.setFocus)  # so that 1 to 9 pick classes again

    def display(self, param: Param, value: Any) -> None:
        super().display(param, value)
        position = self.param.position_of(value, self._points)
        self.slider.show_position(position, self._reading(position))
        self.box.setText(self.param.show(value))
        self.box.setCursorPosition(0)
        if self.extra and (special := self.param.special):
            self.extra.setChecked(value == special.value)
            self._usual = self._usual if value == special.value else value

    def show_extra(self, more: bool) -> None:
        """Auto waits under More. A special value, which the slider cannot reach, always has its button."""
        if self.extra:
            self.extra.setVisible(more or self.param.special is not None)

    @property
    def _points(self) -> int:
        return len(self.store.document.dataset.train_rows)

    def _reading(self, position: float) -> Reading:
        """The value for screen readers.

        A special value reports its text, and its slider position's number.
        """
        param, points = self.param, self._points
        is_number = isinstance(self.value, int | float) and self.value != math.inf
        number = cast(float, self.value) if is_number else param.value_at(position, points)
        step = 1 if param.integer else param.value_at(position + KEY_STRIDE / STEPS, points) - number
        return Reading(param.show(self.value), number, param.low, param.end(points), abs(step))

    def _extra_button(self, param: Number) -> QPushButton | None:
        if param.special and param.special.button:
            extra = button(param.special.button, param.special.help, self._toggle_special, "segment")
            extra.setCheckable(True)
        elif param.from_data:
            help = tr("Set {name} from the spread of the points.", name=param.label)
            extra = button(
                tr("Auto"), help, lambda: self.choose(value_from_data(self.store.document, param)), "segment"
            )
        else:
            return None
        return extra

    def _toggle_special(self) -> None:
        if special := self.param.special:
            usual = special.otherwise(self._points) if self._usual is None else self._usual
            self.choose(usual if self.value == special.value else special.value)

    def _press(self) -> None:
        self._gesture = self.store.begin(self._step_name)

    def _drag(self, position: float) -> None:
        value = self.param.value_at(position, self._points)
        if self._gesture and repr(value) != repr(self.value):
            self._gesture.update(self._setter(value))

    def _step(self, steps: int) -> None:
        """Move to the next different value, however far along the slider that is."""
        position = self.slider.value() + steps * (1 if self.param.integer else KEY_STRIDE)
        while 0 < position < STEPS and self.param.value_at(position / STEPS, self._points) == self.value:
            position += steps
        value = self.param.value_at(min(max(position / STEPS, 0.0), 1.0), self._points)
        self.store.nudge(self, self._step_name, self._setter(value))

    def _typed(self) -> None:
        if not self.box.isModified():
            return  # the box shows a rounded value, which must not replace the exact one
        self.box.setModified(False)
        self.choose_text(self.box.text())


class ChoiceControl(Control):
    param: Choice

    def __init__(self, store: Store, param: Choice, apply: Apply) -> None:
        super().__init__(store, param, apply)
        self.list = combo(param.label, param.help)
        self.list.addItems(list(param.options.values()))
        self.list.activated.connect(lambda index: self.choose(list(param.options)[index]))
        self.setLayout(row(self.name, self.list, spacing=5))

    def display(self, param: Param, value: Any) -> None:
        super().display(param, value)
        self.list.setCurrentIndex(list(self.param.options).index(value))


class SwitchControl(Control):
    def __init__(self, store: Store, param: Param, apply: Apply) -> None:
        super().__init__(store, param, apply)
        self.box = QCheckBox(caption(param.label))
        describe(self.box, param.label, param.help)
        self.box.clicked.connect(self.choose)
        self.setLayout(row(self.box))

    def display(self, param: Param, value: Any) -> None:
        super().display(param, value)
        self.box.setChecked(bool(value))


class LiteralControl(Control):
    param: Literal

    def __init__(self, store: Store, param: Literal, apply: Apply) -> None:
        super().__init__(store, param, apply)
        self.box = TextBox()
        describe(self.box, param.label, param.help)
        self.box.editingFinished.connect(self._typed)
        store.typing_ends.connect(self._typed)
        field: QWidget = self.box
        if param.suggestions:
            field = choices = combo(param.label, param.help)
            choices.addItems(list(dict.fromkeys([param.show(param.default), *param.suggestions])))
            choices.setLineEdit(self.box)
            choices.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            choices.textActivated.connect(lambda text: self.choose(param.parse(text)))
            self.box.setStyleSheet("border: none; padding: 0;")
        self.setLayout(row(self.name, field, spacing=5))

    def display(self, param: Param, value: Any) -> None:
        super().display(param, value)
        self.box.setText(param.show(value))

    def _typed(self) -> None:
        if self.box.isModified():
            self.box.setModified(False)
            self.choose_text(self.box.text())


def control_for(store: Store, param: Param, apply: Apply) -> Control:
    if isinstance(param, Number):
        return NumberControl(store, param, apply)
    if isinstance(param, Literal):
        return LiteralControl(store, param, apply)
    if isinstance(param, Choice):
        return ChoiceControl(store, param, apply)
    return SwitchControl(store, param, apply)
