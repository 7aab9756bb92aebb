"""The table of points. It uses the document's selection, as Qt's is slow with many scattered rows."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QTableView,
    QWidget,
)

from playground.core.dataset import Dataset
from playground.core.features import is_strip
from playground.core.messages import tr
from playground.explain.columns import PointNumbers
from playground.ui import edits
from playground.ui.points.cells import PADDING, SYMBOL, CellDelegate
from playground.ui.points.rows import CLASS, EDITABLE, NUMBER, PointRows, Y
from playground.ui.store import Store

Key, Modifier, Standard = Qt.Key, Qt.KeyboardModifier, QKeySequence.StandardKey
COMMAND = Modifier.ControlModifier | Modifier.AltModifier | Modifier.MetaModifier
MOVES = (
    Key.Key_Up, Key.Key_Down, Key.Key_Left, Key.Key_Right, Key.Key_Home, Key.Key_End, Key.Key_PageUp,
    Key.Key_PageDown,
)  # fmt: skip
MEASURED_LINES = 20


class PointTable(QTableView):
    began_typing = Signal(str)  # text typed while no editable cell is current
    copy_asked, paste_asked = Signal(), Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self.rows = store, PointRows(self)
        self.cells = CellDelegate(self.rows, self)
        self._anchor = 0  # the line that a range is selected from
        self._chosen: frozenset[int] = frozenset()
        self._widths: dict[str, int] = {}
        self.setModel(self.rows)
        self.setItemDelegate(self.cells)
        self.setAccessibleName(tr("Table of points"))
        self.setSelectionMode(self.SelectionMode.NoSelection)
        triggers = self.EditTrigger
        self.setEditTriggers(triggers.DoubleClicked | triggers.EditKeyPressed | triggers.AnyKeyPressed)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setFrameShape(self.Shape.NoFrame)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setMinimumSectionSize(16)
        header.sectionClicked.connect(self._sort_by)
        self.setObjectName("points")
        store.typing_ends.connect(self._finish_cell)

    def show_points(self, dataset: Dataset, numbers: PointNumbers | None, outdated: bool) -> None:
        current = self._current_id()
        self.rows.show(dataset, numbers, outdated)
        self.setColumnHidden(Y, is_strip(dataset))
        self.show_selection(self._store.document.selection)
        if current is not None and not self._store.document.selection - {current}:
            self._keep_current(current)
        self.fit_columns(steady=self._store.gesture is not None)

    def show_selection(self, selection: frozenset[int]) -> None:
        rows = self.rows
        rows.selected[:] = False
        rows.selected[rows.dataset.rows_of(selection)] = True
        if selection != self._chosen and len(lines := np.flatnonzero(rows.selected[rows.order])):
            self._anchor = int(lines[0])
            self.setCurrentIndex(rows.index(self._anchor, max(self.currentIndex().column(), NUMBER)))
        self._chosen = selection
        self.viewport().update()

    def fit_columns(self, steady: bool = False) -> None:
        """Size the columns to a sample of lines.

        With `steady` they only widen, so they do not jitter in a drag.
        """
        rows, metrics = self.rows, self.fontMetrics()
        if self.verticalHeader().defaultSectionSize() != metrics.height() + 7:
            self.verticalHeader().setDefaultSectionSize(metrics.height() + 7)
        sample = rows.order[:: len(rows.order) // MEASURED_LINES + 1].tolist()
        widths = {}
        for place, column in enumerate(rows.columns):
            known = np.nan_to_num(column.values)
            measured = [*sample, int(known.argmin()), int(known.argmax())] if sample else []
            cells = max((metrics.horizontalAdvance(rows.text(row, place)) for row in measured), default=0)
            title = metrics.horizontalAdvance(rows.headerData(place, Qt.Orientation.Horizontal))
            needed = max(cells + (SYMBOL + PADDING) * (place == CLASS), title) + 2 * PADDING + 1
            widths[column.name] = max(needed, self._widths.get(column.name, 0) * steady)
        self._widths = widths
        spare = max(self.viewport().width() - sum(widths.values()), 0) // (len(widths) - 1)
        for place, width in enumerate(widths.values()):
            self.setColumnWidth(place, width + spare * (place != NUMBER))

    def _current_id(self) -> int | None:
        return self.rows.id_at(self.currentIndex().row()) if self.currentIndex().isValid() else None

    def _keep_current(self, point_id: int) -> None:
        line = self.rows.line_of(point_id)
        if line is not None and line != self.currentIndex().row() and self.state() != self.State.EditingState:
            self.setCurrentIndex(self.currentIndex().siblingAtRow(line))

    def _sort_by(self, place: int) -> None:
        rows = self.rows
        rows.sorting = rows.columns[place].name, place == rows.sorted_column and not rows.sorting[1]
        rows.sort_lines()
        self.setCurrentIndex(rows.index(-1, -1))
        self.fit_columns()
        self.scrollToTop()
        self.horizontalHeader().viewport().update()
        self.viewport().update()

    def _choose(self, ranged: bool = False, toggled: bool = False) -> None:
        line, rows = self.currentIndex().row(), self.rows
        if line < 0:
            return
        self._anchor = self._anchor if ranged else line
        first, last = sorted((self._anchor, line))
        ids = frozenset(rows.dataset.ids[rows.order[first : last + 1]].tolist())
        self._select(self._store.document.selection ^ ids if toggled else ids)

    def _select(self, ids: frozenset[int]) -> None:
        self._chosen = ids
        self._store.amend(lambda document: replace(document, selection=ids))

    def _finish_cell(self) -> None:
        for editor in self.viewport().findChildren(QLineEdit):
            if not editor.isHidden():  # a closed one waits to be deleted
                self.commitData(editor)
                self.closeEditor(editor, QStyledItemDelegate.EndEditHint.NoHint)

    def closeEditor(self, editor: QWidget, hint: QStyledItemDelegate.EndEditHint) -> None:
        if hint in (hint.EditNextItem, hint.EditPreviousItem):  # continue from the point's line after sorting
            line, place = self.rows.line_of(editor.property("point")), self.currentIndex().column()
            super().closeEditor(editor, hint.NoHint)
            self._edit_beside(line or 0, place, 1 if hint == hint.EditNextItem else -1)
            return
        super().closeEditor(editor, hint)
        if hint == hint.SubmitModelCache:  # Enter
            self._keep_current(editor.property("point"))

    def _edit_beside(self, line: int, place: int, step: int) -> None:
        """Tab goes through x, y and the class, and on to the next line."""
        fields = [field for field in EDITABLE if not self.isColumnHidden(field)]
        line, field = divmod(line * len(fields) + fields.index(place) + step, len(fields))
        if (index := self.rows.index(line, fields[field])).isValid():
            self.setCurrentIndex(index)
            self._choose()
            self.edit(index)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_columns(steady=True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index, modifiers = self.indexAt(event.position().toPoint()), event.modifiers()
        super().mousePressEvent(event)
        if not index.isValid():
            self.setCurrentIndex(index)
            self._select(frozenset())
        elif event.button() == Qt.MouseButton.LeftButton:
            self._choose(bool(modifiers & Modifier.ShiftModifier), bool(modifiers & Modifier.ControlModifier))
        elif self.rows.id_at(index.row()) not in self._store.document.selection:
            self._choose()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        line = self.currentIndex().row()
        super().mouseMoveEvent(event)
        if event.buttons() & Qt.MouseButton.LeftButton and self.currentIndex().row() != line:
            self._choose(ranged=True)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and _edits(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, index = event.key(), self.currentIndex()
        if self.state() == self.State.EditingState:  # a key that the cell's editor ignored
            return
        if event.matches(Standard.Copy):
            self.copy_asked.emit()
        elif event.matches(Standard.Paste):
            self.paste_asked.emit()
        elif event.matches(Standard.SelectAll):
            self._select(frozenset(self.rows.dataset.ids.tolist()))
        elif key in (Key.Key_Delete, Key.Key_Backspace):
            edits.delete_selection(self._store)
        elif key in (Key.Key_Return, Key.Key_Enter):
            if index.column() in EDITABLE:
                self.edit(index)
        elif event.text().strip() and event.text().isprintable() and index.column() not in EDITABLE:
            self.began_typing.emit(event.text())
        else:
            super().keyPressEvent(event)
            if key in MOVES and (self.currentIndex().row() != index.row() or not self._chosen):
                self._choose(ranged=bool(event.modifiers() & Modifier.ShiftModifier))


def _edits(event: QKeyEvent) -> bool:
    """Whether the table handles this key itself, overriding the window's shortcuts."""
    if event.key() in MOVES or any(map(event.matches, (Standard.Copy, Standard.Paste, Standard.SelectAll))):
        return True
    is_function_key = Key.Key_F1 <= event.key() <= Key.Key_F35 and event.key() != Key.Key_F2
    return not (event.modifiers() & COMMAND or is_function_key or event.key() == Key.Key_Escape)
