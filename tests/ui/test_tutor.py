"""Practice in the window: a hint, a second try, the working and the score. And the editor's help."""

from dataclasses import replace

import pytest
from PySide6.QtTest import QTest

from playground.explain.questions import ClassQuestion, PointsQuestion, SplitQuestion
from playground.lessons.lesson import Bookmark, Lesson, LessonStep
from playground.lessons.narration import passage_at
from playground.lessons.worksheet import giveaway
from tests.lessons.course import words
from tests.ui.test_by_hand import practise, three_points
from tests.ui.test_teaching import narration, page, verdict


def answer(app, text):
    app.type(page(app).number, text)
    return narration(app)


def go_on(app, *buttons):
    for name in buttons:
        app.settle().push(name, app.workspace.learn)
    return narration(app)


@pytest.mark.slow
def test_a_slip_is_named_then_tried_again_then_worked_and_scored(app):
    practise(app, "svm", 21)  # w = (2/5, −2/5) and b = −1, on points 1, 4 and 6
    for row in (0, 3, 5):
        app.click(app.spot(app.dataset.points[row]))
    assert "Points 1, 4, 6 pass every check" in go_on(app, "Check")
    go_on(app, "Next")
    assert "swapping the classes' signs" in answer(app, "1")
    assert verdict(app) is None and "−1." not in narration(app)
    assert "Correct" in answer(app, "-1")
    go_on(app, "Next")
    hint = answer(app, "1.77")
    assert "Try once more" in hint and "to one side" in hint and "3.5" not in hint
    working = answer(app, "6.25")
    assert "no square root" in working and "2/√(8/25) ≈ 3.536" in working
    go_on(app, "Back")
    assert "Correct" in answer(app, "3.54")  # too late to count
    last = go_on(app, "Next", "Show the answer", "Next")
    assert "Your score: 2 of 4. 1 of those took a second try." in last
    go_on(app, "Another problem")
    place = app.store.session.lesson
    assert (place.lesson.practice, place.index, place.tries) == ("svm", 0, ())
    assert place.lesson.title != "Problem svm-21"


@pytest.mark.slow
def test_the_editor_previews_takes_a_typed_answer_and_points_out_a_giveaway(launch):
    app = launch(three_points()).settle()
    app.command("lesson.write")
    editor = app.dialog()
    app.push("Add current scene as a step", editor)
    QTest.keyClicks(editor.text, "It is **{margin}** or {margin}")
    app.settle()
    assert editor.text_preview.accessibleDescription().endswith("or 2.83")
    form = editor.question
    app.pick(form.kind, "Clicks on a set of points")
    assert "already shows the answer" in form.problem.text() and "support vectors" in form.problem.text()
    app.pick(form.kind, "A number")
    QTest.keyClicks(form.measure, "margin")
    assert "words already show" in form.problem.text()
    form.measure.selectAll()
    QTest.keyClicks(form.measure, "2/3")
    assert form.problem.text() == ""
    app.push("Show", editor)
    editor.hide()
    app.focus()
    assert "Correct" in answer(app, "0.67")


def test_a_scene_that_hides_the_answer_or_asks_for_a_prediction_is_left_alone():
    scene = replace(three_points("tree", max_depth=1), probe=(2.0, 2.0))
    for question in (ClassQuestion(), SplitQuestion(), PointsQuestion("mistakes")):
        step = LessonStep("", "", scene.with_layer("mistakes", True), question=question)
        assert "already shows" in giveaway(step)
        assert not giveaway(replace(step, scene=replace(scene, layers=frozenset())))
        assert not giveaway(replace(step, revealed=scene.with_params({"max_depth": 2})))


def test_revealing_keeps_the_steps_formula():
    step = LessonStep("", "Welcome to $k$.\nUse $2/\\|w\\|$.", three_points(), "So.", prompt="How wide?")
    assert words(passage_at(Bookmark(Lesson("", (step,)), 0, True), step.scene).setting) == "Use 2/\\|w\\|."


def test_a_question_takes_the_click_although_the_note_tool_was_in_hand(app):
    app.command("tool.note")
    practise(app, "svm", 21)
    for row in (0, 3, 5):
        app.click(app.spot(app.dataset.points[row]))
    assert "Points 1, 4, 6 pass every check" in go_on(app, "Check")
