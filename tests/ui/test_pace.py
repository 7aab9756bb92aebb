"""What makes a drag quick must not change what it shows."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from playground.core.adapter import VisibleLayers
from playground.core.generators import Recipe
from playground.engine import documents
from playground.engine.viewport import Viewport
from playground.render import live
from playground.render.theme import LIGHT
from playground.ui.canvas.legend_strip import LegendStrip
from tests.driver import wait_until


def moons(model, size=200):
    return documents.with_recipe(documents.blank_document(), Recipe("moons", size)).with_model(model)


def hold_a_point(app):
    start = app.spot(app.dataset.points[0])
    app.press(start)
    for step in (10, 20, 30):
        app.move(start + QPoint(step, step))
        app.settle()
    return start + QPoint(30, 30)


def test_a_hand_at_rest_gets_the_exact_picture(launch):
    app = launch(moons("knn").with_params({"n_neighbors": 1})).settle()
    hold_a_point(app)
    wait_until(lambda: app.store.current_fit and app.store.result.exact)
    assert app.store.gesture and app.settle().differs_from_fresh_fit() == 0


def test_the_point_in_hand_keeps_its_cross(launch):
    app = launch(moons("knn")).settle()
    row = int(np.argmin(app.dataset.points[:, 0]))
    app.press(start := app.spot(app.dataset.points[row]))
    crossed = []
    for spot in (start + QPoint(8, 8), app.spot((1.6, -0.2))):  # among its own class, and the other
        app.move(spot)
        crossed.append(any(mark.ink == "danger" for mark in app.settle().pane.tools.marks))
    assert crossed == [False, True]


def test_knns_cells_follow_the_exact_picture_of_a_release(launch, monkeypatch):
    monkeypatch.setattr("playground.ui.canvas.pane.AT_REST", 60_000)
    app, exact = launch(moons("knn", 60).with_layer("k_cells", True)).settle(), []
    end = hold_a_point(app)
    app.store.watch(lambda: app.store.result, lambda result: result.exact and exact.append(result))
    app.release(end)
    assert app.settle().differs_from_fresh_fit() == 0
    assert [any(key.layer == "k_cells" for key in exact[at].keys) for at in (0, -1)] == [False, True]


@pytest.mark.parametrize("model", ["knn", "forest"])
def test_the_mistakes_in_a_drag_are_the_models_own(launch, model):
    app = launch(moons(model).with_test_percent(25)).settle()
    hold_a_point(app)
    fit = app.store.current_fit
    assert fit.mistakes.any()
    np.testing.assert_array_equal(fit.predictions, fit.predict(app.dataset.points))


def test_the_marks_of_the_spot_wait_while_a_point_is_held(launch):
    app = launch(moons("tree")).settle()
    layer = app.pane.inside
    assert layer.items
    end = hold_a_point(app)
    assert not layer.items
    app.release(end)
    assert app.settle() and layer.items


def test_a_move_reaches_the_plane_at_once_and_the_rest_on_the_beat(launch):
    app, plane, beside = launch(moons("tree")).settle(), [], []
    app.store.watch(lambda: app.dataset, plane.append)
    app.store.watch_beside(lambda: app.dataset, beside.append)
    app.press(start := app.spot(app.dataset.points[0]))
    app.settle().store._beat_timer.setInterval(60_000)
    for step in (10, 20, 30):
        app.move(start + QPoint(step, step))
    assert (len(plane), len(beside)) == (4, 1)
    app.store._beat_timer.start(1)
    assert app.settle().store.gesture and beside[1:] == [app.dataset]
    app.move(start + QPoint(40, 40))
    app.release(start + QPoint(40, 40))
    assert beside[-1] is app.dataset


def test_the_open_view_catches_up_with_a_hand_at_rest(launch):
    app = launch(moons("tree")).settle().open_view("diagram")
    before = app.workspace.view_panel.view.page.painted
    hold_a_point(app)
    assert app.workspace.view_panel.view.page.painted is not before
    assert app.workspace.view_panel.updater._asked.outcome.spec == app.document.spec()


def test_the_exact_picture_does_not_wait_for_the_unseen_score(launch):
    app = launch(moons("svm")).settle()
    end = hold_a_point(app) + QPoint(5, 5)
    app.store._beat_timer.setInterval(60_000)
    app.move(end)
    app.release(end)
    wait_until(lambda: app.store.workers.idle)
    assert app.store.result.exact and app.store.result.scores.pending
    app.store._beat_timer.start(1)
    assert app.settle().store.result.scores.unseen == app.store.current_fit.unseen_accuracy


def test_the_panels_and_the_menus_still_follow_while_play_runs(app):
    app.settle().open_view("why").pane.plot.setFocus()
    app.command("model.play")
    app.key("I")
    assert app.store.session.playing and not app.workspace.view_panel.isVisible()
    seen = []
    app.store.watch(lambda: app.document.open_view, seen.append, in_gestures=False)
    app.key("I")
    assert app.store.session.playing and app.workspace.view_panel.isVisible() and seen == [None, "why"]


def test_a_side_folds_at_once_after_a_nudge(app):
    app.settle().store.nudge(app, "Move", lambda document: document)
    app.store.set(left_folded=True)
    assert app.store.gesture and not app.workspace.left.isVisible()


def test_the_legend_names_ties(launch):
    app = launch(moons("knn", 40).with_params({"n_neighbors": 2})).settle()
    texts = [entry.text for entry in app.workspace.findChild(LegendStrip).entries]
    assert texts[:2] == ["boundary", "tie (hatched)"]


def test_a_slow_picture_is_drafted_on_release_only_if_the_last_move_was_not(qapp, monkeypatch):
    monkeypatch.setattr(live, "WORTH_A_DRAFT", -1.0)
    document, renderer = moons("tree"), live.PaneRenderer()
    look = VisibleLayers(document.layers), Viewport(document.limits.box, 60, 60), LIGHT
    for released, is_exact in ((document, True), (moons("tree", 201), False)):
        list(renderer.results(live.Request(document.spec(), None, *look, draft=True)))
        assert (
            next(renderer.results(live.Request(released.spec(), None, *look, draft=False))).exact == is_exact
        )
