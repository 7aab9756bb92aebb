import math

import numpy as np
import pytest
from pytest import approx
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_sample_weight

from algorithms import SVM
from tests.algorithms.svm.reference import gram
from tests.samples import ROOT

KERNELS = ["linear", "poly", "rbf"]


def unequal(seed, sizes=(70, 9), d=2):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(len(sizes)).repeat(sizes))
    return rng.normal(size=(len(y), d)) + rng.normal(size=(len(sizes), d))[y] / math.sqrt(d), y


def assert_optimal(model, y):
    """The KKT conditions, from α and b alone and with scikit-learn's weights."""
    assert model.converged_
    for machine in model.machines_.values():
        bounds = model.C * compute_sample_weight(model.class_weight, y)[machine.rows]
        alpha, signs = machine.alpha, machine.signs
        margins = signs * (gram(model, machine.points, machine.points) @ (alpha * signs) + machine.bias)
        assert machine.bounds == approx(bounds, rel=1e-14)
        assert ((alpha >= 0) & (alpha <= machine.bounds)).all()
        assert abs(alpha @ signs) <= 1e-9 * alpha.sum()
        assert (margins[alpha < machine.bounds] >= 1 - 1e-6).all() and (margins[alpha > 0] <= 1 + 1e-6).all()


def test_balanced_weights_find_the_rare_class():
    table = np.loadtxt(ROOT / "tests/cases/rare_class.csv", delimiter=",", skiprows=1, dtype=str)
    X, y = table[:, :2].astype(float), table[:, 2]
    model = SVM("linear", class_weight="balanced").fit(X, y)
    assert [*model.coef_[0], *model.intercept_] == approx([0.710, 0.586, -0.530], abs=5e-4)
    assert np.count_nonzero(model.predict(X)[y == "ill"] == "ill") == 10


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("class_weight", ["balanced", {0: 0.3, 1: 7.1}], ids=str)
@pytest.mark.parametrize(("sizes", "d"), [((70, 9), 2), ((50, 7, 20), 3), ((40, 9), 320)])
def test_the_scores_are_scikit_learns(kernel, class_weight, sizes, d):
    X, y = unequal(d, sizes, d)
    settings = {"kernel": kernel, "C": 0.7, "gamma": 1 / d, "coef0": 1, "class_weight": class_weight}
    ours, theirs = (
        SVM(**settings).fit(X, y),
        SVC(**settings, tol=1e-9, decision_function_shape="ovo").fit(X, y),
    )
    sign = 1 if len(sizes) == 2 else -1
    assert sign * ours.decision_function(X) == approx(theirs.decision_function(X), abs=1e-3)
    assert_optimal(ours, y)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("C", [1e-3, 1, 100])
@pytest.mark.parametrize("class_weight", ["balanced", {0: 1000, 1: 1e-4}, {1: 1e3}, {0: 3, 1: 3}], ids=str)
def test_the_optimum_is_reached_even_with_duplicates(kernel, C, class_weight):
    X, y = unequal(1)
    for points in (X, X.round()):
        assert_optimal(SVM(kernel, C, class_weight=class_weight).fit(points, y), y)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("sizes", [(97, 3), (61, 7), (590, 13)])
def test_with_every_alpha_at_its_bound_the_bias_is_the_midpoint(kernel, sizes):
    X, y = unequal(2, sizes)
    machine = SVM(kernel, 1e-5, class_weight="balanced").fit(X, y).machines_[0, 1]
    assert np.array_equal(machine.alpha, machine.bounds)
    assert machine.scores[y == 1].max() == approx(-machine.scores[y == 0].min())


@pytest.mark.parametrize(("weight", "answer"), [(1.7, 0), (40.3, 1)])
def test_where_no_line_helps_the_heavier_class_is_the_answer(weight, answer):
    square = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    X, y = np.vstack([square, 2 * square, 3 * square]), np.repeat([0, 1, 0], 4)
    model = SVM("linear", class_weight={1: weight}).fit(X, y)
    assert model.machines_[0, 1].is_constant and (model.predict(X) == answer).all()
    assert_optimal(model, y)


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_hard_margin_ignores_weights(kernel):
    X, y = unequal(3, (20, 4))
    X[y == 1] += 9
    weighted, plain = (SVM(kernel, math.inf, class_weight=w).fit(X, y) for w in ("balanced", None))
    assert np.array_equal(weighted.decision_function(X), plain.decision_function(X))


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_warm_start_changes_no_answer(kernel):
    rng, (X, y), model = np.random.default_rng(0), unequal(4), None
    C, class_weight = 1.0, "balanced"
    for change in rng.integers(0, 5, 50):
        if change == 0:
            X[rng.integers(len(X))] += rng.normal(size=2)
        elif change == 1:
            X, y = np.vstack([X, rng.normal(size=2)]), np.append(y, rng.integers(2))
        elif change == 2:
            X, y = X[1:], y[1:]
        elif change == 3:
            C = 10 ** rng.uniform(-2, 1)
        else:
            class_weight = [None, "balanced", {0: 0.3, 1: 7.1}][rng.integers(3)]
        model = SVM(kernel, C, 0.5, class_weight=class_weight).fit(X, y, warm_start=model)
        fresh = SVM(kernel, C, 0.5, class_weight=class_weight).fit(X, y)
        assert model.decision_function(X) == approx(fresh.decision_function(X), abs=1e-6)
        assert_optimal(model, y)
