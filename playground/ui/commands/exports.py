"""The export commands: figures, points and a script."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication

from playground.core.adapter import ModelAdapter
from playground.core.document import Document
from playground.core.errors import UserError
from playground.core.fit import Fit
from playground.core.messages import tr
from playground.core.writing import write_atomically
from playground.engine.fitting import attempt
from playground.engine.views import current_view
from playground.explain.worked.views import WorkedView
from playground.render.options import PRESETS, FigureOptions
from playground.tables.exporting import csv_text, libsvm_note, libsvm_text
from playground.ui.commands.actions import Actions
from playground.ui.dialogs.questions import ask_path_to_save, show_once


class ExportCommands:
    def __init__(self, actions: Actions) -> None:
        self._window, self._store, self._tasks = actions.window, actions.store, actions.tasks
        self._options = PRESETS["slide"]
        self._axes: tuple[object, ...] = ()  # their names and limits when the options were last set
        store, add, menu = self._store, actions.add, actions.menus["file"]
        with_points = partial(add, enabled=lambda: len(store.document.dataset))

        plane, view = partial(self._show_dialog, False), partial(self._show_dialog, True)
        add(menu, "export.figure", tr("&Export figure…"), plane, "Ctrl+E")
        add(menu, "export.view", tr("Export the &view…"), view, enabled=lambda: current_view(store.document))
        add(menu, "export.copy", tr("&Copy figure"), self._copy_figure, "Ctrl+Shift+C")
        points = actions.menu("export.points", tr("Export poin&ts"), menu)
        with_points(points, "export.csv", tr("&CSV…"), self._export_csv)
        with_points(points, "export.predictions", tr("CSV with &predictions…"), self._export_predictions)
        with_points(points, "export.libsvm", tr("&LIBSVM…"), self._export_libsvm)
        with_points(menu, "export.python", tr("Copy as P&ython"), self._copy_python)
        menu.addSeparator()

    def _copy_figure(self) -> None:
        """Copy with the last options but without their custom text, since there is no preview to show it."""
        from playground.ui.exporter import Exporter

        last = self._options
        options = replace(last, title="", caption=bool(last.caption), x_name=None, y_name=None, limits=None)
        Exporter(self._store, self._tasks, False).copy(options)

    def _show_dialog(self, of_view: bool) -> None:
        from playground.ui.dialogs.exporting import ExportDialog
        from playground.ui.exporter import Exporter

        # A worked solution is several pages long, so it has its own export.
        if of_view and isinstance(current_view(self._store.document), WorkedView):
            self._store.request("worked.export")
            return
        exporter = Exporter(self._store, self._tasks, of_view)
        dataset = exporter.document.dataset
        if (axes := (dataset.x_name, dataset.y_name, exporter.document.limits)) != self._axes:
            self._options = replace(self._options, limits=None)
        if axes[:2] != self._axes[:2]:
            self._options = replace(self._options, x_name=None, y_name=None)
        self._axes = axes
        dialog = ExportDialog(self._window, self._store, exporter, self._options)
        dialog.accepted.connect(lambda: self._remember(dialog.options()))
        show_once(dialog)

    def _remember(self, options: FigureOptions) -> None:
        self._options = options

    def _fitter(self) -> Callable[[], Fit]:
        """A function for a worker that returns the current document's fit, training it if necessary."""
        document, known = self._store.document, self._store.current_fit
        return lambda: known or _fit_of(document)

    def _export_csv(self) -> None:
        dataset = self._store.document.dataset
        self._export_text("points.csv", "CSV", lambda: csv_text(dataset))

    def _export_predictions(self) -> None:
        dataset, fit = self._store.document.dataset, self._fitter()
        self._export_text("predictions.csv", "CSV", lambda: csv_text(dataset, fit().predictions))

    def _export_libsvm(self) -> None:
        dataset = self._store.document.dataset
        self._export_text("points.libsvm", "LIBSVM", lambda: libsvm_text(dataset), libsvm_note(dataset))

    def _export_text(self, suggestion: str, kind: str, text: Callable[[], str], note: str = "") -> None:
        def write(path: Path) -> None:
            self._tasks.export(path, lambda: write_atomically(path, text().encode()), note)

        ask_path_to_save(self._window, tr("Export points"), Path(suggestion), kind, write)

    def _copy_python(self) -> None:
        from playground.files.script import python_script

        fitted, shown = self._fitter(), self._store.current_fit and self._store.result
        box = (shown.request.viewport if shown else self._store.document.limits).box

        def write() -> tuple[str, str]:
            fit = fitted()
            return python_script(fit, box), ModelAdapter.of(fit).script(fit).warning

        def copy(script: tuple[str, str]) -> None:
            QApplication.clipboard().setText(script[0])
            news = tr("Copied a Python script that plots this model.")
            self._store.tell(f"{news} {script[1]}".strip())

        self._tasks.run(tr("Writing the script…"), write, copy)


def _fit_of(document: Document) -> Fit:
    outcome = attempt(document.spec())
    if outcome.fit is None:
        raise UserError(outcome.notice)
    return outcome.fit
