"""The Show panel: a switch for each overlay that applies, and the pair of classes."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from playground.families import ALL_OVERLAYS, COMMON_OVERLAYS
from playground.ui import edits
from playground.ui.store import Store
from playground.ui.widgets.basics import column, combo, describe, heading, label, row
from playground.ui.widgets.picture import class_icon


class OverlaysPanel(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._grid = QGridLayout()
        self._grid.setSpacing(4)
        self.switches: dict[str, QCheckBox] = {}
        for name, overlay in ALL_OVERLAYS.items():
            self.switches[name] = switch = QCheckBox(overlay.label, self)
            describe(switch, overlay.label, overlay.help)
            switch.clicked.connect(lambda shown, name=name: edits.show_overlay(store, name, shown))
            store.watch(
                partial(lambda name: name in store.document.overlays, name),
                switch.setChecked,
                in_gestures=False,
            )
        self.setLayout(column(heading("Show"), self._grid, spacing=5))
        store.watch(lambda: store.family, lambda _: self._arrange())

    def _arrange(self) -> None:
        names = [overlay.name for overlay in (*COMMON_OVERLAYS, *self._store.family.overlays)]
        for name, switch in self.switches.items():
            self._grid.removeWidget(switch)
            switch.setVisible(name in names)
        for place, name in enumerate(names):
            self._grid.addWidget(self.switches[name], *divmod(place, 2))


class PairPicker(QWidget):
    """For models that work two classes at a time, where there are more than two."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        help = "The two classes whose margins and support vectors show."
        self.boxes = combo("First class of the pair", help), combo("Second class of the pair", help)
        self.setLayout(row(label("Margins of"), self.boxes[0], label("vs"), self.boxes[1], spacing=5))
        for side, box in enumerate(self.boxes):
            box.activated.connect(lambda _, side=side: self._pick(side))
        store.watch(
            lambda: (self._classes(), self._pair(), store.session.theme),
            lambda _: self._show(),
            in_gestures=False,
        )

    def _classes(self) -> dict[int, str]:
        dataset = self._store.document.dataset
        if not self._store.family.works_in_pairs or len(dataset.classes) <= 2:
            return {}
        return {slot: name for slot, name in dataset.classes.items() if dataset.class_sizes[slot]}

    def _pair(self) -> list[int]:
        pair, slots = self._store.document.pair, list(self._classes())
        return list(pair) if pair and set(pair) <= set(slots) else slots[:2]

    def _show(self) -> None:
        classes = self._classes()
        self.setHidden(len(classes) <= 2)
        for box, chosen in zip(self.boxes, self._pair(), strict=False):
            box.clear()
            for slot, name in classes.items():
                box.addItem(class_icon(slot, self._store.session.theme), name, slot)
            box.setCurrentIndex(box.findData(chosen))

    def _pick(self, side: int) -> None:
        """Picking the other side's class swaps the two."""
        old, slot = self._pair(), self.boxes[side].currentData()
        new = [old[side] if kept == slot else kept for kept in old]
        new[side] = slot
        self._store.edit("Choose pair", lambda document: replace(document, pair=(new[0], new[1])))
