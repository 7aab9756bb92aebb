"""Where the best w is 0, it is exactly 0, and α is sparse."""

import math

import numpy as np
import pytest
from scipy.optimize import linprog

from algorithms.svm import SVM
from tests.algorithms.svm.test_optimality import assert_optimal
from tests.samples import ROOT

TABLE = np.loadtxt(ROOT / "tests/cases/rare_class.csv", delimiter=",", skiprows=1, dtype=str)
X, Y = TABLE[:, :2].astype(float), TABLE[:, 2]


@pytest.mark.parametrize("C", [1e-3, 1, 1e6])
@pytest.mark.parametrize("scale", [1e-6, 1, 1e3])
def test_a_rare_class_inside_a_common_one(C, scale):
    model = SVM("linear", C).fit(X * scale, Y)
    machine = model.machines_[0, 1]
    assert model.converged_ and machine.is_constant
    assert (machine.weights.tolist(), machine.bias) == ([0, 0], -1)
    assert set(model.predict(X * 1e20)) == {"healthy"}
    # The primal at w = 0, b = −1 costs 2C for each of the 15, and a feasible α reaches that.
    shares, signs = machine.alpha / C, np.where(Y == "ill", 1, -1)
    assert ((shares >= 0) & (shares <= 1)).all() and (shares[Y == "ill"] == 1).all()
    assert [shares @ signs, *(shares * signs) @ X] == pytest.approx([0, 0, 0], abs=1e-10)
    assert shares.sum() == pytest.approx(30)
    assert len(model.support_) <= (31 if scale == 1 else 32)


@pytest.mark.parametrize("seed", range(30))
def test_constant_exactly_when_a_linear_program_can_cancel_the_rare_class(seed):
    rng = np.random.default_rng(seed)
    points, rare = rng.normal(size=(100, 2)).round(seed % 3), np.arange(100) < 3 + seed % 7
    points[rare] += seed % 4 / 2
    degree = 1 + seed % 2
    powers = [(i, j) for i in range(degree + 1) for j in range(degree + 1 - i)]
    terms = np.array([points[:, 0] ** i * points[:, 1] ** j for i, j in powers])
    program = linprog(
        np.zeros((~rare).sum()), A_eq=terms[:, ~rare], b_eq=terms[:, rare].sum(1), bounds=(0, 1)
    )
    model = SVM("linear" if degree == 1 else "poly", 2, 0.5, degree).fit(points, rare)
    assert model.machines_[0, 1].is_constant == program.success
    assert_optimal(model)
    if program.success:
        assert len(model.support_) < 2 * rare.sum() + math.comb(degree + 2, 2)


@pytest.mark.parametrize(("kernel", "features"), [("linear", 2), ("linear", 400), ("poly", 2), ("rbf", 2)])
@pytest.mark.parametrize(("copies", "bias"), [(10, -1), (30, 0)])
def test_copies_with_the_other_label_cancel_under_any_kernel(kernel, features, copies, bias):
    points = np.random.default_rng(0).normal(size=(30, features))
    model = SVM(kernel).fit(np.vstack([points, points[:copies]]), [0] * 30 + [1] * copies)
    assert model.machines_[0, 1].is_constant
    assert model.decision_function(points * 7).tolist() == [bias] * 30
    assert_optimal(model)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_a_tiny_w_is_not_zero(kernel):
    assert not SVM(kernel, C=1e-14).fit(X, X[:, 0] > 1).machines_[0, 1].is_constant


def test_one_pair_of_three_can_be_constant():
    model = SVM("linear").fit(np.vstack([X, X[:20] + 9]), [*Y, *["other"] * 20])
    assert [machine.is_constant for machine in model.machines_.values()] == [True, False, False]
    assert_optimal(model)
