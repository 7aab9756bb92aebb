"""Scores on unequal classes, and cross-validation, against scikit-learn."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import norm
from sklearn import metrics
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from algorithms.scores import ThresholdCurve, stratified_folds
from boundary_lab import sklearn as ours
from playground.cli import main
from playground.core.evaluation import is_unequal
from playground.core.geometry import Box
from playground.core.marks import Lines, Points
from playground.core.view import ViewContext
from playground.engine import documents
from playground.engine.figures import empty_figure
from playground.engine.fitting import attempt
from playground.engine.report import report
from playground.engine.scores import scores_of
from playground.explain.quality.refits import CrossValidation, cross_validated_accuracy
from playground.explain.quality.views import MISSES, VALIDATION
from tests.documents import fit_of, generated, of_points

CASES = Path(__file__).parents[1] / "cases"


def plain(block):
    return "".join(getattr(span, "text", span) for span in block)


def problem(seed, sizes=(150, 20)):
    y = np.repeat(np.arange(len(sizes)), sizes)
    return np.random.default_rng(seed).normal(size=(len(y), 2)) * [1, 3] + 1.3 * y[:, None], y


def reported(capsys, *flags):
    assert main([*map(str, flags), "--report"]) == 0
    return json.loads(capsys.readouterr().out)


def shown(view, fit, selected=None, **options):
    *_, content = view.contents(ViewContext(fit, Box(-4, 4, -8, 8), options=options, selected=selected))
    return content, " ".join(plain(block) for block in content.text)


@pytest.mark.parametrize("seed", range(5))
def test_threshold_curves_with_tied_scores(seed):
    X, y = problem(seed)
    scores = X[:, 0].round(seed % 3)
    curve = ThresholdCurve.of(y == 1, scores)
    false, true, thresholds = metrics.roc_curve(y, scores, drop_intermediate=False)
    assert np.allclose([curve.false_positive_rate, curve.recall, curve.thresholds], [false, true, thresholds])
    assert curve.precision[:0:-1] == pytest.approx(metrics.precision_recall_curve(y, scores)[0][:-1])
    assert curve.roc_auc == pytest.approx(metrics.roc_auc_score(y, scores))
    assert curve.average_precision == pytest.approx(metrics.average_precision_score(y, scores))


@pytest.mark.parametrize("sizes", [(150, 20), (12, 90, 40)])
@pytest.mark.parametrize("model", ["svm", "knn"])
@pytest.mark.parametrize("held_out", [0, 30])
def test_the_report(sizes, model, held_out):
    X, y = problem(1, sizes)
    fit = fit_of(of_points(X, y, model=model).with_test_percent(held_out))
    theirs = SVC(gamma=fit.params["gamma"], tol=1e-9, break_ties=True) if model == "svm" else None
    theirs = (theirs or KNeighborsClassifier(fit.params["n_neighbors"])).fit(X[fit.rows], y[fit.rows])
    rows = fit.dataset.is_test if held_out else fit.rows
    predicted, fields = theirs.predict(X[rows]), report(fit, 0)
    assert fields["scored_on"] == ("test" if held_out else "training")
    assert fields["baseline_accuracy"] == DummyClassifier().fit(fit.X, fit.y).score(X[rows], y[rows])
    assert fields["balanced_accuracy"] == pytest.approx(metrics.balanced_accuracy_score(y[rows], predicted))
    table = np.array([list(scores.values()) for scores in fields["per_class"].values()], dtype=float)
    expected = metrics.precision_recall_fscore_support(y[rows], predicted, zero_division=np.nan)[:3]
    np.testing.assert_allclose(table.T, expected)
    if len(sizes) > 2:
        assert fields["roc_auc"] is None
    else:
        scores = theirs.decision_function(X[rows]) if model == "svm" else theirs.predict_proba(X[rows])[:, 1]
        assert fields["roc_auc"] == pytest.approx(metrics.roc_auc_score(y[rows], scores), abs=1e-3)


def test_a_model_that_never_finds_the_rare_class(capsys):
    fields = reported(capsys, CASES / "rare_class.csv", "--set", "kernel=linear")
    assert (fields["margin"], fields["support_vectors"]) == (None, 31)
    assert fields["train_accuracy"] == fields["baseline_accuracy"] == 0.95
    assert fields["balanced_accuracy"] == fields["roc_auc"] == 0.5
    assert fields["per_class"]["ill"] == {"precision": None, "recall": 0, "f1": 0}


def test_figures_give_the_baseline_and_recalls_only_for_unequal_classes():
    def caption(document):
        document = document.with_layer("accuracy", True)
        figure = empty_figure(document, [attempt(document.spec())], caption=False)
        return " ".join(map(plain, figure.text))

    text = caption(of_points(*problem(0, (97, 3)), kernel="linear"))
    assert "Baseline 97%: always saying “c0”. The model’s accuracy is no better." in text
    assert "training points: c1 0 of 3, c0 97 of 97." in text
    assert "no better" not in caption(of_points(*problem(0, (97, 3)), model="tree"))
    assert not caption(generated()) and not is_unequal(np.array([0, 0, 0, 0, 1]))


@pytest.mark.parametrize("noise", [0.15, 0.25, 0.5])
def test_the_best_possible_score_on_the_rare_class_generator(noise):
    document = generated("unbalanced", 200)
    document = documents.with_recipe(document, type(document.recipe)("unbalanced", 200, noise))
    apart = 2 * np.hypot(0.8, 0.5) / (4 * noise)
    cut = apart / 2 + np.log(19) / apart
    scores = scores_of(fit_of(document))
    assert document.dataset.class_sizes == {0: 190, 1: 10} and "Baseline 95%" in scores.imbalance.baseline
    assert scores.best_possible == pytest.approx(
        0.95 * norm.cdf(cut) + 0.05 * norm.sf(cut - apart), abs=0.002
    )


@pytest.mark.parametrize("folds", [3, 10, None])
def test_cross_validation_scales_inside_each_fold(folds):
    X, y = problem(2, (25, 18))
    X[0] = 40, 0  # scaling by all the points would show
    fit = fit_of(documents.with_standardize(of_points(X, y, model="knn", n_neighbors=3), True))
    cv = PredefinedSplit(stratified_folds(y, folds)) if folds else LeaveOneOut()
    predicted = cross_val_predict(make_pipeline(StandardScaler(), KNeighborsClassifier(3)), X, y, cv=cv)
    assert cross_validated_accuracy(fit, folds) == np.mean(predicted == y)
    content, text = shown(VALIDATION, fit, folds=folds)
    assert f"gets {(predicted == y).sum()} of 43" in text
    assert sorted(content.plane[0].xy.tolist()) == sorted(X[predicted != y].tolist())


@pytest.mark.parametrize("k", [1, 3, 5, 7])
def test_leaving_one_out_of_few_points(capsys, k):
    flags = CASES / "few_points.csv", "--model", "knn", "--set", f"n_neighbors={k}", "--folds", "loo"
    assert reported(capsys, *flags)["cv_accuracy"] == 12 / 14


def test_the_flags_hold_out_points_and_refuse_nonsense(capsys):
    fields = reported(capsys, CASES / "rare_class.csv", "--test", "20")
    assert (fields["test_points"], fields["scored_on"]) == (60, "test")
    for flags in (["--test", "80"], ["--folds", "1"], ["--folds", "many"]):
        assert main([*flags, "--report"]) != 0 and "must be a" in capsys.readouterr().err


def test_few_points_are_left_out_one_by_one_and_a_selected_one_shows_its_boundary():
    X, y = problem(3, (7, 7))
    content, text = shown(VALIDATION, fit_of(of_points(X, y, kernel="linear")), selected=8)
    theirs = SVC(kernel="linear", tol=1e-9).fit(np.delete(X, 8, 0), np.delete(y, 8))
    (boundary,) = (mark for mark in content.plane if isinstance(mark, Lines))
    assert theirs.decision_function(np.concatenate(boundary.paths)) == pytest.approx(0, abs=1e-3)
    assert f"Without point 9, the model says c{theirs.predict(X[[8]])[0]} there" in text
    assert {param.name: value for param, value in content.controls}["folds"] is None


def test_tuning_uses_balanced_accuracy_on_unequal_classes():
    X, y = problem(4)
    context = ViewContext(fit_of(of_points(X, y, model="knn")), Box(0, 1, 0, 1))
    score = CrossValidation(context, 1000, 4).score({"n_neighbors": 3})
    predicted = cross_val_predict(KNeighborsClassifier(3), X, y, cv=PredefinedSplit(stratified_folds(y, 4)))
    assert score.validation == pytest.approx(metrics.balanced_accuracy_score(y, predicted))


@pytest.mark.parametrize("rare", [0, 1])
def test_dragging_the_threshold_moves_the_boundary_and_the_recall(rare):
    X, y = problem(5)
    X += y[:, None]  # far enough apart that w is not 0
    y = y if rare else 1 - y
    fit = fit_of(of_points(X, y, kernel="linear"))
    change = shown(MISSES, fit, curve="roc")[0].charts[0].on_drag((0, 0), (0.02, 0.8))
    content, text = shown(MISSES, fit, curve="roc", **change.options)
    theirs, (threshold,) = SVC(kernel="linear", tol=1e-6).fit(X, y == rare), change.options["threshold"]
    named = theirs.decision_function(X) > threshold
    found = (named & (y == rare)).sum()
    assert 14 <= found <= 18 and f"finds {found} of the 20" in text and f"Of the {named.sum()} that" in text
    boundary, missed = content.plane
    assert theirs.decision_function(np.concatenate(boundary.paths)) == pytest.approx(threshold, abs=1e-3)
    assert isinstance(missed, Points) and len(missed.xy) == 20 - found


def test_several_classes_have_a_curve_only_where_each_has_a_score():
    X, y = problem(6, (12, 90, 40))
    content, text = shown(MISSES, fit_of(of_points(X, y)))
    assert not content.charts and "no curve" in text and "12 points of c0" in text
    content, _ = shown(MISSES, fit := fit_of(of_points(X, y, model="knn")), curve="roc")
    scores = KNeighborsClassifier(fit.params["n_neighbors"]).fit(X, y).predict_proba(X)[:, 0]
    assert f"{metrics.roc_auc_score(y == 0, scores):.3f}" in content.charts[0].title


@pytest.mark.parametrize("metric", ["l1", "l2", "cityblock", "infinity"])
def test_metric_aliases(metric):
    X, y = problem(7)
    distances = [
        kind(metric=metric, p=3).fit(X, y).kneighbors(X + 0.3)[0]
        for kind in (ours.KNeighborsClassifier, KNeighborsClassifier)
    ]
    np.testing.assert_allclose(*distances)


@pytest.mark.parametrize(("sought", "told"), [("1", "0.5"), ("0", "−0.5")])
def test_an_svms_threshold_is_told_as_f(sought, told):
    fit = fit_of(of_points(*problem(5)))
    assert shown(MISSES, fit, threshold=(0.5,), **{"class": sought})[1].startswith(
        f"The threshold is at {told}."
    )


def test_cross_validation_says_how_much_of_a_rare_class_it_finds():
    X, y = np.random.default_rng(0).normal(size=(100, 2)), (np.arange(100) < 6).astype(int)
    said = shown(VALIDATION, fit_of(of_points(X, y, model="knn", n_neighbors=15)))[1]
    assert "94 of 100 points right when left out (94%). Of class c1, it finds 0 of 6." in said
