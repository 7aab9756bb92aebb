"""The Data menu."""

from functools import partial

from playground.core.builtin import BUILTINS
from playground.core.generators import GENERATORS
from playground.ui import edits
from playground.ui.commands.actions import Actions


def add_data_menu(actions: Actions) -> None:
    store, add, menu = actions.store, actions.add, actions.menu("&Data")
    for sources in (GENERATORS, BUILTINS):
        for name in sources:
            add(menu, f"data {name}", sources[name].title, partial(edits.choose_data, store, name))
        menu.addSeparator()
    add(
        menu,
        "new sample",
        "&New sample",
        lambda: edits.new_sample(store),
        "N",
        enabled=lambda: store.document.recipe,
    )
    add(
        menu,
        "clear",
        "&Clear",
        lambda: edits.clear(store),
        "Ctrl+Backspace",
        enabled=lambda: len(store.document.dataset),
    )
    add(
        menu,
        "standardize",
        "&Standardise",
        lambda: edits.standardize(store, not store.document.standardize),
        "S",
        checked=lambda: store.document.standardize,
    )
    for name, text in (("best pair", "&Best pair of features"), ("components", "&Principal components")):
        add(
            menu,
            f"show {name}",
            text,
            partial(store.requested.emit, name),
            enabled=lambda: store.document.dataset.table,
        )
