"""Rectangles of pixels, each with a list of the points that may be neighbours of its pixels."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Bools, Floats, Ints

Words = NDArray[np.uint64]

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

    def common_label(self, labels: Ints) -> tuple[Ints, Bools]:
        """The label of each tile's first candidate, and whether all the others, if any, share it."""
        pooled = labels.take(np.append(self.pool, 0))  # the extra entry is the first of an empty last list
        changes = np.concatenate([[0], np.cumsum(pooled[1:] != pooled[:-1])])
        last = self.start + np.maximum(self.count - 1, 0)
        return pooled[self.start], changes[self.start] == changes[last]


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
        self.places = places = np.arange(longest).reshape((1, 1, 1, -1) if self.axis else (-1, 1, 1, 1))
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
    tie: float  # the metric's `tie_width`
