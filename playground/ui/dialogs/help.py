"""The Help menu: every shortcut, read from the actions themselves, and the credits."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QMenu, QTreeWidget, QTreeWidgetItem

from playground import __version__
from playground.core.builtin import BUILTINS
from playground.ui.commands.actions import Actions
from playground.ui.dialogs.questions import ask, show_once
from playground.ui.widgets.basics import button, column, row

MOUSE = {
    "Add a point": "Click",
    "Add a point of the next class": "Shift-click",
    "Move a point, the probe or a handle": "Drag it",
    "Delete a point or the probe": "Right-click",
    "Pan": "Drag the background, or right-drag",
    "Zoom": "Wheel",
}


def add_help_menu(actions: Actions) -> None:
    menu = actions.menu("&Help")
    credits = "\n".join(f"{builtin.title}. {builtin.credit}" for builtin in BUILTINS.values())
    about = f"Boundary Lab {__version__}\nA playground for classical machine learning.\n\n{credits}"
    actions.add(menu, "shortcuts", "&Mouse and keys", lambda: _show_shortcuts(actions), "F1")
    actions.add(
        menu, "about", "&About", lambda: ask(actions.window, "About", about, {}, ("Close", lambda: None))
    )


def _show_shortcuts(actions: Actions) -> None:
    dialog = QDialog(actions.window)
    dialog.setWindowTitle("Mouse and keys")
    tree = QTreeWidget(columnCount=2)
    tree.setHeaderHidden(True)
    tree.setRootIsDecorated(False)
    tree.setAlternatingRowColors(True)
    tree.setAccessibleName("Shortcuts")
    tree.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
    heading = tree.font()
    heading.setBold(True)
    groups = {"Mouse": MOUSE} | {title: _keys(menu) for title, menu in actions.menus.items()}
    for title, entries in groups.items():
        if entries:
            group = QTreeWidgetItem(tree, [title])
            group.setFont(0, heading)
            group.addChildren([QTreeWidgetItem(list(entry)) for entry in entries.items()])
    tree.expandAll()
    tree.setColumnWidth(0, 290)
    dialog.setLayout(column(tree, row(None, button("Close", "", dialog.accept)), margins=(12, 12)))
    dialog.resize(580, 560)
    show_once(dialog)


def _keys(menu: QMenu) -> dict[str, str]:
    native = QKeySequence.SequenceFormat.NativeText
    return {
        action.text().replace("&", "").rstrip("…"): "  or  ".join(
            key.toString(native) for key in action.shortcuts()
        )
        for action in menu.actions()
        if action.shortcuts()
    }
