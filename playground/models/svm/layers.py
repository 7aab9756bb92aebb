"""The SVM on the plane: margins, support vectors and slack."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats
from playground.core.adapter import Layer, VisibleLayers
from playground.core.contours import level_curves
from playground.core.features import nearness
from playground.core.geometry import Grid
from playground.core.marks import Lines, Mark, Points
from playground.core.messages import tr, trc
from playground.models.svm import normal
from playground.models.svm.common import versus
from playground.models.svm.pairs import Pair

_STROKE = [np.zeros((2, 2))]
MARGIN = Lines(
    _STROKE,
    "text",
    1.0,
    dashed=True,
    opacity=0.7,
    legend=trc("its dashed lines", "margin"),
    layer="margins",
)
SUPPORT = Points(np.zeros((1, 2)), "text", 16, "ring", True, 1.2, 0.8, tr("support vector"), "support")
SLACK = Lines(_STROKE, "muted", 1.5, legend=tr("slack"), layer="slack")
LAYERS = (
    Layer("margins", tr("margins"), tr("Draw the curves where f(x) = ±1.")),
    Layer(
        "support", tr("support vectors"), tr("Ring the points with α > 0, which alone hold the boundary."),
    ),
    Layer(
        "slack", tr("slack"), tr("Join each point that has crossed its margin to the nearest spot on it."),
        default=False, any_features=False,
    ),
    Layer(
        "normal", tr("normal w"), tr("Draw the direction of w, with the distances d = 1/‖w‖ and 2d."),
        default=False, applies=lambda params: params["kernel"] == "linear",
        any_features=False,
    ),
)  # fmt: skip
MOST_SLACK_LINES = 1_500


def pair_marks(pair: Pair, grid: Grid, scores: Floats, visible: VisibleLayers) -> list[Mark]:
    """`scores` is the pair's f(x) on the grid."""
    marks: list[Mark] = []
    shown = visible.layers & {own.name for own in LAYERS if own.any_features or not pair.fit.dataset.fitted}
    margins = {sign: level_curves(grid, scores, sign) for sign in (-1, 1)}
    if "margins" in shown and not pair.machine.is_constant:
        legend = tr("margin, {pair}", pair=versus(pair)) if versus(pair) else MARGIN.legend
        marks.append(replace(MARGIN, paths=margins[-1] + margins[1], legend=legend))
    if "slack" in shown:
        marks.append(replace(SLACK, paths=_slack_lines(pair, grid, margins)))
    if "support" in shown:
        marks += _rings(pair)
    if "normal" in shown:
        marks += normal.normal_marks(pair, grid.box)
    return marks


def _rings(pair: Pair) -> list[Mark]:
    """One for each support vector that the status bar counts. Those of other pairs alone are faint."""
    fit, own = pair.fit, pair.machine.rows[pair.machine.alpha > 0]
    near = nearness(fit.dataset, fit.slice_at)
    rings: list[Mark] = [
        replace(
            SUPPORT,
            xy=fit.points[own],
            opacity=SUPPORT.opacity * (1.0 if near is None else near[fit.rows[own]]),
        )
    ]
    if len(others := np.setdiff1d(fit.model.support_, own)):
        legend = tr("support vector of another pair")
        rings.append(replace(SUPPORT, xy=fit.points[others], opacity=0.3, legend=legend, layer=""))
    return rings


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
