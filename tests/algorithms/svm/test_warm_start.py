import gc
import weakref

import numpy as np
import pytest

from algorithms.svm import SVM
from algorithms.svm.dual import Dual
from tests.samples import blobs, moons


def edit(rng, X, y, params):
    """One of the things that a user can do."""
    X, y, params = X.copy(), y.copy(), dict(params)
    row = rng.integers(len(X))
    match rng.integers(11):
        case 0:
            X, y = np.vstack([X, rng.normal(size=(2, 2))]), np.append(y, rng.integers(4, size=2))
        case 1:
            X, y = np.delete(X, row, axis=0), np.delete(y, row)
        case 2:
            y[row] = rng.integers(5)
        case 3:
            params["C"] = float(np.clip(params["C"] * 10 ** rng.uniform(-2, 2), 1e-3, 1e5))
        case 4:
            params["gamma"] = float(np.clip(params["gamma"] * 10 ** rng.uniform(-1, 1), 0.1, 100))
        case 5:
            order = rng.permutation(len(X))
            X, y = X[order], y[order]
        case 6:
            X = X * rng.uniform(0.99, 1.01, size=2) + 0.01
        case 7:
            X, y = np.vstack([X, X[row]]), np.append(y, y[row])
        case _:
            X[row] += rng.normal(size=2) * 0.3
    return X, y, params


def assert_same(warm, cold, X):
    assert warm.converged_
    assert warm.decision_function(X) == pytest.approx(cold.decision_function(X), abs=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_any_sequence_of_edits_gives_the_cold_answer(seed):
    rng = np.random.default_rng(seed)
    X, y = (moons, blobs)[seed % 2](70, seed)
    params = {"C": 1.0, "gamma": 1.0}
    model = SVM(**params).fit(X, y)
    for _ in range(50):
        X, y, params = edit(rng, X, y, params)
        model, cold = SVM(**params).fit(X, y, warm_start=model), SVM(**params).fit(X, y)
        assert_same(model, cold, X)
        assert model.support_.tolist() == cold.support_.tolist()


def test_a_long_drag_gathers_no_error():
    X, y = moons(100)
    model = SVM(C=1e4, gamma=2).fit(X, y)
    for angle in np.linspace(0, 12, 400):
        X[0] = 0.5 + np.cos(angle), np.sin(angle)
        model = SVM(C=1e4, gamma=2).fit(X, y, model)
    assert_same(model, SVM(C=1e4, gamma=2).fit(X, y), X)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_an_unrelated_model_is_harmless(kernel):
    X, y = moons(80)
    cold = SVM(kernel).fit(X, y)
    for earlier in (
        SVM("poly").fit(X, y),
        SVM().fit(X, 1 - y),
        SVM().fit(X[::-1] * 5, y),
        SVM().fit(np.hstack([X, X]), y),
        SVM().fit(X, np.where(y, "b", "a")),
        SVM().fit(X, np.zeros(80, dtype=int)),
    ):
        assert_same(SVM(kernel).fit(X, y, earlier), cold, X)


@pytest.mark.parametrize("change", ["move", "standardise", "add", "delete", "C"])
def test_a_small_change_takes_few_steps(change, monkeypatch):
    X, y = moons(400)
    earlier = SVM(gamma=1).fit(X, y)
    row = earlier.support_[0]
    if change == "move":
        X[row] += 0.02
    elif change == "standardise":
        X *= 1.001
    elif change == "add":
        X, y = np.vstack([[0.5, 0.3], X]), np.append(1, y)
    elif change == "delete":
        X, y = np.delete(X, row, axis=0), np.delete(y, row)
    steps, improve = [], Dual.improve
    monkeypatch.setattr(Dual, "improve", lambda *arguments: steps.append(improve(*arguments)) or steps[-1])
    model = SVM(C=1.02 if change == "C" else 1, gamma=1)
    model.fit(X, y, earlier)
    warm_steps = sum(steps)
    steps.clear()
    model.fit(X, y)
    assert 0 < warm_steps < sum(steps) / 4


def test_the_earlier_model_is_neither_changed_nor_kept():
    rng = np.random.default_rng(0)
    X, y = blobs(80)
    earlier = SVM(gamma=1).fit(X, y)
    for machine in earlier.machines_.values():
        for array in (machine.rows, machine.points, machine.signs, machine.alpha, machine.scores):
            array.flags.writeable = False
    del machine
    edits = [edit(rng, X, y, {"C": 1.0, "gamma": 1.0}) for _ in range(30)]
    models = [SVM(**params).fit(points, labels, earlier) for points, labels, params in edits]
    references = [weakref.ref(earlier), *map(weakref.ref, earlier.machines_.values())]
    del earlier
    gc.collect()
    assert all(model.converged_ for model in models)
    still_in_use = [None, *(machine for model in models for machine in model.machines_.values())]
    assert all(reference() in still_in_use for reference in references)
    del models, still_in_use
    assert not any(reference() for reference in references)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_deleting_a_point_that_is_no_support_vector_changes_nothing(kernel):
    X, y = blobs(120)
    model = SVM(kernel, gamma=1).fit(X, y)
    keep = np.arange(120) != np.setdiff1d(np.arange(120), model.support_)[0]
    smaller = SVM(kernel, gamma=1).fit(X[keep], y[keep], model)
    assert_same(smaller, model, X)
    assert np.flatnonzero(keep)[smaller.support_].tolist() == model.support_.tolist()


def test_dragging_a_point_that_stays_outside_its_margin_changes_no_digit():
    X, y = moons(100)
    earlier = SVM(C=10, gamma=1).fit(X, y)
    row = np.abs(earlier.decision_function(X)).argmax()
    X[row] += 0.01
    model = SVM(C=10, gamma=1).fit(X, y, earlier)
    assert model.decision_function(X).tolist() == earlier.decision_function(X).tolist()
    assert model.machines_[0, 1].scores == pytest.approx(SVM(C=10, gamma=1).fit(X, y).decision_function(X))


def test_an_outsider_can_still_limit_the_bias_when_no_point_is_on_the_margin():
    X, y = np.array([[0.0, 0], [0.3, 0], [-0.5, 0], [0.9, 0]]), np.array([0, 1, 0, 1])
    model = SVM(C=5, gamma=1).fit(X, y)
    for x in np.linspace(0.9, 0.5, 21):
        X[3, 0] = x
        model = SVM(C=5, gamma=1).fit(X, y, model)
        assert_same(model, SVM(C=5, gamma=1).fit(X, y), X)
