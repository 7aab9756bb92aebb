"""Working by hand in the window: practice, the worked solution, and the steps on the plane."""

from dataclasses import replace

import numpy as np
import pytest

from playground.core.marks import Label, Lines, Points
from playground.engine.figures import pane_marks
from playground.engine.fitting import attempt
from playground.lessons.lesson import Bookmark
from playground.lessons.practice import ProblemCode, practice_lesson
from tests.documents import generated, of_points
from tests.driver import RIGHT, pixels
from tests.ui.test_teaching import narration, verdict


def three_points(model="svm", **params):
    params = params or {"kernel": "linear", "C": np.inf}
    scene = of_points([[3, 3], [4, 3], [1, 1]], [1, 1, 0], ["a", "b"], model, **params)
    return scene.with_layer("grid", True)


def practise(app, model, seed, index=0):
    app.store.go_to(Bookmark(practice_lesson(ProblemCode(model, seed)), index))
    return app.settle()


def at_step(document, view, step):
    return replace(document, open_view=view).with_options(view, {"step": step})


def words(app):
    return app.settle().workspace.view_panel.view.accessibleDescription()


def test_escape_leaves_a_problems_probe_and_removes_the_users_own(app):
    probe = practise(app, "forest", 12).document.probe
    app.key("Esc")
    assert app.document.probe == probe
    practise(app, "svm", 12).store.amend(lambda document: replace(document, probe=(1.0, 1.0)))
    app.key("Esc")
    assert app.document.probe is None


def test_the_probe_cannot_be_deleted_and_the_answer_keeps_the_samples(app):
    probe = practise(app, "forest", 12).document.probe
    samples = narration(app).split("Tree 1")[1].split("Which")[0].strip()
    app.click(app.spot(probe), RIGHT)
    assert app.settle().document.probe == probe
    app.push("B", app.workspace.learn)
    assert verdict(app).correct is not None and app.document.probe == probe
    assert "Tree 3" in samples and samples in narration(app)


def test_a_missed_point_is_not_green_and_no_ring_covers_a_number(app):
    dataset = practise(app, "knn", 9630, 1).dataset
    for row in (1, 3, 4, 5, 7):
        app.click(app.spot(dataset.points[row]))
    app.settle().push("Check")
    app.settle().push("Show the answer")
    marks = verdict(app).marks
    rings = {mark.ink: mark for mark in marks if isinstance(mark, Points)}
    assert rings["best"].xy.tolist() == dataset.points[[1, 4, 5, 7]].tolist()
    assert [(m.text, m.at) for m in marks if isinstance(m, Label)] == [("missed", tuple(dataset.points[2]))]
    reach = (rings["best"].size + rings["best"].width) / 2
    assert min(np.hypot(*number.offset) for number in app.pane.numbers.marks) > reach


def test_exporting_the_worked_view_gives_its_pdf(launch, tmp_path):
    app = launch(replace(three_points(), open_view="worked"))
    assert "support vectors" in words(app)
    app.command("export.view")
    app.choose_file(tmp_path / "solution.pdf")
    assert (tmp_path / "solution.pdf").read_bytes().count(b"/Type /Page\n") >= 2


@pytest.mark.parametrize(("size", "numbers"), [(20, 20), (22, 0)])
def test_points_are_numbered_only_for_a_solution(launch, size, numbers):
    app = launch(replace(generated(size=size), open_view="worked")).settle()
    assert len(app.pane.numbers.marks) == numbers


def test_the_table_and_the_solution_agree_about_the_boundary(launch):
    app = launch(replace(three_points(), open_view="points")).settle()
    panel = app.workspace.view_panel.points
    for typed, said in (("2, 2.001", "is predicted “b”"), ("2, 2", "lies on the boundary")):
        app.type(panel.probe, typed)
        app.settle()
        assert panel.at_probe.text() == said
    assert panel.table.rows.columns[-1].title == "to probe"
    assert "lies on the boundary" in words(app.open_view("worked"))


def test_one_voter_is_not_one_of_one_and_repeats_are_explained(launch):
    app = launch(at_step(three_points("knn", n_neighbors=1), "steps", 99))
    assert "the only vote" in words(app)
    app.store.edit("", lambda _: replace(three_points("forest", n_estimators=1), open_view="worked"))
    assert "the only tree" in words(app) and "“3×2” means" in words(app)


@pytest.mark.parametrize(
    ("model", "view"),
    [("svm", "perceptron"), ("svm", "steps"), ("tree", "steps"), ("forest", "steps"), ("knn", "kd_steps")],
)
def test_the_grid_shows_through_a_steps_shading(launch, model, view):
    app = launch(at_step(three_points().with_model(model), view, 9999)).settle()
    ruled = app.pane.plot.grab().toImage()
    app.store.amend(lambda document: document.with_layer("grid", False))
    plain = app.settle().pane.plot.grab().toImage()
    spot = app.pane.plot.pixel_of((4.0, 3.4)).toPoint()
    assert np.abs(pixels(ruled) - pixels(plain))[spot.y(), spot.x() - 2 : spot.x() + 3].max() > 8


@pytest.mark.parametrize("numbered", [False, True])
def test_a_steps_point_is_numbered_once(launch, numbered):
    app = launch(at_step(three_points().with_layer("numbers", numbered), "perceptron", 2)).settle()
    content, outcome = app.store.session.view_content, attempt(app.document.spec())
    figure = pane_marks(app.document, outcome, None, app.pane.plot.shown(), content)
    for marks in (figure, [*app.pane.cover.marks, *app.pane.numbers.marks]):
        assert [mark.text for mark in marks if isinstance(mark, Label)].count("1") == 1


def test_the_perceptron_names_itself_and_finds_a_line_that_is_out_of_sight(launch):
    def lines():
        plane = app.settle().store.session.view_content.plane
        return [path for m in plane if isinstance(m, Lines) and m.legend == "perceptron" for path in m.paths]

    app = launch(at_step(three_points(), "perceptron", 3))
    assert "lies outside" in words(app) and not lines()
    assert app.pane.title.text().startswith("Perceptron")
    app.push("Zoom out to the line")
    assert np.vstack(lines()).sum(axis=1) == pytest.approx(-1 / 3, abs=1e-6)
    assert "lies outside" not in words(app)
    assert app.open_view("worked").settle().pane.title.text() == ""
