"""Taking a lesson: the cards, the questions, progress and presenting."""

from dataclasses import replace

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel

from playground.explain.questions import ClassQuestion, NumberQuestion
from playground.lessons import lesson_file
from playground.lessons.lesson import Bookmark, Lesson, LessonStep
from playground.render.fonts import unreadable_language_note
from playground.ui.panels.lesson_list import OPENING_QUESTIONS
from tests.documents import fit_of, generated, of_points
from tests.lessons.course import LANGUAGES, lesson, speaking

LESSON = Lesson(
    "Trial",
    (
        LessonStep("One", "There are {points} points.", generated(size=30), controls=("C",)),
        LessonStep(
            "Two",
            "Guess.",
            generated(model="knn"),
            "With k = {n_neighbors}.",
            generated(model="knn", n_neighbors=9),
        ),
    ),
)


def page(app):
    return app.settle().workspace.learn.step


def narration(app):
    step = page(app)
    views = step.setting, step.question, step.explanation
    return " ".join(view.accessibleDescription() for view in views if view.isVisible())


def verdict(app):
    return app.settle().store.session.lesson.verdict


def open_step(app, name, title):
    index = [step.title for step in lesson(name).steps].index(title)
    app.store.go_to(Bookmark(lesson(name), index))
    return page(app)


def test_a_clicker_walks_a_lesson_and_the_users_work_comes_back_whole(app):
    app.click(app.spot((-1.2, -1.0)))
    own = app.document
    app.store.go_to(Bookmark(LESSON))
    app.settle().click(app.spot((0.5, 1.2)))
    assert narration(app) == "There are 31 points."
    assert not app.workspace.view_panel.isVisible()
    app.key("Ctrl+R")
    assert narration(app) == "There are 30 points."
    texts = []
    for key in ("PgDown", "Ctrl+Right", "Ctrl+Left", "PgDown"):
        app.key(key)
        texts.append(narration(app))
    assert texts == ["Guess.", "Guess. With k = 9."] * 2
    app.key("PgDown")
    assert app.document is own and app.workspace.learn.lessons.isVisible()
    app.key("Ctrl+Z")
    assert len(app.dataset) == len(own.dataset) - 1


def test_page_down_leads_from_one_built_in_lesson_to_the_next(app):
    app.window.lessons.start(lesson_file.find_lesson("margin"), at_end=True)
    app.settle().key("PgDown")
    assert app.settle().store.session.lesson == Bookmark(lesson("soft-margin"))


def test_each_card_has_a_picture_and_opens_its_question(launch):
    app = launch(unasked=True).settle()
    assert all(picture.image for picture in app.workspace.learn.lessons.pictures)
    for card in OPENING_QUESTIONS:
        app.push(card.text)
        assert app.settle().store.session.lesson == Bookmark(
            lesson(card.lesson), card.step, alone=card.step > 0
        )
        app.push("All lessons")


def test_progress_is_remembered_and_a_lesson_resumes_where_it_was_left(launch):
    first = launch(unasked=True).settle()
    first.push("The widest margin")
    for _ in range(3):  # up to a question, which is left unanswered
        first.settle().push("Next")
    first.store.settings.sync()
    second = launch().settle()
    second.command("mode.learn")
    assert second.workspace.learn.lessons.counts["margin"].text() == "3 of 7"
    second.settle().push("The widest margin")
    assert second.settle().store.session.lesson.index == 3


def test_edited_points_are_found_again_after_leaving_a_built_in_lesson(app):
    app.command("lesson.start.margin")
    app.settle().click(app.spot((-1.5, -1.5)))
    for command in ("lesson.leave", "lesson.start.margin"):
        app.settle().command(command)
    assert len(app.settle().dataset) == 25


def test_a_choice_is_checked_and_stays_beside_the_explanation(app):
    step = open_step(app, "margin", "Which points matter?")
    app.push("It gets wider.")
    assert "What happens to the street? Not quite.\nThe ten points left it 1.34 wide." in narration(app)
    shown = [option.accessibleName() for option in step.options if option.isVisible()]
    assert shown == ["✗ It gets wider.", "✓ It stays as it is."]
    app.push("Back")
    app.settle().push("It stays as it is.")
    assert verdict(app).correct
    app.push("Back")
    app.settle().push("Show the answer")
    assert (verdict(app).correct, verdict(app).right_options) == (None, {2})


def test_a_number_is_typed_and_enter_submits_it_even_when_presenting(app):
    step = LessonStep("", "", generated(size=30), prompt="How many?", question=NumberQuestion("points", 1))
    app.store.go_to(Bookmark(Lesson("", (step, step))))
    app.key("F5")
    box = page(app).number
    app.tap(box)
    QTest.keyClicks(box, "many")
    app.key("Return")
    advice = next(shown for shown in box.parent().findChildren(QLabel) if "Type a number" in shown.text())
    assert advice.isVisible() and app.store.session.lesson.asking
    box.selectAll()
    QTest.keyClicks(box, "n = 62/2")
    assert not advice.isVisible()
    app.key("Return")
    assert narration(app) == "How many? Correct. You said n = 62/2, and it is 30."
    app.key("Return")
    assert page(app).number.isVisible() and box.text() == ""


def test_clicks_pick_points_and_add_none(app):
    open_step(app, "margin", "Find the support vectors")
    before, support = app.dataset, fit_of(app.document).model.support_.tolist()
    other = next(row for row in range(len(before)) if row not in support)
    for point in (*before.points[[other, *support, other]], (-1.5, 1.5)):
        app.click(app.spot(point))
    assert app.dataset is before
    assert app.store.session.answer_marks[0].xy.tolist() == before.points[sorted(support)].tolist()
    app.push("Check")
    assert verdict(app).correct and app.store.session.on_click is None
    assert app.store.session.answer_marks[0].ink == "best"
    app.click(app.spot((-1.5, 1.5)))  # other points: the marks no longer hold
    assert app.settle().store.session.answer_marks == ()
    app.push("Back")
    for point in before.points[support]:
        app.settle().click(app.spot(point))
    app.push("Check")
    assert verdict(app).correct and len(app.dataset) == len(
        before
    )  # judged on the points that were asked about


def test_a_placed_split_can_be_turned_and_the_gain_view_takes_it_up(app):
    open_step(app, "trees", "Why split there?")
    app.click(app.spot((0.5, 1.8)))
    app.push("Horizontal")
    app.push("Check")
    assert verdict(app).correct is False
    assert app.document.options["gain"]["feature"] == "y"
    assert app.document.options["gain"]["at"] == pytest.approx((0.5, 1.8), abs=0.02)
    app.push("Back")
    threshold = fit_of(app.settle().document).model.tree_.threshold[0]
    app.click(app.spot((threshold, 0)))
    app.push("Check")
    assert verdict(app).correct


def test_the_answer_is_about_the_scene_as_the_student_left_it(app):
    scene = of_points([[0, 0], [2, 0], [2.2, 0.5]], [0, 1, 1], ["a<b", "R&D"], "knn", n_neighbors=1)
    scene = replace(scene, probe=(0.2, 0.1))
    shown = scene.with_layer("cells", False)
    step = LessonStep("", "", scene, revealed=shown, prompt="k is {n_neighbors}.", question=ClassQuestion())
    app.store.go_to(Bookmark(Lesson("", (step,))))
    app.settle().store.edit("k", lambda document: document.with_params({"n_neighbors": 3}))
    app.settle().push("R&D")
    assert narration(app) == "k is 3. Correct."


def test_presenting_keeps_only_the_step_and_goes_on_with_a_clickers_keys(app):
    app.store.go_to(Bookmark(LESSON))
    app.key("Right")
    assert app.store.session.lesson.index == 0
    app.key("F5")
    assert narration(app) and app.window.isFullScreen() and app.pane.plot.zoom > 1
    assert [key[1] for key, control in app.workspace.model.controls.items() if control.isVisible()] == ["C"]
    assert not any(
        part.isVisible() for part in (app.workspace.data, app.window.tools, app.workspace.view_panel)
    )
    for key in ("Right", "Space", "Return", "Enter"):
        app.key(key)
        assert narration(app) == "Guess."
        app.key("Left")
        assert narration(app) == "There are 30 points."
    app.key("Esc")
    assert not app.window.isFullScreen() and app.window.tools.isVisible()


@pytest.fixture(params=["en", *LANGUAGES])
def each_language(request, qapp):
    with speaking(request.param):
        if unreadable_language_note():
            pytest.skip("no font for this language is installed")
        yield


@pytest.mark.parametrize("zoom", [None, 1.3], ids=["windowed", "presenting"])
def test_no_screen_of_the_course_is_clipped_at_1280_by_720(each_language, app, zoom):
    if zoom:
        app.key("F5")
        app.window.showNormal()
        app.window.resize(1280, 720)
        app.store.set(zoom=zoom)
    for place in (place for name in lesson_file.builtin_lessons() for place in lesson(name).places()):
        longest = replace(place, reply=0) if place.revealed and place.step.choices else place
        app.store.go_to(longest)
        app.store.amend(lambda document: replace(document, open_view=None))  # the views are slow
        step = page(app)
        assert app.window.size().toTuple() == (1280, 720)
        assert step.title.text() == place.step.words.title
        assert step.column.verticalScrollBar().maximum() == 0, place.position
        for button in filter(QAbstractButton.isVisible, step.findChildren(QAbstractButton)):
            assert button.visibleRegion().boundingRect() == button.rect(), place.position
            assert not button.text() or button.width() >= button.sizeHint().width(), place.position


def test_a_handout_is_exported_as_a_task(app, tmp_path):
    app.store.go_to(Bookmark(LESSON))
    for command, pages in (("lesson.handout", 3), ("lesson.worksheet", 2)):
        app.command(command)
        app.choose_file(path := tmp_path / f"{pages}.pdf")
        assert (app.message, path.read_bytes().count(b"/MediaBox")) == (f"Exported {path.name}.", pages)
