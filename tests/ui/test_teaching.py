from collections import Counter

import pytest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QLabel,
    QLineEdit,
    QScrollBar,
    QTreeWidget,
)

from playground.core.lesson import Bookmark, Lesson, LessonStep
from playground.families import FAMILIES
from playground.files import lessons
from playground.render.theme import DARK
from playground.ui.widgets.basics import ElidedLabel
from tests.documents import generated
from tests.driver import wait_until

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


def narration(app):
    return app.settle().workspace.lesson.view.accessibleDescription()


def test_a_clicker_walks_a_lesson_and_the_users_work_comes_back_whole(app):
    app.click(app.spot((-1.2, -1.0)))
    own = app.document
    app.store.go_to(Bookmark(LESSON))
    app.settle().click(app.spot((0.5, 1.2)))
    assert narration(app) == "There are 31 points."
    app.key("Ctrl+R")
    assert narration(app) == "There are 30 points."
    texts = []
    for key in ("PgDown", "PgDown", "PgUp", "PgDown"):
        app.key(key)
        texts.append(narration(app))
    assert texts == ["Guess.", "With k = 9.", "Guess.", "With k = 9."]
    app.key("PgDown")
    assert app.document is own and not app.workspace.lesson.isVisible()
    app.key("Ctrl+Z")
    assert len(app.dataset) == len(own.dataset) - 1


def test_page_down_leads_from_one_built_in_lesson_to_the_next(app):
    first, second = list(lessons.builtin_lessons().values())[:2]
    app.window.lessons.start(first, at_end=True)
    app.settle().key("PgDown")
    assert app.settle().store.session.lesson.lesson.title == lessons.builtin_title(second)


def test_presenting_keeps_only_the_text_and_the_controls_in_use(app):
    app.store.go_to(Bookmark(LESSON))
    app.key("F5")
    app.settle()
    assert app.window.isFullScreen() and app.pane.plot.stack.zoom > 1 and narration(app)
    assert [key[1] for key, control in app.workspace.model.controls.items() if control.isVisible()] == ["C"]
    assert not any(part.isVisible() for part in (app.workspace.data, app.window.tools, app.workspace.inside))
    app.key("PgDown")
    assert narration(app) == "Guess."
    app.key("Esc")
    assert not app.window.isFullScreen() and app.window.tools.isVisible()


def test_a_teacher_makes_a_lesson_without_code(app, tmp_path):
    app.command("lesson.write")
    editor = app.dialog()
    for model, text in (("svm", "First $x^2$"), ("tree", "Second")):
        app.command(f"model.choose.{model}")
        app.push("Add current scene as a step", editor)
        editor.text.insertPlainText(text)
    app.push("Up", editor)
    app.push("Save…", editor)
    app.choose_file(tmp_path / "mine")
    steps = lessons.load_lesson(tmp_path / "mine.lesson").steps
    assert [(step.text, step.scene.pane.model) for step in steps] == [
        ("Second", "tree"),
        ("First $x^2$", "svm"),
    ]


def test_the_theme_is_remembered(launch):
    first = launch().settle()
    first.key("Ctrl+D")
    assert first.settle().window.grab().toImage().pixelColor(5, 650).lightness() < 60
    assert launch().store.session.theme is DARK


def test_no_key_does_two_things_and_help_lists_them_all(app):
    keys = Counter(key.toString() for action in app.window.actions() for key in action.shortcuts())
    assert max(keys.values()) == 1
    app.key("F1")
    tree = app.dialog().findChild(QTreeWidget)
    groups = [tree.topLevelItem(index) for index in range(tree.topLevelItemCount())]
    listed = {
        key for g in groups for i in range(g.childCount()) for key in g.child(i).text(1).split("  or  ")
    }
    assert set(keys) <= listed


@pytest.mark.parametrize("model", FAMILIES)
def test_controls_are_named_and_nothing_is_clipped_at_1280_by_720(app, model):
    app.command(f"model.choose.{model}")
    app.push("Palmer penguins")
    window = app.settle().window
    assert window.size().toTuple() == (1280, 720)
    for kind in (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, QLabel):
        for widget in window.findChildren(kind):
            if not widget.isVisible() or isinstance(widget, QScrollBar | ElidedLabel):
                continue
            name = widget.accessibleName() or (kind is QLabel and widget.text())
            assert name or kind is QLabel, widget
            assert widget.visibleRegion().boundingRect() == widget.rect(), name
            if kind is QAbstractButton or (kind is QLabel and not widget.wordWrap()):
                assert (
                    widget.width() >= widget.fontMetrics().horizontalAdvance(widget.text())
                    or not widget.text()
                    or widget.inherits("QToolButton")
                ), name


def test_tab_goes_from_the_data_through_the_plane_to_the_model(app):
    app.workspace.data.thumbnails["separable"].setFocus()
    order = []
    for _ in range(50):
        app.key("Tab")
        wait_until(app.window.focusWidget)
        order.append(app.window.focusWidget().accessibleName())
    landmarks = ["Moons", "Noise", "Standardise", "Regions", "Plane", "SVM", "Linear", "C", "C value", "Why"]
    assert [order.index(name) for name in landmarks] == sorted(order.index(name) for name in landmarks)
