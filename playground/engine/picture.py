"""The marks of the plane: what a fit looks like on a grid."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations

import numpy as np

from algorithms.arrays import Floats
from playground.core.contours import hatching, level_curves
from playground.core.dataset import Dataset
from playground.core.family import Showing
from playground.core.fit import Fit
from playground.core.generators import GENERATORS
from playground.core.geometry import Box, Grid, Point
from playground.core.marks import POINT_SIZE, Lines, Mark, Points, Regions
from playground.core.messages import tr

BOUNDARY_WIDTH = 1.8
BEST_CELLS, BEST_DRAFT_CELLS = 200, 70  # a side; enough, since the curve is placed between cells
HATCH_SPACING = 7  # pixels
MOST_CELLS = 4_000_000
MOST_CLASS_CELLS = 48_000_000  # a tally for each class in each cell must fit in memory


@dataclass(frozen=True)
class Viewport:
    """A box shown on `width` × `height` pixels, each of `density` × `density` device pixels."""

    box: Box
    width: float
    height: float
    density: float = 1.0

    def grid(self, fit: Fit, draft: bool = False) -> Grid:
        """One cell a device pixel; during a gesture, as few as the family can afford."""
        most = fit.family.draft_cells if draft else min(MOST_CELLS, MOST_CLASS_CELLS / len(fit.slots))
        density = min(self.density, math.sqrt(most / (self.width * self.height)))
        columns, rows = (max(round(side * density), 2) for side in (self.width, self.height))
        return Grid.covering(self.box, columns, rows)


@dataclass(frozen=True, eq=False)
class Picture:
    """The model's marks go under the points, and its annotations over them."""

    model: list[Mark]
    annotations: list[Mark]


def picture_of(fit: Fit, viewport: Viewport, showing: Showing, draft: bool = False) -> Picture:
    grid = viewport.grid(fit, draft)
    field = fit.family.evaluate(fit, grid)
    shown = showing.overlays
    model: list[Mark] = []
    if "regions" in shown:
        strength = field.confidence if "confidence" in shown else None
        model.append(Regions(grid.box, fit.slots.take(field.winners), strength, not field.square_corners))
    elif "confidence" in shown:
        model.append(Regions(grid.box, None, field.confidence, not field.square_corners))
    if "regions" in shown and field.ties is not None and field.ties.any():
        spacing = max(round(HATCH_SPACING * grid.columns / viewport.width), 1)
        hatches = hatching(grid, field.ties, spacing)
        model.append(Lines(hatches, "muted", 0.9, opacity=0.7, legend=tr("tied vote"), overlay="regions"))
    overlays = fit.family.overlay_marks(fit, grid, field, showing)
    model += [mark for mark in overlays if not isinstance(mark, Points)]
    if "best" in shown and (recipe := fit.distribution):
        side = BEST_DRAFT_CELLS if draft else BEST_CELLS
        curves = best_boundary(recipe.name, recipe.noise, Grid.covering(viewport.box, side, side))
        model.append(Lines(curves, "best", 2.4, dashed=True, legend=tr("best possible"), overlay="best"))
    if "boundary" in shown:
        model.append(Lines(field.outline(grid), "text", BOUNDARY_WIDTH))
    shrink = point_size(len(fit.dataset)) / POINT_SIZE
    model += [mark.scaled(shrink) for mark in overlays if isinstance(mark, Points)]
    annotations: list[Mark] = []
    if "mistakes" in shown:
        wrong = fit.dataset.points[fit.mistakes]
        crosses = Points(wrong, "danger", 11, "cross", width=1.5, legend=tr("mistakes"), overlay="mistakes")
        annotations.append(crosses.scaled(shrink))
    return Picture(model, annotations)


@lru_cache(maxsize=8)
def best_boundary(generator: str, noise: float, grid: Grid) -> list[Floats]:
    """Where the two likeliest classes tie. Each border is traced once, or its dashes would fill in."""
    rule = GENERATORS[generator].best
    spots = np.stack(np.meshgrid(grid.xs, grid.ys), axis=-1).reshape(-1, 2)
    scores = rule(spots, noise).reshape(-1, grid.rows, grid.columns)
    curves: list[Floats] = []
    for first, second in combinations(range(len(scores)), 2):
        for tie in level_curves(grid, scores[first] - scores[second], 0.0):
            leading = np.isin(rule(tie, noise).argmax(axis=0), (first, second))
            starts = np.flatnonzero(np.diff(leading)) + 1
            curves += np.split(tie, starts)[0 if leading[0] else 1 :: 2]
    return curves


def ghost_marks(fit: Fit, grid: Grid) -> list[Mark]:
    curves = fit.family.evaluate(fit, grid).outline(grid)
    return [Lines(curves, "own", 2.4, legend=tr("pinned boundary"))]


def point_size(count: int) -> float:
    """Crowds get smaller points, so that the regions still show."""
    return float(np.clip(round(2 * POINT_SIZE * (250 / max(count, 1)) ** 0.25) / 2, 3.0, POINT_SIZE))


def point_marks(dataset: Dataset) -> list[Points]:
    """Test points are hollow. In a crowd the classes take turns, so that none buries the others."""
    size, turns = point_size(len(dataset)), min(len(dataset) // 1_000 + 1, 12)
    groups = [
        Points(points, slot, size * (0.85 if test else 1), hollow=test, width=size / 6)
        for test in (True, False)
        for slot in dataset.classes
        if len(points := dataset.points[(dataset.labels == slot) & (dataset.is_test == test)])
    ]
    return [replace(group, xy=group.xy[turn::turns]) for turn in range(turns) for group in groups]


def point_legend(dataset: Dataset) -> list[Mark]:
    origin = np.zeros((1, 2))
    keys: list[Mark] = [
        Points(origin, slot, legend=name)
        for slot, name in dataset.classes.items()
        if dataset.class_sizes[slot]
    ]
    if dataset.is_test.any():
        keys.append(Points(origin, "muted", 8, "circle", hollow=True, legend=tr("test point")))
    return keys


def probe_marks(probe: Point | None) -> list[Mark]:
    if probe is None:
        return []
    at = np.array([probe])
    return [Points(at, "paper", 17, "diamond"), Points(at, "accent", 12, "diamond", legend=tr("probe"))]
