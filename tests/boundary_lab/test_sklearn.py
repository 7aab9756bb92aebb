import subprocess
import sys

import numpy as np
import pytest
from joblib.externals.loky import get_reusable_executor
from matplotlib.figure import Figure
from sklearn import neighbors, svm, tree
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from algorithms import RandomForest
from algorithms.errors import NotSeparableError
from boundary_lab.sklearn import SVC, DecisionTreeClassifier, KNeighborsClassifier, RandomForestClassifier
from tests.samples import ROOT, blobs, moons

GRIDS = [
    (SVC(), "C", [0.001, 1]),
    (DecisionTreeClassifier(), "max_depth", [1, 3]),
    (RandomForestClassifier(10, random_state=0), "min_samples_leaf", [60, 1]),
    (KNeighborsClassifier(), "n_neighbors", [110, 5]),
]
ESTIMATORS = [estimator for estimator, _, _ in GRIDS]
IRIS, SPECIES = load_iris(return_X_y=True)
QUERIES = blobs(300, seed=1)[0]


@pytest.fixture(scope="module", autouse=True)
def _end_the_workers():
    """joblib keeps its processes and threads for reuse, and other tests count threads."""
    yield
    get_reusable_executor().shutdown()


@pytest.mark.parametrize("estimator", [*ESTIMATORS, SVC(kernel="linear"), RandomForestClassifier()], ids=str)
def test_check_estimator(estimator):
    results = check_estimator(estimator, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


@pytest.mark.parametrize(("estimator", "name", "values"), GRIDS, ids=str)
def test_a_pipeline_is_searched_in_two_processes(estimator, name, values):
    X, y = IRIS[10:], SPECIES[10:]
    pipeline = Pipeline([("scale", StandardScaler()), ("model", estimator)])
    search = GridSearchCV(pipeline, {f"model__{name}": values}, n_jobs=2, error_score="raise").fit(X, y)
    assert search.best_params_ == {f"model__{name}": values[1]}
    assert search.best_score_ == pytest.approx(cross_val_score(search.best_estimator_, X, y).mean())
    assert search.best_score_ > 0.9


def test_a_refusal_comes_back_from_another_process():
    with pytest.raises(NotSeparableError, match="no hard margin"):
        cross_val_score(SVC(kernel="linear", C=np.inf), *moons(60), n_jobs=2, error_score="raise")


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=str)
def test_the_boundary_display_of_three_classes_shows_the_predictions(estimator):
    model = clone(estimator).fit(IRIS[:, :2], SPECIES)
    shown = DecisionBoundaryDisplay.from_estimator(model, IRIS[:, :2], grid_resolution=20, ax=Figure().gca())
    grid = np.column_stack([shown.xx0.ravel(), shown.xx1.ravel()])
    assert shown.response.argmax(axis=2).ravel().tolist() == model.predict(grid).tolist()


@pytest.mark.parametrize("sample", [moons, blobs])
@pytest.mark.parametrize(
    "settings",
    [{}, {"kernel": "linear"}, {"kernel": "poly", "gamma": "auto"}, {"decision_function_shape": "ovo"}],
    ids=str,
)
def test_the_svc_has_scikit_learns_scores_and_layouts(sample, settings):
    X, y = sample(80)
    X = X + np.array([0, 0.5])
    ours, theirs = SVC(**settings).fit(X, y), svm.SVC(**settings, tol=1e-10).fit(X, y)
    assert ours.decision_function(X) == pytest.approx(theirs.decision_function(X), abs=1e-3)
    names = ["support_", "support_vectors_", "n_support_", "dual_coef_", "intercept_"]
    for name in names + ["coef_"] * hasattr(theirs, "coef_"):
        assert getattr(ours, name) == pytest.approx(getattr(theirs, name), abs=1e-3), name
    assert hasattr(ours, "coef_") == hasattr(theirs, "coef_")


@pytest.mark.parametrize("settings", [{}, {"p": 1}, {"metric": "chebyshev", "weights": "distance"}], ids=str)
def test_the_neighbours_are_scikit_learns(settings):
    ours, theirs = KNeighborsClassifier(**settings), neighbors.KNeighborsClassifier(**settings)
    ours.fit(*blobs(80)), theirs.fit(*blobs(80))
    assert ours.predict_proba(QUERIES) == pytest.approx(theirs.predict_proba(QUERIES))
    assert ours.kneighbors(QUERIES)[1].tolist() == theirs.kneighbors(QUERIES)[1].tolist()


def test_the_tree_reads_log_loss_and_shares_as_scikit_learn_does():
    settings = {"criterion": "log_loss", "min_samples_leaf": 0.101, "max_depth": 3}
    ours, theirs = DecisionTreeClassifier(**settings), tree.DecisionTreeClassifier(**settings, random_state=0)
    ours.fit(*blobs(500)), theirs.fit(*blobs(500))
    assert ours.predict_proba(QUERIES) == pytest.approx(theirs.predict_proba(QUERIES))


@pytest.mark.parametrize(("wanted", "drawn"), [("sqrt", 5), ("log2", 4), (None, 30), (0.5, 15), (3, 3)])
def test_the_forest_reads_max_features_as_scikit_learn_does(wanted, drawn):
    X, y = np.random.default_rng(0).normal(size=(60, 30)), np.arange(60) % 3
    ours = RandomForestClassifier(5, max_features=wanted, oob_score=True, random_state=4).fit(X, y)
    plain = RandomForest(5, max_features=drawn, random_state=4).fit(X, y)
    assert ours.predict_proba(-X).tolist() == plain.predict_proba(-X).tolist()
    assert ours.oob_score_ == plain.oob_score_


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: SVC(gamma="wide").fit(*moons(10)), "gamma"),
        (lambda: SVC().fit(IRIS[:3], ["a", np.nan, "b"]), "missing label"),
        (lambda: RandomForestClassifier(max_features=1.5).fit(*moons(10)), "max_features"),
        (lambda: KNeighborsClassifier(11).fit(*moons(10)).predict(QUERIES), "only 10 points"),
    ],
)
def test_bad_calls_are_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_the_package_itself_does_not_import_scikit_learn():
    script = "import sys, boundary_lab; print('sklearn' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).strip() == "False"
