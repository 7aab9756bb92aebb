"""A forest's randomness: bootstrap samples, and the features that each node may test.

Nothing here reads a stream of random numbers, where one extra draw would shift all later ones. Each choice
is a hash of what it belongs to: (seed, tree, draw) or (seed, tree, path from the root). So a tree does not
depend on how many others there are, and a small edit to the data leaves most choices as they were.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algorithms.arrays import Floats, Ints
from algorithms.control import checkpoint
from algorithms.trees.batching import batches

Keys = NDArray[np.uint64]

# What a key is derived for. Numbered purposes count upwards from their constant.
_LEFT_AND_RIGHT = np.array([[1], [2]], dtype=np.uint64)
_FEATURE, _DRAW, _RETRY, _REDRAW, _CLASS = 1 << 32, 2 << 32, 3 << 32, 4 << 32, 5 << 32

MOST_REDRAWS = 12  # for a draw that keeps landing on unused ids
SPARSEST_IDS = 32  # with more ids than this for each point, nearly every draw would


def tree_keys(seed: int, n_trees: int) -> Keys:
    """One key for each tree, which is also the key of its root."""
    forest_key = np.random.SeedSequence(seed).generate_state(2).view(np.uint64)
    return _derive(forest_key, np.arange(n_trees, dtype=np.uint64))


def child_keys(keys: Keys) -> Keys:
    """The keys of the nodes' left children, then of their right children, shape (2 nodes,)."""
    return _derive(keys, _LEFT_AND_RIGHT).ravel()


def shuffled_features(keys: Keys, n_features: int) -> Ints:
    """For each node, all features in random order, shape (nodes, d)."""
    lots = _derive(keys[:, None], np.arange(_FEATURE, _FEATURE + n_features, dtype=np.uint64))
    return lots.argsort(axis=1, kind="stable")


@dataclass(frozen=True, eq=False)
class Bootstrap:
    """Draws with replacement. A draw picks an id, so a point keeps its draws when its row changes."""

    n_points: int
    n_draws: int
    rows: Ints | None = None  # the row of id 1, 2, …, or −1 where it is unused; None to draw rows directly

    @staticmethod
    def of(n_points: int, n_draws: int, ids: ArrayLike | None) -> "Bootstrap":
        if ids is None:
            return Bootstrap(n_points, n_draws)
        ids = np.asarray(ids)
        if ids.shape != (n_points,) or ids.dtype.kind not in "iu" or ids.min() < 1:
            raise ValueError("ids must hold a whole number, at least 1, for each point")
        if not np.diff(np.sort(ids)).all():
            raise ValueError("ids must all differ")
        if ids.max() > SPARSEST_IDS * n_points or np.array_equal(ids, np.arange(1, n_points + 1)):
            return Bootstrap(n_points, n_draws)
        rows = np.full(int(ids.max()), -1)
        rows[ids - 1] = np.arange(n_points)
        return Bootstrap(n_points, n_draws, rows)

    def draws_as(self, other: "Bootstrap") -> bool:
        if (type(self), self.n_points, self.n_draws) != (type(other), other.n_points, other.n_draws):
            return False
        if self.rows is None or other.rows is None:
            return self.rows is other.rows
        return np.array_equal(self.rows, other.rows)

    def counts(self, keys: Keys, progress: float | None = None) -> Ints:
        """How often each point comes up in the sample of each key, shape (trees, n)."""
        counts = np.zeros(len(keys) * self.n_points, dtype=np.int64)
        row_starts = np.arange(len(keys))[:, None] * self.n_points
        for some in batches(self.n_draws, len(keys)):
            checkpoint(progress)
            draws = np.arange(_DRAW + some.start, _DRAW + some.stop, dtype=np.uint64)
            points = self._draw(_derive(keys[:, None], draws).ravel())
            np.add.at(counts, (points.reshape(len(keys), -1) + row_starts).ravel(), 1)
        return counts.reshape(len(keys), self.n_points)

    def _draw(self, keys: Keys) -> Ints:
        """A uniform row for each key. One that lands on an unused id draws again, and in the end by row."""
        if self.rows is None:
            return draw_points(keys, self.n_points)
        points = self.rows.take(draw_points(keys, len(self.rows)))
        missed, attempt = np.flatnonzero(points < 0), 0
        while len(missed):
            again = _derive(keys[missed], np.uint64(_REDRAW + attempt))
            rows = self.rows if attempt < MOST_REDRAWS else np.arange(self.n_points)
            points[missed] = rows.take(draw_points(again, len(rows)))
            missed, attempt = missed[points[missed] < 0], attempt + 1
        return points


@dataclass(frozen=True, eq=False, kw_only=True)
class WeightedBootstrap(Bootstrap):
    """Draws a class in proportion to its total weight, then one of its rows."""

    codes: Ints
    class_weights: Floats

    def draws_as(self, other: Bootstrap) -> bool:
        return (
            isinstance(other, WeightedBootstrap)
            and self.n_draws == other.n_draws
            and np.array_equal(self.codes, other.codes)
            and np.array_equal(self.class_weights, other.class_weights)
        )

    def _draw(self, keys: Keys) -> Ints:
        totals = (np.bincount(self.codes) * self.class_weights).cumsum()
        drawn_class = (totals[:-1] / totals[-1]).searchsorted(_derive(keys, np.uint64(_CLASS)) / 2.0**64)
        points = np.empty(len(keys), dtype=np.intp)
        for code in range(len(totals)):
            rows, draws = np.flatnonzero(self.codes == code), np.flatnonzero(drawn_class == code)
            points[draws] = rows[draw_points(keys[draws], len(rows))]
        return points


def draw_points(keys: Keys, n_points: int) -> Ints:
    """A uniform index below n for each key. When n grows by one, a draw stays put or moves to the new point.

    Draw below the next power of two, and draw again while the result is too large. A redraw that lands in
    the lower half takes the key's answer for that half, which is the answer it had when n was smaller.
    """
    size = 1 << (n_points - 1).bit_length()
    points = _draw_below_power_of_two(keys, size)
    rejected = pending = np.flatnonzero(points >= n_points)
    attempt = _RETRY
    while len(pending):
        redrawn = _derive(keys[pending], np.uint64(attempt)).view(np.int64) & (size - 1)
        points[pending] = redrawn
        pending = pending[redrawn >= n_points]
        attempt += 1
    lower = rejected[points[rejected] < size // 2]
    points[lower] = _draw_below_power_of_two(keys[lower], max(1, size // 2))
    return points


def _draw_below_power_of_two(keys: Keys, size: int) -> Ints:
    """Pick one of the blocks [0], [1], [2, 3], [4 … 7], … in proportion to its length, then a place in it.

    The block is the highest set bit among the key's low bits, so doubling `size` either keeps the answer or
    moves it to the new block.
    """
    low_bits = (keys.view(np.int64) & (size - 1)).astype(np.float64)
    exponent_only = low_bits.view(np.int64) & (0x7FF << 52)  # rounds down to a power of two
    block = exponent_only.view(np.float64).astype(np.int64)
    place = _derive(keys, block.view(np.uint64)).view(np.int64)
    return block | (place & np.maximum(block - 1, 0))


def _derive(keys: Keys, purpose: Keys | np.uint64) -> Keys:
    """New keys that look independent of the old ones and of each other: SplitMix64's mixing function."""
    mixed = keys + np.multiply(purpose, np.uint64(0x9E3779B97F4A7C15))
    mixed ^= mixed >> 30
    mixed *= 0xBF58476D1CE4E5B9
    mixed ^= mixed >> 27
    mixed *= 0x94D049BB133111EB
    mixed ^= mixed >> 31
    return mixed
