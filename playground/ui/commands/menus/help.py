"""The Help menu: every shortcut, read from the actions themselves, and the credits."""

from PySide6.QtWidgets import QDialog, QMenu, QTreeWidget, QTreeWidgetItem

from playground import __version__
from playground.core.builtin import BUILTINS
from playground.core.messages import tr
from playground.ui.commands.actions import Actions
from playground.ui.commands.keys import shortcuts, spelt
from playground.ui.dialogs.questions import ask, show_once
from playground.ui.widgets.basics import button, column, row

MOUSE = {
    tr("Add a point"): tr("Click"),
    tr("Add a point of the next class"): tr("Shift-click"),
    tr("See a point’s role"): tr("Click it"),
    tr("Select many points"): tr("Draw round them with Select"),
    tr("Move points, the probe, a note or a handle"): tr("Drag"),
    tr("Delete a point, a note or the probe"): tr("Right-click"),
    tr("Change a note’s text"): tr("Double-click it"),
    tr("Hide or show a layer"): tr("Click it in the legend"),
    tr("Pan"): tr("Drag the background, or slide two fingers"),
    tr("Zoom"): tr("Turn the wheel, or pinch"),
}
ON_THE_PLANE = {
    tr("Nudge the selection, or move the cursor"): ["Right"],
    tr("The same, five times as far"): ["Shift+Right"],
    tr("Pan"): ["Alt+Right"],
    tr("Click at the cursor"): ["Return"],
    tr("Hold the button down, or let it go"): ["Space"],
}
IN_THE_TABLE = {
    tr("Edit the cell"): ["Return"],
    tr("Copy the selected points, or all"): ["Ctrl+C"],
    tr("Paste as new points"): ["Ctrl+V"],
    tr("Delete the selected points"): ["Del", "Backspace"],
}
OR = "  /  "


def add_help_menu(actions: Actions) -> None:
    menu = actions.menu("help", tr("&Help"))
    credits = (f"{builtin.title}: {builtin.credit}" for builtin in BUILTINS.values())
    about = "\n".join(
        [f"Boundary Lab {__version__}", tr("A playground for classical machine learning."), "", *credits]
    )
    actions.add(menu, "help.keys", tr("&Mouse and keys"), lambda: _show_shortcuts(actions), "F1", "Ctrl+/")
    actions.add(
        menu,
        "help.about",
        tr("&About"),
        lambda: ask(actions.window, tr("About"), about, {}, (tr("Close"), lambda: None)),
    )


def _show_shortcuts(actions: Actions) -> None:
    dialog = QDialog(actions.window)
    dialog.setWindowTitle(tr("Mouse and keys"))
    tree = QTreeWidget(columnCount=2)
    tree.setHeaderHidden(True)
    tree.setRootIsDecorated(False)
    tree.setAlternatingRowColors(True)
    tree.setAccessibleName(tr("Shortcuts"))
    tree.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
    heading = tree.font()
    heading.setBold(True)
    menus = ((menu.menuAction().iconText(), _keys(menu)) for menu in actions.menus.values())
    for title, entries in [
        (tr("Mouse and trackpad"), MOUSE),
        (tr("Keys on the plane"), _spelt(ON_THE_PLANE)),
        (tr("Keys in the table of points"), _spelt(IN_THE_TABLE)),
        *menus,
    ]:
        if entries:
            group = QTreeWidgetItem(tree, [title])
            group.setFont(0, heading)
            group.addChildren([QTreeWidgetItem(list(entry)) for entry in entries.items()])
    tree.expandAll()
    tree.setColumnWidth(0, 330)
    dialog.setLayout(column(tree, row(None, button(tr("Close"), "", dialog.accept)), margins=(12, 12)))
    dialog.resize(660, 560)
    show_once(dialog)


def _spelt(entries: dict[str, list[str]]) -> dict[str, str]:
    return {what: OR.join(spelt(shortcuts(keys))) for what, keys in entries.items()}


def _keys(menu: QMenu) -> dict[str, str]:
    return {a.iconText(): OR.join(spelt(a.shortcuts())) for a in menu.actions() if a.shortcuts()}
