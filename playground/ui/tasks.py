"""Jobs that the user asked for and waits on, such as an export. Each can be cancelled."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from playground.core.errors import UserError
from playground.core.messages import tr
from playground.core.text import sentences
from playground.core.writing import require_other_file
from playground.ui.session import Message
from playground.ui.store import Store

T = TypeVar("T")


class Tasks:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._queue = store.workers.queue(keeps_all=True)
        self._files: list[Path] = []

    @property
    def unwritten(self) -> Path | None:
        """A file that quitting now would leave unwritten."""
        return self._files[0] if self._files else None

    def run(self, text: str, work: Callable[[], T], done: Callable[[T], None]) -> None:
        self._announce(text)
        self._queue.run(work, done)

    def export(self, path: Path, write: Callable[[], object], note: str | Callable[[], str] = "") -> None:
        """Run `write` as a task. `note` may be a function, which is called after the writing."""
        store = self._store
        try:
            require_other_file(path, (store.own_work.source, store.own_work.path, store.draft.path))
        except UserError as error:
            store.complain(str(error))
            return

        def written(_: object) -> None:
            self._files.remove(path)
            more = note() if callable(note) else note
            store.tell(sentences(tr("Exported {file}.", file=path.name), more))

        def failed(message: str) -> None:
            self._files.remove(path)
            store.complain(message)

        self._files.append(path)
        self._announce(tr("Writing {file}…", file=path.name))
        self._queue.run(write, written, failed=failed)

    def cancel(self) -> None:
        if self._queue.busy:
            self._queue.cancel()
            self._files.clear()
            self._store.tell(tr("Cancelled."))

    def _announce(self, text: str) -> None:
        self._store.set(
            message=Message(text, False, (tr("Cancel"), self.cancel), lambda: self._queue.progress)
        )
