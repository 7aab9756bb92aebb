from collections import Counter

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from playground.core.marks import Boxes
from playground.explain.quality import refits
from playground.explain.quality.variance import refit_variance, resample, spots_around
from playground.explain.quality.views import VARIANCE
from playground.models import ADAPTERS
from tests.explain.quality.asking import LARGE, all_contents, as_percent, final, fitted, of_type, words
from tests.samples import blobs, moons


def test_the_number_and_the_bars_match_a_count_over_scikit_learn_refits():
    X, y = blobs(80)
    X *= [1, 50]
    table = []
    for seed in range(20):
        rows = resample(np.arange(80), y, seed)
        model = make_pipeline(StandardScaler(), KNeighborsClassifier(3)).fit(X[rows], y[rows])
        table.append(model.predict(spots_around(X)))
    dissenters = sum(20 - Counter(column).most_common(1)[0][1] for column in zip(*table, strict=True))
    expected = dissenters / np.size(table)
    fit = fitted("knn", X, y, standardize=True, n_neighbors=3)
    content = final(VARIANCE, fit)
    assert refit_variance(fit) == pytest.approx(expected)
    assert f" {as_percent(expected)} of the time" in words(content)
    assert of_type(content.charts[0].marks, Boxes)[0].edges[:, 3].mean() == pytest.approx(expected)


@pytest.mark.parametrize("model", ADAPTERS)
def test_the_function_gives_the_displayed_number(model):
    fit = fitted(model, *moons(40), **({"n_estimators": 5} if model == "forest" else {}))
    assert f" {as_percent(refit_variance(fit))} of the time" in words(final(VARIANCE, fit, LARGE))


def test_each_boundary_is_that_of_its_refit_in_the_units_of_the_data():
    X, y = moons(60)
    X = X * [1, 100] + 500
    content = final(VARIANCE, fitted("svm", X, y, standardize=True, kernel="linear"))
    assert len(content.plane) == 20
    for seed, boundary in enumerate(content.plane):
        rows = resample(np.arange(60), y, seed)
        model = make_pipeline(StandardScaler(), SVC(kernel="linear", tol=1e-9)).fit(X[rows], y[rows])
        assert np.abs(model.decision_function(np.concatenate(boundary.paths))).max() < 0.01


def test_a_resample_draws_with_replacement_within_each_class():
    rows, labels = np.arange(1_000, 4_000), np.repeat([0, 5], [1_000, 2_000])
    drawn = resample(rows, labels, seed=3)
    assert Counter(labels[drawn - 1_000]) == Counter(labels)
    assert len(set(drawn)) / len(rows) == pytest.approx(1 - 1 / np.e, abs=0.02)


@pytest.mark.parametrize(
    ("model", "name", "steady", "wild"),
    [("svm", "C", 0.01, 1000.0), ("svm", "gamma", 0.1, 30.0), ("knn", "n_neighbors", 99, 1)],
)
def test_a_more_flexible_model_varies_more(model, name, steady, wild):
    low, high = (refit_variance(fitted(model, *moons(120), **{name: value})) for value in (steady, wild))
    assert high > 1.3 * low


def test_boundaries_arrive_one_by_one(monkeypatch):
    monkeypatch.setattr(refits, "PAUSE", 0.0)
    assert [len(content.plane) for content in all_contents(VARIANCE, fitted("tree", *moons(30)))] == [
        *range(1, 21)
    ]
