"""The kinds of map: what each makes of a tile's neighbours."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Bools, Ints
from algorithms.neighbors.selection import nearest
from algorithms.neighbors.tiles import Pixels, Tiles, Words
from algorithms.neighbors.voting import (
    SHORTEST_DISTANCE,
    inverse_distance_weights,
    tally,
    verdict,
    verdict_types,
)

CLOSE_VOTE = 1e-9  # a relative lead that the order of a sum cannot overturn

Layers = Sequence[np.ndarray]  # one array for each image of a map


class Painter(ABC):
    """One kind of map."""

    dtypes: list[np.dtype]  # of its images
    labels: Ints  # (n,) a tile whose candidates all share a label is of one colour
    tokens: Words | None  # (words, n) if the map depends only on the sum of the neighbours' tokens

    def settled(self, tiles: Tiles) -> tuple[Ints, Bools]:
        """A label for each tile, and whether it is of one colour: as if all its candidates had that label."""
        return tiles.common_label(self.labels)

    @abstractmethod
    def flat(self, tiles: Tiles, labels: Ints) -> Layers:
        """The values (T,) of settled tiles."""

    @abstractmethod
    def detailed(self, pixels: Pixels) -> Layers:
        """The values (y, x, T) of every pixel of a batch."""


class CellPainter(Painter):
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


class CountPainter(Painter):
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

    def settled(self, tiles: Tiles) -> tuple[Ints, Bools]:
        """Where only the winner is asked for, a lead that the remaining votes cannot close is enough."""
        labels, flat = super().settled(tiles)
        if len(self.dtypes) > 1 or not tiles.total.any():
            return labels, flat
        owners = np.arange(len(tiles)).repeat(tiles.count)  # freshly pruned lists lie end to end
        slots = self.labels.take(tiles.pool) * len(tiles) + owners
        listed = np.bincount(slots, minlength=self._n_classes * len(tiles)).reshape(-1, len(tiles))
        sure = self._votes(tiles.total)
        fewest = sure + np.maximum(tiles.need - (tiles.count - listed), 0)
        most = sure + np.minimum(tiles.need, listed)
        decided = (most >= fewest.max(axis=0)).sum(axis=0) == 1
        return np.where(decided, fewest.argmax(axis=0), labels), flat | decided

    def flat(self, tiles: Tiles, labels: Ints) -> Layers:
        remaining = self._class_tokens.take(labels, axis=1) * tiles.need.astype(np.uint64)
        return self._read(tiles.total + remaining)

    def detailed(self, pixels: Pixels) -> Layers:
        return self._read(pixels.batch.add_tokens(self._point_tokens, pixels.chosen))

    def _read(self, totals: Words) -> Layers:
        return verdict(self._votes(totals))[: len(self.dtypes)]

    def _votes(self, totals: Words) -> Ints:
        counters = np.ascontiguousarray(totals)[..., None].view(self._counter)
        per_word = counters.shape[-1]
        return np.array([counters[c // per_word, ..., c % per_word] for c in range(self._n_classes)])


class WeightPainter(Painter):
    """The verdict of votes weighted by 1/d. These change from pixel to pixel, so neighbours stay listed."""

    def __init__(self, classes: Ints, n_classes: int, k: int, layers: int) -> None:
        self.dtypes = verdict_types(n_classes)[:layers]
        self.labels = classes
        self.tokens: Words | None = None
        self._n_classes, self._k = n_classes, k

    def flat(self, tiles: Tiles, labels: Ints) -> Layers:
        return [labels, np.ones(len(tiles), np.float32), np.zeros(len(tiles), bool)][: len(self.dtypes)]

    def detailed(self, pixels: Pixels) -> Layers:
        batch, distances, chosen, tie = pixels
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
            found, neighbors = nearest(table, points[tile], self._k, tie)
            exact = verdict(tally(self.labels[neighbors], inverse_distance_weights(found), self._n_classes))
            for layer, values in zip(result, exact, strict=True):
                layer[doubtful] = values
        return [layer.T.reshape(height, width, count) for layer in result[: len(self.dtypes)]]
