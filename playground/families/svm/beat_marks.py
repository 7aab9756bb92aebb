"""The pictures of the Beat it view: lines on the plane, and their objectives in charts."""

import math
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from algorithms.svm import BinaryMachine
from playground.core.geometry import Box, View
from playground.core.inspector import Inquiry
from playground.core.marks import Boxes, Label, Lines, Mark, Points, Polygons
from playground.core.sheet import Axis, Chart
from playground.core.text import Ink, counted
from playground.families.svm.common import ink_of
from playground.families.svm.lines import ScoredLine, turned
from playground.families.svm.pairs import Pair

CURVE_STEPS = 48


@dataclass(frozen=True)
class Entrant:
    name: str
    ink: Ink
    line: ScoredLine


def _reach(inquiry: Inquiry) -> float:
    """A length, in the model's units, that runs right out of the canvas."""
    x_unit, y_unit = inquiry.fit.scaler.scale
    return 2 * math.hypot(inquiry.box.width / x_unit, inquiry.box.height / y_unit)


def across(inquiry: Inquiry, line: ScoredLine, offset: float = 0.0) -> Floats:
    """The line, moved `offset` along its normal, as a segment (2, 2) across the canvas."""
    centre = inquiry.fit.to_model(inquiry.box.centre)[0]
    height = float((centre - line.through) @ line.normal)
    reach = _reach(inquiry)
    middle = centre + line.normal * np.clip(offset - height, -reach, reach)
    return inquiry.fit.scaler.inverse(middle + np.outer([-reach, reach], turned(line.normal)))


def _band(inquiry: Inquiry, line: ScoredLine, start: float, stop: float) -> list[Floats]:
    return [np.concatenate([across(inquiry, line, start), across(inquiry, line, stop)[::-1]])]


def street(inquiry: Inquiry, line: ScoredLine) -> list[Mark]:
    marks: list[Mark] = []
    if 0 < line.margin < math.inf:
        half = line.margin / 2
        marks += [
            Polygons(_band(inquiry, line, -half, half), "accent", 0.09),
            Lines([across(inquiry, line, side) for side in (-half, half)], "accent", 1.0, dashed=True),
        ]
    return [*marks, Lines([across(inquiry, line)], "accent", 2.4, legend="your line")]


def linear_model_marks(inquiry: Inquiry, pair: Pair, line: ScoredLine) -> list[Mark]:
    if not line.norm:
        return []
    sides = [across(inquiry, line, sign * line.margin / 2) for sign in (-1, 1)]
    return [
        *(Polygons(_band(inquiry, line, 0, sign * math.inf), ink_of(pair, sign), 0.13) for sign in (-1, 1)),
        Lines(sides, "text", 1.0, dashed=True, opacity=0.7),
        Lines([across(inquiry, line)], "text", 1.8, legend="linear SVM"),
    ]


def objective_bars(entrants: list[Entrant], C: float, pair_name: str) -> Chart:
    """Each objective as a bar: solid for ½‖w‖², pale for CΣξ."""
    objectives = [entrant.line.objective for entrant in entrants]
    longest = max((value for value in objectives if 0 < value < math.inf), default=1.0)
    marks: list[Mark] = []
    for place, entrant in enumerate(entrants):
        line, ink, rows = entrant.line, entrant.ink, (-place - 0.3, -place + 0.3)
        if math.isinf(line.objective):
            text = f"{counted(line.mistakes, 'point')} on the wrong side"
            marks.append(Label((0, -place), text, ink, anchor=(0, 0.5), offset=(6, 0), backdrop=True))
            continue
        half = line.norm * line.norm / 2
        marks += [
            Boxes(np.array([[0, half, *rows]]), ink, 0.9),
            Boxes(np.array([[half, line.objective, *rows]]), ink, 0.3),
        ]
    upright = np.array([[objectives[1], 1], [objectives[1], -len(entrants)]])
    marks.insert(0, Lines([upright], "muted", 1.0, dashed=True))
    if not math.isinf(C):
        unseen = np.array([[-2.0, -1.0, 5.0, 6.0]])  # a key in neutral ink, as each bar has its own
        marks += [Boxes(unseen, "text", 0.9, legend="½‖w‖²"), Boxes(unseen, "muted", 0.4, legend="CΣξ")]
    names = {float(-place): name for place, name in enumerate(("You", "SVM", "Perceptron")[: len(entrants)])}
    return Chart(
        marks,
        View(Box(0, 1.06 * longest, 0.4 - len(entrants), 0.6), None),
        Axis(),
        Axis(ticks=names),
        title="Objective",
        note=pair_name or "each at its best ‖w‖",
    )


def scaling_curves(entrants: list[Entrant], machine: BinaryMachine) -> Chart:
    """Each line's objective at every length of w, with a dot at the length that it is given."""
    longest = 2.2 * max(entrant.line.norm for entrant in entrants) or 1.0
    marks: list[Mark] = []
    for entrant in entrants:
        line = entrant.line
        norms = np.sort(np.append(np.linspace(0, longest, CURVE_STEPS), line.norm))
        marks += [
            Lines([np.column_stack([norms, line.objectives_at(norms, machine)])], entrant.ink, 1.6),
            Points(np.array([[line.norm, line.objective]]), entrant.ink, 8),
        ]
    unscaled = machine.C * len(machine.signs)  # at w = 0, every ξ is 1
    return Chart(
        marks,
        View(Box(0, longest, 0, 1.15 * unscaled), None),
        Axis("‖w‖"),
        Axis("objective"),
        title="The best ‖w‖ for each line",
        weight=1.2,
    )
