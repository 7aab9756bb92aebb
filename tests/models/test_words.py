"""Every model on a table of words."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from playground.core.adapter import VisibleLayers
from playground.core.features import on_best_pair, on_pair
from playground.core.projection import ColumnPair
from playground.engine import documents
from playground.engine.picture import picture_of
from playground.engine.viewport import Viewport
from playground.engine.views import ViewRunner
from playground.files.script import python_script
from playground.models import ALL_LAYERS, BUILT_IN
from playground.render.layout import Layout
from playground.render.theme import LIGHT
from tests.documents import fit_of
from tests.samples import grid_points
from tests.words import walks

every_model = pytest.mark.parametrize("name", BUILT_IN)
PLANES = {
    "two words": lambda name: walks(name, x="sky", y="wind"),
    "a number and a word": lambda name: documents.with_standardize(walks(name), True),
    "only the plane": lambda name: documents.with_features(walks(name), [0, 2]),
    "one word": lambda name: documents.with_features(walks(name), [1]),
    "a strip": lambda name: walks(name, "sky,walk\nclear,yes\nwet,no\nclear,yes\ngrey,no\nwet,no\n"),
    "words off the plane": lambda name: documents.with_features(
        walks(name, "k,a,b,class\nu,1,2,p\nv,2,1,q\nu,3,3,q\nv,4,0.5,p\nw,2,2.5,p\n"), range(3)
    ),
}


@every_model
@pytest.mark.parametrize("plane", PLANES)
def test_the_picture_is_the_model(name, plane):
    document = PLANES[plane](name)
    fit, viewport = fit_of(document), Viewport(document.limits.box, 60, 50)
    grid = viewport.grid(fit)
    regions = picture_of(fit, viewport, VisibleLayers(frozenset(ALL_LAYERS))).model[0]
    assert np.array_equal(regions.labels.ravel(), fit.predict(grid_points(grid.xs, grid.ys)))


@pytest.mark.slow
@every_model
@pytest.mark.parametrize("plane", PLANES)
def test_every_view_survives(qapp, name, plane):
    document = PLANES[plane](name)
    document = replace(document, probe=document.limits.box.centre)
    fit, box = fit_of(document), document.limits.box
    for view in fit.adapter.views_for(document.dataset):
        *_, content = ViewRunner().contents(view, document, fit, box, (330, 280))
        assert content.text, view.name
        assert Layout(content, 330, 280).image(LIGHT, 1.0).width() == 330


@pytest.mark.parametrize("name", ["svm", "knn", "forest"])
def test_other_models_get_a_column_for_each_word_and_say_so(name):
    document = documents.with_standardize(walks(name), True)
    fit = fit_of(document)
    assert fit.input_names[2:] == ("sky = wet", "wind = calm", "wind = gusty", "wind = still", "hours")
    assert fit.X[3, :6].tolist() == [0, 0, 1, 0, 1, 0] and fit.X[:, 6].std() == pytest.approx(1)
    (caveat,) = picture_of(fit, Viewport(document.limits.box, 60, 50), VisibleLayers(frozenset())).caveat
    assert "0/1" in caveat.text and "7 columns" in caveat.text


@pytest.mark.slow
@pytest.mark.parametrize("name", ["svm", "tree"])
def test_the_script_predicts_the_same(name, tmp_path):
    document = documents.with_standardize(walks(name, x="sky", y="wind"), True)
    fit = fit_of(document)
    rows = np.array([[sky, wind, 2.5] for sky in range(3) for wind in range(3)])
    script = python_script(fit, document.limits.box).replace("plt.show()", "")
    ask = f"print(model.predict({rows.tolist()}).tolist())"
    ran = subprocess.run([sys.executable, "-c", script + ask], capture_output=True, text=True, cwd=tmp_path)
    assert ran.stdout.splitlines()[-1:] == [str(fit.predict_values(rows).tolist())], ran.stderr


def test_a_new_or_moved_point_lands_in_a_cell():
    dataset = walks(x="sky", y="wind").dataset
    added = dataset.adding(np.array([[1.3, 7.0]]), 0, at=((2, 4.0),))
    assert added.written(added.values[-1]) == ["grey", "still", "4"]
    assert dataset.moving(0, [-3.0, 0.6]).points[0].tolist() == [0, 1]


def test_a_model_of_the_plane_follows_it_to_words_and_back():
    dataset = documents.with_features(PLANES["words off the plane"]("knn"), ()).dataset
    on_words = on_pair(dataset, ColumnPair(0, 2))
    assert on_words.feature_names == ("k", "b") and on_words.words == {0: ("u", "v", "w")}
    assert on_pair(on_words, ColumnPair(1, 2)).fitted == on_best_pair(on_words).fitted == ()
