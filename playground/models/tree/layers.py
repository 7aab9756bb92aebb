"""A tree on the plane: its nodes' rectangles, its splits and its exact boundary."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.scaling import Scaler
from algorithms.slices import Slice
from algorithms.trees import Tree
from playground.core.contours import square_boundary
from playground.core.fit import Fit
from playground.core.geometry import Box, Grid
from playground.core.marks import Lines, Mark
from playground.core.messages import tr

DEPTH_STYLES = ((2.6, 0.7), (1.9, 0.65), (1.4, 0.6), (1.0, 0.5), (0.8, 0.4))  # width, opacity
SPLIT = Lines([np.zeros((2, 2))], "muted", 2.6, opacity=0.7, legend=tr("split"), layer="splits")


def node_boxes(tree: Tree, scaler: Scaler, on: Slice | None = None) -> Floats:
    """Each node's (left, right, bottom, top) in the data's units; outer sides are infinite."""
    return (tree.boxes(on) * scaler.scale[:, None] + scaler.mean[:, None]).reshape(-1, 4)


def split_segments(tree: Tree, fit: Fit) -> tuple[Ints, Floats]:
    """The nodes that split the plane, and each split's extent (node, axis, low or high), maybe infinite."""
    scaler, on = fit.plane_scaler, fit.slice
    boxes, axis = node_boxes(tree, scaler, on), on.axis_of[tree.feature] if on else tree.feature
    nodes, places = tree.cuts
    shown = (axis[nodes] >= 0) & (boxes[nodes, 0] < boxes[nodes, 1])
    for along, words in fit.dataset.bands.items():  # the ends of the axis part nothing
        shown &= (axis[nodes] != along) | ((places > 0) & (places < len(words) - 1))
    nodes = nodes[shown]
    feature, spans = axis[nodes], boxes[nodes].reshape(-1, 2, 2)
    position = places[shown] * scaler.scale[feature] + scaler.mean[feature]
    spans[np.arange(len(nodes)), feature] = position[:, None]
    return nodes, spans


def split_marks(tree: Tree, fit: Fit, within: Box) -> list[Mark]:
    """Each split, clipped to its node. Those nearer the root are heavier."""
    nodes, spans = split_segments(tree, fit)
    low, high = np.reshape(within, (2, 2)).T
    visible = ((spans[:, :, 0] <= high) & (spans[:, :, 1] >= low)).all(axis=1)
    segments = spans.transpose(0, 2, 1).clip(low, high)
    level = np.minimum(tree.depth[nodes], len(DEPTH_STYLES) - 1)
    top = min(level[visible], default=0)  # the root's split may be out of view, or off the slice
    return [
        replace(
            SPLIT,
            paths=segments[visible & (level == depth)],
            width=width,
            opacity=opacity,
            legend=SPLIT.legend if depth == top else "",
        )
        for depth, (width, opacity) in enumerate(DEPTH_STYLES)
    ]


def leaves_and_boundary(
    fit: Fit, tree: Tree, grid: Grid
) -> tuple[Callable[[np.ndarray], np.ndarray], Floats]:
    """A function that gives each pixel its leaf's value, and the segments between leaves of different class.

    The thresholds in view cut the plane into cells, each within one leaf, so the cells' walls give the
    boundary exactly. Where cells would outnumber the pixels, the pixels' walls serve.
    """
    axes, scaler, on = fit.axes(grid), fit.plane_scaler, fit.slice
    uppers, walls = [], []
    for axis, (low, high) in enumerate(np.reshape(grid.box, (2, 2))):
        mean, scale = scaler.mean[axis], scaler.scale[axis]
        bottom, top = (low - mean) / scale, (high - mean) / scale
        cuts = np.unique(tree.cuts[1][tree.feature[tree.cuts[0]] == (on.axes[axis] if on else axis)])
        cuts = cuts[(cuts >= bottom) & (cuts < top)]
        uppers.append(np.append(cuts, top))  # a cell includes its upper wall
        walls.append(np.concatenate([[low], cuts * scale + mean, [high]]))
    if len(uppers[0]) * len(uppers[1]) > grid.columns * grid.rows:
        cells, columns, rows = tree.leaf_grid(*axes), np.arange(grid.columns), np.arange(grid.rows)
        walls = list(grid.walls)
    else:
        cells = tree.leaf_grid(uppers[0], uppers[1], on)
        columns, rows = (upper[:-1].searchsorted(pixels) for upper, pixels in zip(uppers, axes, strict=False))

    def at_pixels(values: np.ndarray) -> np.ndarray:
        return values.take(cells).take(columns, axis=1).take(rows, axis=0)

    return at_pixels, square_boundary(tree.majority.astype(np.uint8).take(cells), *walls)
