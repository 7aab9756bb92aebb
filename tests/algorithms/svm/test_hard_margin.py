import math

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.datasets import make_circles, make_moons
from sklearn.preprocessing import PolynomialFeatures

from algorithms.svm import SVM, NotSeparableError
from tests.algorithms.svm.reference import assert_kkt
from tests.samples import moons


def is_separable(X, y, degree):
    rows = PolynomialFeatures(degree).fit_transform(X) * np.where(y, 1, -1)[:, None]
    return linprog(np.zeros(rows.shape[1]), -rows, -np.ones(len(X)), bounds=(None, None)).success


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_exists_exactly_when_a_linear_program_says_so(degree):
    outcomes = set()
    for seed in range(25):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=((degree + 1) * (degree + 2), 2))
        y = np.arange(len(X)) % 2
        model = SVM("poly" if degree > 1 else "linear", math.inf, 1, degree)
        outcomes.add(separable := is_separable(X, y, degree))
        if separable:
            assert model.fit(X, y).converged_
            assert_kkt(model.machines_[0, 1], (2 * y - 1) * model.decision_function(X))
        else:
            with pytest.raises(NotSeparableError, match="no hard margin"):
                model.fit(X, y)
    assert outcomes == {True, False}


@pytest.mark.parametrize("gap", [1, 1e-4, 1e-8])
def test_a_narrow_street_has_its_true_width(gap):
    rng = np.random.default_rng(0)
    side = np.vstack([[[0, -1], [0, 1]], rng.uniform([0, -1], [1, 1], size=(30, 2))])
    X = np.vstack([-side, side + np.array([gap, 0])])
    model = SVM("linear", math.inf).fit(X, np.repeat([0, 1], 32))
    assert model.converged_
    assert 2 / math.sqrt(model.machines_[0, 1].norm_squared) == pytest.approx(gap, rel=1e-6)


@pytest.mark.parametrize("scale", [1e-30, 1e-9, 1e9])
def test_units_do_not_matter(scale):
    X, y = moons(40)
    X[y == 1] += 3
    expected = SVM("linear", math.inf).fit(X, y).decision_function(X)
    model = SVM("linear", math.inf).fit(X * scale, y)
    assert model.converged_
    assert model.decision_function(X * scale) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("kernel", ["poly", "rbf"])
def test_equals_a_soft_margin_whose_limit_is_not_reached(kernel):
    X, y = make_circles(100, noise=0.05, factor=0.4, random_state=0)
    hard = SVM(kernel, math.inf, 1).fit(X, y)
    soft = SVM(kernel, 2 * hard.machines_[0, 1].alpha.max(), 1).fit(X, y)
    assert hard.converged_
    assert hard.decision_function(X) == pytest.approx(soft.decision_function(X), abs=1e-7)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("X", [[[0, 0], [1, 1], [1, 1], [2, 2]], [[1, 1]] * 4])
def test_one_place_with_two_labels_has_none(kernel, X):
    with pytest.raises(NotSeparableError):
        SVM(kernel, math.inf).fit(X, [0, 0, 1, 1])


def test_overlapping_classes_under_a_wide_rbf_kernel_have_none():
    with pytest.raises(ValueError, match="too close"):
        SVM("rbf", math.inf, 0.1).fit(*make_moons(300, noise=0.4, random_state=0))
