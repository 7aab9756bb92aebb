"""What the views draw on the plane: a lit rectangle, or a tree in place of the model."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Floats
from algorithms.trees import Tree
from playground.core.fit import Fit
from playground.core.geometry import Box, Grid
from playground.core.marks import Boxes, Lines, Mark, Regions
from playground.explain.votes import confidence_of
from playground.models.tree.layers import leaves_and_boundary, node_boxes, split_marks, split_segments

BOUNDARY_CELLS = 700


def surroundings(box: Box) -> Box:
    """Endless lines are cut off here, well out of sight."""
    return box.scaled(1.5, 1.5)


def node_edges(fit: Fit, tree: Tree) -> Floats:
    """Each node's rectangle on the plane. One that the slice misses has left ≥ right."""
    return node_boxes(tree, fit.plane_scaler, fit.slice)


def lit(edges: Floats) -> Boxes:
    return Boxes(edges.reshape(1, 4)[: int(edges[0] < edges[1])], "own", 0.06, "own", 2.4)


def cuts_of(fit: Fit, tree: Tree, nodes: Sequence[int], box: Box) -> Floats:
    """The segments (n, 2, 2) along which those of the nodes that split the plane do so."""
    splitting, spans = split_segments(tree, fit)
    low, high = np.reshape(surroundings(box), (2, 2)).T
    return np.asarray(spans[np.isin(splitting, nodes)].transpose(0, 2, 1).clip(low, high))


def cut_across(edges: Floats, feature: int, position: float, box: Box) -> Floats:
    """The segment (2, 2) along which a test cuts a node's rectangle."""
    low, high = np.reshape(surroundings(box), (2, 2)).T
    ends = edges.reshape(2, 2).T.clip(low, high)
    ends[:, feature] = position
    return ends


def tree_marks(fit: Fit, tree: Tree, box: Box) -> list[Mark]:
    """The leaves' tints, the splits and the boundary."""
    grid, edges = Grid(surroundings(box), BOUNDARY_CELLS, BOUNDARY_CELLS), node_edges(fit, tree)
    at_pixels, boundary = leaves_and_boundary(fit, tree, grid)
    counts, class_ids = tree.weighted_counts, fit.class_ids[tree.majority]
    strength = confidence_of(counts.max(axis=1) / counts.sum(axis=1), len(fit.class_ids))
    tints: list[Mark] = []
    if (tree.value >= 0).any():  # a word that a node never saw lies in no leaf's rectangle
        tints.append(Regions(grid.box, at_pixels(class_ids), at_pixels(strength), smooth=False))
    else:
        shown = (tree.feature < 0) & (edges[:, 0] < edges[:, 1])
        for class_id in np.unique(class_ids[shown]).tolist():
            own = shown & (class_ids == class_id)
            tints.append(Boxes(edges[own], class_id, strength[own], tinted=True))
    return [*tints, *split_marks(tree, fit, grid.box), Lines(boundary, "text", 1.8)]
