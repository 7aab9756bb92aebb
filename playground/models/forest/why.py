"""Why this prediction: every tree's vote at the probe, and the tally."""

import math
from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.trees import RandomForest
from playground.core.content import ViewContent
from playground.core.fit import Fit
from playground.core.marks import Boxes, Label, Mark, Points
from playground.core.messages import tr
from playground.core.text import Block, Span, Table, percent, shortened, spans
from playground.core.uncertainty import clearly_better
from playground.core.view import ViewContext
from playground.explain.highlights import SENTENCE_LINES, class_span
from playground.explain.votes import Tally
from playground.models.tree.board import Board, box_under, hint
from playground.models.tree.plane import lit, node_edges
from playground.models.tree.wording import Wording

ROW = 26.0
TALLY_SHARE = 0.4  # the most of the height that the tally takes
FIGURE_ROOM = 84.0
WIDEST_SEAT = 36.0


def contents(context: ViewContext[RandomForest]) -> Iterator[ViewContent]:
    fit, query = context.fit, context.fit.to_model(context.spot)
    choices = fit.model.member_predictions(query)[:, 0]
    tally, left_out = Tally.of(fit.class_ids, choices), _left_out(context)

    board = Board.above(SENTENCE_LINES + 1, context)
    rows = min(len(tally.votes), int(TALLY_SHARE * board.height / ROW))
    seats = _seats(len(choices), board, rows * ROW + 16)
    marks = _bars(fit, tally, rows, board)
    if left_out is not None:  # the trees that left the point out come first
        seats = seats[np.argsort(np.argsort(~left_out, kind="stable"))]
        marks.append(Boxes(seats[left_out] + (1.5, -1.5, 1.5, -1.5), outline="unseen", width=1.2, radius=3))
    centres, size = seats.reshape(-1, 2, 2).mean(axis=2), 0.52 * (seats[0, 1] - seats[0, 0])
    marks += [Points(centres[choices == c], int(fit.class_ids[c]), size) for c in np.unique(choices)]

    note = tr("Each symbol is one tree's vote.")
    plane: list[Mark] = []
    pointed = box_under(seats, context.pointer[1]) if context.pointer else None
    if pointed is not None:
        words = Wording(fit, fit.model.member(pointed))
        leaf = int(words.tree.apply(query)[0])
        note = tr(
            "Tree {number} votes {name}: its leaf holds {contents}.",
            number=pointed + 1, name=words.winner(leaf), contents=words.contents(leaf, 20),
        )  # fmt: skip
        marks.append(Boxes(seats[[pointed]], outline="own", width=1.6, radius=3))
        if not fit.dataset.bands:  # there a leaf of 0/1 columns need not be a rectangle
            plane.append(lit(node_edges(fit, words.tree)[leaf]))
    yield ViewContent(
        [board.chart(marks)],
        [_sentence(context, tally, choices, left_out), (hint(note),)],
        details=[_table(fit, choices, left_out)],
        text_lines=SENTENCE_LINES + 1,
        plane=plane,
    )


def _left_out(context: ViewContext[RandomForest]) -> Bools | None:
    """Whether each tree's sample missed the selected training point."""
    fit, index = context.fit, context.selected_index
    if index is None:
        return None
    trees = range(fit.params["n_estimators"])
    return context.remember(
        ("left out", fit.key, index),
        lambda: np.array([fit.model.bootstrap_counts(t)[index] == 0 for t in trees]),
    )


def _sentence(
    context: ViewContext[RandomForest], tally: Tally, choices: Ints, left_out: Bools | None
) -> Block:
    fit, votes = context.fit, int(tally.votes.max())
    if context.selected is not None and left_out is not None:
        class_id = fit.dataset.labels[context.selected]
        if not left_out.any():
            return (tr("Every tree drew this point and trained on it, so none can test it fairly."),)
        template = tr(
            "This point was drawn by {drew} of the {trees} trees; of the {others} that never saw it "
            "(outlined), **{right}** vote for its true class, {name}."
        )
        right, others = int((fit.class_ids[choices[left_out]] == class_id).sum()), int(left_out.sum())
        return spans(
            template,
            drew=len(choices) - others,
            trees=len(choices),
            others=others,
            right=right,
            name=class_span(fit, class_id),
        )
    if tally.leaders > 1:
        template = tr("The trees are tied here, and the first of the tied classes wins: {name}.")
    elif len(choices) == 1:
        template = tr("This spot is {name} by the vote of the only tree.")
    elif context.selected is not None:
        template = tr(
            "No tree drew this test point, and the forest calls it {name} by {votes} of {trees} votes."
        )
    elif votes == len(choices):
        template = tr("This spot is {name} by {votes} of {trees} votes: no tree disagrees.")
    elif not clearly_better(*(choices == index for index in tally.ranking[:2])):
        template = tr(
            "This spot is {name} by {votes} of {trees} votes: each tree learnt from its own random sample, "
            "and so small a lead may be the luck of the draw."
        )
    else:
        template = tr(
            "This spot is {name} by {votes} of {trees} votes: each tree learnt from its own random sample, "
            "so one tree's quirks are outvoted."
        )
    return spans(template, name=tally.winner_name(fit), votes=votes, trees=len(choices))


def _table(fit: Fit[RandomForest], choices: Ints, left_out: Bools | None) -> Table:
    groups = [(tr("all trees"), choices)]
    if left_out is not None:
        groups += [(tr("drew it"), choices[~left_out]), (tr("never drew it"), choices[left_out])]
    rows: list[list[Span]] = [
        [class_span(fit, fit.class_ids[c]), *(f"{np.sum(group == c)}/{len(group)}" for _, group in groups)]
        for c in np.unique(choices)
    ]
    return Table([tr("votes for"), *(name for name, _ in groups)], rows)


def _bars(fit: Fit[RandomForest], tally: Tally, rows: int, board: Board) -> list[Mark]:
    """A bar for each class. Where they do not all fit, the leaders, and one bar for the rest."""
    votes = tally.votes
    leaders = tally.ranking[: min(rows - 1, np.count_nonzero(votes))]
    shown = np.arange(rows) if rows == len(votes) else leaders
    bars: list[tuple[str, int | str, int]] = [
        (fit.class_name(c), int(fit.class_ids[c]), votes[c]) for c in shown.tolist()
    ]
    if rows < len(votes):
        bars.append((tr("others"), "muted", votes.sum() - votes[shown].sum()))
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
