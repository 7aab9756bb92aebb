"""For a model of more features than the plane shows: where the others stand."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from playground.core.document import Document
from playground.core.geometry import FARTHEST
from playground.core.messages import tr
from playground.core.params import Number
from playground.ui.store import Store
from playground.ui.widgets.basics import button, column, combo, label, row
from playground.ui.widgets.controls import NumberControl


class _Place(Number):
    def show(self, value: float) -> str:
        """A value of the data needs more digits than a setting does."""
        return f"{value:.12g}" if abs(value) >= 1e4 else f"{value:.5g}"


PLACE = _Place(
    "slice", tr("the slice"), tr("Move the slice along this feature. The model stays the same."), 0.0,
    low=0.0, high=1.0, accepts=(-FARTHEST, FARTHEST),
)  # fmt: skip


class SlicePanel(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.feature = combo(tr("Feature to move along"), tr("A feature that is not on the plane."))
        self.place = NumberControl(store, PLACE, self._move)
        self.place.name.hide()
        self.word = combo(tr("The slice’s word"), PLACE.help)
        self.word.activated.connect(
            lambda code: store.edit(tr("Move the slice"), lambda doc: self._move(doc, code))
        )
        help = tr("Put every feature that is not on the plane back at its median, or its commonest word.")
        self.medians = button(tr("Medians"), help, self._reset, "segment")
        self.setLayout(
            column(row(label(tr("Slice")), self.feature, self.medians), self.place, self.word, spacing=5)
        )
        self.feature.activated.connect(lambda _: self._show_place())
        store.watch(self._others, self._show_features, in_gestures=False)
        store.watch(lambda: store.document.dataset, lambda _: self._show_place(), in_gestures=False)
        store.watch(lambda: store.document.slice_at, lambda _: self._show_place())

    def _others(self) -> dict[int, str]:
        """By their place among the model's features."""
        dataset = self._store.document.dataset
        axes = dataset.table.axes if dataset.table and dataset.fitted else (0, 1)
        return {index: name for index, name in enumerate(dataset.feature_names) if index not in axes}

    def _show_features(self, others: dict[int, str]) -> None:
        self.setHidden(not others)
        chosen = self.feature.currentText()
        self.feature.clear()
        for index, name in others.items():
            self.feature.addItem(name, index)
        self.feature.setCurrentIndex(max(self.feature.findText(chosen), 0))
        self._show_place()

    def _show_place(self) -> None:
        document, index = self._store.document, self.feature.currentData()
        on = document.dataset.slice(document.slice_at)
        if on is None or index not in self._others():
            return
        values, value = document.dataset.values[:, index], float(on.through[index])
        low, high = (float(values.min()), float(values.max())) if len(values) else (value, value)
        room = 0.0 if low < high else max(abs(low), 1.0)
        self.place.display(replace(PLACE, low=low - room, high=high + room), value)
        words = document.dataset.words.get(index, ())
        self.place.setHidden(bool(words))
        self.word.setVisible(bool(words))
        self.word.clear()
        self.word.addItems(words)
        self.word.setCurrentIndex(int(value) if words else -1)
        self.medians.setEnabled(bool(document.slice_at))

    def _move(self, document: Document, value: float) -> Document:
        index = self.feature.currentData()
        return (
            document.with_slice({document.dataset.fitted[index]: value})
            if index in self._others()
            else document
        )

    def _reset(self) -> None:
        self._store.edit(
            tr("Slice at the medians"), lambda document: replace(document, scrubbed=(), selection=frozenset())
        )
