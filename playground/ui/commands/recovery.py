"""Unsaved work survives a crash: each window keeps its own copy, guarded by its own lock."""

import contextlib
import uuid
from functools import partial
from pathlib import Path

from PySide6.QtCore import QDateTime, QLocale, QLockFile, QObject, QTimer
from PySide6.QtWidgets import QWidget

from playground.core.document import Document
from playground.files import saved
from playground.ui.dialogs.questions import ask
from playground.ui.session import Work
from playground.ui.store import Store

DELAY = 800  # ms from a change to its copy


class Recovery(QObject):
    def __init__(self, window: QWidget, store: Store, folder: Path) -> None:
        super().__init__(window)
        self._window, self._store, self._folder = window, store, folder
        self._lane = store.workers.lane(keeps_all=True)
        self._path = folder / f"{uuid.uuid4().hex}{saved.SUFFIX}"
        self._lock: QLockFile | None = None
        self._warned = False
        self._timer = QTimer(self, singleShot=True, interval=DELAY)
        self._timer.timeout.connect(self._keep)
        store.watch(self._unsaved, lambda _: self._timer.isActive() or self._timer.start())

    def offer(self) -> None:
        """Offer the newest copy whose window is gone. A living window holds its lock."""
        with contextlib.suppress(OSError):  # another window may be tidying the folder
            for path in sorted(self._folder.glob(f"*{saved.SUFFIX}"), key=lambda path: -path.stat().st_mtime):
                if lock := _locked(path):
                    when = QDateTime.fromSecsSinceEpoch(int(path.stat().st_mtime))
                    text = "Boundary Lab closed unexpectedly with unsaved work from "
                    text += f"{QLocale().toString(when, QLocale.FormatType.ShortFormat)}."
                    answers = {
                        "Restore": partial(self._restore, path, lock),
                        "Discard": partial(self._drop, path, lock),
                    }
                    ask(self._window, "Unsaved work", text, answers, otherwise=("Later", lock.unlock))
                    return

    def close(self) -> None:
        """On a clean exit, once the workers have stopped."""
        self._timer.stop()
        if self._lock:
            self._path.unlink(missing_ok=True)
            self._lock.unlock()

    def _unsaved(self) -> Document | None:
        work = self._store.own_work
        return work.document if work.modified else None

    def _keep(self) -> None:
        if self._store.gesture or self._lane.busy:
            self._timer.start()
        elif document := self._unsaved():
            with contextlib.suppress(OSError):  # the write below then names the cause
                self._folder.mkdir(parents=True, exist_ok=True)
            self._lock = self._lock or _locked(self._path)
            self._lane.run(
                partial(saved.save_document, document, self._path), lambda _: None, failed=self._warn
            )
        elif self._lock:
            self._path.unlink(missing_ok=True)

    def _warn(self, message: str) -> None:
        if not self._warned:
            self._warned = True
            self._store.complain(f"Your work is not protected against a crash. {message}")

    def _restore(self, path: Path, lock: QLockFile) -> None:
        def restored(document: Document) -> None:
            self.close()
            self._path, self._lock = path, lock  # it stays on disk until this window saves or closes
            self._store.open_work(Work(document, None))

        def failed(message: str) -> None:
            path.rename(path.with_suffix(".damaged"))
            lock.unlock()
            self._store.complain(message)

        self._lane.run(partial(saved.load_document, path), restored, failed=failed)

    def _drop(self, path: Path, lock: QLockFile) -> None:
        path.unlink(missing_ok=True)
        lock.unlock()
        self.offer()


def _locked(path: Path) -> QLockFile | None:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process is gone, however old it is
    return lock if lock.tryLock(0) else None
