"""Typing Chinese: an input method shows the pinyin as preedit text, and then commits the characters."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit, QTableView

from tests.documents import generated
from tests.driver import spin, wait_until


def text_of(box):
    return box.text() if isinstance(box, QLineEdit) else box.toPlainText()


def send_composition(pinyin, characters):
    commit = QInputMethodEvent()
    commit.setCommitString(characters)
    for event in (*(QInputMethodEvent(pinyin[: end + 1], []) for end in range(len(pinyin))), commit):
        QApplication.sendEvent(QApplication.focusObject(), event)
        spin()


def compose(app, box, pinyin, characters):
    """Letters go through the window first, as those that an input method passes on would."""
    box.window().activateWindow()
    wait_until(box.window().isActiveWindow)
    box.setFocus()
    assert box.testAttribute(Qt.WA_InputMethodEnabled) and box.inputMethodQuery(Qt.ImEnabled)
    before = app.store.session.tool, app.store.session.left_folded, app.document
    for key in "bevlgsn1":
        QTest.keyClick(box.window().windowHandle(), key)
    assert (app.store.session.tool, app.store.session.left_folded, app.document) == before
    box.selectAll()
    send_composition(pinyin, characters)
    assert box.hasFocus() and text_of(box) == characters, box.accessibleName()


def enter(app, box):
    QTest.keyClick(box.window().windowHandle(), Qt.Key_Return)
    app.settle()


def boxes_of(top):
    found = (*top.findChildren(QLineEdit), *top.findChildren(QPlainTextEdit))
    return [box for box in found if box.isVisible() and box.isEnabled() and not box.isReadOnly()]


@pytest.fixture
def app(launch):
    return launch(generated(size=12)).settle()


@pytest.mark.parametrize("command", ["class.rename", "export.figure", "lesson.write", "practice.code"])
def test_every_box_of_a_dialog(app, command):
    app.command(command)
    dialog = app.dialog()
    if command == "lesson.write":
        app.push("Add current scene as a step", dialog)
    boxes = [box for box in boxes_of(dialog) if not box.parent().inherits("QAbstractSpinBox")]
    assert boxes
    for box in boxes:
        compose(app, box, "jiange", "间隔")
    if command == "lesson.write":
        lesson = app.store.draft.content
        assert lesson.title == lesson.steps[0].text == "间隔"


def test_a_note(app):
    app.command("tool.note")
    app.click(app.spot((0.5, 0.2)))
    compose(app, box := app.window.focusWidget(), "jiange", "间隔")
    enter(app, box)
    assert [note.text for note in app.document.notes] == ["间隔"]


def test_a_point_and_a_value_in_full_width_characters(app):
    compose(app, box := app.control("C").box, "25", "２．５")
    enter(app, box)
    assert app.document.pane.params["C"] == 2.5
    app.command("data.points")
    compose(app, box := app.settle().window.focusWidget(), "zhenglei", "1，2，正类")
    enter(app, box)
    assert app.dataset.points[-1].tolist() == [1, 2] and "正类" in app.dataset.classes.values()
    for box in boxes_of(app.workspace.view_panel):
        compose(app, box, "12", "1，2")


def test_a_cell_of_the_table(app):
    app.command("data.points")
    table = app.settle().workspace.view_panel.findChild(QTableView)
    table.setFocus()
    column = next(i for i in range(6) if table.model().headerData(i, Qt.Horizontal) == "class")
    table.setCurrentIndex(table.model().index(0, column))
    send_composition("zhenglei", "正类")  # the first key opens the editor, which takes the focus at the end
    enter(app, app.window.focusWidget())
    assert app.dataset.classes[app.dataset.labels[0]] == "正类"
