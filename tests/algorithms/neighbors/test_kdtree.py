import numpy as np
import pytest

from algorithms.neighbors import KDTree, kdtree_arrays
from tests.algorithms.neighbors.reference import EXPONENTS, LAYOUTS, brute_neighbors, layout


@pytest.mark.parametrize("p", EXPONENTS)
@pytest.mark.parametrize("name", LAYOUTS)
def test_query_and_trace_equal_brute_force(name, p):
    rng = np.random.default_rng(0)
    for n, k, leaf_size in [(1, 1, 1), (3, 7, 1), (37, 4, 1), (300, 5, 16), (300, 120, 5)]:
        X = layout(name, n, rng)
        queries = np.vstack([X[:10], np.round(3 * rng.normal(size=(20, 2))), 100 * rng.normal(size=(5, 2))])
        tree, expected = KDTree(X, leaf_size), brute_neighbors(X, queries, k, p)
        np.testing.assert_array_equal(tree.query(queries, k, p), expected)
        for row in 0, 12:
            np.testing.assert_array_equal(tree.trace(queries[row], k, p).neighbors, expected[1][row])


@pytest.mark.parametrize("p", [1, 2, 3])
@pytest.mark.parametrize("d", [1, 5, 40])
def test_any_number_of_features_in_a_small_workspace(d, p, monkeypatch):
    monkeypatch.setattr(kdtree_arrays, "WORKSPACE", 600)
    X = np.random.default_rng(1).normal(size=(400, d)).round(1)
    np.testing.assert_array_equal(KDTree(X, 4).query(X[:40], 6, p), brute_neighbors(X, X[:40], 6, p))


def test_cells_split_the_widest_feature_at_its_median():
    X = np.random.default_rng(2).normal(size=(101, 2)) * [1, 2]
    cells = KDTree(X, leaf_size=4).cells()
    inside = ((cells.boxes[:, None, :, 0] < X) & (cells.boxes[:, None, :, 1] > X)).all(axis=2)
    leaves = cells.feature < 0
    assert np.isinf(cells.boxes[0]).all()
    assert (inside[leaves].sum(axis=0) == 1).all()
    assert set(inside[leaves].sum(axis=1)) == {3, 4}
    for node in np.flatnonzero(~leaves):
        members = X[inside[node]]
        assert cells.feature[node] == np.ptp(members, axis=0).argmax()
        assert (members[:, cells.feature[node]] < cells.threshold[node]).sum() == inside[2 * node + 1].sum()
        assert abs(2 * inside[2 * node + 1].sum() - len(members)) <= 1
        assert cells.depth[2 * node + 1] == cells.depth[2 * node + 2] == cells.depth[node] + 1


def test_trace_opens_its_own_leaf_first_and_every_leaf_in_reach():
    X, x = np.random.default_rng(3).normal(size=(1000, 2)), np.array([0.3, -0.2])
    tree = KDTree(X, leaf_size=4)
    cells, trace = tree.cells(), tree.trace(x, 5)
    low, high = cells.boxes[..., 0], cells.boxes[..., 1]
    to_cell = np.linalg.norm(np.clip(x, low, high) - x, axis=1)
    radius = np.linalg.norm(X[trace.neighbors[-1]] - x)
    assert to_cell[trace.visited[0]] == 0
    assert set(np.flatnonzero((cells.feature < 0) & (to_cell <= radius))) <= set(trace.visited)
    in_visited = ((low[trace.visited, None] < X) & (high[trace.visited, None] > X)).all(axis=2).any(axis=0)
    assert sorted(trace.measured) == list(np.flatnonzero(in_visited))
    assert len(trace.measured) < 50


def test_many_features_defeat_the_tree():
    X = np.random.default_rng(4).normal(size=(501, 30))
    assert len(KDTree(X[1:], leaf_size=4).trace(X[0], 5).measured) > 450


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: KDTree(np.empty((0, 2))), "no points"),
        (lambda: KDTree([[0, 0]], leaf_size=0), "leaf_size"),
        (lambda: KDTree([[0, 0]]).query([[0, 0]], k=0), "k must"),
        (lambda: KDTree([[0, 0]]).query([[0, 0]], p=0), "p must"),
        (lambda: KDTree([[0, 0]]).query([[0, 0, 0]]), "3 features"),
        (lambda: KDTree([[0, 0]]).trace([[0, 0]]), "one point"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()
