"""Saving, opening and discarding work: the same steps for a document and for a lesson draft.

The dialogs do not block, so each step takes a callback to continue with. Cancel never calls it.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from playground.core.document import Document
from playground.core.history import T
from playground.core.messages import tr, trn
from playground.ui.dialogs.questions import ask, ask_path_to_save
from playground.ui.replacing import was_replaced
from playground.ui.store import Store
from playground.ui.work import SceneWork, Work, stamp_of

Proceed = Callable[[], None]


class LifeCycle(QObject):
    used = Signal(Path)  # a file was opened or saved

    def __init__(self, window: QWidget, store: Store) -> None:
        super().__init__(window)
        self._window, self._store = window, store
        self._reading, self._writing = store.workers.queue(), store.workers.queue(saves=True)

    def save(self, work: Work[Any], then: Proceed | None = None) -> None:
        self._store.finish_typing()
        self._store.finish_gesture()
        path, content = work.path, work.content
        if self._writing.busy:  # the file's timestamp is unknown until the write ends
            self._writing.when_idle(partial(self.save, work, then))
        elif path is None:
            self.save_as(work, then)
        elif (stamp := stamp_of(path)) not in (None, work.stamp):
            text = tr("Another window or program has changed {file}.", file=path.name)
            self._ask_to_replace(work, then, path, text)
        elif stamp and isinstance(work.saved, Document):

            def checked(replaced: bool) -> None:
                if replaced:
                    text = tr(
                        "{file} holds points or notes that are not here, and would lose them.", file=path.name
                    )
                    self._ask_to_replace(work, then, path, text)
                else:
                    self._write(work, then, path, content)

            steps = work.history.between(work.saved)
            self._writing.run(partial(was_replaced, work.saved, content, steps), checked)
        else:
            self._write(work, then, path)

    def _ask_to_replace(self, work: Work[Any], then: Proceed | None, path: Path, text: str) -> None:
        answers = {
            tr("Save as…"): partial(self.save_as, work, then),
            tr("Replace"): partial(self._write, work, then, path),
        }
        ask(self._front, tr("Save"), text, answers)

    def save_as(self, work: Work[Any], then: Proceed | None = None) -> None:
        self._store.finish_typing()
        suggestion = work.path or (work.source or Path(tr("untitled"))).with_suffix(work.kind.suffix)
        suggestion = suggestion.resolve() if work.path or work.source else suggestion
        ask_path_to_save(
            self._front, tr("Save"), suggestion, work.kind.title, partial(self._write, work, then)
        )

    def after_saving(self, work: Work[Any], proceed: Proceed) -> None:
        """Call `proceed` once the work is saved or discarded."""
        self._store.finish_typing()
        self._store.finish_gesture()
        if self._writing.busy:
            self._writing.when_idle(partial(self.after_saving, work, proceed))
        elif work not in self._store.unsaved:
            proceed()
        else:
            text = tr("Save the changes to {file}?", file=work.path.name) if work.path else work.kind.question
            if work.source and not work.path:
                text = tr("Save your work on {file}?", file=work.source.name)
            # Asking again covers an edit made during the write.
            save = partial(self.save, work, partial(self.after_saving, work, proceed))
            ask(self._front, tr("Unsaved changes"), text, {tr("Save"): save, tr("Discard"): proceed})

    def open(self, path: Path, current: Callable[[], Work[T]], show: Callable[[Work[T]], None]) -> None:
        """Open a file. Ask about unsaved work first, since saving it may write this very file."""
        old = current()

        def read() -> Work[T]:
            stamp, content = stamp_of(path), old.kind.load(path)
            return Work(old.kind, content, content, path, stamp)

        def arrive(given_up: T, work: Work[T]) -> None:
            self._store.finish_typing()
            if current() is old and old.content.same_work(given_up):
                show(work)
                self.used.emit(path)
            else:
                self.open(path, current, show)

        self.after_saving(old, lambda: self._reading.run(read, partial(arrive, old.content)))

    def before_quitting(self, proceed: Proceed) -> None:
        store = self._store
        scenes = partial(self._after_saving_scenes, proceed)
        self.after_saving(store.draft, lambda: self.after_saving(store.own_work, scenes))

    def after_saving_lessons(self, proceed: Proceed) -> None:
        """All but the user's own document."""
        self.after_saving(self._store.draft, partial(self._after_saving_scenes, proceed))

    def _after_saving_scenes(self, proceed: Proceed) -> None:
        """Ask once about all edited lesson scenes, since a student may have dragged points in every step."""
        scenes = [work for work in self._store.unsaved if isinstance(work, SceneWork)]
        if not scenes:
            proceed()
            return
        text = trn(
            "You changed the points or notes in {n} lesson step. Save it as a file of your own?",
            "You changed the points or notes in {n} lesson steps. Save each as a file of your own?",
            len(scenes),
        )
        answers: dict[str, Proceed] = {
            tr("Save"): partial(self._save_each, scenes, proceed),
            tr("Discard"): proceed,
        }
        ask(self._front, tr("Unsaved changes"), text, answers)

    def _save_each(self, works: Sequence[Work[Any]], proceed: Proceed) -> None:
        if works:
            self.save(works[0], partial(self._save_each, works[1:], proceed))
        else:
            proceed()

    @property
    def _front(self) -> QWidget:
        """The parent for a dialog: the lesson editor if it is active, so that nothing opens behind it."""
        active = QApplication.activeWindow()
        return active if active and active.parent() is self._window and not active.isModal() else self._window

    def _write(self, work: Work[Any], then: Proceed | None, path: Path, content: Any = None) -> None:
        content = content or work.content

        def write() -> int | None:
            work.kind.save(content, path)
            return stamp_of(path)

        def written(stamp: int | None) -> None:
            work.saved, work.path, work.stamp = content, path, stamp
            self.used.emit(path)
            self._store.tell(tr("Saved {file}.", file=path.name))
            if then:
                then()

        self._writing.run(write, written)
