import numpy as np
import pytest

from algorithms.neighbors import KDTree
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


@pytest.mark.parametrize("p", [1, 2, np.inf])
@pytest.mark.parametrize("leaf_size", [2, 16])
def test_a_trace_measures_the_leaves_that_a_textbook_search_opens(p, leaf_size):
    X, _ = moons(256)
    for query in X[:6] + 0.05:
        measured = KDTree(X, leaf_size).trace(query, 5, p).measured.reshape(-1, leaf_size)
        assert list(map(set, measured)) == textbook_search(X, query, 5, p, leaf_size)
