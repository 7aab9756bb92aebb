from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from algorithms.control import Cancelled, watching
from algorithms.errors import TooLargeError
from algorithms.neighbors import KNN
from tests.algorithms.neighbors.reference import EXPONENTS, LAYOUTS, brute_neighbors, layout
from tests.samples import CASES, blobs, moons, public_file


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if name.startswith("knn")])
def test_known_faults(name):
    case = CASES[name]
    assert KNN(**case["params"]).fit(case["X"], case["y"]).predict(case["queries"]).tolist() == case["labels"]


def test_reproduces_figure_13_4_of_the_elements_of_statistical_learning():
    train = np.loadtxt(public_file("esl_mixture_train.csv"), delimiter=",", skiprows=1)
    x, y, prob, marginal = np.loadtxt(public_file("esl_mixture_lattice.csv"), delimiter=",", skiprows=1).T
    model = KNN(7).fit(train[:, :2], train[:, 2].astype(int))
    test_error = marginal @ np.where(model.predict(np.column_stack([x, y])) == 1, 1 - prob, prob)
    assert np.mean(model.predict(train[:, :2]) != train[:, 2]) == 0.145
    assert round(test_error, 3) == 0.225


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "minkowski"])
def test_matches_scikit_learn(metric, weights):
    X, y = blobs(300)
    queries = np.vstack([X[:20], blobs(200, seed=1)[0]])
    settings = {"n_neighbors": 6, "metric": metric, "p": 3, "weights": weights}
    ours, theirs = KNN(**settings).fit(X, y), KNeighborsClassifier(**settings).fit(X, y)
    np.testing.assert_allclose(ours.kneighbors(queries), theirs.kneighbors(queries), atol=1e-12)
    np.testing.assert_allclose(ours.predict_proba(queries), theirs.predict_proba(queries), atol=1e-12)
    np.testing.assert_array_equal(ours.predict(queries), theirs.predict(queries))


@pytest.mark.parametrize("p", [1, 2, 3, np.inf])
@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1, 1.7e9), (2.0**-40, 1), (2.0**-60, 0)])
def test_neighbours_match_exact_fractions(p, unit, offset):
    X = np.random.default_rng(0).integers(-4, 5, size=(60, 3)) * unit + offset

    def power(a, b):
        gaps = [abs(Fraction(u) - Fraction(v)) for u, v in zip(a, b, strict=True)]
        return max(gaps) if p == np.inf else sum(gap**p for gap in gaps)

    expected = [sorted(range(len(X)), key=lambda i: (power(query, X[i]), i))[:9] for query in X[:8]]
    assert KNN(9, "minkowski", p).fit(X, np.zeros(60)).kneighbors(X[:8])[1].tolist() == expected


@pytest.mark.parametrize("p", EXPONENTS[:4])
@pytest.mark.parametrize("name", LAYOUTS)
def test_every_search_equals_brute_force(name, p):
    rng = np.random.default_rng(1)
    X = layout(name, 1200, rng)
    queries = np.vstack([X[:110], np.round(2 * rng.normal(size=(110, 2)), 1)])
    expected = np.array(brute_neighbors(X, queries, 5, p))
    model = KNN(5, "minkowski", p).fit(X, np.zeros(len(X)))
    for count in 3, 150, 220:  # plain brute force, the Euclidean screen, the tree
        np.testing.assert_array_equal(model.kneighbors(queries[:count]), expected[:, :count])


@pytest.mark.parametrize("d", [8, 60, 502])
@pytest.mark.parametrize(
    "spoil",
    [
        lambda X: X,
        lambda X: X + 1.7e9,
        lambda X: X * 1e-220,
        lambda X: X * 1e90,
        lambda X: np.sign(X),
        lambda X: X[np.arange(len(X)) % 50],
        lambda X: np.vstack([X[1:], np.full_like(X[:1], 1e30)]),
        lambda X: X * 1e-6 + X[np.arange(len(X)) % 9],
    ],
    ids=["plain", "offset", "tiny", "huge", "ties", "duplicates", "outlier", "tight clusters"],
)
def test_many_features_equal_brute_force(spoil, d):
    X = spoil(np.random.default_rng(2).normal(size=(400, d)))
    model = KNN(7).fit(X, np.zeros(len(X)))
    for queries in X[:90], np.vstack([X[:90], np.full(d, 1e99)]):
        np.testing.assert_array_equal(model.kneighbors(queries), brute_neighbors(X, queries, 7, 2))


def test_tie_rules():
    X, y = [[1, 0], [-1, 0]], ["b", "a"]
    assert KNN(1).fit(X, y).predict([[0, 5]]).tolist() == ["b"]  # the earlier point
    assert KNN(2).fit(X, y).predict([[9, 0]]).tolist() == ["a"]  # the first class


def test_exact_matches_take_a_weighted_vote():
    X, y = [[0], [0], [1e-9], [2]], ["a", "b", "c", "c"]
    model = KNN(4, weights="distance").fit(X, y)
    assert model.predict_proba([[0]]).tolist() == [[0.5, 0.5, 0]]
    assert model.vote_weights([[0, 0, 4], [0.5, 1, 4]]).tolist() == [[1, 1, 0], [2, 1, 0.25]]
    assert KNN().fit(X, y).vote_weights([0, 4]).tolist() == [1, 1]


def test_fitted_attributes():
    model = KNN(9, "chebyshev", p=3).fit([[0, 0], [1, 1]], [70, -3])
    assert (model.n_neighbors, model.k_, model.p, model.p_) == (9, 2, 3, np.inf)
    assert model.classes_.tolist() == [-3, 70]
    assert model.predict(np.empty((0, 2))).shape == (0,)
    assert KNN().fit([[0, 0]], ["only"]).predict([[5, 5]]).tolist() == ["only"]


def test_renaming_classes_or_doubling_points_changes_nothing():
    (X, y), queries = moons(200), moons(300, seed=1)[0]
    names = np.array(["zebra", "<b>"])
    expected = KNN(5).fit(X, y).predict(queries)
    np.testing.assert_array_equal(KNN(5).fit(X, names[y]).predict(queries), names[expected])
    np.testing.assert_array_equal(KNN(10).fit(np.vstack([X, X]), np.tile(y, 2)).predict(queries), expected)


def test_a_refit_forgets_the_old_tree_and_the_model_owns_its_points():
    X, y = moons(50)
    model = KNN(1).fit(X + 9, y)
    old_tree = model.tree_
    points = X.copy()
    model.fit(points, y)
    points[:] = 0
    assert model.tree_ is not old_tree
    assert model.tree_.query(X)[1].ravel().tolist() == list(range(50))


def test_threads_may_share_a_model():
    X, y = moons(3000)
    model = KNN().fit(X, y)
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(model.predict, [X] * 4))
    np.testing.assert_array_equal(answers, [KNN().fit(X, y).predict(X)] * 4)


@pytest.mark.parametrize(("d", "metric"), [(2, "euclidean"), (30, "euclidean"), (30, "manhattan")])
def test_a_cancelled_prediction_leaves_the_model_usable(d, metric):
    X = np.random.default_rng(3).normal(size=(3000, d))
    model, calls = KNN(1, metric).fit(X, np.arange(3000)), []

    def cancel_soon(progress):
        calls.append(progress)
        if len(calls) == 3:
            raise Cancelled

    with watching(cancel_soon), pytest.raises(Cancelled):
        model.predict(X)
    assert model.predict(X[:250]).tolist() == list(range(250))


def test_a_fit_past_the_memory_limit_is_refused():
    with pytest.raises(TooLargeError, match="2,000 features") as refusal:
        KNN().fit(np.broadcast_to(0.0, (100_000, 2000)), np.zeros(100_000))
    assert 0 < refusal.value.affordable_points < 100_000


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: KNN(0).fit([[0]], [0]), "n_neighbors"),
        (lambda: KNN(metric="cosine").fit([[0]], [0]), "metric"),
        (lambda: KNN(metric="minkowski", p=0.5).fit([[0]], [0]), "p must be at least 1"),
        (lambda: KNN(weights="rank").fit([[0]], [0]), "weights"),
        (lambda: KNN().fit([[np.nan]], [0]), "NaN"),
        (lambda: KNN().predict([[0]]), "not fitted"),
        (lambda: KNN().vote_grid([0], [0]), "not fitted"),
        (lambda: KNN().fit([[0]], [0]).predict([[0, 0]]), "2 features"),
        (lambda: KNN().fit([[0]], [0]).predict_grid([0], [0]), "two features"),
        (lambda: KNN().fit(np.eye(300, 2), np.arange(300)).predict_grid([0], [0]), "at most 256 classes"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()
