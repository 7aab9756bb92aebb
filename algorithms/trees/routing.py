"""Sends many points down many trees at once."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.control import checkpoint
from algorithms.slices import Slice
from algorithms.trees.batching import batches

STEPS_BETWEEN_SWEEPS = 4  # a sweep for finished walks costs about as much as a step

# A batch of trees, breadth-first: features and thresholds (−1 and NaN at leaves), and the leaves' classes.
Nodes = tuple[Ints, Floats, Ints]


@dataclass(frozen=True)
class Routes:
    """Trees reduced to their tests, in one table.

    The first `n_outcomes` rows are where a walk can end: a forest's classes, or a single tree's node ids.
    They lead back to themselves, so a finished walk can take more steps unharmed. Every other row is a split.
    """

    n_outcomes: int
    roots: Ints  # (trees,) rows
    feature: Ints  # (rows,)
    threshold: Floats  # (rows,)
    children: Ints  # (rows, 2): the rows to the left and to the right

    @staticmethod
    def to_classes(grown: Iterable[Nodes], n_classes: int, n_features: int) -> "Routes":
        """Routes to the class of each leaf. Only one batch of trees need be in memory at a time."""
        feature_type = np.min_scalar_type(n_features)
        # A bytearray grows in place, where joining arrays at the end would hold the forest twice.
        roots = bytearray()
        feature = bytearray(np.zeros(n_classes, dtype=feature_type).data)
        threshold = bytearray(np.zeros(n_classes).data)
        children = bytearray(np.arange(n_classes, dtype=np.int32).repeat(2).data)
        n_rows = n_classes
        for node_feature, node_threshold, majority in grown:
            splits = np.flatnonzero(node_feature >= 0)
            row = majority.astype(np.int32)
            row[splits] = n_rows + np.arange(len(splits))
            n_roots = len(row) - 2 * len(splits)
            roots += row[:n_roots].data
            children += row[n_roots:].data
            feature += node_feature[splits].astype(feature_type).data
            threshold += node_threshold[splits].data
            n_rows += len(splits)
        return Routes(
            n_classes,
            np.frombuffer(roots, dtype=np.int32),
            np.frombuffer(feature, dtype=feature_type),
            np.frombuffer(threshold),
            np.frombuffer(children, dtype=np.int32).reshape(-1, 2),
        )

    @staticmethod
    def to_leaves(feature: Ints, low: Floats, high: Floats, parent: Ints) -> "Routes":
        """Routes to node ids, for one tree whose nodes are each reached by low < x ≤ high.

        A split on words becomes a chain. Is x at most this child's `high`? If not, ask the next child.
        If so, is it above its `low`? A word that falls in no child ends at the split itself.
        """
        n_nodes, nodes = len(feature), np.arange(len(feature))
        asked = nodes[1:][high[1:] < np.inf]  # the children that have a test of their `high`
        words = asked[low[asked] > -np.inf]  # and of their `low`
        by_high, by_low = n_nodes + np.arange(len(asked)), n_nodes + len(asked) + np.arange(len(words))
        row, is_first = nodes.copy(), parent[asked] != parent[asked - 1]
        row[parent[asked[is_first]]] = by_high[is_first]
        within, offered = (
            row.copy(),
            np.append(row, 0),
        )  # where a walk goes once x ≤ high, and before it knows
        within[words], offered[asked] = by_low, by_high
        has_next = np.append(parent, -1)[asked + 1] == parent[asked]
        beyond = np.where(has_next, offered[asked + 1], parent[asked])
        return Routes(
            n_nodes,
            row[:1],
            np.concatenate([np.zeros_like(feature), feature[parent[asked]], feature[parent[words]]]),
            np.concatenate([np.zeros(n_nodes), high[asked], low[words]]),
            np.hstack([[nodes, nodes], [within[asked], beyond], [parent[words], row[words]]]).T.copy(),
        )

    def sliced(self, on: Slice | None) -> "Routes":
        if on is None:
            return self
        feature, threshold = on.tests(self.feature, self.threshold)
        return replace(self, feature=feature, threshold=threshold)

    def outcomes(self, points: Floats, trees: slice = slice(None)) -> Ints:
        """Where each point ends in each of these trees, shape (trees, points)."""
        roots, points = self.roots[trees], np.ascontiguousarray(points)
        ends = np.empty((len(roots), len(points)), dtype=np.min_scalar_type(-self.n_outcomes))
        for some_points in batches(len(points), 1):
            point = np.arange(some_points.start, some_points.stop)
            for some_trees in batches(len(roots), len(point)):
                starts = roots[some_trees]
                walks = self.walk(starts.repeat(len(point)), points, np.tile(point, len(starts)))
                ends[some_trees, some_points] = walks.reshape(len(starts), len(point))
        return ends

    def walk(self, roots: Ints, points: Floats, point: Ints) -> Ints:
        """The outcome of each walk w, which sends points[point[w]] down from roots[w]."""
        values, children = points.ravel(), self.children.ravel()
        row, point_start = roots.astype(np.intp), point * points.shape[1]
        walk = np.arange(len(row))
        ends = np.empty_like(row)
        while len(walk):
            checkpoint()
            for _ in range(STEPS_BETWEEN_SWEEPS):
                goes_right = values.take(point_start + self.feature.take(row)) > self.threshold.take(row)
                row += row + goes_right
                row[:] = children.take(row)
            ends[walk] = row
            going = (row >= self.n_outcomes).nonzero()[0]
            walk, row, point_start = walk.take(going), row.take(going), point_start.take(going)
        return ends

    def nodes_of(self, trees: Ints) -> Nodes:
        """The nodes of these trees, as `to_classes` takes them."""
        levels = [self.roots[trees]]
        while len(level := levels[-1]):
            levels.append(self.children.take(level[level >= self.n_outcomes], axis=0).ravel())
        rows = np.concatenate(levels)
        is_split = rows >= self.n_outcomes
        feature = np.where(is_split, self.feature.take(rows).astype(np.intp), -1)
        return feature, np.where(is_split, self.threshold.take(rows), np.nan), rows
