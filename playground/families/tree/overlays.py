"""A tree on the plane: its nodes' rectangles, its splits and its exact boundary."""

import numpy as np

from algorithms.arrays import Floats
from algorithms.scaling import Scaler
from algorithms.trees import Tree
from playground.core.contours import straight_edges
from playground.core.geometry import Box, Grid
from playground.core.marks import Lines, Mark

DEPTH_STYLES = ((2.8, 0.85), (2.0, 0.75), (1.4, 0.65), (1.0, 0.55), (0.8, 0.45))  # width, opacity


def node_boxes(tree: Tree, scaler: Scaler) -> Floats:
    """Each node's (left, right, bottom, top) in the data's units; outer sides are infinite."""
    return (tree.boxes() * scaler.scale[:, None] + scaler.mean[:, None]).reshape(-1, 4)


def split_marks(tree: Tree, scaler: Scaler, within: Box) -> list[Mark]:
    """Each split, clipped to its node. Those nearer the root are heavier."""
    nodes = np.flatnonzero(tree.feature >= 0)
    feature = tree.feature[nodes]
    spans = node_boxes(tree, scaler)[nodes].reshape(-1, 2, 2)  # node, axis, low or high
    position = tree.threshold[nodes] * scaler.scale[feature] + scaler.mean[feature]
    spans[np.arange(len(nodes)), feature] = position[:, None]
    low, high = np.reshape(within, (2, 2)).T
    visible = ((spans[:, :, 0] <= high) & (spans[:, :, 1] >= low)).all(axis=1)
    segments = spans.transpose(0, 2, 1).clip(low, high)
    level = np.minimum(tree.depth[nodes], len(DEPTH_STYLES) - 1)
    return [
        Lines(segments[visible & (level == depth)], "accent", width, False, opacity, "split" * (depth == 0))
        for depth, (width, opacity) in enumerate(DEPTH_STYLES)
    ]


def exact_boundary(tree: Tree, scaler: Scaler, grid: Grid) -> Floats | None:
    """Segments between leaves of different class. None where the splits are denser than the grid."""
    inner, outer = [], []
    for axis, (low, high) in enumerate(np.reshape(grid.box, (2, 2))):
        mean, scale = scaler.mean[axis], scaler.scale[axis]
        cuts = np.unique(tree.threshold[tree.feature == axis])
        cuts = cuts[(cuts * scale + mean > low) & (cuts * scale + mean < high)]
        inner.append(np.append(cuts, (high - mean) / scale))  # a cell includes its upper wall
        outer.append(np.concatenate([[low], cuts * scale + mean, [high]]))
    if len(inner[0]) * len(inner[1]) > grid.columns * grid.rows:
        return None
    winners = tree.counts.argmax(axis=1).astype(np.uint8)[tree.leaf_grid(*inner)]
    return straight_edges(winners[:, 1:] != winners[:, :-1], winners[1:] != winners[:-1], *outer)
