"""The KD-tree as arrays: built a level at a time, and searched for many queries at once.

The textbook search shrinks its radius as it goes, one query at a time. Here each query fixes its radius
first: the k-th distance among the points of a small subtree around it. Any k points give a radius that is
large enough, so the leaves within it hold all the neighbours, and all queries can descend together.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.control import checkpoint
from algorithms.neighbors.distances import FEW_FEATURES, just_above, length
from algorithms.neighbors.selection import batches, earlier_copies, nearest

WORKSPACE = 131_072  # coordinates handled in one step


class Tree(NamedTuple):
    X: Floats  # (n, d)
    height: int  # the depth of the leaves
    order: Ints  # (n,) the points, leaf by leaf, so that every node's points are a run of it
    start: Ints  # (nodes,) where each node's run starts
    size: Ints  # (nodes,)
    feature: Ints  # (nodes,)
    threshold: Floats  # (nodes,)
    low: Floats  # (d, nodes) the smallest box around each node's points
    high: Floats
    copies: Ints  # (nodes,) the least of `earlier_copies` among each node's points

    def members(self, node: int) -> Ints:
        return self.order[self.start[node] : self.start[node] + self.size[node]]

    def padded_members(self, nodes: Ints) -> tuple[Ints, Bools]:
        """The points of nodes of one depth, shape (*nodes.shape, w), and which entries are only padding."""
        sizes = self.size[nodes][..., None]
        places = np.arange(sizes.max())
        return self.order.take(self.start[nodes][..., None] + places, mode="clip"), places >= sizes


def build(X: Floats, leaf_size: int) -> Tree:
    n, d = X.shape
    height = min(((n - 1) // int(leaf_size)).bit_length(), n.bit_length() - 1)
    count = 2 ** (height + 1) - 1
    start, size, copies = np.empty((3, count), np.intp)
    low, high = np.empty((2, d, count))
    tree = Tree(
        X, height, np.arange(n), start, size, np.full(count, -1), np.full(count, np.nan), low, high, copies
    )
    point_copies = earlier_copies(X)
    for depth in range(height + 1):
        nodes = np.arange(2**depth - 1, 2 ** (depth + 1) - 1)
        edges = np.arange(2 * len(nodes) + 1) * n // (2 * len(nodes))  # of the children's runs
        start[nodes], size[nodes] = edges[:-1:2], np.diff(edges[::2])
        copies[nodes] = np.minimum.reduceat(point_copies[tree.order], start[nodes])
        for j in range(d):
            checkpoint()
            values = X[:, j][tree.order]
            low[j, nodes] = np.minimum.reduceat(values, start[nodes])
            high[j, nodes] = np.maximum.reduceat(values, start[nodes])
        if depth < height:
            _split(tree, nodes, middles=edges[1::2])
    return tree


def _split(tree: Tree, nodes: Ints, middles: Ints) -> None:
    """Sort each node's run by its widest feature, and put the threshold between the two halves."""
    features = np.argmax(tree.high[:, nodes] - tree.low[:, nodes], axis=0)
    points, padding = tree.padded_members(nodes)
    values = np.where(padding, np.inf, tree.X[points, features[:, None]])
    tree.order[:] = np.take_along_axis(points, np.argsort(values, axis=1), axis=1)[~padding]
    below, above = tree.X[tree.order[middles - 1], features], tree.X[tree.order[middles], features]
    tree.feature[nodes], tree.threshold[nodes] = features, (below + above) / 2


def search_many(tree: Tree, queries: Floats, k: int, p: float) -> tuple[Floats, Ints]:
    """The distances and indices (m, k) of the neighbours of every query; k is at most n."""
    n, d = tree.X.shape
    found, neighbors = np.empty((len(queries), k)), np.empty((len(queries), k), np.intp)
    home_depth = min(tree.height, max(1, n // (2 * k)).bit_length() - 1)
    step = max(1, 2 * WORKSPACE // (d * max(32, n >> home_depth)))
    for first in range(0, len(queries), step):
        checkpoint()
        block = queries[first : first + step].T.copy()
        radius = just_above(_first_radius(tree, block, home_depth, k, p))
        for owners, leaves in _leaves_within(tree, block, radius, k, p):
            for rows, table, points in _measure_leaves(tree, block, owners, leaves, p):
                found[first + rows], neighbors[first + rows] = nearest(table, points, k)
    return found, neighbors


def _first_radius(tree: Tree, queries: Floats, depth: int, k: int, p: float) -> Floats:
    """The k-th distance from each query (d, m) among the points of its own node at `depth`."""
    everyone = np.arange(queries.shape[1])
    nodes = np.zeros_like(everyone)
    for _ in range(depth):
        nodes = 2 * nodes + 1 + (queries[tree.feature[nodes], everyone] > tree.threshold[nodes])
    points, padding = tree.padded_members(nodes)
    table = _measure(tree, queries, points, p)
    table[padding] = np.inf
    return np.partition(table, k - 1, axis=1)[:, k - 1]


def _leaves_within(
    tree: Tree, queries: Floats, radius: Floats, k: int, p: float
) -> Iterator[tuple[Ints, Ints]]:
    """Matching arrays of queries, ascending, and leaves in their reach. One query is never split up."""
    everyone = np.arange(len(radius))
    pending = [(0, everyone, np.zeros_like(everyone))]
    while pending:
        checkpoint()
        depth, owners, nodes = pending.pop()
        if depth == tree.height:
            yield owners, nodes
        elif len(owners) * len(queries) > WORKSPACE and owners[0] != owners[-1]:
            cut = owners.searchsorted((owners[0] + owners[-1]) // 2, side="right")
            pending += [(depth, owners[:cut], nodes[:cut]), (depth, owners[cut:], nodes[cut:])]
        else:
            owners, nodes = owners.repeat(2), (2 * nodes + 1).repeat(2)
            nodes[1::2] += 1
            spots = queries.take(owners, axis=1)
            closest = np.minimum(
                np.maximum(spots, tree.low.take(nodes, axis=1)), tree.high.take(nodes, axis=1)
            )
            in_reach = length(list(spots - closest), p) <= radius[owners]
            keep = np.flatnonzero(in_reach & (tree.copies[nodes] < k))
            pending.append((depth + 1, owners[keep], nodes[keep]))


def _measure_leaves(
    tree: Tree, queries: Floats, owners: Ints, leaves: Ints, p: float
) -> Iterator[tuple[Ints, Floats, Ints]]:
    """Batches of queries (m,), each with the distances (m, w) to the points (m, w) of all its leaves."""
    rows, firsts, counts = np.unique(owners, return_index=True, return_counts=True)
    for batch in batches(counts, WORKSPACE // (len(queries) * int(tree.size[-1]))):
        checkpoint()
        places = np.arange(counts[batch[0]])
        points, padding = tree.padded_members(leaves.take(firsts[batch, None] + places, mode="clip"))
        padding[places >= counts[batch, None]] = True
        points = points.reshape(len(batch), -1)
        table = _measure(tree, queries[:, rows[batch]], points, p)
        table[padding.reshape(table.shape)] = np.inf
        yield rows[batch], table, points


def _measure(tree: Tree, queries: Floats, points: Ints, p: float) -> Floats:
    """The distance from each query (d, m) to its row of points (m, w), rounded as `between` rounds it."""
    if len(queries) > FEW_FEATURES:
        return length(np.subtract(tree.X[points], queries.T[:, None], order="C"), p)
    return length([column[points] - at[:, None] for column, at in zip(tree.X.T, queries, strict=True)], p)
