"""The points as a Qt table model. It reads arrays, so only the rows on screen cost anything."""

import csv
import io
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from algorithms.arrays import Bools, Floats, Ints
from algorithms.control import checkpoint
from playground.core.adapter import PointColumn
from playground.core.dataset import Dataset
from playground.core.messages import tr
from playground.core.text import Ink, number, shortened
from playground.explain.columns import DIGITS, PointNumbers
from playground.render.theme import LIGHT
from playground.tables.cells import guarded
from playground.ui.widgets.basics import tooltip

NUMBER, X, Y, CLASS = range(4)
EDITABLE = (X, Y, CLASS)
MOST_DECIMALS = 7
LEFT, RIGHT = (
    side | Qt.AlignmentFlag.AlignVCenter for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)
ROOT = QModelIndex()
Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole


def exactly(value: float) -> str:
    return repr(float(value) + 0.0).removesuffix(".0")


def _decimals(values: Floats) -> int | None:
    """The decimals needed to tell a column's values apart. None if all are short enough to show exactly."""
    known = values[~np.isnan(values)]
    if np.allclose(known, known.round(DIGITS), rtol=1e-12, atol=0):
        return None
    spread = float(np.ptp(known)) or float(abs(known[0]))
    return max(2 - math.floor(math.log10(spread) - 0.99), 0)


def _own_columns(dataset: Dataset) -> list[PointColumn]:
    numbers, (x, y) = np.arange(1.0, len(dataset) + 1), dataset.points.T
    help = tr("Type over a cell to change it. Test points have a hollow symbol.")
    return [
        PointColumn("number", "#", tr("The point’s number on the plane."), numbers, whole=True),
        PointColumn("x", dataset.x_name, dataset.x_name, x, words=dataset.bands.get(0, ())),
        PointColumn("y", dataset.y_name, dataset.y_name, y, words=dataset.bands.get(1, ())),
        PointColumn("class", tr("class"), help, dataset.labels.astype(float), holds_classes=True),
    ]


def as_text(dataset: Dataset, columns: Sequence[PointColumn], rows: Ints) -> str:
    """The rows as text for a spreadsheet, at full precision."""
    names = {class_id: guarded(name, keep_number=True) for class_id, name in dataset.classes.items()}
    cells = []
    for column in columns:
        checkpoint()
        texts = names if column.holds_classes else dict(enumerate(map(guarded, column.words)))
        cells.append(
            [
                "" if value != value else texts.get(value, "") if texts else exactly(value)
                for value in column.values[rows].tolist()
            ]
        )
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerows([[guarded(column.title) for column in columns], *zip(*cells, strict=True)])
    return text.getvalue()


class PointRows(QAbstractTableModel):
    """The table model. A “line” is an index into the sorted table; a “row” is one into the data set."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.dataset = Dataset.of([], [], ("A",))
        self.columns = _own_columns(self.dataset)
        self.order: Ints = np.zeros(0, dtype=np.intp)  # each line's row
        self.selected: Bools = np.zeros(0, dtype=bool)  # by row
        self.sorting = ("number", False)  # a column's name, and whether it descends
        self.theme = LIGHT
        self._outdated = False
        self._decimals: list[int | None] = []
        self._lines, self._width = 0, len(self.columns)

    def show(self, dataset: Dataset, numbers: PointNumbers | None, outdated: bool) -> None:
        """Update the table without a model reset, which would close an open editor."""
        columns = _own_columns(dataset)
        if numbers and numbers.fit.dataset.ids is dataset.ids:
            columns += numbers.columns
        elif numbers:  # stale: keep the headings, so that the columns do not move
            blank = np.full(len(dataset), np.nan)
            columns += [PointColumn(c.name, c.title, c.help, blank, c.holds_classes) for c in numbers.columns]
        self._shrink(len(dataset), len(columns))
        if len(dataset) != len(self.selected):
            self.selected = np.zeros(len(dataset), dtype=bool)
        self.dataset, self.columns, self._outdated = dataset, columns, outdated
        self._decimals = [_decimals(column.values) for column in columns]
        self.sort_lines()
        self._grow(len(dataset), len(columns))
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(columns) - 1)

    @property
    def sorted_column(self) -> int:
        return next((i for i, column in enumerate(self.columns) if column.name == self.sorting[0]), NUMBER)

    def sort_lines(self) -> None:
        values = self.columns[self.sorted_column].values
        self.order = np.argsort(-values if self.sorting[1] else values, kind="stable")

    def line_of(self, point_id: int) -> int | None:
        lines = np.flatnonzero(self.dataset.ids[self.order] == point_id)
        return int(lines[0]) if len(lines) else None

    def id_at(self, line: int) -> int:
        return int(self.dataset.ids[self.order[line]])

    def _shrink(self, lines: int, width: int) -> None:
        if lines < self._lines:
            self.beginRemoveRows(ROOT, lines, self._lines - 1)
            self._lines = lines
            self.endRemoveRows()
        if width < self._width:
            self.beginRemoveColumns(ROOT, width, self._width - 1)
            self._width = width
            self.endRemoveColumns()

    def _grow(self, lines: int, width: int) -> None:
        if lines > self._lines:
            self.beginInsertRows(ROOT, self._lines, lines - 1)
            self._lines = lines
            self.endInsertRows()
        if width > self._width:
            self.beginInsertColumns(ROOT, self._width, width - 1)
            self._width = width
            self.endInsertColumns()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._lines

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._width

    def flags(self, index: Index) -> Qt.ItemFlag:
        enabled = Qt.ItemFlag.ItemIsEnabled
        return enabled | Qt.ItemFlag.ItemIsEditable if index.column() in EDITABLE else enabled

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == Role.DisplayRole:
            is_sorted = section == self.sorted_column and (section != NUMBER or self.sorting[1])
            return shortened(column.title, 10) + ((" ▾" if self.sorting[1] else " ▴") if is_sorted else "")
        if role == Role.TextAlignmentRole:
            return LEFT if column.holds_classes else RIGHT
        return tooltip(column.help) if role == Role.ToolTipRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        place, row = index.column(), self.order[index.row()]
        if role == Role.DisplayRole:
            return self.text(row, place)
        if role not in (Role.EditRole, Role.ToolTipRole):
            return None
        text = self._in_full(row, self.columns[place])
        return tooltip(text) if role == Role.ToolTipRole and text else text

    def ink(self, row: int, place: int) -> Ink:
        column = self.columns[place]
        if place == NUMBER or (place > CLASS and self._outdated):
            return "muted"
        return "danger" if column.holds_classes and column.values[row] != self.dataset.labels[row] else "text"

    def text(self, row: int, place: int) -> str:
        column = self.columns[place]
        full = self._in_full(row, column)
        if column.holds_classes or column.whole or column.words or not full:
            return shortened(full, 14)
        value, decimals = column.values[row], self._decimals[place]
        if value == 0:
            return "0"
        if abs(value) >= 10**MOST_DECIMALS or (decimals or 0) > MOST_DECIMALS:
            return number(
                value, min(max(math.floor(math.log10(abs(value))) + 1 + (decimals or 0), DIGITS), 16)
            )
        return (exactly(round(value, DIGITS)) if decimals is None else f"{value:.{decimals}f}").replace(
            "-", "−"
        )

    def _in_full(self, row: int, column: PointColumn) -> str:
        value = column.values[row]
        if np.isnan(value):
            return ""
        if column.words:
            return column.words[int(value)]
        return self.dataset.classes.get(int(value), "") if column.holds_classes else exactly(value)
