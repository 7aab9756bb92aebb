"""The KD-tree: its cells on the plane, and the few of them that one query has to open."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.neighbors import KDTree
from algorithms.neighbors.dragging import DraggedKNN
from playground.core.content import Chart, ViewContent
from playground.core.fit import Fit
from playground.core.geometry import AxisLimits, Box
from playground.core.marks import Boxes, Label, Lines, Mark, Points
from playground.core.messages import tr, trn
from playground.core.params import Number
from playground.core.text import number, spans
from playground.core.view import View, ViewContext
from playground.explain.highlights import SENTENCE_LINES
from playground.models.knn.layers import neighbourhood_marks

LEAF_SIZE = Number(
    "leaf_size", tr("Leaf size"), tr("The most points in one cell; opening a cell measures them all."), 8,
    low=2, high=200, log=True, integer=True,
)  # fmt: skip
DRAWN_DEPTH = 6  # below this, the diagram shows only the branches that the search takes


@dataclass(frozen=True, eq=False)
class Partition:
    """A KD-tree on the training points, with its cells in the data's units."""

    tree: KDTree
    edges: Floats  # (nodes, 4): left, right, bottom, top
    walls: list[Mark]
    height: int

    @classmethod
    def of(cls, fit: Fit[DraggedKNN], leaf_size: int, box: Box) -> "Partition":
        tree = KDTree(fit.X, leaf_size)
        cells = tree.cells()
        corners = fit.scaler.inverse(cells.boxes.transpose(0, 2, 1))  # (nodes, low and high, x and y)
        inner = np.flatnonzero(cells.feature >= 0)
        feature = cells.feature[inner]
        # A node's wall is its own box, flattened onto the far edge of its first child.
        segments = corners[inner]
        segments[inner, :, feature] = corners[2 * inner + 1, 1, feature][:, None]
        segments = segments.clip(*np.reshape(box.scaled(3, 3), (2, 2)).T)
        height = int(cells.depth.max())
        walls: list[Mark] = [
            Lines(segments[cells.depth[inner] == depth], "text", max(1.8 - 0.3 * depth, 0.5), opacity=0.6)
            for depth in range(height)
        ]
        return cls(tree, corners.transpose(0, 2, 1).reshape(-1, 4), walls, height)

    def positions(self, nodes: Ints) -> Floats:
        """Where nodes stand in the diagram: x from 0 to 1, and y = −depth."""
        depth = np.floor(np.log2(nodes + 1))
        return np.column_stack([(nodes + 1.5) / 2**depth - 1, -depth])

    def branches(self, nodes: Ints) -> Floats:
        """Segments from each of these nodes up to its parent."""
        nodes = nodes[nodes > 0]
        return np.stack([self.positions(nodes), self.positions((nodes - 1) // 2)], axis=1)


def contents(context: ViewContext[DraggedKNN]) -> Iterator[ViewContent]:
    fit, probe, leaf_size = context.fit, context.spot, context.setting(LEAF_SIZE)
    partition = context.remember(
        ("partition", leaf_size, context.box), lambda: Partition.of(fit, leaf_size, context.box)
    )
    trace = partition.tree.trace(fit.to_model(probe)[0], fit.model.k_, fit.model.p_)
    opened, measured = trace.visited, len(trace.measured)
    template = tr(
        "A KD-tree skips the cells that are too far to matter: here it opens **{opened} of {cells}**, and "
        "measures {share}% of the points."
    )
    share = number(100 * measured / len(fit.rows))
    shading = Boxes(partition.edges[opened], "own", 0.14, legend=tr("opened cell"))
    yield ViewContent(
        [_chart(context, partition, opened, measured)],
        [spans(template, opened=len(opened), cells=2**partition.height, share=share)],
        details=[(_READING,)],
        text_lines=SENTENCE_LINES - 1,
        plane=[shading, *partition.walls, *neighbourhood_marks(fit, probe)],
        covers_model=True,
        controls=[(LEAF_SIZE, leaf_size)],
    )


_READING = tr(
    "Each node halves its points. The search opens the spot's own cell, and then only those that come "
    "within the k-th best distance so far. It finds the same neighbours as brute force, which costs O(nd) "
    "a query. The saving grows with the number of points n, and vanishes with many features d."
)


def _chart(context: ViewContext[DraggedKNN], partition: Partition, opened: Ints, measured: int) -> Chart:
    """The tree, with a bar for each way of searching under it."""
    height, n = partition.height, len(context.fit.rows)
    drawn = np.arange(2 ** (min(height, DRAWN_DEPTH) + 1) - 1)
    taken = np.unique([((opened + 1) >> up) - 1 for up in range(height + 1)])
    dot = float(np.clip(context.size[0] / 2**height - 3, 3, 8))
    marks: list[Mark] = [Lines(partition.branches(drawn), "muted", 0.8, opacity=0.6)]
    if height > DRAWN_DEPTH:
        marks.append(Boxes(np.array([[0, 1, -height, -DRAWN_DEPTH]]), "faint", 0.35))
        rest = trn("{n} more level", "{n} more levels", height - DRAWN_DEPTH)
        marks.append(Label((0, -height), rest, "muted", anchor=(0, 0), offset=(4, 0)))
    else:
        marks.append(Points(partition.positions(drawn[2**height - 1 :]), "muted", dot * 0.7))
    marks += [
        Lines(partition.branches(taken), "own", 1.8),
        Points(partition.positions(opened), "own", max(dot, 5)),
    ]
    pixel = max(height, 1) / max(context.size[1] - 180, 40)  # in levels
    bars = [
        (trn("KD-tree: {n:,} distance", "KD-tree: {n:,} distances", measured), measured, "own"),
        (trn("Brute force: {n:,} distance", "Brute force: {n:,} distances", n), n, "muted"),
    ]
    for place, (caption, count, ink) in enumerate(bars):
        top = -height - (34 + 33 * place) * pixel
        marks += [
            Boxes(np.array([[0, 1, top - 9 * pixel, top]]), "faint", 0.5),
            Boxes(np.array([[0, count / n, top - 9 * pixel, top]]), ink),
            Label((0, top), caption, size=12, anchor=(0, 0), offset=(0, 3)),
        ]
    return Chart(
        marks,
        AxisLimits(Box(-0.015, 1.015, -height - 78 * pixel, max(1 - height, 0) + 6 * pixel), None),
        title=tr("The branches that the search takes"),
        least_height=0.6 * context.size[1],
    )


KD_TREE = View(
    "kdtree",
    tr("How are neighbours found fast?"),
    tr("The KD-tree's cells, those that a search from a spot opens, and its cost beside brute force."),
    contents,
    follows_probe=True,
    needs_spot=True,
)
