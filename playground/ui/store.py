"""The store holds the Document and the Session. Widgets change them here and watch them here."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QSettings, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from playground.core.adapter import ModelAdapter
from playground.core.document import Document
from playground.core.errors import EXPECTED, Failure, as_sentence, failure_of
from playground.core.fit import Fit
from playground.core.history import Step
from playground.core.messages import tr
from playground.core.notes import Note
from playground.lessons.lesson import Bookmark
from playground.models import ADAPTERS
from playground.render.live import Result
from playground.ui.session import Message, Session
from playground.ui.work import SceneWork, Work, new_draft
from playground.ui.workers import Workers

T = TypeVar("T")
Edit = Callable[[Document], Document]
FLASH_TIME = 3_000  # ms
BEAT = 100  # ms between updates of everything beside the plane, while the plane is busy
NUDGE_ENDS_AFTER = 250  # ms without another wheel notch or arrow key


@dataclass(eq=False)
class Gesture:
    """Many changes that make one undo step. Any other edit ends it, and it then changes nothing."""

    store: "Store"
    name: str
    before: Document
    owner: object = None  # of a run of nudges
    only_notes: bool = False  # so the model's picture can stay as it is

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


class Store(QObject):
    typing_ends = Signal()  # every box that holds its text back until Enter now hands it over
    beat = Signal()  # what has given way to the plane now has its turn

    def __init__(self, work: Work[Document], home: Path) -> None:
        """`home` is the folder for the settings and the copies of unsaved work."""
        super().__init__()
        self.home = home
        self.settings = QSettings(str(home / "settings.ini"), QSettings.Format.IniFormat, self)
        self.own_work = self.work = work  # they differ during a lesson
        self.scenes: list[SceneWork] = []  # of lessons, where the user has done work
        self.draft = new_draft()  # in the lesson editor
        self.commands: dict[str, Callable[[], object]] = {}  # by id
        self.session = Session()
        self.gesture: Gesture | None = None
        self.workers = Workers(self)
        self.workers.failed.connect(self.complain)
        self.workers.faulted.connect(self.report)
        self._watchers: list[_Watcher] = []
        self._on_moves: list[_Watcher] = []  # those of them that a gesture does not hold back ...
        self._on_beats: list[_Watcher] = []  # ... and those that it holds back until the next beat
        self._notifying = self._unseen = False
        self._beat_timer = QTimer(self, singleShot=True, interval=BEAT)
        self._beat_timer.timeout.connect(self._beat)
        self._nudge_timer = QTimer(self, singleShot=True, interval=NUDGE_ENDS_AFTER)
        self._nudge_timer.timeout.connect(self.finish_gesture)

    @property
    def document(self) -> Document:
        return self.work.content

    @property
    def unsaved(self) -> list[Work[Any]]:
        works: list[Work[Any]] = [
            self.own_work,
            *self.scenes,
            *([self.draft] if self.draft.content.steps else []),
        ]
        return [work for work in works if work.worth_saving]

    @property
    def adapter(self) -> ModelAdapter:
        return ADAPTERS[self.document.pane.model]

    @property
    def result(self) -> Result | None:
        """What the active pane shows. It may lag behind the document."""
        return self.session.results[self.document.active]

    @property
    def current_fit(self) -> Fit | None:
        result = self.result
        return result.outcome.fit if result and result.request.spec == self.document.spec() else None

    @property
    def chosen_note(self) -> Note | None:
        """Unless it has since been changed or removed, or points have been selected."""
        note, document = self.session.chosen_note, self.document
        return (
            note if note and not document.selection and any(own is note for own in document.notes) else None
        )

    @property
    def active_class(self) -> int:
        classes = self.document.dataset.classes
        return self.session.active_class if self.session.active_class in classes else next(iter(classes))

    @property
    def awaits_beat(self) -> bool:
        return self._beat_timer.isActive()

    def watch(
        self, select: Callable[[], T], react: Callable[[T], object], *, in_gestures: bool = True
    ) -> None:
        """Call `react` now, and again whenever the selected value changes.

        It is asked at every move of a gesture, which is for the plane and the control in hand, unless it
        can wait for the gesture to end. None waits for Play, which leaves the hands free.
        """
        self._watchers.append(watcher := _Watcher(select, react, select()))
        if in_gestures:
            self._on_moves.append(watcher)
        react(watcher.seen)

    def watch_beside(self, select: Callable[[], T], react: Callable[[T], object]) -> None:
        """`watch`, for what is beside the plane: in a gesture it is asked ten times a second."""
        self._watchers.append(watcher := _Watcher(select, react, select()))
        self._on_beats.append(watcher)
        react(watcher.seen)

    def await_beat(self) -> None:
        if not self.awaits_beat:
            self._beat_timer.start()

    def notify(self) -> None:
        self._unseen = True
        if self._notifying:
            return  # the loop below goes round again
        self._notifying = True
        try:
            while self._unseen:
                self._unseen = False
                held_back = self.gesture and not self.session.playing
                if held_back:
                    self.await_beat()
                for watcher in self._on_moves if held_back else self._watchers:
                    self._update(watcher)
        finally:
            self._notifying = False

    def _beat(self) -> None:
        if not self.workers.closed:
            for watcher in self._on_beats:
                self._update(watcher)
            self.beat.emit()

    def _update(self, watcher: _Watcher) -> None:
        """One watcher's bug must not leave the others showing an old document."""
        try:
            if (value := watcher.select()) != watcher.seen:
                watcher.seen = value
                watcher.react(value)
        except Exception as error:
            failure = failure_of(error)
            if not (self.session.message and self.session.message.text == failure.text):
                self.report(failure)

    def request(self, command: str) -> None:
        """An id that no command has is a bug, and raises KeyError."""
        self.commands[command]()

    def set(self, **changes: Any) -> None:
        self.session = replace(self.session, **changes)
        self.notify()

    def tell(self, text: str, offer: tuple[str, Callable[[], None]] | None = None) -> None:
        self.set(message=Message(text, offer=offer))

    def flash(self, text: str) -> None:
        """News that goes away by itself."""
        self.set(message=(message := Message(text)))

        def fade() -> None:
            if self.session.message is message and not self.workers.closed:
                self.set(message=None)

        QTimer.singleShot(FLASH_TIME, self, fade)

    def complain(self, text: str) -> None:
        self.set(message=Message(text, is_error=True))

    def report(self, failure: Failure) -> None:
        copy = tr("Copy details"), lambda: QGuiApplication.clipboard().setText(failure.details)
        self.set(message=Message(failure.text, True, copy if failure.details else None))

    def edit(self, name: str, edit: Edit) -> None:
        """One undo step."""
        gesture = self.begin(name, notify=False)
        try:
            self._apply(edit)
        finally:
            gesture.finish()

    def amend(self, edit: Edit) -> None:
        """A change that is no undo step of its own: part of a gesture, or only a change of view."""
        self._apply(edit)
        self.notify()

    def begin(self, name: str, notify: bool = True, only_notes: bool = False) -> Gesture:
        self._end_gesture()
        self.gesture = gesture = Gesture(self, name, self.document, only_notes=only_notes)
        if self.session.message and self.session.message.is_error:
            self.session = replace(self.session, message=None)
        if notify:
            self.notify()
        return gesture

    def nudge(self, owner: object, name: str, edit: Edit) -> None:
        """A run of wheel notches or key presses is one gesture, which ends when they stop."""
        if not (self.gesture and self.gesture.owner is owner and self._nudge_timer.isActive()):
            self.begin(name, notify=False).owner = owner
        self._nudge_timer.start()
        self.amend(edit)

    def finish_typing(self) -> None:
        """Call before reading or leaving the Document: a shortcut or a button takes no focus from a box."""
        QGuiApplication.inputMethod().commit()
        self.typing_ends.emit()

    def finish_gesture(self) -> None:
        self._end_gesture()
        self.notify()

    def undo(self) -> None:
        self._end_gesture()
        self.amend(self.work.history.undo)

    def redo(self) -> None:
        self._end_gesture()
        self.amend(self.work.history.redo)

    def open_work(self, work: Work[Document]) -> None:
        self._end_gesture()
        self.own_work = self.work = work
        self.set(lesson=None, learning=False, message=None)

    def go_to(self, place: Bookmark | None) -> None:
        """A lesson's step, or with None the user's own work. Work in a step is found as it was left."""
        self.finish_typing()
        self._end_gesture()
        self.scenes = [
            work for work in self.scenes if work.modified or work.path or (place and work is self.work)
        ]
        self.work = self._scene_work(place) if place else self.own_work
        learning = self.session.learning or place is not None
        if place and place.asking and self.session.tool == "note" and not self.session.presenting:
            self.session = replace(self.session, tool="point")  # or the answering click would start a note
        self.set(
            lesson=place, learning=learning, message=None, left_folded=self.session.left_folded and not place
        )

    def _scene_work(self, place: Bookmark) -> SceneWork:
        if not any(work.belongs_at(place) for work in self.scenes):
            self.scenes.append(SceneWork(place))
        return next(work for work in self.scenes if work.belongs_at(place))

    def require_allowed(self, edited: Document) -> None:
        if place := self.session.lesson:
            place.step.require_same_problem(self.document, edited)

    def _apply(self, edit: Edit) -> None:
        try:
            document = edit(self.document)
            self.require_allowed(document)
        except EXPECTED as error:
            self.session = replace(self.session, message=Message(as_sentence(error), is_error=True))
            return
        old = self.document
        if document.selection and document.selection is old.selection and document.dataset is not old.dataset:
            # The id of a point that is gone may be given to another.
            same_source = (document.recipe, document.builtin) == (old.recipe, old.builtin)
            rows = document.dataset.rows_of(document.selection if same_source else ())
            if len(rows) < len(document.selection):
                document = replace(document, selection=frozenset(document.dataset.ids[rows].tolist()))
        self.work.content = document

    def _end_gesture(self) -> None:
        self._nudge_timer.stop()
        if self.gesture:
            self.work.history.record(Step(self.gesture.name, self.gesture.before, self.document))
            self.gesture = None
            if self.awaits_beat:
                self._beat_timer.start()  # afresh, so that the exact picture has the processor to itself
            self.session = replace(self.session, held=(), lasso=(), playing=False)
