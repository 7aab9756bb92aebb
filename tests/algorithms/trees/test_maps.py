import numpy as np
import pytest

from algorithms.trees import DecisionTree, RandomForest
from tests.algorithms.trees.reference import INPUTS, PLANE_INPUTS
from tests.samples import blobs, grid_axes, grid_points


def check_maps(tree, forest, xs, ys):
    pixels, shape = grid_points(xs, ys), (len(ys), len(xs))
    for model in (tree, forest):
        grid = model.predict_grid(xs, ys)
        assert grid.shape == shape
        np.testing.assert_array_equal(model.classes_[grid.ravel()], model.predict(pixels))
    np.testing.assert_array_equal(tree.tree_.leaf_grid(xs, ys), tree.tree_.apply(pixels).reshape(shape))
    shares = forest.predict_proba(pixels).T.reshape(len(forest.classes_), *shape)
    np.testing.assert_array_equal(forest.vote_grid(xs, ys) / forest.n_estimators, shares)


@pytest.mark.parametrize("name", PLANE_INPUTS)
def test_maps_equal_predictions_on_and_beside_every_threshold(name):
    X, y = INPUTS[name]
    tree, forest = DecisionTree().fit(X, y), RandomForest(6).fit(X, y)
    thresholds = np.concatenate(
        [nodes.threshold[nodes.feature >= 0] for nodes in (tree.tree_, forest.member(0))]
    )
    axis = np.concatenate([thresholds, np.nextafter(thresholds, np.inf), X[:20, 0]])
    check_maps(tree, forest, axis, axis[::-1])


@pytest.mark.parametrize(
    ("width", "height"), [(0, 0), (0, 3), (3, 0), (1, 1), (1, 70), (400, 1), (37, 53), (400, 9)]
)
@pytest.mark.parametrize("zoom", [1e-2, 1, -1, 1e2])
def test_maps_equal_predictions_for_any_shape_zoom_and_direction(width, height, zoom):
    X, y = blobs(200)
    xs, ys = np.linspace(-3, 3, width) * zoom, np.linspace(-3, 3, height) * zoom
    check_maps(DecisionTree().fit(X, y), RandomForest(8).fit(X, y), xs, ys)


@pytest.mark.parametrize(("n_classes", "itemsize"), [(32, 1), (128, 1), (129, 2)])
def test_maps_of_many_classes_use_a_small_type(n_classes, itemsize):
    X, y = np.random.default_rng(0).normal(size=(300, 2)), np.arange(300) % n_classes
    tree, forest = DecisionTree().fit(X, y), RandomForest(5).fit(X, y)
    check_maps(tree, forest, *grid_axes(X, 40))
    assert tree.predict_grid([0], [0]).itemsize == forest.predict_grid([0], [0]).itemsize == itemsize


def test_votes_do_not_overflow():
    forest = RandomForest(2**15).fit([[0, 0]], ["only"])
    assert forest.vote_grid([0], [0]).tolist() == [[[2**15]]]
