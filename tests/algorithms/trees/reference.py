"""Holds a fast tree to the textbook's, node by node, and awkward inputs to try it on."""

import numpy as np
import pytest

from algorithms import textbook
from tests.samples import blobs, moons


def check_tree(tree, X, codes, weights, model, features_tried=None):
    """Every count is right, every split is the textbook's, and every leaf had a reason to stop.

    `features_tried(path)` gives the features of the node at a path of 0s (left) and 1s, in order.
    """
    n_drawn = getattr(model, "max_features", X.shape[1])
    pending, visited = [(0, np.arange(len(X)).repeat(weights), ())], 0
    while pending:
        node, inside, path = pending.pop()
        visited += 1
        counts = np.bincount(codes[inside], minlength=codes.max() + 1)
        assert tree.counts[node].tolist() == counts.tolist()
        assert tree.depth[node] == len(path)
        splits = {}
        if np.count_nonzero(counts) > 1 and len(path) != model.max_depth:
            for position, feature in enumerate(features_tried(path) if features_tried else range(X.shape[1])):
                if position < n_drawn or not splits:
                    splits |= _allowed_splits(X, codes, inside, feature, model)
        if not splits:
            assert tree.feature[node] == tree.left[node] == tree.right[node] == -1
            continue
        values = X[inside, tree.feature[node]]
        left = values <= tree.threshold[node]
        below, above = values[left].max(), values[~left].min()
        assert tree.threshold[node] == (below if np.nextafter(below, above) == above else (below + above) / 2)
        chosen, best = (tree.feature[node], below), max(splits, key=splits.get)
        assert (
            splits[chosen] == pytest.approx(splits[best]) if model.criterion == "entropy" else chosen == best
        )
        assert tree.parent[tree.left[node]] == tree.parent[tree.right[node]] == node
        pending += [
            (tree.left[node], inside[left], (*path, 0)),
            (tree.right[node], inside[~left], (*path, 1)),
        ]
    assert visited == len(tree.feature)


def _allowed_splits(X, codes, rows, feature, model):
    """{(feature, the largest value that goes left): gains}. Adjacent floats have no midpoint; ranks do."""
    values, ranks = np.unique(X[rows, feature], return_inverse=True)
    plain = textbook.DecisionTree(model.criterion, max_depth=0).fit(ranks[:, None], codes[rows])
    candidates = plain.candidates(np.arange(len(rows)), features=[0])
    return {
        (feature, values[int(cut)]): gains
        for (_, cut), gains in candidates.items()
        if min(len(set(rows[ranks < cut])), len(set(rows[ranks > cut]))) >= model.min_samples_leaf
    }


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
