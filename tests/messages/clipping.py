"""Prints what is clipped in a language: python -m tests.messages.clipping zh [FOLDER_FOR_SCREENSHOTS]"""

import sys
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QLabel,
    QLineEdit,
    QScrollArea,
    QStyle,
    QStyleOptionComboBox,
    QToolButton,
    QWidget,
)

from playground.core.messages import choose_language


def is_clipped(widget):
    metrics = widget.fontMetrics()
    if isinstance(widget, QLabel) and widget.wordWrap():
        return widget.height() < widget.heightForWidth(widget.width())
    if isinstance(widget, QComboBox):
        option = QStyleOptionComboBox()
        widget.initStyleOption(option)
        room = widget.style().subControlRect(QStyle.CC_ComboBox, option, QStyle.SC_ComboBoxEditField, widget)
        return room.width() < metrics.horizontalAdvance(widget.currentText())
    if isinstance(widget, QLineEdit):
        return widget.width() < metrics.horizontalAdvance(widget.placeholderText())
    if isinstance(widget, QToolButton) and widget.toolButtonStyle() == Qt.ToolButtonIconOnly:
        return False
    needed = metrics.size(Qt.TextShowMnemonic, widget.text())
    return bool(widget.text()) and (widget.width() < needed.width() or widget.height() < needed.height())


def is_cut_off(widget, top):
    """By its parents. A panel that scrolls may hide its top or bottom."""
    scrolls = any(area.isAncestorOf(widget) for area in top.findChildren(QScrollArea))
    shown = widget.visibleRegion().boundingRect()
    return 0 < shown.width() < widget.width() or (not scrolls and 0 < shown.height() < widget.height())


def faults(top):
    if top.width() > 1280 or top.height() > 720:
        yield f"{top.width()} × {top.height()}"
    for widget in top.findChildren(QWidget):
        if widget.isVisible() and isinstance(widget, QAbstractButton | QComboBox | QLabel | QLineEdit):
            text = widget.currentText() if isinstance(widget, QComboBox) else widget.text()
            if is_clipped(widget) or is_cut_off(widget, top):
                yield text or widget.accessibleName()
            elif widget.objectName() == "qt_toolbar_ext_button":
                yield "the tool bar overflows"
            elif isinstance(widget, QToolButton) and "(" in text:
                yield f"a menu's mnemonic on the button {text}"


def main(code, folder=None):
    choose_language(code)
    from tests.messages.screens import screens

    for name, widget in screens():
        for fault in faults(widget):
            print(f"{name}: {fault}")
        if folder:
            widget.grab().save(str(Path(folder) / f"{name}.png"))


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")
    main(*sys.argv[1:])
