"""For tables of more than two features: which plane to show."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from playground.core import features
from playground.core.dataset import Dataset
from playground.core.messages import tr, trn
from playground.core.projection import ColumnPair, Components, FeatureTable
from playground.engine import documents
from playground.ui import edits
from playground.ui.store import Store
from playground.ui.widgets.basics import button, column, combo, label, row


class FeaturesPanel(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self._queue = store, store.workers.queue()
        self.axes = (
            combo(tr("x feature"), tr("The feature along x.")),
            combo(tr("y feature"), tr("The feature along y.")),
        )
        best = button(
            tr("Best pair"), tr("Show the two features that best tell the classes apart."), self.best_pair
        )
        help = tr(
            "Project the standardised features on their first two principal components. "
            "Each axis names its share of the variance."
        )
        self._pca = button(tr("PCA"), help, self.components)
        self._pca.setCheckable(True)
        rows = (row(label(name), box) for name, box in zip("xy", self.axes, strict=True))
        self.setLayout(column(*rows, row(best, self._pca), spacing=5))
        for axis, box in enumerate(self.axes):
            box.setPlaceholderText(tr("component {number}", number=axis + 1))
            box.activated.connect(lambda index, axis=axis: self._pick(axis, index))
        store.watch_beside(lambda: store.document.dataset.table, self._show_table)

    def best_pair(self) -> None:
        self._switch(tr("Best pair"), features.on_best_pair)

    def components(self) -> None:
        self._show_table(self._store.document.dataset.table)
        self._switch(tr("Principal components"), features.on_components)

    def _show_table(self, table: FeatureTable | None) -> None:
        self.setHidden(table is None)
        if table is None:
            return
        plane = table.plane
        chosen = (plane.x, plane.y) if isinstance(plane, ColumnPair) else (-1, -1)
        self._pca.setChecked(isinstance(plane, Components))
        for box, index in zip(self.axes, chosen, strict=True):
            box.clear()
            box.addItems(table.names)
            box.setCurrentIndex(index)

    def _pick(self, axis: int, index: int) -> None:
        """Picking the other axis's feature swaps the two."""
        table = self._store.document.dataset.table
        if table is None:
            return
        old = [table.plane.x, table.plane.y] if isinstance(table.plane, ColumnPair) else [0, 1]
        new = [old[axis] if feature == index else feature for feature in old]
        new[axis] = index
        self._switch(tr("Change features"), lambda dataset: features.on_pair(dataset, ColumnPair(*new)))

    def _switch(self, name: str, project: Callable[[Dataset], Dataset]) -> None:
        store, before = self._store, self._store.document.dataset

        def show(dataset: Dataset) -> None:
            if store.document.dataset is not before:
                self._switch(name, project)  # the points were edited meanwhile, and the edit must survive
                return
            store.edit(name, lambda document: documents.with_plane(document, dataset))
            hidden = len(dataset.table.hidden_rows) if dataset.table else 0
            edits.greet_data(
                store,
                trn(
                    "{n:,} row lacks a value on this plane, and is not shown.",
                    "{n:,} rows lack a value on this plane, and are not shown.",
                    hidden,
                )
                if hidden
                else "",
            )

        if before.table:
            self._queue.run(lambda: project(before), show)
