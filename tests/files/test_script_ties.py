"""Where ties decide, the script draws the model on screen or says that it does not."""

import re

import numpy as np
import pytest

from playground.engine.documents import with_named_data, with_standardize
from playground.files.script import python_script
from tests.documents import fit_of, generated, of_points


def iris(model, **params):
    return with_named_data(generated(model=model), "iris").with_params(params)


def run(document):
    """The fit, the script's variables before it plots, and the share of its picture that is ours."""
    fit, variables = fit_of(document), {}
    exec(python_script(fit, document.limits.box).split("plt.rcParams")[0], variables)
    ours = fit.predict(np.column_stack([variables["xs"].ravel(), variables["ys"].ravel()]))
    return fit, variables, np.mean(ours == variables["regions"].ravel())


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("params", [{}, {"criterion": "error"}, {"criterion": "entropy", "max_depth": 2}])
def test_the_tree_is_the_one_on_screen(params, standardize):
    fit, script, agreement = run(with_standardize(iris("tree", **params).with_test_percent(30), standardize))
    assert agreement == 1
    assert script["model"].predict(script["X"]).tolist() == fit.predictions.tolist()
    assert script["scikit_learn_tree"].fit(script["X"], script["y"]).score(script["X"], script["y"]) > 0.9


@pytest.mark.parametrize("labels", [[2] * 110, [0, 2] * 55], ids=["one leaf", "109 levels"])
def test_a_tree_of_any_depth(labels):
    assert run(of_points([(x, 0) for x in range(110)], labels, "ABC", "tree"))[2] == 1


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize("k", [1, 4])
def test_knn_differs_no_more_than_it_says(metric, k):
    fit, _, agreement = run(iris("knn", metric=metric, n_neighbors=k))
    stated = re.search(r"([\d.]+)%", fit.adapter.script(fit).warning)
    assert 100 * (1 - agreement) <= (1.5 * float(stated[1]) + 0.1 if stated else 0.01)


def test_knn_without_ties_is_the_same_and_gives_no_warning():
    fit, _, agreement = run(generated(model="knn", n_neighbors=4))
    assert (agreement, fit.adapter.script(fit).warning) == (1, "")


def test_the_window_says_that_the_forest_is_another(launch):
    app = launch(iris("forest", n_estimators=5)).settle()
    app.command("export.python")
    assert "alike but not the same" in app.settle().message
