"""The models in assets/models, against scikit-learn."""

import inspect
import runpy
import sys

import numpy as np
import pytest
from sklearn.datasets import load_wine, make_circles
from sklearn.ensemble import AdaBoostClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier

from playground.core.assets import ASSETS
from tests.samples import blobs, moons

FILES = sorted((ASSETS / "models").glob("*.py"))
SAMPLES = {"moons": moons(200), "blobs": blobs(200), "wine": load_wine(return_X_y=True)}


def example(name, **settings):
    namespace = runpy.run_path(str(ASSETS / "models" / f"{name}.py"), run_name=name)
    (kind,) = (value for value in namespace.values() if inspect.isclass(value) and value.__module__ == name)
    return kind(**settings)


def assert_agree(ours, theirs, X, tolerance):
    queries = X + np.random.default_rng(0).normal(size=X.shape) * X.std(axis=0) / 3
    assert ours.predict_proba(queries) == pytest.approx(theirs.predict_proba(queries), abs=tolerance)
    assert ours.predict(queries).tolist() == theirs.predict(queries).tolist()


@pytest.mark.parametrize("sample", SAMPLES)
@pytest.mark.parametrize("C", [0.01, 1, 100])
def test_logistic_regression(sample, C):
    X, y = SAMPLES[sample]
    theirs = LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12).fit(X, y)
    assert_agree(example("logistic_regression", C=C).fit(X, y), theirs, X, 1e-5)


@pytest.mark.parametrize("sample", SAMPLES)
@pytest.mark.parametrize("settings", [{}, {"var_smoothing": 0.1}], ids=str)
def test_naive_bayes(sample, settings):
    X, y = SAMPLES[sample]
    assert_agree(example("naive_bayes", **settings).fit(X, y), GaussianNB(**settings).fit(X, y), X, 1e-10)


@pytest.mark.parametrize("sample", ["moons", "blobs"])
@pytest.mark.parametrize("settings", [{}, {"n_estimators": 20, "learning_rate": 0.3}], ids=str)
def test_adaboost(sample, settings):
    X, y = SAMPLES[sample]
    theirs = AdaBoostClassifier(**settings, random_state=0).fit(X, y)
    assert_agree(example("adaboost", **settings).fit(X, y), theirs, X, 1e-9)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("sample", ["blobs", "wine"])
def test_the_network_takes_scikit_learns_steps_from_the_same_start(sample):
    X, y = SAMPLES[sample]
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    theirs = MLPClassifier(
        (12,), "tanh", solver="sgd", alpha=0.01, batch_size=len(X), learning_rate_init=0.5,
        nesterovs_momentum=False, max_iter=40, n_iter_no_change=99, warm_start=True, random_state=0,
    ).fit(X, y)  # fmt: skip
    W1, b1, W2, b2 = example("neural_network", n_steps=0).fit(X, y).parameters_
    theirs.coefs_, theirs.intercepts_ = [W1.T, W2.T], [b1.ravel(), b2.ravel()]
    assert_agree(example("neural_network", n_steps=40).fit(X, y), theirs.fit(X, y), X, 1e-8)


@pytest.mark.parametrize(
    "sample", [moons, lambda n, seed: make_circles(n, noise=0.1, factor=0.5, random_state=seed)]
)
def test_the_networks_defaults_learn_a_curve(sample):
    (X, y), (unseen, truth) = sample(200, 0), sample(2000, 1)
    assert np.mean(example("neural_network").fit(X, y).predict(unseen) == truth) > 0.92


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
class TestEveryExample:
    def test_it_is_a_page_of_numpy(self, path):
        lines = path.read_text(encoding="utf-8").splitlines()
        imported = {line.split()[1].split(".")[0] for line in lines if line.startswith(("import ", "from "))}
        assert imported - sys.stdlib_module_names == {"numpy"}
        assert len(lines) <= 80

    @pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1, 1.7e9), (1e80, 0)])
    def test_it_takes_lists_text_labels_and_any_units(self, path, unit, offset):
        X = (
            np.array([[0, 0], [0, 1], [1, 0], [5, 5], [5, 6], [6, 5], [9, 0], [9, 1], [10, 0]]) * unit
            + offset
        )
        y = list("cccaaabbb")
        assert example(path.stem).fit(X.tolist(), y).predict(X.tolist()).tolist() == y

    @pytest.mark.parametrize(
        ("X", "y"),
        [
            ([[1, 2]], [0]),
            ([[0, 0], [1, 1]], [0, 1]),
            ([[1, 1]] * 4, [0, 1, 0, 1]),
            ([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]),
            (moons(64)[0], np.arange(64) % 32),
        ],
        ids=["one point", "two points", "one place", "xor", "32 classes"],
    )
    def test_what_a_mouse_can_draw_gives_probabilities(self, path, X, y):
        shares = example(path.stem).fit(X, y).predict_proba([[0, 0], [0.5, 3], [1e6, -1e6]])
        assert shares.shape == (3, len(set(y)))
        assert shares.min() >= 0 and shares.sum(axis=1) == pytest.approx(np.ones(3))
