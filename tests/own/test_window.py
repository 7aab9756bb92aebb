"""A student's model in the window."""

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from playground.core.lesson import Lesson, LessonStep
from playground.files.lessons import save_lesson
from playground.files.saved import save_document
from tests.documents import fit_of, generated
from tests.driver import LEFT, PLAIN, wait_until
from tests.own.homework import KNN, SKIPS_THE_NEAREST, model


@pytest.fixture
def student(launch, folder):
    def drop(code):
        (path := folder / "mine.py").write_text(code, encoding="utf-8")
        app, data = launch(generated(size=20)).settle(), QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path))])
        app.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, PLAIN))
        wait_until(lambda: app.document.pane.model == str(path))
        return app, path

    return drop


def fitted(app):
    wait_until(lambda: app.store.current_fit and app.store.current_fit.family is app.store.family)
    return app.store.current_fit


def output(app):
    return app.workspace.code.output.toPlainText()


def test_a_save_reloads_it_and_keeps_points_and_settings(student, folder):
    app, path = student(KNN)
    app.type(app.control("k").box, "1")
    app.type(app.control("note").box, "(1, 2)")
    assert fitted(app).train_accuracy == 1
    wait_until(lambda: "学习 20" in output(app))
    dataset = app.dataset

    path.write_text(KNN.replace("self.k = k", "self.k = kk"), encoding="utf-8")
    wait_until(lambda: "self.k = kk" in output(app))
    assert "mine.py, line 7: NameError" in app.store.result.outcome.notice

    (folder / "draft").write_text(KNN.replace("loud=False", "power=2.0"), encoding="utf-8")
    (folder / "draft").replace(path)
    assert fitted(app).params == {"k": 1, "power": 2.0, "note": "(1, 2)"} and app.dataset is dataset
    assert app.control("power").isVisible() and "Traceback" not in output(app)

    (folder / "algorithms.py").write_text("def distance(a, b):\n    return -sum((a - b) ** 2)\n")
    wait_until(lambda: app.store.current_fit and app.store.current_fit.train_accuracy < 1)


def test_the_window_works_and_closes_during_an_endless_loop(student, folder):
    app, _ = student(model(fit="open('started', 'w').close(); sum(1 for _ in iter(int, 1))"))
    wait_until((folder / "started").exists)
    app.push("KNN")
    assert fitted(app).family.name == "knn"


@pytest.mark.parametrize("suffix", [".blab", ".lesson"])
def test_a_file_asks_before_it_runs_code(student, launch, folder, suffix):
    first, path = student(KNN + "open('ran', 'w').close()")
    first.type(first.control("k").box, "7")
    saved, document = folder / f"work{suffix}", first.document
    if suffix == ".blab":
        save_document(document, saved)
    else:
        save_lesson(Lesson("Mine", (LessonStep(title="One", text="Look.", scene=document),)), saved)
    first.window.close_without_asking()
    (folder / "ran").unlink()

    app = launch().settle()
    app.window.files.open(saved)
    wait_until(app.settle().workspace.code.question.isVisible)
    assert str(path) in app.workspace.code.question.text() and not (folder / "ran").exists()
    assert np.array_equal(app.dataset.points, document.dataset.points)
    moved = path.rename(folder / "moved.py")
    app.push("Run it")
    wait_until(lambda: "There is no file" in app.workspace.code.question.text())
    app.push("Locate the file…")
    app.choose_file(moved)
    assert fitted(app).params["k"] == 7 and (folder / "ran").exists()


def test_a_small_example_still_differs_and_none_of_it_can_be_spared(student):
    app, _ = student(SKIPS_THE_NEAREST)
    app.push("Check it against ours")
    wait_until(app.workspace.inside.offer.isVisible)
    assert app.store.session.inside_sheet.plane[0].legend == "they differ"
    app.push("Find a small example")
    wait_until(lambda: len(app.document.panes) == 2)
    document = app.document
    own, ours = (fit_of(document.with_panes(document.panes, index)) for index in (0, 1))
    spot = np.array([document.probe])
    assert len(app.dataset) == 3 and own.predict(spot) != ours.predict(spot)
    assert (document.pane.model, document.inside) == ("knn", "why")
    app.key("Ctrl+Z")
    assert len(app.dataset) == 20


def test_a_template_is_copied_and_opened(app, folder):
    app.command("own.new.naive_bayes")
    app.choose_file(folder / "bayes.py")
    assert fitted(app).family.title == "GaussianNaiveBayes (bayes.py)" and app.store.result.exact
    assert app.differs_from_fresh_fit() < 0.01
    app.command("compare.models")
    assert all(result.image for result in app.settle().store.session.results)
