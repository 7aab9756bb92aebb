"""The nodes that await a split, with their points kept sorted by every feature.

Each feature is sorted once, at the start. Handing a node's points to its children keeps their order, so
nothing is sorted again. Point i in tree t of a batch is the *slot* t·n + i.
"""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.control import checkpoint
from algorithms.trees.batching import batches
from algorithms.trees.sampling import Keys

_LEFT, _RIGHT, _FINISHED = 0, 1, 2
_LEFT_AND_RIGHT = np.array([[_LEFT], [_RIGHT]], dtype=np.int8)


class SortedColumns:
    """The training points by feature, and their order in each."""

    def __init__(self, points: Floats) -> None:
        self.n_points, self.n_features = points.shape
        self.values: Floats = np.empty(points.shape[::-1])  # (d, n)
        self.order: Ints = np.empty(self.values.shape, dtype=np.intp)  # (d, n)
        self.has_ties = False
        for feature in range(self.n_features):
            checkpoint(0.0)
            self.values[feature] = points[:, feature]
            self.order[feature] = self.values[feature].argsort()
            ascending = self.values[feature].take(self.order[feature])
            self.has_ties |= bool((ascending[1:] == ascending[:-1]).any())


@dataclass
class Frontier:
    """Row f of `slots` holds the slots of node 0 sorted by feature f, then those of node 1, and so on."""

    slots: Ints  # (d, total size)
    size: Ints  # (nodes,)
    tree: Ints  # (nodes,)
    tally: Ints  # (words, nodes)
    place: Ints  # (nodes,): each node's number within its level, breadth-first
    keys: Keys | None  # (nodes,), where features are drawn at random
    n_slots: int  # trees × n

    def __post_init__(self) -> None:
        self.start: Ints = self.size.cumsum() - self.size

    def first_positions(self, nodes: Ints, feature: Ints) -> Ints:
        """Where each of these nodes begins in the flattened `slots`, in the row of its feature."""
        return feature * self.slots.shape[1] + self.start.take(nodes)

    def sorted_slots(self, nodes: Ints, feature: Ints) -> Ints:
        """The slots of these nodes end to end, each node's in the order of its feature."""
        size = self.size.take(nodes)
        end = size.cumsum()
        positions = (self.first_positions(nodes, feature) - end + size).repeat(size)
        positions += np.arange(len(positions))
        return self.slots.take(positions)


def root_slots(columns: SortedColumns, drawn: Bools, progress: float) -> Ints:
    """`Frontier.slots` for roots that hold the points marked in `drawn` (trees, n)."""
    tree_starts = np.arange(0, drawn.size, columns.n_points).repeat(drawn.sum(axis=1))
    slots = np.empty((columns.n_features, len(tree_starts)), dtype=np.intp)
    for row, order in zip(slots, columns.order, strict=True):
        checkpoint(progress)
        ranks = drawn.take(order, axis=1).ravel().nonzero()[0]
        ranks -= tree_starts
        np.add(order.take(ranks), tree_starts, out=row)
    return slots


def child_slots(
    frontier: Frontier, parents: Ints, feature: Ints, sizes: Ints, is_open: Bools, progress: float
) -> Ints:
    """`Frontier.slots` for the open children of `parents`, which split on `feature`.

    `sizes`, `is_open` and the result list all the left children, then all the right ones.
    """
    sizes, is_open = sizes.reshape(2, -1), is_open.reshape(2, -1)
    fates = np.where(is_open, _LEFT_AND_RIGHT, _FINISHED)
    fate = np.full(frontier.n_slots, _FINISHED, dtype=np.int8)
    fate[frontier.sorted_slots(parents, feature)] = fates.T.repeat(sizes.T.ravel())
    n_left, n_right = (sizes * is_open).sum(axis=1).tolist()

    slots = np.empty((len(frontier.slots), n_left + n_right), dtype=np.intp)
    for rows in batches(*frontier.slots.shape):
        checkpoint(progress)
        old, new = frontier.slots[rows].ravel(), slots[rows]
        side = fate.take(old)
        new[:, :n_left] = old.compress(side == _LEFT).reshape(len(new), n_left)
        new[:, n_left:] = old.compress(side == _RIGHT).reshape(len(new), n_right)
    return slots
