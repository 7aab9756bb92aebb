"""The tree on words, against a plain ID3 that shares no code with it."""

import math
from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest

from algorithms.slices import Slice
from algorithms.textbook import ID3
from algorithms.trees import DecisionTree


def mixed(labels, weights, criterion):
    totals = [count * weights[label] for label, count in Counter(labels).items()]
    shares = [total / sum(totals) for total in totals]
    if criterion == "gini":
        return 1 - sum(p * p for p in shares)
    return 1 - max(shares) if criterion == "error" else -sum(p * math.log2(p) for p in shares)


def id3(rows, words, criterion, weights, least):
    """(majority, feature, threshold, {branch: node}) for rows of (values, label)."""

    def weight(part):
        return sum(weights[label] for _, label in part)

    def gain(parts, by):
        own = [mixed([label for _, label in part], weights, by) for part in (rows, *parts)]
        return own[0] - sum(weight(part) / weight(rows) * i for part, i in zip(parts, own[1:], strict=True))

    def merit(offer):
        return [
            round(gain(offer[2].values(), by), 10) for by in [criterion] + ["gini"] * (criterion == "error")
        ]

    def ratio(offer):
        shares = [weight(part) / weight(rows) for part in offer[2].values()]
        return round(gain(offer[2].values(), "entropy") / -sum(p * math.log2(p) for p in shares), 10)

    labels = sorted({label for _, label in rows})
    majority = max(labels, key=lambda label: weight([row for row in rows if row[1] == label]))
    offers = []
    for feature in range(len(rows[0][0]) if len(labels) > 1 else 0):
        own, values = [], sorted({x[feature] for x, _ in rows})
        for cut in [None] if feature in words else [(a + b) / 2 for a, b in pairwise(values)]:
            parts = {}
            for row in rows:
                parts.setdefault(row[0][feature] if cut is None else row[0][feature] > cut, []).append(row)
            if len(parts) > 1 and min(map(len, parts.values())) >= least:
                own.append((feature, cut, parts))
        offers += [max(own, key=merit)] if own else []
    if not offers:
        return majority, None, None, {}
    if criterion == "gain_ratio":
        average = sum(merit(offer)[0] for offer in offers) / len(offers)
        offers = [offer for offer in offers if merit(offer)[0] >= average - 1e-9]
    feature, cut, parts = max(offers, key=ratio if criterion == "gain_ratio" else merit)
    return (
        majority,
        feature,
        cut,
        {b: id3(part, words, criterion, weights, least) for b, part in parts.items()},
    )


def classify(node, x):
    majority, feature, cut, children = node
    branch = children and (x[feature] if cut is None else x[feature] > cut)
    return classify(children[branch], x) if children and branch in children else majority


def nested(tree, node=0):
    if tree.feature[node] < 0:
        return tree.majority[node], None, None, {}
    cut = None if tree.splits_on_words(node) else tree.threshold[node]
    children = {
        tree.value[child] if cut is None else k: nested(tree, child)
        for k, child in enumerate(tree.children(node))
    }
    return tree.majority[node], tree.feature[node], cut, children


def table(seed, n=40):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, [3, 5, 2, 4], (n, 4)).astype(float)
    y = np.where(rng.random(n) < 0.3, rng.integers(0, 3, n), (X[:, 0] + (X[:, 1] > 2)) % 3).astype(int)
    y[:3] = 0, 1, 2
    return X, y, [0, 1, 2, 3] if seed % 2 else [0, 2]


EVERYWHERE = np.array(list(product(range(4), range(6), range(3), range(4))), dtype=float)


@pytest.mark.parametrize("criterion", ["entropy", "gini", "error", "gain_ratio"])
@pytest.mark.parametrize("seed", range(12))
def test_it_is_the_tree_of_a_plain_id3(criterion, seed):
    X, y, words = table(seed)
    weights, least = {0: 1, 1: 4 if seed % 3 == 0 else 1, 2: 1}, 1 + (seed >= 8)
    model = DecisionTree(criterion, None, least, weights, categorical_features=words).fit(X, y)
    expected = id3(list(zip(X.tolist(), y.tolist(), strict=True)), words, criterion, weights, least)
    assert nested(model.tree_) == expected
    assert model.predict(EVERYWHERE).tolist() == [classify(expected, x) for x in EVERYWHERE.tolist()]
    if weights[1] == 1:
        plain = ID3(criterion, None, least, words).fit(X, y)
        assert (plain.predict(EVERYWHERE) == model.predict(EVERYWHERE)).all()


@pytest.mark.parametrize("seed", range(4))
def test_paths_boxes_and_grids_agree_with_predict(seed):
    X, y, words = table(seed)
    model = DecisionTree(categorical_features=words).fit(X, y)
    tree = model.tree_
    ends = tree.apply(EVERYWHERE)
    assert [tree.path(x)[-1] for x in EVERYWHERE] == ends.tolist()
    low, high = tree.boxes()[ends].transpose(2, 0, 1)
    assert ((low < EVERYWHERE) & (high >= EVERYWHERE)).all()
    on, xs = Slice(X[0], (0, 1)), np.linspace(-1, 5, 25)
    points = on.lift(np.array([(x, y) for y in xs for x in xs]))
    assert (model.predict_grid(xs, xs, on).ravel() == model.predict(points)).all()
    assert tree.truncated(1).n_leaves == len(tree.children(0))


@pytest.mark.parametrize("alpha", [0.005, 0.015, 0.03, 0.08])
def test_pruning_finds_the_cheapest_subtree(alpha):
    X, y, words = table(1, 80)
    model = DecisionTree(ccp_alpha=alpha, categorical_features=words).fit(X, y)

    def cost(tree, node, may_fold):
        counts = tree.counts[node]
        as_leaf = counts.sum() / len(y) * (1 - ((counts / counts.sum()) ** 2).sum()) + alpha
        below = sum(cost(tree, child, may_fold) for child in tree.children(node)) or as_leaf
        return min(as_leaf, below) if may_fold else below

    assert cost(model.tree_, 0, False) == pytest.approx(cost(model.full_tree_, 0, True))


@pytest.mark.parametrize("features, cause", [([2], "indices"), ([True], "indices"), ([1], "whole numbers")])
def test_what_is_no_code_is_refused(features, cause):
    with pytest.raises(ValueError, match=cause):
        DecisionTree(categorical_features=features).fit([[0, 0.5], [1, 1]], [0, 1])
