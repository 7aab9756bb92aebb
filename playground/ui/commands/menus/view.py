"""The View menu: zoom, overlays, Inside views, theme and presenting."""

from dataclasses import replace
from functools import partial

from playground.core.document import Document
from playground.core.inspector import Inspector
from playground.engine.inside import open_inspector
from playground.families import ALL_OVERLAYS, COMMON_OVERLAYS
from playground.render.theme import DARK, LIGHT
from playground.ui import edits
from playground.ui.commands.actions import Actions

ZOOM_STEP = 0.7


def add_view_menu(actions: Actions) -> None:
    store, add, menu = actions.store, actions.add, actions.menu("&View")

    def toggle(flag: str) -> None:
        store.set(**{flag: not getattr(store.session, flag)})

    add(
        menu,
        "fit",
        "&Fit to data",
        lambda: store.amend(Document.fitted_to_data),
        "F",
        "Ctrl+0",
        picture="fit",
    )
    add(menu, "zoom in", "Zoom &in", lambda: edits.zoom(store, ZOOM_STEP), "+", "=", "Ctrl++")
    add(menu, "zoom out", "Zoom &out", lambda: edits.zoom(store, 1 / ZOOM_STEP), "-", "Ctrl+-")
    menu.addSeparator()
    _add_overlays(actions)
    _add_inside_views(actions)
    add(
        menu,
        "enlarge",
        "&Enlarge the Inside view",
        partial(toggle, "enlarged"),
        "I",
        checked=lambda: store.session.enlarged,
    )
    add(
        menu,
        "unpin probe",
        "&Remove the probe",
        lambda: store.amend(lambda document: replace(document, probe=None)),
        enabled=lambda: store.document.probe,
    )
    menu.addSeparator()
    add(
        menu,
        "dark",
        "&Dark theme",
        lambda: store.set(theme=LIGHT if store.session.theme is DARK else DARK),
        "Ctrl+D",
        checked=lambda: store.session.theme is DARK,
    )
    add(
        menu,
        "present",
        "&Present",
        partial(toggle, "presenting"),
        "F5",
        "F11",
        checked=lambda: store.session.presenting,
        picture="present",
    )
    add(
        menu,
        "stop presenting",
        "&Stop presenting",
        lambda: store.set(presenting=False),
        "Esc",
        enabled=lambda: store.session.presenting,
    )


def _add_overlays(actions: Actions) -> None:
    store, menu = actions.store, actions.menu("S&how", actions.menus["View"])

    def add(name: str) -> None:
        overlay = ALL_OVERLAYS[name]
        actions.add(
            menu,
            f"overlay {name}",
            overlay.label,
            lambda: edits.show_overlay(store, name, name not in store.document.overlays),
            checked=lambda: name in store.document.overlays,
            visible=lambda: overlay in COMMON_OVERLAYS or overlay in store.family.overlays,
        )

    for name in ALL_OVERLAYS:
        add(name)


def _add_inside_views(actions: Actions) -> None:
    store, menu = actions.store, actions.menu("I&nside", actions.menus["View"])

    def fill() -> None:
        menu.clear()
        chosen = open_inspector(store.document)
        views: list[Inspector | None] = [*store.family.inspectors, None]
        for view in views:
            entry = menu.addAction(
                view.title if view else "None", partial(edits.open_inside, store, view.name if view else None)
            )
            entry.setCheckable(True)
            entry.setChecked(view is chosen)

    menu.aboutToShow.connect(fill)
    fill()
