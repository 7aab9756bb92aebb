"""Keeps the open view up to date on a worker, without ever getting in the canvas's way."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from PySide6.QtCore import QObject, QTimer, Signal

from playground.core.document import Document
from playground.core.geometry import Box, Point
from playground.core.inspector import Inspector
from playground.core.messages import tr
from playground.core.sheet import Sheet
from playground.engine.fitting import Outcome
from playground.engine.inside import ViewRunner, message_sheet, open_inspector
from playground.ui.store import Store
from playground.ui.widgets.sheet_view import Canvas, Painted, SheetView
from playground.ui.workers import never

SHORTEST_REST = 0.1  # seconds between updates while the model is being dragged about ...
REST_FACTOR = 12  # ... and at least this many times what the last update took
PATIENCE = 0.3  # seconds before a newer question stops a quick view's answer


@dataclass(frozen=True)
class Question:
    inspector: Inspector
    outcome: Outcome
    box: Box
    canvas: Canvas
    inputs: object  # the parts of the document that the view reads
    cursor: Point | None
    pointer: tuple[int, Point] | None
    arithmetic: bool
    document: Document = field(compare=False)


class InsideUpdater(QObject):
    answered = Signal(object)  # a Painted
    plane_answered = Signal(object)  # a Sheet, of which only the part on the plane counts

    def __init__(self, store: Store, view: SheetView) -> None:
        super().__init__(view)
        self.pointer: tuple[int, Point] | None = None
        self._store, self._view = store, view
        self._lane, self._runner = store.workers.lane(), ViewRunner()
        self._cost = 0.0
        self._asked: Question | None = None
        self._panel_is_behind = False
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._ask)
        store.watch(self._question, lambda _: self._ask())

    @property
    def resting(self) -> bool:
        return self._rest.isActive()

    def _question(self) -> Question | None:
        store, document, result = self._store, self._store.document, self._store.result
        inspector = open_inspector(document)
        if not (inspector and result and self._view.isVisible()):
            return None
        spec = result.request.spec
        if spec.model != document.pane.model:
            return None
        slow = inspector.is_slow_on(len(document.dataset))
        if slow and not (spec == document.spec() and self._canvas_is_done()):
            return None
        follows = inspector.follows_probe
        cursor = (
            store.session.cursor
            if follows and not (document.probe or document.selected_row is not None)
            else None
        )
        inputs = (
            document.knobs.get(inspector.name),
            document.pair,
            follows and document.probe,
            document.selection,
            bool(store.session.held),
        )
        canvas = self._view.canvas(store.session.theme, store.session.zoom)
        pointer = self.pointer if inspector.follows_pointer else None
        box = result.request.viewport.box
        return Question(
            inspector,
            result.outcome,
            box,
            canvas,
            inputs,
            cursor,
            pointer,
            store.session.arithmetic,
            document,
        )

    def _canvas_is_done(self) -> bool:
        document, gesture = self._store.document, self._store.gesture
        if gesture and (gesture.before.spec(), gesture.before.view) != (document.spec(), document.view):
            return False  # even if a resting hand has been given the exact picture
        results = self._store.session.results[: len(document.panes)]
        return all(result and result.exact for result in results)

    def _ask(self) -> None:
        question, last = self._question(), self._asked
        resting = self._rest.isActive() and self._store.gesture is not None
        if question == last and (resting or not self._panel_is_behind):
            return
        if question is None or (last and last.inspector is not question.inspector):
            self._lane.cancel()
            self._view.fade()
            edited = last and last.document.spec() != self._store.document.spec()
            if edited and self._store.session.model_is_covered:
                self.plane_answered.emit(Sheet())  # a slow view must not hide the live picture while it waits
        elif resting:
            self._ask_for_plane(question)
            return
        self._asked, self._panel_is_behind = question, False
        self._rest.stop()
        if question is None:
            return
        dragging = self._store.gesture is not None and not self._canvas_is_done()
        aside = not self._store.session.model_is_covered
        if dragging:
            self._rest.start(round(1000 * max(SHORTEST_REST, REST_FACTOR * min(self._cost, 0.1))))
        self._lane.stream(
            lambda: self._answers(question),
            self.answered.emit,
            failed=lambda message: self.answered.emit(question.canvas.paint(message_sheet(message))),
            interrupts=lambda seconds: seconds > (PATIENCE / 6 if question.inspector.slow else PATIENCE),
            polite=aside and not dragging,
            spread=aside and dragging,
        )

    def _ask_for_plane(self, question: Question) -> None:
        """A view that stands in for the model's picture follows every move there, while its panel rests."""
        if self._store.session.model_is_covered:
            self._asked, self._panel_is_behind = question, True
            self._lane.stream(
                lambda: self._sheets(question, plane_only=True), self.plane_answered.emit, interrupts=never
            )

    def _answers(self, q: Question) -> Iterator[Painted]:
        started = time.thread_time()
        for sheet in self._sheets(q):
            yield q.canvas.paint(
                replace(sheet, text=[*sheet.text, *sheet.details]) if q.arithmetic else sheet
            )
        self._cost = time.thread_time() - started

    def _sheets(self, q: Question, plane_only: bool = False) -> Iterator[Sheet]:
        if q.outcome.fit is None:
            return iter([message_sheet(tr("There is no fitted model to look into."))])
        size = q.canvas.width, q.canvas.height
        return self._runner.sheets(
            q.inspector, q.document, q.outcome.fit, q.box, size, q.cursor, q.pointer, plane_only
        )
