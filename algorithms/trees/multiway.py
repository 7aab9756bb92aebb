"""Grows a tree on a table in which some features are words, level by level.

A word is given as its code, 0, 1, 2, … Splitting on such a feature makes one branch for each of its values in
the node, as ID3 does. Each feature offers one split, a number its best threshold, and the best offer wins.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.control import checkpoint
from algorithms.trees.frontier import Frontier, SortedColumns
from algorithms.trees.growth import Rules
from algorithms.trees.impurity import ROUNDING, best_by_gain_ratio, impurity
from algorithms.trees.scoring import SplitScorer
from algorithms.trees.search import SplitSearch
from algorithms.trees.tree import Tree

MOST_CODES = 256


class _Level(NamedTuple):
    """The points that are still in nodes which may split."""

    rows: Ints
    node: Ints  # of each of these rows, numbered among the open nodes
    codes: Ints
    size: Ints  # (nodes,)


class MultiwayGrower:
    def __init__(
        self,
        points: Floats,
        codes: Ints,
        n_classes: int,
        rules: Rules,
        class_weights: Floats | None,
        categorical: Collection[int],
    ) -> None:
        self._columns, self._codes, self._n_classes = np.ascontiguousarray(points.T), codes, n_classes
        self._rules, self._class_weights = rules, class_weights
        self._words = {feature: self._columns[feature].astype(np.intp) for feature in categorical}
        self._numeric = [feature for feature in range(points.shape[1]) if feature not in self._words]
        self._weights = np.ones(n_classes) if class_weights is None else class_weights
        self._least_weight = rules.min_weight_fraction_leaf * self._weights[codes].sum()
        scorer = SplitScorer(rules.criterion, n_classes, len(codes), class_weights, self._least_weight)
        tallies = scorer.packing.pack(codes, np.ones((1, len(codes)), dtype=np.int64))[:, 0]
        columns = SortedColumns(points[:, self._numeric])
        self._search = SplitSearch(columns, scorer, codes, tallies, int(rules.min_samples_leaf), 1)

    def grow(self) -> Tree:
        rows, node = np.arange(len(self._codes)), np.zeros_like(self._codes)
        parent, value, first = np.array([-1]), np.array([-1]), 0
        levels: list[tuple[Ints, Floats, Ints, Ints, Ints]] = []
        while n_nodes := len(parent):
            counts = self._counts(node, self._codes[rows], n_nodes)
            feature, threshold = np.full(n_nodes, -1), np.full(n_nodes, np.nan)
            size = counts.sum(axis=0)
            is_open = (counts.max(axis=0) < size) & (size >= 2 * self._rules.min_samples_leaf)
            if len(levels) != self._rules.max_depth and is_open.any():
                stays = is_open[node]
                level = _Level(
                    rows[stays], (is_open.cumsum() - 1)[node[stays]], self._codes[rows[stays]], size[is_open]
                )
                feature[is_open], threshold[is_open] = self._best_splits(level, counts[:, is_open])
            levels.append((feature, threshold, counts.T, parent, value))

            rows, node = rows[feature[node] >= 0], node[feature[node] >= 0]
            values, cut = self._columns[feature[node], rows], threshold[node]
            branch = np.where(np.isnan(cut), values, values > cut).astype(np.intp)
            children, node = np.unique(node * MOST_CODES + branch, return_inverse=True)
            parent, value = np.divmod(children, MOST_CODES)
            parent, value = first + parent, np.where(np.isnan(threshold[parent]), value, -1)
            first += n_nodes
        feature, threshold, counts, parent, value = map(np.concatenate, zip(*levels, strict=True))
        return Tree(feature, threshold, counts, len(self._columns), self._class_weights, parent, value)

    def _best_splits(self, level: _Level, counts: Ints) -> tuple[Ints, Floats]:
        """Each node's feature and threshold; −1 where nothing can split it, and NaN for words."""
        criterion, nodes = self._rules.criterion, np.arange(len(level.size))
        gains, seconds, thresholds = np.full((3, len(self._columns), len(nodes)), np.nan)
        weighted = counts * self._weights[:, None]
        before, total = impurity(weighted.T, criterion), weighted.sum(axis=0)
        frontier, progress = self._frontier(level, counts), 1 - len(level.rows) / len(self._codes)
        for feature in range(len(self._columns)):
            checkpoint(progress)
            if feature in self._words:
                owner, children = self._by_value(level, self._words[feature].take(level.rows))
            else:
                column = self._numeric.index(feature)
                owner, children, thresholds[feature] = self._by_cut(frontier, column, progress)
            weighted = children * self._weights[:, None]
            weight = weighted.sum(axis=0)
            share = weight / total.take(owner)
            is_small = children.sum(axis=0) < self._rules.min_samples_leaf
            is_small |= weight < self._least_weight * (1 - ROUNDING)
            is_allowed = np.bincount(owner, minlength=len(nodes)) > 1
            is_allowed[owner[is_small]] = False
            after = np.bincount(owner, share * impurity(weighted.T, criterion), len(nodes))
            gains[feature] = np.where(is_allowed, (before - after).clip(0), np.nan)
            if criterion == "gain_ratio":
                seconds[feature] = np.bincount(owner, -share * np.log2(share), len(nodes))
            elif criterion == "error":
                seconds[feature] = np.bincount(owner, share * impurity(weighted.T, "gini"), len(nodes))
        if criterion == "gain_ratio":
            best = best_by_gain_ratio(gains, seconds)
        else:
            leads = gains >= np.fmax.reduce(gains) - ROUNDING
            if criterion == "error":
                leads &= seconds <= np.where(leads, seconds, np.inf).min(axis=0) + ROUNDING
            best = leads.argmax(axis=0)
        is_split = gains[best, nodes] >= 0
        return np.where(is_split, best, -1), np.where(is_split, thresholds[best, nodes], np.nan)

    def _by_value(self, level: _Level, values: Ints) -> tuple[Ints, Ints]:
        """A child for each value in each node: its node, and its counts (classes, children)."""
        width = int(values.max()) + 1
        cell = level.node * width + values
        is_used = np.bincount(cell) > 0
        used = np.flatnonzero(is_used)
        return used // width, self._counts((is_used.cumsum() - 1).take(cell), level.codes, len(used))

    def _by_cut(self, frontier: Frontier, column: int, progress: float) -> tuple[Ints, Ints, Floats]:
        """The same for the two sides of each node's best threshold, and that threshold."""
        nodes = np.arange(len(frontier.size))
        splits = self._search.search(frontier, nodes, np.full((len(nodes), 1), column), progress)
        found, thresholds = nodes[splits.score > -np.inf], np.full(len(nodes), np.nan)
        splits = splits.take(found)
        thresholds[found] = self._search.thresholds(frontier, found, splits)
        sides = np.hstack([splits.left_tally, frontier.tally[:, found] - splits.left_tally])
        return np.tile(found, 2), self._search.scorer.packing.unpack(sides), thresholds

    def _frontier(self, level: _Level, counts: Ints) -> Frontier:
        node = np.full(len(self._codes), len(level.size))
        node[level.rows] = level.node
        order = self._search.columns.order
        slots = np.take_along_axis(order, node[order].argsort(kind="stable")[:, : len(level.rows)], axis=1)
        tally = self._search.scorer.packing.pack(np.arange(self._n_classes), counts.T).sum(axis=2)
        nodes = np.arange(len(level.size))
        return Frontier(slots, level.size, np.zeros_like(nodes), tally, nodes, None, len(node))

    def _counts(self, group: Ints, codes: Ints, n_groups: int) -> Ints:
        return np.bincount(codes * n_groups + group, minlength=self._n_classes * n_groups).reshape(
            -1, n_groups
        )
