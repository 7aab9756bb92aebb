"""Ticking the features that the model is fitted on."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QListWidget, QListWidgetItem, QWidget

from playground.core.messages import tr
from playground.ui.widgets.basics import button, column, describe, row

Button = QDialogButtonBox.StandardButton


class FeatureChooser(QDialog):
    def __init__(self, parent: QWidget, names: Sequence[str], ticked: Collection[int]) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Features to fit on"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.list, self.buttons = QListWidget(), QDialogButtonBox(Button.Ok | Button.Cancel)
        describe(self.list, self.windowTitle())
        self._items = [QListWidgetItem(name, self.list) for name in names]
        self._tick(ticked)
        every = button(tr("Tick all"), "", lambda: self._tick(range(len(names))))
        none = button(tr("Tick none"), "", lambda: self._tick(()))
        self.setLayout(column(self.list, row(every, none, None, self.buttons), margins=(12, 12)))
        self.list.itemChanged.connect(lambda _: self.buttons.button(Button.Ok).setEnabled(bool(self.ticked)))
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    @property
    def ticked(self) -> list[int]:
        return [index for index, item in enumerate(self._items) if item.checkState() == Qt.CheckState.Checked]

    def _tick(self, columns: Collection[int]) -> None:
        for index, item in enumerate(self._items):
            item.setCheckState(Qt.CheckState.Checked if index in columns else Qt.CheckState.Unchecked)
