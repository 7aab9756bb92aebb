"""A gallery of the forest's trees. The chosen one, `tree`, goes on the plane with its bootstrap sample."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from algorithms.arrays import Floats, Ints
from playground.core.contours import straight_edges
from playground.core.fit import Fit
from playground.core.geometry import Box, Grid, Point
from playground.core.inspector import Inquiry, Inspector
from playground.core.marks import POINT_SIZE, Boxes, Label, Lines, Mark, Points, Regions
from playground.core.params import Number
from playground.core.sheet import Change, Sheet
from playground.core.text import Span, Styled, counted, percent
from playground.families.tree.board import Board, box_under, fixed_lines, hint
from playground.families.tree.plane import tree_marks

SMALL_PICTURE = 72.0
GAP = 6.0
CELLS = 72  # along each side of a picture
CROWD = 250  # more points than this are drawn smaller
LARGEST_POINT = 30.0


def sheets(inquiry: Inquiry) -> Iterator[Sheet]:
    fit, total = inquiry.fit, inquiry.fit.params["n_estimators"]
    control = Number(
        "tree", "Tree", "The tree to show on the plane. The gallery turns to its page.", 1,
        low=1, high=max(total, 2), integer=True, accepts=(1, 10**9),
    )  # fmt: skip
    chosen = min(inquiry.setting(control), total) - 1

    board = Board.above(3, inquiry)
    frames = _frames(board, total)
    first = chosen - chosen % len(frames)
    frames = frames[: total - first]
    marks: list[Mark] = []
    for index, frame in enumerate([] if inquiry.plane_only else frames, start=first):
        labels = inquiry.remember(("picture", fit.key, index), partial(_picture, fit, index))
        marks += _framed(labels, Box(*frame), index + 1)
    marks += [
        Boxes(frames, outline="faint"),
        Boxes(frames[[chosen - first]], outline="accent", width=3.0, radius=1),
    ]

    def choose(at: Point) -> Change | None:
        frame = box_under(frames, at)
        return None if frame is None else Change({"tree": first + frame + 1})

    tree, drawn = fit.model.member(chosen), fit.model.bootstrap_counts(chosen)
    leaves = counted(int((tree.feature < 0).sum()), "leaf", "leaves")
    title = Styled(f"Tree {chosen + 1} of {total}: {leaves}, depth {tree.depth.max()}", bold=True)
    yield Sheet(
        [board.chart(marks, choose)],
        [fixed_lines(title, *_about_sample(drawn))],
        plane=[*tree_marks(fit, tree, inquiry.box), *_sample_marks(fit, drawn)],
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


def _picture(fit: Fit, index: int) -> Ints:
    """One tree's class slots over the training points' bounding box."""
    grid = Grid(Box.around(fit.points), CELLS, CELLS)
    return fit.slots.take(fit.model.member(index).class_grid(*fit.axes(grid)))


def _framed(labels: Ints, frame: Box, number: int) -> list[Mark]:
    walls = Grid(frame, CELLS, CELLS).walls
    boundary = straight_edges(labels[:, 1:] != labels[:, :-1], labels[1:] != labels[:-1], *walls)
    return [
        Regions(frame, labels, np.ones(labels.shape, dtype=np.float32)),
        Lines(boundary, "text", 0.7, opacity=0.75),
        Label((frame.left, frame.top), str(number), "text", 10, (0, 1), (5, -3), backdrop=True),
    ]


def _about_sample(drawn: Ints) -> tuple[Span, Span]:
    left_out = int((drawn == 0).sum())
    draws, points = counted(int(drawn.sum()), "draw"), counted(len(drawn) - left_out, "point")
    return (
        f"{draws} hit {points}; {percent(left_out / len(drawn))} left out",
        hint("Large points were drawn often, hollow ones never."),
    )


def _sample_marks(fit: Fit, drawn: Ints) -> list[Mark]:
    """A point's area is in proportion to its draws. The size is capped, to spare its neighbours."""
    usual = max(0.8 * POINT_SIZE * min(CROWD / len(drawn), 1) ** 0.25, 2.5)
    once = usual / math.sqrt(max(drawn.mean(), 1))
    sizes = np.minimum(once * np.sqrt(drawn), LARGEST_POINT)
    points, y = fit.points, fit.y
    return [
        *(
            Points(points[(y == s) & (drawn == 0)], int(s), usual, hollow=True, width=usual / 6)
            for s in fit.slots
        ),
        *(
            Points(points[own], int(s), sizes[own])
            for s in fit.slots
            if (own := (y == s) & (drawn > 0)).any()
        ),
    ]


MEMBERS = Inspector("members", "Trees", "Click a tree to see its splits and its bootstrap sample.", sheets)
