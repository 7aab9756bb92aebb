"""Cost-complexity pruning, also called weakest-link pruning.

Let R be the impurity of a tree's leaves, each weighted by its share of the training points. Pruning looks
for the subtree with the least R + α × leaves. Folding the branch under a node into one leaf pays once

    α ≥ (the decrease in impurity from the branch's splits) / (its leaves − 1).

The node with the least such α is the weakest link. Folding one weakest link after another, down to the
root, passes through the best subtree for every α.
"""

import heapq
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.control import checkpoint
from algorithms.trees.impurity import ROUNDING, impurity
from algorithms.trees.tree import Tree


class PruningPath(NamedTuple):
    """One entry for the whole tree, then one for each link that is folded."""

    ccp_alphas: Floats  # ascending from 0; equally weak links repeat their α
    impurities: Floats  # R after this step
    n_leaves: Ints
    nodes: Ints  # the weakest link, which this step makes a leaf; −1 for the whole tree

    def folded_at(self, ccp_alpha: float) -> Ints:
        """The links that this α folds, in order. As in scikit-learn, 0 keeps splits that gain nothing."""
        is_folded = (self.ccp_alphas <= ccp_alpha + ROUNDING) & (ccp_alpha > 0)
        return self.nodes[1:][is_folded[1:]]


def pruning_path(tree: Tree, criterion: str) -> PruningPath:
    own = tree.impurity_decreases(criterion).tolist()
    left, right, parent = tree.left.tolist(), tree.right.tolist(), tree.parent.tolist()
    decrease, n_extra = [0.0] * len(own), [0] * len(own)  # of the branch under each node; its leaves less one

    def add_up(node: int) -> None:
        first, end = left[node], right[node] + 1
        decrease[node] = sum(decrease[first:end], own[node])
        n_extra[node] = sum(n_extra[first:end], end - first - 1)

    def fold(node: int) -> None:
        below = [node]
        for gone in below:
            if n_extra[gone]:
                decrease[gone], n_extra[gone] = 0.0, 0
                below += range(left[gone], right[gone] + 1)
        while (node := parent[node]) >= 0:
            add_up(node)

    splits = np.flatnonzero(tree.feature >= 0).tolist()
    for node in reversed(splits):
        add_up(node)
    links = sorted((decrease[node] / n_extra[node], node) for node in splits)
    steps = [(0.0, decrease[0], n_extra[0] + 1, -1)]
    while n_extra[0]:
        checkpoint()
        alpha, node = heapq.heappop(links)
        if not n_extra[node]:
            continue
        # Folding a link only strengthens those above it, so their places in the heap can wait until now.
        if (current := decrease[node] / n_extra[node]) > alpha * (1 + ROUNDING):
            heapq.heappush(links, (current, node))
            continue
        fold(node)
        steps.append((alpha, decrease[0], n_extra[0] + 1, node))
    alphas, decreases, n_leaves, nodes = map(np.array, zip(*steps, strict=True))
    impurities = np.maximum(impurity(tree.weighted_counts[0], criterion) - decreases, 0.0)
    return PruningPath(alphas, impurities, n_leaves, nodes)
