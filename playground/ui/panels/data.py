"""The Data panel: one button that names the data, and under it a drawer of data sets and their settings."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QToolButton, QWidget

from playground.core.builtin import BUILTINS
from playground.core.document import TEST_SHARE, Document
from playground.core.generators import GENERATORS, NOISE, SIZE, Recipe
from playground.core.messages import tr
from playground.core.text import shortened
from playground.engine import documents
from playground.render.theme import Theme
from playground.ui import edits
from playground.ui.panels.features import FeaturesPanel
from playground.ui.store import Store
from playground.ui.style import icon
from playground.ui.widgets.basics import button, caption, column, describe, holding, label, row
from playground.ui.widgets.controls import NumberControl
from playground.ui.widgets.picture import thumbnail

THUMBNAIL = 54
FACE = 30  # the thumbnail on the button
COLUMNS = 4
STANDARDIZE_HELP = tr("Give both axes unit variance for the model; the plot keeps the data's units.")


class DataPanel(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.thumbnails: dict[str, QToolButton] = {}
        self._painted_in: dict[str, Theme] = {}
        self._gallery = QGridLayout()
        self._gallery.setSpacing(1)
        for name, generator in GENERATORS.items():
            self._add_thumbnail(name, generator.title, generator.title)
        for name, builtin in BUILTINS.items():
            self._add_thumbnail(name, builtin.title, builtin.credit)
        self._add_thumbnail(
            "", tr("Open a file"), tr("Open a table or a saved file. You can also drop or paste one.")
        )

        self._credit = label(style="credit", wrap=True)
        self.opener = button(
            tr("Data"), tr("Choose other data, or change its size and noise."), self._toggle, "data"
        )
        self.opener.setIconSize(QSize(FACE, FACE))
        self._chevron = label()
        self.opener.setLayout(row(None, self._chevron, margins=(8, 0)))
        self.size_control = NumberControl(store, SIZE, partial(self._with_recipe_field, "size"))
        self.noise_control = NumberControl(store, NOISE, partial(self._with_recipe_field, "noise"))
        self.test_control = NumberControl(store, TEST_SHARE, Document.with_test_percent)
        self._new = button(
            tr("New sample"), tr("Draw other points from the same pattern."), lambda: edits.new_sample(store)
        )
        self._clear = button(
            tr("Clear"), tr("Remove every point, on screen or off."), lambda: edits.clear(store)
        )
        self._standardize = QCheckBox(tr("Standardise"))
        describe(self._standardize, tr("Standardise"), STANDARDIZE_HELP)
        self._standardize.clicked.connect(lambda on: edits.standardize(store, on))
        self.drawer = holding(
            column(
                self._gallery,
                self._credit,
                self.size_control,
                self.noise_control,
                self.test_control,
                row(self._new, self._clear),
                self._standardize,
                spacing=5,
            )
        )
        self.drawer.hide()
        self.features = FeaturesPanel(store)
        self.setLayout(column(self.opener, self.drawer, self.features, spacing=5))
        store.watch(
            lambda: (
                store.document.recipe,
                store.document.builtin,
                store.document.standardize,
                store.work,
                store.session.theme,
            ),
            lambda _: self._show_source(),
        )
        store.watch_beside(lambda: store.document.standardize, self._standardize.setChecked)
        store.watch_beside(lambda: len(store.document.dataset) > 0, self._clear.setEnabled)
        store.watch(lambda: store.document.test_percent, partial(self.test_control.display, TEST_SHARE))
        store.watch_beside(lambda: len(store.document.dataset) > 0, self.test_control.setVisible)

    def _add_thumbnail(self, name: str, title: str, help: str) -> None:
        tile = QToolButton()
        tile.setObjectName("thumbnail")
        tile.setCheckable(True)
        tile.setIconSize(QSize(THUMBNAIL, THUMBNAIL) if name else QSize(22, 22))
        tile.setFixedSize(THUMBNAIL + 5, THUMBNAIL + 5)
        tile.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        describe(tile, title, help if help == title or not name else f"{title}: {help}")
        tile.clicked.connect(lambda: self._pick(name))
        self._gallery.addWidget(tile, *divmod(len(self.thumbnails), COLUMNS))
        self.thumbnails[name] = tile

    def _toggle(self) -> None:
        self.drawer.setVisible(self.drawer.isHidden())
        self._show_source()

    def _pick(self, name: str) -> None:
        if name:
            edits.choose_data(self._store, name)
        else:
            self._store.request("file.open")
        self._show_source()

    def _paint_thumbnail(self, name: str) -> None:
        """When it is first seen, which spares the launch."""
        theme = self._store.session.theme.plain
        if self._painted_in.get(name) is theme:
            return
        self._painted_in[name] = theme
        if name:
            source = BUILTINS.get(name) or Recipe(name, 130, 0.14)
            self.thumbnails[name].setIcon(thumbnail(source.dataset(), THUMBNAIL, theme))
        else:
            self.thumbnails[name].setIcon(icon("open", theme))

    def _show_source(self) -> None:
        recipe, builtin = self._store.document.recipe, self._store.document.builtin
        chosen = recipe.name if recipe else builtin
        for name, tile in self.thumbnails.items():
            tile.setChecked(name == chosen)
            if name == (chosen or "") or not self.drawer.isHidden():
                self._paint_thumbnail(name)
        source = self._store.work.source or self._store.work.path
        name = (
            self.thumbnails[chosen].accessibleName()
            if chosen
            else shortened(source.name, 20)
            if source
            else tr("Your own points")
        )
        if self._store.document.standardize:
            name = tr("{data}, standardised", data=name)
        self.opener.setText(caption(name))
        self.opener.setIcon(self.thumbnails[chosen or ""].icon())
        self._chevron.setPixmap(
            icon("right" if self.drawer.isHidden() else "down", self._store.session.theme).pixmap(14)
        )
        self._credit.setText(BUILTINS[builtin].credit if builtin else "")
        self._credit.setVisible(bool(builtin))
        for widget in (self.size_control, self.noise_control, self._new):
            widget.setVisible(bool(recipe))
        if recipe:
            self.size_control.display(SIZE, recipe.size)
            self.noise_control.display(NOISE, recipe.noise)

    def _with_recipe_field(self, field: str, document: Document, value: Any) -> Document:
        if document.recipe is None:
            return document
        edits.warn_of_resampling(self._store)
        return documents.resampled(document, replace(document.recipe, **{field: value})).fitted_to_data()
