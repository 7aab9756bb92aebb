from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from playground.core.dataset import Dataset
from playground.core.fit import Fit
from playground.core.geometry import Box, Grid
from playground.models import ADAPTERS

KNN = ADAPTERS["knn"]
GRID = Grid(Box(-1.013, 5.03, -1.171, 5.07), 24, 24)


def prediction_of(points, labels, **params):
    fit = Fit.train(Dataset.of(points, labels, "AB"), KNN, KNN.complete(params), False)
    return KNN.evaluate(fit, GRID)


def is_tie(distances, labels, k):
    """By trying every set of k nearest points."""
    radius = np.sort(distances)[k - 1]
    inside, on_edge = labels[distances < radius - 1e-9], labels[np.abs(distances - radius) <= 1e-9]
    leads = {np.sign(2 * (inside.sum() + sum(rest)) - k) for rest in combinations(on_edge, k - len(inside))}
    first = np.sign(2 * (inside.sum() + on_edge[: k - len(inside)].sum()) - k)
    return first == 0 or len({lead > 0 for lead in leads}) > 1


@pytest.mark.parametrize("metric", ["manhattan", "chebyshev", "euclidean"])
@pytest.mark.parametrize("k", [1, 3, 4])
def test_a_cell_is_a_tie_where_the_choice_among_equally_far_neighbours_decides(metric, k):
    rng = np.random.default_rng(1)
    points, labels = rng.integers(5, size=(16, 2)), np.arange(16) % 2
    spots = np.stack(np.meshgrid(GRID.xs, GRID.ys), axis=-1).reshape(-1, 2)
    table = cdist(spots, points, metric.replace("manhattan", "cityblock"))
    expected = np.reshape([is_tie(row, labels, k) for row in table], (24, 24))
    assert expected.any() and not expected.all()
    np.testing.assert_array_equal(prediction_of(points, labels, n_neighbors=k, metric=metric).ties, expected)


def test_two_points_on_a_diagonal_tie_in_two_corners_though_their_sums_round_differently():
    ties = prediction_of([[1.1, 2.2], [2.3, 1.0]], [0, 1], n_neighbors=1, metric="manhattan").ties
    x, y = np.meshgrid(GRID.xs, GRID.ys)
    np.testing.assert_array_equal(ties, ((x > 2.3) & (y > 2.2)) | ((x < 1.1) & (y < 1.0)))
