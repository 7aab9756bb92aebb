import numpy as np
import pytest
from scipy import stats

from algorithms.trees.sampling import Bootstrap, child_keys, draw_points, shuffled_features, tree_keys

KEYS = tree_keys(0, 40_000)


@pytest.mark.parametrize("n", [2, 3, 5, 8, 9, 100, 129, 500, 1025])
def test_draws_are_uniform(n):
    counts = Bootstrap(n, 10_000).counts(KEYS[:20]).sum(axis=0)
    assert 1e-4 < stats.chisquare(counts).pvalue < 1 - 1e-4


@pytest.mark.parametrize("span", [101, 130, 300, 3000, 2**53])
def test_draws_are_uniform_whatever_the_gaps_in_the_ids(span):
    ids = 1 + np.random.default_rng(0).choice(span, 100, replace=False)
    counts = Bootstrap.of(100, 10_000, ids).counts(KEYS[:20]).sum(axis=0)
    assert 1e-4 < stats.chisquare(counts).pvalue < 1 - 1e-4


def test_a_deleted_point_only_gives_up_its_own_draws():
    ids = np.arange(1, 141)
    before = Bootstrap.of(140, 200, ids).counts(KEYS[:30])
    for row in [0, -1, *np.random.default_rng(0).integers(100, size=25), -1, -1]:
        ids = np.delete(ids, row)
        after = Bootstrap.of(len(ids), 200, ids).counts(KEYS[:30])
        assert (after >= np.delete(before, row, axis=1)).all()
        before = after


def test_a_new_point_only_takes_draws_for_itself():
    before = draw_points(KEYS[:3000], 1)
    assert not before.any()
    for n in range(2, 140):
        after = draw_points(KEYS[:3000], n)
        assert set(after[after != before]) == {n - 1}
        before = after


def test_samples_are_independent_draws_with_replacement():
    counts = Bootstrap(300, 300).counts(KEYS[:400])
    shares = np.bincount(counts.ravel())[:5] / counts.size
    assert shares == pytest.approx(stats.binom.pmf(range(5), 300, 1 / 300), abs=0.004)
    correlations = np.corrcoef(counts)[np.triu_indices(400, 1)]
    assert correlations.std() == pytest.approx(300**-0.5, rel=0.03)


@pytest.mark.parametrize(("n_features", "n_orders"), [(2, 2), (3, 6)])
def test_feature_orders_are_uniform_and_independent_between_relatives(n_features, n_orders):
    children = child_keys(KEYS)
    family = np.hstack(
        [shuffled_features(keys, n_features) for keys in (KEYS, children[::2], children[1::2])]
    )
    _, counts = np.unique(family, axis=0, return_counts=True)
    assert len(counts) == n_orders**3
    assert stats.chisquare(counts).pvalue > 1e-4
