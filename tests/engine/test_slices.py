"""A model of many features, seen as a slice: its numbers are scikit-learn's, and every view follows."""

import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.inspection import permutation_importance
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from playground.cli import main
from playground.core.features import from_features, nearness, on_pair
from playground.core.geometry import Grid
from playground.core.projection import STRIP, ColumnPair
from playground.core.uncertainty import many_copies
from playground.engine import documents
from playground.engine.fitting import Fitter, attempt
from playground.engine.views import ViewRunner
from playground.explain.quality.importance import shuffling_costs
from playground.explain.quality.refits import cross_validated_accuracy
from playground.explain.worked.views import worked_paper
from playground.files import saved
from playground.files.script import python_script
from playground.lessons.lesson import Lesson, LessonStep
from playground.lessons.lesson_file import load_lesson, save_lesson
from playground.models import ADAPTERS, BUILT_IN
from playground.tables.exporting import csv_text
from tests.samples import public_file


def table(n=60, d=5, classes=2, seed=0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(n, d))
    signal = X[:, -1] + 0.6 * X[:, 0] + 0.3 * random.normal(size=n)
    y = np.searchsorted(np.quantile(signal, np.arange(1, classes) / classes), signal)
    return (X * np.arange(1, d + 1) + 3).round(2), y


def wide(X, y, model="svm", standardize=True, **params):
    d = X.shape[1]
    names = [f"measurement {j}" for j in range(d)]
    dataset = from_features(X, y, "ABC"[: y.max() + 1], names, ColumnPair(1, 0) if d > 1 else STRIP)
    document = documents.with_features(documents.with_dataset(documents.blank_document(), dataset), range(d))
    return documents.with_standardize(document, standardize).with_model(model).with_params(params)


def fit_of(document):
    return attempt(document.spec()).fit


REFERENCES = {
    "svm": ({"C": 2.0, "gamma": 0.2}, SVC(C=2, gamma=0.2, tol=1e-9)),
    "knn": ({"n_neighbors": 3}, KNeighborsClassifier(3)),
}


@pytest.mark.parametrize("model", REFERENCES)
def test_the_plane_and_the_scores_are_those_of_the_whole_model(model):
    (X, y), (params, theirs) = table(40), REFERENCES[model]
    document, theirs = (
        wide(X, y, model, **params).with_slice({4: 5.5}),
        make_pipeline(StandardScaler(), theirs),
    )
    fit, grid = fit_of(document), Grid(document.limits.box, 30, 20)
    cells = np.tile(np.median(X, axis=0), (600, 1))
    cells[:, 1], cells[:, 0], cells[:, 4] = np.tile(grid.xs, 20), grid.ys.repeat(30), 5.5
    expected = theirs.fit(X, y).predict(cells)
    assert 0 < expected.mean() < 1
    assert (fit.adapter.evaluate(fit, grid).winners.ravel() == expected).all()
    assert (fit.predictions == theirs.predict(X)).all()
    left_out = cross_val_score(theirs, X, y, cv=LeaveOneOut()).mean()
    assert cross_validated_accuracy(fit, None) == pytest.approx(left_out)


@pytest.mark.parametrize("scoring", ["accuracy", "balanced_accuracy"])
def test_permutation_importance_is_scikit_learns(scoring):
    X, y = table(160, classes=2 if scoring == "accuracy" else 6)
    y = (y == y.max()).astype(int)
    fit = fit_of(wide(X, y, C=2.0, gamma=0.2))
    theirs = make_pipeline(StandardScaler(), REFERENCES["svm"][1]).fit(X, y)
    expected = permutation_importance(theirs, X, y, scoring=scoring, n_repeats=30, random_state=0)
    ours = [shuffling_costs(fit, fit.rows, feature).mean() for feature in range(5)]
    assert (abs(ours - expected.importances_mean) < expected.importances_std + 1e-9).all()
    assert np.argmax(ours) == 4 and max(ours) > 0.2


def test_a_trees_importances_are_scikit_learns():
    X, y = table(200)
    fit = fit_of(wide(X, y, "tree", max_depth=2, criterion="gini"))
    assert fit.importances == pytest.approx(
        DecisionTreeClassifier(max_depth=2).fit(X, y).feature_importances_
    )


def test_other_axes_and_another_slice_need_no_refit():
    document, fitter = wide(*table()), Fitter()
    model = fitter.outcome(document.spec()).fit.model
    turned = documents.with_plane(document, on_pair(document.dataset, ColumnPair(4, 2))).with_slice({0: 1.0})
    fit = fitter.outcome(turned.spec()).fit
    assert fit.model is model and fit.values_at(np.array([[7.0, 8.0]]))[0, [0, 2, 4]].tolist() == [1, 8, 7]


def test_points_fade_with_their_distance_from_the_slice():
    X, y = table()
    document = replace(wide(X, y), selection=frozenset({8}))
    near = nearness(document.dataset, document.slice_at)
    away = np.linalg.norm(((X - X[7]) / X.std(axis=0))[:, 2:], axis=1)
    assert near[7] == 1 and (np.argsort(-near) == np.argsort(away)).all()


def test_points_that_only_look_alike_on_the_plane_are_no_copies():
    X, y = table()
    X[:, :2] = X[:, :2] > 3
    assert many_copies(wide(X, y).dataset) == 0
    assert many_copies(wide(X.repeat(2, axis=0), y.repeat(2)).dataset) == 0.5


@pytest.mark.slow
@pytest.mark.parametrize("shape", [(14, 4, 2), (45, 12, 3), (16, 1, 2)], ids=str)
@pytest.mark.parametrize("model", BUILT_IN)
def test_every_view_that_is_offered_answers(model, shape):
    document = wide(*table(*shape), model, **({"n_estimators": 5} if model == "forest" else {}))
    for state in (document.with_test_percent(20), replace(document, selection=frozenset({3}))):
        fit = fit_of(state)
        for view in ADAPTERS[model].views_for(state.dataset):
            *_, content = ViewRunner().contents(
                view, state, fit, state.limits.box, (340, 480), None, (0, (1, -40))
            )
            assert content.charts or content.listing or view.name in ("worked", "misses"), view.name


@pytest.mark.parametrize(("model", "last"), [("svm", "exact solution"), ("knn", "neighbours")])
def test_the_textbook_code_runs_on_every_feature(model, last):
    document = replace(wide(*table(20), model), probe=(3.0, 3.0)).with_options("steps", {"step": 10**6})
    fit, view = fit_of(document), next(view for view in ADAPTERS[model].views if view.name == "steps")
    *_, content = ViewRunner().contents(view, document, fit, document.limits.box, (340, 480))
    paths = next(mark.paths for mark in content.plane if getattr(mark, "legend", "") == last)
    if model == "svm":
        assert abs(fit.model.decision_function(fit.lift(np.vstack(paths)))).max() < 1e-3
    else:
        assert (paths[:, 1] == fit.points[fit.model.kneighbors(fit.to_model((3, 3)))[1][0]]).all()


def test_the_worked_solutions_use_every_feature():
    X, y = np.array([[0, 0, 0], [1, 2, 2], [4, 0, 3], [2, 3, 6.0]]), np.array([0, 0, 1, 1])
    document = documents.with_probe_at(wide(X, y, "knn", False, n_neighbors=1), [0, 0, 0])
    distances = worked_paper(fit_of(document), document.probe).parts[0].working[1]
    assert [getattr(row[-2], "text", row[-2]) for row in distances.rows] == ["0", "3", "5", "7"]
    document = wide(X[:2] * 2, np.array([0, 1]), "svm", False, kernel="linear", C=np.inf)
    answer = "".join(getattr(span, "text", span) for span in worked_paper(fit_of(document)).answer)
    assert "w = (1/9, 2/9, 2/9)" in " ".join(answer.split())


@pytest.mark.parametrize("d", [1, 5])
@pytest.mark.parametrize("model", ["svm", "tree", "knn"])
def test_the_script_draws_the_same_slice(model, d):
    document = replace(wide(*table(d=d), model), selection=frozenset({5}))
    fit, script = fit_of(document), {}
    exec(python_script(fit, document.limits.box).split("plt.rcParams")[0], script)
    cells = np.column_stack([script["xs"].ravel(), script["ys"].ravel()])[::97]
    assert (script["regions"].ravel()[::97] == fit.predict(cells)).mean() > 0.995
    assert (script["shown"] == document.dataset.points).all()


@pytest.mark.parametrize("d", [1, 5])
def test_a_saved_file_keeps_the_features_and_the_slice(d, tmp_path):
    document = wide(*table(d=d))
    document = document.with_slice({3: 1.25}) if d > 1 else document
    document = replace(
        document, dataset=document.dataset.adding(np.array([[1.0, 2.0]]), 1, at=document.slice_at)
    )
    saved.save_document(document, tmp_path / "a.blab")
    opened = saved.load_document(tmp_path / "a.blab")
    assert opened.slice_at == document.slice_at and opened.dataset.same_rows(document.dataset)


def test_a_lesson_keeps_the_columns_that_its_model_uses_and_no_others(tmp_path):
    scene = documents.with_features(wide(*table()), [1, 3, 4]).with_slice({4: 2.5})
    scene = replace(scene, pinned=scene.spec())
    save_lesson(Lesson("a", (LessonStep("b", "c", scene),)), path := tmp_path / "a.lesson")
    opened, spots = load_lesson(path).steps[0].scene, scene.dataset.points
    for spec in (opened.spec(), opened.pinned):
        assert (attempt(spec).fit.lift(spots) == fit_of(scene).lift(spots)).all()
    assert "measurement 0" not in path.read_text() and "measurement 2" not in path.read_text()


def test_new_data_does_not_inherit_a_forests_d():
    document = wide(*table(d=16), "forest")
    assert document.pane.params["max_features"] == 4
    assert documents.with_named_data(document, "moons").pane.params["max_features"] == 1


def report(capsys, *flags):
    assert main([*map(str, flags), "--report"]) == 0
    return json.loads(capsys.readouterr().out)


def test_heart_scale_gives_the_published_result(capsys):
    flags = "--features", "all", "--set", "C=1", "--set", "gamma=0.07"
    fields = report(capsys, public_file("heart_scale"), *flags)
    assert (fields["support_vectors"], round(270 * fields["train_accuracy"])) == (130, 234)


def test_the_probe_takes_a_value_for_each_feature(capsys, tmp_path):
    X, y = table()
    (path := tmp_path / "wide.csv").write_text(csv_text(wide(X, y).dataset))
    theirs = KNeighborsClassifier(5).fit(X, y)
    for probe in ([3, 3, 3, 3, 12], [-1, 3, 3, 3, -6]):
        flags = "--model", "knn", "--set", "n_neighbors=5", "--probe", ",".join(map(str, probe))
        fields = report(capsys, path, "--features", "all", *flags)
        assert fields["probe_class"] == "AB"[theirs.predict([probe])[0]]


def test_the_probe_is_in_the_tables_order_though_the_axes_are_swapped(capsys, tmp_path):
    (path := tmp_path / "two.csv").write_text("a,b,class\n0.5,9.5,A\n1.5,8.5,A\n9.5,0.5,B\n8.5,1.5,B\n")
    assert report(capsys, path, "--x", "b", "--y", "a", "--probe", "1,9")["probe_class"] == "A"


@pytest.mark.parametrize("labels", [("no", "yes"), (0, 1)])
def test_a_table_of_one_feature_opens_as_a_strip(labels, capsys, tmp_path):
    rows = [f"{hours / 2},{labels[hours > 6]}\n" for hours in range(1, 13)]
    (path := tmp_path / "hours.csv").write_text("".join(["hours,passed\n", *rows]))
    fields = report(capsys, path, "--set", "kernel=linear", "--set", "C=inf")
    assert fields["features"] == ["hours"] and fields["b"] / fields["w"][0] == pytest.approx(-3.25)
