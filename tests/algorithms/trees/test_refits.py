"""A forest after an edit: warm starts, and samples that go by the points' ids."""

import numpy as np
import pytest

from algorithms.trees import DecisionTree, RandomForest
from algorithms.trees.growth import Grower
from tests.algorithms.trees.reference import same_tree
from tests.samples import blobs, grid_axes

X, Y = blobs(80)
IDS = np.arange(1, 81)


def changed(values, rows, to):
    values = values.copy()
    values[rows] = to
    return values


def assert_same_forest(first, second):
    for t in range(first.n_estimators):
        assert same_tree(first.member(t), second.member(t))
    np.testing.assert_array_equal(first.oob_curve(), second.oob_curve())
    np.testing.assert_array_equal(first.vote_grid(*grid_axes(X, 40)), second.vote_grid(*grid_axes(X, 40)))


EDITS = {
    "nothing": (X, Y, None, {}),
    "a move": (changed(X, 7, (0.1, 0.2)), Y, None, {}),
    "two moves": (changed(X, [7, 79], (0.1, 0.2)), Y, None, {}),
    "a label": (X, changed(Y, 3, (Y[3] + 1) % 4), None, {}),
    "a new first class": (X, changed(Y, 3, -1), None, {}),
    "a new last class": (X, changed(Y, 3, 9), None, {}),
    "a deletion": (X[1:], Y[1:], IDS[1:], {}),
    "other ids": (X, Y, IDS[::-1], {}),
    "a feature": (np.hstack([X, X**2]), Y, None, {}),
    "more trees": (X, Y, None, {"n_estimators": 30}),
    "fewer trees": (X, Y, None, {"n_estimators": 5}),
    "the seed": (X, Y, None, {"random_state": 1}),
    "the depth": (X, Y, None, {"max_depth": 2}),
    "the sample size": (X, Y, None, {"max_samples": 0.5}),
}


@pytest.mark.parametrize("edit", EDITS)
def test_a_warm_start_gives_the_cold_result(edit):
    points, labels, ids, settings = EDITS[edit]
    settings = {"n_estimators": 20, **settings}
    warm = RandomForest(**settings).fit(points, labels, RandomForest(20).fit(X, Y), ids)
    cold = RandomForest(**settings).fit(points, labels, ids=ids)
    np.testing.assert_array_equal(warm.member_predictions(points), cold.member_predictions(points))
    if points.shape[1] == 2:
        assert_same_forest(warm, cold)


def test_a_drag_regrows_only_the_trees_that_drew_the_point(monkeypatch):
    forest, points, grown, grow = RandomForest(20).fit(X, Y), X.copy(), [], Grower.grow

    def counting(grower, weights, *rest):
        grown.append(len(weights))
        return grow(grower, weights, *rest)

    monkeypatch.setattr(Grower, "grow", counting)
    for row in range(6):
        points[row] += 0.7
        grown.clear()
        forest.fit(points, Y, warm_start=forest)
        assert sum(grown) == sum(forest.bootstrap_counts(t)[row] > 0 for t in range(20)) < 20
    assert_same_forest(forest, RandomForest(20).fit(points, Y))


def test_ids_from_one_are_the_default_and_follow_their_points():
    order = np.random.default_rng(0).permutation(80)
    assert_same_forest(RandomForest(9).fit(X[order], Y[order], ids=IDS[order]), RandomForest(9).fit(X, Y))


@pytest.mark.parametrize("ids", [IDS[1:], IDS - 1, IDS / 1, changed(IDS, 0, 2)])
def test_bad_ids_are_refused(ids):
    with pytest.raises(ValueError, match="ids must"):
        RandomForest().fit(X, Y, ids=ids)


def test_a_warm_start_must_be_a_fitted_forest():
    with pytest.raises(ValueError, match="must be a fitted RandomForest"):
        RandomForest().fit(X, Y, DecisionTree().fit(X, Y))
    with pytest.raises(ValueError, match="fit"):
        RandomForest().fit(X, Y, RandomForest())
