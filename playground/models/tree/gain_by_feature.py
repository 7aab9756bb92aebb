"""Why a node split as it did, among many features or words: a bar for each feature, and its counts."""

from collections.abc import Iterator

import numpy as np

from algorithms.trees import DecisionTree
from algorithms.trees.impurity import impurity
from playground.core.content import Change, Chart, ViewContent
from playground.core.geometry import Point
from playground.core.marks import Boxes, Label, Mark
from playground.core.messages import tr, trn
from playground.core.params import Choice
from playground.core.text import Block, Span, Table, sentences, shortened, spans
from playground.core.view import ViewContext
from playground.explain.highlights import class_span
from playground.models.tree.board import Board
from playground.models.tree.offers import Offer, average_gain, contenders, members, node_rings, offers
from playground.models.tree.params import CRITERION
from playground.models.tree.splitting import figure
from playground.models.tree.wording import Wording

MOST_NODES, MOST_BARS, MOST_CLASSES = 60, 10, 4
ROW = 26.0  # pixels


def contents(context: ViewContext[DecisionTree]) -> Iterator[ViewContent]:
    fit, tree = context.fit, context.fit.model.tree_
    words, asked = Wording(fit, tree), context.options.get("node")
    listed = np.flatnonzero(tree.counts.max(axis=1) < tree.counts.sum(axis=1)).tolist()
    listed = [node for place, node in enumerate(listed) if place < MOST_NODES or node == asked] or [0]
    nodes = Choice(
        "node", tr("Node"), tr("The nodes that hold more than one class, by the tests that lead to them."), 0,
        options={node: words.conditions(node) for node in listed},
    )  # fmt: skip
    node = context.setting(nodes)
    points = members(fit, tree, node)
    found = context.remember(("offers", fit.model_key, node), lambda: offers(fit, points))
    plane, controls = [node_rings(fit, fit.rows[points])] if node else [], [(nodes, node)]
    if not found:
        reason = tr("This node holds one class only, so no cut can gain anything and it stays a leaf.")
        if np.count_nonzero(tree.counts[node]) > 1:
            reason = tr("No feature has an allowed split here, so this node stays a leaf.")
        yield ViewContent(text=[(reason,)], plane=plane, controls=controls)
        return
    taken = next((offer for offer in found if offer.feature == tree.feature[node]), None)
    ranked = sorted(found, key=lambda offer: (offer is not taken, -offer.merit))[:MOST_BARS]
    bars = [offer for offer in found if offer in ranked]
    shown = next((offer for offer in bars if offer.feature == context.options.get("shown")), ranked[0])
    yield ViewContent(
        [_chart(Board.above(0, context).width, bars, shown, contenders(found), taken)],
        [_sentence(found, taken), *_arithmetic(words, shown)],
        details=[*_remarks(found), *words.weights_note],
        plane=plane,
        controls=controls,
    )


def _chart(width: float, bars: list[Offer], shown: Offer, able: list[Offer], taken: Offer | None) -> Chart:
    board, start = Board(width, ROW * (len(bars) + 1)), 0.36 * width
    scale = (width - start - 44) / (max(offer.merit for offer in bars) or 1.0)
    by_ratio = shown.criterion == "gain_ratio"
    marks: list[Mark] = [
        Label((start, -ROW / 2), tr("gain ratio") if by_ratio else tr("gain"), "muted", 11, (0, 0.5))
    ]
    for row, offer in enumerate(bars, 1):
        y, end, bold = -ROW * (row + 0.5), start + scale * offer.merit, offer is taken
        if offer is shown:
            marks.append(Boxes(np.array([[0, width, y - ROW / 2, y + ROW / 2]]), "own", 0.1, radius=4))
        ink = "own" if bold else "muted" if offer in able else "faint"
        marks += [
            Label((start - 8, y), offer.name, "text", 12, (1, 0.5), bold=bold, room=start - 10),
            Boxes(np.array([[start, end + 1, y - ROW / 4, y + ROW / 4]]), ink),
            Label((end + 6, y), figure(offer.merit), "text", 12, (0, 0.5), bold=bold),
        ]

    def pick(at: Point) -> Change | None:
        row = int(-at[1] // ROW) - 1
        return Change({"shown": bars[row].feature}) if 0 <= row < len(bars) else None

    return board.chart(marks, pick)


def _sentence(found: list[Offer], taken: Offer | None) -> Block:
    if taken is None:
        return (tr("The tree's limits keep this node a leaf. These are the splits that it could have made."),)
    if taken.criterion == "gain_ratio":
        text = tr(
            "The tree took **{test}**: of the features that gain at least the average, {average}, none has "
            "a larger gain ratio than its {merit}."
        )
    else:
        text = tr("The tree took **{test}**: no feature gains more than its {merit}.")
    if sum(offer.merit == taken.merit for offer in contenders(found)) > 1:
        tie = tr("Others gain as much, so the gain in Gini's index ranks them.")
        text = sentences(text, tie if taken.criterion == "error" else tr("Of equals, the first is taken."))
    return spans(text, test=taken.name, merit=figure(taken.merit), average=figure(average_gain(found)))


def _arithmetic(words: Wording, offer: Offer) -> list[Block]:
    fit, criterion = words.fit, offer.criterion
    counts, weighted = (np.vstack([part, part.sum(axis=0)]) for part in (offer.counts, offer.weighted))
    classes = np.flatnonzero(counts[-1])
    names: list[Span] = [class_span(fit, fit.class_ids[index], 8) for index in classes]
    cells = counts[:, classes]
    if len(classes) > MOST_CLASSES:
        names, cells = [tr("points")], counts.sum(axis=1, keepdims=True)
    mixes, sizes = [figure(mix, 4) for mix in impurity(weighted, criterion)], weighted.sum(axis=1)
    rows = [
        [shortened(branch, 16), *(f"{count:,}" for count in own), mix]
        for branch, own, mix in zip([*offer.branches, tr("node")], cells, mixes, strict=True)
    ]
    terms = "".join(
        f" − {size:g}/{sizes[-1]:g} × {mix}" for size, mix in zip(sizes, mixes[:-1], strict=False)
    )
    measure = CRITERION.show(criterion.replace("gain_ratio", "entropy"))
    blocks: list[Block] = [
        Table([shortened(fit.dataset.feature_names[offer.feature], 16), *names, measure], rows),
        spans(tr("gain = {sum} ≈ **{gain}**"), sum=mixes[-1] + terms, gain=figure(offer.gain)),
    ]
    if criterion == "gain_ratio":
        text = tr("gain ratio = gain / split information = {gain} / {split} ≈ **{ratio}**")
        split = figure(offer.split_information, 4)
        blocks.append(spans(text, gain=figure(offer.gain, 4), split=split, ratio=figure(offer.merit)))
    return blocks


def _remarks(found: list[Offer]) -> list[Block]:
    said = [tr("Click a bar for its counts. A feature of numbers offers its threshold of largest gain.")]
    if found[0].criterion == "gain_ratio":
        said.append(
            tr(
                "The split information is the entropy of the branches' sizes. As in C4.5, a feature that "
                "gains less than the average cannot win: its bar is faint."
            )
        )
    if (more := len(found) - MOST_BARS) > 0:
        said.append(trn("{n:,} weaker feature is not shown.", "{n:,} weaker features are not shown.", more))
    return [(sentence,) for sentence in said]
