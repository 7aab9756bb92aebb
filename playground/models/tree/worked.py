"""A decision tree by hand: every candidate split of every node."""

import math
from collections import Counter
from itertools import takewhile

from algorithms.trees import DecisionTree
from playground.core.fit import Fit
from playground.core.geometry import Point
from playground.core.messages import plural_template, tr
from playground.core.text import Block, Styled, spans
from playground.explain.tree_diagram import Route, text_diagram
from playground.explain.weights import is_weighted
from playground.explain.worked.example import Example
from playground.explain.worked.numerals import series, vector
from playground.explain.worked.paper import Paper, Part
from playground.models.tree.offers import goes_by_feature
from playground.models.tree.worked_by_feature import paper_by_feature
from playground.models.tree.worked_pruning import pruning_part
from playground.models.tree.worked_splits import WorkedNode, counts_key, in_same_order, rules


def tree_paper(fit: Fit[DecisionTree], probe: Point | None, classes: tuple[int, int] | None = None) -> Paper:
    if goes_by_feature(fit):
        return paper_by_feature(fit, probe)
    example = Example.of(fit, probe, scaled=False).shortest(in_same_order)
    root = WorkedNode(example, fit.model.full_tree_, 0, _whole_weights(example))
    nodes: list[tuple[Route, WorkedNode]] = [((), root)]
    for route, node in nodes:  # the list grows as it is read: breadth-first, as the nodes are numbered
        nodes += [] if node.is_leaf else [((*route, 0), node.child(True)), ((*route, 1), node.child(False))]
    kept, pruned = fit.model.kept_nodes_, fit.model.tree_
    leaves = set(kept[pruned.feature < 0].tolist())
    labels = {}
    for route, node in nodes:
        if node.index in kept:
            own = node.winner if node.index in leaves else Styled(node.test())
            labels[route] = Styled(f"{node.index + 1}. {own.text}", own.ink, own.bold)
    diagram = text_diagram(labels)

    task = tr("Find the impurity of the root, the gain of every candidate split, and the best split.")
    parts = [Part((task,), tr("The root"), [counts_key(fit), *_working(root)])]
    if not root.is_leaf:
        working = [block for _, node in nodes[1:] for block in _working(node)]
        parts.append(Part((tr("Do the same in each node below it."),), tr("The other nodes"), working))
        parts += [pruning_part(fit.model)] if fit.model.ccp_alpha else []
    reading = [(tr("A point goes left where it passes the test, and right where it fails."),)]
    parts.append(Part((tr("Draw the tree and its regions."),), tr("The tree"), reading, diagram, ()))
    if probe:
        parts.append(_prediction(root, leaves))

    if 0 in leaves:
        answer = spans(tr("The tree is a single leaf, of class {name}."), name=root.winner)
    else:
        text = plural_template(
            "The first split is **{test}**, and the tree has {n} leaf.",
            "The first split is **{test}**, and the tree has {n} leaves.",
            len(leaves),
        )
        answer = spans(text, test=root.test(), n=len(leaves))
    ties = (tr("Of equally good splits take the one on the first feature, and then the lowest."),)
    setting = [*rules(example), ties, *example.remarks()]
    if root.tree.class_weights is not None:
        text = tr("Class weights make the classes equal: “3×2” means that point 3 counts twice.")
        setting.append((text,))
    return Paper(tr("A decision tree by hand"), setting, example.table(), probe, parts, answer)


def _whole_weights(example: Example[DecisionTree]) -> dict[int, int]:
    """How often each point counts. Only the weights' ratios matter, so they can be whole numbers."""
    sizes = Counter(example.classes)
    total = math.lcm(*sizes.values())
    return {i: total // sizes[c] if is_weighted(example.fit) else 1 for i, c in enumerate(example.classes)}


def _working(node: WorkedNode) -> list[Block]:
    text = plural_template(
        "**Node {number}** holds point {points}.", "**Node {number}** holds points {points}.", len(node.draws)
    )
    opening = spans(text, number=node.index + 1, points=node.members)
    if node.is_leaf:
        return [(*opening, " ", *node.verdict())]
    own, table, choice = node.working((0, 1))
    left = int(node.tree.left[node.index]) + 1
    children = tr("Node {left} takes its left side, and node {right} its right.", left=left, right=left + 1)
    return [opening, own, table, choice, (children,)]


def _prediction(root: WorkedNode, leaves: set[int]) -> Part:
    query, route = root.example.query, root.route()
    tests = list(takewhile(lambda node: node.index not in leaves, route))
    leaf = route[len(tests)]
    if tests:
        text = tr("It has {tests}, so it reaches node {number}, and its class is {name}.")
    else:
        text = tr("There is no test to pass, so its class is {name}.")
    passed = series(node.test(holds=node.probe_goes_left) for node in tests)
    working = [remark for node in tests for remark in node.rounding_remarks()]
    working.append(spans(text, tests=passed, number=leaf.index + 1, name=leaf.winner))
    return Part(spans(tr("Classify the probe at {at}."), at=vector(query)), tr("The probe"), working)
