import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from algorithms.trees import RandomForest, batching, sampling
from algorithms.trees.impurity import IMPURITIES
from tests.algorithms.trees.reference import INPUTS, check_tree, same_tree, walk
from tests.samples import blobs, grid_axes, moons


def feature_order(seed, t, n_features):
    def at(path):
        key = sampling.tree_keys(seed, t + 1)[t:]
        for side in path:
            key = sampling.child_keys(key)[[side]]
        return sampling.shuffled_features(key, n_features)[0]

    return at


@pytest.mark.parametrize("name", INPUTS)
@pytest.mark.parametrize("criterion", IMPURITIES)
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"max_features": 2, "min_samples_leaf": 3, "max_samples": 100},
        {"min_samples_leaf": 2, "max_depth": 3},
    ],
    ids=str,
)
def test_every_split_is_optimal_for_its_sample_and_features(name, criterion, settings):
    X, y = INPUTS[name]
    model = RandomForest(3, criterion, random_state=5, **settings).fit(X, y)
    for t in (0, 2):
        check_tree(model.member(t), X, y, model.bootstrap_counts(t), model, feature_order(5, t, X.shape[1]))


@pytest.mark.parametrize("name", ["blobs", "conflicting duplicates", "32 classes", "six sparse features"])
def test_the_forest_is_the_majority_vote_of_its_members(name):
    X, y = INPUTS[name]
    model = RandomForest(6, max_depth=4).fit(X, y)
    members = [model.member(t) for t in range(6)]
    choices = np.array([[tree.counts[walk(tree, x)].argmax() for x in X] for tree in members])
    votes = np.array([np.bincount(column, minlength=y.max() + 1) for column in choices.T])
    np.testing.assert_array_equal(model.member_predictions(X), choices)
    np.testing.assert_array_equal(model.predict_proba(X), votes / 6)
    np.testing.assert_array_equal(model.predict(X), votes.argmax(axis=1))


def test_is_as_accurate_as_scikit_learn():
    (X, y), (X_test, y_test) = moons(500), moons(3000, seed=1)
    ours = RandomForest().fit(X, y)
    theirs = RandomForestClassifier(max_features=1, oob_score=True, random_state=0).fit(X, y)
    assert (ours.predict(X_test) == y_test).mean() == pytest.approx(theirs.score(X_test, y_test), abs=0.01)
    assert ours.oob_score_ == pytest.approx(theirs.oob_score_, abs=0.02)
    assert np.abs(ours.predict_proba(X_test) - theirs.predict_proba(X_test)).mean() < 0.03


def test_first_trees_depend_on_the_seed_but_not_on_the_number_of_trees():
    X, y = moons(400)
    few, many = RandomForest(4).fit(X, y), RandomForest(200).fit(X, y)
    assert all(same_tree(few.member(t), many.member(t)) for t in range(4))
    assert not same_tree(few.member(1), RandomForest(4, random_state=1).fit(X, y).member(0))


@pytest.mark.parametrize("name", ["blobs", "six sparse features"])
@pytest.mark.parametrize("batch_size", [17, 90])
def test_the_sizes_of_batches_change_nothing(name, batch_size, monkeypatch):
    X, y = INPUTS[name]

    def results():
        model = RandomForest(7, max_features=3).fit(X, y)
        grid = model.vote_grid(*grid_axes(X, 20)) if X.shape[1] == 2 else None
        return [
            model.member(6).threshold,
            model.member_predictions(X),
            model.predict_proba(X),
            model.oob_curve(),
            grid,
        ]

    expected = results()
    monkeypatch.setattr(batching, "SMALL_BATCH", batch_size)
    monkeypatch.setattr(batching, "LARGE_BATCH", batch_size)
    np.testing.assert_equal(results(), expected)


@pytest.mark.parametrize("n", [255, 256, 300])
def test_a_small_edit_changes_far_less_than_a_new_seed(n):
    X, y = moons(n + 1)
    axes = grid_axes(X, 80)
    before = RandomForest(50).fit(X[:n], y[:n]).vote_grid(*axes)

    def change(points, seed=0):
        after = RandomForest(50, random_state=seed).fit(points, y[: len(points)]).vote_grid(*axes)
        return np.abs(after - before).mean()

    dragged = X[:n].copy()
    dragged[7] += 0.015
    assert 0 < change(dragged) < change(X[:n], seed=1) / 5
    assert 0 < change(X) < change(X[:n], seed=1) / 2


@pytest.mark.parametrize(
    ("max_samples", "draws"),
    [(None, 50), (1, 1), (20, 20), (400, 400), (1.0, 50), (0.25, 12), (1e-9, 1), (2.0, 100)],
)
def test_max_samples_is_a_count_or_a_share(max_samples, draws):
    model = RandomForest(2, max_samples=max_samples).fit(*moons(50))
    assert model.bootstrap_counts(1).sum() == model.member(1).counts[0].sum() == draws


@pytest.mark.parametrize("max_samples", [5, None, 150])
def test_out_of_bag_error_counts_only_points_that_some_tree_left_out(max_samples):
    X, y = blobs(60)
    model = RandomForest(12, max_samples=max_samples).fit(X, y)
    choices = model.member_predictions(X)
    left_out = np.array([model.bootstrap_counts(t) == 0 for t in range(12)])
    expected = []
    for n_trees in range(1, 13):
        ballots = [choices[:n_trees, i][left_out[:n_trees, i]] for i in range(60)]
        expected.append(
            np.mean([np.bincount(ballot).argmax() != y[i] for i, ballot in enumerate(ballots) if len(ballot)])
        )
    assert model.oob_curve() == pytest.approx(expected)
    assert model.oob_score_ == pytest.approx(1 - expected[-1])


def test_there_is_no_out_of_bag_score_when_every_tree_saw_every_point():
    model = RandomForest(3, max_samples=500).fit(*moons(200))
    assert model.oob_score_ > 0.5
    model.fit(*moons(6))
    assert np.isnan(model.oob_score_)
    assert np.isnan(model.oob_curve()).tolist() == [True] * 3


def test_changing_a_setting_leaves_the_fitted_forest_alone():
    X, y = moons(40)
    model = RandomForest(5).fit(X, y)
    shares, tree = model.predict_proba(X), model.member(4)
    model.n_estimators, model.random_state, model.max_samples = 2, 9, 3
    np.testing.assert_array_equal(model.predict_proba(X), shares)
    assert same_tree(model.member(4), tree)


@pytest.mark.parametrize("t", [-1, 3, 0.5])
def test_a_missing_member_is_refused(t):
    with pytest.raises(ValueError, match=r"no tree 3|whole number"):
        RandomForest(3).fit(*moons(20)).member(t)


@pytest.mark.parametrize("settings", [{}, {"max_depth": 2}, {"min_samples_leaf": 4}, {"max_samples": 0.7}])
@pytest.mark.parametrize("n_trees", [1, 2, 10])
@pytest.mark.parametrize("decimals", [0, 8])
def test_the_shortcut_at_the_training_points_is_the_vote(settings, n_trees, decimals):
    X, y = blobs(150)
    forest = RandomForest(n_trees, **settings).fit(X.round(decimals), y + 3)
    np.testing.assert_array_equal(forest.predict_training(), forest.predict(X.round(decimals)))
