"""Lines from grids: level curves, class boundaries, the edges of cells and hatching."""

from collections import defaultdict
from typing import Any

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp
from numpy.typing import NDArray

from algorithms.arrays import Bools, Floats, Ints
from algorithms.control import checkpoint
from playground.core.geometry import Grid

SMALLEST_LEAD = 1e-30
TILE = 24  # cells a side
WORTH_TILING = 60_000  # cells
BLUR = 2  # pixels


def level_curves(grid: Grid, values: NDArray[Any], *levels: float) -> list[Floats]:
    curves = []
    for level in levels:
        rows, columns = _crossed_tiles(values > level)
        curves += _trace(grid, rows, columns, _tiles_of(values, rows, columns), level)
    return curves


def class_boundaries(grid: Grid, winners: Ints, lead: NDArray[Any] | None = None) -> list[Floats]:
    """Boundary curves that leave every pixel centre on its own class's side.

    Each class is the zero contour of a function that is positive exactly where the class wins. Its magnitude
    only decides where the curve passes between two pixel centres.
    """
    curves = []
    for index in range(int(winners.max())):  # the last class borders only on the others
        checkpoint()
        inside = winners == index
        rows, columns = _crossed_tiles(inside)
        if lead is None:
            depth = _depth(_tiles_of(inside, rows, columns, BLUR))
        else:
            size = np.maximum(_tiles_of(lead, rows, columns), SMALLEST_LEAD)
            depth = np.where(_tiles_of(inside, rows, columns), size, -size)
        curves += _trace(grid, rows, columns, depth, 0.0)
    return curves


def cell_edges(grid: Grid, cells: NDArray[Any]) -> Floats:
    """Segments (n, 2, 2) between pixels of different value, with the staircase smoothed away.

    Each edge joins two pixel corners. Corners then move towards their neighbours, by at most
    half a pixel, so that no edge crosses a pixel centre.
    """
    stride = grid.columns + 1
    row, column = _flagged(cells[:, 1:] != cells[:, :-1])
    upright = row * stride + column + 1
    row, column = _flagged(cells[1:] != cells[:-1])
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
    column, start, stop = _runs(*_flagged(np.diff(across, axis=0, prepend=False, append=False))[::-1])
    upright = np.stack([xs[column + 1], ys[start], xs[column + 1], ys[stop]], axis=1)
    row, start, stop = _runs(*_flagged(np.diff(along, prepend=False, append=False)))
    level = np.stack([xs[start], ys[row + 1], xs[stop], ys[row + 1]], axis=1)
    return np.concatenate([upright, level]).reshape(-1, 2, 2)


def square_boundary(winners: NDArray[Any], xs: Floats, ys: Floats) -> Floats:
    """The walls between cells of different class."""
    return straight_edges(winners[:, 1:] != winners[:, :-1], winners[1:] != winners[:-1], xs, ys)


def hatching(grid: Grid, mask: Bools, spacing: int) -> Floats:
    """Diagonal segments (n, 2, 2) over the flagged pixels, `spacing` columns apart."""
    padded = np.pad(mask, 1)
    row, column = _flagged(padded[1:, 1:] != padded[:-1, :-1])
    offset = column - row
    on_line = (offset + grid.rows) % spacing == 0
    line, start, stop = _runs(offset[on_line], row[on_line])
    cells = np.stack([line + start, start, line + stop, stop], axis=1) - 0.5
    return grid.locate(cells.reshape(-1, 2, 2))


def _crossed_tiles(inside: Bools) -> tuple[Ints, Ints]:
    """The rows (tiles, height) and columns (tiles, width) of the tiles that hold a mask's edge.

    Most pixels are far from it. Tiles share their outer pixels, and may reach past the grid.
    """
    if inside.size < WORTH_TILING:
        return np.arange(inside.shape[0])[None], np.arange(inside.shape[1])[None]
    corner, width = inside[:-1, :-1], inside.shape[1]
    crossed = corner != inside[1:, 1:]
    crossed |= corner != inside[:-1, 1:]
    crossed |= corner != inside[1:, :-1]
    row, column = _flagged(crossed)
    down, across = np.divmod(np.unique(row // TILE * width + column // TILE), width)
    return TILE * down[:, None] + np.arange(TILE + 1), TILE * across[:, None] + np.arange(TILE + 1)


def _tiles_of(values: NDArray[Any], rows: Ints, columns: Ints, border: int = 0) -> NDArray[Any]:
    """Shape (tiles, height, width), each with a border. Past the grid, its last pixel repeats."""
    rows, columns = (
        (own[:, :1] + np.arange(-border, own.shape[1] + border)).clip(0, length - 1)
        for own, length in zip((rows, columns), values.shape, strict=True)
    )
    return np.asarray(values.take(rows[:, :, None] * values.shape[1] + columns[:, None]))


def _trace(grid: Grid, rows: Ints, columns: Ints, tiles: NDArray[Any], level: float) -> list[Floats]:
    """The tiles are stacked, with a masked row between them, and traced as one grid."""
    count, height, width = tiles.shape
    if not count or min(height, width) < 2:
        return []
    x, y, z = np.zeros((3, count, height + 1, width))
    x[:], y[:, :-1], z[:, :-1] = columns[:, None], rows[:, :, None], tiles
    y[:, -1] = grid.rows
    # contour_generator would first scan for missing values, which takes longer than tracing a draft.
    tracer = SerialContourGenerator(
        x.reshape(-1, width),
        y.reshape(-1, width),
        z.reshape(-1, width),
        ((x >= grid.columns) | (y >= grid.rows)).reshape(-1, width),
        corner_mask=False,
        line_type=LineType.Separate,
        fill_type=FillType.OuterOffset,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )
    pieces: Any = tracer.lines(level)
    return [grid.locate(line) for line in (_joined(pieces) if count > 1 and pieces else pieces)]


def _joined(pieces: list[Floats]) -> list[Floats]:
    """Whole curves, from pieces of which each may start where another ends."""
    tips = np.concatenate([piece[:: len(piece) - 1] for piece in pieces]).round(7).view(complex)
    starts, ends = tips.reshape(-1, 2).T.tolist()
    leaving, arrived = defaultdict(list), set(ends)
    for start, end, piece in zip(starts, ends, pieces, strict=True):
        leaving[start].append((end, piece))
    curves = []
    for spot in sorted(starts, key=arrived.__contains__):  # open curves first, then loops
        chain: list[Floats] = []
        while leaving[spot]:
            spot, piece = leaving[spot].pop()
            chain.append(piece[1:] if chain else piece)
        if chain:
            curves.append(np.concatenate(chain))
    return curves


def _depth(bordered: Bools) -> NDArray[Any]:
    """An approximate signed distance to the mask's edge in each tile: the blurred mask minus one half."""
    inside, blurred = bordered[:, BLUR:-BLUR, BLUR:-BLUR], bordered.astype(np.uint8)
    for _ in range(BLUR):
        blurred = blurred[:, :-2] + blurred[:, 1:-1] + blurred[:, 2:]
        blurred = blurred[..., :-2] + blurred[..., 1:-1] + blurred[..., 2:]
    half = np.uint8(40)  # of 81; every pixel stays on its own side of it
    return np.where(inside, np.maximum(blurred, half + 1), np.minimum(blurred, half)) - 40.5


def _flagged(flags: Bools) -> tuple[Ints, Ints]:
    """`np.nonzero`, which is several times slower in two dimensions."""
    return np.divmod(np.flatnonzero(flags), max(flags.shape[1], 1))


def _runs(line: Ints, position: Ints) -> tuple[Ints, Ints, Ints]:
    """From the places where lines enter or leave a mask: each run's line, start and end (exclusive)."""
    stride = position.max(initial=0) + 1
    line, position = np.divmod(np.sort(line * stride + position), stride)
    return line[::2], position[::2], position[1::2]
