"""The out-of-bag error of a forest as its trees are added."""

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Floats, Ints
from algorithms.control import checkpoint
from algorithms.trees.batching import batches
from algorithms.trees.raster import first_largest
from algorithms.trees.routing import Routes

Bits = NDArray[np.uint8]  # eight to a byte


def running_errors(routes: Routes, left_out: Bits, points: Floats, codes: Ints) -> Floats:
    """The error of the first 1, 2, … trees, where a tree votes only on the points that it left out.

    `left_out` (trees, n / 8) holds a bit for each tree and point. Points with no vote yet are not counted.
    """
    n_trees, n_points, n_classes = len(routes.roots), len(points), routes.n_outcomes
    errors = np.full(n_trees, np.nan)
    so_far = np.zeros((n_classes, n_points), dtype=np.min_scalar_type(n_trees))
    for trees in batches(n_trees, n_points * (1 + n_classes // 16), large=True):
        progress = trees.start / n_trees
        checkpoint(progress)
        pairs = np.unpackbits(left_out[trees], axis=1, count=n_points).view(bool).ravel().nonzero()[0]
        tree = pairs // n_points
        point = pairs - tree * n_points
        choice = routes.walk(routes.roots[trees].take(tree), points, point)

        votes = np.zeros((trees.stop - trees.start, n_classes, n_points), dtype=so_far.dtype)
        votes.ravel()[(tree * n_classes + choice) * n_points + point] = 1
        for one_tree in votes:  # a running sum over the trees; cumsum is slow along this axis
            one_tree += so_far
            so_far = one_tree

        tested = votes.max(axis=1) > 0  # (trees, n)
        wrong = tested & (first_largest(votes.swapaxes(0, 1), progress) != codes)
        n_tested = tested.sum(axis=1)
        np.divide(wrong.sum(axis=1), n_tested, out=errors[trees], where=n_tested > 0)
    return errors
