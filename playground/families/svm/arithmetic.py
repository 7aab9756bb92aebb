"""The SVM's own numbers: w, b, the margin, the objective, and every point on the hinge loss."""

import math
from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Floats
from playground.core.geometry import Box, Point, View
from playground.core.inspector import Inquiry, Inspector
from playground.core.marks import Boxes, Label, Lines, Mark, Points
from playground.core.sheet import Axis, Chart, Sheet
from playground.core.text import Advice, Block, Math, Styled, Table, number
from playground.families.svm.common import (
    MOST_DRAWN,
    amount,
    hinge,
    ink_of,
    is_roomy,
    picked_pair,
    spotlight,
    vector,
    versus,
)
from playground.families.svm.pairs import ON_MARGIN, Pair

STRETCHED = 4.0  # a canvas this far from square in the model's units has unequal axes
# Where a point can stand, from the lowest y·f up, and what that makes of its multiplier.
STANDINGS = (
    ("On the wrong side", "a support vector with α = C"),
    ("Inside the margin", "right, yet it pays; α = C"),
    ("On the margin", "no loss, and α may be above 0"),
    ("Beyond the margin", "no loss, and α = 0"),
)


def sheets(inquiry: Inquiry) -> Iterator[Sheet]:
    pair = picked_pair(inquiry)
    margins = pair.machine.signs * pair.machine.scores
    row = _chosen(inquiry, pair, margins)
    hint = (Styled("The lowest y·f. ", "muted"), Advice("Hover over the plane or the curve."))
    shown = int(margins.argmin()) if row is None else row
    standing = (
        hint if row is None else (Styled("{}: {}.".format(*STANDINGS[_standings(margins)[row]]), "muted"),)
    )

    text: list[Block] = [_weights_line(pair), _objective_line(pair, margins)]
    if is_roomy(inquiry):
        text = [_census(pair, margins), *text, _dual_line(pair)]
    text += [_point_line(pair, margins, shown), standing]
    if is_roomy(inquiry) and (note := _units_note(pair)):
        text.append((Styled(note, "muted"),))
    yield Sheet([_hinge_chart(pair, margins, shown)], text, plane=spotlight(pair.points[shown]))


def _chosen(inquiry: Inquiry, pair: Pair, margins: Floats) -> int | None:
    """The pointer in the chart comes first, since a pinned probe is always there."""
    if inquiry.pointer is not None:
        return int(np.abs(margins - inquiry.pointer[1][0]).argmin())
    return None if inquiry.probe is None else _nearest(pair, inquiry.probe, inquiry.box)


def _nearest(pair: Pair, probe: Point, box: Box) -> int:
    """As it looks on the canvas."""
    unit = pair.fit.scaler.scale
    if not 1 / STRETCHED < (box.height / unit[1]) / (box.width / unit[0]) < STRETCHED:
        unit = np.array([box.width, box.height])
    return int(np.hypot(*((pair.points - probe) / unit).T).argmin())


def _standings(margins: Floats) -> np.ndarray:
    """Indices into STANDINGS."""
    return np.searchsorted([0.0, 1 - ON_MARGIN, 1 + ON_MARGIN], margins)


def _weights_line(pair: Pair) -> Block:
    machine = pair.machine
    norm = math.sqrt(max(machine.norm_squared, 0.0))
    weights = (
        (Math(r"\|w\|"), f" = {number(norm)},  ")
        if machine.weights is None
        else (Math("w"), f" = {vector(machine.weights)},  ")
    )
    width = Styled(amount(2 / norm if norm else math.inf), bold=True)
    return (*weights, Math("b"), f" = {number(machine.bias)},  ", Math(r"2/\|w\|"), " = ", width)


def _objective_line(pair: Pair, margins: Floats) -> Block:
    half, C = pair.machine.norm_squared / 2, pair.machine.C
    if math.isinf(C):
        total = Styled(number(half, 4), bold=True)
        return (Math(r"\frac{1}{2}\|w\|^2"), " = ", total, "; a hard margin allows no slack")
    slack = float(hinge(margins).sum())
    return (
        Math(r"\frac{1}{2}\|w\|^2 + C\,\Sigma\xi"),
        f" = {number(half, 4)} + {number(C)} × {number(slack, 4)} = ",
        Styled(number(half + C * slack, 4), bold=True),
    )


def _dual_line(pair: Pair) -> Block:
    total, half = float(pair.machine.alpha.sum()), pair.machine.norm_squared / 2
    return (
        Math(r"\Sigma\alpha - \frac{1}{2}\|w\|^2"),
        f" = {number(total, 4)} − {number(half, 4)} = {number(total - half, 4)}",
        Styled("  (the dual: equal at the optimum)", "muted"),
    )


def _point_line(pair: Pair, margins: Floats, row: int) -> Block:
    return (
        Styled("Ringed point: ", "accent", bold=True),
        Math(r"\alpha"),
        f" = {number(pair.machine.alpha[row])},  ",
        Math(r"y \cdot f"),
        f" = {number(margins[row])},  ",
        Math(r"\xi"),
        f" = {number(hinge(margins)[row])}",
    )


def _census(pair: Pair, margins: Floats) -> Table:
    standings, slack, is_support = _standings(margins), hinge(margins), pair.machine.alpha > 0
    rows = []
    for index, (name, _) in enumerate(STANDINGS):
        here = standings == index
        rows.append([name, f"{here.sum():,}", f"{is_support[here].sum():,}", number(slack[here].sum(), 4)])
    return Table(["", "points", "support vectors", "Σξ"], rows)


def _units_note(pair: Pair) -> str:
    if pair.machine.weights is None:
        return "With this kernel, w and the margin 2/‖w‖ lie in the feature space."
    return "w, b and the margin 2/‖w‖ are in standardised units." if pair.fit.standardize else ""


def _hinge_chart(pair: Pair, margins: Floats, row: int) -> Chart:
    low, high = min(float(margins.min()), -1.0), max(float(margins.max()), 2.0)
    left, right = low - 0.06 * (high - low), high + 0.06 * (high - low)
    top = 1.05 * (1 - left)
    spots = np.column_stack([margins, hinge(margins)])
    curve = np.array([[left, 1 - left], [1, 0], [right, 0]])
    marks: list[Mark] = [
        Boxes(np.array([[0, 1, -np.inf, np.inf]]), "faint", 0.45),
        Lines([np.array([[0, -top], [0, top]])], "muted", 1.0),
        Lines([np.array([[1, -top], [1, top]])], "muted", 1.0, dashed=True),
        Lines([curve], "text", 1.4),
    ]
    if right - 1 > 0.25 * (right - left):
        marks.append(Label((right, top), "no loss", "muted", anchor=(1, 1), offset=(-5, -3)))
    if right - left < 5.5:
        marks.append(Label((0.5, top), "margin", "muted", anchor=(0.5, 1), offset=(0, -3)))
    marks += _class_marks(pair, spots)
    return Chart(
        [*marks, *spotlight(spots[row])],
        View(Box(left, right, -0.16 * top, top), None),
        Axis("y·f(x)"),
        Axis("ξ"),
        title="Hinge loss",
        note=versus(pair) or "ξ = max(0, 1 − y·f)",
    )


def _class_marks(pair: Pair, spots: Floats) -> list[Mark]:
    """The classes take turns, so that neither buries the other."""
    marks: list[Mark] = []
    sides = {sign: spots[pair.machine.signs == sign] for sign in (-1, 1)}
    if len(spots) > MOST_DRAWN:
        # Points less than a pixel apart along the curve look like one.
        step = (np.ptp(spots[:, 0]) + 1) / MOST_DRAWN
        sides = {s: xy[np.unique(xy[:, 0] // step, return_index=True)[1]] for s, xy in sides.items()}
    for turn in range(3):
        marks += [Points(xy[turn::3], ink_of(pair, sign), 7) for sign, xy in sides.items()]
    return marks


ARITHMETIC = Inspector(
    "arithmetic",
    "Maths",
    "w, b, the margin and the objective term by term, with every point placed on the hinge loss.",
    sheets,
    follows_probe=True,
    follows_pointer=True,
)
