"""Invariances, arguments and limits."""

import math

import numpy as np
import pytest

from algorithms.control import Cancelled, watching
from algorithms.errors import TooLargeError
from algorithms.svm import SVM, scale_gamma, working_sets
from tests.algorithms.svm.reference import gram
from tests.samples import blobs, grid_axes, moons

KERNELS = ["linear", "poly", "rbf"]


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("features", [2, 20, 320])
def test_shifting_changes_nothing(kernel, features):
    rng = np.random.default_rng(0)
    X = np.round(rng.normal(size=(60, features)) * 1024) / 1024  # exact after the shift
    y = X[:, 0] + rng.normal(size=60) > 0
    shifted = SVM(kernel).fit(X + 2**30, y)
    assert shifted.converged_
    assert shifted.decision_function(X + 2**30) == pytest.approx(
        SVM(kernel).fit(X, y).decision_function(X), abs=1e-7
    )


@pytest.mark.parametrize("kernel", KERNELS)
def test_renaming_classes_changes_nothing(kernel):
    X, y = blobs(80)
    names = np.array(["zebra", "10", "", "9"])
    queries = np.random.default_rng(0).normal(size=(2000, 2))
    renamed = SVM(kernel).fit(X, names[y]).predict(queries)
    assert renamed.tolist() == names[SVM(kernel).fit(X, y).predict(queries)].tolist()


@pytest.mark.parametrize("kernel", KERNELS)
def test_doubling_every_point_doubles_the_price_of_slack(kernel):
    X, y = moons(80)
    doubled = SVM(kernel, C=1).fit(np.vstack([X, X]), np.append(y, y))
    assert doubled.decision_function(X) == pytest.approx(
        SVM(kernel, C=2).fit(X, y).decision_function(X), abs=1e-7
    )


@pytest.mark.parametrize("kernel", KERNELS)
def test_identical_points_predict_the_majority(kernel):
    model = SVM(kernel).fit(np.full((5, 2), 0.1), [0, 1, 1, 0, 1])
    assert model.converged_
    assert model.predict([[0.1, 0.1], [5, -3]]).tolist() == [1, 1]


def test_a_tiny_gap_still_has_its_boundary_in_the_middle():
    model = SVM("linear").fit([[0, 0], [1e-12, 0]], ["a", "b"])
    assert model.predict([[0.49e-12, 0], [0.51e-12, 0]]).tolist() == ["a", "b"]


def test_one_class():
    model = SVM(C=math.inf).fit([[0, 0], [1, 2]], ["only", "only"])
    assert model.converged_
    assert model.machines_ == {}
    assert model.support_.size == 0
    assert model.predict([[5, 5]]).tolist() == ["only"]
    assert model.decision_function([[5, 5]]).shape == (1, 0)
    winners, lead = model.vote_grid([0, 1], [0])
    assert (winners.tolist(), lead.tolist()) == ([[0, 0]], [[math.inf, math.inf]])


@pytest.mark.parametrize("kernel", KERNELS)
def test_machines_describe_their_pair(kernel):
    X, y = blobs(60)
    model = SVM(kernel).fit(X, y)
    assert list(model.machines_) == [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)]
    assert model.predict(np.empty((0, 2))).shape == (0,)
    machine = model.machines_[1, 3]
    assert machine.rows.tolist() == np.flatnonzero((y == 1) | (y == 3)).tolist()
    assert np.array_equal(machine.points, X[machine.rows])
    assert np.array_equal(machine.signs > 0, y[machine.rows] == 3)
    by_hand = machine.kernel(X, machine.points) @ (machine.alpha * machine.signs) + machine.bias
    assert model.decision_function(X)[:, 4] == pytest.approx(by_hand, abs=1e-8)
    assert (machine.weights is None) == (kernel != "linear")


def test_scale_gamma():
    X = np.array([[0, 100], [2, 106.0]])
    assert scale_gamma(X) == SVM().fit(X, [0, 1]).gamma_ == pytest.approx(1 / (2 * (1 + 9) / 2))
    assert scale_gamma(np.full((7, 2), 0.1)) == 1


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"kernel": "sigmoid"}, "kernel"),
        ({"C": 0}, "C"),
        ({"C": math.nan}, "C"),
        ({"gamma": "auto"}, "gamma"),
        ({"gamma": -1}, "gamma"),
        ({"degree": 0}, "degree"),
        ({"kernel": "poly", "coef0": -1}, "coef0"),
        ({"kernel": "poly", "gamma": 1e100}, "overflows"),
    ],
)
def test_bad_parameters_are_named(params, cause):
    with pytest.raises(ValueError, match=cause):
        SVM(**params).fit(*moons(10))


def test_bad_calls_are_named():
    with pytest.raises(ValueError, match="not fitted"):
        SVM().predict([[0, 0]])
    with pytest.raises(ValueError, match="warm_start"):
        SVM().fit(*moons(10), warm_start="yes")
    with pytest.raises(ValueError, match="features"):
        SVM().fit(*moons(10)).predict([[0, 0, 0]])
    with pytest.raises(ValueError, match="two features"):
        SVM().fit([[0], [1]], [0, 1]).predict_grid([0], [0])
    with pytest.raises(ValueError, match="too many"):
        SVM().fit(np.zeros((1000, 2)), np.arange(1000))


@pytest.mark.parametrize(("gamma", "classes"), [(1e5, 2), (1, 100)])
def test_a_fit_that_is_too_large_is_refused_before_any_work(gamma, classes):
    checkpoints = []
    with watching(checkpoints.append), pytest.raises(TooLargeError) as refusal:
        SVM(gamma=gamma).fit(moons(100_000)[0], np.arange(100_000) % classes)
    assert len(checkpoints) <= 1
    assert 1000 < refusal.value.affordable_points < 100_000


def test_a_free_set_that_outgrows_memory_is_refused(monkeypatch):
    monkeypatch.setattr(working_sets, "MAX_FREE", 50)
    rng = np.random.default_rng(0)
    with pytest.raises(TooLargeError, match="fewer points"):
        SVM(C=100).fit(rng.normal(size=(400, 8)), rng.integers(2, size=400))


def test_points_that_are_free_only_on_the_way_do_not_count_against_memory(monkeypatch):
    X, y = moons(3000)
    expected = SVM(C=1000).fit(X, y)
    crowds, thin_out = [], working_sets._thin_out
    monkeypatch.setattr(working_sets, "MAX_FREE", 100)
    monkeypatch.setattr(
        working_sets, "_thin_out", lambda dual: (crowds.append(len(dual.free_points())), thin_out(dual))
    )
    model = SVM(C=1000).fit(X, y)
    assert crowds[0] > 100
    assert model.converged_
    assert model.decision_function(X) == pytest.approx(expected.decision_function(X), abs=1e-6)


@pytest.mark.parametrize("sample", [moons, blobs])
@pytest.mark.parametrize("kernel", KERNELS)
def test_the_coefficients_rebuild_the_decision_function(kernel, sample):
    X, y = sample(80)
    model = SVM(kernel).fit(X, y)
    values = model.decision_function(X).reshape(80, -1)
    assert gram(model, X, X[model.support_]) @ model.dual_coef_.T + model.intercept_ == pytest.approx(values)
    if kernel == "linear":
        assert X @ model.coef_.T + model.intercept_ == pytest.approx(values)
    else:
        assert not hasattr(model, "coef_")


def test_the_coefficients_of_li_hangs_example():
    model = SVM("linear", C=math.inf).fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    assert model.coef_ == pytest.approx(np.array([[0.5, 0.5]]))
    assert model.intercept_ == pytest.approx(np.array([-2]))
    assert model.dual_coef_ == pytest.approx(np.array([[0.25, -0.25]]))
    assert model.support_.tolist() == [0, 2]


@pytest.mark.parametrize("kernel", KERNELS)
def test_everything_can_be_cancelled_and_leaves_the_model_as_it_was(kernel):
    X, y = moons(200)
    model = SVM(kernel).fit(X, y)
    before = model.decision_function(X)
    for work in (
        lambda: model.fit(X, 1 - y),
        lambda: model.predict(np.zeros((400_000, 2))),
        lambda: model.predict_grid(*grid_axes(X, 600)),
    ):
        calls = []

        def cancel_third_time(progress, calls=calls):
            calls.append(progress)
            if len(calls) == 3:
                raise Cancelled

        with watching(cancel_third_time), pytest.raises(Cancelled):
            work()
    assert np.array_equal(model.decision_function(X), before)


def test_classes_that_cancel_exactly_draw_no_boundary():
    X = np.array([[0.1, 0.1], [0.1, 0.7], [0.7, 0.1], [0.7, 0.7]])
    model = SVM("linear").fit(X, [0, 1, 1, 0])
    assert model.converged_
    assert model.machines_[0, 1].weights.tolist() == [0, 0]
    assert not model.predict_grid(*grid_axes(X, 9)).any()
