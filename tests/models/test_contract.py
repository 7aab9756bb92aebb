"""What every adapter must do. A new model is covered by being built in."""

import subprocess
import sys
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from playground.core.adapter import VisibleLayers
from playground.core.geometry import Grid
from playground.core.params import Choice, Number
from playground.engine.documents import with_standardize
from playground.engine.picture import picture_of
from playground.engine.viewport import Viewport
from playground.engine.views import ViewRunner
from playground.files.script import python_script
from playground.models import ADAPTERS, ALL_LAYERS, BUILT_IN, COMMON_LAYERS
from playground.render.layout import Layout
from playground.render.theme import LIGHT
from tests.documents import awkwardly_named, fit_of, generated, of_points, ring_of_classes
from tests.samples import CASES, grid_points

every_model = pytest.mark.parametrize("name", BUILT_IN)
SITUATIONS = {
    "one point": lambda: of_points([[1, 2]], [0]),
    "one class": lambda: of_points([[0, 0], [1, 2], [3, 1]], [1, 1, 1]),
    "twins": lambda: of_points([[1, 1]] * 4, [0, 1, 0, 1]),
    "standardised": lambda: with_standardize(generated("scales").with_test_percent(30), True),
    "32 classes": lambda: ring_of_classes(32, 96),
    "20,000 points": lambda: generated(size=20_000),
}


@every_model
def test_parameters_describe_and_accept_their_own_values(name):
    for param in ADAPTERS[name].params:
        assert param.help.endswith(".") and param.parse(param.default) == param.default
        if isinstance(param, Number):
            for value in (*param.sweep(30, 100), *(() if param.from_data else param.contrast)):
                assert param.parse(value) == value and param.parse(param.show(value)) == value
            for value in param.sweep(30, 100):
                assert param.value_at(param.position_of(value, 100), 100) == value


@every_model
def test_every_option_and_both_ends_of_every_slider_fit(name):
    document = generated(model=name, size=30)
    for param in ADAPTERS[name].params:
        for value in param.options if isinstance(param, Choice) else param.sweep(2, 30):
            assert 0.3 <= fit_of(document.with_params({param.name: value})).train_accuracy <= 1


@every_model
@pytest.mark.parametrize("data", ["multiclass", "scales"])
def test_the_picture_is_the_model(name, data):
    document = with_standardize(generated(data, model=name), True)
    fit, viewport = fit_of(document), Viewport(document.limits.box, 90, 70)
    grid = viewport.grid(fit)
    regions = picture_of(fit, viewport, VisibleLayers(document.layers)).model[0]
    assert np.array_equal(regions.labels.ravel(), fit.predict(grid_points(grid.xs, grid.ys)))


@every_model
def test_the_boundary_has_another_class_on_each_side(name):
    document = with_standardize(generated("blobs", model=name), True)
    fit, grid = fit_of(document), Grid(document.limits.box, 400, 400)
    paths = fit.adapter.evaluate(fit, grid).outline(grid)
    middles = np.concatenate([(path[1:] + path[:-1]) / 2 for path in paths])
    step = np.array([grid.box.width, grid.box.height]) / 400
    around = np.stack(
        [fit.predict(middles + step * (i, j)) for i in np.linspace(-1, 1, 5) for j in np.linspace(-1, 1, 5)]
    )
    assert np.mean(around.min(axis=0) != around.max(axis=0)) > 0.97  # slivers can hide between samples


@every_model
def test_each_overlay_changes_the_picture(name):
    document = generated("blobs", model=name, size=24)
    if name == "svm":
        document = document.with_params({"kernel": "linear"})
    if name in ("tree", "forest"):
        document = document.with_params({"max_depth": 1})
    fit, viewport = fit_of(document), Viewport(document.limits.box, 300, 300)

    def look(layers):
        picture = picture_of(fit, viewport, VisibleLayers(layers))
        marks = (
            picture.model + picture.annotations + fit.adapter.cursor_marks(fit, (0, 0), VisibleLayers(layers))
        )
        return [(type(mark), getattr(mark, "strength", 0) is None) for mark in marks]

    own = (layer for layer in fit.adapter.layers if layer.applies(fit.params))
    for layer in (*own, *COMMON_LAYERS[:5]):  # the rest are not part of the model's picture
        assert look(frozenset({layer.name})) != look(frozenset()), layer.name


@every_model
@pytest.mark.parametrize("situation", SITUATIONS)
def test_every_view_survives(qapp, name, situation):
    document = SITUATIONS[situation]().with_model(name)
    document = document.with_params({"n_estimators": 5} if name == "forest" else {})
    document = replace(document, probe=document.limits.box.centre, layers=frozenset(ALL_LAYERS))
    fit, box = fit_of(document), document.limits.box
    assert picture_of(fit, Viewport(box, 60, 50), VisibleLayers(document.layers)).model
    for view in fit.adapter.views:
        contents = list(islice(ViewRunner().contents(view, document, fit, box, (330, 280)), 3))
        assert contents[-1].text, view.name
        assert Layout(contents[-1], 330, 280).image(LIGHT, 1.0).width() == 330


@every_model
def test_a_how_good_view_is_a_question_with_one_titled_chart_and_one_answer(qapp, name):
    document = generated(model=name, size=20).with_params({"n_estimators": 5} if name == "forest" else {})
    fit, views = fit_of(document), [view for view in ADAPTERS[name].views if view.group == "good"]
    assert len(views) >= 3
    for view in views:
        *_, content = ViewRunner().contents(view, document, fit, document.limits.box, (380, 560))
        (chart,), (answer,) = content.charts, content.text
        assert view.title.endswith("?") and chart.title and answer and content.details
        assert Layout(content, 380, 560).frames[0].place.rect.height() > 380
        assert "second" not in [getattr(mark, "ink", "") for mark in (*chart.marks, *content.plane)]


@pytest.mark.parametrize("case", CASES)
def test_the_awkward_cases_come_out_right_through_the_app(case):
    case = CASES[case]
    names, labels = np.unique(case["y"], return_inverse=True)
    model = {"SVM": "svm", "KNN": "knn", "DecisionTree": "tree"}[case["model"]]
    fit = fit_of(of_points(case["X"], labels, names.tolist(), model, **case["params"]))
    assert names[fit.predict(np.array(case["queries"], dtype=float))].tolist() == case["labels"]


@every_model
def test_the_script_runs_and_agrees(name, tmp_path):
    document = with_standardize(awkwardly_named(name).with_test_percent(25), True)
    fit = fit_of(document)
    check = "figure.canvas.draw(); print(*model.predict(X[~is_test])); print(ascii(axes.get_xlabel()))"
    check += "; print(ascii([text.get_text() for text in axes.get_legend().get_texts()]))"
    (tmp_path / "fit.py").write_text(python_script(fit, document.limits.box) + check, encoding="utf-8")
    run = subprocess.run([sys.executable, tmp_path / "fit.py"], capture_output=True, text=True, check=True)
    *_, predictions, x_name, names = run.stdout.splitlines()
    assert predictions.split() == [str(label) for label in fit.predictions[fit.rows]]
    assert (x_name, names) == (ascii(fit.dataset.x_name), ascii(list(fit.dataset.classes.values())))


def test_the_script_says_where_scikit_learn_has_no_equivalent():
    hard, error = generated("separable", C=np.inf), generated(model="tree", criterion="error")
    assert "no hard margin" in python_script(fit_of(hard), hard.limits.box)
    assert "cannot split by classification error" in python_script(fit_of(error), error.limits.box)
