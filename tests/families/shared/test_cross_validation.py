"""The validation curve and the C × γ heat map."""

import math
from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_score, validation_curve
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from algorithms.scores import stratified_folds
from playground.core.errors import UserError
from playground.core.marks import Boxes, Lines, Points, Polygons
from playground.families import FAMILIES
from playground.families.shared import refits
from playground.families.shared.validation import VALIDATION
from playground.families.svm.heat_map import HEAT_MAP
from tests.families.shared.asking import (
    all_sheets,
    as_percent,
    counting_fits,
    final,
    fitted,
    labels,
    named,
    of_type,
    words,
)
from tests.samples import moons

X, Y = moons(40)


def marker(sheet):
    return next(line for line in of_type(sheet.charts[0].marks, Lines) if line.dashed).paths[0, 0, 0]


def test_the_curves_match_a_pipeline_that_standardises_in_each_fold_and_never_sees_test_points():
    points, y = moons(330)
    points *= [1, 1000]
    points[0, 1] = 30_000  # an outlier, so that each fold's scaling differs
    test = np.arange(330) >= 300
    sheet = final(VALIDATION, fitted("knn", points, y, standardize=True, test=test))
    marks = sheet.charts[0].marks
    seen, held = (named(marks, name).paths[0] for name in ("training", "cross-validated"))
    ks = np.rint(10 ** held[:, 0]).astype(int)
    training, validation = validation_curve(
        make_pipeline(StandardScaler(), KNeighborsClassifier()),
        points[~test],
        y[~test],
        param_name="kneighborsclassifier__n_neighbors",
        param_range=ks,
        cv=PredefinedSplit(stratified_folds(y[~test], 5)),
    )
    means = validation.mean(axis=1)
    assert (ks[0], ks[-1]) == (1, 200)
    assert seen[:, 1] == pytest.approx(training.mean(axis=1))
    assert held[:, 1] == pytest.approx(means)
    assert of_type(marks, Polygons)[0].paths[0][: len(ks), 1] == pytest.approx(means - validation.std(axis=1))
    best = means.round(9).argmax()
    verdict = f"k = {ks[best]}, {as_percent(means[best])} (training {as_percent(training[best].mean())})"
    assert verdict in words(sheet)
    assert "5 folds of 300 training points" in words(sheet)


@pytest.mark.parametrize("model", FAMILIES)
def test_a_click_sets_any_parameter_and_moves_the_marker_there_without_refitting(model, monkeypatch):
    settings = {"svm": {"kernel": "poly"}, "knn": {"metric": "minkowski"}, "forest": {"n_estimators": 3}}
    fit, memory = fitted(model, X[:16], Y[:16], **settings.get(model, {})), {}
    calls = counting_fits(monkeypatch)
    for param in fit.family.sliders(fit.params):
        asked = {"knobs": {"parameter": param.name}, "memory": memory}
        (chart,) = final(VALIDATION, fit, **asked).charts
        x = named(chart.marks, "training").paths[0][1, 0]
        change = chart.on_press((x - 0.01, 0.5))
        assert param.parse(change.params[param.name]) == pytest.approx(10**x if param.log else x)
        moved = fit.again(**change.params)
        calls.clear()
        assert marker(final(VALIDATION, moved, **asked)) == pytest.approx(x)
        assert not calls


def test_another_parameter_changing_gives_a_new_curve():
    memory = {}
    first, second = (
        named(final(VALIDATION, fitted("svm", X, Y, gamma=gamma), memory=memory).charts[0].marks, "training")
        for gamma in (0.1, 30.0)
    )
    assert second.paths[0][:, 1].mean() > first.paths[0][:, 1].mean()


def test_settings_beyond_the_sweep_are_marked_inside_the_chart():
    sheet = final(VALIDATION, fitted("tree", X, Y), knobs={"parameter": "stale"})
    assert 20 < marker(sheet) < sheet.charts[0].view.box.right
    assert list(labels(sheet.charts[0]).values()) == ["Depth = ∞"]


def test_values_that_cannot_be_fitted_are_left_out():
    ring = np.column_stack([np.cos(np.arange(20.0)), np.sin(np.arange(20.0))])
    fit = fitted("svm", np.vstack([ring, 3 * ring]), [0] * 20 + [1] * 20, kernel="poly", C=math.inf)
    sheet = final(VALIDATION, fit, knobs={"parameter": "degree"})
    assert named(sheet.charts[0].marks, "training").paths[0][0, 0] == 2  # no line separates two rings
    assert "could not be fitted" in words(sheet)


@pytest.mark.parametrize("view", [VALIDATION, HEAT_MAP])
def test_sheets_fill_in_progressively(view, monkeypatch):
    monkeypatch.setattr(refits, "PAUSE", 0.0)
    *partial, last = all_sheets(view, fitted("svm", X, Y, kernel="linear"))
    assert [sheet.progress for sheet in partial] == [
        (i + 1) / (len(partial) + 1) for i in range(len(partial))
    ]
    assert len(partial) > 5
    assert last.progress is None


@pytest.mark.parametrize("view", [VALIDATION, HEAT_MAP])
def test_one_point_is_refused_plainly(view):
    with pytest.raises(UserError, match="at least two"):
        final(view, fitted("svm", [[0, 0]], [0]))


def test_big_data_is_sampled_in_proportion_and_says_so():
    y = np.repeat([0, 1, 2], [15_000, 4_999, 1])
    fit = fitted("tree", np.random.default_rng(0).normal(y[:, None] * 9, 1, (20_000, 2)), y)
    rows = refits.sample_rows(fit, 1_000)
    assert np.bincount(y[np.unique(rows)]).tolist() == [750, 250, 1]
    assert "1,001 of 20,000 training points" in words(final(VALIDATION, fit))


def test_the_heat_map_matches_scikit_learn_and_a_click_sets_both(monkeypatch):
    fit, memory = fitted("svm", X, Y, standardize=True, C=20.0, gamma=0.08), {}
    sheet = final(HEAT_MAP, fit, memory=memory)
    (chart,) = sheet.charts
    shown, folds = labels(chart), PredefinedSplit(stratified_folds(Y, 5))
    assert len(shown) == 70

    def reference(params):
        return cross_val_score(
            make_pipeline(StandardScaler(), SVC(**params, tol=1e-9)), X, Y, cv=folds
        ).mean()

    for column, row in [(3, 1), (3, 3), (3, 4), (4, 2), (4, 3), (5, 1), (5, 3), (6, 2), (6, 4)]:
        params = chart.on_press((column + 0.3, row - 0.3)).params
        assert params == pytest.approx({"C": 10.0 ** (column - 3), "gamma": 10.0 ** (row - 3)})
        assert abs(int(shown[column, row]) - 100 * reference(params)) <= 0.5 + 1e-9
    best = tuple(named(chart.marks, "best").edges.reshape(2, 2).mean(axis=1).round())
    assert int(shown[best]) == max(map(int, shown.values()))
    assert as_percent(reference(chart.on_press(best).params)) in words(sheet)
    assert named(chart.marks, "nearest to C = 20, γ = 0.08").edges.tolist() == [[3.5, 4.5, 1.5, 2.5]]
    assert chart.on_press((-2.0, 0.0)) is None

    calls = counting_fits(monkeypatch)
    hard = final(HEAT_MAP, replace(fit, params={**fit.params, "C": math.inf, "gamma": 1.0}), memory=memory)
    assert of_type(hard.charts[0].marks, Boxes)[-1].edges.tolist() == [[8.5, 9.5, 2.5, 3.5]]
    assert not calls


def test_the_range_of_gamma_follows_the_units():
    (chart,) = final(HEAT_MAP, fitted("svm", X[:8] * 1000, Y[:8])).charts
    assert chart.on_press((0.0, 3.0)).params["gamma"] == 1e-6


def test_the_linear_kernel_has_one_row():
    (chart,) = final(HEAT_MAP, fitted("svm", X, Y, kernel="linear")).charts
    assert len(labels(chart)) == 10
    assert chart.on_press((4.0, 0.0)).params == {"C": 10.0}


def test_fits_that_did_not_converge_are_flagged(monkeypatch):
    fit = fitted("svm", X, Y, kernel="linear")
    monkeypatch.setitem(fit.family.measures, "converged", lambda refit: refit.params["C"] < 1e6)
    assert [cell for cell, text in labels(final(HEAT_MAP, fit).charts[0]).items() if "?" in text] == [(9, 0)]
    marks = final(VALIDATION, fit).charts[0].marks
    (crosses,) = (mark for mark in of_type(marks, Points) if mark.symbol == "cross")
    assert crosses.xy[:, 0].tolist() == [6]
