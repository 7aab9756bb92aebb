"""The tree as a diagram that is linked to the plane. It grows a split at a time, and shrinks as it is pruned.

Options: `splits` is how many splits are made. `top` names the top node by its turns from the root, such as
"LR", which outlasts a refit better than its number.
"""

from collections.abc import Collection, Iterator
from string import ascii_lowercase, digits

import numpy as np

from algorithms.trees import DecisionTree, Tree
from playground.core.content import Change, ViewContent
from playground.core.geometry import Point
from playground.core.marks import Label, Lines, Mark
from playground.core.messages import plural_template, tr
from playground.core.params import Number, Special
from playground.core.text import Advice, Block, Span, number, shortened, spans
from playground.core.view import OPENED_FIRST, ViewContext
from playground.explain.beat import BY_HAND
from playground.explain.highlights import SENTENCE_LINES, class_span
from playground.models.tree.board import Board, box_under
from playground.models.tree.cards import Cards, Faces
from playground.models.tree.outline import Outline
from playground.models.tree.plane import cuts_of, lit, node_edges, tree_marks
from playground.models.tree.pruning import Fading, fading
from playground.models.tree.why import path_sentence
from playground.models.tree.wording import Wording, tied

BACK_BUTTON = np.array([[0.0, 60.0, -18.0, 0.0]])
TURNS = "LR" + ascii_lowercase + digits  # a letter for each child of a node
WHOLE = 32  # a tree of this many leaves is drawn whole, however little room there is


def splits_control(total: int) -> Number:
    return Number(
        "splits", tr("Splits"), tr("Grow the tree a split at a time, level by level."), None,
        low=0, high=max(total, 1), integer=True, accepts=(0, 10**9),
        special=Special(None, "∞", "", "", lambda _: 0),  # the slider's end, so it needs no button
    )  # fmt: skip


def drawing_of(faces: Faces, board: Board, top: int, wanted: Collection[int], rows: int) -> Cards | Outline:
    return Cards.below(top, faces.words.tree, board) or Outline.below(top, faces, board, wanted, rows)


def contents(context: ViewContext[DecisionTree]) -> Iterator[ViewContent]:
    fit, whole, pruning = context.fit, context.fit.model.tree_, fading(context.fit.model)
    total = len(whole.feature) - whole.n_leaves
    control = splits_control(total)
    setting = context.setting(control)
    made = total if setting is None else min(setting, total)
    tree = pruning.tree if setting is None else whole.truncated(made)
    newest = int(tree.parent[-1]) if setting is not None and made else None

    words = Wording(fit, tree)
    faces = Faces(words, pruning.strength if setting is None else np.ones(len(tree.feature)), words.impurity)
    top, spot = _node_at(faces, str(context.options.get("top", ""))), _spot_leaf(context, faces)
    board = Board.above(SENTENCE_LINES, context)
    drawing = drawing_of(faces, board, top, lineage(tree, newest or spot or 0), WHOLE)
    under = box_under(drawing.edges, context.pointer[1]) if context.pointer else None
    pointed = spot if under is None else drawing.nodes[under]
    focus = newest if pointed is None else pointed

    plane: list[Mark] = tree_marks(fit, tree, context.box) if made < total else []
    if focus is not None:
        plane.append(lit(node_edges(fit, tree)[focus]))
        if not faces.is_leaf(focus):
            plane.append(Lines(cuts_of(fit, tree, [focus], context.box), "own", 3.0))

    marks = drawing.marks(faces, [] if focus is None else lineage(tree, focus))
    if top:
        marks.append(Label((2, -9), tr("↑ back"), "accent", drawing.type_size + 1, (0, 0.5), bold=True))
    if spot is not None and under is None and setting is None:
        text = [
            path_sentence(context, Wording(fit, whole), whole.path(fit.to_model(context.spot)[0]).tolist())
        ]
    elif focus is not None:
        text = [_about_node(faces, focus, None if pointed is not None else (made, total))]
    elif fit.model.ccp_alpha and setting is None:
        text = [_about_pruning(fit.model, words, pruning)]
    else:
        text = [_overview(tree)]
    if isinstance(drawing, Outline) and not context.suggested:
        text.append((Advice(tr("Click a node to go down to it.")),))
    prune = None if pruning.weakest is None else Change({"splits": None}, {"ccp_alpha": pruning.next_alpha})
    yield ViewContent(
        [drawing.board.chart(marks, lambda at: _clicked(faces, drawing, at))],
        text,
        details=key_to(
            words, drawing, tr("A card gives its question, its training points and their impurity.")
        ),
        text_lines=SENTENCE_LINES,
        plane=plane,
        covers_model=made < total,
        controls=[(control, None if setting is None else made)],
        setters={"splits": lambda value: Change({"splits": None if value == control.high else value})},
        actions=[(tr("Prune the weakest link"), prune), (tr("Build your own"), Change(view=BY_HAND))],
    )


def wants_spot(context: ViewContext[DecisionTree]) -> bool:
    """A newcomer sees a path lit, until there is growth, pruning or a subtree to tell of."""
    options = context.options
    busy = context.fit.model.ccp_alpha or options.get("splits") is not None or options.get("top")
    return bool(options.get(OPENED_FIRST) and not busy)


def _spot_leaf(context: ViewContext[DecisionTree], faces: Faces) -> int | None:
    """The leaf under the selected point or the probe."""
    if context.probe is None and context.selected is None:
        return None
    path = faces.words.tree.path(context.fit.to_model(context.spot)[0])
    return int(path[faces.strength[path] == 1][-1])


def _clicked(faces: Faces, drawing: Cards | Outline, at: Point) -> Change | None:
    """Clicking a split moves it to the top. Clicking the top one or the back button goes up a level."""
    tree, index = faces.words.tree, 0 if box_under(BACK_BUTTON, at) == 0 else box_under(drawing.edges, at)
    if index is None:
        return None
    top = drawing.nodes[index] if index else int(tree.parent[drawing.nodes[0]])
    if top < 0 or faces.is_leaf(top) or faces.strength[top] < 1:
        return None
    turns = (TURNS[node - tree.left[tree.parent[node]]] for node in lineage(tree, top)[1:])
    return Change({"top": "".join(turns)})


def _overview(tree: Tree) -> Block:
    if tree.class_weights is not None:
        return (tr("Each leaf predicts the class whose points there weigh most in all."),)
    if len(tree.feature) == 1:
        return (tr("With no split, the tree is a single leaf that predicts the commonest class."),)
    template = tr("Each node asks a question, and each of the {leaves} leaves predicts its commonest class.")
    return spans(template, leaves=tree.n_leaves)


def _about_pruning(model: DecisionTree, words: Wording, pruning: Fading) -> Block:
    kept, grown = model.tree_.n_leaves, model.full_tree_.n_leaves
    template = plural_template(
        "Pruning keeps **{kept} of {grown} leaf**.", "Pruning keeps **{kept} of {grown} leaves**.", grown
    )
    sentence = spans(template, kept=kept, grown=grown)
    if (pruning.strength < 1).any():
        sentence += (" ", tr("The faint ones have just gone."))
    if pruning.weakest is not None:
        template = tr("The weakest link is now **{test}**, which goes by α = {alpha}.")
        sentence += (
            " ",
            *spans(template, test=words.test(pruning.weakest), alpha=number(pruning.next_alpha)),
        )
    return sentence


def key_to(words: Wording, drawing: Cards | Outline, about_cards: str) -> list[Block]:
    fit = words.fit
    key: list[Block] = [(about_cards,)] if isinstance(drawing, Cards) else []
    if len(fit.class_ids) <= 4:
        names = " : ".join(shortened(fit.class_name(index), 14) for index in range(len(fit.class_ids)))
        key.append((tr("Class counts read {names}.", names=names),))
    if symbols := words.symbol_key(drawing.name_letters, drawing.nodes):
        key.append((symbols,))
    return key + words.weights_note


def about_leaf(words: Wording, node: int) -> tuple[Span, ...]:
    tree = words.tree
    template = tr("At depth {depth}, this leaf holds {contents}, so it predicts {name}.")
    if tied(tree.weighted_counts[node]):
        template = tr("The leaf here holds {contents}, and the first of the tied classes wins: {name}.")
    name = class_span(words.fit, words.fit.class_ids[tree.majority[node]])
    return spans(template, depth=int(tree.depth[node]), contents=words.contents(node, 30), name=name)


def _about_node(faces: Faces, node: int, step: tuple[int, int] | None) -> Block:
    """The sentence about a node. While the tree is growing, `step` is (splits made, splits in all)."""
    words, tree = faces.words, faces.words.tree
    contents = words.contents(node, 30)
    if faces.strength[node] < 1:
        return spans(tr("This node held {contents}, and has been pruned away."), contents=contents)
    if faces.is_leaf(node):
        return about_leaf(words, node)
    test, gain = words.test(node), number(round(tree.gain(node, words.fit.params["criterion"]), 12))
    if step:
        template = tr("Split {made} of {total}: **{test}** gains {gain} by dividing {contents}.")
        return spans(template, made=step[0], total=step[1], test=test, gain=gain, contents=contents)
    template = tr("At depth {depth}, **{test}** gains {gain} by dividing {contents}.")
    return spans(template, depth=int(tree.depth[node]), test=test, gain=gain, contents=contents)


def lineage(tree: Tree, node: int) -> list[int]:
    """The nodes from the root down to this one."""
    nodes = [node]
    while nodes[-1]:
        nodes.append(int(tree.parent[nodes[-1]]))
    return nodes[::-1]


def _node_at(faces: Faces, turns: str) -> int:
    """The last split that these turns lead to."""
    node = 0
    for turn in turns:
        child = dict(zip(TURNS, faces.words.tree.children(node), strict=False)).get(turn)
        if child is None or faces.strength[child] < 1 or faces.is_leaf(child):
            break
        node = child
    return node
