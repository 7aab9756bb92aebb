"""Writing a lesson without code."""

from unittest.mock import patch

import pytest
from PySide6.QtGui import QInputMethodEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from playground.core import messages
from playground.explain.questions import ChoiceQuestion, NumberQuestion, PointsQuestion
from playground.lessons import lesson_file
from tests.driver import wait_until
from tests.lessons.test_lesson_files import VERSION_2
from tests.ui.test_teaching import narration


@pytest.fixture
def editor(app):
    app.command("lesson.write")
    return app.dialog()


def add_step(app, editor, text):
    app.push("Add current scene as a step", editor)
    QTest.keyClicks(editor.text, text)


def test_a_teacher_writes_all_that_the_format_holds(app, editor, tmp_path):
    QTest.keyClicks(editor.description, "About C.")
    add_step(app, editor, "First $x^2$")
    QTest.keyClicks(editor.prompt, "More leaves than one?")
    QTest.keyClicks(editor.answer, "It has {leaves}.")
    form = editor.question
    app.pick(form.kind, "A choice")
    for box, text in ((form.choices[0], "Yes"), (form.choices[1], "No"), (form.conditions[0], "{leaves} >")):
        QTest.keyClicks(box, text)
    assert "does not compare" in form.problem.text()
    QTest.keyClicks(form.conditions[0], " 1")
    assert not form.problem.isVisible()
    app.tap(editor.controls["svm", "C"])
    app.command("model.choose.tree")
    app.push("Use current scene for the answer", editor)
    add_step(app, editor, "Second")
    app.pick(form.kind, "A number")
    QTest.keyClicks(form.measure, "depth")
    form.tolerance.stepBy(2)
    app.push("Up", editor)
    add_step(app, editor, "Third")
    app.pick(form.kind, "Clicks on a set of points")
    app.pick(form.target, "The misclassified training points")
    app.push("Save", editor)
    app.choose_file(tmp_path / "mine")
    saved = lesson_file.load_lesson(tmp_path / "mine.lesson")
    second, third, first = saved.steps
    assert (saved.description, first.text, first.prompt) == (
        "About C.",
        "First $x^2$",
        "More leaves than one?",
    )
    assert (first.choices, first.question) == (("Yes", "No"), ChoiceQuestion(("{leaves} > 1", "")))
    assert (first.scene.pane.model, first.revealed.pane.model, first.controls) == ("svm", "tree", ("C",))
    assert (second.question, third.question) == (NumberQuestion("depth", 2), PointsQuestion("mistakes"))
    assert not app.store.draft.modified


def test_every_edit_is_undone_and_a_run_of_typing_is_one(app, editor):
    add_step(app, editor, "First")
    add_step(app, editor, "Second")
    app.push("Remove", editor)
    states = []
    for name in ("Undo", "Undo", "Undo", "Redo", "Redo"):
        app.push(name, editor)
        states.append([step.text for step in app.store.draft.content.steps])
    assert states == [["First", "Second"], ["First", ""], ["First"], ["First", ""], ["First", "Second"]]
    assert editor.text.toPlainText() == "Second"


def test_the_undo_key_brings_back_a_removed_step(app, editor):
    add_step(app, editor, "First")
    add_step(app, editor, "Second")
    app.push("Remove", editor)
    editor.activateWindow()
    wait_until(editor.isActiveWindow)
    QTest.keySequence(editor.windowHandle(), QKeySequence("Ctrl+Z"))
    assert [step.text for step in app.store.draft.content.steps] == ["First", "Second"]


def test_use_current_scene_keeps_the_answers_scene(app, editor):
    app.push("Open…", editor)
    app.choose_file(VERSION_2)
    assert not app.store.draft.modified
    app.push("Show", editor)
    app.settle().store.edit("", lambda document: document.with_layer("slack", True))
    app.push("Use current scene", editor)
    app.push("Show the answer", editor)
    step = app.store.draft.content.steps[0]
    assert "slack" in step.scene.layers and step.controls == ("C",)
    assert narration(app).endswith("It is 2.")


def compose(box, text):
    """As an input method delivers it."""
    event = QInputMethodEvent()
    event.setCommitString(text)
    QApplication.sendEvent(box, event)


def test_a_teacher_translates_a_lesson_and_edits_to_the_original_keep_the_translation(app, editor, tmp_path):
    with patch.object(messages, "_language", "zh"):  # the buttons keep their English names
        app.push("Open…", editor)
        app.choose_file(VERSION_2)
        own, form = app.store.draft.content.steps[0], editor.translation
        app.pick(editor.language, "Translation: 简体中文")
        assert not editor.text.isVisible()
        assert [box.isVisible() for box in form.choices[:3]] == [True, True, False]
        for box, text in (
            (form.title, "试讲"),
            (form.text, "正文"),
            (form.choices[1], "否"),
            (form.answer, "误"),
        ):
            compose(box, text)
        app.push("Undo", editor)
        app.pick(editor.language, "Original text")
        QTest.keyClicks(editor.question.choices[2], "Perhaps")
        app.push("Show", editor)
        assert narration(app) == f"正文 {own.prompt}"
        app.push("Save as…", editor)
        app.choose_file(path := tmp_path / "both.lesson")
        saved = lesson_file.load_lesson(path)
        assert (saved.words.title, saved.steps[0].words.choices) == ("试讲", ("Yes", "否", "Perhaps"))
        assert saved.steps[0].text == own.text and saved.steps[0].words.answer == own.answer
        app.push("Open…", editor)
        app.choose_file(path)
        assert form.text.isVisible() and form.text.toPlainText() == "正文"


def test_a_draft_is_not_replaced_unasked(app, editor):
    add_step(app, editor, "Mine")
    app.push("New", editor)
    app.push("Cancel", app.dialog(QMessageBox))
    assert editor.text.toPlainText() == "Mine"
    app.push("New", editor)
    app.push("Discard", app.dialog(QMessageBox))
    assert editor.steps.count() == 0
