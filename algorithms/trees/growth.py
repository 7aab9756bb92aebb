"""Grows trees level by level, many trees at once.

The textbook grows a tree by recursion: split a node, then grow each child. The nodes of one depth do not
affect each other, so splitting them all together gives the same tree. It takes a few array operations for
each level in place of each node, and no tree is too deep for it.
"""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.checks import require_choice, require_integer, require_number
from algorithms.control import checkpoint
from algorithms.trees.batching import batches
from algorithms.trees.frontier import Frontier, SortedColumns, child_slots, root_slots
from algorithms.trees.impurity import CRITERIA
from algorithms.trees.sampling import Keys, child_keys, shuffled_features
from algorithms.trees.scoring import SplitScorer
from algorithms.trees.search import Splits, SplitSearch


@dataclass(frozen=True)
class Rules:
    """How to choose a split, and when to stop."""

    criterion: str
    max_depth: int | None
    min_samples_leaf: int
    max_features: int
    min_weight_fraction_leaf: float = 0.0

    def __post_init__(self) -> None:
        require_choice("criterion", self.criterion, CRITERIA)
        if self.max_depth is not None:
            require_integer("max_depth", self.max_depth, 1)
        require_integer("min_samples_leaf", self.min_samples_leaf, 1)
        require_integer("max_features", self.max_features, 1)
        require_number("min_weight_fraction_leaf", self.min_weight_fraction_leaf, at_least=0)


@dataclass(frozen=True)
class Grown:
    """A batch of trees as nodes, breadth-first: the roots, then the two children of each split in turn."""

    feature: Ints  # −1 at a leaf
    threshold: Floats  # NaN at a leaf
    counts: Ints  # (classes, nodes)


class Grower:
    """Grows trees on one training set. Each tree's weights add up to `sample_size`."""

    def __init__(
        self,
        points: Floats,
        codes: Ints,
        n_classes: int,
        sample_size: int,
        rules: Rules,
        class_weights: Floats | None = None,
    ) -> None:
        self._codes = codes.astype(np.min_scalar_type(n_classes))
        self._columns = SortedColumns(points)
        total = sample_size if class_weights is None else class_weights[codes].sum()
        least_weight = float(rules.min_weight_fraction_leaf * total)
        self._scorer = SplitScorer(rules.criterion, n_classes, sample_size, class_weights, least_weight)
        self._max_depth = rules.max_depth
        self._min_samples_leaf = int(rules.min_samples_leaf)
        self._max_features = min(int(rules.max_features), points.shape[1])

    def grow(self, weights: Ints, keys: Keys | None = None, span: tuple[float, float] = (0.0, 1.0)) -> Grown:
        """One tree for each row of `weights` (trees, n), which says how often each point counts.

        With `keys` (trees,), every node takes the features in an order of its own. The progress that is
        reported runs through `span`.
        """
        tallies = self._scorer.packing.pack(self._codes, weights)  # (words, trees, n)
        search = SplitSearch(
            self._columns,
            self._scorer,
            np.tile(self._codes, len(weights)),
            tallies.reshape(-1, weights.size),
            self._min_samples_leaf,
            self._max_features,
        )
        level, frontier = self._roots(weights > 0, tallies.sum(axis=2), keys, span[0])
        levels, n_open = [level], frontier.slots.shape[1]
        while len(frontier.size):
            progress = span[0] + (span[1] - span[0]) * (1 - frontier.slots.shape[1] / n_open)
            parents, splits = search.best_splits(frontier, self._feature_orders(frontier), progress)
            places = frontier.place.take(parents)
            level.feature[places] = splits.feature
            level.threshold[places] = search.thresholds(frontier, parents, splits)
            child_places = _child_places(level, places)
            level, frontier = self._children(frontier, parents, splits, child_places, len(levels), progress)
            levels.append(level)
        return _join(levels, span[1])

    def _roots(
        self, drawn: Bools, tallies: Ints, keys: Keys | None, progress: float
    ) -> tuple[Grown, Frontier]:
        """The first level, and those of its nodes that may split."""
        sizes, counts = drawn.sum(axis=1), self._scorer.packing.unpack(tallies)
        is_open = self._may_split(counts, sizes, depth=0)
        opened = is_open.nonzero()[0]
        return _leaves(counts), Frontier(
            slots=root_slots(self._columns, drawn & is_open[:, None], progress),
            size=sizes[opened],
            tree=opened,
            tally=tallies[:, opened],
            place=opened,
            keys=None if keys is None else keys[opened],
            n_slots=drawn.size,
        )

    def _children(
        self, frontier: Frontier, parents: Ints, splits: Splits, places: Ints, depth: int, progress: float
    ) -> tuple[Grown, Frontier]:
        """The next level, and those of its nodes that may split: the left children, then the right ones."""
        sizes = _with_remainder(splits.left_size, frontier.size.take(parents))
        tallies = _with_remainder(splits.left_tally, frontier.tally.take(parents, axis=1))
        counts = self._scorer.packing.unpack(tallies)
        level = _leaves(np.empty_like(counts))
        level.counts[:, places] = counts
        is_open = self._may_split(counts, sizes, depth)
        opened = is_open.nonzero()[0]
        return level, Frontier(
            slots=child_slots(frontier, parents, splits.feature, sizes, is_open, progress),
            size=sizes.take(opened),
            tree=frontier.tree.take(parents.take(opened, mode="wrap")),
            tally=tallies.take(opened, axis=1),
            place=places.take(opened),
            keys=None if frontier.keys is None else child_keys(frontier.keys.take(parents)).take(opened),
            n_slots=frontier.n_slots,
        )

    def _may_split(self, counts: Ints, sizes: Ints, depth: int) -> Bools:
        if depth == self._max_depth:
            return np.zeros(len(sizes), dtype=bool)
        return (counts.max(axis=0) < counts.sum(axis=0)) & (sizes >= 2 * self._min_samples_leaf)

    def _feature_orders(self, frontier: Frontier) -> Ints:
        if frontier.keys is None:
            return np.arange(self._columns.n_features)[None].repeat(len(frontier.size), axis=0)
        return shuffled_features(frontier.keys, self._columns.n_features)


def _leaves(counts: Ints) -> Grown:
    n_nodes = counts.shape[1]
    return Grown(np.full(n_nodes, -1), np.full(n_nodes, np.nan), counts)


def _with_remainder(left: Ints, whole: Ints) -> Ints:
    return np.concatenate([left, whole - left], axis=-1)


def _child_places(level: Grown, parents: Ints) -> Ints:
    """Where the left, then the right, children of these splits stand in the next level."""
    after_right = 2 * (level.feature >= 0).cumsum().take(parents)
    return np.concatenate([after_right - 2, after_right - 1])


def _join(levels: list[Grown], progress: float) -> Grown:
    feature = np.concatenate([level.feature for level in levels])
    threshold = np.concatenate([level.threshold for level in levels])
    counts = np.empty((len(levels[0].counts), len(feature)), dtype=np.int64)
    for classes in batches(*counts.shape, large=True):
        checkpoint(progress)
        np.concatenate([level.counts[classes] for level in levels], axis=1, out=counts[classes])
    return Grown(feature, threshold, counts)
