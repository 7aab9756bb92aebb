"""A gallery of the forest's trees. The chosen one, `tree`, goes on the plane with its bootstrap sample."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.trees import RandomForest
from playground.core.content import Change, ViewContent
from playground.core.contours import straight_edges
from playground.core.fit import Fit
from playground.core.geometry import Box, Grid, Point
from playground.core.marks import POINT_SIZE, Boxes, Label, Lines, Mark, Points, Regions
from playground.core.messages import tr, trn
from playground.core.params import Number
from playground.core.text import Advice, Block, Styled, percent, sentences, spans
from playground.core.uncertainty import doubt
from playground.core.view import ViewContext
from playground.explain.highlights import SENTENCE_LINES
from playground.explain.quality.refits import baseline_note, copies_note
from playground.explain.weights import is_weighted
from playground.models.forest.oob import NO_VOTE, Ballots, weights_note
from playground.models.tree.board import Board, box_under
from playground.models.tree.plane import tree_marks

SMALL_PICTURE = 72.0
GAP = 6.0
CELLS = 72  # along each side of a picture
CROWD = 250  # more points than this are drawn smaller
LARGEST_POINT = 30.0


def contents(context: ViewContext[RandomForest]) -> Iterator[ViewContent]:
    fit, total = context.fit, context.fit.params["n_estimators"]
    control = Number(
        "tree", tr("Tree"), tr("The tree to show on the plane. The gallery turns to its page."), 1,
        low=1, high=max(total, 2), integer=True, accepts=(1, 10**9),
    )  # fmt: skip
    chosen = min(context.setting(control), total) - 1

    board = Board.above(SENTENCE_LINES + 1, context)
    frames = _frames(board, total)
    first = chosen - chosen % len(frames)
    frames = frames[: total - first]
    marks: list[Mark] = []
    for index, frame in enumerate([] if context.plane_only else frames, start=first):
        labels = context.remember(("picture", fit.key, index), partial(_picture, fit, index))
        marks += _framed(labels, Box(*frame), index + 1)
    marks += [
        Boxes(frames, outline="faint"),
        Boxes(frames[[chosen - first]], outline="own", width=3.0, radius=1),
    ]

    def choose(at: Point) -> Change | None:
        frame = box_under(frames, at)
        return None if frame is None else Change({"tree": first + frame + 1})

    tree, drawn = fit.model.member(chosen), fit.model.bootstrap_counts(chosen)
    sentence = (
        () if context.plane_only else context.remember(("one and all", fit.key), lambda: _sentence(fit))
    )
    shape = trn(
        "Tree {number} of {total} has {n:,} leaf and depth {depth}.",
        "Tree {number} of {total} has {n:,} leaves and depth {depth}.",
        int((tree.feature < 0).sum()), number=chosen + 1, total=total, depth=tree.depth.max(),
    )  # fmt: skip
    yield ViewContent(
        [board.chart(marks, choose)],
        [sentence, *baseline_note(fit), (Advice(tr("Click a tree to see it on the plane.")),)],
        details=[(shape,), *_about_sample(fit, drawn), *context.remember("copies", lambda: copies_note(fit))],
        text_lines=SENTENCE_LINES + 1,
        plane=[*tree_marks(fit, tree, context.box), *_sample_marks(fit, drawn)],
        covers_model=True,
        covers_points=True,
        controls=[(control, chosen + 1)],
    )


def _frames(board: Board, total: int) -> Floats:
    """The boxes (n, 4) of one page. They are larger on a large board, or where there are few trees."""
    side = SMALL_PICTURE * (board.width / 314) ** 0.5
    columns, rows = (max(round(room / side), 1) for room in (board.width, board.height))
    while columns > 1 and rows > 1 and (columns - 1) * (rows - 1) >= total:
        columns, rows = columns - 1, rows - 1
    width, height = (board.width + GAP - 4) / columns, (board.height + GAP - 4) / rows
    row, column = np.divmod(np.arange(columns * rows), columns)
    lefts, tops = 2 + width * column, -2 - height * row
    return np.column_stack([lefts, lefts + width - GAP, tops - height + GAP, tops])


def _picture(fit: Fit[RandomForest], index: int) -> Ints:
    """One tree's class ids over the training points' bounding box."""
    grid = Grid(Box.around(fit.points), CELLS, CELLS)
    return fit.class_ids.take(fit.model.member(index).class_grid(*fit.axes(grid)))


def _framed(labels: Ints, frame: Box, number: int) -> list[Mark]:
    walls = Grid(frame, CELLS, CELLS).walls
    boundary = straight_edges(labels[:, 1:] != labels[:, :-1], labels[1:] != labels[:-1], *walls)
    return [
        Regions(frame, labels, np.ones(labels.shape, dtype=np.float32)),
        Lines(boundary, "text", 0.7, opacity=0.75),
        Label((frame.left, frame.top), str(number), "text", 10, (0, 1), (5, -3), backdrop=True),
    ]


def _sentence(fit: Fit[RandomForest]) -> Block:
    """Compares one tree's accuracy with the vote's. Both are out-of-bag."""
    ballots = Ballots.of(fit)
    voters = (ballots.out_of_bag != NO_VOTE).sum(axis=0)
    if len(ballots.out_of_bag) == 1 or not voters.any():
        return (
            tr(
                "Each tree learns from its own random sample; it takes several that differ to "
                "outvote a mistake."
            ),
        )
    tested = voters > 0
    hits = (ballots.out_of_bag == fit.class_ids.searchsorted(fit.y)).sum(axis=0)
    together = (ballots.verdicts(len(ballots.out_of_bag)) == fit.y)[tested]
    template = tr(
        "Each tree learns from its own random sample. On points that they never drew, one tree averages "
        "**{alone}** right and their vote gets {together}."
    )
    return spans(
        sentences(template, doubt(together, [hits[tested] / voters[tested]])),
        alone=percent(hits.sum() / voters.sum()),
        together=Styled(percent(float(together.mean())), "unseen", bold=True),
    )


def _about_sample(fit: Fit[RandomForest], drawn: Ints) -> list[Block]:
    template = tr("Draws, with replacement: {draws}. Points hit: {points}. Never drawn: {share}.")
    share = percent(float(np.mean(drawn == 0)))
    if is_weighted(fit):
        template = sentences(
            template, tr("With class weights, each draw is equally likely to be of any class.")
        )
    return [
        spans(template, draws=int(drawn.sum()), points=int(np.count_nonzero(drawn)), share=share),
        (tr("A point's area shows how often it was drawn."),),
        *weights_note(fit),
    ]


def _sample_marks(fit: Fit[RandomForest], drawn: Ints) -> list[Mark]:
    """The points, with areas in proportion to how often each was drawn, up to a limit."""
    usual = max(0.8 * POINT_SIZE * min(CROWD / len(drawn), 1) ** 0.25, 2.5)
    once = usual / math.sqrt(max(drawn.mean(), 1))
    sizes = np.minimum(once * np.sqrt(drawn), LARGEST_POINT)
    points, y = fit.points, fit.y
    return [
        *(Points(points[(y == s) & (drawn == 0)], int(s), 0.8 * usual, opacity=0.6) for s in fit.class_ids),
        Points(points[drawn == 0], "unseen", 1.8 * usual, "ring", True, usual / 7, legend=tr("never drawn")),
        *(
            Points(points[own], int(s), sizes[own])
            for s in fit.class_ids
            if (own := (y == s) & (drawn > 0)).any()
        ),
    ]
