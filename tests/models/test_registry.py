"""A fifth adapter, registered while the window is open."""

from dataclasses import replace

import numpy as np
import pytest

from playground.core.adapter import Layer
from playground.core.geometry import Grid
from playground.core.params import Number
from playground.files.saved import load_document, save_document
from playground.models import register, unregister
from playground.models.predicting import PredictingAdapter
from playground.models.sampling import Sampler
from tests.documents import fit_of, generated
from tests.samples import grid_points


class Disc:
    def __init__(self, radius, y):
        self.radius, self.classes_ = radius, np.unique(y)

    def predict(self, X):
        return self.classes_[np.where(np.hypot(*X.T) < self.radius, -1, 0)]


class DiscAdapter(PredictingAdapter):
    name = title = short_title = "disc"
    params = (Number("C", "C", "The radius.", 1.0, low=0.1, high=3, contrast=(0.5, 1.0, 2.0)),)
    layers = (Layer("rim", "rim", "Draw the rim."),)

    def train(self, params, X, y, earlier):
        return Disc(params["C"], y)


@pytest.fixture
def fifth():
    yield DiscAdapter()
    unregister("disc")


def test_a_late_family_can_be_chosen_compared_and_saved(fifth, app, tmp_path):
    register(fifth)
    app.store.notify()
    app.push("More")
    app.push("Other models")
    menu = app.workspace.model.others_menu
    assert menu.isVisible()
    next(action for action in menu.actions() if action.text() == "disc").trigger()
    menu.hide()
    app.type(app.control("C").box, "1.5")
    assert app.settle().store.current_fit.model.radius == 1.5 and "rim" in app.document.layers
    app.key("Ctrl+5")
    assert [pane.model for pane in app.document.panes] == ["disc", "svm", "tree", "forest"]
    assert all(result.model for result in app.settle().store.session.results)
    save_document(app.document, tmp_path / "five.blab")
    assert load_document(tmp_path / "five.blab").panes == app.document.panes
    app.command("compare.disc.C")
    assert [pane.params["C"] for pane in app.document.panes] == [0.5, 1.0, 2.0]
    app.command("model.choose.svm")
    app.command("compare.svm.C")
    assert {pane.model for pane in app.document.panes} == {"svm"} and len(app.document.panes) == 3


def test_a_document_that_could_not_be_opened_again_cannot_be_built():
    document = generated()
    for changes in ({"panes": document.panes * 5}, {"panes": ()}, {"active": 1}):
        with pytest.raises(ValueError, match="pane"):
            replace(document, **changes)
    with pytest.raises(ValueError, match="registered"):
        document.with_model("unheard of")


def test_sampling_traces_the_boundary_first_and_ends_exact(fifth, monkeypatch):
    register(fifth)
    monkeypatch.setattr("playground.models.sampling.WORTH_GUESSING", 0)
    document = generated(model="disc")
    fit, grid = fit_of(document), Grid(document.limits.box, 301, 187)
    truth = fit.predict(grid_points(grid.xs, grid.ys)).reshape(187, 301)
    traced = Sampler(fit, grid).prediction_within(0)
    assert traced.traced and traced.asked < 0.05 and np.array_equal(traced.winners, truth)
    draft = Sampler(fit, grid).draft(0)
    assert not draft.traced and draft.asked < 0.01 and (draft.winners == truth).mean() > 0.95
    exact = fifth.evaluate(fit, grid)
    assert exact.asked == 1 and np.array_equal(exact.winners, truth)
