"""A tree on words or many features by hand: at each node, every feature's table of counts."""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from algorithms.arrays import Ints
from algorithms.trees import DecisionTree
from algorithms.trees.impurity import gain_curve
from playground.core.errors import UserError
from playground.core.fit import Fit
from playground.core.geometry import Point
from playground.core.messages import plural_template, tr
from playground.core.text import Block, Span, Styled, Table, sentences, shortened, spans
from playground.explain.highlights import class_span
from playground.explain.tree_diagram import Route, text_diagram
from playground.explain.weights import is_weighted
from playground.explain.worked.example import require_few_points
from playground.explain.worked.numerals import fixed, series
from playground.explain.worked.paper import Paper, Part, strong
from playground.models.tree.offers import Offer, average_gain, contenders, members, offers
from playground.models.tree.wording import Wording
from playground.models.tree.worked_pruning import pruning_part
from playground.models.tree.worked_splits import (
    MEASURES,
    counts_key,
    impurity,
    impurity_terms,
    leaf_verdict,
    ratio,
)

MOST_FEATURES = 10
PLACES = 3  # of a result. What it is computed from has one more


def paper_by_feature(fit: Fit[DecisionTree], probe: Point | None) -> Paper:
    dataset, model = fit.dataset, fit.model
    require_few_points(len(fit.rows))
    if (n := len(dataset.feature_names)) > MOST_FEATURES:
        text = tr("A worked solution takes at most {limit} features, and there are {n:,}.")
        raise UserError(text.format(limit=MOST_FEATURES, n=n))
    full, pruned = Wording(fit, model.full_tree_), Wording(fit, model.tree_)

    task = tr("Find the impurity of the root, the gain of every feature, and the best one to split on.")
    parts = [Part((task,), tr("The root"), [counts_key(fit), *_working(full, 0)])]
    if below := [block for node in range(1, len(full.tree.feature)) for block in _working(full, node)]:
        parts.append(Part((tr("Do the same in each node below it."),), tr("The other nodes"), below))
        parts += [pruning_part(model)] if model.ccp_alpha else []
    parts.append(_drawing(pruned, model.kept_nodes_))
    parts += [_prediction(pruned, model.kept_nodes_, probe)] if probe else []

    if pruned.tree.n_leaves == 1:
        answer = spans(tr("The tree is a single leaf, of class {name}."), name=_winner(pruned, 0))
    else:
        text = plural_template(
            "The first split is **{test}**, and the tree has {n} leaf.",
            "The first split is **{test}**, and the tree has {n} leaves.",
            pruned.tree.n_leaves,
        )
        answer = spans(text, test=pruned.test(0, 24), n=pruned.tree.n_leaves)
    rows: list[list[Span]] = [
        [str(row + 1), *map(shortened, dataset.written(dataset.values[row])), class_span(fit, label, 12)]
        for row, label in zip(fit.rows.tolist(), fit.y, strict=True)
    ]
    label = tr("class") if dataset.label_name == "class" else dataset.label_name
    table = Table([tr("point"), *map(shortened, [*dataset.feature_names, label])], rows)
    return Paper(tr("A decision tree by hand"), list(_rules(fit)), table, probe, parts, answer)


def _measure(fit: Fit) -> str:
    return str(fit.params["criterion"]).replace("gain_ratio", "entropy")


def _weights(fit: Fit) -> Ints:
    """How often a point of each class counts. Only the weights' ratios matter, so they can be whole."""
    _, sizes = np.unique(fit.y, return_counts=True)
    return math.lcm(*sizes.tolist()) // sizes if is_weighted(fit) else np.ones_like(sizes)


def _rules(fit: Fit) -> Iterator[Block]:
    params, dataset = fit.params, fit.dataset
    yield spans(MEASURES[_measure(fit)])
    if is_weighted(fit):
        each = series(f"{shortened(fit.class_name(i), 14)} × {n}" for i, n in enumerate(_weights(fit)))
        yield (tr("Shares, impurities and gains count each point by its weight: {weights}.", weights=each),)
    if dataset.words:
        yield (tr("A split on a feature of words has one branch for each of its values in the node."),)
        yield (tr("A word that has no branch at a node takes that node's commonest class."),)
    if len(dataset.words) < len(dataset.feature_names):
        yield (
            tr("A feature of numbers is cut halfway between two neighbouring values, where it gains most."),
        )
    yield spans(tr(r"A split's gain is $I - \Sigma_j (n_j / n) I_j$, with a term for each branch."))
    if params["criterion"] == "gain_ratio":
        yield spans(
            tr(
                r"Its gain ratio is its gain over its split information, "
                r"$S = \text{−}\Sigma_j (n_j / n) \, \log_2 (n_j / n)$. As in C4.5, of the features that "
                r"gain at least the average, take the one with the largest gain ratio."
            )
        )
    if params["criterion"] == "error":
        yield (tr("Splits of equal gain are ranked by their gain in Gini's index."),)
    if params["max_depth"] is not None:
        yield spans(tr("Stop at depth {depth}."), depth=params["max_depth"])
    if params["min_samples_leaf"] > 1:
        yield spans(
            tr("A split must leave at least {n} points in each branch."), n=params["min_samples_leaf"]
        )
    yield (tr("Of equally good splits take the one on the first feature, and then the lowest."),)


def _winner(words: Wording, node: int) -> Styled:
    return class_span(words.fit, words.fit.class_ids[words.tree.majority[node]], 12)


def _written(value: Fraction | float, places: int = PLACES + 1) -> str:
    return str(int(value)) if value == int(value) else fixed(value, places)


def _working(words: Wording, node: int) -> Iterator[Block]:
    fit, tree = words.fit, words.tree
    points, counts = members(fit, tree, node), tuple(np.multiply(tree.counts[node], _weights(fit)).tolist())
    text = plural_template(
        "**Node {number}** ({tests}) holds point {points}.",
        "**Node {number}** ({tests}) holds points {points}.",
        len(points),
    )
    opening = spans(text, number=node + 1, tests=words.conditions(node), points=series(fit.rows[points] + 1))
    if tree.feature[node] < 0:
        is_deepest = tree.depth[node] == fit.params["max_depth"]
        yield (*opening, " ", *leaf_verdict(counts, is_deepest, _winner(words, node)))
        return
    own, terms = _written(impurity(counts, _measure(fit))), impurity_terms(counts, _measure(fit))
    yield opening
    yield spans(
        tr("Its counts are {counts}, so $I$ = {terms} = {value}."),
        counts=ratio(counts),
        terms=terms,
        value=own,
    )
    found = offers(fit, points)
    taken = next(offer for offer in found if offer.feature == tree.feature[node])
    rivals = [offer.merit for offer in contenders(found) if offer.merit != taken.merit]
    places = next(p for p in range(PLACES, 14) if all(fixed(r, p) != fixed(taken.merit, p) for r in rivals))
    for offer in found:
        if offer.feature not in fit.dataset.words:
            yield _thresholds(fit, offer.feature, points)
        yield from _feature(fit, offer, own, places)
    yield _choice(found, taken, places)


def _thresholds(fit: Fit, feature: int, points: Ints) -> Block:
    values, codes = fit.values[points, feature], fit.class_ids.searchsorted(fit.y[points])
    cuts, gains = gain_curve(values, codes, len(fit.class_ids), _measure(fit), _weights(fit).astype(float))
    each = series(
        f"{cut:.12g} ({fixed(gain, PLACES)})".replace("-", "−")
        for cut, gain in zip(cuts, gains, strict=True)
        if min((values <= cut).sum(), (values > cut).sum()) >= fit.params["min_samples_leaf"]
    )
    text = tr("The thresholds of {feature}, with their gains, are {each}. The best gives:")
    return spans(text, feature=shortened(fit.dataset.feature_names[feature]), each=each)


def _feature(fit: Fit, offer: Offer, own: str, places: int) -> Iterator[Block]:
    counts, by_ratio = (
        [tuple(branch) for branch in np.multiply(offer.counts, _weights(fit)).tolist()],
        offer.criterion == "gain_ratio",
    )
    sizes, mixes = tuple(map(sum, counts)), [_written(impurity(branch, _measure(fit))) for branch in counts]
    names = [class_span(fit, class_id, 12) for class_id in fit.class_ids]
    yield Table(
        [strong(shortened(fit.dataset.feature_names[offer.feature])), *names, *spans("$n_j$$I_j$")],
        [
            [branch, *map(str, each), str(size), mix]
            for branch, each, size, mix in zip(offer.branches, counts, sizes, mixes, strict=True)
        ],
    )
    terms = "".join(f" − {size}/{sum(sizes)} × {mix}" for size, mix in zip(sizes, mixes, strict=True))
    gain = fixed(offer.gain, places + by_ratio)
    yield spans(tr("gain = {sum} ≈ **{gain}**"), sum=own + terms, gain=gain)
    if by_ratio:
        yield spans(
            tr("$S$ = {terms} ≈ {split}, so the gain ratio is {gain} / {split} ≈ **{ratio}**"),
            terms=impurity_terms(sizes, "entropy"), split=_written(offer.split_information, places + 1),
            gain=gain, ratio=fixed(offer.merit, places),
        )  # fmt: skip


def _choice(found: list[Offer], taken: Offer, places: int) -> Block:
    able, text = contenders(found), tr("The largest gain is {merit}, so split on **{test}**.")
    if taken.criterion == "gain_ratio":
        text = tr(
            "The average gain is {average}, which leaves {able}. The largest gain ratio there is {merit}, "
            "so split on **{test}**."
        )
    if sum(offer.merit == taken.merit for offer in able) > 1:
        if taken.criterion == "error":
            text = sentences(text, tr("Others gain as much, so the gain in Gini's index ranks them."))
        text = sentences(text, tr("Of equals, the first is taken."))
    average, names = fixed(average_gain(found), places + 1), series(offer.name for offer in able)
    return spans(text, test=taken.name, merit=fixed(taken.merit, places), average=average, able=names)


def _drawing(words: Wording, numbers: Ints) -> Part:
    tree, routes = words.tree, list[Route]([()])
    for node, parent in enumerate(tree.parent[1:], 1):
        routes.append((*routes[parent], node - int(tree.left[parent])))
    nodes = {}
    for node, route in enumerate(routes):
        own = _winner(words, node) if tree.feature[node] < 0 else Styled(words.test(node, 24))
        nodes[route] = Styled(f"{numbers[node] + 1}. {own.text}", own.ink, own.bold)
    branches = {route: words.answer(node) for node, route in enumerate(routes) if node}
    reading = tr("A point goes left where it passes the test, and right where it fails.")
    if words.fit.dataset.words:
        reading = tr("Each branch is labelled with the answer that leads along it.")
    return Part((tr("Draw the tree."),), tr("The tree"), [(reading,)], text_diagram(nodes, branches))


def _prediction(words: Wording, numbers: Ints, probe: Point) -> Part:
    fit, dataset = words.fit, words.fit.dataset
    on, at = dataset.slice(fit.slice_at), np.array([probe])
    end = int(words.tree.path(fit.to_model(probe)[0])[-1])
    text = tr("It has {tests}, so it reaches node {number}, and its class is {name}.")
    if words.tree.feature[end] >= 0:
        text = sentences(text, tr("That node has no branch for its word, and gives its commonest class."))
    if not end:
        text = tr("There is no test to pass, so its class is {name}.")
    working = spans(text, tests=words.conditions(end), number=int(numbers[end]) + 1, name=_winner(words, end))
    place = series(map(shortened, dataset.written((on.lift(at) if on else at)[0])))
    return Part(spans(tr("Classify the probe at {at}."), at=f"({place})"), tr("The probe"), [working])
