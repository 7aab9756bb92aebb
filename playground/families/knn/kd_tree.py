"""The KD-tree: its cells on the plane, and the few of them that one query has to open."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.neighbors import KDTree
from playground.core.fit import Fit
from playground.core.geometry import Box, View
from playground.core.inspector import Inquiry, Inspector
from playground.core.marks import Boxes, Label, Lines, Mark, Points
from playground.core.params import Number
from playground.core.sheet import Chart, Sheet
from playground.core.text import Advice, Block, Styled, counted, number
from playground.families.knn.overlays import neighbourhood_marks

LEAF_SIZE = Number(
    "leaf_size", "Leaf size", "The most points in one cell; opening a cell measures them all.", 8,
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
    def of(cls, fit: Fit, leaf_size: int, box: Box) -> "Partition":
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


def sheets(inquiry: Inquiry) -> Iterator[Sheet]:
    fit, probe, leaf_size = inquiry.fit, inquiry.probe, inquiry.setting(LEAF_SIZE)
    partition = inquiry.remember(
        ("partition", leaf_size, inquiry.box), lambda: Partition.of(fit, leaf_size, inquiry.box)
    )
    n, leaves = len(fit.rows), 2**partition.height
    plane = list(partition.walls)
    opened: Ints = np.zeros(0, dtype=np.intp)
    text: list[Block] = [
        (f"{counted(n, 'point')} in {counted(leaves, 'cell')}.",),
        (Advice("Hover over the plane, or pin a probe."),),
    ]
    measured = None
    if probe is not None:
        trace = partition.tree.trace(fit.to_model(probe)[0], fit.model.k_, fit.model.p_)
        opened, measured = trace.visited, len(trace.measured)
        plane.insert(0, Boxes(partition.edges[opened], "second", 0.16, legend="opened cell"))
        plane += neighbourhood_marks(fit, probe)
        text = [
            (
                "The search opens ",
                Styled(f"{len(opened):,}", "second", True),
                f" of {counted(leaves, 'cell')}.",
            ),
            ("It measures ", Styled(f"{number(100 * measured / n)}%", "second", True), " of the points."),
        ]
    if inquiry.roomy:
        text.append((_READING,))
    chart = _chart(inquiry, partition, opened, measured)
    yield Sheet([chart], text, plane=plane, covers_model=True, controls=[(LEAF_SIZE, leaf_size)])


_READING = (
    "Each node halves its points. The search opens the probe's own cell, and then only those that come "
    "within the k-th best distance so far. It finds the same neighbours as brute force, which costs O(nd) "
    "a query. The saving grows with the number of points n, and vanishes with many features d."
)


def _chart(inquiry: Inquiry, partition: Partition, opened: Ints, measured: int | None) -> Chart:
    """The tree, with a bar for each way of searching under it."""
    height, n = partition.height, len(inquiry.fit.rows)
    drawn = np.arange(2 ** (min(height, DRAWN_DEPTH) + 1) - 1)
    taken = np.unique([((opened + 1) >> up) - 1 for up in range(height + 1)])
    dot = float(np.clip(inquiry.size[0] / 2**height - 3, 3, 8))
    marks: list[Mark] = [Lines(partition.branches(drawn), "muted", 0.8, opacity=0.6)]
    if height > DRAWN_DEPTH:
        marks.append(Boxes(np.array([[0, 1, -height, -DRAWN_DEPTH]]), "faint", 0.35))
        rest = counted(height - DRAWN_DEPTH, "more level")
        marks.append(Label((0, -height), rest, "muted", anchor=(0, 0), offset=(4, 0)))
    else:
        marks.append(Points(partition.positions(drawn[2**height - 1 :]), "muted", dot * 0.7))
    marks += [
        Lines(partition.branches(taken), "second", 1.8),
        Points(partition.positions(opened), "second", max(dot, 5)),
    ]
    pixel = max(height, 1) / max(inquiry.size[1] - (210 if inquiry.roomy else 150), 40)  # in levels
    bars = [("KD-tree", measured, "second"), ("Brute force", n, "muted")]
    for place, (name, count, ink) in enumerate(bars):
        top = -height - (34 + 33 * place) * pixel
        caption = name if count is None else f"{name}: {counted(count, 'distance')}"
        marks += [
            Boxes(np.array([[0, 1, top - 9 * pixel, top]]), "faint", 0.5),
            Boxes(np.array([[0, (count or 0) / n, top - 9 * pixel, top]]), ink),
            Label((0, top), caption, size=12, anchor=(0, 0), offset=(0, 3)),
        ]
    return Chart(marks, View(Box(-0.015, 1.015, -height - 78 * pixel, max(1 - height, 0) + 6 * pixel), None))


KD_TREE = Inspector(
    "kdtree",
    "KD-tree",
    "The KD-tree's cells, those that a search from the probe opens, and its cost beside brute force.",
    sheets,
    follows_probe=True,
)
