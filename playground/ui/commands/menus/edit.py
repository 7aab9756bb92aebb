"""The Edit menu: undo, tools and classes."""

from dataclasses import replace
from functools import partial

from playground.core.history import Step
from playground.ui import edits
from playground.ui.canvas.tools import TOOLS
from playground.ui.commands.actions import Actions
from playground.ui.dialogs.questions import ask_text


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
