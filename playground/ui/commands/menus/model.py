"""The Model menu."""

from functools import partial

from playground.core.messages import tr
from playground.families import FAMILIES
from playground.ui import edits
from playground.ui.canvas.stage import Stage
from playground.ui.commands.actions import Actions
from playground.ui.commands.player import Player


def add_model_menu(actions: Actions, stage: Stage) -> None:
    store, add, menu = actions.store, actions.add, actions.menu("model", tr("&Model"))

    def cancel() -> None:
        stage.cancel_fits()
        actions.tasks.cancel()

    for number, (name, family) in enumerate(FAMILIES.items(), start=1):
        chosen = partial(lambda name: store.document.pane.model == name, name)
        add(
            menu,
            f"model.choose.{name}",
            family.title,
            partial(edits.choose_model, store, name),
            f"Ctrl+{number}",
            checked=chosen,
        )
    menu.addSeparator()
    add(
        menu,
        "model.play",
        tr("&Play the last slider"),
        Player(store).toggle,
        "Ctrl+P",
        checked=lambda: store.session.playing,
    )
    add(menu, "model.cancel", tr("&Cancel fitting"), cancel, "Ctrl+.")
