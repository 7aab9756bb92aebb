"""The points and the pixel grid of one map, and the steps that turn coarse tiles into pixels."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.control import checkpoint
from algorithms.neighbors.distances import just_above, length, ranking, tie_width
from algorithms.neighbors.pruning import behind_in_a_tie, not_beaten, sure_neighbors
from algorithms.neighbors.selection import batches, kth_bound, mark_nearest, most_repeats
from algorithms.neighbors.tiles import Batch, Pixels, Tiles, Words

SMALLEST_TILE = 16  # pixels
FIRST_PAIRS = 200_000  # pairs of a tile and a point in the first pass
FIRST_LISTS = 25  # lists that the average point may be on after it
TILE_BATCH = 12_000  # candidates pruned in one step
PIXEL_BATCH = 48_000  # distances measured in one step
SURE_RATIO = 4  # with more candidates than this for each neighbour, hardly any is sure


class Plane:
    """Points (n, 2) and an ascending grid, whose axes are padded to powers of two by their last values.

    The points may have a third coordinate, their height above the plane.
    """

    def __init__(self, X: Floats, k: int, p: float, xs: Floats, ys: Floats) -> None:
        self.x, self.y, *self._heights = X.T
        self.k, self.p = k, p
        self._flat_ties = p == math.inf and not self._heights and max(map(most_repeats, X.T)) > k + 8
        widest_gap = max(
            self.x.max() - xs[0], xs[-1] - self.x.min(), self.y.max() - ys[0], ys[-1] - self.y.min()
        )
        self._rank = ranking(p, extent=max([widest_gap, *map(np.max, self._heights)]))
        self.rows, self.columns = len(ys), len(xs)
        self.xs, self.ys = _padded(xs), _padded(ys)
        self._pixel_width, self._pixel_height = ((axis[-1] - axis[0]) / len(axis) for axis in (xs, ys))

    def first_tiles(self, points: Ints, words: int) -> Tiles:
        """Tiles that cover the grid, with lists drawn from `points`.

        With few points, one pass over all pairs of a small tile and a point saves several rounds of
        quartering. Where it leaves long lists, as it does far from the data, start from a single tile.
        """
        k, height, width = self.k, len(self.ys), len(self.xs)
        zero, total = np.zeros(1, np.intp), np.zeros((words, 1), np.uint64)
        whole = Tiles(height, width, zero, zero, zero + k, total, zero, zero + len(points), points)
        smallest = max(SMALLEST_TILE, self.rows * self.columns * len(points) / FIRST_PAIRS)
        halvings = 0
        while height * width >= 2 * smallest:
            height, width = self._halved(height, width)
            halvings += 1
        if halvings < 4:
            return whole
        possible = self._within_reach(points, height, width)
        down, across = possible.shape[:2]
        if np.count_nonzero(possible) > FIRST_LISTS * len(points) + 2 * k * down * across:
            return whole
        owners, places = np.divmod(np.flatnonzero(possible), len(points))
        count = np.bincount(owners)
        row, column = np.divmod(np.arange(len(count)), across)
        need, total = np.full(len(count), k), np.zeros((words, len(count)), np.uint64)
        return Tiles(height, width, row, column, need, total, np.cumsum(count) - count, count, points[places])

    def _within_reach(self, points: Ints, height: int, width: int) -> Bools:
        """Which points (tile rows, tile columns, n) may be a neighbour of some pixel of each tile.

        No pixel's k-th neighbour is farther than the k-th smallest of the points' greatest distances from
        the tile. So a point whose least distance from the tile exceeds that is out.
        """
        least, greatest = [], []
        for values, axis, size, pixels in (
            (self.x, self.xs, width, self.columns),
            (self.y, self.ys, height, self.rows),
        ):
            firsts = np.arange(0, pixels, size)[:, None]
            before, after = axis[firsts] - values[points], values[points] - axis[firsts + size - 1]
            least.append(np.maximum(np.maximum(before, after), 0))
            greatest.append(-np.minimum(before, after))
        possible = np.empty((len(least[1]), *least[0].shape), bool)
        step, up = max(1, PIXEL_BATCH // least[0].size), self._above(points)
        for top in range(0, len(possible), step):
            band = slice(top, top + step)
            reach = kth_bound(self._rank([greatest[0], greatest[1][band, None], *up]), self.k)
            possible[band] = self._rank([least[0], least[1][band, None], *up]) <= just_above(reach)
        return possible

    def _above(self, points: Ints) -> list[Floats]:
        return [heights[points] for heights in self._heights]

    def _halved(self, height: int, width: int) -> tuple[int, int]:
        """The size of a tile cut across the side that is longer in the data's units."""
        if width > 1 and (height == 1 or width * self._pixel_width >= height * self._pixel_height):
            return height, width // 2
        return height // 2, width

    def divide(self, tiles: Tiles, halvings: int) -> Tiles:
        """The parts of the tiles that lie on the grid, each with its parent's list."""
        height, width = tiles.height, tiles.width
        for _ in range(halvings):
            height, width = self._halved(height, width)
        down, across = tiles.height // height, tiles.width // width
        below, beside = np.divmod(np.arange(down * across), across)
        row = (tiles.row[:, None] * down + below).ravel()
        column = (tiles.column[:, None] * across + beside).ravel()
        on_grid = np.flatnonzero((row * height < self.rows) & (column * width < self.columns))
        parts = tiles.select(on_grid >> halvings)
        return replace(parts, height=height, width=width, row=row[on_grid], column=column[on_grid])

    def prune(self, tiles: Tiles, tokens: Words | None) -> Tiles:
        """Shorten the lists. Sure neighbours leave them too, for the totals, unless there are no `tokens`."""
        parts = []
        for which in batches(tiles.count, TILE_BATCH):
            checkpoint()
            parts.append((which, *self._prune_batch(Batch(tiles.select(which)), tokens)))
        order, need, total, count, pool = (
            np.concatenate(arrays, axis=-1) for arrays in zip(*parts, strict=True)
        )
        row, column, start = tiles.row[order], tiles.column[order], np.cumsum(count) - count
        return Tiles(tiles.height, tiles.width, row, column, need, total, start, count, pool)

    def resolve(self, tiles: Tiles) -> Iterator[Pixels]:
        """Pick the neighbours of each pixel of the tiles."""
        for which in batches(tiles.count, PIXEL_BATCH // (tiles.height * tiles.width)):
            checkpoint()
            batch = Batch(tiles.select(which))
            xs, ys = self._coordinates(batch.tiles, np.arange(tiles.width), np.arange(tiles.height))
            gaps = [self.x[batch.points] - batch.spread(xs), self.y[batch.points] - batch.spread(ys)]
            distances = length(gaps + self._above(batch.points), self.p)
            distances += np.where(batch.real, 0.0, np.inf)
            chosen = mark_nearest(distances, batch.spread(batch.tiles.need), batch.axis, tie_width(self.p))
            yield Pixels(batch, distances, chosen, tie_width(self.p))

    def _coordinates(self, tiles: Tiles, across: Ints, down: Ints) -> tuple[Floats, Floats]:
        """The x (1, len(across), T) and y (len(down), 1, T) of some pixel columns and rows of each tile."""
        xs = self.xs[tiles.column * tiles.width + across[:, None]]
        ys = self.ys[tiles.row * tiles.height + down[:, None]]
        return xs[None], ys[:, None]

    def _prune_batch(self, batch: Batch, tokens: Words | None) -> tuple[Ints, Words, Ints, Ints]:
        """The new need, total, count and pool of a batch's tiles."""
        tiles, axis = batch.tiles, batch.axis
        xs, ys = self._coordinates(tiles, np.array([0, tiles.width - 1]), np.array([0, tiles.height - 1]))
        x, y, up = self.x[batch.points], self.y[batch.points], self._above(batch.points)
        centre = [x - batch.spread((xs[0, 0] + xs[0, 1]) / 2), y - batch.spread((ys[0, 0] + ys[1, 0]) / 2)]
        # Any team will do, so a nudge for each place in the list spares the slow breaking of ties.
        from_centre = np.where(batch.real, self._rank(centre + up) * (1 + 2e-15 * batch.places), np.inf)
        favourites = mark_nearest(from_centre, batch.spread(tiles.need), axis)

        gaps = [x - batch.spread(xs), y - batch.spread(ys)]
        from_corners = self._rank(gaps + up)
        keep = batch.real & not_beaten(batch, from_corners, favourites)
        if self._flat_ties:
            keep &= ~behind_in_a_tie(batch, (x, y), gaps, np.where(favourites, from_centre, -1.0))

        need, total = tiles.need, tiles.total
        if tokens is not None and np.count_nonzero(keep) <= SURE_RATIO * need.sum():
            sure = sure_neighbors(batch, from_corners, favourites, keep)
            keep &= ~sure
            need, total = need - sure.sum(axis).ravel(), batch.add_tokens(tokens, sure)[:, 0, 0]
        return need, total, keep.sum(axis).ravel(), batch.lists(batch.points)[batch.lists(keep)]


def _padded(axis: Floats) -> Floats:
    return axis.take(np.arange(1 << (len(axis) - 1).bit_length()), mode="clip")
