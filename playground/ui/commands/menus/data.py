"""The Data menu."""

from functools import partial

from playground.core.builtin import BUILTINS
from playground.core.generators import GENERATORS
from playground.core.messages import tr
from playground.engine.views import POINTS_TAB
from playground.ui import edits
from playground.ui.commands.actions import Actions
from playground.ui.panels.features import FeaturesPanel
from playground.ui.points.panel import PointsPanel


def _type_points(actions: Actions) -> None:
    edits.open_view(actions.store, POINTS_TAB)
    for panel in actions.window.findChildren(PointsPanel):
        panel.setFocus()


def add_data_menu(actions: Actions, features: FeaturesPanel) -> None:
    store, add, menu = actions.store, actions.add, actions.menu("data", tr("&Data"))
    for sources in (GENERATORS, BUILTINS):
        for name in sources:
            add(menu, f"data.load.{name}", sources[name].title, partial(edits.choose_data, store, name))
        menu.addSeparator()
    add(
        menu,
        "data.resample",
        tr("&New sample"),
        lambda: edits.new_sample(store),
        "N",
        enabled=lambda: store.document.recipe,
    )
    add(
        menu,
        "data.clear",
        tr("&Clear"),
        lambda: edits.clear(store),
        enabled=lambda: len(store.document.dataset),
    )
    add(
        menu,
        "data.standardize",
        tr("&Standardise"),
        lambda: edits.standardize(store, not store.document.standardize),
        "S",
        checked=lambda: store.document.standardize,
    )
    add(menu, "data.points", tr("&Type points"), partial(_type_points, actions), "Ctrl+T")
    for_tables = partial(
        add, menu, enabled=lambda: (table := store.document.dataset.table) and len(table.names) > 1
    )
    for_tables("data.all_features", tr("Use &all features"), features.use_all)
    for_tables("data.best_pair", tr("&Best pair of features"), features.best_pair)
    for_tables(
        "data.components",
        tr("&Principal components"),
        features.components,
        enabled=features.offers_components,
    )
