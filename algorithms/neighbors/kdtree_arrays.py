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
from algorithms.neighbors.distances import FEW_FEATURES, just_above, length, tie_width
from algorithms.neighbors.selection import batches, earlier_copies, kth_bound, nearest

WORKSPACE = 131_072  # coordinates handled in one step


class KDArrays(NamedTuple):
    """Leaves differ in size by one point at most, and are padded to a common width w."""

    n: int
    height: int  # the depth of the leaves
    feature: Ints  # (nodes,)
    threshold: Floats  # (nodes,)
    low: Floats  # (d, nodes) the smallest box around each node's points
    high: Floats
    copies: Ints  # (nodes,) the least of `earlier_copies` among each node's points
    points: Ints  # (leaves, w) the indices of each leaf's points, leaves from left to right
    coordinates: Floats  # (d, leaves, w)
    padding: Bools  # (leaves, w)

    @property
    def first_leaf(self) -> int:
        return len(self.points) - 1


def build(X: Floats, leaf_size: int) -> KDArrays:
    n, d = X.shape
    height = min(((n - 1) // int(leaf_size)).bit_length(), n.bit_length() - 1)
    count = 2 ** (height + 1) - 1
    feature, threshold, copies = np.full(count, -1), np.full(count, np.nan), np.empty(count, np.intp)
    low, high = np.empty((2, d, count))
    point_copies = earlier_copies(X)
    order = np.arange(n)  # every node's points are a run of this
    for depth in range(height + 1):
        nodes = slice(2**depth - 1, 2 ** (depth + 1) - 1)
        child_edges = np.arange(2 ** (depth + 1) + 1) * n // 2 ** (depth + 1)
        starts, middles, ends = child_edges[:-1:2], child_edges[1::2], child_edges[2::2]
        copies[nodes] = np.minimum.reduceat(point_copies[order], starts)
        for j in range(d):
            checkpoint()
            values = X[:, j][order]
            low[j, nodes] = np.minimum.reduceat(values, starts)
            high[j, nodes] = np.maximum.reduceat(values, starts)
        places = starts[:, None] + np.arange((ends - starts).max())
        points, padding = order.take(places, mode="clip"), places >= ends[:, None]
        if depth < height:
            feature[nodes] = widest = np.argmax(high[:, nodes] - low[:, nodes], axis=0)
            values = np.where(padding, np.inf, X[points, widest[:, None]])
            order = np.take_along_axis(points, np.argsort(values, axis=1), axis=1)[~padding]
            threshold[nodes] = (X[order[middles - 1], widest] + X[order[middles], widest]) / 2
    coordinates = np.empty((d, *points.shape))
    for j in range(d):
        checkpoint()
        coordinates[j] = X[:, j][points]
    return KDArrays(n, height, feature, threshold, low, high, copies, points, coordinates, padding)


def search_many(tree: KDArrays, queries: Floats, k: int, p: float) -> tuple[Floats, Ints]:
    """The distances and indices (m, k) of the neighbours of every query; k is at most n."""
    n, d = tree.n, queries.shape[1]
    found, neighbors = np.empty((len(queries), k)), np.empty((len(queries), k), np.intp)
    home_depth = min(tree.height, max(1, n // (2 * k)).bit_length() - 1)
    step = max(1, 2 * WORKSPACE // (d * max(32, n >> home_depth)))
    for first in range(0, len(queries), step):
        checkpoint()
        block = queries[first : first + step].T.copy()
        radius = just_above(_first_radius(tree, block, home_depth, k, p))
        for owners, leaves in _leaves_within(tree, block, radius, k, p):
            for rows, table, points in _measure_leaves(tree, block, owners, leaves, p):
                found[first + rows], neighbors[first + rows] = nearest(table, points, k, tie_width(p))
    return found, neighbors


def _first_radius(tree: KDArrays, queries: Floats, depth: int, k: int, p: float) -> Floats:
    """A distance from each query (d, m) that takes in k points of its own node at `depth`."""
    everyone = np.arange(queries.shape[1])
    nodes = np.zeros_like(everyone)
    for _ in range(depth):
        nodes = 2 * nodes + 1 + (queries[tree.feature[nodes], everyone] > tree.threshold[nodes])
    span = 2 ** (tree.height - depth)
    table = measure(tree, queries, (nodes[:, None] + 1 - 2**depth) * span + np.arange(span), p)
    return kth_bound(table, k)[:, 0]


def _leaves_within(
    tree: KDArrays, queries: Floats, radius: Floats, k: int, p: float
) -> Iterator[tuple[Ints, Ints]]:
    """Matching arrays of queries, ascending, and leaves in their reach. One query is never split up."""
    everyone = np.arange(len(radius))
    pending = [(0, everyone, np.zeros_like(everyone))]
    while pending:
        checkpoint()
        depth, owners, nodes = pending.pop()
        if depth == tree.height:
            yield owners, nodes - tree.first_leaf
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
    tree: KDArrays, queries: Floats, owners: Ints, leaves: Ints, p: float
) -> Iterator[tuple[Ints, Floats, Ints]]:
    """Batches of queries (m,), each with the distances (m, w) to the points (m, w) of all its leaves."""
    firsts = np.flatnonzero(np.diff(owners, prepend=-1))
    rows, counts = owners[firsts], np.diff(firsts, append=len(owners))
    for batch in batches(counts, WORKSPACE // (len(queries) * tree.points.shape[1])):
        checkpoint()
        places = np.arange(counts[batch[0]])
        lists = leaves.take(firsts[batch, None] + places, mode="clip")
        table = measure(tree, queries[:, rows[batch]], lists, p)
        table.reshape(*lists.shape, -1)[places >= counts[batch, None]] = np.inf
        yield rows[batch], table, tree.points.take(lists, axis=0).reshape(table.shape)


def measure(tree: KDArrays, queries: Floats, leaves: Ints, p: float) -> Floats:
    """The distances (m, l·w) from each query (d, m) to the points of its leaves (m, l); ∞ for padding."""
    gaps = tree.coordinates.take(leaves, axis=1).reshape(*queries.shape, -1)
    gaps -= queries[:, :, None]
    # The form of the gaps sets the order of the sum, which must be that of `between`.
    table = length(list(gaps) if len(gaps) <= FEW_FEATURES else gaps.transpose(1, 2, 0).copy(), p)
    np.putmask(table, tree.padding.take(leaves, axis=0), np.inf)
    return table
