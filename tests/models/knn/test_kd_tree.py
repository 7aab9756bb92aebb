import numpy as np
import pytest

from playground.core.geometry import Box
from playground.core.marks import Lines
from playground.models.knn.kd_tree import KD_TREE
from tests.explain.quality.asking import final, fitted, labels, named, of_type, words
from tests.samples import moons


def textbook_search(points, query, k, p, leaf_size):
    """The groups of points that a recursive KD-tree search measures; their number must be a power of two."""
    opened, found = [], []

    def search(rows, closest):
        if len(found) >= k and np.linalg.norm(closest - query, p) > sorted(found)[k - 1]:
            return
        if len(rows) <= leaf_size:
            opened.append(set(rows))
            found.extend(np.linalg.norm(points[rows] - query, p, axis=1))
            return
        axis = np.ptp(points[rows], axis=0).argmax()
        wall, across = np.median(points[rows, axis]), closest.copy()
        across[axis] = wall
        same_side = (points[rows, axis] <= wall) == (query[axis] <= wall)
        search(rows[same_side], closest)
        search(rows[~same_side], across)

    search(np.arange(len(points)), query)
    return opened


@pytest.mark.parametrize(("metric", "p"), [("euclidean", 2), ("manhattan", 1), ("chebyshev", np.inf)])
@pytest.mark.parametrize("leaf_size", [2, 16])
def test_the_shaded_cells_and_the_counts_are_those_of_a_textbook_search(metric, p, leaf_size):
    X, y = moons(256)
    X = X * [1, 300] + 50
    fit, mean, spread = fitted("knn", X, y, standardize=True, metric=metric), X.mean(axis=0), X.std(axis=0)
    for probe in X[:6] + np.array([0.05, 20]):
        content = final(KD_TREE, fit, probe=tuple(probe), options={"leaf_size": leaf_size})
        opened = textbook_search((X - mean) / spread, (probe - mean) / spread, 5, p, leaf_size)
        cells = named(content.plane, "opened cell").edges
        assert [set(np.flatnonzero(Box(*cell).contains(X))) for cell in cells] == opened
        count = sum(map(len, opened))
        captions = set(labels(content.charts[0]).values())
        assert {f"KD-tree: {count} distances", "Brute force: 256 distances"} <= captions
        assert f"opens {len(opened)} of {256 // leaf_size}," in words(content)
        assert f"measures {100 * count / 256:.3g}% of" in words(content)


def test_the_walls_are_drawn_at_the_medians():
    fit = fitted("knn", [[0, 0], [1, 2], [9, 1], [10, 5]] * 2, [0, 1] * 4)
    content = final(KD_TREE, fit, options={"leaf_size": 2})
    (root,), (left, right) = (lines.paths for lines in of_type(content.plane, Lines)[:2])
    assert root[:, 0].tolist() == [5, 5]
    assert (left[:, 1].tolist(), left[1, 0]) == ([1, 1], 5)
    assert (right[:, 1].tolist(), right[0, 0]) == ([3, 3], 5)
    assert " of 4," in words(content)
