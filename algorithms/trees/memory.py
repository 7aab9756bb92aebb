"""Refuses a fit that could pass the memory limit, before any work is done.

The size of a tree is not known until it is grown, so the estimate takes the worst case: a leaf for every
distinct point, or as many leaves as the depth and the leaf size allow.
"""

import math
from bisect import bisect_right

from algorithms.control import MEMORY_LIMIT, TooLargeError
from algorithms.trees.growth import Rules

# Bytes, rounded up from measured peaks.
PER_VALUE = 48  # the data, its sorted columns and the nodes' feature orders
PER_POINT = 250  # the split search
PER_POINT_AND_CLASS = 16  # its tallies
PER_NODE = 100  # the tree being grown
PER_NODE_AND_CLASS = 16  # its counts, twice while the levels are joined
PER_STORED_SPLIT = 20  # the trees already grown
PER_TREE = 32


def require_memory(
    shape: tuple[int, ...], n_classes: int, rules: Rules, n_trees: int = 1, n_draws: int | None = None
) -> None:
    """Raise TooLargeError unless the fit is sure to have room. `n_draws` is the bootstrap size."""
    n_points, n_features = shape

    def needed(n: int) -> float:
        leaves = _most_leaves(n, n_draws if n_draws is None else n_draws * n / n_points, rules)
        classes = min(n_classes, n)
        return (
            n * (PER_VALUE * n_features + PER_POINT + PER_POINT_AND_CLASS * classes)
            + 2 * leaves * (PER_NODE + PER_NODE_AND_CLASS * classes)
            + n_trees * (PER_TREE + PER_STORED_SPLIT * leaves)
        )

    if needed(n_points) <= MEMORY_LIMIT:
        return
    affordable = bisect_right(range(1, n_points), float(MEMORY_LIMIT), key=needed)
    model = "a tree" if n_trees == 1 else f"{n_trees:,} trees"
    remedies = [f"about {affordable:,} points"] * (affordable > 0) + ["fewer trees"] * (n_trees > 1)
    raise TooLargeError(
        f"{model} on {n_points:,} points could need {needed(n_points) / 1e6:,.0f} MB, and the limit is "
        f"{MEMORY_LIMIT / 1e6:,.0f} MB: use {' or '.join(remedies) or 'fewer features'}",
        affordable,
    )


def _most_leaves(n_points: int, n_draws: float | None, rules: Rules) -> float:
    distinct = n_points if n_draws is None else n_points * -math.expm1(-n_draws / n_points)
    by_size = max(1.0, distinct / min(int(rules.min_samples_leaf), n_points))
    return by_size if rules.max_depth is None else min(by_size, 2.0 ** min(int(rules.max_depth), 64))
