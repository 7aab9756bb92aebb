"""Walks the window in a language whose letters are all Cyrillic, and prints the English that is left."""

import gettext
import re
import sys
from string import ascii_lowercase

from playground.core import messages

UNTOUCHED = re.compile(r"(\{[^{}]*\}|\$[^$]+\$|\*\.\w+)")
CYRILLIC = str.maketrans(ascii_lowercase, "абцдефгхийклмнопчрстувшжыз")
WORD = re.compile(r"[A-Za-z][a-z]{2,}")
NOT_MESSAGES = (
    r"</?qt>|&#?\w+;|Boundary Lab|English",
    r"\b(coef0|exp|log₂)\b|\b(svm|tree)-\d+",  # in formulas, and the codes of problems
    r"^(big5|shift_jis|mac-roman|utf-\d+|windows-\d+) ",
    r"\{\w+\}|\\frac|\balways\b|суцх ас margin$",  # the syntax that the lesson editor's hints quote
)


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


def english_left():
    messages.use_catalogue(PseudoLanguage())
    from playground.lessons.lesson_file import builtin_lessons, builtin_outline
    from playground.render.surface import Surface
    from tests.messages.screens import screens

    seen, write = set(), Surface.write
    Surface.write = lambda surface, x, y, text, *rest, **more: (
        seen.add(text),
        write(surface, x, y, text, *rest, **more),
    )[1]
    for _, widget in screens():
        seen.update(widget_texts(widget))
        widget.grab()
    outlines = [builtin_outline(path) for path in builtin_lessons().values()]
    lesson_text = [text for outline in outlines for text in (outline.description, outline.title)]
    others = re.compile("|".join([*NOT_MESSAGES, *map(re.escape, lesson_text)]))
    return sorted(text for text in seen if WORD.search(others.sub("", text)))


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")
    print("\n".join(english_left()))
