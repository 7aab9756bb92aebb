import numpy as np
import pytest

from algorithms.neighbors import KNN
from algorithms.neighbors.dragging import DraggedKNN, RestingPoints
from tests.samples import blobs


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "minkowski"])
@pytest.mark.parametrize("k", [1, 4, 30, 79, 80])
@pytest.mark.parametrize("on_lattice", [False, True])
def test_every_move_gives_the_votes_of_a_fresh_fit(metric, k, on_lattice):
    rng, (X, y) = np.random.default_rng(k), blobs(80)
    snap = (lambda values: np.round(values * 2) / 2) if on_lattice else np.asarray
    X, model = snap(X), None
    xs, ys = snap(np.linspace(X.min(axis=0), X.max(axis=0), 15).T)
    for move, row in enumerate([40, 40, 40, 40, 3, 3, 79, 79]):
        X = X.copy()
        X[row] = snap(X[rng.integers(80)] + rng.normal(0, 0.3, 2))
        xs = xs + (move == 3)  # the view moves too
        model, fresh = DraggedKNN(k, metric, 3).fit(X, y, model), KNN(k, metric, 3).fit(X, y)
        np.testing.assert_array_equal(model.predict_again(X), fresh.predict(X))
        for ours, theirs in zip(model.vote_grid_again(xs, ys), fresh.vote_grid(xs, ys), strict=True):
            np.testing.assert_array_equal(ours, theirs)


def test_a_drag_searches_the_grid_once(monkeypatch):
    searched, search = [], RestingPoints._search
    monkeypatch.setattr(RestingPoints, "_search", lambda s, q: searched.append(len(q)) or search(s, q))
    X, y = blobs(80)
    model = DraggedKNN().fit(X, y)
    for _ in range(5):
        X = X.copy()
        X[7] += 0.1
        model = DraggedKNN().fit(X, y, model)
        model.vote_grid_again(np.arange(10), np.arange(12))
    assert searched == [120]


@pytest.mark.parametrize("change", ["two points", "label", "k", "weights", "fewer"])
def test_any_other_change_starts_afresh(change):
    X, y = blobs(80)
    earlier = DraggedKNN().fit(X, y)
    X, y = X.copy(), y.copy()
    X[7] += 1
    earlier = DraggedKNN().fit(X, y, earlier)
    earlier.predict_again(X)
    X, y = X.copy(), y.copy()
    X[:2] += 3 * (change == "two points")
    y[:30] = y[0] if change == "label" else y[:30]
    n, settings = 80 - (change == "fewer"), {"k": {"n_neighbors": 1}, "weights": {"weights": "distance"}}
    model = DraggedKNN(**settings.get(change, {})).fit(X[:n], y[:n], earlier)
    fresh, axis = KNN(**settings.get(change, {})).fit(X[:n], y[:n]), np.linspace(X.min(), X.max(), 40)
    np.testing.assert_array_equal(model.predict_again(X), fresh.predict(X))
    np.testing.assert_array_equal(model.vote_grid_again(axis, axis).share, fresh.vote_grid(axis, axis).share)
