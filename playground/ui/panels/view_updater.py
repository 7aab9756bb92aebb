"""Keeps the open view up to date on a worker, without ever getting in the canvas's way."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from PySide6.QtCore import QObject, QTimer, Signal

from playground.core.content import ViewContent
from playground.core.document import Document
from playground.core.geometry import Box, Point
from playground.core.messages import tr
from playground.core.view import View
from playground.engine.fitting import Outcome
from playground.engine.views import ViewRunner, current_view, message_content
from playground.ui.store import Store
from playground.ui.widgets.content_widget import ContentFormat, ContentWidget, Painted
from playground.ui.workers import never

REST_FACTOR = 12  # in a drag, a costly view skips beats for this many times what its last update took
PATIENCE = 0.3  # seconds before a newer question stops a quick view's answer


@dataclass(frozen=True)
class Question:
    view: View
    outcome: Outcome
    box: Box
    canvas: ContentFormat
    inputs: object  # the parts of the document that the view reads
    cursor: Point | None
    pointer: tuple[int, Point] | None
    arithmetic: bool
    document: Document = field(compare=False)


class ViewUpdater(QObject):
    answered = Signal(object)  # a Painted
    plane_answered = Signal(object)  # a ViewContent, of which only the part on the plane counts

    def __init__(self, store: Store, view: ContentWidget) -> None:
        super().__init__(view)
        self.pointer: tuple[int, Point] | None = None
        self._store, self._view = store, view
        self._queue, self._runner = store.workers.queue(), ViewRunner()
        self._cost = 0.0
        self._asked: Question | None = None
        self._panel_is_behind = False
        self._due = 0.0
        self._after_paint = QTimer(self, singleShot=True, interval=0)
        self._after_paint.timeout.connect(lambda: self._ask(self._gives_way()))
        store.watch(self._urgent_question, self._ask_soon)
        store.beat.connect(self._take_turn)

    def _gives_way(self) -> bool:
        """Python runs one thread at a time, so while the plane is busy the open view waits for a beat."""
        asked, document = self._asked, self._store.document
        return bool(asked and asked.view is current_view(document) and not self._canvas_is_done())

    def _urgent_question(self) -> object:
        if not self._gives_way():
            return self._question()
        self._store.await_beat()
        return self._store.session.model_is_covered and (self._question(),)

    def _ask_soon(self, question: object) -> None:
        """A new fit is painted on the plane before the open view is asked about it."""
        if isinstance(question, Question) and self._asked and self._asked.view is question.view:
            self._after_paint.start()
        else:
            self._ask(self._gives_way())

    def _take_turn(self) -> None:
        if self._store.gesture and time.perf_counter() < self._due:
            self._store.await_beat()
        else:
            self._ask(resting=False)

    def _question(self) -> Question | None:
        store, document, result = self._store, self._store.document, self._store.result
        view = current_view(document)
        if not (view and result and self._view.isVisible()):
            return None
        spec = result.request.spec
        if spec.model != document.pane.model or view not in store.adapter.views_for(spec.dataset):
            return None  # the fit on show is still of the former model or features
        slow = view.is_slow_on(len(document.dataset))
        if slow and not (spec == document.spec() and self._canvas_is_done()):
            return None
        follows = view.follows_probe
        cursor = (
            store.session.cursor
            if follows and not (document.probe or document.selected_row is not None)
            else None
        )
        inputs = (
            document.options.get(view.name),
            document.pair,
            follows and document.probe,
            document.selection,
            bool(store.session.held),
        )
        canvas = self._view.canvas(store.session.theme, store.session.zoom)
        pointer = self.pointer if view.follows_pointer else None
        box = result.request.viewport.box
        return Question(
            view,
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
        if gesture and (gesture.before.spec(), gesture.before.limits) != (document.spec(), document.limits):
            return False  # even if a resting hand has been given the exact picture
        results = self._store.session.results[: len(document.panes)]
        return all(result and result.exact for result in results)

    def _ask(self, resting: bool) -> None:
        question, last = self._question(), self._asked
        if question == last and (resting or not self._panel_is_behind):
            return
        if question is None or (last and last.view is not question.view):
            self._queue.cancel()
            self._view.fade()
            edited = last and last.document.spec() != self._store.document.spec()
            if edited and self._store.session.model_is_covered:
                self.plane_answered.emit(
                    ViewContent()
                )  # a slow view must not hide the live picture while it waits
        elif resting:
            self._ask_for_plane(question)
            return
        self._asked, self._panel_is_behind = question, False
        if question is None:
            return
        self._due = time.perf_counter() + REST_FACTOR * min(self._cost, 0.1)
        self._queue.stream(
            lambda: self._answers(question),
            self.answered.emit,
            failed=lambda message: self.answered.emit(question.canvas.paint(message_content(message))),
            interrupts=lambda seconds: seconds > (PATIENCE / 6 if question.view.slow else PATIENCE),
        )

    def _ask_for_plane(self, question: Question) -> None:
        """A view that stands in for the model's picture follows every move there, while its panel rests."""
        if self._store.session.model_is_covered:
            self._asked, self._panel_is_behind = question, True
            self._queue.stream(
                lambda: self._contents(question, plane_only=True), self.plane_answered.emit, interrupts=never
            )

    def _answers(self, q: Question) -> Iterator[Painted]:
        started = time.thread_time()
        for content in self._contents(q):
            yield q.canvas.paint(
                replace(content, text=[*content.text, *content.details]) if q.arithmetic else content
            )
        self._cost = time.thread_time() - started

    def _contents(self, q: Question, plane_only: bool = False) -> Iterator[ViewContent]:
        if q.outcome.fit is None:
            return iter([message_content(tr("There is no fitted model to look into."))])
        size = q.canvas.width, q.canvas.height
        return self._runner.contents(
            q.view, q.document, q.outcome.fit, q.box, size, q.cursor, q.pointer, plane_only
        )
