"""The Edit, Data, Model, Compare and View menus."""

from dataclasses import replace
from functools import partial

from playground.core.builtin import BUILTINS
from playground.core.document import MAX_PANES, Document
from playground.core.generators import GENERATORS
from playground.core.history import Step
from playground.core.inspector import Inspector
from playground.core.params import Number
from playground.engine.inside import open_inspector
from playground.families import ALL_OVERLAYS, COMMON_OVERLAYS, FAMILIES, documents
from playground.render.theme import DARK, LIGHT
from playground.ui import edits
from playground.ui.canvas.tools import TOOLS
from playground.ui.commands.actions import Actions
from playground.ui.commands.player import Player
from playground.ui.dialogs.questions import ask_text

ZOOM_STEP = 0.7


def add_edit_menu(actions: Actions) -> None:
    store, add, menu = actions.store, actions.add, actions.menu("&Edit")

    def name_step(verb: str, steps: list[Step]) -> None:
        actions[verb.lower()].setText(
            f"&{verb} {steps[0].name[0].lower()}{steps[0].name[1:]}" if steps else f"&{verb}"
        )

    add(menu, "undo", "&Undo", store.undo, "Ctrl+Z", picture="undo")
    store.watch(lambda: bool(store.work.history.done or store.gesture), actions["undo"].setEnabled)
    add(
        menu,
        "redo",
        "&Redo",
        store.redo,
        "Ctrl+Shift+Z",
        "Ctrl+Y",
        enabled=lambda: store.work.history.undone,
        picture="redo",
    )
    store.watch(lambda: store.work.history.done[-1:], partial(name_step, "Undo"))
    store.watch(lambda: store.work.history.undone[-1:], partial(name_step, "Redo"))
    menu.addSeparator()
    for name, tool in TOOLS.items():
        chosen = partial(lambda name: store.session.tool == name, name)
        action = add(
            menu,
            name,
            f"{tool.label} tool",
            partial(store.set, tool=name),
            tool.key,
            checked=chosen,
            picture=name,
        )
        action.setIconText(tool.label)
    menu.addSeparator()
    _add_class_commands(actions)


def _add_class_commands(actions: Actions) -> None:
    store, add, menu = actions.store, actions.add, actions.menus["Edit"]

    def slots() -> list[int]:
        return list(store.document.dataset.classes)

    def rename() -> None:
        slot = store.active_class

        def renamed(name: str) -> None:
            store.edit(
                "Rename class", lambda doc: replace(doc, dataset=doc.dataset.renaming_class(slot, name))
            )

        ask_text(actions.window, "Rename class", "New name", store.document.dataset.classes[slot], renamed)

    def remove() -> None:
        store.edit(
            "Remove class", lambda doc: replace(doc, dataset=doc.dataset.removing_class(store.active_class))
        )

    picker = actions.menu("Draw &with", menu)
    for index in range(9):
        add(
            picker,
            f"class {index + 1}",
            f"Class {index + 1}",
            partial(lambda index: store.set(active_class=slots()[index]), index),
            str(index + 1),
            visible=partial(lambda index: index < len(store.document.dataset.classes), index),
        )
    add(
        menu,
        "add class",
        "&Add class",
        lambda: edits.add_class(store),
        "Ctrl+Shift+A",
        picture="add",
        short="Class",
    )
    add(menu, "rename class", "Re&name class…", rename, "F2")
    add(menu, "remove class", "Re&move class and its points", remove, enabled=lambda: len(slots()) > 1)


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


def add_compare_menu(actions: Actions) -> None:
    store, add, menu = actions.store, actions.add, actions.menu("&Compare")

    def panes() -> int:
        return len(store.document.panes)

    def compare_values(param: Number) -> None:
        store.set(touched=param.name)
        store.edit("Compare", lambda document: documents.comparing_values(document, param))

    def pin() -> None:
        store.edit("Pin boundary", lambda doc: replace(doc, ghost=None if doc.ghost else doc.subject()))

    add(
        menu,
        "compare models",
        "&All models",
        lambda: store.edit("Compare", documents.comparing_models),
        "Ctrl+M",
    )
    for param in dict.fromkeys(
        p for family in FAMILIES.values() for p in family.params if isinstance(p, Number) and p.contrast
    ):
        applies = partial(lambda param: param in store.family.sliders(store.document.pane.params), param)
        text = f"Low, middle and high {param.label}"
        add(menu, f"compare {param.name}", text, partial(compare_values, param), visible=applies)
    menu.addSeparator()
    add(menu, "add pane", "Add a &pane", lambda: edits.add_pane(store), enabled=lambda: panes() < MAX_PANES)
    add(menu, "close pane", "&Close this pane", lambda: edits.close_pane(store), enabled=lambda: panes() > 1)
    add(
        menu,
        "next pane",
        "&Next pane",
        lambda: store.amend(lambda doc: replace(doc, active=(doc.active + 1) % panes())),
        "F6",
        enabled=lambda: panes() > 1,
    )
    add(
        menu,
        "single pane",
        "&One pane",
        lambda: store.edit("One pane", lambda doc: doc.with_panes((doc.pane,))),
        "Ctrl+Shift+M",
        enabled=lambda: panes() > 1,
    )
    menu.addSeparator()
    add(
        menu,
        "pin",
        "Pin the boundary as a &ghost",
        pin,
        "G",
        checked=lambda: store.document.ghost is not None,
    )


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
