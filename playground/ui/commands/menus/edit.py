"""The Edit menu: undo, tools and classes."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtGui import QAction

from algorithms.arrays import Ints
from playground.core.colours import COLOURS
from playground.core.messages import tr
from playground.ui import edits
from playground.ui.canvas.tools import TOOLS
from playground.ui.commands.actions import Actions
from playground.ui.dialogs.questions import ask_text
from playground.ui.widgets.basics import caption
from playground.ui.widgets.picture import class_icon


def add_edit_menu(actions: Actions) -> None:
    store, add, menu = actions.store, actions.add, actions.menu("edit", tr("&Edit"))
    undo = add(menu, "edit.undo", tr("&Undo"), store.undo, "Ctrl+Z")
    redo = add(
        menu,
        "edit.redo",
        tr("&Redo"),
        store.redo,
        "Ctrl+Shift+Z",
        "Ctrl+Y",
        enabled=lambda: store.work.history.undone,
    )
    store.watch(lambda: bool(store.work.history.done or store.gesture), undo.setEnabled)
    store.watch(
        lambda: [step.name for step in store.work.history.done[-1:]],
        lambda names: undo.setText(tr("&Undo: {step}", step=caption(names[0])) if names else tr("&Undo")),
        in_gestures=False,
    )
    store.watch(
        lambda: [step.name for step in store.work.history.undone[-1:]],
        lambda names: redo.setText(tr("&Redo: {step}", step=caption(names[0])) if names else tr("&Redo")),
        in_gestures=False,
    )
    menu.addSeparator()
    _add_selection_commands(actions)
    menu.addSeparator()
    for name, tool in TOOLS.items():
        add(
            menu, f"tool.{name}", tool.label, partial(store.set, tool=name), tool.key,
            checked=partial(lambda name: store.session.tool == name, name),
            # A clicker sends B to blank the screen.
            enabled=partial(lambda name: name != "brush" or not store.session.presenting, name),
            picture=name, help=tool.hint,
        )  # fmt: skip
    add(
        menu, "note.pen", tr("Draw with the p&en"), partial(edits.toggle_note_kind, store, "pen"), "D",
        checked=lambda: (store.session.tool, store.session.note_kind) == ("note", "pen"),
    )  # fmt: skip
    add(
        menu, "note.wipe", tr("Wipe the pen’s l&ines"), partial(edits.wipe_ink, store), "Shift+D",
        enabled=lambda: any(note.kind == "pen" for note in store.document.notes),
    )  # fmt: skip
    menu.addSeparator()
    _add_class_commands(actions)


def _add_selection_commands(actions: Actions) -> None:
    store, menu = actions.store, actions.menus["edit"]
    add = partial(actions.add, menu, enabled=lambda: len(store.document.dataset))

    def select(rows: Ints) -> None:
        store.amend(lambda document: edits.with_selected(document, rows))

    def select_neighbour(step: int) -> None:
        """Select the next or previous point, ordered from left to right."""
        order, row = (
            np.argsort(store.document.dataset.points[:, 0], kind="stable"),
            store.document.selected_row,
        )
        place = min(step, 0) if row is None else int(np.flatnonzero(order == row)[0]) + step
        select(order[[place % len(order)]])

    add("selection.all", tr("Select a&ll"), lambda: select(np.arange(len(store.document.dataset))), "Ctrl+A")
    add("selection.next", tr("Select the ne&xt point"), partial(select_neighbour, 1), "]")
    add("selection.previous", tr("Select the pre&vious point"), partial(select_neighbour, -1), "[")
    add(
        "selection.delete", tr("&Delete the selection"), partial(edits.delete_selection, store),
        "Del", "Backspace", enabled=lambda: store.document.selection or store.chosen_note,
    )  # fmt: skip


def _add_class_commands(actions: Actions) -> None:
    store, add, menu = actions.store, actions.add, actions.menus["edit"]

    def class_ids() -> list[int]:
        return list(store.document.dataset.classes)

    def rename() -> None:
        class_id = store.active_class

        def renamed(name: str) -> None:
            store.edit(
                tr("Rename class"),
                lambda doc: replace(doc, dataset=doc.dataset.renaming_class(class_id, name)),
            )

        ask_text(
            actions.window,
            tr("Rename class"),
            tr("New name"),
            store.document.dataset.classes[class_id],
            renamed,
        )

    def recolour(colour: str | None) -> None:
        store.edit(
            tr("Change colour"),
            lambda doc: replace(doc, dataset=doc.dataset.colouring_class(store.active_class, colour)),
        )

    def has_colour(colour: str | None) -> bool:
        return store.document.dataset.colours.get(store.active_class) == colour

    def show_swatch(choice: QAction, colour: str | None) -> None:
        coloured = store.document.dataset.colouring_class(store.active_class, colour)
        choice.setIcon(class_icon(store.active_class, store.session.theme.colouring(coloured)))

    def remove() -> None:
        store.edit(
            tr("Remove class"),
            lambda doc: replace(doc, dataset=doc.dataset.removing_class(store.active_class)),
        )

    picker = actions.menu("class", tr("Draw or relabel &with"), menu)
    for index in range(9):
        add(
            picker,
            f"class.use.{index + 1}",
            tr("Class {name}", name=index + 1),
            partial(lambda index: edits.use_class(store, class_ids()[index]), index),
            str(index + 1),
            visible=partial(lambda index: index < len(store.document.dataset.classes), index),
        )
    add(
        menu,
        "class.add",
        tr("&Add class"),
        lambda: edits.add_class(store),
        "Ctrl+Shift+A",
        picture="add",
        short=tr("Class"),
    )
    add(menu, "class.rename", tr("Re&name class…"), rename, "F2", "Ctrl+Shift+R")
    palette = actions.menu("class.colour", tr("Class c&olour"), menu)
    for colour, title in [(None, tr("Automatic")), *COLOURS.items()]:
        choice = add(
            palette, f"class.colour.{colour or 'automatic'}", title, partial(recolour, colour),
            checked=partial(has_colour, colour),
        )  # fmt: skip
        palette.aboutToShow.connect(partial(show_swatch, choice, colour))
    store.watch(
        lambda: (store.session.theme, store.session.theme.colouring(store.document.dataset)),
        lambda themes: store.set(theme=themes[1]),
        in_gestures=False,
    )
    add(
        menu, "class.remove", tr("Re&move class and its points"), remove, enabled=lambda: len(class_ids()) > 1
    )
