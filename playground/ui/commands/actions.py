"""Commands by id. Each is one QAction, which menus, the tool bar, shortcuts and Help all share."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QMenu

from playground.ui.commands.keys import shortcuts, spelt
from playground.ui.dialogs.life_cycle import LifeCycle
from playground.ui.store import Store
from playground.ui.style import icon
from playground.ui.tasks import Tasks
from playground.ui.widgets.basics import tooltip

# The actions that macOS moves to the application menu. Qt would otherwise guess from the English text.
ROLES = {"file.quit": QAction.MenuRole.QuitRole, "help.about": QAction.MenuRole.AboutRole}


class Actions:
    def __init__(self, window: QMainWindow, store: Store) -> None:
        self.window, self.store = window, store
        self.menus: dict[str, QMenu] = {}
        self._actions: dict[str, QAction] = {}
        self.life_cycle, self.tasks = LifeCycle(window, store), Tasks(store)

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def menu(self, name: str, title: str, within: QMenu | None = None) -> QMenu:
        menu = QMenu(title, self.window)
        menu.menuAction().setMenuRole(QAction.MenuRole.NoRole)
        (within or self.window.menuBar()).addMenu(menu)
        self.menus[name] = menu
        return menu

    def add(
        self,
        menu: QMenu,
        name: str,
        text: str,
        run: Callable[[], object],
        *keys: str,
        checked: Callable[[], bool] | None = None,
        enabled: Callable[[], object] | None = None,
        visible: Callable[[], bool] | None = None,
        picture: str = "",
        short: str = "",
        help: str = "",
    ) -> QAction:
        """`checked`, `enabled` and `visible` are read from the store whenever it changes."""
        if name in self._actions:
            raise KeyError(f"two commands have the id {name}")
        self._actions[name] = action = QAction(text, self.window)
        self.store.commands[name] = action.trigger
        action.setMenuRole(ROLES.get(name, QAction.MenuRole.NoRole))
        action.setShortcuts(shortcuts(keys))
        shortcut = next(iter(spelt(action.shortcuts())), "")
        action.setToolTip(tooltip((help or action.iconText()) + (f" ({shortcut})" if shortcut else "")))
        action.triggered.connect(self.store.finish_typing)
        action.triggered.connect(lambda: run())
        watch = partial(self.store.watch, in_gestures=False)
        if checked:
            action.setCheckable(True)
            action.triggered.connect(lambda: action.setChecked(checked()))
            watch(checked, action.setChecked)
        if enabled:
            watch(lambda: bool(enabled()), action.setEnabled)
        if visible:
            watch(visible, action.setVisible)
        if picture:
            action.setIconVisibleInMenu(False)
            watch(lambda: self.store.session.theme, lambda theme: action.setIcon(icon(picture, theme)))
        if short:
            action.setIconText(short)
        menu.addAction(action)
        self.window.addAction(action)  # so that its keys still work when presenting hides the menus
        return action
