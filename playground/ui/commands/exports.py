"""Taking things out: figures, points and a script."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QApplication

from playground.core.document import Document
from playground.core.errors import UserError
from playground.core.fit import Fit
from playground.engine.fitting import attempt
from playground.files.points import csv_text, libsvm_text
from playground.files.script import python_script
from playground.files.writing import write_atomically
from playground.render.export import FigureOptions
from playground.ui.commands.actions import Actions
from playground.ui.dialogs.exporting import ExportDialog, Exporter
from playground.ui.dialogs.questions import ask_path_to_save, show_once


class ExportCommands:
    def __init__(self, actions: Actions) -> None:
        self._window, self._store = actions.window, actions.store
        self._lane = self._store.workers.lane(keeps_all=True)
        self._options = FigureOptions()
        store, add, menu = self._store, actions.add, actions.menus["File"]

        def has_points() -> int:
            return len(store.document.dataset)

        add(
            menu,
            "export figure",
            "&Export figure…",
            lambda: self._show_dialog(False),
            "Ctrl+E",
            picture="export",
            short="Export",
        )
        add(
            menu,
            "export inside",
            "Export the &Inside view…",
            lambda: self._show_dialog(True),
            enabled=lambda: store.document.inside,
        )
        add(
            menu,
            "copy figure",
            "&Copy figure",
            lambda: self._exporter(False).copy(self._options),
            "Ctrl+Shift+C",
        )
        points = actions.menu("Export poin&ts", menu)
        add(points, "export csv", "&CSV…", self._export_csv, enabled=has_points)
        add(
            points,
            "export predictions",
            "CSV with &predictions…",
            self._export_predictions,
            enabled=has_points,
        )
        add(points, "export libsvm", "&LIBSVM…", self._export_libsvm, enabled=has_points)
        add(menu, "copy python", "Copy as P&ython", self._copy_python, enabled=has_points)
        menu.addSeparator()

    def _exporter(self, inside: bool) -> Exporter:
        return Exporter(self._store, self._lane, inside)

    def _show_dialog(self, inside: bool) -> None:
        dialog = ExportDialog(self._window, self._store, self._exporter(inside), self._options)
        dialog.accepted.connect(lambda: setattr(self, "_options", dialog.options()))
        show_once(dialog)

    def _fitter(self) -> Callable[[], Fit]:
        """For a worker: the fit of the document as it is now, which the canvas may not have reached."""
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
        self._export_text("points.libsvm", "LIBSVM text", lambda: libsvm_text(dataset))

    def _export_text(self, suggestion: str, kind: str, text: Callable[[], str]) -> None:
        def write(path: Path) -> None:
            self._lane.run(
                lambda: write_atomically(path, text().encode()),
                lambda _: self._store.tell(f"Exported {path.name}."),
            )

        ask_path_to_save(self._window, "Export points", Path(suggestion), kind, write)

    def _copy_python(self) -> None:
        fit, box = self._fitter(), self._store.document.view.box

        def copy(script: str) -> None:
            QApplication.clipboard().setText(script)
            self._store.tell("Copied a script that fits and plots this model with scikit-learn.")

        self._lane.run(lambda: python_script(fit(), box), copy)


def _fit_of(document: Document) -> Fit:
    outcome = attempt(document.subject())
    if outcome.fit is None:
        raise UserError(outcome.notice)
    return outcome.fit
