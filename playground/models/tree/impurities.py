"""The three impurities against p, the share of one class, with one node of the tree marked."""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Floats
from algorithms.trees import DecisionTree
from algorithms.trees.impurity import impurity
from playground.core.content import Axis, Chart, ViewContent
from playground.core.geometry import AxisLimits, Box
from playground.core.marks import Label, Lines, Mark, Points
from playground.core.messages import tr
from playground.core.params import Number
from playground.core.text import Block, Math, Table, percent, spans
from playground.core.view import ViewContext
from playground.explain.highlights import SENTENCE_LINES, class_span
from playground.models.tree.params import CRITERION
from playground.models.tree.plane import lit, node_edges
from playground.models.tree.wording import Wording

FORMULAS = {
    "entropy": r"-\Sigma\, p_c \log_2 p_c",
    "gini": r"1 - \Sigma\, p_c^2",
    "error": r"1 - \max\, p_c",
}


def impurity_line(path: Floats, criterion: str, in_force: str) -> Lines:
    """One impurity's curve. Each criterion has its own dashes, and the tree's is drawn heavier."""
    ink, width = ("text", 2.0) if criterion == in_force else ("muted", 1.3)
    dashed, dotted = criterion == "entropy", criterion == "error"
    return Lines([path], ink, width, dashed, legend=CRITERION.show(criterion), dotted=dotted)


def depth_control(words: Wording) -> Number:
    return Number(
        "depth", tr("Node depth"), tr("Which node to look at: 0 is the root."), 0,
        low=0, high=max(int(words.tree.depth.max()), 1), integer=True, accepts=(0, 10**9),
    )  # fmt: skip


def contents(context: ViewContext[DecisionTree]) -> Iterator[ViewContent]:
    fit, tree = context.fit, context.fit.model.tree_
    words, criterion = Wording(fit, tree), fit.params["criterion"].replace("gain_ratio", "entropy")
    control = depth_control(words)
    depth = min(context.setting(control), control.high)
    node = int(tree.path(fit.to_model(context.spot)[0])[: depth + 1][-1])
    counts = tree.weighted_counts[node]
    index = 1 if len(counts) == 2 else int(tree.majority[node])
    name, p = class_span(fit, fit.class_ids[index]), float(counts[index] / counts.sum())
    values = {kind: float(impurity(counts, kind)) for kind in FORMULAS}

    shares = np.linspace(0, 1, 201)
    mixes, top = np.column_stack([shares, 1 - shares]), 1.12 * max(1.0, *values.values())
    marks: list[Mark] = [
        *(
            impurity_line(np.column_stack([shares, impurity(mixes, kind)]), kind, criterion)
            for kind in FORMULAS
        ),
        Lines([np.array([[p, 0], [p, top]])], "own", 1.3),
        Points(np.array([[p, value] for value in values.values()]), "own", 8, legend=tr("this node")),
        Label((p, top), f"p = {p:.2f}", "own", anchor=(p > 0.5, 1), offset=(-5 if p > 0.5 else 5, -4)),
    ]
    sentence = tr(
        "Impurity is 0 for one class and greatest for an even mix; the outlined node is {share} {name}, "
        "which gives **{impurity}**."
    )
    details: list[Block] = [
        spans(tr("Training points in this node: {contents}."), contents=words.contents(node, 80)),
        Table(
            [tr("impurity"), tr("formula"), tr("value")],
            [[CRITERION.show(kind), Math(tex), f"{values[kind]:.3f}"] for kind, tex in FORMULAS.items()],
        ),
        *words.weights_note,
    ]
    if np.count_nonzero(counts) > 2 or words.weights_note:
        sentence = tr(
            "Impurity is 0 for one class and greatest for an even mix; the outlined node holds {contents}, "
            "which gives **{impurity}**."
        )
    if np.count_nonzero(counts) > 2:
        details.append((tr("The curves are for two classes. This node has more, so it can lie above them."),))
    x = Axis(tr("p, the share of {name}", name=name.text))
    yield ViewContent(
        [Chart(marks, AxisLimits(Box(-0.03, 1.03, -0.02 * top, top), None), x, Axis(tr("impurity")))],
        [
            spans(
                sentence,
                share=percent(p),
                name=name,
                contents=words.contents(node, 36),
                impurity=words.impurity(node),
            )
        ],
        details=details,
        text_lines=SENTENCE_LINES - 1,
        plane=[lit(context.remember(("boxes", fit.key), lambda: node_edges(fit, tree))[node])],
        controls=[(control, depth)],
    )
