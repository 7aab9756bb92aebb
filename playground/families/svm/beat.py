"""Beat the SVM: the user's own line, and perceptrons' lines, scored beside the optimum."""

import math
from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Floats
from algorithms.svm import SVM, BinaryMachine, NotSeparableError
from playground.core.errors import UserError
from playground.core.geometry import Box, Point
from playground.core.inspector import Inquiry, Inspector
from playground.core.marks import Lines
from playground.core.params import Switch
from playground.core.sheet import Change, Handle, Sheet
from playground.core.text import Advice, Block, Span, Styled, Table, number, percent
from playground.families.svm.beat_marks import (
    Entrant,
    across,
    linear_model_marks,
    objective_bars,
    scaling_curves,
    street,
)
from playground.families.svm.common import amount, is_roomy, picked_pair, placed, versus
from playground.families.svm.lines import ScoredLine, turned
from playground.families.svm.pairs import Pair
from playground.families.svm.perceptrons import Perceptrons

PERCEPTRONS = Switch(
    "perceptrons", "Perceptrons", "Overlay the lines that perceptrons find from five seeds.", False
)
OPENING_TILT = 0.45  # radians off the bisector of the class means, so that there is something to improve
MATCHED = 1e-3  # an objective within this share of the optimum


def sheets(inquiry: Inquiry) -> Iterator[Sheet]:
    pair, roomy = picked_pair(inquiry), is_roomy(inquiry)
    machine = _linear_machine(inquiry, pair)
    stands_in = machine is not pair.machine
    ends = _ends(inquiry, pair)
    start, stop = pair.fit.scaler.transform(ends)
    yours = ScoredLine.best_scaled(start, turned(stop - start), machine)
    best = ScoredLine.optimum(machine)
    entrants = [Entrant("Your line", "accent", yours), Entrant("Linear SVM", "text", best)]

    plane = linear_model_marks(inquiry, pair, best) if stands_in else []
    remarks: list[Block] = [_verdict(yours, best), (Styled(_scaling_note(roomy), "muted"),)]
    if shown := inquiry.setting(PERCEPTRONS):
        key = ("perceptrons", pair.negative, pair.positive)
        found = inquiry.remember(key, lambda: Perceptrons.trained(machine.points, machine.signs))
        rivals = [ScoredLine.best_scaled(*line, machine) for line in found.lines]
        paths = [across(inquiry, line) for line in rivals]
        plane.append(Lines(paths, "second", 1.2, dashed=not found.separable, legend="perceptron"))
        if rivals:
            entrants.append(
                Entrant("Best perceptron", "second", min(rivals, key=lambda line: line.objective))
            )
        remarks = [
            *(remarks if roomy else []),
            (Styled(found.message, "second" if found.unfinished else "muted"),),
        ]
    if stands_in and (roomy or not shown):
        remarks.append((Styled("The plane shows a linear SVM with the same C.", "muted"),))
    charts = [objective_bars(entrants, machine.C, versus(pair))]
    width, height = inquiry.size
    if roomy and not math.isinf(machine.C) and (height >= 560 or width >= 880 or not shown):
        charts.append(scaling_curves(entrants[:2], machine))
    yield Sheet(
        charts,
        [_table(entrants, roomy), *remarks],
        plane=[*plane, *street(inquiry, yours)],
        covers_model=stands_in,
        handles=[_handle(ends, 0), _handle(ends, 1)],
        controls=[(PERCEPTRONS, shown)],
    )


def _linear_machine(inquiry: Inquiry, pair: Pair) -> BinaryMachine:
    """A line competes with lines, so under another kernel a linear SVM stands in."""
    own = pair.machine
    if own.weights is not None:
        return own
    try:
        key = ("linear", pair.negative, pair.positive, own.C)
        return inquiry.remember(key, lambda: SVM("linear", own.C).fit(own.points, own.signs).machines_[0, 1])
    except NotSeparableError:
        raise UserError(
            "No line separates these classes. Turn Hard off to compete on a soft margin."
        ) from None


def _ends(inquiry: Inquiry, pair: Pair) -> Floats:
    """Where the two handles are, shape (2, 2), in the data's units."""
    ends = placed(inquiry, "line", 2)
    if ends is not None and np.ptp(pair.fit.scaler.transform(ends), axis=0).any():
        return ends
    box, signs = Box.around(pair.points), pair.machine.signs
    size = np.array([box.width, box.height])
    first, second = (pair.points[signs == sign].mean(axis=0) for sign in (-1, 1))
    dx, dy = (second - first) / size
    angle = math.atan2(dy, dx) + math.pi / 2 + OPENING_TILT
    middle = box.centre + np.clip((first + second) / 2 - box.centre, -0.2 * size, 0.2 * size)
    return np.asarray(middle + np.outer([-0.25, 0.25], [math.cos(angle), math.sin(angle)]) * size)


def _handle(ends: Floats, which: int) -> Handle:
    def moved(to: Point) -> Change:
        line = ends.copy()
        line[which] = to
        return Change(knobs={"line": tuple(line.ravel().tolist())})

    return Handle((float(ends[which, 0]), float(ends[which, 1])), moved)


def _table(entrants: list[Entrant], roomy: bool) -> Table:
    header = ["", "margin", "mistakes", *(["½‖w‖²", "Σξ"] if roomy else []), "objective"]
    rows: list[list[Span]] = []
    for entrant in entrants:
        line = entrant.line
        allowed = not math.isinf(line.objective)
        terms = [number(line.norm * line.norm / 2, 4), number(line.slack, 4)] if allowed else ["–", "–"]
        rows.append(
            [
                Styled(entrant.name, entrant.ink, bold=True),
                amount(line.margin) if allowed else "none",
                f"{line.mistakes:,}",
                *(terms if roomy else []),
                Styled(amount(line.objective, 4), bold=True),
            ]
        )
    return Table(header, rows)


def _verdict(yours: ScoredLine, best: ScoredLine) -> Block:
    if math.isinf(yours.objective):
        return ("A hard margin allows no mistakes. ", Advice("Drag the handles."))
    if yours.objective < best.objective * (1 - MATCHED):
        return ("You win: at these settings, rounding kept the SVM from its optimum.",)
    if yours.objective <= best.objective * (1 + MATCHED):
        return (Styled("You have matched the SVM. No line does better.", bold=True),)
    ratio = yours.objective / best.objective if best.objective else math.inf
    gap = f"{percent(ratio - 1)} above" if ratio < 2 else f"{amount(ratio)} times"
    return (f"You are {gap} the optimum. ", Advice("Drag the handles."))


def _scaling_note(roomy: bool) -> str:
    if roomy:
        return (
            "A line fixes the direction of w but not its length, so each line gets the ‖w‖ that makes its "
            "own objective least. Its margin is then 2/‖w‖."
        )
    return "Each line is scored at its own best ‖w‖."


BEAT = Inspector(
    "beat", "Beat it", "Drag your own line, and compare its margin and objective with the SVM's.", sheets
)
