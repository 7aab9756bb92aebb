"""Refuses a fit that could pass the memory limit, before any work is done.

The size of a tree is not known until it is grown, so the estimate takes the worst case: a leaf for every
distinct point, or as many leaves as the depth and the leaf size allow.
"""

import math
from bisect import bisect_right
from collections.abc import Callable

from algorithms.control import MEMORY_LIMIT
from algorithms.errors import TreesTooLargeError
from algorithms.trees.growth import Rules

# Bytes, from the sizes of the arrays and from measured peaks.
PER_BATCH = 30_000_000  # scratch space that the batch sizes bound
PER_VALUE = 56  # the data, its sorted orders and the nodes' feature orders
PER_POINT = 100  # the split search
PER_POINT_AND_CLASS = 12  # its tallies
PER_NODE = 100  # the tree being grown
PER_NODE_AND_CLASS = 16  # its counts, twice while the levels are joined
PER_STORED_SPLIT = 19  # the trees already grown: 17 in arrays that keep some room to grow
PER_TREE = 32
PER_DRAW = 16  # the table of n log n, for entropy


def require_memory(
    shape: tuple[int, ...],
    n_classes: int,
    rules: Rules,
    n_trees: int = 1,
    draws_for: Callable[[int], int] | None = None,
) -> None:
    """Raise TooLargeError unless the fit has room. A bootstrap of n makes `draws_for(n)` draws."""
    n_points, n_features = shape

    def needed(n: int) -> int:
        return bytes_needed(
            n, n_features, min(n_classes, n), rules, n_trees, draws_for(n) if draws_for else None
        )

    if needed(n_points) <= MEMORY_LIMIT:
        return
    affordable = bisect_right(range(1, n_points), MEMORY_LIMIT, key=needed)
    needed_mb = needed(n_points) // 10**6 + 1
    raise TreesTooLargeError(n_trees, n_points, needed_mb, MEMORY_LIMIT // 10**6, affordable)


def bytes_needed(
    n_points: int, n_features: int, n_classes: int, rules: Rules, n_trees: int = 1, n_draws: int | None = None
) -> int:
    """The most that a fit may take. `n_draws` is the size of a bootstrap sample, if there is one."""
    distinct = n_points if n_draws is None else math.ceil(n_points * -math.expm1(-n_draws / n_points))
    leaves = max(1, distinct // int(rules.min_samples_leaf))
    if rules.max_depth is not None:
        leaves = min(leaves, 2 ** min(int(rules.max_depth), 64))
    return (
        PER_BATCH
        + n_points * (PER_VALUE * n_features + PER_POINT + PER_POINT_AND_CLASS * n_classes)
        + 2 * leaves * (PER_NODE + PER_NODE_AND_CLASS * n_classes)
        + (PER_DRAW * (n_draws or n_points) if rules.criterion in ("entropy", "gain_ratio") else 0)
        + n_trees * (PER_TREE + n_points // 8 + PER_STORED_SPLIT * leaves)
    )
