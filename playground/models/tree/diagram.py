"""The tree as a diagram that is linked to the plane, and grows a split at a time.

Options: `splits` is how many splits are made. `top` names the top card by its turns from the root, such as
"LR", which outlasts a refit better than its number. While the tree is growing the diagram follows the newest
split, except at the step `held_at`, where the user chose the top card.
"""

from collections.abc import Iterator

import numpy as np

from algorithms.trees import DecisionTree, Tree
from algorithms.trees.impurity import information_gain
from playground.core.content import Change, ViewContent
from playground.core.geometry import Point
from playground.core.marks import Label, Lines, Mark
from playground.core.messages import tr
from playground.core.params import Number, Special
from playground.core.text import Advice, Block, number, shortened, spans
from playground.core.view import View, ViewContext
from playground.explain.highlights import SENTENCE_LINES, class_span
from playground.models.tree.board import Board, box_under
from playground.models.tree.cards import Cards, Room
from playground.models.tree.layers import node_boxes
from playground.models.tree.plane import cut_across, lit, tree_marks
from playground.models.tree.wording import Wording, tied

BACK_BUTTON = np.array([[0.0, 60.0, -22.0, 0.0]])


def splits_control(total: int) -> Number:
    return Number(
        "splits", tr("Splits"), tr("Grow the tree a split at a time, level by level."), None,
        low=0, high=max(total, 1), integer=True, accepts=(0, 10**9),
        special=Special(None, "∞", tr("All"), tr("Show the whole tree."), lambda _: 0),
    )  # fmt: skip


def contents(context: ViewContext[DecisionTree]) -> Iterator[ViewContent]:
    fit, whole = context.fit, context.fit.model.tree_
    total = len(whole.feature) // 2
    control = splits_control(total)
    setting = context.setting(control)
    made = total if setting is None else min(setting, total)
    tree = whole if made == total else whole.truncated(made)
    newest = int(tree.parent[-1]) if setting is not None and made else None

    words, board = Wording(fit, tree), Board.above(SENTENCE_LINES, context)
    cards = _cards(context, tree, Room(board), newest, made)
    pointed = _pointed_node(context, tree, cards)
    focus = newest if pointed is None else pointed
    boxes = context.remember(("boxes", fit.key), lambda: node_boxes(whole, fit.scaler))

    plane: list[Mark] = tree_marks(fit, tree, context.box) if made < total else []
    if focus is not None:
        plane.append(lit(boxes[focus]))
        if tree.feature[focus] >= 0:
            cut = cut_across(boxes[focus], tree.feature[focus], words.threshold(focus), context.box)
            plane.append(Lines([cut], "own", 3.0))

    marks = cards.marks(words, [] if focus is None else _lineage(tree, focus))
    if cards.nodes[0]:
        marks.append(Label((2, -9), tr("↑ back"), "accent", cards.type_size + 1, (0, 0.5), bold=True))
    if focus is None:
        sentence = _overview(tree)
    else:
        sentence = _about_node(words, focus, None if pointed is not None else (made, total))
    text = [sentence]
    if len(cards.nodes) < len(tree.feature):
        text.append((Advice(tr("Click a node to go down to it.")),))
    yield ViewContent(
        [board.chart(marks, lambda at: _clicked(tree, cards, at, made))],
        text,
        details=_key(words, cards),
        text_lines=SENTENCE_LINES,
        plane=plane,
        covers_model=made < total,
        controls=[(control, None if setting is None else made)],
    )


def _cards(
    context: ViewContext[DecisionTree], tree: Tree, room: Room, newest: int | None, made: int
) -> Cards:
    route = [] if newest is None else _lineage(tree, newest)
    top = _node_at(tree, str(context.options.get("top", "")))
    if route and context.options.get("held_at") != made:
        top = route[max(len(route) + 1 - room.levels, 0)]
    return Cards.below(top, tree, room, route)


def _pointed_node(context: ViewContext[DecisionTree], tree: Tree, cards: Cards) -> int | None:
    """The card under the pointer, or else the leaf under the selected point or the probe."""
    card = box_under(cards.edges, context.pointer[1]) if context.pointer else None
    if card is not None:
        return cards.nodes[card]
    if context.probe is None and context.selected is None:
        return None
    return int(tree.path(context.fit.to_model(context.spot)[0])[-1])


def _clicked(tree: Tree, cards: Cards, at: Point, made: int) -> Change | None:
    """Clicking a split moves it to the top. Clicking the top card or the back button goes up a level."""
    card = 0 if box_under(BACK_BUTTON, at) is not None else box_under(cards.edges, at)
    if card is None:
        return None
    top = cards.nodes[card] if card else int(tree.parent[cards.nodes[0]])
    if top < 0 or tree.feature[top] < 0:
        return None
    turns = "".join("L" if node % 2 else "R" for node in _lineage(tree, top)[1:])
    return Change({"top": turns, "held_at": made})


def _overview(tree: Tree) -> Block:
    if tree.class_weights is not None:
        return (tr("Each leaf predicts the class whose points there weigh most in all."),)
    if len(tree.feature) == 1:
        return (tr("With no split, the tree is a single leaf that predicts the commonest class."),)
    template = tr(
        "Each node asks a yes-or-no question, and each of the {leaves} leaves predicts its commonest class."
    )
    return spans(template, leaves=len(tree.feature) // 2 + 1)


def _key(words: Wording, cards: Cards) -> list[Block]:
    fit = words.fit
    key: list[Block] = [(tr("A card gives its question, its training points and their impurity."),)]
    if len(fit.class_ids) <= 4:
        names = " : ".join(shortened(fit.class_name(index), 14) for index in range(len(fit.class_ids)))
        key.append((tr("Class counts read {names}.", names=names),))
    if words.names_within(cards.name_letters) != words.axis_names:
        key.append((words.symbol_key,))
    return key + words.weights_note


def _about_node(words: Wording, node: int, step: tuple[int, int] | None) -> Block:
    """The sentence about a node. While the tree is growing, `step` is (splits made, splits in all)."""
    tree, contents, depth = words.tree, words.contents(node, 30), int(words.tree.depth[node])
    if tree.feature[node] < 0:
        template = tr("At depth {depth}, this leaf holds {contents}, so it predicts {name}.")
        if tied(tree.weighted_counts[node]):
            template = tr("The leaf here holds {contents}, and the first of the tied classes wins: {name}.")
        name = class_span(words.fit, words.fit.class_ids[tree.majority[node]])
        return spans(template, depth=depth, contents=contents, name=name)
    children = tree.weighted_counts[[tree.left[node], tree.right[node]]]
    gain = number(round(float(information_gain(children[0], children[1], words.fit.params["criterion"])), 12))
    if step:
        template = tr("Split {made} of {total}: **{test}** gains {gain} by dividing {contents}.")
        return spans(
            template, made=step[0], total=step[1], test=words.test(node), gain=gain, contents=contents
        )
    template = tr("At depth {depth}, **{test}** gains {gain} by dividing {contents}.")
    return spans(template, depth=depth, test=words.test(node), gain=gain, contents=contents)


def _lineage(tree: Tree, node: int) -> list[int]:
    """The nodes from the root down to this one."""
    nodes = [node]
    while nodes[-1]:
        nodes.append(int(tree.parent[nodes[-1]]))
    return nodes[::-1]


def _node_at(tree: Tree, turns: str) -> int:
    """The last split that these turns lead to."""
    node = 0
    for turn in turns:
        child = {"L": tree.left, "R": tree.right}[turn][node] if turn in "LR" else -1
        if child < 0 or tree.feature[child] < 0:
            break
        node = int(child)
    return node


DIAGRAM = View(
    "diagram", tr("What does the tree look like?"),
    tr("Each node's question, class counts and impurity, a split at a time."), contents,
    follows_probe=True, follows_pointer=True,
)  # fmt: skip
