"""The neighbours of every pixel of a grid, found for whole tiles at a time.

A tile keeps a list of candidates and the number of them that each of its pixels still needs. Quartering it
shortens the list, by this fact:

    If a is nearer than b at a tile's four corners, by a factor λ > 1, it is so all over the tile.

For λᵖ·d(q, a)ᵖ − d(q, b)ᵖ is a sum of one term for each axis, each of which falls and then rises along its
axis, so its maximum is at a corner. Chebyshev's distance follows as p → ∞. λ is a little above the rounding
error, so what holds for the true distances holds for the computed ones.

Call the candidates that the tile's centre would pick its favourites. A candidate that loses to every
favourite is out; a favourite that beats every other candidate is in. Only the rest stay on the list. Small
tiles measure what remains from each pixel, with the same arithmetic as `KNN.predict`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Bools, Floats, Ints
from algorithms.control import checkpoint
from algorithms.neighbors.distances import just_above, just_below, length, rough_length
from algorithms.neighbors.selection import batches, mark_nearest

Words = NDArray[np.uint64]

TILE_BATCH = 24_000  # candidates pruned in one step
PIXEL_BATCH = 64_000  # distances measured in one step
LONG_LIST = 48  # from this length on, a batch keeps each list together in memory


@dataclass(frozen=True)
class Tiles:
    """T tiles of one size. Tile t starts at pixel (row[t] * height, column[t] * width)."""

    height: int
    width: int
    row: Ints  # (T,)
    column: Ints
    need: Ints  # (T,) how many of its candidates are neighbours of any one pixel
    total: Words  # (words, T) the sum of the tokens of the neighbours that have left the list
    start: Ints  # (T,) tile t's candidates are pool[start[t] : start[t] + count[t]], in index order
    count: Ints
    pool: Ints

    def __len__(self) -> int:
        return len(self.row)

    def select(self, which: Ints) -> "Tiles":
        row, column, need, start, count = (
            values[which] for values in (self.row, self.column, self.need, self.start, self.count)
        )
        total = self.total.take(which, axis=1)
        return Tiles(self.height, self.width, row, column, need, total, start, count, self.pool)


class Batch:
    """The candidates of some tiles as a padded table, with two spare axes for the spots of a tile.

    NumPy is quick only along a long last axis. So short lists are laid out (candidates, y, x, tiles) and
    long ones (y, x, tiles, candidates). `axis` is that of the candidates.
    """

    def __init__(self, tiles: Tiles) -> None:
        self.tiles = tiles
        longest = int(tiles.count.max())
        self.axis = -1 if longest >= min(LONG_LIST, 2 * len(tiles)) else 0
        self.spot_axes = (0, 1) if self.axis else (1, 2)
        places = np.arange(longest).reshape((1, 1, 1, -1) if self.axis else (-1, 1, 1, 1))
        self.real = places < self.spread(tiles.count)
        self.points = tiles.pool.take(self.spread(tiles.start) + places, mode="clip")

    def spread(self, values: np.ndarray) -> np.ndarray:
        """Values for each tile (T,) or each spot (y, x, T), shaped to broadcast over the candidates."""
        if values.ndim == 1:
            values = values[None, None]
        return values[..., None] if self.axis else values[None]

    def lists(self, table: np.ndarray) -> np.ndarray:
        """A view of a table with the shape (y, x, tiles, candidates), whatever the layout."""
        return table if self.axis else table.transpose(1, 2, 3, 0)

    def add_tokens(self, tokens: Words, marked: Bools) -> Words:
        """The tiles' totals with the tokens (words, n) of the marked candidates added: (words, y, x, T)."""
        recipe = "yxtc,yxtc->yxt" if self.axis else "cyxt,cyxt->yxt"
        sums = np.array([np.einsum(recipe, word[self.points], marked) for word in tokens])
        return sums + self.tiles.total[:, None, None]


class Pixels(NamedTuple):
    """A batch of tiles, resolved pixel by pixel."""

    batch: Batch
    distances: Floats  # from each pixel to each candidate; infinite for padding
    chosen: Bools  # which candidates are the pixel's neighbours


class Plane:
    """Points (n, 2) and an ascending grid, whose axes are padded to powers of two by their last values."""

    def __init__(self, X: Floats, p: float, xs: Floats, ys: Floats) -> None:
        self.x, self.y = X.T
        self.p = p
        self.rows, self.columns = len(ys), len(xs)
        self.xs, self.ys = (
            axis.take(np.arange(1 << (len(axis) - 1).bit_length()), mode="clip") for axis in (xs, ys)
        )
        self._pixel_width, self._pixel_height = ((axis[-1] - axis[0]) / len(axis) for axis in (xs, ys))

    def whole(self, candidates: Ints, k: int, words: int) -> Tiles:
        """The one tile that covers the grid."""
        zero, total = np.zeros(1, np.intp), np.zeros((words, 1), np.uint64)
        return Tiles(
            len(self.ys), len(self.xs), zero, zero, zero + k, total, zero, zero + len(candidates), candidates
        )

    def divide(self, tiles: Tiles, halvings: int) -> Tiles:
        """Halve the tiles repeatedly, each time across the side that is longer in the data's units."""
        height, width = tiles.height, tiles.width
        for _ in range(halvings):
            if width > 1 and (height == 1 or width * self._pixel_width >= height * self._pixel_height):
                width //= 2
            else:
                height //= 2
        down, across = tiles.height // height, tiles.width // width
        below, beside = np.divmod(np.arange(down * across), across)
        row = (tiles.row[:, None] * down + below).ravel()
        column = (tiles.column[:, None] * across + beside).ravel()
        on_grid = np.flatnonzero((row * height < self.rows) & (column * width < self.columns))
        parts = tiles.select(on_grid >> halvings)
        return replace(parts, height=height, width=width, row=row[on_grid], column=column[on_grid])

    def prune(self, tiles: Tiles, tokens: Words | None, flat_ties: bool) -> Tiles:
        """Shorten the lists. Sure neighbours leave them too, for the totals, unless there are no `tokens`."""
        parts = []
        for which in batches(tiles.count, TILE_BATCH):
            checkpoint()
            parts.append((which, *self._prune_batch(Batch(tiles.select(which)), tokens, flat_ties)))
        order, need, total, count, pool = (
            np.concatenate(arrays, axis=-1) for arrays in zip(*parts, strict=True)
        )
        start = np.cumsum(count) - count
        return Tiles(
            tiles.height, tiles.width, tiles.row[order], tiles.column[order], need, total, start, count, pool
        )

    def resolve(self, tiles: Tiles) -> Iterator[Pixels]:
        """Pick the neighbours of each pixel of the tiles."""
        for which in batches(tiles.count, PIXEL_BATCH // (tiles.height * tiles.width)):
            checkpoint()
            batch = Batch(tiles.select(which))
            xs, ys = self._coordinates(batch.tiles, np.arange(tiles.width), np.arange(tiles.height))
            gaps = [self.x[batch.points] - batch.spread(xs), self.y[batch.points] - batch.spread(ys)]
            distances = length(gaps, self.p)
            distances += np.where(batch.real, 0.0, np.inf)
            yield Pixels(
                batch, distances, mark_nearest(distances, batch.spread(batch.tiles.need), batch.axis)
            )

    def _coordinates(self, tiles: Tiles, across: Ints, down: Ints) -> tuple[Floats, Floats]:
        """The x (1, len(across), T) and y (len(down), 1, T) of some pixel columns and rows of each tile."""
        xs = self.xs[tiles.column * tiles.width + across[:, None]]
        ys = self.ys[tiles.row * tiles.height + down[:, None]]
        return xs[None], ys[:, None]

    def _prune_batch(
        self, batch: Batch, tokens: Words | None, flat_ties: bool
    ) -> tuple[Ints, Words, Ints, Ints]:
        """The new need, total, count and pool of a batch's tiles."""
        tiles, axis = batch.tiles, batch.axis
        xs, ys = self._coordinates(tiles, np.array([0, tiles.width - 1]), np.array([0, tiles.height - 1]))
        x, y = self.x[batch.points], self.y[batch.points]
        centre = [x - batch.spread(xs.sum(axis=(0, 1)) / 2), y - batch.spread(ys.sum(axis=(0, 1)) / 2)]
        from_centre = np.where(batch.real, rough_length(centre, self.p), np.inf)
        favourite = mark_nearest(from_centre, batch.spread(tiles.need), axis)

        gaps = [x - batch.spread(xs), y - batch.spread(ys)]
        from_corners = rough_length(gaps, self.p)
        worst_favourite = just_above((from_corners * favourite).max(axis, keepdims=True))
        keep = batch.real & (from_corners <= worst_favourite).any(batch.spot_axes, keepdims=True)
        if flat_ties:
            keep &= ~_behind_in_a_tie(batch, (x, y), gaps, np.where(favourite, from_centre, -1.0))

        need, total = tiles.need, tiles.total
        if tokens is not None:
            best_other = (from_corners + np.where(keep & ~favourite, 0.0, np.inf)).min(axis, keepdims=True)
            sure = favourite & (from_corners < just_below(best_other)).all(batch.spot_axes, keepdims=True)
            keep &= ~sure
            need, total = need - sure.sum(axis).ravel(), batch.add_tokens(tokens, sure)[:, 0, 0]
        return need, total, keep.sum(axis).ravel(), batch.lists(batch.points)[batch.lists(keep)]


def _behind_in_a_tie(
    batch: Batch, coordinates: tuple[Floats, Floats], gaps: list[Floats], favoured: Floats
) -> Bools:
    """Candidates that Chebyshev's distance rules out by their index alone.

    Where the gap in y is the larger one all over a tile, it is the distance, and no point of the same y is
    nearer. After `need` such points, later points of that y are out. Likewise for x. The line to examine
    is that of the farthest favourite: `favoured` is each favourite's distance, and negative for the others.
    """
    axis = batch.axis
    last = favoured.argmax(axis, keepdims=True)
    behind = np.zeros_like(batch.real)
    for values, along, across in zip(coordinates, gaps, gaps[::-1], strict=True):
        on_line = batch.real & (values == np.take_along_axis(values, last, axis))
        least = np.maximum(
            along.min(batch.spot_axes, keepdims=True), -along.max(batch.spot_axes, keepdims=True)
        )
        level = on_line & (least >= np.abs(across).max(batch.spot_axes, keepdims=True))
        behind |= on_line & (np.cumsum(level, axis) - level >= batch.spread(batch.tiles.need))
    return behind
