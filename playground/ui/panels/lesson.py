"""The left column in Learn: the list of lessons, or one step of a lesson."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from playground.ui.store import Store
from playground.ui.widgets.basics import column

if TYPE_CHECKING:
    from playground.ui.panels.lesson_list import LessonList
    from playground.ui.panels.lesson_step import StepPanel


class LearnPanel(QWidget):
    """Each part is built when it is first shown, which spares the launch."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self._parts = store, column(spacing=0)
        self._shown: QWidget | None = None
        self.setLayout(self._parts)
        store.watch(
            lambda: (store.session.learning, store.session.lesson is not None), self._show, in_gestures=False
        )

    @cached_property
    def lessons(self) -> "LessonList":
        from playground.ui.panels.lesson_list import LessonList

        self._parts.addWidget(part := LessonList(self._store))
        return part

    @cached_property
    def step(self) -> "StepPanel":
        from playground.ui.panels.lesson_step import StepPanel

        self._parts.addWidget(part := StepPanel(self._store))
        return part

    def _show(self, state: tuple[bool, bool]) -> None:
        learning, in_lesson = state
        if self._shown:
            self._shown.hide()
        self._shown = self.step if in_lesson else self.lessons if learning else None
        if self._shown:
            self._shown.show()
