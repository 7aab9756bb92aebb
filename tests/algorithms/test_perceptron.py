import numpy as np
import pytest

from algorithms import textbook
from algorithms.control import Cancelled, watching
from algorithms.perceptron import MAX_UPDATES, Perceptron
from tests.samples import blobs, grid_axes, grid_points, moons


def separable(n=80, features=2):
    X = np.random.default_rng(0).normal(size=(n, features))
    y = X.sum(axis=1) > 0.3
    return X + 0.2 * y[:, None], np.where(y, "yes", "no")


@pytest.mark.parametrize("features", [1, 2, 7])
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1, 1e9), (1e-12, 0), (1e12, 0)])
def test_separates_what_is_separable(features, scale, offset):
    X, y = separable(features=features)
    X = X * scale + offset
    model = Perceptron().fit(X, y)
    assert model.converged_
    assert model.predict(X).tolist() == y.tolist()
    assert model.decision_function(X) == pytest.approx(X @ model.coef_ + model.intercept_, abs=1e-4)


def test_each_seed_has_its_own_line():
    X, y = separable()
    lines = [Perceptron(random_state=seed).fit(X, y).coef_ for seed in (0, 1, 2, 3, 4, 0)]
    assert len({round(w[0] / w[1], 6) for w in lines}) == 5
    assert np.array_equal(lines[0], lines[-1])


@pytest.mark.parametrize(("sample", "epochs"), [(separable(700), 1000), (moons(700), 1)])
def test_it_learns_as_the_textbook_does_from_the_same_start(sample, epochs):
    X, y = sample
    expected = textbook.Perceptron(epochs, random_state=3).fit(X, y)
    rows = np.column_stack([X, np.ones(700)]) * np.where(y == expected.classes_[1], 1, -1)[:, None]
    model = Perceptron(epochs)
    weights = model._learn(rows, np.zeros(3), np.random.default_rng(3))
    assert weights == pytest.approx([*expected.coef_, expected.intercept_])
    assert model.converged_ == expected.converged_


def test_gives_up_on_overlapping_classes_with_a_fair_line():
    X, y = moons(20_000)
    model = Perceptron().fit(X, y)
    assert not model.converged_
    assert model.n_updates_ == MAX_UPDATES
    assert (model.predict(X) == y).mean() > 0.8
    assert Perceptron(max_iter=1).fit(X[:100], y[:100]).n_updates_ <= 100


def test_grid_equals_predict():
    X, y = separable()
    model = Perceptron().fit(X, y)
    xs, ys = grid_axes(X, 31, 17)
    grid = model.predict_grid(xs[::-1], ys)
    assert grid.shape == (17, 31)
    assert model.classes_[grid.ravel()].tolist() == model.predict(grid_points(xs[::-1], ys)).tolist()


def test_one_class_predicts_that_class():
    assert Perceptron().fit([[1, 2]], ["a"]).predict([[9, -9], [-9, 9]]).tolist() == ["a", "a"]


def test_refusals():
    with pytest.raises(ValueError, match="two classes"):
        Perceptron().fit(*blobs(20))
    with pytest.raises(ValueError, match="max_iter"):
        Perceptron(max_iter=0).fit(*moons(20))
    with pytest.raises(ValueError, match="not fitted"):
        Perceptron().predict([[0, 0]])


def test_can_be_cancelled():
    def cancel_halfway(progress):
        if progress > 0.5:
            raise Cancelled

    with watching(cancel_halfway), pytest.raises(Cancelled):
        Perceptron().fit(*moons(2000))
