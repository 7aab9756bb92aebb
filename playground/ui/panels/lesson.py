"""The left column in Learn: the list of lessons, or one step of a lesson."""

from PySide6.QtWidgets import QWidget

from playground.ui.panels.lesson_list import LessonList
from playground.ui.panels.lesson_step import StepPanel
from playground.ui.store import Store
from playground.ui.widgets.basics import column


class LearnPanel(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.lessons, self.step = LessonList(store), StepPanel(store)
        self.setLayout(column(self.lessons, self.step, spacing=0))
        store.watch(lambda: store.session.lesson is not None, self._show, in_gestures=False)

    def _show(self, in_lesson: bool) -> None:
        (self.lessons if in_lesson else self.step).hide()
        (self.step if in_lesson else self.lessons).show()
