"""Shortcuts for each platform. They are written in portable form, and Qt reads Ctrl as ⌘ on a Mac."""

import sys
from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence

MAC = sys.platform == "darwin"
MINIMISE, CLOSE = "Ctrl+M", "Ctrl+W"
KEPT_BY_MACOS = (MINIMISE, CLOSE, "Ctrl+H", "Ctrl+Alt+H", "Ctrl+`", "Ctrl+,", "Ctrl+Space", "Ctrl+Tab", "F11")
NEED_FN = (Qt.Key.Key_Delete, Qt.Key.Key_Home, Qt.Key.Key_End, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


def shortcuts(keys: Iterable[str]) -> list[QKeySequence]:
    """Key sequences for an action; a menu shows the first.

    Keys that a MacBook lacks go last, for clickers.
    """
    return sorted((QKeySequence(key) for key in keys if not (MAC and key in KEPT_BY_MACOS)), key=_is_lacking)


def spelt(sequences: Iterable[QKeySequence]) -> list[str]:
    """The platform's names for the shortcuts, leaving out keys that its laptops lack."""
    return [
        keys.toString(QKeySequence.SequenceFormat.NativeText) for keys in sequences if not _is_lacking(keys)
    ]


def _is_lacking(keys: QKeySequence) -> bool:
    key = keys[0].key()  # type: ignore[index]
    return MAC and (key in NEED_FN or Qt.Key.Key_F1 <= key <= Qt.Key.Key_F35)
