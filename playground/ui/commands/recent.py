"""A menu of what was opened lately. Nothing in it is read until the user picks it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMenu

from playground.core.messages import tr
from playground.ui.widgets.basics import caption

MOST_RECENT = 8


class Recent:
    def __init__(self, settings: QSettings, key: str) -> None:
        self._settings, self._key = settings, key

    def remember(self, name: str) -> None:
        self._settings.setValue(self._key, list(dict.fromkeys([name, *self._names()]))[:MOST_RECENT])

    def fill(self, menu: QMenu, choose: Callable[[str], None]) -> None:
        menu.clear()
        for name in self._names():
            path = Path(name)
            text = f"{path.name}  ({path.parent})" if path.is_absolute() else name
            menu.addAction(caption(text), partial(choose, name))
        if menu.isEmpty():
            menu.addAction(tr("Nothing yet")).setEnabled(False)

    def _names(self) -> list[str]:
        self._settings.sync()
        stored = self._settings.value(self._key, [], list)
        return [str(name) for name in stored] if isinstance(stored, list) else []
