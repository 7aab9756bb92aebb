"""Why this prediction: the tests that a point meets on its way from the root to a leaf."""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Floats
from algorithms.trees import DecisionTree
from playground.core.content import ViewContent
from playground.core.marks import Label, Lines, Mark, Points
from playground.core.messages import plural_template, tr, trn
from playground.core.text import Advice, Block, Span, Table, spans
from playground.core.view import ViewContext
from playground.explain.highlights import SENTENCE_LINES, class_span
from playground.models.tree.board import Board, hint, share_bars
from playground.models.tree.plane import cuts_of, lit, node_edges
from playground.models.tree.wording import Wording, tied

HEADING = 20.0
MOST_LISTED = 8
ROW = (19.0, 96.0)  # the least and the most height
INDENT = 18.0
COUNT_ROOM = 4.1  # in units of the type size
ANSWERS, BARS = 0.42, 0.7  # where these columns start, as shares of the width


def contents(context: ViewContext[DecisionTree]) -> Iterator[ViewContent]:
    fit, spot, tree = context.fit, context.spot, context.fit.model.tree_
    words, board = Wording(fit, tree), Board.above(SENTENCE_LINES + 1, context)
    *tests, leaf = path = tree.path(fit.to_model(spot)[0]).tolist()
    boxes = context.remember(("boxes", fit.key), lambda: node_edges(fit, tree))
    cuts = cuts_of(fit, tree, [] if context.suggested else tests, context.box)
    note: Span = Advice(tr("Click a split on the plane to see why it won."))
    if key := words.symbol_key(_name_letters(board), tests):
        note = hint(key)
    yield ViewContent(
        [board.chart(_ladder(words, path, fit.values_at(np.array([spot]))[0], board))],
        [path_sentence(context, words, path), (note,)],
        details=[_nodes(words, path), *words.weights_note],
        text_lines=SENTENCE_LINES + 1,
        plane=[
            Lines(cuts, "own", 2.4),
            lit(boxes[leaf]),
        ],
    )


def path_sentence(context: ViewContext[DecisionTree], words: Wording, path: list[int]) -> Block:
    fit, leaf, n = context.fit, path[-1], len(path) - 1
    if words.tree.feature[leaf] >= 0:
        template = tr(
            "No training point in this node has this spot's {feature}, so there is no branch to take. "
            "The node holds {contents}, and gives its majority: {name}."
        )
    elif tied(words.tree.weighted_counts[leaf]):
        template = tr("The leaf here holds {contents}, and the first of the tied classes wins: {name}.")
    elif context.selected is None:
        template = plural_template(
            "This spot is {name}: {n} question leads to the outlined leaf, which holds {contents}.",
            "This spot is {name}: {n} questions lead to the outlined leaf, which holds {contents}.",
            n,
        )
    elif context.selected_index is None:
        template = tr(
            "This test point had no say in the splits; it falls in a leaf that holds {contents}, "
            "so the tree calls it {name}."
        )
    elif words.tree.counts[leaf].sum() == 1:
        template = tr("This point has a leaf to itself, so it alone makes the outlined area {name}.")
    else:
        template = tr(
            "This point is in a leaf that holds {contents}, so the tree calls all of the outlined "
            "area {name}."
        )
    name = class_span(fit, fit.class_ids[words.tree.majority[leaf]])
    feature = words.axis_names[words.tree.feature[leaf]]
    return spans(template, name=name, n=n, feature=feature, contents=words.contents(leaf, 36))


def _nodes(words: Wording, path: list[int]) -> Table:
    rows = [
        ["…", "", ""]
        if node is None
        else [str(words.tree.depth[node]), words.contents(node, 26), words.impurity(node)]
        for node in _abridged(path, MOST_LISTED)
    ]
    return Table([tr("depth"), tr("training points"), tr("impurity")], rows)


def _ladder(words: Wording, path: list[int], probe: Floats, board: Board) -> list[Mark]:
    """A row for each node: its test, the answer, and the classes of the training points that reach it."""
    rows = _abridged(path, int((board.height - HEADING) / ROW[0]))
    pitch = min((board.height - HEADING) / len(rows), ROW[1])
    ys = -HEADING - pitch * (np.arange(len(rows)) + 0.5)
    size = _type_size(board)
    answers, bars, bars_end = ANSWERS * board.width, BARS * board.width, board.width - COUNT_ROOM * size
    marks: list[Mark] = [
        Label((INDENT, -8), tr("question"), "muted", size, (0, 0.5)),
        Label((answers, -8), tr("answer"), "muted", size, (0, 0.5)),
        Label((board.width - 1, -8), tr("training points"), "muted", size, (1, 0.5)),
        Lines(np.array([[[0, 2 - HEADING], [board.width, 2 - HEADING]]]), "faint", 1.0),
        Lines(np.array([[[7, ys[0]], [7, ys[-1]]]]), "faint", 2.0),
    ]
    for node, y in zip(rows, ys.tolist(), strict=True):
        dot = np.array([[7, y]])
        if node is None:
            skipped = trn("… {n:,} more question", "… {n:,} more questions", len(path) - len(rows) + 1)
            marks.append(Label((INDENT, y), skipped, "muted", size, (0, 0.5)))
            continue
        if node == path[-1]:
            class_id = int(words.fit.class_ids[words.tree.majority[node]])
            text = tr("leaf: {name}") if words.tree.feature[node] < 0 else tr("no branch: {name}")
            name = text.format(name=words.winner(node))
            marks += [Points(dot, class_id, 10), Label((INDENT, y), name, "text", size, (0, 0.5), bold=True)]
        else:
            room = answers - INDENT - 4
            test, answer = _question(words, node, probe, path, _name_letters(board))
            marks += [
                Points(dot, "own", 6),
                Label((INDENT, y), test, "text", size, (0, 0.5), room=room),
                Label((answers, y), answer, "text", size, (0, 0.5), room=bars - answers - 4),
            ]
        counts = words.tree.weighted_counts[[node]]
        marks += share_bars(counts, words.fit.class_ids, np.array([[bars, bars_end, y - 4.5, y + 4.5]]))
        marks.append(
            Label((board.width - 1, y), f"{words.tree.counts[node].sum():,}", "muted", size, (1, 0.5))
        )
    return marks


def _type_size(board: Board) -> float:
    return 11.0 if board.width < 340 else 12.0 if board.width < 420 else 13.0


def _name_letters(board: Board) -> int:
    """How long a feature's name may be, to leave room for its threshold."""
    return int((ANSWERS * board.width - INDENT) / (0.55 * _type_size(board))) - 9


def _question(words: Wording, node: int, probe: Floats, path: list[int], letters: int) -> tuple[str, str]:
    """A test and its answer, with enough digits that the answer can be checked by eye."""
    if words.tree.splits_on_words(node):
        return f"{words.test(node, letters)}?", words.answer(path[path.index(node) + 1])
    feature, threshold = int(words.tree.feature[node]), words.threshold(node)
    apart = probe[feature] - threshold
    value, limit = words.position(probe[feature], feature, apart), words.cut(node, threshold, feature, apart)
    answer = (
        tr("{value}: yes", value=value) if words.tree.left[node] in path else tr("{value}: no", value=value)
    )
    return f"{words.names_within(letters)[feature]} ≤ {limit}?", answer


def _abridged(path: list[int], most: int) -> list[int | None]:
    """The path, with its middle replaced by None if it has more than `most` nodes."""
    if len(path) <= most:
        return [*path]
    head = (most - 1) // 2
    return [*path[:head], None, *path[head + 1 - most :]]
