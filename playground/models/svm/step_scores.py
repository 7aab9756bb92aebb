"""A two-class score f on the plane."""

import numpy as np

from algorithms.arrays import Floats
from playground.core.contours import level_curves
from playground.core.geometry import Box, Grid
from playground.core.marks import Lines, Mark, Regions
from playground.explain.steps.sample import Sample

CELLS = 120  # along each side of the grid; contours are interpolated between cells


def grid_over(box: Box) -> Grid:
    return Grid.covering(box, CELLS, CELLS)


def grid_points(sample: Sample, grid: Grid) -> Floats:
    """The grid's points in the model's units, row after row."""
    return sample.fit.lift(np.stack(np.meshgrid(grid.xs, grid.ys), axis=-1).reshape(-1, 2))


def curves_at(grid: Grid, scores: Floats, *levels: float) -> list[Floats]:
    drawable = np.isfinite(scores).all() and scores.min() < scores.max()
    return level_curves(grid, scores.reshape(grid.rows, grid.columns), *levels) if drawable else []


def score_marks(sample: Sample, grid: Grid, scores: Floats, deepest: float, legend: str) -> list[Mark]:
    """Each side's tint, which deepens until |f| is `deepest`, and the boundary. Nothing while f is 0."""
    assert sample.pair
    if not (scores.any() and np.isfinite(scores).all()):
        return []
    surface = scores.reshape(grid.rows, grid.columns)
    tints = Regions(grid.box, np.take(sample.pair, surface > 0), (np.abs(surface) / deepest).clip(0, 1))
    curves = curves_at(grid, scores, 0.0)
    return [tints, Lines(curves, "text", 1.8, legend=legend if np.ptp(scores) else "")]
