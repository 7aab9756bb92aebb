import tracemalloc
from functools import partial

import numpy as np
import pytest

from algorithms.control import Cancelled, watching
from algorithms.errors import TooLargeError
from algorithms.trees import DecisionTree, RandomForest, memory
from algorithms.trees.growth import Rules
from tests.samples import CASES, blobs, grid_axes, moons

both_models = pytest.mark.parametrize(
    "make", [DecisionTree, partial(RandomForest, 25)], ids=["tree", "forest"]
)


@both_models
def test_tiny_gaps_are_split(make):
    case = CASES["tree_tiny_values"]
    assert make().fit(case["X"], case["y"]).predict(case["queries"]).tolist() == case["labels"]


@both_models
def test_odd_labels_and_a_single_class(make):
    X = np.repeat([[0.0, 0], [3, 0], [6, 0]], 5, axis=0)
    for labels in ([100, -1, 7], ["b", "", "é"], ["same"] * 3):
        model = make().fit(X, np.repeat(labels, 5))
        assert model.classes_.tolist() == sorted(set(labels))
        assert model.predict(X[::5]).tolist() == labels


@both_models
def test_offsets_and_units_change_nothing(make):
    X, y = blobs(200)
    X, queries = np.round(X * 64), np.random.default_rng(0).integers(-200, 200, (500, 2))
    expected = make().fit(X, y).predict_proba(queries)
    for scale, offset in [(1, 1e15), ([2.0**-200, 2.0**200], 0)]:
        moved = make().fit(X * scale + offset, y)
        np.testing.assert_array_equal(moved.predict_proba(queries * scale + offset), expected)


@both_models
def test_a_feature_beyond_the_256th_can_be_used(make):
    X, y = np.zeros((30, 300)), np.arange(30) % 2
    X[:, 299] = y
    assert (make().fit(X, y).predict(X) == y).all()


@both_models
def test_no_queries_give_no_answers(make):
    model = make().fit(*moons(20))
    assert model.predict(np.empty((0, 2))).shape == (0,)
    assert model.predict_proba(np.empty((0, 2))).shape == (0, 2)


@both_models
def test_numpy_integers_and_huge_limits_are_accepted(make):
    X, y = moons(300)
    small_types = make(max_depth=np.int8(100), min_samples_leaf=np.int8(70)).fit(X, y)
    plain = make(max_depth=10**30, min_samples_leaf=70).fit(X, y)
    np.testing.assert_array_equal(small_types.predict_proba(X), plain.predict_proba(X))
    assert len(set(make(min_samples_leaf=10**30).fit(X, y).predict(X))) == 1


@pytest.mark.parametrize(
    ("make", "name", "value"),
    [
        (DecisionTree, "criterion", "mse"),
        (DecisionTree, "max_depth", 0),
        (DecisionTree, "min_samples_leaf", 0.5),
        (RandomForest, "n_estimators", 0),
        (RandomForest, "max_features", 0),
        (RandomForest, "random_state", -1),
        *[(RandomForest, "max_samples", bad) for bad in (0, -0.5, np.nan, "all", True, 10**9, 1e308)],
    ],
)
def test_a_bad_argument_is_named(make, name, value):
    with pytest.raises(ValueError, match=name):
        make(**{name: value}).fit(*moons(20))


@both_models
def test_bad_data_is_refused(make):
    with pytest.raises(ValueError, match="not fitted"):
        make().predict([[0, 0]])
    with pytest.raises(ValueError, match="NaN"):
        make().fit([[0, np.nan]], [0])
    model = make().fit(np.eye(3), [0, 1, 2])
    with pytest.raises(ValueError, match="fitted on 3"):
        model.predict([[0, 0]])
    with pytest.raises(ValueError, match="two features"):
        model.predict_grid([0], [0])


def cancel(progress):
    raise Cancelled


@both_models
def test_cancelling_leaves_the_earlier_fit_intact(make):
    X, y = moons(100)
    model = make().fit(X, y)
    expected = model.predict(X)
    for work in (
        lambda: model.fit(*blobs(100)),
        lambda: model.predict(X),
        lambda: model.predict_grid(*grid_axes(X, 9)),
    ):
        with watching(cancel), pytest.raises(Cancelled):
            work()
    np.testing.assert_array_equal(model.predict(X), expected)


@both_models
def test_the_progress_of_a_fit_only_rises(make):
    reports = []
    with watching(reports.append):
        make().fit(*moons(6000))
    assert reports == sorted(reports)
    assert reports[0] == 0
    assert 0.9 < reports[-1] <= 1


def test_too_large_a_fit_is_refused_before_any_work_and_the_offer_fits():
    X, y = moons(100_000)
    with watching(cancel), pytest.raises(TooLargeError, match="5,000 trees on 100,000 points") as refusal:
        RandomForest(5000).fit(X, y)
    n = refusal.value.affordable_points
    with watching(cancel), pytest.raises(TooLargeError):
        RandomForest(5000).fit(X[: n + 1], y[: n + 1])
    with watching(cancel), pytest.raises(Cancelled):
        RandomForest(5000).fit(X[:n], y[:n])
    with watching(cancel), pytest.raises(Cancelled):
        RandomForest(5000, max_depth=5).fit(X, y)
    with watching(cancel), pytest.raises(TooLargeError, match="a tree on"):
        DecisionTree().fit(X, np.arange(len(X)))


def test_500_trees_on_100_000_points_of_32_classes_are_allowed():
    with watching(cancel), pytest.raises(Cancelled):
        RandomForest(500).fit(moons(100_000)[0], np.arange(100_000) % 32)


@pytest.mark.parametrize(("n", "n_features", "n_classes"), [(30_000, 2, 2), (8000, 2, 32), (5000, 40, 3)])
def test_the_memory_estimate_covers_random_labels(n, n_features, n_classes):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(n, n_features)), rng.integers(0, n_classes, n)
    tracemalloc.start()
    DecisionTree().fit(X, y)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (
        peak
        < memory.bytes_needed(n, n_features, n_classes, Rules("gini", None, 1, n_features)) - memory.PER_BATCH
    )
