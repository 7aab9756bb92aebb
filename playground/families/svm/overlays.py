"""The SVM on the plane: margins, support vectors and slack."""

import numpy as np

from algorithms.arrays import Floats
from playground.core.contours import level_curves
from playground.core.family import Overlay, Showing
from playground.core.geometry import Grid
from playground.core.marks import Lines, Mark, Points
from playground.core.text import shortened
from playground.families.svm.pairs import Pair

OVERLAYS = (
    Overlay("margins", "Margins", "Draw the curves where f(x) = ±1."),
    Overlay("support", "Support vectors", "Ring the points with α > 0, which alone hold the boundary."),
    Overlay("slack", "Slack", "Join each violator to the nearest spot on its own margin.", default=False),
)
MOST_SLACK_LINES = 1_500


def pair_marks(pair: Pair, grid: Grid, scores: Floats, showing: Showing) -> list[Mark]:
    """`scores` is the pair's f(x) on the grid."""
    marks: list[Mark] = []
    margins = {sign: level_curves(grid, scores, sign) for sign in (-1, 1)}
    if "margins" in showing.overlays:
        legend = "margin, f = ±1"
        if len(pair.fit.slots) > 2:
            names = (shortened(pair.fit.class_name(index), 12) for index in (pair.negative, pair.positive))
            legend = "margin, {} vs {}".format(*names)
        marks.append(Lines(margins[-1] + margins[1], "text", 1.0, dashed=True, opacity=0.7, legend=legend))
    if "slack" in showing.overlays:
        marks.append(Lines(_slack_lines(pair, grid, margins), "second", 1.2, legend="slack"))
    if "support" in showing.overlays:
        points = pair.points
        marks += [
            Points(
                points[pair.on_margin], "text", 17, "circle", True, 2.0, legend="support vector on margin"
            ),
            Points(points[pair.violators], "muted", 15, "circle", True, 0.9, legend="violator"),
        ]
    return marks


def _slack_lines(pair: Pair, grid: Grid, margins: dict[int, list[Floats]]) -> Floats:
    """With a linear kernel each is exactly ξ/‖w‖ long; otherwise it ends on the traced margin."""
    machine, scaler = pair.machine, pair.fit.scaler
    rows = np.flatnonzero(pair.violators & grid.box.contains(pair.points))
    rows = rows[:: len(rows) // MOST_SLACK_LINES + 1]
    starts, signs = machine.points[rows], machine.signs[rows]
    ends = starts.copy()
    if machine.weights is None:
        for sign, curves in margins.items():
            if curves:
                ends[signs == sign] = _nearest(
                    starts[signs == sign], scaler.transform(np.concatenate(curves))
                )
    elif machine.norm_squared > 0:
        ends += np.outer(signs * pair.slack[rows] / machine.norm_squared, machine.weights)
    return scaler.inverse(np.stack([starts, ends], axis=1))


def _nearest(points: Floats, curve: Floats) -> Floats:
    curve = curve[:: len(curve) // 3_000 + 1]
    squares = (points[:, :1] - curve[:, 0]) ** 2 + (points[:, 1:] - curve[:, 1]) ** 2
    return np.asarray(curve[squares.argmin(axis=1)])
