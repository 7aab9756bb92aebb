"""Unsaved work survives a crash: each piece has its own copy, guarded by its own lock."""

import contextlib
import uuid
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QDateTime, QLocale, QLockFile, QObject, QTimer

from playground.core.messages import tr
from playground.ui.commands.actions import Actions
from playground.ui.dialogs.questions import ask
from playground.ui.work import DOCUMENT, LESSON, FileKind, Work

DELAY = 800  # ms from a change to its copy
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
        self._lane = self._store.workers.lane(saves=True)
        self._copies: dict[Work[Any], CrashCopy] = {}
        self._warned = False
        self._timer = QTimer(self, singleShot=True, interval=DELAY)
        self._timer.timeout.connect(self._keep)
        self._store.watch(
            lambda: [(work, work.content) for work in self._store.unsaved],
            lambda _: self._timer.isActive() or self._timer.start(),
            in_gestures=False,
        )

    @property
    def behind(self) -> bool:
        return self._timer.isActive() or self._lane.busy

    def offer(self) -> None:
        """Offer the newest copy whose window is gone. A living window holds its lock."""
        with contextlib.suppress(OSError):  # another window may be tidying the folder
            found = (path for path in self._folder.iterdir() if path.suffix in KINDS)
            for path in sorted(found, key=lambda path: -path.stat().st_mtime):
                if lock := _locked(path):
                    self._ask_about(CrashCopy(path, lock), lock)
                    return

    def close(self) -> None:
        """On a clean exit, once the workers have stopped."""
        self._timer.stop()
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

    def _keep(self) -> None:
        if self._store.gesture or self._lane.busy:
            self._timer.start()
            return
        unsaved = self._store.unsaved
        for work in [work for work in self._copies if work not in unsaved]:
            self._copies.pop(work).remove()
        for work in unsaved:
            if work not in self._copies:
                with contextlib.suppress(OSError):  # the write below then names the cause
                    self._folder.mkdir(parents=True, exist_ok=True)
                path = self._folder / f"{uuid.uuid4().hex}{work.kind.suffix}"
                self._copies[work] = CrashCopy(path, _locked(path))
            if (copy := self._copies[work]).content is not work.content:
                copy.content = work.content
                self._lane.run(
                    partial(work.kind.save, work.content, copy.path), lambda _: None, failed=self._warn
                )

    def _warn(self, message: str) -> None:
        if not self._warned:
            self._warned = True
            self._store.complain(tr("Your work is not protected against a crash. {cause}", cause=message))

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

        self._lane.run(partial(kind.load, copy.path), loaded, failed=failed)

    def _drop(self, copy: CrashCopy) -> None:
        copy.remove()
        self.offer()


def _locked(path: Path) -> QLockFile | None:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process is gone, however old it is
    return lock if lock.tryLock(0) else None
