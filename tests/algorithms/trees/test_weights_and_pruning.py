"""Class weights, importances, pruning and the gain ratio, each against an independent reference."""

from itertools import pairwise

import numpy as np
import pytest
import sklearn
from pytest import approx
from scipy.stats import chisquare, entropy
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.fixes import parse_version

from algorithms.trees import DecisionTree, RandomForest
from algorithms.trees.impurity import CRITERIA, impurity
from tests.algorithms.trees.reference import INPUTS, same_tree
from tests.samples import grid_axes, grid_points

WEIGHTS = [None, "balanced", {0: 0.3, 1: 7.1}]


def unequal(seed=0, n=600, shares=(0.8, 0.15, 0.05), d=5, noise=0.1):
    X, y = make_classification(
        n, d, n_informative=min(d, 3), n_redundant=0, n_classes=len(shares), n_clusters_per_class=1,
        weights=list(shares), flip_y=noise, class_sep=0.7, random_state=seed,
    )  # fmt: skip
    return X.astype(np.float32).astype(float), y  # scikit-learn's trees work in float32


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("class_weight", WEIGHTS, ids=str)
@pytest.mark.parametrize("limit", [{"min_samples_leaf": 25}, {"min_weight_fraction_leaf": 0.08}], ids=str)
def test_the_tree_its_importances_and_its_path_are_scikit_learns(seed, criterion, class_weight, limit):
    X, y = unequal(seed, noise=0.5)  # nearly pure nodes have equally good splits
    settings = {"criterion": criterion, "class_weight": class_weight, "max_depth": 4, **limit}
    path = DecisionTree(**settings).fit(X, y).pruning_path()
    expected = DecisionTreeClassifier(**settings, random_state=0).cost_complexity_pruning_path(X, y)
    assert path.ccp_alphas == approx(expected.ccp_alphas)
    assert path.impurities == approx(expected.impurities)
    for step, alpha in enumerate(expected.ccp_alphas):
        ours = DecisionTree(**settings, ccp_alpha=alpha).fit(X, y)
        theirs = DecisionTreeClassifier(**settings, ccp_alpha=alpha, random_state=0).fit(X, y)
        assert np.count_nonzero(ours.tree_.feature < 0) == theirs.get_n_leaves() == path.n_leaves[step]
        assert ours.predict_proba(X) == approx(theirs.predict_proba(X))
        assert ours.feature_importances_ == approx(theirs.feature_importances_)


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("name", INPUTS)
def test_pruning_leaves_the_cheapest_subtree(name, criterion):
    X, y = INPUTS[name]
    model = DecisionTree(criterion, class_weight="balanced").fit(X, y)
    full, path = model.tree_, model.pruning_path()
    assert (np.diff(path.ccp_alphas) >= 0).all() and path.n_leaves[-1] == 1

    def leaf_costs(tree, alpha):
        counts = tree.counts / np.bincount(y)
        return impurity(counts, criterion) * counts.sum(axis=1) / counts[0].sum() + alpha

    for alpha in (1e-6, 0.01, 0.03, 0.1, 9):
        least = leaf_costs(full, alpha)
        for node in np.flatnonzero(full.feature >= 0)[::-1]:
            least[node] = min(least[node], least[full.left[node]] + least[full.right[node]])
        pruned = DecisionTree(criterion, class_weight="balanced", ccp_alpha=alpha).fit(X, y)
        assert leaf_costs(pruned.tree_, alpha)[pruned.tree_.feature < 0].sum() == approx(least[0])
        assert np.array_equal(pruned.tree_.counts, full.counts[pruned.kept_nodes_])


def test_each_step_of_the_path_names_the_split_that_becomes_a_leaf():
    X, y = unequal(noise=0.5)
    path = DecisionTree(max_depth=4, min_samples_leaf=25).fit(X, y).pruning_path()
    fits = [DecisionTree("gini", 4, 25, ccp_alpha=alpha).fit(X, y) for alpha in path.ccp_alphas]
    leaves = [set(fit.kept_nodes_[fit.tree_.feature < 0].tolist()) for fit in fits]
    assert len(leaves) > 5
    assert [after - before for before, after in pairwise(leaves)] == [{node} for node in path.nodes[1:]]


def test_a_split_that_gains_nothing_has_no_importance_and_goes_at_any_price():
    X, y = np.repeat([[0.0], [1.0]], [3, 21], axis=0), np.arange(24) % 3 == 0
    stump = DecisionTree("entropy", class_weight={True: 0.7}).fit(X, y)
    assert len(stump.tree_.feature) == 3 and stump.feature_importances_.tolist() == [0]
    assert len(DecisionTree("entropy", ccp_alpha=1e-300).fit(X, y).tree_.feature) == 1
    assert RandomForest(3).fit(X, [1] * 24).feature_importances_.tolist() == [0]


@pytest.mark.parametrize("n_rare", range(1, 30))
def test_balanced_classes_tie_at_the_root_and_the_first_wins(n_rare):
    model = DecisionTree(class_weight="balanced").fit(np.zeros((100, 1)), np.arange(100) < n_rare)
    assert model.predict_proba([[0]]).tolist() == [[0.5, 0.5]] and not model.predict([[0]])[0]


@pytest.mark.parametrize("criterion", CRITERIA)
def test_a_whole_weight_is_that_many_copies(criterion):
    X, y = unequal(d=2)
    copies = np.arange(len(y)).repeat(np.array([1, 4, 9])[y])
    weighted = DecisionTree(criterion, 3, class_weight={1: 4, 2: 9}).fit(X, y)
    copied = DecisionTree(criterion, 3).fit(X[copies], y[copies])
    assert np.array_equal(weighted.tree_.weighted_counts, copied.tree_.counts)
    axes = grid_axes(X, 20)
    assert np.array_equal(weighted.predict_grid(*axes).ravel(), weighted.predict(grid_points(*axes)))
    assert np.array_equal(weighted.predict(X), copied.predict(X))


def c45_offers(X, y, weights, leaf):
    """{feature: (gain, gain ratio)} at each feature's best threshold, for those of at least average gain."""
    offers = {}
    for j, values in enumerate(X.T):
        cuts = []
        for value in np.unique(values)[:-1]:
            sides = values <= value, values > value
            if min(side.sum() for side in sides) >= leaf:
                sizes = np.array([weights[side].sum() for side in sides])
                after = [entropy(np.bincount(y[side], weights[side]), base=2) for side in sides]
                gain = entropy(np.bincount(y, weights), base=2) - sizes @ after / sizes.sum()
                cuts.append((gain, gain / entropy(sizes, base=2)))
        if cuts:
            offers[j] = max(cuts, key=lambda cut: round(cut[0], 10))
    average = np.mean([gain for gain, _ in offers.values()])
    return {j: offer for j, offer in offers.items() if offer[0] >= average - 1e-10}


@pytest.mark.parametrize(("leaf", "weights"), [(1, [1, 1, 1]), (4, [1, 1, 1]), (2, [0.3, 1.7, 5.3])])
def test_the_gain_ratio_follows_its_rule_at_every_node(leaf, weights):
    rng = np.random.default_rng(leaf)
    X, y = rng.integers(0, [1, 2, 3, 6, 9, 9], (90, 6)), rng.integers(0, 3, 90)
    tree = DecisionTree("gain_ratio", 5, leaf, dict(enumerate(weights))).fit(X, y).tree_
    boxes, unlike_entropy = tree.boxes(), 0
    for node in np.flatnonzero(tree.feature >= 0):
        inside = ((boxes[node, :, 0] < X) & (boxes[node, :, 1] >= X)).all(axis=1)
        offers = c45_offers(X[inside], y[inside], np.array(weights)[y[inside]], leaf)
        chosen = max(offers, key=lambda j: round(offers[j][1], 10))
        assert tree.feature[node] == chosen
        share = tree.weighted_counts[node].sum() / tree.weighted_counts[0].sum()
        assert tree.impurity_decreases("gain_ratio")[node] == approx(share * offers[chosen][0])
        unlike_entropy += offers[chosen] != max(offers.values())
    assert unlike_entropy


@pytest.mark.parametrize("name", INPUTS)
def test_a_full_tree_by_gain_ratio_fits_all_that_can_be_fitted(name):
    X, y = INPUTS[name]
    assert DecisionTree("gain_ratio").fit(X, y).score(X, y) == DecisionTree().fit(X, y).score(X, y)
    by_ratio, by_gain = (RandomForest(3, name).fit(X, y) for name in ("gain_ratio", "entropy"))
    assert same_tree(by_ratio.member(2), by_gain.member(2))  # one feature at a node leaves no choice


@pytest.mark.parametrize("class_weight", WEIGHTS, ids=str)
def test_a_forests_importances_are_scikit_learns_on_the_same_samples(class_weight):
    X, y = unequal()
    forest = RandomForest(5, max_depth=2, min_samples_leaf=25, max_features=5, class_weight=class_weight)
    forest.fit(X, y)
    tree = DecisionTreeClassifier(max_depth=2, min_samples_leaf=25, random_state=0)
    each = [tree.fit(X, y, sample_weight=forest.bootstrap_counts(t)).feature_importances_ for t in range(5)]
    assert forest.feature_importances_ == approx(np.mean(each, axis=0))


def test_a_forest_draws_each_point_in_proportion_to_its_weight():
    X, y = unequal(n=60)
    forest = RandomForest(200, max_depth=1, class_weight={0: 0.5, 2: 6}).fit(X, y)
    drawn, weights = sum(map(forest.bootstrap_counts, range(200))), np.array([0.5, 1, 6])[y]
    assert chisquare(drawn, weights / weights.sum() * 200 * 60).pvalue > 0.01


@pytest.mark.skipif(parse_version(sklearn.__version__).release < (1, 9), reason="it may not draw by weight")
def test_a_balanced_forests_trees_vote_as_scikit_learns_do():
    X, y = unequal(n=300, shares=(0.97, 0.03))
    settings = {"n_estimators": 400, "max_depth": 3, "max_features": 2, "random_state": 0}
    theirs = RandomForestClassifier(**settings, class_weight="balanced").fit(X, y)
    votes = np.mean([tree.predict(X) for tree in theirs.estimators_], axis=0)
    balanced, plain = (RandomForest(**settings, class_weight=w).fit(X, y) for w in ("balanced", None))
    assert np.abs(balanced.predict_proba(X)[:, 1] - votes).mean() < 0.04
    assert np.abs(plain.predict_proba(X)[:, 1] - votes).mean() > 0.2


def test_a_weighted_forests_warm_start_is_a_fresh_fit():
    X, y = unequal(n=80)
    moved, relabelled = X.copy(), y.copy()
    moved[y.argmin()] += 1
    relabelled[y.argmin()] = 1
    for earlier in (RandomForest(8, class_weight=weight).fit(X, y) for weight in WEIGHTS):
        for weight in WEIGHTS:
            for data in ((X, y), (moved, y), (X, relabelled)):
                warm = RandomForest(8, class_weight=weight).fit(*data, warm_start=earlier)
                fresh = RandomForest(8, class_weight=weight).fit(*data)
                assert all(same_tree(warm.member(t), fresh.member(t)) for t in range(8))


def test_a_new_point_changes_few_weighted_draws():
    X, y = unequal(n=200)
    before, after = (RandomForest(20, class_weight="balanced").fit(X[:n], y[:n]) for n in (199, 200))
    changed = [np.abs(after.bootstrap_counts(t)[:199] - before.bootstrap_counts(t)).sum() for t in range(20)]
    assert np.mean(changed) < 10


@pytest.mark.parametrize("model", [DecisionTree, RandomForest])
@pytest.mark.parametrize(
    ("class_weight", "cause"),
    [
        ("even", 'None, "balanced" or'),
        ([1, 2], 'None, "balanced" or'),
        ({"il": 2}, "names 'il'"),
        ({"ill": 0}, "at least"),
        ({"ill": 1e10}, "at most"),
        ({"ill": np.nan}, "a number"),
    ],
)
def test_bad_weights_are_named(model, class_weight, cause):
    with pytest.raises(ValueError, match=cause):
        model(class_weight=class_weight).fit([[0], [1]], ["ill", "well"])


def test_a_fold_may_lack_a_weighted_class():
    model = DecisionTree(class_weight={"a": 1, "b": 3, "c": 2}).fit([[0], [0]], ["a", "b"])
    assert model.predict_proba([[0]]).tolist() == [[0.25, 0.75]]
