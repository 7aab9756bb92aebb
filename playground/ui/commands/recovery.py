"""Crash recovery: each unsaved document or lesson has a backup copy, guarded by its own lock file."""

import contextlib
import uuid
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QDateTime, QLocale, QLockFile, QObject, QTimer

from playground.core.messages import tr
from playground.core.notes import exchanging
from playground.ui.commands.actions import Actions
from playground.ui.dialogs.questions import ask
from playground.ui.session import Message
from playground.ui.work import DOCUMENT, LESSON, FileKind, Work

DELAY = 800  # ms from a change to its copy
RETRY = 3_000  # ms from a failed copy to the next try
KINDS: dict[str, FileKind[Any]] = {DOCUMENT.suffix: DOCUMENT, LESSON.suffix: LESSON}


@dataclass
class CrashCopy:
    path: Path
    lock: QLockFile | None  # None where the folder cannot be written
    content: object = None  # as last written

    def remove(self) -> None:
        with contextlib.suppress(OSError):
            self.path.unlink(missing_ok=True)
        if self.lock:
            self.lock.unlock()


class Recovery(QObject):
    def __init__(self, actions: Actions) -> None:
        super().__init__(actions.window)
        self._window, self._store, self._life = actions.window, actions.store, actions.life_cycle
        self._folder = self._store.home / "unsaved"
        self._queue = self._store.workers.queue(saves=True)
        self._copies: dict[Work[Any], CrashCopy] = {}
        self._warning: Message | None = None  # given once, until the copies succeed again
        self._timer = QTimer(self, singleShot=True, interval=DELAY)
        self._retry = QTimer(self, singleShot=True, interval=RETRY)
        for timer in (self._timer, self._retry):
            timer.timeout.connect(self._keep)
        self._store.watch(
            self._at_risk, lambda _: self._timer.isActive() or self._timer.start(), in_gestures=False
        )

    @property
    def behind(self) -> bool:
        return self._timer.isActive() or self._queue.busy

    def offer(self) -> None:
        """Offer to restore the newest copy that no running window has locked."""
        with contextlib.suppress(OSError):  # another window may be tidying the folder
            found = (path for path in self._folder.iterdir() if path.suffix in KINDS)
            for path in sorted(found, key=lambda path: -path.stat().st_mtime):
                if lock := _locked(path):
                    self._ask_about(CrashCopy(path, lock), lock)
                    return

    def close(self) -> None:
        """Delete the copies. Call it on a clean exit, once the workers have stopped."""
        self._timer.stop()
        self._retry.stop()
        while self._copies:
            self._copies.popitem()[1].remove()

    def _ask_about(self, copy: CrashCopy, lock: QLockFile) -> None:
        moment = QDateTime.fromSecsSinceEpoch(int(copy.path.stat().st_mtime))
        when = QLocale().toString(moment, QLocale.FormatType.ShortFormat)
        text = (
            tr("Boundary Lab closed unexpectedly with an unsaved lesson from {when}.", when=when)
            if copy.path.suffix == LESSON.suffix
            else tr("Boundary Lab closed unexpectedly with unsaved work from {when}.", when=when)
        )
        answers = {tr("Restore"): partial(self._restore, copy), tr("Discard"): partial(self._drop, copy)}
        ask(self._window, tr("Unsaved work"), text, answers, otherwise=(tr("Later"), lock.unlock))

    def _at_risk(self) -> dict[Work[Any], Any]:
        """The content of each unsaved work, including a note that is still being typed."""
        store, session = self._store, self._store.session
        contents = {work: work.content for work in store.unsaved}
        if (note := session.writing) and session.written:
            typed = replace(note, text=session.written)
            notes = exchanging(store.document.notes, note if note.text else None, typed)
            contents[store.work] = replace(store.document, notes=notes)
        return contents

    def _keep(self) -> None:
        if self._store.gesture or self._queue.busy:
            self._timer.start()
            return
        self._retry.stop()
        unsaved = self._at_risk()
        for work in [work for work in self._copies if work not in unsaved]:
            self._copies.pop(work).remove()
        for work, content in unsaved.items():
            if work not in self._copies:
                self._copies[work] = CrashCopy(self._folder / f"{uuid.uuid4().hex}{work.kind.suffix}", None)
            if (copy := self._copies[work]).content != content:
                with contextlib.suppress(OSError):  # the write below then names the cause
                    self._folder.mkdir(parents=True, exist_ok=True)
                copy.lock = copy.lock or _locked(copy.path)
                write = partial(work.kind.save, content, copy.path)
                self._queue.run(write, partial(self._kept, copy, content), failed=self._failed)

    def _kept(self, copy: CrashCopy, content: object, _: None) -> None:
        copy.content = content
        if self._warning and not self._retry.isActive():
            if self._store.session.message is self._warning:
                self._store.set(message=None)
            self._warning = None

    def _failed(self, cause: str) -> None:
        self._retry.start()
        if self._warning is None:
            self._store.complain(tr("Your work is not protected against a crash. {cause}", cause=cause))
            self._warning = self._store.session.message

    def _restore(self, copy: CrashCopy) -> None:
        store, kind = self._store, KINDS[copy.path.suffix]

        def show(content: Any) -> None:
            work = Work(kind, content, None)
            self._copies[work] = copy  # it stays on disk until this window saves or closes
            if kind is LESSON:
                store.draft = work
                store.request("lesson.write")
                store.notify()
            else:
                store.open_work(work)
            self.offer()

        def loaded(content: Any) -> None:
            self._life.after_saving(store.draft if kind is LESSON else store.own_work, partial(show, content))

        def failed(message: str) -> None:
            with contextlib.suppress(OSError):
                copy.path.rename(copy.path.with_suffix(".damaged"))
            store.complain(message)

        self._queue.run(partial(kind.load, copy.path), loaded, failed=failed)

    def _drop(self, copy: CrashCopy) -> None:
        copy.remove()
        self.offer()


def _locked(path: Path) -> QLockFile | None:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process is gone, however old it is
    # Qt cannot judge a lock that is empty or names another machine. The system can: it refuses to
    # remove one that a living window holds.
    return lock if lock.tryLock(0) or (lock.removeStaleLockFile() and lock.tryLock(0)) else None
