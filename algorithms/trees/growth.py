"""Grows trees level by level, many trees at once.

The textbook grows a tree by recursion: split a node, then grow each child. The nodes of one depth do not
affect each other, so splitting them all together gives the same tree. It takes a few array operations for
each level in place of each node, and no tree is too deep for it.
"""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.checks import require_choice, require_integer
from algorithms.trees.impurity import CRITERIA
from algorithms.trees.sampling import Keys, child_keys, shuffled_features
from algorithms.trees.scoring import Scorer
from algorithms.trees.search import Nodes, SortedColumns, Splits, SplitSearch


@dataclass(frozen=True)
class Rules:
    """How to choose a split, and when to stop."""

    criterion: str
    max_depth: int | None
    min_samples_leaf: int
    max_features: int

    def __post_init__(self) -> None:
        require_choice("criterion", self.criterion, CRITERIA)
        if self.max_depth is not None:
            require_integer("max_depth", self.max_depth, 1)
        require_integer("min_samples_leaf", self.min_samples_leaf, 1)
        require_integer("max_features", self.max_features, 1)


@dataclass(frozen=True)
class Grown:
    """A batch of trees as nodes, breadth-first: the roots, then the two children of each split in turn."""

    feature: Ints  # −1 at a leaf
    threshold: Floats  # NaN at a leaf
    counts: Ints  # (classes, nodes)


class Grower:
    """Grows trees on one training set. Each tree's weights add up to `sample_size`."""

    def __init__(self, points: Floats, codes: Ints, n_classes: int, sample_size: int, rules: Rules) -> None:
        self._codes = codes
        self._columns = SortedColumns(points, codes)
        self._scorer = Scorer(rules.criterion, n_classes, sample_size)
        self._max_depth = rules.max_depth
        self._min_samples_leaf = int(rules.min_samples_leaf)
        self._max_features = min(int(rules.max_features), points.shape[1])

    def grow(self, weights: Ints, keys: Keys | None = None, span: tuple[float, float] = (0.0, 1.0)) -> Grown:
        """One tree for each row of `weights` (trees, n), which says how often each point counts.

        With `keys` (trees,), every node takes the features in an order of its own. The progress that is
        reported runs through `span`.
        """
        packing = self._scorer.packing
        tallies = packing.pack(self._codes, weights)
        nodes = _roots(weights, tallies)
        search = SplitSearch(
            self._columns,
            self._scorer,
            tallies.reshape(packing.n_words, -1),
            self._min_samples_leaf,
            self._max_features,
        )
        n_points = len(nodes.pool)
        levels: list[Grown] = []
        while True:
            counts = packing.unpack(nodes.tally)
            level = Grown(np.full(len(nodes.size), -1), np.full(len(nodes.size), np.nan), counts)
            is_open = (counts.max(axis=0) < counts.sum(axis=0)) & (nodes.size >= 2 * self._min_samples_leaf)
            opened = is_open.nonzero()[0]
            levels.append(level)
            if len(opened) == 0 or len(levels) - 1 == self._max_depth:
                return _join(levels)

            nodes = nodes.take(opened)
            progress = span[0] + (span[1] - span[0]) * (1 - int(nodes.size.sum()) / n_points)
            splits = search.best_splits(nodes, self._feature_orders(opened, keys), progress)
            found = (splits.score > -np.inf).nonzero()[0]
            parents = opened[found]
            level.feature[parents] = splits.feature[found]
            level.threshold[parents] = splits.threshold[found]
            nodes = _children(nodes, splits, found)
            keys = None if keys is None else child_keys(keys[parents])

    def _feature_orders(self, opened: Ints, keys: Keys | None) -> Ints:
        n_features = self._columns.n_features
        if keys is None:
            return np.broadcast_to(np.arange(n_features), (len(opened), n_features))
        return shuffled_features(keys[opened], n_features)


def _roots(weights: Ints, tallies: Ints) -> Nodes:
    n_trees, n_points = weights.shape
    drawn = weights > 0
    size = drawn.sum(axis=1)
    trees = np.arange(n_trees)
    pool = np.flatnonzero(drawn) - (trees * n_points).repeat(size)
    return Nodes(pool, size.cumsum() - size, size, trees, tallies.sum(axis=2))


def _children(nodes: Nodes, splits: Splits, found: Ints) -> Nodes:
    """The left and right child of each node in `found`, in turn."""
    start, left_size, left_tally = (
        splits.start[found],
        splits.left_size[found],
        splits.left_tally.take(found, 1),
    )
    return Nodes(
        splits.pool,
        _interleave(start, start + left_size),
        _interleave(left_size, nodes.size[found] - left_size),
        nodes.tree[found].repeat(2),
        _interleave(left_tally, nodes.tally.take(found, 1) - left_tally),
    )


def _interleave(left: Ints, right: Ints) -> Ints:
    both = np.empty((*left.shape[:-1], 2 * left.shape[-1]), dtype=left.dtype)
    both[..., 0::2], both[..., 1::2] = left, right
    return both


def _join(levels: list[Grown]) -> Grown:
    return Grown(
        np.concatenate([level.feature for level in levels]),
        np.concatenate([level.threshold for level in levels]),
        np.concatenate([level.counts for level in levels], axis=1),
    )
