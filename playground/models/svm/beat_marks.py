"""The pictures of the Beat it view: lines on the plane, and their objectives in charts."""

import math
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from algorithms.svm import SVM, BinaryMachine
from playground.core.content import Axis, Chart
from playground.core.geometry import AxisLimits, Box
from playground.core.marks import Boxes, Label, Lines, Mark, Polygons
from playground.core.messages import tr, trn
from playground.core.text import Ink
from playground.core.view import ViewContext
from playground.models.svm.common import MOST_DRAWN, amount
from playground.models.svm.lines import ScoredLine, turned


@dataclass(frozen=True)
class Entrant:
    name: str
    ink: Ink
    line: ScoredLine


def _reach(context: ViewContext[SVM]) -> float:
    """A length, in the model's units, that runs right out of the canvas."""
    x_unit, y_unit = context.fit.scaler.scale
    return 2 * math.hypot(context.box.width / x_unit, context.box.height / y_unit)


def across(context: ViewContext[SVM], line: ScoredLine, offset: float = 0.0) -> Floats:
    """The line, moved `offset` along its normal, as a segment (2, 2) across the canvas."""
    centre = context.fit.to_model(context.box.centre)[0]
    height = float((centre - line.through) @ line.normal)
    reach = _reach(context)
    middle = centre + line.normal * np.clip(offset - height, -reach, reach)
    return context.fit.scaler.inverse(middle + np.outer([-reach, reach], turned(line.normal)))


def _band(context: ViewContext[SVM], line: ScoredLine, start: float, stop: float) -> list[Floats]:
    return [np.concatenate([across(context, line, start), across(context, line, stop)[::-1]])]


def street(context: ViewContext[SVM], line: ScoredLine, machine: BinaryMachine) -> list[Mark]:
    marks: list[Mark] = []
    if 0 < line.margin < math.inf:
        half, rows = line.margin / 2, np.flatnonzero(line.slacks)
        rows = rows[:: len(rows) // MOST_DRAWN + 1]
        starts = machine.points[rows]
        ends = starts + np.outer(machine.signs[rows] * line.slacks[rows] * half, line.normal)
        slack = context.fit.scaler.inverse(np.stack([starts, ends], axis=1))
        marks += [
            Polygons(_band(context, line, -half, half), "own", 0.09),
            Lines([across(context, line, side) for side in (-half, half)], "own", 1.0, dashed=True),
            Lines(slack, "own", 1.0, opacity=0.6, legend=tr("your slack") if len(rows) else ""),
        ]
    return [*marks, Lines([across(context, line)], "own", 2.4, legend=tr("your line"))]


def objective_bars(entrants: list[Entrant], C: float, pair_name: str) -> Chart:
    """Each objective as a column: solid for ½‖w‖², pale for CΣξ."""
    objectives = [entrant.line.objective for entrant in entrants]
    tallest = max((value for value in objectives if 0 < value < math.inf), default=1.0)
    level = np.array([[-1, objectives[1]], [len(entrants), objectives[1]]])
    marks: list[Mark] = [Lines([level], "muted", 1.0)]
    for place, entrant in enumerate(entrants):
        line, ink, sides = entrant.line, entrant.ink, (place - 0.3, place + 0.3)
        if math.isinf(line.objective):
            text = trn("{n:,} point on\nthe wrong side", "{n:,} points on\nthe wrong side", line.mistakes)
            text = text if line.mistakes else tr("points inside\nthe margin")
            marks.append(Label((place, 0), text, "danger", anchor=(0.5, 0), offset=(0, 6)))
            continue
        half = line.norm * line.norm / 2
        marks += [
            Boxes(np.array([[*sides, 0, half]]), ink, 0.9),
            Boxes(np.array([[*sides, half, line.objective]]), ink, 0.3),
            Label((place, line.objective), amount(line.objective, 4), ink, 13, (0.5, 0), (0, 3), bold=True),
        ]
    if not math.isinf(C):
        hidden = np.array([[-3.0, -2.0, 0.0, 1.0]])  # out of sight: it gives the legend a neutral key
        marks += [
            Boxes(hidden, "text", 0.9, legend=tr("narrow margin, ½‖w‖²")),
            Boxes(hidden, "text", 0.3, legend=tr("slack, CΣξ")),
        ]
    return Chart(
        marks,
        AxisLimits(Box(-0.6, len(entrants) - 0.4, 0, 1.12 * tallest), None),
        Axis(ticks={float(place): entrant.name for place, entrant in enumerate(entrants)}),
        Axis(tr("cost: lower is better")),
        title=tr("The objective"),
        note=pair_name,
    )
