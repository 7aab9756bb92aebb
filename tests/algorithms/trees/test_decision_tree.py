import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from algorithms.trees import DecisionTree
from algorithms.trees.impurity import IMPURITIES
from tests.algorithms.trees.reference import INPUTS, check_tree, same_tree, walk
from tests.samples import blobs, grid_axes, grid_points, moons


@pytest.mark.parametrize("name", INPUTS)
@pytest.mark.parametrize("criterion", IMPURITIES)
@pytest.mark.parametrize(
    "limits", [{}, {"min_samples_leaf": 4}, {"max_depth": 2, "min_samples_leaf": 2}], ids=str
)
def test_every_split_is_optimal(name, criterion, limits):
    X, y = INPUTS[name]
    model = DecisionTree(criterion, **limits).fit(X, y)
    check_tree(model.tree_, X, y, np.ones(len(y), dtype=int), model)


@pytest.mark.parametrize("sample", [moons, blobs])
@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_matches_scikit_learn_where_nodes_are_too_large_to_tie(sample, criterion):
    X, y = sample(2000)
    settings = {"criterion": criterion, "max_depth": 3, "min_samples_leaf": 30}
    queries = grid_points(*grid_axes(X, 40))
    theirs = DecisionTreeClassifier(**settings, random_state=0).fit(X, y)
    assert DecisionTree(**settings).fit(X, y).predict_proba(queries) == pytest.approx(
        theirs.predict_proba(queries)
    )


@pytest.mark.parametrize("criterion", IMPURITIES)
def test_order_of_points_names_of_classes_and_duplication_change_no_test(criterion):
    X, y = blobs(300)
    tree = DecisionTree(criterion).fit(X, y).tree_
    order = np.random.default_rng(0).permutation(len(y))
    assert same_tree(tree, DecisionTree(criterion).fit(X[order], y[order]).tree_)
    renamed = DecisionTree(criterion).fit(X, np.array(["d", "a", "c", "b"])[y]).tree_
    np.testing.assert_array_equal(renamed.threshold, tree.threshold)
    if criterion != "entropy":  # whose ties are decided by the rounding of logarithms
        doubled = DecisionTree(criterion).fit(np.tile(X, (2, 1)), np.tile(y, 2)).tree_
        np.testing.assert_array_equal(doubled.threshold, tree.threshold)


def test_a_tree_deeper_than_the_recursion_limit():
    X, y = np.column_stack([np.arange(1200.0), np.zeros(1200)]), np.arange(1200) % 2
    model = DecisionTree().fit(X, y)
    assert model.tree_.depth.max() == 1199
    assert (model.predict(X) == y).all()
    assert (model.predict_grid(X[:, 0], [0])[0] == y).all()
    assert len(model.tree_.path(X[-1])) == 1200
    assert model.tree_.boxes()[-1, 0].tolist() == [1198.5, np.inf]


def test_splits_that_gain_nothing_are_still_made():
    # In a parity problem only the last test on each path gains anything.
    X = (np.arange(2**10)[:, None] >> np.arange(10) & 1).astype(float)
    y = X.sum(axis=1) % 2
    model = DecisionTree().fit(X, y)
    assert len(model.tree_.feature) == 2**11 - 1
    assert (model.predict(X) == y).all()


def test_error_ties_do_not_make_a_chain():
    assert DecisionTree("error").fit(*moons(2000)).tree_.depth.max() < 60


def test_a_tied_leaf_predicts_its_first_class():
    model = DecisionTree().fit(np.zeros((5, 2)), ["c", "b", "c", "b", "a"])
    assert model.predict([[9, 9]]).tolist() == ["b"]
    assert model.predict_proba([[9, 9]]).tolist() == [[0.2, 0.4, 0.4]]


class TestNodes:
    X, y = blobs(150)
    queries = np.random.default_rng(0).normal(0, 2, (200, 2))

    @pytest.fixture
    def tree(self):
        return DecisionTree().fit(self.X, self.y).tree_

    def test_nodes_are_breadth_first(self, tree):
        assert (np.diff(tree.depth) >= 0).all()
        assert (np.diff(tree.parent) >= 0).all()
        assert (tree.parent < np.arange(len(tree.parent))).all()

    def test_a_point_is_in_exactly_the_boxes_on_its_path(self, tree):
        low, high = tree.boxes().transpose(2, 0, 1)
        on_thresholds = tree.threshold[tree.feature >= 0].repeat(2).reshape(-1, 2)
        queries = np.vstack([self.queries, on_thresholds])
        for x, leaf in zip(queries, tree.apply(queries), strict=True):
            assert tree.path(x).tolist() == np.flatnonzero(((low < x) & (x <= high)).all(axis=1)).tolist()
            assert tree.path(x)[-1] == leaf == walk(tree, x)

    def test_truncation_stops_each_path_at_the_first_split_not_yet_made(self, tree):
        splits = np.flatnonzero(tree.feature >= 0)
        for n_splits in (0, 1, 2, 7, len(splits), len(splits) + 5):
            partial = tree.truncated(n_splits)
            assert np.flatnonzero(partial.feature >= 0).tolist() == splits[:n_splits].tolist()
            stops = [
                next(node for node in tree.path(x) if node not in splits[:n_splits]) for x in self.queries
            ]
            assert partial.apply(self.queries).tolist() == stops

    def test_truncation_at_a_level_is_the_depth_limited_tree(self, tree):
        n_splits = np.count_nonzero((tree.feature >= 0) & (tree.depth < 3))
        assert same_tree(tree.truncated(n_splits), DecisionTree(max_depth=3).fit(self.X, self.y).tree_)
