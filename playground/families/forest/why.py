"""Why this prediction: every tree's vote at the probe, and the tally."""

import math
from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Floats, Ints
from playground.core.errors import UserError
from playground.core.fit import Fit
from playground.core.inspector import Inquiry, Inspector
from playground.core.marks import Boxes, Label, Mark, Points
from playground.core.sheet import Sheet
from playground.core.text import Span, Styled, counted, percent, shortened
from playground.families.tree.board import NO_PROBE, Board, box_under, fixed_lines, hint
from playground.families.tree.overlays import node_boxes
from playground.families.tree.plane import lit
from playground.families.tree.wording import Wording, tied

ROW = 20.0
TALLY_SHARE = 0.4  # the most of the height that the tally takes
FIGURE_ROOM = 84.0
WIDEST_SEAT = 34.0


def sheets(inquiry: Inquiry) -> Iterator[Sheet]:
    fit = inquiry.fit
    if inquiry.probe is None:
        raise UserError(f"{NO_PROBE}, to see how the trees vote there.")
    query = fit.to_model(inquiry.probe)
    choices = fit.model.member_predictions(query)[:, 0]
    votes = np.bincount(choices, minlength=len(fit.slots))

    board = Board.above(2, inquiry)
    rows = min(len(votes), int(TALLY_SHARE * board.height / ROW))
    seats = _seats(len(choices), board, rows * ROW + 8)
    centres, size = seats.reshape(-1, 2, 2).mean(axis=2), 0.62 * (seats[0, 1] - seats[0, 0])
    marks = _tally(fit, votes, rows, board)
    marks += [Points(centres[choices == c], int(fit.slots[c]), size) for c in np.flatnonzero(votes)]

    detail: Span = hint("Each symbol is one tree's vote.")
    plane: list[Mark] = []
    pointed = box_under(seats, inquiry.pointer[1]) if inquiry.pointer else None
    if pointed is not None:
        words = Wording(fit, fit.model.member(pointed))
        leaf = int(words.tree.apply(query)[0])
        detail = f"Tree {pointed + 1} votes {words.winner(leaf)}: its leaf holds "
        detail += f"{words.contents(leaf, board.letters - len(detail))}"
        marks.append(Boxes(seats[[pointed]], outline="accent", width=1.6, radius=3))
        plane.append(lit(node_boxes(words.tree, fit.scaler)[leaf]))

    verdict = f"Predicts {shortened(fit.class_name(int(votes.argmax())), 18)}"
    verdict += ": a tie goes to the first class." if tied(votes) else _majority(votes)
    yield Sheet([board.chart(marks)], [fixed_lines(Styled(verdict, bold=True), detail)], plane=plane)


def _majority(votes: Ints) -> str:
    return f" with {votes.max()} of {counted(int(votes.sum()), 'vote')}."


def _tally(fit: Fit, votes: Ints, rows: int, board: Board) -> list[Mark]:
    """A bar for each class. Where they do not all fit, the leaders, and one bar for the rest."""
    leaders = np.argsort(-votes, kind="stable")[: min(rows - 1, np.count_nonzero(votes))]
    shown = np.arange(rows) if rows == len(votes) else leaders
    bars: list[tuple[str, int | str, int]] = [(fit.class_name(c), int(fit.slots[c]), votes[c]) for c in shown]
    if rows < len(votes):
        bars.append(("others", "muted", votes.sum() - votes[shown].sum()))
    start = min(26 + 7.0 * max(len(name) for name, _, _ in bars), 0.33 * board.width)
    length = board.width - FIGURE_ROOM - start
    marks: list[Mark] = []
    for row, (name, ink, count) in enumerate(bars):
        y, share = -ROW * (row + 0.5), count / votes.sum()
        marks += [
            Points(np.array([[7, y]]), ink),
            Label((18, y), shortened(name), size=12, anchor=(0, 0.5), room=start - 22),
            Boxes(np.array([[start, start + length, y - 5, y + 5]]), "faint", 0.5),
            Boxes(np.array([[start, start + share * length, y - 5, y + 5]]), ink),
            Label((board.width - 52, y), str(count), size=12, anchor=(1, 0.5), bold=True),
            Label((board.width - 1, y), percent(share), "muted", 12, (1, 0.5)),
        ]
    return marks


def _seats(count: int, board: Board, top: float) -> Floats:
    """A square (count, 4) for each tree, in reading order, as large as the room under `top` allows."""

    def side_with(columns: int) -> float:
        return min((board.width - 2) / columns, (board.height - top - 1) / math.ceil(count / columns))

    columns = max(range(5, 105, 5), key=lambda columns: (min(side_with(columns), WIDEST_SEAT), columns))
    side = min(side_with(columns), WIDEST_SEAT)
    row, column = np.divmod(np.arange(count), columns)
    lefts, tops = (board.width - side * min(columns, count)) / 2 + side * column, -top - side * row
    return np.column_stack([lefts, lefts + side, tops - side, tops])


WHY = Inspector(
    "why", "Why", "How each tree votes at the probe.", sheets, follows_probe=True, follows_pointer=True
)
