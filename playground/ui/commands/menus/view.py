"""The View menu: zoom, layers, views, theme and presenting."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu

from playground.core.document import Document
from playground.core.messages import tr
from playground.engine.views import current_view
from playground.models import ADAPTERS, ALL_LAYERS, COMMON_LAYERS
from playground.render.theme import DARK, LIGHT
from playground.ui import edits
from playground.ui.commands.actions import Actions
from playground.ui.widgets.basics import caption

ZOOM_STEP = 0.7


def add_view_menu(actions: Actions, layers: QMenu) -> None:
    store, menu = actions.store, actions.menu("view", tr("&View"))
    add = partial(actions.add, menu)

    def escape() -> None:
        """Cancel one thing per press, starting with the selection."""
        if store.document.selection:
            store.amend(lambda document: replace(document, selection=frozenset()))
        elif store.chosen_note:
            store.set(chosen_note=None)
        elif store.session.tool == "note":
            store.set(tool="point")
        elif store.session.presenting:
            edits.present(store, False)
        elif has_own_probe():
            store.amend(lambda document: replace(document, probe=None))

    def has_own_probe() -> bool:
        """Whether the user pinned the probe. A lesson's own probe is part of its step."""
        place = store.session.lesson
        return bool(store.document.probe) and not (place and place.scene.probe)

    def can_escape() -> bool:
        document, session = store.document, store.session
        chosen = document.selection or store.chosen_note or has_own_probe()
        return bool(chosen or session.tool == "note" or session.presenting)

    add(
        "mode.learn", tr("&Learn"), partial(edits.learn, store), "Ctrl+K",
        checked=lambda: store.session.learning, help=tr("Short lessons, and problems to practise on."),
    )  # fmt: skip
    add(
        "mode.explore", tr("E&xplore"), partial(edits.explore, store), "Ctrl+Shift+L",
        checked=lambda: not store.session.learning, help=tr("Your own points, with every control."),
    )  # fmt: skip
    menu.addSeparator()
    add("view.fit", tr("&Fit to data"), lambda: store.amend(Document.fitted_to_data), "F", "Ctrl+0")
    add("view.zoom_in", tr("Zoom &in"), lambda: edits.zoom(store, ZOOM_STEP), "+", "=", "Ctrl++")
    add("view.zoom_out", tr("Zoom &out"), lambda: edits.zoom(store, 1 / ZOOM_STEP), "-", "Ctrl+-")
    menu.addSeparator()
    _add_layers(actions, layers)
    _add_views(actions)
    add(
        "view.controls", tr("&Controls on the left"),
        lambda: store.set(left_folded=not store.session.left_folded), "L",
        checked=lambda: not store.session.left_folded,
    )  # fmt: skip
    add(
        "view.explanation", tr("&Explanation on the right"), partial(edits.toggle_view, store), "I",
        checked=lambda: store.document.open_view is not None,
    )  # fmt: skip
    menu.addSeparator()
    add(
        "view.dark", tr("&Dark theme"),
        lambda: store.set(theme=LIGHT if store.session.theme.plain is DARK else DARK), "Ctrl+D",
        checked=lambda: store.session.theme.plain is DARK,
    )  # fmt: skip
    add(
        "view.present", tr("&Present"), lambda: edits.present(store, not store.session.presenting),
        "Ctrl+Shift+P", "F5", "F11", checked=lambda: store.session.presenting,
    )  # fmt: skip
    add(
        "view.escape", tr("Deselect, &stop presenting or remove the probe"), escape, "Esc",
        enabled=can_escape,
    )  # fmt: skip


def _add_layers(actions: Actions, menu: QMenu) -> None:
    store, actions.menus["view.layers"] = actions.store, menu
    actions.menus["view"].addMenu(menu)
    menu.setToolTipsVisible(True)

    def offered(name: str) -> bool:
        document = store.document
        if name == "best":
            return document.recipe is not None
        if name == "confidence":
            fits = [
                r.outcome.fit for r in store.session.results[: len(document.panes)] if r and r.outcome.fit
            ]
            return not fits or any(fit.adapter.has_confidence(fit) for fit in fits)
        return any(layer.name == name for layer in COMMON_LAYERS) or any(
            layer.name == name and layer.applies(pane.params) and layer.suits(document.dataset)
            for pane in document.panes
            for layer in ADAPTERS[pane.model].layers
        )

    def add(name: str) -> None:
        layer = ALL_LAYERS[name]
        actions.add(
            menu,
            f"overlay.{name}",
            layer.label,
            lambda: edits.show_layer(store, name, name not in store.document.layers),
            checked=lambda: name in store.document.layers,
            visible=partial(offered, name),
            help=layer.help,
        )

    for name in ALL_LAYERS:
        add(name)


def _add_views(actions: Actions) -> None:
    store, menu = actions.store, actions.menu("view.questions", tr("&Questions"), actions.menus["view"])

    def fill() -> None:
        menu.clear()
        chosen = current_view(store.document)
        for view in store.adapter.views_for(store.document.dataset):
            entry = menu.addAction(caption(view.title), partial(edits.open_view, store, view.name))
            entry.setCheckable(True)
            entry.setChecked(view is chosen)

    menu.aboutToShow.connect(fill)
    fill()
