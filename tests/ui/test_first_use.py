"""What a new user meets first, and finds without the manual."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QProcess
from PySide6.QtWidgets import QApplication, QMessageBox

from playground.core.marks import Lines
from playground.engine import documents
from playground.engine.views import current_view
from playground.files.saved import save_document
from playground.lessons.lesson import Bookmark
from playground.lessons.practice import ProblemCode, practice_lesson
from playground.models import ADAPTERS, BUILT_IN
from playground.models.knn.layers import neighbourhood_marks
from tests.documents import fit_of, generated, of_points, open_content
from tests.driver import wait_until
from tests.lessons.course import lesson


def words(app):
    return app.settle().workspace.view_panel.view.accessibleDescription()


def test_the_svm_opens_on_the_street_and_the_tree_on_its_diagram_with_a_path(app):
    fit, (chart,) = app.store.current_fit, open_content(app.document).charts
    assert f"{len(fit.model.support_)} of 120" in words(app)
    (rings,) = (mark for mark in chart.marks if getattr(mark, "symbol", "") == "ring")
    assert np.sort(rings.xy[:, 1]) == pytest.approx(
        np.sort(fit.model.decision_function(fit.X[fit.model.support_]))
    )
    for model in ("KNN", "Tree"):
        app.push(model)
    assert "questions lead to the outlined leaf" in words(app) and app.document.open_view == "diagram"


def test_how_good_opens_on_one_question_for_every_model():
    assert {next(v.name for v in ADAPTERS[name].views if v.group == "good") for name in BUILT_IN} == {
        "validation"
    }


def test_by_hand_leads_to_building_and_to_a_solved_example(app):
    for name in ("Tree", "By hand", "Build your own"):
        app.settle().push(name)
    assert app.document.open_view == "beat"
    app.open_view("worked").push("Open a solved example")
    wait_until(lambda: app.store.session.lesson)
    assert current_view(app.document).name == "worked" and "(a)" in words(app)


def test_a_wide_table_offers_its_features_and_only_distances_need_scaling(launch):
    app = launch(documents.with_named_data(generated(model="tree"), "iris")).settle()
    app.push("Use all features")
    assert app.settle().dataset.fitted == (0, 1, 2, 3) and not app.message
    app.push("KNN")
    assert "weighs more in distances" in app.message
    app.push("Forest")
    assert not app.message


def test_a_click_on_a_split_explains_it_and_one_beside_it_adds_a_point(launch):
    app = launch(of_points([(0, 0), (0, 2), (2, 0), (2, 2)], [0, 0, 1, 1], model="tree")).settle()
    app.click(app.spot((1, 1)))
    assert (app.document.open_view, len(app.dataset)) == ("gain", 4)
    app.click(app.settle().spot((1, 0.5)) + QPoint(6, 0))
    assert len(app.dataset) == 5


@pytest.mark.parametrize(("k", "links"), [(5, 5), (40, 0)])
def test_many_neighbours_get_no_links(k, links):
    marks = neighbourhood_marks(fit_of(generated(model="knn", n_neighbors=k)), (0, 0))
    assert marks and sum(len(mark.paths) for mark in marks if isinstance(mark, Lines)) == links


def test_a_card_is_a_question_that_leads_to_the_start_of_its_lesson(app):
    for name in ("Learn", "What does C do in an SVM?"):
        app.push(name)
    wait_until(lambda: app.store.session.lesson)
    assert "step" not in app.store.session.lesson.position
    for name in ("Show the answer", "Take the lesson"):
        app.settle().push(name)
    assert app.store.session.lesson.position == "The soft margin, step 1 of 7"


def test_a_drag_that_the_lesson_asked_for_is_not_unsaved_work(app):
    app.store.go_to(Bookmark(lesson("margin"), 3, revealed=True))
    start = app.settle().spot(app.dataset.points[0])
    app.drag(start, start + QPoint(20, 20))
    assert app.settle().store.work.modified and not app.store.unsaved
    app.click(app.spot((-2, -1.8)))
    assert app.settle().store.unsaved


def test_a_restart_is_offered_in_the_chosen_language_and_keeps_the_work(launch, monkeypatch, tmp_path):
    started, path = [], tmp_path / "mine.blab"
    monkeypatch.setattr(QProcess, "startDetached", lambda _, flags: (not started.append(flags), 0))
    save_document(generated(), path)
    app = launch(generated(), path=path).settle()
    app.click(app.spot((1.7, 1.0)))
    points = app.settle().dataset.points
    app.command("language.zh")
    app.push("立即重启", app.dialog(QMessageBox))
    wait_until(lambda: not app.window.isVisible())
    assert [flags[-2:] for flags in started] == [["--language", "zh"]]
    work = launch(unasked=True).store.own_work
    assert np.array_equal(work.content.dataset.points, points) and len(points) == 61
    assert work.path == path and work.modified


def restarted(app, launch, monkeypatch):
    monkeypatch.setattr(QProcess, "startDetached", lambda *_: (True, 0))
    app.settle().command("language.zh")
    app.push("立即重启", app.dialog(QMessageBox))
    wait_until(lambda: not app.window.isVisible())
    return launch(unasked=True).settle()


def test_a_restart_keeps_a_card_its_answer_and_the_drag_that_it_asked_for(app, launch, monkeypatch):
    app.store.go_to(Bookmark(lesson("margin"), 3, revealed=True, alone=True))
    start = app.settle().spot(app.dataset.points[0])
    app.drag(start, start + QPoint(20, 20))
    points = app.settle().dataset.points
    app = restarted(app, launch, monkeypatch)
    place = app.store.session.lesson
    assert (place.index, place.revealed, place.alone) == (3, True, True)
    assert np.array_equal(app.dataset.points, points) and app.store.work.modified and not app.store.unsaved


def test_a_restart_keeps_a_practice_problem(app, launch, monkeypatch):
    app.store.go_to(Bookmark(practice_lesson(ProblemCode("tree", 1336)), 1))
    place = restarted(app, launch, monkeypatch).store.session.lesson
    assert (place.lesson.title, place.index) == ("Problem tree-1336", 1)


def test_a_practice_answer_is_typed_without_a_click(app):
    app.store.go_to(Bookmark(practice_lesson(ProblemCode("tree", 1336))))
    wait_until(lambda: QApplication.focusWidget() and QApplication.focusWidget().objectName() == "reply")
    for key in "1/2":
        app.key(key)
    assert app.store.session.lesson.reply == "1/2"


def test_a_class_that_the_generator_lacks_withdraws_the_unseen_score():
    document = generated()
    named = replace(document.dataset, classes={**document.dataset.classes, 2: "C"})
    assert fit_of(replace(document, dataset=named)).unseen_accuracy > 0.8
    assert fit_of(replace(document, dataset=named.adding(np.ones((1, 2)), 2))).unseen_accuracy is None
