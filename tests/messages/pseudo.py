"""Walks the window in a language whose letters are all Cyrillic, and prints the English that is left."""

import gettext
import re
import sys
import tempfile
from pathlib import Path
from string import ascii_lowercase

from playground.core import messages

UNTOUCHED = re.compile(r"(\{[^{}]*\}|\$[^$]+\$|\*\.\w+)")
CYRILLIC = str.maketrans(ascii_lowercase, "абцдефгхийклмнопчрстувшжыз")
WORD = re.compile(r"[A-Za-z][a-z]{2,}")


def pseudo(text):
    parts = UNTOUCHED.split(text)
    return "".join(
        part if index % 2 else part.lower().translate(CYRILLIC) for index, part in enumerate(parts)
    )


class PseudoLanguage(gettext.NullTranslations):
    def gettext(self, message):
        return pseudo(message)

    def ngettext(self, singular, plural, n):
        return pseudo(singular if n == 1 else plural)

    def pgettext(self, context, message):
        return pseudo(message)


def widget_texts(window):
    from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QLineEdit, QMenu, QTreeWidget, QWidget

    keys = re.compile(r" \((Ctrl|Shift|Alt|Del|Esc|Pg|Right|Left|Return|Space|Backspace)[^)]*\)")
    for widget in (window, *window.findChildren(QWidget)):
        yield from (widget.windowTitle(), keys.sub("", widget.toolTip()), widget.accessibleName())
        if isinstance(widget, QLabel | QAbstractButton):
            yield widget.text()
        elif isinstance(widget, QLineEdit):
            yield widget.placeholderText()
        elif isinstance(widget, QComboBox):
            yield from map(widget.itemText, range(widget.count()))
        elif isinstance(widget, QTreeWidget):
            for group in map(widget.topLevelItem, range(widget.topLevelItemCount())):
                yield from (item.text(0) for item in (group, *map(group.child, range(group.childCount()))))
    for action in (action for menu in window.findChildren(QMenu) for action in menu.actions()):
        yield action.text()


def walk(app, seen):
    from playground.families import FAMILIES
    from playground.ui import edits

    def look():
        seen.update(widget_texts(app.settle().window))
        app.window.grab()

    app.store.set(arithmetic=True, more=True)
    for name, family in FAMILIES.items():
        app.command(f"model.choose.{name}")
        for view in family.inspectors:
            edits.open_inside(app.store, view.name)
            look()
        app.command("selection.next")
        look()
        app.command("view.escape")
    for command in (
        "compare.models",
        "compare.pin",
        "pane.single",
        "export.figure",
        "export.view",
        "help.keys",
        "lesson.write",
        "data.clear",
    ):
        app.command(command)
        look()


def english_left():
    messages.use_catalogue(PseudoLanguage())
    from playground.render.painter import Surface
    from playground.render.startup import start_without_display
    from tests.documents import generated
    from tests.driver import Driver

    seen, write = set(), Surface.write
    Surface.write = lambda surface, x, y, text, *rest, **more: (
        seen.add(text),
        write(surface, x, y, text, *rest, **more),
    )[1]
    start_without_display()
    with tempfile.TemporaryDirectory() as home:
        document = generated(size=12).with_model("forest").with_params({"n_estimators": 4})
        app = Driver(document.with_test_percent(20), Path(home))
        walk(app, seen)
        app.close()
    return sorted(text for text in seen if WORD.search(re.sub(r"</?qt>|&#?\w+;|Boundary Lab", "", text)))


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")
    print("\n".join(english_left()))
