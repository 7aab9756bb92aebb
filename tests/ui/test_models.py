import math
import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from algorithms import SVM
from algorithms.control import checkpoint
from algorithms.errors import TooLargeError
from playground.engine.documents import blank_document
from playground.models import ADAPTERS
from tests.documents import generated
from tests.driver import SHIFT, spin, wait_until


@pytest.fixture
def gate(monkeypatch):
    """Clearing it makes SVM fits last until it is set again, or they are cancelled."""
    event, fit = threading.Event(), SVM.fit
    event.set()

    def held_fit(*arguments, **keywords):
        assert threading.current_thread() is not threading.main_thread() or event.is_set()
        while not event.wait(0.002):
            checkpoint(0.4)
        return fit(*arguments, **keywords)

    monkeypatch.setattr(SVM, "fit", held_fit)
    return event


@pytest.mark.parametrize("name", ADAPTERS)
def test_each_model_is_chosen_and_its_slider_retrains_during_the_drag(app, name):
    app.push(ADAPTERS[name].short_title, app.workspace.model)
    param = app.store.adapter.sliders(app.document.pane.params)[0]
    slider, steps = app.control(param.name).slider, len(app.store.work.history.done)
    app.settle().press(app.on(slider, 0.1))
    low = app.settle().store.current_fit.params[param.name]
    app.move(app.on(slider, 0.6))
    assert app.settle().store.current_fit.params[param.name] > low
    app.release(app.on(slider, 0.6))
    assert app.settle().differs_from_fresh_fit() == 0
    assert len(app.store.work.history.done) == steps + 1


def test_only_the_controls_that_apply_show(app):
    def shown():
        return {key[1] for key, control in app.workspace.model.controls.items() if control.isVisible()}

    assert shown() == {"kernel", "C", "gamma"}
    app.pick(app.control("kernel").list, "Polynomial")
    assert shown() == {"kernel", "C", "gamma", "degree"}
    app.push("More")
    assert shown() == {"kernel", "C", "gamma", "degree", "coef0", "class_weight"}
    app.pick(app.control("kernel").list, "Linear")
    assert shown() == {"kernel", "C", "class_weight"}


def test_typed_values_auto_and_arrow_keys(app):
    automatic = app.document.pane.params["gamma"]
    assert automatic == pytest.approx(1 / app.store.current_fit.X.var(axis=0).sum())
    app.type(app.control("gamma").box, "12.5")
    assert app.document.pane.params["gamma"] == 12.5
    app.type(app.control("gamma").box, "1,5")
    assert "decimal point" in app.message and app.control("gamma").box.text() == "12.5"
    app.push("More")
    app.push("Auto")
    assert app.document.pane.params["gamma"] == automatic
    app.key("Ctrl+4")
    app.control("n_neighbors").slider.setFocus()
    app.key("Right")
    app.key("Right")
    assert app.rest().document.pane.params["n_neighbors"] == 7
    app.key("Ctrl+Z")
    assert app.document.pane.params["n_neighbors"] == 5


def test_awkward_cases_get_a_line_on_the_canvas(launch):
    app = launch(blank_document())

    def notice():
        return app.settle().pane.notice.text.text() if app.settle().pane.notice.isVisible() else ""

    assert "no training points" in notice()
    app.click(app.spot((-1, -1)))
    assert "another class" in notice()
    app.click(app.spot((0, 0)), modifier=SHIFT)
    assert notice() == ""
    app.click(app.spot((1, 1)))
    middle = app.dataset.points[[0, 2]].mean(axis=0)  # exactly between the other two
    app.store.edit("Move", lambda document: replace(document, dataset=document.dataset.moving(1, middle)))
    app.pick(app.control("kernel").list, "Linear")
    app.push("More")
    app.push("Hard")
    assert app.document.pane.params["C"] == math.inf and "Turn Hard off" in notice()
    assert not app.pane.model.items and len(app.dataset) == 3
    app.push("KNN")
    assert "more than the 3 training points" in notice()


def test_a_long_fit_shows_progress_and_can_be_cancelled_and_retried(app, gate):
    gate.clear()
    app.click(app.spot((-1.2, -1.0)))
    wait_until(app.pane.notice.isVisible)
    assert "out of date" in app.pane.notice.text.text() and app.pane.model.opacity() < 1
    assert app.pane.trainer.queue.progress == 0.4
    app.push("Cancel", app.pane.notice)
    app.wheel(app.spot((0, 0)), 1)
    assert "Cancelled" in app.rest().pane.notice.text.text() and app.store.current_fit is None
    gate.set()
    app.push("Try again")
    assert app.settle().differs_from_fresh_fit() == 0 and app.pane.model.opacity() == 1


def test_another_model_stops_a_long_fit(app, gate):
    gate.clear()
    app.click(app.spot((-1.2, -1.0)))
    app.push("Tree", app.workspace.model)
    assert app.settle().store.current_fit.adapter.name == "tree"


def test_closing_in_mid_fit_leaves_no_thread(launch, gate):
    threads = threading.active_count()
    gate.clear()
    app = launch()
    wait_until(lambda: app.pane.trainer.queue.progress == 0.4)
    assert app.window.close()
    assert threading.active_count() == threads


def test_a_fit_that_is_too_large_offers_a_subsample(launch, monkeypatch):
    fit = SVM.fit

    def limited(model, X, *rest, **keywords):
        if len(X) > 100:
            raise TooLargeError("too many points", 100)
        return fit(model, X, *rest, **keywords)

    monkeypatch.setattr(SVM, "fit", limited)
    app = launch(generated(size=300)).settle()
    app.push("Use 100 points")
    assert len(app.settle().store.current_fit.rows) == 100


def test_the_pair_picker_moves_the_margins(launch):
    app = launch(generated("multiclass")).settle()
    app.push("More")
    app.pick(app.workspace.model.pair.boxes[1], "D")
    assert "margin, A vs D" in app.workspace.stage.legend.accessibleDescription()


def test_knn_links_follow_the_cursor(launch):
    app = launch(generated(model="knn", metric="manhattan")).settle()
    app.move(app.spot((0.5, 0.5)))
    ball, links, _ = app.settle().pane.links.marks
    distances = np.abs(app.dataset.points - app.store.session.cursor).sum(axis=1)
    assert np.array_equal(links.paths[:, 1], app.dataset.points[np.argsort(distances)[:5]])
    assert np.abs(ball.paths[0] - app.store.session.cursor).sum(axis=1) == pytest.approx(
        np.sort(distances)[4]
    )


def test_compared_panes_all_retrain_from_a_drag_in_any_of_them(app):
    app.key("Ctrl+5")
    start = app.settle().spot(app.dataset.points[3], pane=2)
    app.press(start)
    app.move(start + QPoint(25, 25))
    results = app.settle().store.session.results
    assert [result.outcome.fit.adapter.name for result in results] == list(ADAPTERS)
    assert all(result.outcome.fit.dataset is app.dataset for result in results) and app.document.active == 2
    app.release(start + QPoint(25, 25))
    assert [app.settle().differs_from_fresh_fit(index) for index in range(4)] == [0] * 4
    app.key("Ctrl+Z")
    app.key("Ctrl+Z")
    assert len(app.document.panes) == 1 and app.settle().differs_from_fresh_fit() == 0


def test_one_parameter_is_compared_at_three_values(app):
    app.command("compare.svm.C")
    titles = [pane.title.text().lstrip("● ") for pane in app.settle().workspace.stage.panes]
    assert titles == ["SVM, C = 0.01", "SVM, C = 1", "SVM, C = 1000"]


def test_a_ghost_keeps_the_pinned_model(app):
    pinned = replace(app.document.spec(), recipe=None)
    app.key("G")
    app.pick(app.control("kernel").list, "Linear")
    assert app.document.pinned == pinned and app.settle().differs_from_fresh_fit() == 0
    assert "pinned boundary" in app.workspace.stage.legend.accessibleDescription()


def test_play_sweeps_the_range_and_returns(app, monkeypatch):
    monkeypatch.setattr("playground.ui.commands.player.FRAMES", 6)
    seen, before = [], app.document
    app.store.watch(lambda: app.store.current_fit, lambda fit: fit and seen.append(fit.params["C"]))
    app.push("More")
    app.push("Play")
    spin(5)
    app.rest()
    assert (min(seen), max(seen)) == (0.001, 1e6) and app.document == before
