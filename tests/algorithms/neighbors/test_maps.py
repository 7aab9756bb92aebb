import tracemalloc

import numpy as np
import pytest

from algorithms.control import Cancelled, watching
from algorithms.neighbors import KNN, raster
from algorithms.neighbors.tiles import Batch
from tests.algorithms.neighbors.reference import EXPONENTS, LAYOUTS, brute_neighbors, brute_votes, layout
from tests.samples import blobs, grid_axes, grid_points, moons

XS, YS = np.arange(-18, 19) / 4, np.arange(-14, 15) / 4  # hits lattice points, and the ties between them


def check_maps(X, y, k, p, xs, ys):
    """Every kind of map equals brute force on every pixel."""
    pixels = grid_points(xs, ys)
    for weights in "uniform", "distance":
        model = KNN(k, "minkowski", p, weights).fit(X, y)
        votes = brute_votes(X, y, pixels, k, p, weights)
        winners, share, tied = model.vote_grid(xs, ys)
        assert winners.shape == share.shape == tied.shape == (len(ys), len(xs))
        np.testing.assert_array_equal(winners.ravel(), votes.argmax(axis=1))
        np.testing.assert_allclose(share.ravel(), votes.max(axis=1) / votes.sum(axis=1), rtol=1e-6)
        np.testing.assert_array_equal(tied.ravel(), (votes.max(axis=1) == votes.T).sum(axis=0) > 1)
        np.testing.assert_array_equal(model.predict_grid(xs, ys), winners)
        np.testing.assert_array_equal(model.classes_[winners.ravel()], model.predict(pixels))
    sets = [row.tobytes() for row in np.sort(brute_neighbors(X, pixels, k, p)[1], axis=1)]
    cells = model.cell_grid(xs, ys).ravel().tolist()
    assert len(set(sets)) == len(set(cells)) == len(set(zip(sets, cells, strict=True)))


@pytest.mark.parametrize("p", EXPONENTS)
@pytest.mark.parametrize("name", LAYOUTS)
def test_awkward_layouts(name, p):
    rng = np.random.default_rng(0)
    check_maps(layout(name, 70, rng), rng.integers(3, size=70), 4, p, XS, YS)


@pytest.mark.parametrize("seed", range(40))
def test_random_settings(seed):
    rng = np.random.default_rng(seed)
    n, k, classes = rng.choice([1, 2, 9, 60, 200]), rng.choice([1, 2, 5, 40]), rng.choice([1, 2, 9, 32])
    X, zoom = layout(rng.choice(list(LAYOUTS)), n, rng), rng.choice([0.01, 1, 1, 100, 1e15])
    check_maps(X, rng.integers(classes, size=n), k, rng.choice(EXPONENTS), XS * zoom, YS * zoom)


@pytest.mark.parametrize("p", [1, 2, 3, np.inf])
@pytest.mark.parametrize(("scale", "offset"), [(1, 1.7e9), (1e-14, 1), (1e-160, 0), (1e-250, 0), (1e95, 0)])
def test_offsets_and_extreme_units(scale, offset, p):
    X, y = blobs(60)
    check_maps(X * scale + offset, y, 3, p, XS * scale + offset, YS * scale + offset)


@pytest.mark.parametrize(
    ("xs", "ys"),
    [
        ([0.5], [0.25]),
        (np.linspace(-2, 3, 700), [0.25]),
        ([0, 1], np.linspace(-2, 3, 300)),
        (XS[::-1], YS[::-1]),
        (np.random.default_rng(0).choice(XS, 50), np.random.default_rng(1).permutation(YS)),
        (np.geomspace(1e-6, 1e6, 33), YS / 1000),
        (np.zeros(5), np.zeros(7)),
    ],
    ids=["pixel", "row", "columns", "descending", "shuffled", "uneven", "constant"],
)
def test_any_grid(xs, ys):
    check_maps(*moons(100), 5, 2, xs, ys)


@pytest.mark.parametrize(("k", "weights"), [(1, "uniform"), (5, "uniform"), (60, "uniform"), (2, "distance")])
def test_manhattan_ties_on_a_lattice_are_those_of_whole_numbers(k, weights):
    """Whole numbers add exactly, so their map has no speckle. Other units must give the same map."""
    rng = np.random.default_rng(0)
    X, y, axis = 70 * rng.integers(12, size=(90, 2)), rng.integers(2, size=90), np.arange(-100, 900, 9)
    exact, rounded = (KNN(k, "manhattan", weights=weights).fit(X / unit, y) for unit in (1, 700))
    winners, _, tied = rounded.vote_grid(axis / 700, axis / 700)
    np.testing.assert_array_equal(winners, exact.predict_grid(axis, axis))
    np.testing.assert_array_equal(tied, exact.vote_grid(axis, axis).tied)
    np.testing.assert_array_equal(rounded.cell_grid(axis / 700, axis / 700), exact.cell_grid(axis, axis))
    np.testing.assert_array_equal(rounded.predict(grid_points(axis, axis) / 700), winners.ravel())


def test_an_empty_grid():
    assert KNN().fit(*moons(20)).vote_grid([], [0, 1]).share.shape == (2, 0)


@pytest.mark.parametrize("k", [200, 255, 256, 1000])
def test_large_k_with_32_classes(k):
    X, _ = blobs(320)
    check_maps(X, np.where(np.arange(320) < 32, np.arange(320), 7), k, 2, XS[::2], YS[::2])


@pytest.mark.parametrize("p", [1, 2, np.inf])
@pytest.mark.parametrize("zoom", [1, 30])
def test_long_lists_in_small_groups(zoom, p, monkeypatch):
    monkeypatch.setattr(raster, "MOST_CANDIDATES", 3000)
    check_maps(*moons(900), 5, p, XS[::2] * zoom, YS * zoom)


def test_a_fine_grid_equals_predict():
    X, y = blobs(500)
    model, axes = KNN().fit(X, y), grid_axes(X, 400, 310)
    np.testing.assert_array_equal(model.predict_grid(*axes).ravel(), model.predict(grid_points(*axes)))


@pytest.fixture
def work(monkeypatch):
    """Counts the pairs of a tile and a candidate that a map examines: its cost, without a clock."""
    pairs, original = [], Batch.__init__

    def counting(batch, tiles):
        pairs.append(tiles.count.sum())
        original(batch, tiles)

    def measure(model, xs, ys):
        pairs.clear()
        model.predict_grid(xs, ys)
        return sum(pairs)

    monkeypatch.setattr(Batch, "__init__", counting)
    return measure


@pytest.mark.parametrize(
    ("metric", "zoom"), [("euclidean", 100), ("euclidean", 0.01), ("manhattan", 0.01), ("chebyshev", 0.01)]
)
def test_zooming_adds_little_work(metric, zoom, work):
    X, y = blobs(5000)
    model, (xs, ys) = KNN(5, metric).fit(X, y), grid_axes(X, 256)
    assert work(model, xs * zoom, ys * zoom) < 1.5 * work(model, xs, ys)


@pytest.mark.parametrize("name", ["level line", "upright lines", "duplicates", "one spot"])
def test_chebyshev_ties_add_little_work(name, work):
    rng, axis = np.random.default_rng(0), np.linspace(-4, 4, 256)
    y = rng.integers(2, size=2000)
    tied, plain = (KNN(5, "chebyshev").fit(layout(kind, 2000, rng), y) for kind in (name, "scattered"))
    assert work(tied, axis, axis) < 3 * work(plain, axis, axis)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_memory_stays_modest(weights):
    X, _ = moons(300)
    model = KNN(weights=weights).fit(X, np.arange(300) % 32)
    tracemalloc.start()
    try:
        winners, share, _ = model.vote_grid(*grid_axes(X, 1500, 1000))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (winners.dtype, share.dtype) == (np.uint8, np.float32)
    assert peak < 60e6


def test_a_map_reports_progress_and_can_be_cancelled():
    X, y = blobs(5000)
    model, axes, reports = KNN().fit(X, y), grid_axes(X, 300), []
    with watching(reports.append):
        model.predict_grid(*axes)
    shares = [share for share in reports if share is not None]
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[-1] <= 1

    def cancel(progress):
        raise Cancelled

    with watching(cancel), pytest.raises(Cancelled):
        model.predict_grid(*axes)
