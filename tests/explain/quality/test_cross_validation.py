"""The validation curve and the C × γ heat map."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.model_selection import PredefinedSplit, cross_val_score, validation_curve
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from algorithms.scores import stratified_folds
from playground.core.errors import UserError
from playground.core.marks import Boxes, Lines, Points, Polygons
from playground.engine.documents import opening_example
from playground.explain.quality import refits
from playground.explain.quality.views import VALIDATION
from playground.models import ADAPTERS
from tests.documents import fit_of
from tests.explain.quality.asking import (
    all_contents,
    arithmetic,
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
BOTH = {"parameter": "C_and_gamma"}
TOP = "top, within the noise"


def heat_map(fit, **asked):
    return final(VALIDATION, fit, options=BOTH, **asked)


def marker(content):
    return next(line for line in of_type(content.charts[0].marks, Lines) if line.ink == "own").paths[0, 0, 0]


def test_the_curves_match_a_pipeline_that_standardises_in_each_fold_and_never_sees_test_points():
    points, y = moons(330)
    points *= [1, 1000]
    points[0, 1] = 30_000  # an outlier, so that each fold's scaling differs
    test = np.arange(330) >= 300
    content = final(VALIDATION, fitted("knn", points, y, standardize=True, test=test))
    marks = content.charts[0].marks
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
    lows = [binomtest(round(300 * mean), 300).proportion_ci(method="wilson").low for mean in means]
    assert of_type(marks, Polygons)[0].paths[0][: len(ks), 1] == pytest.approx(lows, abs=1e-5)
    assert held[means.argmax()].tolist() in named(marks, TOP).xy.tolist()
    assert f"to {round(100 * means.max())}%. 300 points are too few" in words(content)
    assert "300 training points into 5 folds" in arithmetic(content)


def test_generated_data_is_scored_on_the_unseen_points_under_the_best_possible_level():
    fit = fit_of(opening_example().with_model("knn"))
    marks = final(VALIDATION, fit).charts[0].marks
    for log_k, score in named(marks, "unseen").paths[0][:9:2]:
        reference = KNeighborsClassifier(round(10**log_k)).fit(fit.points, fit.y)
        assert score == pytest.approx(reference.score(fit.unseen.points, fit.unseen.labels))
    assert named(marks, "best possible").paths[0, 0, 1] == fit.best_possible_accuracy


@pytest.mark.parametrize(
    ("model", "name", "left", "right"),
    [
        ("svm", "C", "under", "over"),
        ("svm", "gamma", "under", "over"),
        ("tree", "max_depth", "under", "over"),
        ("knn", "n_neighbors", "over", "under"),
    ],
)
def test_the_opening_sample_shows_both_faults_on_the_right_sides(model, name, left, right):
    fit = fit_of(opening_example().with_model(model))
    content, label = final(VALIDATION, fit, options={"parameter": name}), fit.adapter.param(name).label
    assert words(content).startswith(f"Low {label} {left}fits and high {label} {right}fits.")
    zones = [text for _, text in sorted(labels(content.charts[0]).items()) if "fitting" in text]
    assert zones == [f"{left}fitting", f"{right}fitting"]
    scores = named(content.charts[0].marks, "unseen").paths[0][:, 1]
    assert scores.max() - max(scores[0], scores[-1]) > 0.02


def test_cross_validation_on_few_points_crowns_no_single_value():
    fit, memory = fit_of(opening_example().with_model("knn")), {}
    sure, unsure = (
        named(final(VALIDATION, fit, options={"scoring": scoring}, memory=memory).charts[0].marks, TOP).xy
        for scoring in ("unseen", "folds")
    )
    assert sure[0, 0] > 0 and len(unsure) > len(sure)


def test_a_parameter_that_changes_nothing_has_no_best_value():
    fit = fitted("tree", np.vstack([X, X + 100]), [0] * 40 + [1] * 40)
    assert "neither low nor high Depth" in words(final(VALIDATION, fit))


@pytest.mark.parametrize("model", ADAPTERS)
def test_a_click_sets_any_parameter_and_moves_the_marker_there_without_refitting(model, monkeypatch):
    settings = {"svm": {"kernel": "poly"}, "knn": {"metric": "minkowski"}, "forest": {"n_estimators": 3}}
    fit, memory = fitted(model, X[:16], Y[:16], **settings.get(model, {})), {}
    calls = counting_fits(monkeypatch)
    for param in fit.adapter.sliders(fit.params):
        asked = {"options": {"parameter": param.name}, "memory": memory}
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
    content = final(VALIDATION, fitted("tree", X, Y), options={"parameter": "stale"})
    assert 20 < marker(content) < content.charts[0].limits.box.right
    assert "Depth = ∞" in labels(content.charts[0]).values()


def test_values_that_cannot_be_fitted_are_left_out():
    ring = np.column_stack([np.cos(np.arange(20.0)), np.sin(np.arange(20.0))])
    fit = fitted("svm", np.vstack([ring, 3 * ring]), [0] * 20 + [1] * 20, kernel="poly", C=math.inf)
    content = final(VALIDATION, fit, options={"parameter": "degree"})
    assert named(content.charts[0].marks, "training").paths[0][0, 0] == 2  # no line separates two rings
    assert "could not be fitted" in arithmetic(content)


@pytest.mark.parametrize("options", [{}, BOTH])
def test_sheets_fill_in_progressively(options, monkeypatch):
    monkeypatch.setattr(refits, "PAUSE", 0.0)
    *partial, last = all_contents(VALIDATION, fitted("svm", X, Y), options=options)
    assert [content.progress for content in partial] == [
        (i + 1) / (len(partial) + 1) for i in range(len(partial))
    ]
    assert len(partial) > 5
    assert last.progress is None


@pytest.mark.parametrize("options", [{}, BOTH])
def test_one_point_is_refused_plainly(options):
    with pytest.raises(UserError, match="at least two"):
        final(VALIDATION, fitted("svm", [[0, 0]], [0]), options=options)


def test_big_data_is_sampled_in_proportion_and_says_so():
    y = np.repeat([0, 1, 2], [15_000, 4_999, 1])
    fit = fitted("tree", np.random.default_rng(0).normal(y[:, None] * 9, 1, (20_000, 2)), y)
    rows = refits.sample_rows(fit, 1_000)
    assert np.bincount(y[np.unique(rows)]).tolist() == [750, 250, 1]
    assert "1,001 of the 20,000 training points" in words(final(VALIDATION, fit))


def test_the_heat_map_matches_scikit_learn_and_a_click_sets_both(monkeypatch):
    fit, memory = fitted("svm", X, Y, standardize=True, C=20.0, gamma=0.08), {}
    content = heat_map(fit, memory=memory)
    (chart,) = content.charts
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
    framed = named(chart.marks, TOP).edges.reshape(-1, 2, 2).mean(axis=2).round()
    top = max(int(shown[tuple(cell)]) for cell in framed)
    assert top == max(map(int, shown.values()))
    low, high = map(int, re.findall(r"(\d+)%", words(content).split("At the present")[0]))
    assert words(content).startswith(f"The {len(framed)} framed pairs score about")
    assert (low, high) == (min(int(shown[tuple(cell)]) for cell in framed), top)
    assert named(chart.marks, "nearest to C = 20, γ = 0.08").edges.tolist() == [[3.5, 4.5, 1.5, 2.5]]
    assert chart.on_press((-2.0, 0.0)) is None

    calls = counting_fits(monkeypatch)
    hard = heat_map(replace(fit, params={**fit.params, "C": math.inf, "gamma": 1.0}), memory=memory)
    assert of_type(hard.charts[0].marks, Boxes)[-1].edges.tolist() == [[8.5, 9.5, 2.5, 3.5]]
    assert calls == [{}] * 5  # the folds at the present settings, and no cell again


def test_the_range_of_gamma_follows_the_units():
    (chart,) = heat_map(fitted("svm", X[:8] * 1000, Y[:8])).charts
    assert chart.on_press((0.0, 3.0)).params["gamma"] == 1e-6


def test_the_linear_kernel_has_only_the_curve_of_c():
    content = heat_map(fitted("svm", X, Y, kernel="linear"))
    assert content.charts[0].title == "Accuracy against C"
    assert [param.name for param, _ in content.controls] == ["folds"]


def test_fits_that_did_not_converge_are_flagged(monkeypatch):
    fit = fitted("svm", X[:12], Y[:12])
    monkeypatch.setitem(fit.adapter.measures, "converged", lambda refit: refit.params["C"] < 1e6)
    assert [cell for cell, text in labels(heat_map(fit).charts[0]).items() if "?" in text] == [
        (9, row) for row in range(7)
    ]
    marks = final(VALIDATION, fit).charts[0].marks
    (crosses,) = (mark for mark in of_type(marks, Points) if mark.symbol == "cross")
    assert crosses.xy[:, 0].tolist() == [6]
