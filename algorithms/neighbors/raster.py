"""Maps of a KNN model: the neighbours of every pixel, found for whole tiles at a time.

A tile keeps a list of candidates and the number of them that each of its pixels still needs. Quartering it
shortens the list (`pruning.py` says why that is safe). Once the candidates left cannot change the colour, the
tile is painted whole. Small tiles measure what remains from each pixel, with the arithmetic of `KNN.predict`.
"""

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.control import checkpoint
from algorithms.neighbors.painters import Layers, Painter
from algorithms.neighbors.plane import SMALLEST_TILE, Plane
from algorithms.neighbors.selection import earlier_copies
from algorithms.neighbors.tiles import Tiles

MOST_CANDIDATES = 250_000  # in one group of tiles; a larger group is finished half at a time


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
    if pending and len(first) > 1:  # a single tile is too large to lose any candidates
        pending = _fill_flat(images, painter, plane.prune(pending[0], painter.tokens))
    while pending:
        left = sum(len(tiles) * tiles.height * tiles.width for tiles in pending)
        checkpoint(max(0.0, 1 - left / (len(xs) * len(ys))))
        tiles = pending.pop()
        if len(tiles) > 1 and tiles.count.sum() + words * len(tiles) > MOST_CANDIDATES:
            pending += [tiles.select(half) for half in np.array_split(np.arange(len(tiles)), 2)]
        elif tiles.height * tiles.width <= 2 * SMALLEST_TILE:  # dividing again would cost more than it saves
            for pixels in plane.resolve(tiles):
                layers = [layer.transpose(2, 0, 1) for layer in painter.detailed(pixels)]
                _fill(images, pixels.batch.tiles, layers)
        else:
            parts = plane.divide(tiles, halvings=2)
            pending += _fill_flat(images, painter, plane.prune(parts, painter.tokens))
    return [np.ascontiguousarray(image[rows][:, columns]) for image in images]


def _ascending(axis: Floats) -> tuple[Floats, slice | Ints]:
    """The distinct values of an axis in order, and the index that puts them back as they came."""
    if (axis[1:] > axis[:-1]).all():
        return axis, slice(len(axis))
    if (axis[1:] < axis[:-1]).all():
        return axis[::-1], slice(len(axis) - 1, None, -1)
    return np.unique(axis, return_inverse=True)


def _fill_flat(images: Layers, painter: Painter, tiles: Tiles) -> list[Tiles]:
    """Paint the tiles that are of one colour, and return the others, if there are any."""
    labels, flat = painter.settled(tiles)
    if flat.any():
        done = tiles.select(np.flatnonzero(flat))
        _fill(images, done, [layer[:, None, None] for layer in painter.flat(done, labels[flat])])
    return [] if flat.all() else [tiles.select(np.flatnonzero(~flat))]


def _fill(images: Layers, tiles: Tiles, layers: Layers) -> None:
    """Write each layer, which broadcasts to (T, height, width), into the tiles' places in its image."""
    for image, layer in zip(images, layers, strict=True):
        blocks = image.reshape(-1, tiles.height, image.shape[1] // tiles.width, tiles.width)
        blocks[tiles.row, :, tiles.column] = layer
