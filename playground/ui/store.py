"""The store holds the Document and the Session. Widgets change them here and watch them here."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from playground.core.document import Document
from playground.core.errors import UserError
from playground.core.family import Family
from playground.core.fit import Fit
from playground.core.history import Step
from playground.core.lesson import Bookmark
from playground.families import FAMILIES
from playground.render.live import Result
from playground.ui.session import Message, Session, Work
from playground.ui.workers import Workers

T = TypeVar("T")
Edit = Callable[[Document], Document]
NUDGE_ENDS_AFTER = 250  # ms without another wheel notch or arrow key


@dataclass(eq=False)
class Gesture:
    """Many changes that make one undo step. Any other edit ends it, and it then changes nothing."""

    store: "Store"
    name: str
    before: Document

    @property
    def live(self) -> bool:
        return self.store.gesture is self

    def update(self, edit: Edit) -> None:
        if self.live:
            self.store.amend(edit)

    def finish(self) -> None:
        if self.live:
            self.store.finish_gesture()


@dataclass(slots=True)
class _Watcher:
    select: Callable[[], Any]
    react: Callable[[Any], object]
    seen: Any
    in_gestures: bool


class Store(QObject):
    requested = Signal(str)  # a panel asks for a command by name

    def __init__(self, document: Document, path: Path | None = None) -> None:
        super().__init__()
        self.own_work = self.work = Work(document, document, path)  # they differ during a lesson
        self.session = Session()
        self.gesture: Gesture | None = None
        self.workers = Workers(self)
        self.workers.failed.connect(self.complain)
        self._watchers: list[_Watcher] = []
        self._notifying = self._unseen = False
        self._nudge_timer = QTimer(self, singleShot=True, interval=NUDGE_ENDS_AFTER)
        self._nudge_timer.timeout.connect(self.finish_gesture)

    @property
    def document(self) -> Document:
        return self.work.document

    @property
    def family(self) -> Family:
        return FAMILIES[self.document.pane.model]

    @property
    def result(self) -> Result | None:
        """What the active pane shows. It may lag behind the document."""
        return self.session.results[self.document.active]

    @property
    def current_fit(self) -> Fit | None:
        result = self.result
        return result.outcome.fit if result and result.request.subject == self.document.subject() else None

    @property
    def active_class(self) -> int:
        classes = self.document.dataset.classes
        return self.session.active_class if self.session.active_class in classes else next(iter(classes))

    def watch(
        self, select: Callable[[], T], react: Callable[[T], object], *, in_gestures: bool = True
    ) -> None:
        """Call `react` now, and again whenever the selected value changes.

        Every watcher is asked at every mouse move, unless it can wait for the gesture to end.
        """
        value = select()
        self._watchers.append(_Watcher(select, react, value, in_gestures))
        react(value)

    def notify(self) -> None:
        self._unseen = True
        if self._notifying:
            return  # the loop below goes round again
        self._notifying = True
        try:
            while self._unseen:
                self._unseen = False
                for watcher in self._watchers:
                    if (watcher.in_gestures or not self.gesture) and (
                        value := watcher.select()
                    ) != watcher.seen:
                        watcher.seen = value
                        watcher.react(value)
        finally:
            self._notifying = False

    def set(self, **changes: Any) -> None:
        self.session = replace(self.session, **changes)
        self.notify()

    def tell(self, text: str, offer: tuple[str, Callable[[], None]] | None = None) -> None:
        self.set(message=Message(text, offer=offer))

    def complain(self, text: str) -> None:
        self.set(message=Message(text, is_error=True))

    def edit(self, name: str, edit: Edit) -> None:
        """One undo step."""
        gesture = self.begin(name, notify=False)
        self._apply(edit)
        gesture.finish()

    def amend(self, edit: Edit) -> None:
        """A change that is no undo step of its own: part of a gesture, or only a change of view."""
        self._apply(edit)
        self.notify()

    def begin(self, name: str, notify: bool = True) -> Gesture:
        self._end_gesture()
        self.gesture = gesture = Gesture(self, name, self.document)
        if self.session.message and self.session.message.is_error:
            self.session = replace(self.session, message=None)
        if notify:
            self.notify()
        return gesture

    def nudge(self, name: str, edit: Edit) -> None:
        """A run of wheel notches or key presses is one gesture, which ends when they stop."""
        if not (self.gesture and self.gesture.name == name and self._nudge_timer.isActive()):
            self.begin(name, notify=False)
        self._nudge_timer.start()
        self.amend(edit)

    def finish_gesture(self) -> None:
        self._end_gesture()
        self.notify()

    def undo(self) -> None:
        self._end_gesture()
        self.amend(self.work.history.undo)

    def redo(self) -> None:
        self._end_gesture()
        self.amend(self.work.history.redo)

    def open_work(self, work: Work) -> None:
        self._end_gesture()
        self.own_work = self.work = work
        self.set(lesson=None, message=None)

    def go_to(self, place: Bookmark | None) -> None:
        """A lesson's step, or with None the user's own work, exactly as it was left."""
        self._end_gesture()
        here = self.session.lesson
        if place is None:
            self.work = self.own_work
        elif not (here and here.step is place.step and here.scene is place.scene):
            self.work = Work(place.scene, place.scene)
        self.set(lesson=place, message=None, enlarged=bool(place and self.document.inside))

    def _apply(self, edit: Edit) -> None:
        try:
            self.work.document = edit(self.document)
        except UserError as error:
            self.session = replace(self.session, message=Message(str(error), is_error=True))

    def _end_gesture(self) -> None:
        self._nudge_timer.stop()
        if self.gesture:
            self.work.history.record(Step(self.gesture.name, self.gesture.before, self.document))
            self.gesture = None
            self.session = replace(self.session, held=None, playing=False)
