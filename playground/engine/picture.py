"""The marks of the plane: what a fit looks like on a grid."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations

import numpy as np

from algorithms.arrays import Floats
from playground.core.adapter import ModelAdapter, VisibleLayers
from playground.core.contours import hatching, level_curves
from playground.core.fit import Fit
from playground.core.generators import GENERATORS
from playground.core.geometry import Grid
from playground.core.marks import POINT_SIZE, Label, Lines, Mark, Points, Regions
from playground.core.messages import tr
from playground.core.prediction import GridPrediction
from playground.engine.points import point_size, rare_point_sizes
from playground.engine.slices import sole_class
from playground.engine.viewport import Viewport

BOUNDARY_WIDTH = 1.8
BEST_CELLS, BEST_DRAFT_CELLS = 200, 70  # a side; enough, since the curve is placed between cells
VISIBLE_TIES = 0.01  # of the plane; slivers along a boundary show no hatching for the legend to name
HATCH_SPACING = 7  # pixels
ROOM_FOR_CAVEAT = 310  # pixels


@dataclass(frozen=True, eq=False)
class Picture:
    """The model's marks go under the points, and its annotations over them."""

    model: list[Mark]
    annotations: list[Mark]
    caveat: tuple[Mark, ...] = ()  # such as that the picture is coarse; nothing may cover it
    sole_class: int | None = None  # set where a slice shows no boundary


def picture_of(
    fit: Fit,
    viewport: Viewport,
    visible: VisibleLayers,
    draft: bool = False,
    prediction: GridPrediction | None = None,
) -> Picture:
    """`prediction` is the model on the viewport's grid, where that is known already."""
    grid = viewport.grid(fit, draft)
    prediction = prediction or fit.evaluate(grid, draft)
    shown = visible.layers
    model: list[Mark] = []
    if "regions" in shown:
        strength = prediction.confidence if "confidence" in shown else None
        ids = fit.class_ids  # most often 0, 1, …, and then two million look-ups are spared
        labels = ids.take(prediction.winners) if (ids != np.arange(len(ids))).any() else prediction.winners
        model.append(Regions(grid.box, labels, strength, not prediction.square_corners))
    elif "confidence" in shown:
        model.append(Regions(grid.box, None, prediction.confidence, not prediction.square_corners))
    if "regions" in shown and prediction.ties is not None and prediction.ties.any():
        spacing = max(round(HATCH_SPACING * grid.columns / viewport.width), 1)
        hatches = hatching(grid, prediction.ties, spacing)
        legend = tr("tie (hatched)") if prediction.ties.mean() > VISIBLE_TIES else ""
        model.append(Lines(hatches, "muted", 0.9, opacity=0.7, legend=legend, layer="regions"))
    adapter = ModelAdapter.of(fit)
    unfit = {layer.name for layer in adapter.layers if not layer.suits(fit.dataset)}
    layers = adapter.layer_marks(fit, grid, prediction, replace(visible, layers=shown - unfit))
    model += [mark for mark in layers if not isinstance(mark, Points | Label)]
    if "best" in shown and (recipe := fit.distribution):
        side = BEST_DRAFT_CELLS if draft else BEST_CELLS
        curves = best_boundary(recipe.name, recipe.noise, Grid.covering(viewport.box, side, side))
        model.append(Lines(curves, "best", 2.4, dashed=True, legend=tr("best possible"), layer="best"))
    if "boundary" in shown:
        model.append(Lines(prediction.outline(grid), "text", BOUNDARY_WIDTH))
    shrink = point_size(len(fit.dataset), viewport) / POINT_SIZE
    model += [mark.scaled(shrink) for mark in layers if isinstance(mark, Points)]
    annotations: list[Mark] = [mark for mark in layers if isinstance(mark, Label)]
    if "mistakes" in shown:
        annotations += _crosses(fit, viewport, shrink)
    if prediction.asked < 1:
        return Picture(model, annotations, (_coarse_label(prediction, viewport),))
    caveat: tuple[Mark, ...] = ()
    if fit.one_hot:
        text = tr("Each word is a 0/1 column: the model sees {n:,} columns.", n=fit.X.shape[1])
        corner = viewport.box.right, viewport.box.bottom
        caveat = (Label(corner, text, "muted", anchor=(1, 0), offset=(-8, 6), backdrop=True),)
    return Picture(model, annotations, caveat, sole_class(fit, prediction))


def _crosses(fit: Fit, viewport: Viewport, shrink: float) -> list[Points]:
    """On the mistakes. Each is larger than its point, and so larger still on a rare class."""
    points, labels = fit.dataset.points[fit.mistakes], fit.dataset.labels[fit.mistakes]
    rare = rare_point_sizes(fit.dataset, viewport)
    crosses = Points(points, "danger", 11, "cross", width=1.5, legend=tr("mistakes"), layer="mistakes")
    return [
        replace(crosses, xy=points[~np.isin(labels, list(rare))] if rare else points).scaled(shrink),
        *(
            replace(crosses, xy=points[labels == i]).scaled(1.2 * size / POINT_SIZE)
            for i, size in rare.items()
        ),
    ]


def _coarse_label(prediction: GridPrediction, viewport: Viewport) -> Label:
    share = f"{math.floor(100 * prediction.asked)}%"
    if not prediction.traced:
        text = tr("Coarse")
    elif viewport.width < ROOM_FOR_CAVEAT:
        text = tr("Coarse: {share} computed", share=share)
    else:
        text = tr("Coarse away from the boundary: {share} computed", share=share)
    corner = viewport.box.left, viewport.box.bottom
    return Label(corner, text, "muted", anchor=(0, 0), offset=(8, 8), bold=True, backdrop=True)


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


def pinned_marks(fit: Fit, grid: Grid, draft: bool = False) -> list[Mark]:
    curves = fit.evaluate(grid, draft).outline(grid)
    return [Lines(curves, "own", 2.4, legend=tr("pinned boundary"))]
