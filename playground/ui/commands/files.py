"""The File menu: opening, importing and saving."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication

from playground.core.messages import tr
from playground.engine import documents
from playground.external import reference
from playground.files import saved
from playground.lessons import lesson_file
from playground.lessons.lesson import Bookmark
from playground.tables.table import FILE_SUFFIXES, RawTable, ReadOptions
from playground.ui import edits
from playground.ui.commands.actions import Actions
from playground.ui.commands.recent import Recent
from playground.ui.dialogs.questions import ask_path_to_open, show_once
from playground.ui.work import DOCUMENT, Work

if TYPE_CHECKING:
    from playground.tables.importing import Imported

OPENABLE = " ".join(
    f"*{suffix}" for suffix in (saved.SUFFIX, lesson_file.SUFFIX, *reference.SUFFIXES, *FILE_SUFFIXES)
)


class FileCommands:
    def __init__(self, actions: Actions, open_model: Callable[[Path], None]) -> None:
        self._open_model = open_model
        self._window, self._store, self._settings = actions.window, actions.store, actions.store.settings
        self._recent = Recent(self._settings, "recent")
        self._life = life = actions.life_cycle
        self.reading = self._store.workers.queue()
        life.used.connect(self._remember)
        if path := self._store.work.path:
            self._remember(path)

        store, add, menu = self._store, actions.add, actions.menu("file", tr("&File"))
        add(
            menu,
            "file.new",
            tr("&New"),
            lambda: life.after_saving(store.own_work, self._start_afresh),
            "Ctrl+N",
        )
        add(menu, "file.open", tr("&Open…"), self._choose_file, "Ctrl+O")
        recent = actions.menu("file.recent", tr("Open &recent"), menu)
        recent.aboutToShow.connect(partial(self._recent.fill, recent, lambda name: self.open(Path(name))))
        add(menu, "file.paste", tr("&Paste a table"), self._paste, "Ctrl+V")
        menu.addSeparator()
        add(menu, "file.save", tr("&Save"), lambda: life.save(store.work), "Ctrl+S")
        add(menu, "file.save_as", tr("Save &as…"), lambda: life.save_as(store.work), "Ctrl+Shift+S")
        menu.addSeparator()

    def open(self, path: Path) -> None:
        store, suffix = self._store, path.suffix.lower()
        if suffix == saved.SUFFIX:
            self._life.open(path, lambda: store.own_work, store.open_work)
        elif suffix == lesson_file.SUFFIX:
            self.reading.run(lambda: Bookmark(lesson_file.load_lesson(path)), store.go_to)
        elif suffix in reference.SUFFIXES:
            self._open_model(path)
        else:
            from playground.tables.reading import read_table

            self._import(partial(read_table, path), path)

    def import_text(self, text: str) -> None:
        from playground.tables.reading import parse_text

        self._import(partial(parse_text, text), None)

    def _start_afresh(self) -> None:
        document = edits.with_first_view(documents.blank_document())
        self._store.open_work(Work(DOCUMENT, document, document))

    def _choose_file(self) -> None:
        filters = [tr("Tables, saved work and models ({patterns})", patterns=OPENABLE), tr("All files (*)")]
        ask_path_to_open(self._window, tr("Open"), filters, self.open)

    def _paste(self) -> None:
        if text := QApplication.clipboard().text():
            self.import_text(text)
        else:
            self._store.complain(
                tr("The clipboard holds no text. Copy some columns from a spreadsheet first.")
            )

    def _import(self, read: Callable[[ReadOptions], RawTable], path: Path | None) -> None:
        from playground.ui.dialogs.importing import Attempt, ImportDialog, try_import

        def chosen(imported: "Imported") -> None:
            self._life.after_saving(self._store.own_work, partial(self._imported, path, imported))

        def decide(attempt: Attempt) -> None:
            self._store.set(message=None)
            if attempt.imported and attempt.obvious:
                chosen(attempt.imported)
            elif attempt.table is None and not attempt.options_may_help:
                self._store.complain(attempt.problem)
            else:
                dialog = ImportDialog(self._window, self._store, read, attempt, path)
                dialog.chosen.connect(chosen)
                show_once(dialog)

        self._store.tell(tr("Reading {file}…", file=path.name) if path else tr("Reading the table…"))
        self.reading.run(partial(try_import, read), decide)

    def _imported(self, path: Path | None, imported: "Imported") -> None:
        """Start new work with the current settings, so that Save does not overwrite the previous file."""
        work = Work(DOCUMENT, self._store.own_work.content, None, source=path)
        document = documents.with_dataset(work.content, imported.dataset)
        work.edit(tr("Import"), replace(document, selection=frozenset()))
        if path:
            work.saved = work.content
            self._remember(path)
        self._store.open_work(work)
        edits.greet_data(self._store, imported.summary())

    def _remember(self, path: Path) -> None:
        self._recent.remember(str(path.resolve()))
