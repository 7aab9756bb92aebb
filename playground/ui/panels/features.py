"""For a wide table: which plane to show, which features to fit on, and where the slice lies."""

from collections.abc import Callable, Collection

from PySide6.QtWidgets import QWidget

from algorithms.slices import UNUSED
from playground.core import features
from playground.core.dataset import Dataset
from playground.core.messages import tr, trn
from playground.core.projection import ColumnPair, Components, FeatureTable
from playground.engine import documents
from playground.ui import edits
from playground.ui.dialogs.features import FeatureChooser
from playground.ui.panels.slice import SlicePanel
from playground.ui.store import Store
from playground.ui.widgets.basics import button, column, combo, label, row

PLANE, ALL, SOME = range(3)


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
        self.fit_on = combo(
            tr("Fit on"),
            tr("The features that the model learns from. With more than two, the plane is a slice."),
        )
        self.fit_on.activated.connect(self._choose_fitted)
        self.slice = SlicePanel(store)
        fit_on = row(label(tr("Fit on")), self.fit_on)
        self.setLayout(column(*rows, row(best, self._pca), fit_on, self.slice, spacing=5))
        for axis, box in enumerate(self.axes):
            box.setPlaceholderText(tr("component {number}", number=axis + 1))
            box.activated.connect(lambda index, axis=axis: self._pick(axis, index))
        store.watch_beside(lambda: store.document.dataset.table, self._show_table)

    def best_pair(self) -> None:
        self._switch(tr("Best pair"), features.on_best_pair)

    def use_all(self) -> None:
        self._choose_fitted(ALL)

    def offers_components(self) -> bool:
        """A slice runs along features, so only a model of the plane can be shown on components."""
        table = self._store.document.dataset.table
        return bool(table and not table.fitted and len(table.names) - len(table.words) > 1)

    def components(self) -> None:
        self._show_table(self._store.document.dataset.table)
        self._switch(tr("Principal components"), features.on_components)

    def _show_table(self, table: FeatureTable | None) -> None:
        self.setHidden(table is None or len(table.names) == 1)
        if table is None:
            return
        everything, some = len(table.fitted) == len(table.names), 0 < len(table.fitted) < len(table.names)
        some &= not (
            self._store.document.dataset.bands and len(table.fitted) == 2 and UNUSED not in table.axes
        )
        self.fit_on.clear()
        self.fit_on.addItems(
            [
                tr("the two on the plane"),
                trn("{n:,} feature", "all {n:,} features", len(table.names)),
                features.features_used(self._store.document.dataset) + "…" if some else tr("some features…"),
            ]
        )
        self.fit_on.setCurrentIndex(SOME if some else ALL if everything else PLANE)
        self._pca.setEnabled(self.offers_components())
        plane = table.plane
        chosen = (plane.x, plane.y) if isinstance(plane, ColumnPair) else (-1, -1)
        self._pca.setChecked(isinstance(plane, Components))
        for box, index in zip(self.axes, chosen, strict=True):
            box.clear()
            box.addItems(table.names)
            box.setCurrentIndex(index)

    def _choose_fitted(self, choice: int) -> None:
        table = self._store.document.dataset.table
        if table is None:
            return
        if choice == SOME:
            shown = [box.currentIndex() for box in self.axes]
            chooser = FeatureChooser(self, table.names, table.fitted or shown)
            chooser.accepted.connect(lambda: self._fit_on(chooser.ticked))
            chooser.open()
        else:
            self._fit_on(range(len(table.names)) if choice == ALL else ())
        self._show_table(self._store.document.dataset.table)

    def _fit_on(self, columns: Collection[int]) -> None:
        before = self._store.document
        self._store.edit(tr("Choose features"), lambda document: documents.with_features(document, columns))
        if self._store.document is not before:
            self._greet()

    def _greet(self) -> None:
        table = self._store.document.dataset.table
        hidden = len(table.hidden_rows) if table else 0
        news = trn(
            "{n:,} row lacks a value of these features, and is left out.",
            "{n:,} rows lack a value of these features, and are left out.",
            hidden,
        )
        edits.greet_data(self._store, news if hidden else "")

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
            self._greet()

        if before.table:
            self._queue.run(lambda: project(before), show)
