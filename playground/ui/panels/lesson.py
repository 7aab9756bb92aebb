"""The lesson bar: the step's words, with live numbers, and the way forwards and back."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from playground.core.lesson import Bookmark
from playground.core.sheet import Sheet
from playground.engine.narration import Narrator
from playground.files.lessons import adjoining_lesson
from playground.ui.store import Store
from playground.ui.widgets.basics import ElidedLabel, button, column, label, row
from playground.ui.widgets.sheet_view import Painted, SheetView

TYPE_SIZE = 15.0
USUAL_HEIGHT = 82  # three lines; a steady height keeps the plane still from step to step
TALLEST = 0.35  # of the window


class LearnPanel(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._store, self._lane = store, store.workers.lane()
        self._title, self._position = label(style="title"), ElidedLabel("muted")
        self.view = SheetView("Lesson text")
        ask = store.request
        self._back = button("Back", "The previous step (Page Up).", lambda: ask("lesson.back"))
        self._next = button("Next", "The next step (Page Down).", lambda: ask("lesson.next"), "primary")
        reset = button("Reset", "Put this step's scene back as it was (Ctrl+R).", lambda: ask("lesson.reset"))
        leave = button("Leave", "Return to your own work.", lambda: ask("lesson.leave"))
        buttons = row(reset, leave, self._back, self._next)
        self.setLayout(column(self._title, self._position, self.view, buttons, margins=(8, 5)))
        self.view.resized.connect(store.notify)
        store.watch(lambda: store.session.lesson, self._show_place)
        store.watch(self._inputs, lambda inputs: self._narrate(*inputs) if inputs else self._lane.cancel())

    def _show_place(self, place: Bookmark | None) -> None:
        if place:
            self._title.setText(place.step.title[:60])
            self._position.setText(place.position)
            self._back.setEnabled(bool(place.preceding() or adjoining_lesson(place.lesson, -1)))
            last = "Next lesson" if adjoining_lesson(place.lesson, 1) else "Finish"
            onward = "Reveal" if place.asking else "Next" if place.following() else last
            self._next.setText(onward)
            self._next.setAccessibleName(onward)
            self.view.fade()

    def _inputs(self) -> tuple[Any, ...] | None:
        """Measuring may refit, so it waits until the canvas has caught up and the gesture is over."""
        store, document = self._store, self._store.document
        results = store.session.results[: len(document.panes)]
        current = [r.outcome for i, r in enumerate(results) if r and r.request.subject == document.subject(i)]
        if not store.session.lesson or store.gesture or len(current) < len(results):
            return None
        canvas = replace(self.view.canvas(store.session.theme, store.session.zoom), height=USUAL_HEIGHT)
        return store.session.lesson, current, document.active, canvas

    def _narrate(self, place: Bookmark, outcomes: Any, _: int, canvas: Any) -> None:
        narrator = Narrator(self._store.document, outcomes)
        self._lane.run(
            lambda: canvas.paint(Sheet(text=narrator.blocks(place), type_size=TYPE_SIZE)), self._show_text
        )

    def _show_text(self, painted: Painted) -> None:
        self.view.show_painted(painted)
