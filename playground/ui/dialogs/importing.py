"""The import dialog: a preview of the table and the scatter, and the columns to use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QTableWidget, QTableWidgetItem, QWidget

from playground.core.content import Chart, ViewContent
from playground.core.errors import UserError
from playground.core.geometry import AxisLimits, Box
from playground.core.messages import tr
from playground.core.text import shortened
from playground.engine.guides import plane_axes
from playground.engine.points import point_legend, point_marks
from playground.engine.viewport import Viewport
from playground.render.layout import Layout
from playground.tables.guessing import guess_columns
from playground.tables.importing import Imported, import_table
from playground.tables.roles import can_be_plotted
from playground.tables.table import Columns, OptionNeeded, RawTable, ReadOptions
from playground.ui.store import Store
from playground.ui.widgets.basics import button, column, combo, label, row
from playground.ui.widgets.picture import ImageView

Reader = Callable[[ReadOptions], RawTable]
PREVIEW_ROWS, PREVIEW_COLUMNS = 30, 60
SCATTER = (380, 290)
ENCODINGS = {
    "utf-8": tr("Any language"),
    "utf-16": tr("Excel's “Unicode Text”"),
    "gb18030": tr("Chinese, GBK"),
    "big5": tr("Traditional Chinese"),
    "shift_jis": tr("Japanese"),
    "cp949": tr("Korean"),
    "windows-1252": tr("Western European"),
    "windows-1250": tr("Central European"),
    "windows-1251": tr("Cyrillic"),
    "mac-roman": tr("Western European, from an old Mac"),
}


@dataclass(frozen=True)
class Attempt:
    """The result of trying an import, complete or partial."""

    table: RawTable | None = None
    columns: Columns | None = None
    imported: Imported | None = None
    obvious: bool = False
    problem: str = ""
    options_may_help: bool = False
    sheets: Sequence[str] = ()  # to choose from, where no table could be read


def try_import(read: Reader, options: ReadOptions = ReadOptions()) -> Attempt:  # noqa: B008  it is frozen
    try:
        table = read(options)
    except OptionNeeded as error:
        return Attempt(problem=str(error), options_may_help=True, sheets=error.sheets)
    except UserError as error:
        return Attempt(problem=str(error))
    try:
        guess = guess_columns(table)
    except UserError as error:
        return Attempt(table, problem=str(error))
    attempt = try_columns(table, guess.columns)
    return replace(
        attempt, obvious=guess.obvious and not guess.problem, problem=guess.problem or attempt.problem
    )


def try_columns(table: RawTable, columns: Columns) -> Attempt:
    try:
        return Attempt(table, columns, import_table(table, columns))
    except UserError as error:
        return Attempt(table, columns, problem=str(error))


class ImportDialog(QDialog):
    chosen = Signal(object)  # an Imported

    def __init__(
        self, parent: QWidget, store: Store, read: Reader, attempt: Attempt, path: Path | None
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Import {name}", name=path.name) if path else tr("Import the pasted table"))
        self._store, self._read, self._queue = store, read, store.workers.queue(until=self.finished)
        self._attempt = Attempt()
        self.preview = QTableWidget()
        self.preview.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.preview.setAccessibleName(tr("Preview of the table"))
        self.preview.setTabKeyNavigation(False)
        self.preview.verticalHeader().hide()
        self.preview.verticalHeader().setDefaultSectionSize(22)
        self.scatter = ImageView(tr("Preview of the points"))
        self.scatter.setFixedSize(*SCATTER)
        self.x_column, self.y_column, self.label_column = combo("x"), combo("y"), combo(tr("Label"))
        self.header = _options(
            tr("Header"), {tr("Work it out"): None, tr("First row has names"): True, tr("No header"): False}
        )
        self.decimal = _options(
            tr("Decimal"), {tr("Work it out"): None, tr("Point: 1.5"): ".", tr("Comma: 1,5"): ","}
        )
        self.encoding = _options(tr("Encoding"), {f"{name} ({use})": name for name, use in ENCODINGS.items()})
        self.encoding.setEditable(True)
        self.encoding.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._options = ReadOptions()
        if typed := self.encoding.lineEdit():
            typed.editingFinished.connect(self._read_typed_encoding)
        self.sheet = combo(tr("Sheet"))
        self._form = QFormLayout()
        for box in (self.x_column, self.y_column, self.label_column):
            self._form.addRow(box.accessibleName(), box)
            box.activated.connect(self._reimport)
        for box in (self.header, self.decimal, self.encoding, self.sheet):
            self._form.addRow(box.accessibleName(), box)
            box.activated.connect(self._reread)
        self._form.setRowVisible(self.encoding, path is not None)
        self.summary, self.problem = label(wrap=True), label(style="error", wrap=True)
        self.confirm = button(
            tr("Import"), tr("Replace the points with these. You can undo it."), self.accept, "primary"
        )
        self.confirm.setDefault(True)
        choices = row(column(self._form, self.summary, self.problem, None), self.scatter, spacing=16)
        buttons = row(None, button(tr("Cancel"), "", self.reject), self.confirm)
        self.setLayout(column(self.preview, choices, buttons, spacing=10, margins=(14, 12)))
        self.resize(780, 570)
        self.accepted.connect(lambda: self.chosen.emit(self._attempt.imported))
        self._compute(lambda: attempt)
        self._show((attempt, None))

    def _chosen_encoding(self) -> str:
        """One from the list, or a name that was typed."""
        text = self.encoding.currentText()
        return str(self.encoding.itemData(self.encoding.findText(text)) or text)

    def _read_typed_encoding(self) -> None:
        if self.isVisible() and self._chosen_encoding() != self._options.encoding:
            self._reread()

    def _reread(self) -> None:
        sheet = self.sheet.currentText() or None
        options = self._options = ReadOptions(
            self._chosen_encoding(), self.header.currentData(), self.decimal.currentData(), sheet
        )
        self._compute(lambda: try_import(self._read, options))

    def _reimport(self) -> None:
        table, x, y = self._attempt.table, self.x_column.currentData(), self.y_column.currentData()
        if table is not None and x is not None and y is not None:
            columns = Columns(x, y, self.label_column.currentData())
            if (before := self._attempt.columns) and before.label == columns.label:
                columns = replace(columns, runners_up=before.runners_up)  # the label is still a guess
            self._compute(lambda: try_columns(table, columns))

    def _compute(self, work: Callable[[], Attempt]) -> None:
        theme, density = self._store.session.theme, self.devicePixelRatioF()

        def illustrated() -> tuple[Attempt, QImage | None]:
            attempt = work()
            if attempt.imported is None:
                return attempt, None
            layout = Layout(_scatter(attempt.imported), *SCATTER)
            return attempt, layout.image(theme.colouring(attempt.imported.dataset), density)

        self.confirm.setEnabled(False)
        self._queue.run(illustrated, self._show)

    def _show(self, outcome: tuple[Attempt, QImage | None]) -> None:
        attempt, image = outcome
        if attempt.table is not self._attempt.table or attempt.table is None:
            self._show_table(attempt)
        self._attempt = attempt
        if columns := attempt.columns:
            for box, index in (
                (self.x_column, columns.x),
                (self.y_column, columns.y),
                (self.label_column, columns.label),
            ):
                box.setCurrentIndex(box.count() - 1 if index is None else box.findData(index))
        self.scatter.show_image(image)
        self.summary.setText(attempt.imported.summary() if attempt.imported else "")
        self.problem.setText(attempt.problem)
        self.confirm.setEnabled(attempt.imported is not None)

    def _show_preview(self, names: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        self.preview.setColumnCount(min(len(names), PREVIEW_COLUMNS))
        self.preview.setRowCount(len(rows))
        self.preview.setHorizontalHeaderLabels(names)
        for number, cells in enumerate(rows):
            for index, cell in enumerate(cells[:PREVIEW_COLUMNS]):
                self.preview.setItem(number, index, QTableWidgetItem(shortened(cell, 40)))
        self.preview.resizeColumnsToContents()

    def _show_table(self, attempt: Attempt) -> None:
        table = attempt.table
        names = [] if table is None else [shortened(name, 40) for name in table.names]
        self._show_preview(names, [] if table is None else table.preview(PREVIEW_ROWS))
        for box in (self.x_column, self.y_column, self.label_column):
            box.clear()
            for index, name in enumerate(names):
                if box is self.label_column or (table is not None and can_be_plotted(table, index)):
                    box.addItem(name, index)
        self.label_column.addItem(tr("(none: one class)"), None)
        if self.sheet.count() == 0:
            self.sheet.addItems(attempt.sheets if table is None else table.sheets)
            self.sheet.setCurrentIndex(-1 if table is None else self.sheet.findText(table.sheet or ""))
        self._form.setRowVisible(self.sheet, self.sheet.count() > 1)


def _options(name: str, options: dict[str, object]) -> QComboBox:
    box = combo(name)
    for text, value in options.items():
        box.addItem(text, value)
    return box


def _scatter(imported: Imported) -> ViewContent:
    dataset = imported.dataset
    marks = [
        mark.scaled(0.7) for mark in point_marks(dataset, Viewport(Box.around(dataset.points), 400, 300))
    ]
    chart = Chart(
        marks, AxisLimits(Box.around(dataset.points), None).with_bands(dataset.bands), *plane_axes(dataset)
    )
    return ViewContent([chart], legend=point_legend(dataset)[:8])
