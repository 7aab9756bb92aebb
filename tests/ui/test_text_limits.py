"""Formulas and texts beyond the limits are refused, and files that hold them still open."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from playground.core.errors import UserError
from playground.core.notes import Note
from playground.core.text import Math
from playground.engine.documents import blank_document
from playground.lessons.lesson import Lesson, LessonStep
from playground.lessons.lesson_file import load_lesson, save_lesson
from playground.lessons.narration import LONGEST_TEXT
from playground.render.formulas import DEEPEST_FORMULA, formula, refusal
from playground.render.handout import export_handout
from playground.render.options import FigureOptions
from playground.render.theme import LIGHT
from playground.render.typeset import Typeset
from tests.ui.test_teaching import narration

FRACTION = r"\frac{1}{@}"


def nested(pattern, depth, core="x"):
    return pattern.replace("@", nested(pattern, depth - 1, core)) if depth else core


@pytest.mark.parametrize(
    "pattern", [FRACTION, "x^{@}", r"\left(@\right)", r"\begin{matrix}@\end{matrix}", r"\phantom @", "{a@}"]
)
def test_every_kind_of_nesting_is_limited(qapp, pattern):
    assert refusal(nested(pattern, DEEPEST_FORMULA)) == ""
    assert "8 levels" in refusal(nested(pattern, DEEPEST_FORMULA + 1))
    assert formula(nested(pattern, 30)) is None


def test_long_formulas_are_refused_and_a_textbooks_are_set(qapp):
    bump = r"\exp\left(-\frac{\|x-x_{i}\|^{2}}{2\sigma^{2}}\right)"
    assert formula(rf"\frac{{{bump}}}{{\sum_{{i=1}}^{{n}}{bump}}}")
    assert "1,000 characters" in refusal("a+" * 501)
    assert "for its length" in refusal(nested(FRACTION, 6, "a+" * 100))
    assert "8 levels" in refusal("{" * 499 + "x" + "}" * 499)


def test_a_refused_formula_shows_as_typed_with_the_reason(qapp):
    tex = nested(FRACTION, 14)
    (piece,) = Typeset([(Math(tex),)], 10_000, 13)._pieces
    assert piece.content.text == f"${tex}$ A formula can nest 8 levels deep at most."
    assert piece.content.ink == "danger"


def test_formulas_that_each_keep_to_the_limits_are_limited_together(qapp, monkeypatch):
    asked = set()
    monkeypatch.setattr("playground.render.typeset.formula", asked.add)
    text = Typeset([(Math(nested(FRACTION, 7, str(number))),) for number in range(125)], 10_000, 13)
    assert len(asked) == 10
    assert text._pieces[-1].content.text.endswith("$ This text has too many formulas.")


@pytest.fixture
def beyond(tmp_path):
    note = Note("text", ((0.0, 0.0),), f"${nested(FRACTION, 14)}$")
    step = LessonStep("Long", "word " * 43_999 + "last.", replace(blank_document(), notes=(note,)))
    save_lesson(Lesson("Old", (step,)), tmp_path / "old.lesson")
    return tmp_path / "old.lesson", step


def test_a_file_beyond_the_limits_opens_whole(app, beyond, tmp_path):
    path, step = beyond
    app.command("lesson.open")
    app.choose_file(path)
    assert "first 10,000 of this text's 220,000 characters" in narration(app)
    assert narration(app).count("word") == LONGEST_TEXT // 5
    assert (app.store.session.lesson.step.text, app.store.document.notes) == (step.text, step.scene.notes)
    export_handout(load_lesson(path), LIGHT, tmp_path / "old.pdf")
    assert (tmp_path / "old.pdf").stat().st_size


def test_the_editor_refuses_a_long_text_but_lets_a_saved_one_be_shortened(app, beyond):
    path, step = beyond
    app.command("lesson.write")
    editor = app.dialog()
    app.push("Open…", editor)
    app.choose_file(path)
    assert editor.text.toPlainText() == step.text
    editor.answer.insertPlainText("a" * (LONGEST_TEXT + 1))
    assert (editor.status.text(), editor.answer.toPlainText()) == (
        "A text can hold 10,000 characters at most.",
        "",
    )
    assert not app.store.draft.modified
    editor.answer.insertPlainText("a" * LONGEST_TEXT)
    QTest.keyClick(editor.text, Qt.Key.Key_Delete)
    app.push("Save", editor)
    app.settle()
    (saved,) = load_lesson(path).steps
    assert (saved.text, saved.answer) == (step.text[1:], "a" * LONGEST_TEXT)


@pytest.mark.parametrize("field", ["title", "caption"])
def test_a_figures_words_are_limited(field):
    FigureOptions(**{field: "a" * LONGEST_TEXT})
    with pytest.raises(UserError, match="10,000 characters"):
        FigureOptions(**{field: "a" * (LONGEST_TEXT + 1)})
