from decimal import Decimal, localcontext

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from algorithms.neighbors.distances import distances


def decimal_distance(a, b, p):
    with localcontext(prec=50, Emax=10**9, Emin=-(10**9)):
        powers = sum(abs(Decimal(u) - Decimal(v)) ** Decimal(p) for u, v in zip(a, b, strict=True))
        return float(powers ** (1 / Decimal(p)))


@pytest.mark.parametrize("p", [1, 1.5, 2, 3, 40, np.inf])
@pytest.mark.parametrize(("m", "n", "d"), [(4, 5, 1), (300, 250, 2), (9, 20, 17), (5, 300, 502)])
def test_matches_scipy(p, m, n, d):
    rng = np.random.default_rng(0)
    A, B = rng.normal(size=(m, d)), rng.normal(size=(n, d))
    expected = cdist(A, B, "chebyshev") if p == np.inf else cdist(A, B, "minkowski", p=p)
    np.testing.assert_allclose(distances(A, B, p), expected, rtol=1e-13)


@pytest.mark.parametrize("p", [1, 2, 3, 30, 1000, 10**6])
@pytest.mark.parametrize(("scale", "offset"), [(1, 1.7e9), (1e-12, 1), (1e-250, 0), (1e99, 0)])
@pytest.mark.parametrize("d", [2, 20])
def test_is_accurate_at_any_scale(p, scale, offset, d):
    X = np.random.default_rng(1).normal(size=(3, d)) * scale + offset
    expected = [[decimal_distance(a, b, p) for b in X] for a in X]
    np.testing.assert_allclose(distances(X, X, p), expected, rtol=1e-13)


def test_ties_between_whole_numbers_are_exact():
    assert np.ptp(distances([[0, 0]], [[5, 0], [3, 4], [-4, 3]], 2)) == 0
    assert np.ptp(distances([[0, 0]], [[1, 12], [9, 10]], 3)) == 0


@pytest.mark.parametrize("p", [1, 2, 2.5, 50])
@pytest.mark.parametrize("d", [3, 17, 501])
def test_a_pair_rounds_alike_in_any_company(p, d):
    X = np.random.default_rng(2).normal(size=(150, d))
    np.testing.assert_array_equal(distances(X[7:8], X[141:142], p), distances(X, X, p)[7:8, 141:142])


def test_empty_sets_and_bad_arguments():
    assert distances(np.empty((0, 2)), [[1, 2]]).shape == (0, 1)
    assert distances([[1, 2]], np.empty((0, 2))).shape == (1, 0)
    with pytest.raises(ValueError, match="p must be at least 1"):
        distances([[0]], [[1]], 0.5)
    with pytest.raises(ValueError, match="A has 1 features, but B has 2"):
        distances([[0]], [[1, 2]])
