"""Why this prediction: the tests that a point meets on its way from the root to a leaf."""

from collections.abc import Iterator

import numpy as np

from playground.core.errors import UserError
from playground.core.geometry import Point
from playground.core.inspector import Inquiry, Inspector
from playground.core.marks import Label, Lines, Mark, Points
from playground.core.sheet import Sheet
from playground.core.text import Styled, counted
from playground.families.tree.board import NO_PROBE, Board, fixed_lines, hint, share_bars
from playground.families.tree.overlays import node_boxes
from playground.families.tree.plane import cut_across, lit
from playground.families.tree.wording import Wording, tied

HEADING = 20.0
ROW = (19.0, 48.0)  # the least and the most height
INDENT = 18.0
COUNT_ROOM = 4.1  # in units of the type size
ANSWERS, BARS = 0.42, 0.7  # where these columns start, as shares of the width


def sheets(inquiry: Inquiry) -> Iterator[Sheet]:
    fit, probe = inquiry.fit, inquiry.probe
    if probe is None:
        raise UserError(f"{NO_PROBE}, to follow a point down the tree.")
    tree = fit.model.tree_
    words, board = Wording(fit, tree), Board.above(2, inquiry)
    key = [] if words.names_within(_name_letters(board)) == words.axis_names else [hint(words.symbol_key)]
    board = Board.above(2 + len(key), inquiry)
    *tests, leaf = path = tree.path(fit.to_model(probe)[0]).tolist()
    boxes = inquiry.remember(("boxes", fit.key), lambda: node_boxes(tree, fit.scaler))
    cuts = [cut_across(boxes[node], tree.feature[node], words.threshold(node), inquiry.box) for node in tests]

    verdict = f"Predicts {words.winner(leaf)} after {counted(len(tests), 'test')}"
    verdict += ": a tie goes to the first class." if tied(tree.counts[leaf]) else "."
    holds = f"The leaf holds {words.contents(leaf, board.letters - 16)}"
    yield Sheet(
        [board.chart(_ladder(words, path, probe, board))],
        [fixed_lines(Styled(verdict, bold=True), holds, *key)],
        plane=[Lines(np.reshape(cuts, (-1, 2, 2)), "accent", 3.0), lit(boxes[leaf])],
    )


def _ladder(words: Wording, path: list[int], probe: Point, board: Board) -> list[Mark]:
    """A row for each node: its test, the answer, and the classes of the training points that reach it."""
    rows = _abridged(path, int((board.height - HEADING) / ROW[0]))
    pitch = min((board.height - HEADING) / len(rows), ROW[1])
    ys = -HEADING - pitch * (np.arange(len(rows)) + 0.5)
    size = _type_size(board)
    answers, bars, bars_end = ANSWERS * board.width, BARS * board.width, board.width - COUNT_ROOM * size
    marks: list[Mark] = [
        Label((INDENT, -8), "test", "muted", size, (0, 0.5)),
        Label((answers, -8), "probe", "muted", size, (0, 0.5)),
        Label((board.width - 1, -8), "training points", "muted", size, (1, 0.5)),
        Lines(np.array([[[0, 2 - HEADING], [board.width, 2 - HEADING]]]), "faint", 1.0),
        Lines(np.array([[[7, ys[0]], [7, ys[-1]]]]), "faint", 2.0),
    ]
    for node, y in zip(rows, ys.tolist(), strict=True):
        dot = np.array([[7, y]])
        if node is None:
            skipped = counted(len(path) - len(rows) + 1, "more test")
            marks.append(Label((INDENT, y), f"… {skipped}", "muted", size, (0, 0.5)))
            continue
        if node == path[-1]:
            slot = int(words.fit.slots[words.tree.majority[node]])
            name = f"leaf: {words.winner(node)}"
            marks += [Points(dot, slot, 10), Label((INDENT, y), name, "text", size, (0, 0.5), bold=True)]
        else:
            room = answers - INDENT - 4
            test, answer = _question(words, node, probe, path, _name_letters(board))
            marks += [
                Points(dot, "accent", 6),
                Label((INDENT, y), test, "text", size, (0, 0.5), room=room),
                Label((answers, y), answer, "text", size, (0, 0.5), room=bars - answers - 4),
            ]
        counts = words.tree.counts[[node]]
        marks += share_bars(counts, words.fit.slots, np.array([[bars, bars_end, y - 4.5, y + 4.5]]))
        marks.append(Label((board.width - 1, y), f"{counts.sum():,}", "muted", size, (1, 0.5)))
    return marks


def _type_size(board: Board) -> float:
    return 11.0 if board.width < 420 else 13.0


def _name_letters(board: Board) -> int:
    """How long a feature's name may be, to leave room for its threshold."""
    return int((ANSWERS * board.width - INDENT) / (0.55 * _type_size(board))) - 9


def _question(words: Wording, node: int, probe: Point, path: list[int], letters: int) -> tuple[str, str]:
    """A test and its answer, with enough digits that the answer can be checked by eye."""
    feature, threshold = int(words.tree.feature[node]), words.threshold(node)
    apart = probe[feature] - threshold
    value, limit = (words.position(position, feature, apart) for position in (probe[feature], threshold))
    answer = "yes" if words.tree.left[node] in path else "no"
    return f"{words.names_within(letters)[feature]} ≤ {limit}?", f"{value}: {answer}"


def _abridged(path: list[int], most: int) -> list[int | None]:
    """Both ends of a long path, with None for its middle."""
    if len(path) <= most:
        return [*path]
    head = (most - 1) // 2
    return [*path[:head], None, *path[head + 1 - most :]]


WHY = Inspector(
    "why", "Why", "The tests that lead from the root to the probe's leaf.", sheets, follows_probe=True
)
