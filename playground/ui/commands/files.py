"""Opening, importing and saving the user's work."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication, QMenu

from playground.core.document import Document
from playground.core.lesson import Bookmark
from playground.families import documents
from playground.files import lessons, saved
from playground.files.tables import FILE_SUFFIXES, Imported, parse_text, read_table
from playground.ui import edits
from playground.ui.commands.actions import Actions
from playground.ui.dialogs.importing import Attempt, ImportDialog, Reader, try_import
from playground.ui.dialogs.questions import ask, ask_path_to_open, ask_path_to_save, show_once
from playground.ui.session import Work
from playground.ui.widgets.basics import caption

MOST_RECENT = 8
OPENABLE = " ".join(f"*{suffix}" for suffix in (saved.SUFFIX, lessons.SUFFIX, *FILE_SUFFIXES))


class FileCommands:
    def __init__(self, actions: Actions, settings: QSettings) -> None:
        self._window, self._store, self._settings = actions.window, actions.store, settings
        self.reading = self._store.workers.lane()
        self._writing = self._store.workers.lane(keeps_all=True)
        self._stamps: dict[Path, int | None] = {}  # when each file last changed, as far as this window knows
        if path := self._store.work.path:
            self._remember(path)
        add, menu = actions.add, actions.menu("&File")
        add(menu, "new", "&New", lambda: self.after_saving(self._start_afresh), "Ctrl+N")
        add(menu, "open", "&Open…", self._choose_file, "Ctrl+O")
        recent = actions.menu("Open &recent", menu)
        recent.aboutToShow.connect(partial(self._fill_recent, recent))
        add(menu, "paste", "&Paste a table", self._paste, "Ctrl+V")
        menu.addSeparator()
        add(menu, "save", "&Save", lambda: self._save(self._store.work), "Ctrl+S")
        add(menu, "save as", "Save &as…", lambda: self._save_as(self._store.work), "Ctrl+Shift+S")
        menu.addSeparator()

    def open(self, path: Path) -> None:
        store, suffix = self._store, path.suffix.lower()
        if suffix == saved.SUFFIX:
            self.reading.run(partial(saved.load_document, path), partial(self._opened, path))
        elif suffix == lessons.SUFFIX:
            self.reading.run(lambda: Bookmark(lessons.load_lesson(path)), store.go_to)
        else:
            self._import(partial(read_table, path), path)

    def import_text(self, text: str) -> None:
        self._import(partial(parse_text, text), None)

    def after_saving(self, proceed: Callable[[], None]) -> None:
        """Go on once the user's own work is saved or given up."""
        self._store.finish_gesture()
        work = self._store.own_work
        if not work.modified:
            proceed()
            return
        name = work.path.name if work.path else "your work"
        answers = {"Save": lambda: self._save(work, proceed), "Discard": proceed}
        ask(self._window, "Unsaved changes", f"Save the changes to {name}?", answers)

    def _start_afresh(self) -> None:
        document = documents.blank_document()
        self._store.open_work(Work(document, document))

    def _choose_file(self) -> None:
        ask_path_to_open(
            self._window, "Open", [f"Tables and saved work ({OPENABLE})", "All files (*)"], self.open
        )

    def _paste(self) -> None:
        if text := QApplication.clipboard().text():
            self.import_text(text)
        else:
            self._store.complain("The clipboard holds no text. Copy some columns from a spreadsheet first.")

    def _opened(self, path: Path, document: Document) -> None:
        def show() -> None:
            self._store.open_work(Work(document, document, path))
            self._remember(path)

        self.after_saving(show)

    def _import(self, read: Reader, path: Path | None) -> None:
        def decide(attempt: Attempt) -> None:
            if attempt.imported and attempt.obvious:
                self._imported(path, attempt.imported)
            elif attempt.table is None and not attempt.options_may_help:
                self._store.complain(attempt.problem)
            else:
                self._store.set(message=None)
                dialog = ImportDialog(self._window, self._store, read, attempt, path)
                dialog.chosen.connect(partial(self._imported, path))
                show_once(dialog)

        self._store.tell(f"Reading {path.name if path else 'the table'}…")
        self.reading.run(partial(try_import, read), decide)

    def _imported(self, path: Path | None, imported: Imported) -> None:
        self._store.go_to(None)
        self._store.edit("Import", lambda document: documents.with_dataset(document, imported.dataset))
        edits.greet_data(self._store, imported.summary())
        if path:
            self._remember(path)

    def _save(self, work: Work, then: Callable[[], None] | None = None) -> None:
        path = work.path
        if path is None:
            self._save_as(work, then)
        elif self._writing.busy or _stamp(path) in (None, self._stamps.get(path)):
            self._write(work, then, path)
        else:
            answers = {
                "Save as…": partial(self._save_as, work, then),
                "Replace": partial(self._write, work, then, path),
            }
            ask(self._window, "File changed", f"Another window or program has changed {path.name}.", answers)

    def _save_as(self, work: Work, then: Callable[[], None] | None = None) -> None:
        suggestion = work.path or Path(f"untitled{saved.SUFFIX}")
        ask_path_to_save(
            self._window, "Save", suggestion, "Boundary Lab file", partial(self._write, work, then)
        )

    def _write(self, work: Work, then: Callable[[], None] | None, path: Path) -> None:
        document = work.document

        def written(_: None) -> None:
            work.saved, work.path = document, path
            self._remember(path)
            self._store.tell(f"Saved {path.name}.")
            if then:
                self.after_saving(then)  # there may have been an edit meanwhile

        self._writing.run(partial(saved.save_document, document, path), written)

    def _recent(self) -> list[str]:
        self._settings.sync()
        stored = self._settings.value("recent", [], list)
        return [str(name) for name in stored] if isinstance(stored, list) else []

    def _remember(self, path: Path) -> None:
        self._stamps[path] = _stamp(path)
        self._settings.setValue(
            "recent", list(dict.fromkeys([str(path.resolve()), *self._recent()]))[:MOST_RECENT]
        )

    def _fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in map(Path, self._recent()):
            menu.addAction(caption(f"{path.name}  ({path.parent})"), partial(self.open, path))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)


def _stamp(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return None
