"""Painting and editing a cell of the Points table."""

from functools import cache

import numpy as np
from PySide6.QtCore import QAbstractItemModel, QRect, Qt, Signal
from PySide6.QtGui import QIcon, QPainter
from PySide6.QtWidgets import QLineEdit, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from playground.core.geometry import Box
from playground.core.marks import Points
from playground.render.theme import Theme
from playground.ui.points.rows import CLASS, LEFT, RIGHT, Index, PointRows
from playground.ui.widgets.basics import TextBox
from playground.ui.widgets.picture import icon_of

EDITOR_LETTERS = 22
PADDING, SYMBOL = 4, 12
FOCUSED = QStyle.StateFlag.State_HasFocus


@cache
def _symbol(class_id: int, is_test: bool, theme: Theme) -> QIcon:
    return icon_of([Points(np.zeros((1, 2)), class_id, 9, hollow=is_test)], Box(-1, 1, -1, 1), 12, theme)


class CellDelegate(QStyledItemDelegate):
    """Paints and edits cells. An editor is tied to a point's id, since a new fit may re-sort the lines."""

    typed = Signal(int, int, str)  # the point's id, the column and the text

    def __init__(self, rows: PointRows, parent: QWidget) -> None:
        super().__init__(parent)
        self._rows = rows

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        """Paint a cell directly. Qt's default would call into Python seven times per cell."""
        rows, place, cell = self._rows, index.column(), option.rect
        row, theme = int(rows.order[index.row()]), rows.theme
        if rows.selected[row]:
            painter.fillRect(cell, theme.colour("own", 0.2))
        if option.state & FOCUSED:
            painter.setPen(theme.colour("accent"))
            painter.drawRect(cell.adjusted(0, 0, -1, -1))
        room = cell.adjusted(PADDING, 0, -PADDING, 0)
        if place == CLASS:
            symbol = _symbol(int(rows.dataset.labels[row]), bool(rows.dataset.is_test[row]), theme)
            symbol.paint(painter, room.left(), room.top(), SYMBOL, room.height())
            room.adjust(SYMBOL + PADDING, 0, 0, 0)
        text = option.fontMetrics.elidedText(
            rows.text(row, place), Qt.TextElideMode.ElideRight, room.width() + 2
        )
        painter.setPen(theme.colour(rows.ink(row, place)))
        painter.drawText(room, LEFT if rows.columns[place].holds_classes else RIGHT, text)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = TextBox(parent)
        editor.setAccessibleName(self._rows.columns[index.column()].title)
        editor.setProperty("point", self._rows.id_at(index.row()))
        return editor

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        """Widen the editor to show every digit."""
        place, text = QRect(option.rect), str(index.data(Qt.ItemDataRole.EditRole))[:EDITOR_LETTERS]
        place.setWidth(max(place.width(), editor.fontMetrics().horizontalAdvance(text + "0000")))
        editor.setGeometry(place)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QLineEdit)
        if editor.isModified():
            editor.setModified(False)
            self.typed.emit(editor.property("point"), index.column(), editor.text())
