"""The fitted SVM is the optimum, by its own definition and by other people's results."""

import math

import numpy as np
import pytest
from sklearn.datasets import load_iris, load_svmlight_file, make_moons
from sklearn.svm import SVC

from algorithms.svm import SVM, working_sets
from tests.algorithms.svm.reference import assert_kkt, gram, objectives, proven_scores
from tests.samples import CASES, blobs, moons, public_file

PENALTIES = [1e-3, 1.0, 1e3, 1e6]


def assert_optimal(model, tolerance=1e-6):
    assert model.converged_
    for machine in model.machines_.values():
        beta = machine.alpha * machine.signs
        sums = gram(model, machine.points, machine.points) @ beta
        assert_kkt(machine, machine.signs * (sums + machine.bias), tolerance)
        assert machine.scores == pytest.approx(sums + machine.bias, abs=tolerance)
        assert machine.decision_function(machine.points) == pytest.approx(machine.scores, abs=tolerance)
        if model.kernel == "linear":  # at a large C, βᵀKβ cancels to three digits; w itself keeps eight
            assert machine.norm_squared == pytest.approx(np.sum((beta @ machine.points) ** 2), rel=1e-6)
        else:
            assert machine.norm_squared == pytest.approx(beta @ sums, rel=1e-3, abs=1e-9)
        primal, dual = objectives(model, machine)
        assert primal - dual <= tolerance / 10 * primal


@pytest.mark.parametrize("C", PENALTIES)
@pytest.mark.parametrize("gamma", [1e-3, 0.1, 1, 10, 1000])
def test_rbf_is_optimal_across_the_sliders(C, gamma):
    assert_optimal(SVM("rbf", C, gamma).fit(*moons(330)))


@pytest.mark.parametrize("C", PENALTIES)
def test_linear_is_optimal_across_the_slider(C):
    model = SVM("linear", C).fit(*blobs(300))
    assert_optimal(model)
    for machine in model.machines_.values():
        assert machine.weights == pytest.approx((machine.alpha * machine.signs) @ machine.points, abs=1e-6)


@pytest.mark.parametrize("C", PENALTIES)
@pytest.mark.parametrize("gamma", [1e-3, 1, 1000])
@pytest.mark.parametrize("degree", [1, 2, 3, 5, 8])
def test_polynomial_converges_across_the_sliders(C, gamma, degree):
    model = SVM("poly", C, gamma, degree).fit(*moons(120))
    assert model.duality_gap_ <= 1e-7
    machine = model.machines_[0, 1]
    assert_kkt(machine, machine.signs * machine.decision_function(machine.points))
    if C * (1 + 10 * gamma) ** degree < 1e6:  # beyond this, a float64 Gram matrix is no reference
        assert_optimal(model)


@pytest.mark.parametrize("offset", [(0, 0), (1000, 0), (1e6, 1e6)])
@pytest.mark.parametrize(
    ("C", "gamma", "degree", "coef0"),
    [(1, 1, 3, 1), (1e6, 1000, 2, 0), (1e6, 1000, 8, 1), (math.inf, 1, 8, 1)],
)
def test_polynomial_matches_high_precision_arithmetic(offset, C, gamma, degree, coef0):
    X, y = moons(60)
    model = SVM("poly", C, gamma, degree, coef0).fit(X + offset, y)
    assert model.converged_
    expected = proven_scores(model, model.machines_[0, 1])
    assert model.decision_function(X + offset) == pytest.approx(expected, rel=1e-6, abs=1e-6)


def test_a_narrow_kernel_on_many_points_is_optimal():
    model = SVM(gamma=100).fit(*moons(900))
    alpha = model.machines_[0, 1].alpha
    assert ((alpha > 0) & (alpha < 1)).sum() > working_sets.MANY_FREE
    assert_optimal(model)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("C", [0.01, 1])
def test_agrees_with_scikit_learn(kernel, C):
    X, y = blobs(200)
    ours = SVM(kernel, C, gamma=0.5).fit(X, y)
    theirs = SVC(kernel=kernel, C=C, gamma=0.5, coef0=1, tol=1e-9, decision_function_shape="ovo").fit(X, y)
    assert ours.decision_function(X) == pytest.approx(-theirs.decision_function(X), abs=1e-3)
    assert ours.support_.tolist() == sorted(theirs.support_)


@pytest.mark.parametrize(
    ("kernel", "features"),
    [("linear", 1), ("poly", 1), ("poly", 5), ("poly", 13), ("rbf", 40), ("linear", 400)],
)
def test_any_number_of_features(kernel, features):
    rng = np.random.default_rng(features)
    X = rng.normal(size=(90, features)) + 0.5
    assert_optimal(SVM(kernel).fit(X, X[:, 0] + rng.normal(size=90) > 0.5))


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_measurements_with_duplicates_and_ties(kernel):
    X, y = load_iris(return_X_y=True)
    assert_optimal(SVM(kernel, 10, gamma=0.1).fit(X[:, :2], y))


@pytest.mark.parametrize("seed", range(40))
def test_small_degenerate_sets(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(-2, 3, size=(rng.integers(2, 30), 2)) * [1.0, seed % 5 > 0]
    y = np.arange(len(X)) % rng.integers(2, 4)
    for kernel in ("linear", "poly", "rbf"):
        assert_optimal(SVM(kernel, C=10.0 ** rng.integers(-2, 3), gamma=0.5).fit(X, y))


def test_four_points_on_which_bold_newton_steps_cycle():
    X = [[1.7269, 1.5229], [0.9527, -1.4731], [1.1429, 0.5092], [-1.8257, -0.2755]]
    assert_optimal(SVM("poly", 1, 10, 3).fit(X, [1, 1, 1, 0]), tolerance=1e-4)


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case["model"] == "SVM"])
def test_known_hard_cases(name):
    case = CASES[name]
    model = SVM(**case["params"]).fit(case["X"], case["y"])
    assert model.converged_
    assert model.predict(case["queries"]).tolist() == case["labels"]
    if "decision" in case:
        assert model.decision_function(case["queries"]) == pytest.approx(case["decision"], abs=1e-7)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_problem_beyond_float64_is_reported(kernel):
    X, y = moons(100)
    model = SVM(kernel, C=1e30, gamma=1e-3).fit(X[:, :1] * [1, 3], y)
    assert not model.converged_
    assert model.duality_gap_ > 1e-7
    assert model.predict(X).shape == (100,)


def test_the_gap_of_an_unfinished_fit_is_the_true_one(monkeypatch):
    monkeypatch.setattr("algorithms.svm.kernel_solver.finish", lambda dual, ceiling: None)
    model = SVM(gamma=1).fit(*make_moons(100, noise=0.3, random_state=1))
    primal, dual = objectives(model, model.machines_[0, 1])
    assert not model.converged_
    assert model.duality_gap_ == pytest.approx((primal - dual) / primal, rel=1e-6)


def mixture_errors(model):
    train = np.loadtxt(public_file("esl_mixture_train.csv"), delimiter=",", skiprows=1)
    lattice = np.loadtxt(public_file("esl_mixture_lattice.csv"), delimiter=",", skiprows=1)
    model.fit(train[:, :2], train[:, 2].astype(int))
    wrong = np.where(model.predict(lattice[:, :2]) == 1, 1 - lattice[:, 2], lattice[:, 2])
    return round((model.predict(train[:, :2]) != train[:, 2]).mean(), 3), round(lattice[:, 3] @ wrong, 3)


def test_elements_of_statistical_learning_figure_12_2():
    model = SVM("linear", C=10_000)
    assert mixture_errors(model) == (0.270, 0.288)
    assert len(model.support_) == 124
    assert model.machines_[0, 1].weights == pytest.approx([-0.189736, 1.207705], abs=1e-6)
    assert model.machines_[0, 1].bias == pytest.approx(-0.731422, abs=1e-6)


def test_elements_of_statistical_learning_figure_12_3():
    assert mixture_errors(SVM("rbf", C=1, gamma=1)) == (0.160, 0.218)


def test_libsvm_heart_scale():
    sparse, y = load_svmlight_file(public_file("heart_scale"))
    X = sparse.toarray()
    model = SVM(gamma=0.07).fit(X, y)
    assert objectives(model, model.machines_[0, 1])[1] == pytest.approx(101.85506, abs=1e-5)
    assert len(model.support_) == 130
    assert (model.predict(X) == y).sum() == 234
