"""The textbook files against the books' answers and scikit-learn, and the fast classes against them."""

import inspect
import math
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import algorithms
from algorithms import textbook
from algorithms.neighbors import KDTree
from algorithms.trees import sampling
from tests.samples import blobs, grid_axes, grid_points, moons

DEMOS = {
    "ID3": "['B' 'A']",
    "Perceptron": "w = [1. 1.] b = -3.0",
    "SVM": "alpha = [0.25 0.   0.25] w = [0.5 0.5] b = -2.0",
    "DecisionTree": "['even' 'odd' 'odd' 'even']",
    "RandomForest": "['low' 'high']",
    "KNN": "['low'] [[0.33333333 0.66666667]]",
    "KDTree": "nearest: [2, 3] at 1.803",
}
HALVES = grid_points(*[np.arange(-1, 12) / 2] * 2)


def lattice(seed, n_classes=3, n=24):
    """Small whole numbers, as in an exercise: full of ties and repeated points."""
    rng = np.random.default_rng(seed)
    return rng.integers(0, 6, (n, 2)).astype(float), rng.permutation(n) % n_classes


def nested(tree, node=0):
    """A fast tree in the textbook's form."""
    if tree.feature[node] < 0:
        return tree.majority[node]
    children = nested(tree, tree.left[node]), nested(tree, tree.right[node])
    return tree.feature[node], tree.threshold[node], *children


@pytest.mark.parametrize("name", textbook.__all__)
def test_each_file_is_a_page_that_runs_anywhere(name, tmp_path):
    source = Path(inspect.getfile(getattr(textbook, name)))
    lines = source.read_text(encoding="utf-8").splitlines()
    assert len(lines) <= 90 and max(map(len, lines)) <= 80
    imported = {line.split()[1] for line in lines if line.startswith(("import ", "from "))}
    tree = {"algorithms.textbook.decision_tree"} if name in ("RandomForest", "ID3") else set()
    assert imported - sys.stdlib_module_names - {"numpy.typing"} == {"numpy", *tree}
    if tree:  # that one file is enough
        (tmp_path / "algorithms" / "textbook").mkdir(parents=True)
        (tmp_path / "algorithms" / "__init__.py").touch()
        shutil.copy(source.with_name("decision_tree.py"), tmp_path / "algorithms" / "textbook")
    copy = shutil.copy(source, tmp_path)
    assert subprocess.check_output([sys.executable, copy], cwd=tmp_path, text=True).strip() == DEMOS[name]
    fast = KDTree if name == "KDTree" else getattr(algorithms, name, algorithms.DecisionTree)
    assert f"algorithms/textbook/{source.name}" in inspect.getmodule(fast).__doc__


@pytest.mark.parametrize("name", algorithms.__all__)
def test_a_twins_arguments_defaults_and_labels_are_the_fast_classes(name):
    plain, fast = getattr(textbook, name), getattr(algorithms, name)
    assert vars(plain()).items() <= vars(fast()).items()  # the fast class may have more
    X, y = [[0, 0], [0, 1], [1, 0], [5, 5], [5, 6], [6, 5]], ["up"] * 3 + ["down"] * 3
    assert plain().fit(X, y).predict(X).tolist() == y
    assert plain().fit(X, [7] * 6).predict(X).tolist() == [7] * 6


@pytest.mark.parametrize("name", ["SVM", "Perceptron"])
def test_three_classes_are_refused(name):
    with pytest.raises(ValueError, match="two classes"):
        getattr(textbook, name)().fit(*lattice(0))


@pytest.mark.parametrize("settings", [{"kernel": "linear"}, {"kernel": "poly", "degree": 2}, {}], ids=str)
@pytest.mark.parametrize("C", [0.01, 1, 10])
@pytest.mark.parametrize("sample", [moons(40), moons(41, seed=1), lattice(0, 2), lattice(1, 2, n=9)])
def test_smo_reaches_the_fast_solvers_optimum(sample, C, settings):
    plain, fast = textbook.SVM(C=C, **settings).fit(*sample), algorithms.SVM(C=C, **settings).fit(*sample)
    queries = grid_points(*grid_axes(sample[0], 8))
    assert plain.converged_
    assert plain.decision_function(queries) == pytest.approx(fast.decision_function(queries), abs=1e-6)


def test_smo_finds_scikit_learns_multipliers():
    X, y = moons(60)
    ours, theirs = textbook.SVM(gamma=0.7).fit(X, y), SVC(gamma=0.7, tol=1e-9).fit(X, y)
    assert ours.alpha_.nonzero()[0].tolist() == sorted(theirs.support_)
    assert (ours.alpha_ * ours.y)[theirs.support_] == pytest.approx(theirs.dual_coef_[0], abs=1e-4)


def test_smo_says_when_there_is_no_hard_margin():
    assert not textbook.SVM("linear", math.inf).fit([[0], [1], [2]], [0, 1, 0]).converged_


@pytest.mark.parametrize("criterion", ["gini", "error"])
@pytest.mark.parametrize("limits", [{}, {"max_depth": 2}, {"min_samples_leaf": 3}], ids=str)
def test_the_fast_tree_is_the_textbook_tree_ties_included(criterion, limits):
    for seed in range(10):
        plain = textbook.DecisionTree(criterion, **limits).fit(*lattice(seed))
        fast = algorithms.DecisionTree(criterion, **limits).fit(*lattice(seed))
        assert nested(fast.tree_) == plain.root_
        assert fast.predict(HALVES).tolist() == plain.predict(HALVES).tolist()


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_the_tree_is_scikit_learns_where_nodes_are_too_large_to_tie(criterion):
    (X, y), settings = blobs(300), {"criterion": criterion, "max_depth": 2, "min_samples_leaf": 20}
    theirs = DecisionTreeClassifier(**settings, random_state=0).fit(X, y)
    assert textbook.DecisionTree(**settings).fit(X, y).predict(X).tolist() == theirs.predict(X).tolist()


def roots(forest):
    return [tree.root_ for tree in forest.trees_]


def replaying(forest):
    """A generator that hands out a fast forest's draws, in the order that the textbook asks for them."""

    def feature_draws(tree, node, key):
        if np.count_nonzero(tree.counts[node]) > 1 and tree.depth[node] != forest.max_depth:
            yield sampling.shuffled_features(key, tree.n_features)[0]
        if tree.feature[node] >= 0:
            yield from feature_draws(tree, tree.left[node], sampling.child_keys(key)[:1])
            yield from feature_draws(tree, tree.right[node], sampling.child_keys(key)[1:])

    keys = sampling.tree_keys(forest.random_state, forest.n_estimators)
    samples = (forest.bootstrap_counts(t) for t in range(len(keys)))
    orders = (order for t in range(len(keys)) for order in feature_draws(forest.member(t), 0, keys[[t]]))

    def choice(n, size, replace):
        rows = np.arange(n).repeat(next(samples))
        assert replace and len(rows) == size
        return rows

    return SimpleNamespace(choice=choice, permutation=lambda features: next(orders))


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"criterion": "error", "max_features": 2, "max_samples": 0.7},
        {"criterion": "entropy", "max_depth": 2},
        {"min_samples_leaf": 3, "max_samples": 40},
    ],
    ids=str,
)
@pytest.mark.parametrize("seed", range(3))
def test_the_fast_forest_is_the_textbook_forest_given_the_same_draws(seed, settings, monkeypatch):
    X, y = lattice(seed)
    fast = algorithms.RandomForest(6, **settings).fit(X, y)
    monkeypatch.setattr(np.random, "default_rng", lambda seed: replaying(fast))
    plain = textbook.RandomForest(6, **settings).fit(X, y)
    assert [nested(fast.member(t)) for t in range(6)] == roots(plain)
    assert fast.predict(HALVES).tolist() == plain.predict(HALVES).tolist()


def test_the_forests_seed_decides_its_trees():
    first, again, other = (textbook.RandomForest(3, random_state=s).fit(*moons(20)) for s in (0, 0, 1))
    assert roots(first) == roots(again) != roots(other)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "minkowski"])
def test_knn_is_the_fast_one_on_ties_and_scikit_learns_elsewhere(metric, weights):
    settings = {"metric": metric, "p": 3, "weights": weights}
    for k in 1, 4, 99:
        plain, fast = (module.KNN(k, **settings).fit(*lattice(k)) for module in (textbook, algorithms))
        assert plain.predict_proba(HALVES) == pytest.approx(fast.predict_proba(HALVES))
        assert plain.predict(HALVES).tolist() == fast.predict(HALVES).tolist()
    plain, theirs = (kind(**settings).fit(*blobs(50)) for kind in (textbook.KNN, KNeighborsClassifier))
    queries = blobs(50, seed=1)[0]
    assert plain.predict_proba(queries) == pytest.approx(theirs.predict_proba(queries))


def test_li_hangs_kd_tree():
    points = [(2, 3), (5, 4), (9, 6), (4, 7), (8, 1), (7, 2)]

    def drawn(node):
        return node and (points[node.row], "xy"[node.axis], drawn(node.left), drawn(node.right))

    assert drawn(textbook.KDTree(points).root) == (
        (7, 2), "x",
        ((5, 4), "y", ((2, 3), "x", None, None), ((4, 7), "x", None, None)),
        ((9, 6), "y", ((8, 1), "x", None, None), None),
    )  # fmt: skip


@pytest.mark.parametrize("p", [1, 2, 3, math.inf])
@pytest.mark.parametrize("k", [1, 4, 99])
def test_both_kd_trees_find_the_same_points_ties_included(k, p):
    X = lattice(k)[0]
    plain, fast = textbook.KDTree(X).query(HALVES, k, p), KDTree(X, 2).query(HALVES, k, p)
    assert plain[0] == pytest.approx(fast[0])
    assert plain[1].tolist() == fast[1].tolist()


def test_the_kd_tree_measures_few_points(monkeypatch):
    tree, lengths, norm = textbook.KDTree(moons(2000)[0]), [], np.linalg.norm
    monkeypatch.setattr(np.linalg, "norm", lambda gaps, ord: lengths.append(len(gaps)) or norm(gaps, ord))
    tree.query([[0.5, 0.25]])
    assert 10 <= lengths.count(2) < 60
