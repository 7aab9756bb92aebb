"""A student's model in the window."""

import re

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QMessageBox, QPushButton

from playground.core.geometry import Box
from playground.core.marks import Regions
from playground.external.adapter import named_in_a_file
from playground.files.saved import load_document, save_document
from playground.lessons.lesson import Bookmark, Lesson, LessonStep
from playground.lessons.lesson_file import save_lesson
from playground.render.options import figure_options
from playground.ui.exporter import Exporter
from tests.documents import fit_of, generated
from tests.driver import LEFT, PLAIN, wait_until
from tests.external.homework import KNN, SKIPS_THE_NEAREST, SLOW_PREDICT, model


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
    wait_until(lambda: app.store.current_fit and app.store.current_fit.adapter is app.store.adapter)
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
    assert fitted(app).adapter.name == "knn"


@pytest.mark.parametrize("suffix", [".blab", ".lesson"])
def test_a_file_asks_before_it_runs_code(student, launch, folder, suffix):
    first, path = student(KNN + "    open('ran', 'w').close()")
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
    wait_until(lambda: "which is missing" in app.workspace.code.question.text())
    assert "Run it" not in [b.text() for b in app.workspace.code.findChildren(QPushButton) if b.isVisible()]
    app.push("Locate the file…")
    assert app.dialog(QFileDialog).directory().absolutePath() == folder.as_posix()
    app.choose_file(moved)
    assert fitted(app).params["k"] == 7 and (folder / "ran").exists()
    listed = [action.text() for action in app.workspace.model.others_menu.actions() if action.isVisible()]
    assert [text for text in listed if ".py" in text] == ["MyKNN (moved.py)"]


@pytest.mark.parametrize("suffix", [".blab", ".lesson"])
def test_a_model_shared_beside_the_work_is_offered(app, folder, suffix):
    named_in_a_file(theirs := "C:\\teacher\\shared.py")
    saved, document = folder / f"work{suffix}", generated(size=20, model=theirs)
    if suffix == ".blab":
        save_document(document, saved)
    else:
        scenes = document, generated(size=30, model=theirs)
        save_lesson(Lesson("Mine", tuple(LessonStep(title="A", text="B", scene=s) for s in scenes)), saved)
    (folder / "shared.py").write_text(KNN + "    open('ran', 'w').close()", encoding="utf-8")
    app.window.files.open(saved)
    wait_until(lambda: "there is a shared.py beside this work" in app.workspace.code.question.text())
    assert not (folder / "ran").exists()
    app.settle().push("Run it")
    assert fitted(app).adapter.name == str(folder / "shared.py")
    if place := app.store.session.lesson:
        app.store.go_to(Bookmark(place.lesson, 1))
        assert len(app.dataset) == 30 and fitted(app).adapter.name == str(folder / "shared.py")


def test_a_small_example_still_differs_and_none_of_it_can_be_spared(student):
    app, path = student(SKIPS_THE_NEAREST)
    app.push("Check it against ours")
    wait_until(app.workspace.view_panel.offer.isVisible)
    assert app.store.session.view_content.plane[0].legend == "they differ"
    said = app.workspace.view_panel.view.accessibleDescription
    wait_until(lambda: "Different from ours" in said() and "It skips the nearest neighbour." in said())
    app.push("Find a small example")
    wait_until(lambda: len(app.document.panes) == 2)
    document = app.document
    own, ours = (fit_of(document.with_panes(document.panes, index)) for index in (0, 1))
    spot = np.array([document.probe])
    assert len(app.dataset) == 3 and own.predict(spot) != ours.predict(spot)
    assert (document.pane.model, document.open_view) == ("knn", "why")
    assert document.limits.box == Box.around(np.vstack([app.dataset.points, spot]), 0.25)
    yours, theirs = (app.dataset.classes[fit.predict(spot)[0]] for fit in (own, ours))
    wait_until(lambda: f"yours says {yours}, ours says {theirs}" in app.message)
    x, y = re.search(r"\((.+), (.+)\)", app.message.replace("−", "-")).groups()
    assert (float(x), float(y)) == pytest.approx(document.probe, abs=0.02)
    path.write_text(KNN, encoding="utf-8")
    wait_until(lambda: f"both now say {theirs}" in app.message)
    path.write_text("if", encoding="utf-8")
    wait_until(lambda: "has no answer" in app.message)
    app.key("Ctrl+Z")
    assert len(app.dataset) == 20 and app.message == ""


def test_the_check_says_what_ours_is_set_to_and_lets_it_be_set(student):
    app, _ = student(KNN.replace("k=3", "voters=3").replace("self.k = k", "self.k = voters"))
    app.push("Check it against ours")
    panel = app.workspace.view_panel
    wait_until(panel.offer.isVisible)
    said = app.settle().workspace.view_panel.view.accessibleDescription
    assert "Ours is KNN: k = 5" in said() and "your arguments voters" in said()
    (regions,) = (
        mark for mark in panel.view.page.painted.content.charts[0].marks if isinstance(mark, Regions)
    )
    assert regions.box == app.store.result.request.viewport.box
    app.type(next(c for c in panel.controls.values() if c.param.name == "n_neighbors").box, "3")
    wait_until(lambda: "They agree on 100% of the plane in view" in said())


def test_a_save_takes_the_old_traceback_away_while_the_new_code_runs(student, folder):
    app, path = student(model(fit="1 / 0"))
    wait_until(lambda: "ZeroDivisionError" in output(app))
    path.write_text(model(fit="open('started', 'w').close(); sum(1 for _ in iter(int, 1))"))
    wait_until((folder / "started").exists)
    wait_until(lambda: output(app) == "", 5)
    assert "ZeroDivisionError" in app.store.result.outcome.traceback


def test_the_spot_under_the_cursor_is_marked_and_no_confidence_is_offered(student):
    app, _ = student(model())
    app.open_view("answer").move(app.spot((0.5, 0.25)))
    wait_until(
        lambda: "At (0.5" in app.workspace.view_panel.view.accessibleDescription().replace("0.49", "0.5")
    )
    assert app.store.session.view_content.plane[-1].xy[0] == pytest.approx((0.5, 0.25), abs=0.02)
    confidence = app.settle().window.commands["overlay.confidence"]
    assert not confidence.isVisible()
    app.push("KNN")
    wait_until(confidence.isVisible)


def test_comparisons_keep_their_values_and_scores_and_name_what_is_left_out(student):
    app, path = student(KNN.replace("MyKNN", "NearestNeighboursClassifierOfMine"))
    app.command(f"compare.{path}.k")
    for pane, settings in zip(app.settle().workspace.stage.panes, app.document.panes, strict=False):
        title, scores = pane.title, pane.accuracy
        shown = title.fontMetrics().elidedText(title.text(), Qt.TextElideMode.ElideRight, title.width())
        assert f"k = {settings.params['k']}," in shown and "unseen" in scores.text()
        assert scores.fontMetrics().horizontalAdvance(scores.text()) <= scores.width()
    app.command("compare.models")
    assert app.document.models == [str(path), "svm", "tree", "knn"]
    assert "no room for Random forest" in app.message


def test_an_export_says_that_it_is_coarse(student, folder):
    app, _ = student(model(predict=SLOW_PREDICT))
    exporter = Exporter(app.store, app.window.commands.tasks, of_view=False)
    exporter.save(figure_options(size="400x300"), folder / "slow.png")
    wait_until(lambda: "Exported" in app.message)
    assert "The figure is coarse" in app.message


def test_a_template_suggests_a_free_name(app, folder):
    QApplication.instance().setProperty("last_folder", str(folder))
    for name in ("my_knn.py", "my_knn_2.py"):
        (folder / name).touch()
    app.command("own.new.knn")
    dialog = app.dialog(QFileDialog)
    assert dialog.selectedFiles() == [(folder / "my_knn_3.py").as_posix()]
    dialog.reject()


def test_a_template_is_copied_and_opened(app, folder):
    app.command("own.new.naive_bayes")
    app.choose_file(folder / "bayes.py")
    assert fitted(app).adapter.title == "GaussianNaiveBayes (bayes.py)" and app.store.result.exact
    assert app.differs_from_fresh_fit() < 0.01
    app.command("compare.models")
    assert all(result.model for result in app.settle().store.session.results)


def test_saving_a_small_example_asks_before_it_replaces_the_points(student, tmp_path):
    app, _ = student(SKIPS_THE_NEAREST)
    app.push("Check it against ours")
    app.key("Ctrl+S")
    app.choose_file(tmp_path / "work.blab")
    wait_until(app.workspace.view_panel.offer.isVisible)
    app.push("Find a small example")
    wait_until(lambda: len(app.dataset) < 20)
    app.key("Ctrl+S")
    assert "would lose them" in app.dialog(QMessageBox).text()
    assert len(load_document(tmp_path / "work.blab").dataset) == 20


def test_the_window_says_what_it_adapted_and_a_later_one_offers_the_model_without_running_it(student, launch):
    code = model(more="    open('ran', 'w').close()").replace("def fit", "def train")
    app, path = student(code)
    wait_until(lambda: app.workspace.code.adapted.text() == "Its train is used as fit.")
    app.window.close_without_asking()
    (ran := path.with_name("ran")).unlink()
    later = launch(generated(size=20)).settle()
    menu = next(m for m in later.window.findChildren(QMenu) if m.title() == "R&ecent models")
    menu.aboutToShow.emit()
    assert menu.actions()[0].text().startswith("mine.py") and not ran.exists()
    menu.actions()[0].trigger()
    wait_until(lambda: later.document.pane.model == str(path))
    assert ran.exists()


def test_a_model_given_on_the_command_line_is_offered_the_check(launch, load):
    app = launch(generated(size=20, model=load(KNN).name))
    wait_until(lambda: "each save redraws" in app.message)
    app.push("Check it against ours")
    assert app.document.open_view == "check"
