"""KNN on the plane: neighbour cells, and one query's neighbourhood."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats
from algorithms.neighbors.dragging import DraggedKNN
from algorithms.slices import UNUSED
from playground.core.contours import cell_edges
from playground.core.fit import Fit
from playground.core.geometry import Grid, Point
from playground.core.marks import Lines, Mark, Points, Polygons
from playground.core.messages import tr

DENSEST_CELLS = 0.2  # share of pixels on an edge, beyond which the cells are only a grey haze
FEW_LINKS = 15
CELLS = Lines([np.zeros((2, 2))], "text", 0.7, opacity=0.2, legend=tr("same neighbours"), layer="cells")
LINKS = Lines([np.zeros((2, 2))], "own", 1.3, legend=tr("neighbours"), layer="links")


def cell_marks(fit: Fit[DraggedKNN], grid: Grid, insisted: bool) -> list[Lines]:
    """The edges of the regions that have the same k neighbours. Empty where they are too small to see."""
    densest = np.inf if insisted else DENSEST_CELLS / max(grid.density, 1.0)
    in_view = np.count_nonzero(grid.box.contains(fit.points))
    if in_view * fit.model.k_ > densest**2 * grid.columns * grid.rows:  # a quick, generous bound
        return []
    cells = fit.model.cell_grid(*fit.axes(grid))
    if np.mean(cells[1:] != cells[:-1]) + np.mean(cells[:, 1:] != cells[:, :-1]) > densest:
        return []
    return [replace(CELLS, paths=cell_edges(grid, cells))]


def neighbourhood_marks(fit: Fit[DraggedKNN], point: Point) -> list[Mark]:
    """Links to the k neighbours, and the metric's ball through the farthest of them."""
    query = fit.to_model(point)
    distances, rows = (result[0] for result in fit.model.kneighbors(query))
    neighbours, around = fit.points[rows], ball(fit, query, distances[-1])
    if len(rows) <= FEW_LINKS:
        return [*around, replace(LINKS, paths=links(point, neighbours)), rings(neighbours)]
    if around and not fit.slice:
        return around  # the ball holds exactly the neighbours, and so many links would bury them
    return [*around, replace(rings(neighbours), opacity=0.4)]


def links(spot: Point | Floats, ends: Floats) -> Floats:
    """A segment from the spot to each of the points `ends`."""
    return np.stack([np.broadcast_to(spot, ends.shape), ends], axis=1)


def rings(neighbours: Floats) -> Points:
    return Points(neighbours, "own", 15, "ring", hollow=True)


def ball(fit: Fit[DraggedKNN], centre: Floats, radius: float) -> list[Mark]:
    """The metric's ball, given in the model's units. An infinite one is not drawn."""
    on = fit.slice
    if not np.isfinite(radius) or (on and UNUSED in on.axes):
        return []
    outline = (on.project(centre) if on else centre) + radius * unit_ball(fit.model.p_)
    return [Polygons([fit.plane_scaler.inverse(outline)], "own", 0.08, "own", 1.3)]


def unit_ball(p: float) -> Floats:
    """The points at distance 1 from the origin. The step of 3° hits every corner exactly."""
    angles = np.radians(np.arange(0, 361, 3))
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(directions / np.linalg.norm(directions, ord=p, axis=1, keepdims=True))
