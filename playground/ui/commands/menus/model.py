"""The Model menu."""

from functools import partial

from playground.core.messages import tr
from playground.explain.beat import BY_HAND
from playground.external.adapter import is_unavailable
from playground.models import ADAPTERS, BUILT_IN
from playground.ui import edits
from playground.ui.canvas.stage import Stage
from playground.ui.commands.actions import Actions
from playground.ui.commands.player import Player
from playground.ui.panels.model import ModelPanel
from playground.ui.widgets.basics import caption


def add_model_menu(actions: Actions, stage: Stage, chooser: ModelPanel) -> None:
    store, add, menu = actions.store, actions.add, actions.menu("model", tr("&Model"))

    def cancel() -> None:
        stage.cancel_fits()
        actions.tasks.cancel()

    def can_build() -> bool:
        return any(view.name == BY_HAND for view in store.adapter.views_for(store.document.dataset))

    def listed(name: str) -> bool:
        """Whether the menu lists a model. An unavailable one shows only while the document uses it."""
        return name in ADAPTERS and (name in store.document.models or not is_unavailable(ADAPTERS[name]))

    def offer(_: object) -> None:
        for number, (name, adapter) in enumerate(ADAPTERS.items(), start=1):
            if f"model.choose.{name}" in store.commands:
                continue
            action = add(
                others if name not in BUILT_IN else menu,
                f"model.choose.{name}",
                caption(adapter.title),
                partial(edits.choose_model, store, name),
                *([f"Ctrl+{number}"] if name in BUILT_IN else []),
                checked=partial(lambda name: store.document.pane.model == name, name),
                visible=partial(listed, name),
            )
            if name not in BUILT_IN:
                others.insertAction(end_of_models, action)

    others = actions.menus["model.others"] = chooser.others_menu
    end_of_models = others.addSeparator()
    store.watch(lambda: tuple(ADAPTERS), offer, in_gestures=False)
    menu.addMenu(others)
    menu.addSeparator()
    add(
        menu,
        "model.build",
        tr("&Build one by hand"),
        partial(edits.open_view, store, BY_HAND),
        enabled=can_build,
    )
    add(
        menu,
        "model.play",
        tr("&Play the last slider"),
        Player(store).toggle,
        "Ctrl+P",
        checked=lambda: store.session.playing,
    )
    add(menu, "model.cancel", tr("&Cancel fitting"), cancel, "Ctrl+.")
