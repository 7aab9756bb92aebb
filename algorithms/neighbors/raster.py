"""Maps of a KNN model: what to paint from the tiles of `tiles.py`, and when a tile needs no more work."""

import math
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.control import checkpoint
from algorithms.neighbors.plane import SMALLEST_TILE, Plane
from algorithms.neighbors.selection import earlier_copies, nearest
from algorithms.neighbors.tiles import Pixels, Tiles, Words
from algorithms.neighbors.voting import (
    SHORTEST_DISTANCE,
    inverse_distance_weights,
    tally,
    verdict,
    verdict_types,
)

MOST_CANDIDATES = 250_000  # in one group of tiles; a larger group is finished half at a time
CLOSE_VOTE = 1e-9  # a relative lead that the order of a sum cannot overturn

Layers = Sequence[np.ndarray]  # one array for each image of a map


class Painter(Protocol):
    """One kind of map."""

    dtypes: list[np.dtype]  # of its images
    labels: Ints  # (n,) a tile whose candidates all share a label is of one colour
    tokens: Words | None  # (words, n) if the map depends only on the sum of the neighbours' tokens

    def flat(self, tiles: Tiles, labels: Ints) -> Layers:
        """The values (T,) of tiles whose remaining candidates all have these labels."""

    def detailed(self, pixels: Pixels) -> Layers:
        """The values (y, x, T) of every pixel of a batch."""


def paint(painter: Painter, X: Floats, k: int, p: float, xs: Floats, ys: Floats) -> Layers:
    """The painter's images, each (len(ys), len(xs)), for axes in any order."""
    if len(xs) == 0 or len(ys) == 0:
        return [np.empty((len(ys), len(xs)), dtype) for dtype in painter.dtypes]
    (xs, columns), (ys, rows) = _ascending(xs), _ascending(ys)
    plane = Plane(X, k, p, xs, ys)
    images = [np.empty((len(plane.ys), len(plane.xs)), dtype) for dtype in painter.dtypes]
    words = 0 if painter.tokens is None else len(painter.tokens)
    first = plane.first_tiles(np.flatnonzero(earlier_copies(X) < k), words)
    pending = _fill_flat(images, painter, first)
    while pending:
        left = sum(len(tiles) * tiles.height * tiles.width for tiles in pending)
        checkpoint(max(0.0, 1 - left / (len(xs) * len(ys))))
        tiles = pending.pop()
        if len(tiles) > 1 and tiles.count.sum() + words * len(tiles) > MOST_CANDIDATES:
            pending += [tiles.select(half) for half in np.array_split(np.arange(len(tiles)), 2)]
        elif _ready_for_pixels(tiles, painter):
            for pixels in plane.resolve(tiles):
                _fill(
                    images,
                    pixels.batch.tiles,
                    [layer.transpose(2, 0, 1) for layer in painter.detailed(pixels)],
                )
        else:
            parts = plane.divide(tiles, halvings=2)
            pending += _fill_flat(images, painter, plane.prune(parts, painter.tokens))
    return [np.ascontiguousarray(image[rows][:, columns]) for image in images]


def _ready_for_pixels(tiles: Tiles, painter: Painter) -> bool:
    """Whether dividing the tiles again would cost more than it saves."""
    area = tiles.height * tiles.width
    if painter.tokens is None and area <= 8 * SMALLEST_TILE and tiles.count.sum() < 1.5 * tiles.need.sum():
        return True  # the neighbours themselves stay listed, so these lists cannot get much shorter
    return area <= 2 * SMALLEST_TILE


def _ascending(axis: Floats) -> tuple[Floats, slice | Ints]:
    """The distinct values of an axis in order, and the index that puts them back as they came."""
    if (axis[1:] > axis[:-1]).all():
        return axis, slice(len(axis))
    if (axis[1:] < axis[:-1]).all():
        return axis[::-1], slice(len(axis) - 1, None, -1)
    return np.unique(axis, return_inverse=True)


def _fill_flat(images: Layers, painter: Painter, tiles: Tiles) -> list[Tiles]:
    """Paint the tiles that are of one colour, and return the others, if there are any."""
    labels, flat = _common_label(tiles, painter.labels)
    if flat.any():
        done = tiles.select(np.flatnonzero(flat))
        _fill(images, done, [layer[:, None, None] for layer in painter.flat(done, labels[flat])])
    return [] if flat.all() else [tiles.select(np.flatnonzero(~flat))]


def _common_label(tiles: Tiles, labels: Ints) -> tuple[Ints, Bools]:
    """The label of each tile's first candidate, and whether all the others, if any, share it."""
    pooled = labels.take(np.append(tiles.pool, 0))  # the extra entry is the first of an empty last list
    changes = np.concatenate([[0], np.cumsum(pooled[1:] != pooled[:-1])])
    last = tiles.start + np.maximum(tiles.count - 1, 0)
    return pooled[tiles.start], changes[tiles.start] == changes[last]


def _fill(images: Layers, tiles: Tiles, layers: Layers) -> None:
    for image, layer in zip(images, layers, strict=True):
        blocks = image.reshape(-1, tiles.height, image.shape[1] // tiles.width, tiles.width)
        blocks[tiles.row, :, tiles.column] = layer


class CellPainter:
    """Names each set of neighbours by the sum, modulo 2⁶⁴, of a random number for each point."""

    def __init__(self, n: int) -> None:
        self.dtypes: list[np.dtype] = [np.dtype(np.uint64)]
        self.labels: Ints = np.arange(n)
        self._keys = np.random.default_rng(0).integers(2**64, size=(1, n), dtype=np.uint64)
        self.tokens: Words | None = self._keys

    def flat(self, tiles: Tiles, labels: Ints) -> Layers:
        return [tiles.total[0] + self._keys[0, labels] * tiles.need.astype(np.uint64)]

    def detailed(self, pixels: Pixels) -> Layers:
        return [pixels.batch.add_tokens(self._keys, pixels.chosen)[0]]


class CountPainter:
    """The verdict of equal votes.

    A token is a row of counters, one a class, with a 1 for the point's own. The counters are just wide
    enough for k, and lie side by side in 64-bit words, so one addition counts up to eight classes.
    """

    def __init__(self, classes: Ints, n_classes: int, k: int, layers: int) -> None:
        self.dtypes = verdict_types(n_classes)[:layers]
        self.labels = classes
        self._n_classes = n_classes
        self._counter = np.min_scalar_type(k)
        per_word = 8 // self._counter.itemsize
        counters = np.eye(n_classes, per_word * math.ceil(n_classes / per_word), dtype=self._counter)
        self._class_tokens = counters.view(np.uint64).T
        self._point_tokens = self._class_tokens.take(classes, axis=1)
        self.tokens: Words | None = self._point_tokens

    def flat(self, tiles: Tiles, labels: Ints) -> Layers:
        return self._read(
            tiles.total + self._class_tokens.take(labels, axis=1) * tiles.need.astype(np.uint64)
        )

    def detailed(self, pixels: Pixels) -> Layers:
        return self._read(pixels.batch.add_tokens(self._point_tokens, pixels.chosen))

    def _read(self, totals: Words) -> Layers:
        counters = np.ascontiguousarray(totals)[..., None].view(self._counter)
        per_word = counters.shape[-1]
        votes = np.array([counters[c // per_word, ..., c % per_word] for c in range(self._n_classes)])
        return verdict(votes)[: len(self.dtypes)]


class WeightPainter:
    """The verdict of votes weighted by 1/d. These change from pixel to pixel, so neighbours stay listed."""

    def __init__(self, classes: Ints, n_classes: int, k: int, layers: int) -> None:
        self.dtypes = verdict_types(n_classes)[:layers]
        self.labels = classes
        self.tokens: Words | None = None
        self._n_classes, self._k = n_classes, k

    def flat(self, tiles: Tiles, labels: Ints) -> Layers:
        return [labels, np.ones(len(tiles), np.float32), np.zeros(len(tiles), bool)][: len(self.dtypes)]

    def detailed(self, pixels: Pixels) -> Layers:
        batch, distances, chosen = pixels
        weights = batch.lists(chosen / np.maximum(distances, SHORTEST_DISTANCE))
        height, width, count, longest = weights.shape
        points = batch.lists(batch.points)[0, 0]
        # One small matrix product a tile: (classes, candidates) @ (candidates, pixels).
        membership = self.labels[points][:, None] == np.arange(self._n_classes)[:, None]
        votes = np.empty((self._n_classes, count, height * width))
        by_tile = weights.reshape(-1, count, longest).transpose(1, 2, 0)
        np.matmul(membership.astype(np.float64), by_tile, out=votes.transpose(1, 0, 2))
        result = verdict(votes, CLOSE_VOTE)

        # `predict` adds the weights nearest first and treats exact matches apart. Where either could
        # matter, do just as it does.
        doubtful = np.nonzero(result.tied | (votes.max(axis=0) >= 0.5 / SHORTEST_DISTANCE))
        tile, pixel = doubtful
        if len(tile):
            table = batch.lists(distances)[pixel // width, pixel % width, tile]
            found, neighbors = nearest(table, points[tile], self._k)
            exact = verdict(tally(self.labels[neighbors], inverse_distance_weights(found), self._n_classes))
            for layer, values in zip(result, exact, strict=True):
                layer[doubtful] = values
        return [layer.T.reshape(height, width, count) for layer in result[: len(self.dtypes)]]
