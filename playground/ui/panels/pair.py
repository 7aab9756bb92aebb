"""Which two classes' margins show."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from playground.core.messages import tr
from playground.core.naming import distinct_names
from playground.ui.store import Store
from playground.ui.widgets.basics import combo, label, row, tooltip
from playground.ui.widgets.picture import class_icon

LETTERS = 10


class PairPicker(QWidget):
    """For models that work two classes at a time, where there are more than two. It is under More."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        help = tr("The two classes whose margins and support vectors show.")
        self.boxes = combo(tr("First class of the pair"), help), combo(tr("Second class of the pair"), help)
        self.setLayout(row(label(tr("Margins")), *self.boxes, spacing=5))
        for side, box in enumerate(self.boxes):
            box.activated.connect(lambda _, side=side: self._pick(side))
        store.watch(
            lambda: (self._classes(), self._pair(), store.session.theme),
            lambda _: self._show(),
            in_gestures=False,
        )

    def _classes(self) -> dict[int, str]:
        dataset = self._store.document.dataset
        session = self._store.session
        wanted = session.more or session.lesson or self._store.document.pair
        if not (wanted and self._store.adapter.works_in_pairs) or len(dataset.classes) <= 2:
            return {}
        return {class_id: name for class_id, name in dataset.classes.items() if dataset.class_sizes[class_id]}

    def _pair(self) -> list[int]:
        pair, class_ids = self._store.document.pair, list(self._classes())
        return list(pair) if pair and set(pair) <= set(class_ids) else class_ids[:2]

    def _show(self) -> None:
        classes = self._classes()
        self.setHidden(len(classes) <= 2)
        short = distinct_names(list(classes.values()), LETTERS)
        for box, chosen in zip(self.boxes, self._pair(), strict=False):
            box.clear()
            for index, (class_id, name) in enumerate(classes.items()):
                box.addItem(class_icon(class_id, self._store.session.theme), short[index], class_id)
                box.setItemData(index, tooltip(name), Qt.ItemDataRole.ToolTipRole)
            box.setCurrentIndex(box.findData(chosen))

    def _pick(self, side: int) -> None:
        """Picking the other side's class swaps the two."""
        old, class_id = self._pair(), self.boxes[side].currentData()
        new = [old[side] if kept == class_id else kept for kept in old]
        new[side] = class_id
        self._store.edit(tr("Choose pair"), lambda document: replace(document, pair=(new[0], new[1])))
