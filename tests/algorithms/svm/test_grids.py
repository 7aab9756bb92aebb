import tracemalloc

import numpy as np
import pytest
from sklearn.datasets import make_blobs

from algorithms.svm import SVM, voting
from tests.algorithms.svm.reference import vote
from tests.samples import blobs, grid_axes, grid_points, moons

KERNELS = ["linear", "poly", "rbf"]


def lead_by_hand(values, n_classes):
    """The lead at one place, and whether the vote there is tied."""
    table = np.zeros((n_classes, n_classes))
    table[np.triu_indices(n_classes, 1)] = -values
    table -= table.T
    votes = (table > 0).sum(axis=1)
    rows = table[votes == votes.max()]
    gaps = np.diff(np.sort(rows.sum(axis=1)))[-1:]
    return min([*np.abs(rows[rows != 0]), *gaps]), len(rows) > 1


def assert_grid_equals_predict(model, xs, ys):
    grid = model.predict_grid(xs, ys)
    assert grid.shape == (len(ys), len(xs))
    assert np.array_equal(model.classes_[grid.ravel()], model.predict(grid_points(xs, ys)))


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("data", [moons, blobs])
def test_any_shape_and_order(kernel, data):
    X, y = data(100)
    model = SVM(kernel).fit(X, y)
    rng = np.random.default_rng(0)
    for width, height in [(1, 1), (300, 3), (2, 530), (60, 45), (0, 4), (3, 0)]:
        assert_grid_equals_predict(model, rng.normal(size=width) * 2, rng.normal(size=height) * 2)
    assert_grid_equals_predict(model, np.array([-1e100, 0, 0, 1e100]), np.array([1e100, 1, -1e100]))


@pytest.mark.parametrize("kernel", KERNELS)
def test_32_classes_in_many_tiles(kernel, monkeypatch):
    monkeypatch.setattr(voting, "LARGEST_TILE", 25)
    X, y = make_blobs(96, centers=32, center_box=(-2, 2), cluster_std=0.3, random_state=0)
    assert_grid_equals_predict(SVM(kernel).fit(X, y), *grid_axes(2 * X, 70, 50))


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("labels", [[0, 1, 1, 0], [0, 1, 2, 3], [0, 0, 1, 2]])
def test_symmetric_data_whose_boundaries_pass_through_pixels(kernel, labels):
    axis = np.arange(-40, 41) / 4
    model = SVM(kernel, gamma=3).fit([[-1, -1], [-1, 1], [1, -1], [1, 1]], labels)
    assert_grid_equals_predict(model, axis, axis)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("C", [1, 1e6])
def test_pixels_within_rounding_of_the_boundary(kernel, C):
    X, y = moons(200)
    model = SVM(kernel, C, gamma=0.3).fit(X, y)
    low, high = -0.6, 1.1
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if model.predict([[0.5, middle]])[0] == 1 else (low, middle)
    steps = np.arange(-30, 30) * 1e-16 * C
    assert len(np.unique(model.predict_grid(0.5 + steps, low + steps))) == 2
    assert_grid_equals_predict(model, 0.5 + steps, low + steps)


@pytest.mark.parametrize("kernel", KERNELS)
def test_votes_leads_and_decision_grids(kernel):
    rng = np.random.default_rng(3)
    X, y = rng.normal(size=(36, 2)), np.arange(36) % 6
    model = SVM(kernel, C=10).fit(X, y)
    xs, ys = grid_axes(X, 30, 20)
    values = model.decision_function(grid_points(xs, ys))
    winners, lead = model.vote_grid(xs, ys)
    assert winners.ravel().tolist() == [vote(row, 6) for row in values]
    leads, tied = zip(*(lead_by_hand(row, 6) for row in values), strict=True)
    assert 0 < sum(tied) < len(tied)
    assert lead.ravel() == pytest.approx(leads, abs=1e-8)
    for machine, column in zip(model.machines_.values(), values.T, strict=True):
        assert machine.decision_grid(xs, ys).ravel() == pytest.approx(column, abs=1e-8)


def test_a_polynomial_too_long_to_write_out():
    X, y = moons(40)
    assert_grid_equals_predict(SVM("poly", gamma=0.01, degree=40).fit(X, y), *grid_axes(X, 20, 15))


def test_many_classes_need_little_memory():
    X, y = make_blobs(64, centers=32, random_state=0)
    model = SVM().fit(X, y)
    tracemalloc.start()
    model.vote_grid(*grid_axes(X, 400, 260))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 80e6  # every pair's grid at once would take 413 MB
