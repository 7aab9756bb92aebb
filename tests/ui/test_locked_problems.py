"""A practice problem is worked on paper, so nothing may change what its answers depend on."""

import numpy as np
import pytest

from playground.engine.documents import with_features
from playground.lessons.practice import MODELS, ProblemCode, practice_lesson
from tests.driver import RIGHT
from tests.ui.test_by_hand import practise
from tests.ui.test_nothing_lost import type_note
from tests.ui.test_points_table import cell, panel, write
from tests.ui.test_teaching import verdict


def given(app):
    return app.settle().document.spec(), app.document.panes, app.document.probe


def test_the_right_answer_is_right_after_a_stray_click(app):
    dataset, params = practise(app, "tree", 7689).dataset, app.document.pane.params
    shares = np.bincount(dataset.labels) / len(dataset)
    impurity = 1 - shares @ shares if params["criterion"] == "gini" else -shares @ np.log2(shares)
    app.click(app.spot((0.5, 0.5)))
    assert app.dataset is dataset and "stays as it is given" in app.message
    app.tap(app.settle().workspace.learn.step.number)
    write(app, f"{impurity:.3f}\n")
    assert verdict(app).correct


def test_a_note_is_allowed_waits_for_the_same_problem_and_is_reset(app):
    holds = type_note(practise(app, "tree", 7689))
    assert not holds(practise(app, "tree", 1).document)
    assert holds(practise(app, "tree", 7689).document)
    app.push("Reset")
    assert not holds(app.document)


@pytest.mark.parametrize("model", MODELS)
def test_no_edit_changes_a_question_or_its_answer_but_the_solution_is_free(app, model):
    last = len(practice_lesson(ProblemCode(model, 7689)).steps) - 2
    problem = given(practise(app, model, 7689, last))
    point, probe = app.dataset.points[0], app.document.probe
    for _ in ("the question", "its answer"):
        for tool, start in (("P", point), ("P", probe), ("B", point), ("E", point), ("R", (0.5, 0.5))):
            app.key(tool)
            app.drag(app.spot(start), app.spot((2.5, 3.5)))
        for spot in (point, probe):
            app.click(app.spot(spot), RIGHT)
        for keys in ("Ctrl+A", "Up", "1", "2", "Del", "S", "Ctrl+Shift+A", "Esc", "Esc", "Ctrl+Z"):
            app.key(keys)
        for command in app.store.commands:
            if command.startswith(("data.", "model.", "compare.", "class.remove")):
                app.command(command)
                assert given(app) == problem, command
        app.key("Ctrl+T")
        write(app, ", ".join(app.dataset.written(app.dataset.values[0])) + "\n")
        assert "stays as it is given" in panel(app).feedback.text()
        app.key("Esc")
        app.double_click(cell(app, 0, 1))
        write(app, "77\n")
        assert given(app) == problem
        app.pane.plot.setFocus()
        app.key("PgDown")
    app.key("P")
    app.settle().click(app.spot((0.3, 0.3)))  # off the walls between bands, which are splits
    assert len(app.dataset) == len(problem[0].dataset) + 1


def test_a_problems_features_are_locked_too(app):
    dataset = practise(app, "words", 7689).dataset
    app.store.edit("Choose features", lambda document: with_features(document, [0]))
    assert app.dataset is dataset and "stays as it is given" in app.message
