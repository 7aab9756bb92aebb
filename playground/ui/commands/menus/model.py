"""The Model menu."""

from functools import partial

from playground.families import FAMILIES
from playground.ui import edits
from playground.ui.commands.actions import Actions
from playground.ui.commands.player import Player


def add_model_menu(actions: Actions) -> None:
    store, add, menu = actions.store, actions.add, actions.menu("&Model")
    for number, (name, family) in enumerate(FAMILIES.items(), start=1):
        chosen = partial(lambda name: store.document.pane.model == name, name)
        add(
            menu,
            f"model {name}",
            family.title,
            partial(edits.choose_model, store, name),
            f"Ctrl+{number}",
            checked=chosen,
        )
    menu.addSeparator()
    add(
        menu,
        "play",
        "&Play the last slider",
        Player(store).toggle,
        "Ctrl+P",
        checked=lambda: store.session.playing,
    )
    add(menu, "cancel", "&Cancel fitting", lambda: store.requested.emit("stop fitting"), "Ctrl+.")
