"""Lines from grids: level curves, class boundaries, the edges of cells and hatching."""

from typing import Any

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp
from numpy.typing import NDArray

from algorithms.arrays import Bools, Floats, Ints
from algorithms.control import checkpoint
from playground.core.geometry import Grid

SMALLEST_LEAD = 1e-30


def level_curves(grid: Grid, values: NDArray[Any], *levels: float) -> list[Floats]:
    return [grid.locate(line) for line in _trace(values, levels)]


def class_boundaries(grid: Grid, winners: Ints, lead: NDArray[Any] | None = None) -> list[Floats]:
    """Boundary curves that leave every pixel centre on its own class's side.

    Each class is the zero contour of a function that is positive exactly where the class wins. Its magnitude
    only decides where the curve passes between two pixel centres.
    """
    curves = []
    for index in range(int(winners.max())):  # the last class borders only on the others
        checkpoint()
        inside = winners == index
        if not inside.any():
            continue
        rows, columns = _around_edge(inside)
        inside = inside[rows, columns]
        if lead is None:
            depth = _depth(inside)
        else:
            size = np.maximum(lead[rows, columns], SMALLEST_LEAD)
            depth = np.where(inside, size, -size)
        corner = np.array([columns.start, rows.start])
        curves += [grid.locate(line + corner) for line in _trace(depth, [0.0])]
    return curves


def cell_edges(grid: Grid, cells: NDArray[Any]) -> Floats:
    """Segments (n, 2, 2) between pixels of different value, with the staircase smoothed away.

    Each edge joins two pixel corners. Corners then move towards their neighbours, by at most
    half a pixel, so that no edge crosses a pixel centre.
    """
    stride = grid.columns + 1
    row, column = np.nonzero(cells[:, 1:] != cells[:, :-1])
    upright = row * stride + column + 1
    row, column = np.nonzero(cells[1:] != cells[:-1])
    level = (row + 1) * stride + column
    ends = np.concatenate([upright, level, upright + stride, level + 1])
    corners, ends = np.unique(ends, return_inverse=True)
    others = np.roll(ends, len(ends) // 2)
    home = np.stack([corners % stride, corners // stride]) - 0.5
    position, degree = home, np.bincount(ends)
    for _ in range(4):
        mean = np.stack([np.bincount(ends, axis[others]) for axis in position]) / degree
        position = np.clip((position + 2 * mean) / 3, home - 0.5, home + 0.5)
    return grid.locate(position.T[ends.reshape(2, -1).T])


def straight_edges(across: Bools, along: Bools, xs: Floats, ys: Floats) -> Floats:
    """Segments (n, 2, 2) for flagged cell walls, with collinear neighbours joined.

    `xs` and `ys` are the positions of all walls, outer ones too. `across` (rows, columns − 1) flags
    the walls between columns and `along` (rows − 1, columns) those between rows.
    """
    column, start, stop = _runs(across.T)
    upright = np.stack([xs[column + 1], ys[start], xs[column + 1], ys[stop]], axis=1)
    row, start, stop = _runs(along)
    level = np.stack([xs[start], ys[row + 1], xs[stop], ys[row + 1]], axis=1)
    return np.concatenate([upright, level]).reshape(-1, 2, 2)


def square_boundary(winners: NDArray[Any], xs: Floats, ys: Floats) -> Floats:
    """The walls between cells of different class."""
    return straight_edges(winners[:, 1:] != winners[:, :-1], winners[1:] != winners[:-1], xs, ys)


def hatching(grid: Grid, mask: Bools, spacing: int) -> Floats:
    """Diagonal segments (n, 2, 2) over the flagged pixels, `spacing` columns apart."""
    rows = np.arange(grid.rows)
    offsets = np.arange(-grid.rows, grid.columns, spacing)
    columns = offsets[:, None] + rows
    on_grid = (columns >= 0) & (columns < grid.columns)
    line, start, stop = _runs(on_grid & mask[rows, columns.clip(0, grid.columns - 1)])
    cells = np.stack([offsets[line] + start, start, offsets[line] + stop, stop], axis=1) - 0.5
    return grid.locate(cells.reshape(-1, 2, 2))


def _trace(values: NDArray[Any], levels: Any) -> list[Any]:
    if min(values.shape) < 2:
        return []
    # contour_generator would first scan for missing values, which takes longer than tracing a draft.
    tracer = SerialContourGenerator(
        *_cell_positions(*values.shape),
        values,
        None,  # type: ignore[arg-type]
        corner_mask=False,
        line_type=LineType.Separate,
        fill_type=FillType.OuterOffset,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )
    return [line for level in levels for line in tracer.lines(level)]


def _cell_positions(rows: int, columns: int) -> tuple[Floats, Floats]:
    column, row = np.arange(columns, dtype=float), np.arange(rows, dtype=float)
    return np.tile(column, (rows, 1)), row.repeat(columns).reshape(rows, columns)


def _around_edge(inside: Bools) -> tuple[slice, slice]:
    """The rows and columns that hold a mask's edge, with room for `_depth` to blur it."""
    edge = np.zeros_like(inside)
    edge[:, 1:] = inside[:, 1:] != inside[:, :-1]
    edge[1:] |= inside[1:] != inside[:-1]
    rows, columns = (np.flatnonzero(edge.any(axis=axis))[[0, -1]].tolist() for axis in (1, 0))
    return slice(max(rows[0] - 3, 0), rows[1] + 3), slice(max(columns[0] - 3, 0), columns[1] + 3)


def _depth(inside: Bools) -> NDArray[Any]:
    """An approximate signed distance to the mask's edge: the blurred mask minus one half."""
    blurred = np.pad(inside, 2, mode="edge").astype(np.uint8)
    for _ in range(2):
        blurred = blurred[:-2] + blurred[1:-1] + blurred[2:]
        blurred = blurred[:, :-2] + blurred[:, 1:-1] + blurred[:, 2:]
    half = np.uint8(40)  # of 81; every pixel stays on its own side of it
    return np.where(inside, np.maximum(blurred, half + 1), np.minimum(blurred, half)) - 40.5


def _runs(flags: Bools) -> tuple[Ints, Ints, Ints]:
    """For each run of True along a row: the row, the run's start and its end (exclusive)."""
    padded = np.zeros((flags.shape[0], flags.shape[1] + 2), dtype=bool)
    padded[:, 1:-1] = flags
    row, position = np.divmod(np.flatnonzero(padded[:, 1:] != padded[:, :-1]), flags.shape[1] + 1)
    return row[::2], position[::2], position[1::2]
