"""Slow, obvious versions of the tree algorithms, and awkward inputs to try them on."""

import math
from fractions import Fraction
from itertools import pairwise

import numpy as np

from tests.samples import blobs, moons


def textbook_impurity(counts, criterion):
    """Exact for Gini and error."""
    shares = [Fraction(int(count), int(sum(counts))) for count in counts if count]
    if criterion == "gini":
        return 1 - sum(p * p for p in shares)
    if criterion == "error":
        return 1 - max(shares)
    return -sum(p * math.log2(p) for p in shares)


def cost(left, right, criterion):
    """The children's size-weighted impurity, then their Gini if the criterion is error. Lower is better."""
    names = ["error", "gini"] if criterion == "error" else [criterion]
    return tuple(
        sum(int(sum(side)) * textbook_impurity(side, name) for side in (left, right)) for name in names
    )


def allowed_splits(X, tallies, feature, criterion, min_samples_leaf):
    """(cost, feature, the largest value that goes left) for every allowed split on one feature."""
    splits = []
    for below, _ in pairwise(np.unique(X[:, feature])):
        left = X[:, feature] <= below
        if min(left.sum(), (~left).sum()) >= min_samples_leaf:
            splits.append((cost(tallies[left].sum(0), tallies[~left].sum(0), criterion), feature, below))
    return splits


def check_tree(tree, X, codes, weights, model, features_tried=None):
    """Every count is right, every split is the best, and every leaf had a reason to stop.

    `features_tried(path)` gives the features of the node at a path of 0s (left) and 1s, in order.
    """
    X, tallies = X[weights > 0], (np.eye(codes.max() + 1, dtype=int)[codes] * weights[:, None])[weights > 0]
    n_drawn = getattr(model, "max_features", X.shape[1])
    pending, visited = [(0, np.arange(len(X)), ())], 0
    while pending:
        node, inside, path = pending.pop()
        visited += 1
        counts = tallies[inside].sum(0)
        assert tree.counts[node].tolist() == counts.tolist()
        assert tree.depth[node] == len(path)
        order = list(features_tried(path) if features_tried else range(X.shape[1]))
        splits = []
        if np.count_nonzero(counts) > 1 and len(path) != model.max_depth:
            for position, feature in enumerate(order):
                if position < n_drawn or not splits:
                    splits += allowed_splits(
                        X[inside], tallies[inside], feature, model.criterion, model.min_samples_leaf
                    )
        if not splits:
            assert tree.feature[node] == tree.left[node] == tree.right[node] == -1
            continue
        values = X[inside, tree.feature[node]]
        left = values <= tree.threshold[node]
        below, above = values[left].max(), values[~left].min()
        assert tree.threshold[node] == (below if np.nextafter(below, above) == above else (below + above) / 2)
        (chosen,) = (split for split in splits if split[1:] == (tree.feature[node], below))
        best = min(splits, key=lambda split: split[0])  # the first of equals
        assert chosen[0][0] <= best[0][0] + 1e-9 if model.criterion == "entropy" else chosen == best
        assert tree.parent[tree.left[node]] == tree.parent[tree.right[node]] == node
        pending += [
            (tree.left[node], inside[left], (*path, 0)),
            (tree.right[node], inside[~left], (*path, 1)),
        ]
    assert visited == len(tree.feature)


def walk(tree, x):
    node = 0
    while tree.left[node] >= 0:
        node = tree.left[node] if x[tree.feature[node]] <= tree.threshold[node] else tree.right[node]
    return node


def same_tree(a, b):
    return all(
        np.array_equal(getattr(a, name), getattr(b, name), equal_nan=True)
        for name in ("feature", "threshold", "counts")
    )


def _awkward_inputs():
    rng = np.random.default_rng(0)
    steps = rng.integers(0, 12, (40, 2))
    labels = rng.integers(0, 3, 40)
    return {
        "moons": moons(50),
        "blobs": blobs(40),
        "conflicting duplicates": (steps % 4 * 1.0, labels),
        "adjacent floats": (1 + steps * np.finfo(float).eps, labels),
        "subnormal floats": ((steps - 6) * 5e-324, labels),
        "signed zeros": (rng.choice([-1.0, -0.0, 0.0, 1.0], (40, 2)), labels),
        "large offset": (1e15 + steps / 8, labels),
        "huge values": (rng.uniform(-1e100, 1e100, (40, 2)), labels),
        "constant feature": (steps * [0.0, 1.0], labels),
        "one place": (np.ones((40, 2)), labels),
        "one point": (np.ones((1, 2)), np.array([0])),
        "xor": (np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])),
        "32 classes": (rng.normal(size=(36, 2)), np.arange(36) % 32),
        "one feature": (rng.normal(size=(40, 1)), labels),
        "six sparse features": (rng.integers(1, 4, (40, 6)) * (rng.random((40, 6)) < 0.3) * 1.0, labels),
    }


INPUTS = _awkward_inputs()
PLANE_INPUTS = [name for name, (X, _) in INPUTS.items() if X.shape[1] == 2]
