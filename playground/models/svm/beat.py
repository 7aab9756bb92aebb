"""Beat the SVM: the user's own line, and perceptrons' lines, scored beside the optimum."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.arrays import Floats
from algorithms.svm import SVM
from playground.core.content import Change, Handle, ViewContent
from playground.core.errors import UserError
from playground.core.geometry import FARTHEST, Box, Point
from playground.core.marks import Lines
from playground.core.messages import tr, trn
from playground.core.params import Literal, Switch, Value
from playground.core.text import Advice, Block, Span, Styled, Table, number, percent, sentences, spans
from playground.core.view import ViewContext
from playground.explain.beat import ONE_NUMBER, typed_numbers
from playground.explain.highlights import SENTENCE_LINES
from playground.models.svm.beat_marks import Entrant, across, objective_bars, street
from playground.models.svm.common import amount, constant_sentence, picked_pair, placed, versus, weights_note
from playground.models.svm.lines import ScoredLine, turned
from playground.models.svm.pairs import Pair
from playground.models.svm.perceptrons import Perceptrons

PERCEPTRONS = Switch(
    "perceptrons", tr("Perceptrons"), tr("Overlay the lines that perceptrons find from five seeds."), False
)
WEIGHTS = Literal("w", "w", tr("The two numbers of w in w·x + b = 0, such as 1, −2."), "")
BIAS = Literal("b", "b", tr("The b in w·x + b = 0."), "")
TABLE_LINES = 7
MOST_SLACKS = 12
OPENING_TILT = 0.45  # radians off the bisector of the class means, so that there is something to improve
MATCHED = 1e-3  # an objective within this share of the optimum


def contents(context: ViewContext[SVM]) -> Iterator[ViewContent]:
    pair = picked_pair(context)
    machine = pair.machine
    if machine.weights is None:
        sentence = tr("Your straight line can only compete with an SVM whose kernel is linear.")
        yield ViewContent(
            text=[(sentence,)], offer=(tr("Use the linear kernel"), Change(params={"kernel": "linear"}))
        )
        return
    yours, ends, typed = _your_line(context, pair)
    best = replace(ScoredLine.optimum(machine), mistakes=pair.count_mistakes(machine.scores))
    entrants = [Entrant(tr("Your line"), "own", yours), Entrant(tr("SVM"), "text", best)]

    plane = street(context, yours, machine)
    verdict = _verdict(yours, best)
    if machine.is_constant:
        verdict = (sentences(constant_sentence(pair), tr("No line costs less than that.")),)
    text: list[Block] = [verdict, (Advice(tr("Drag the two handles on the plane, or type w and b.")),)]
    if shown := context.setting(PERCEPTRONS):
        key = ("perceptrons", pair.negative, pair.positive)
        found = context.remember(key, lambda: Perceptrons.trained(machine.points, machine.signs))
        rivals = [ScoredLine.best_scaled(*line, machine) for line in found.lines]
        paths = [across(context, line) for line in rivals]
        plane.insert(0, Lines(paths, "muted", 1.3, dotted=not found.separable, legend=tr("perceptron")))
        if rivals:
            entrants.append(Entrant(tr("Perceptron"), "muted", min(rivals, key=lambda line: line.objective)))
        text[1] = (Styled(found.message, "muted"),)
    total = "Σcξ" if weights_note(pair) else "Σξ"
    note = tr(
        "A line fixes the direction of w but not its length, so each line gets the ‖w‖ that makes its own "
        "objective least. Its margin is then 2/‖w‖."
    )
    if typed:
        note = tr("Your w and b are taken as typed, so the margin is 2/‖w‖ for that w.")
    equations = [_equation(entrant) for entrant in entrants[:2] if entrant.line.normal.any()]
    if pair.fit.standardize:
        equations.append((Styled(tr("x₁ and x₂ are standardised."), "muted"),))
    w1, w2, b = typed or yours.coefficients.tolist()
    yield ViewContent(
        [objective_bars(entrants, machine.C, versus(pair))],
        [*text, *equations, _table(entrants, total)],
        details=[(note,), *weights_note(pair), *_slacks(pair, entrants)],
        text_lines=SENTENCE_LINES + len(equations) + TABLE_LINES,
        plane=plane,
        handles=[_handle(ends, 0), _handle(ends, 1)],
        controls=[(WEIGHTS, f"{_written(w1)}, {_written(w2)}"), (BIAS, _written(b)), (PERCEPTRONS, shown)],
        setters={WEIGHTS.name: partial(_with_weights, b), BIAS.name: partial(_with_bias, w1, w2)},
    )


def _your_line(context: ViewContext[SVM], pair: Pair) -> tuple[ScoredLine, Floats, tuple[float, ...]]:
    """The line, its two handles, and w₁, w₂ and b if they were typed."""
    machine, typed = pair.machine, context.numbers("line", 3)
    if not (typed and math.hypot(*typed[:2]) > 1 / FARTHEST and max(map(abs, typed)) < FARTHEST):
        ends = _ends(context, pair)
        start, stop = pair.fit.scaler.transform(ends)
        return ScoredLine.best_scaled(start, turned(stop - start), machine), ends, ()
    weights = np.array(typed[:2])
    line = ScoredLine.given(weights, machine.points @ weights + typed[2], machine)
    if math.isinf(machine.C) and line.slack:
        line = replace(line, objective=math.inf)
    start, stop = across(context, line)
    step = (stop - start) / np.abs((stop - start) / (context.box.width, context.box.height)).max()
    return line, (start + stop) / 2 + np.outer([-0.2, 0.2], step), typed


def _with_weights(b: float, typed: Value) -> Change:
    weights = typed_numbers(typed, 2, tr("Type w as two numbers, such as 1, −2."))
    if math.hypot(*weights) <= 1 / FARTHEST:
        raise UserError(tr("With w = 0 there is no line."))
    return Change({"line": (*weights, b)})


def _with_bias(w1: float, w2: float, typed: Value) -> Change:
    return Change({"line": (w1, w2, *typed_numbers(typed, 1, ONE_NUMBER))})


def _written(value: float) -> str:
    return number(round(value, 12), 4).replace(",", "")


def _equation(entrant: Entrant) -> Block:
    terms = "{} x₁ + {} x₂ + {} = 0".format(*map(_written, entrant.line.coefficients.tolist()))
    return Styled(entrant.name, entrant.ink, bold=True), "  ", terms.replace("+ −", "− ")


def _slacks(pair: Pair, entrants: list[Entrant]) -> list[Block]:
    """Each point that has slack under either line."""
    lines = [entrant for entrant in entrants[:2] if not math.isinf(entrant.line.norm)]
    slacks = np.column_stack([entrant.line.slacks for entrant in lines])
    rows = np.flatnonzero(slacks.any(axis=1))
    shown = np.sort(rows[np.argsort(-slacks[rows, 0], kind="stable")[:MOST_SLACKS]])
    numbers = pair.fit.rows[pair.machine.rows] + 1
    cells = [[str(numbers[row]), *(number(slack) for slack in slacks[row])] for row in shown]
    if rest := len(rows) - len(shown):
        cells.append([trn("{n:,} other", "{n:,} others", rest), *[""] * len(lines)])
    return [Table([tr("ξ of point"), *(entrant.name for entrant in lines)], cells)] if cells else []


def _ends(context: ViewContext[SVM], pair: Pair) -> Floats:
    """Where the two handles are, shape (2, 2), in the data's units."""
    ends = placed(context, "line", 2)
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
        return Change(options={"line": tuple(line.ravel().tolist())})

    return Handle((float(ends[which, 0]), float(ends[which, 1])), moved)


def _table(entrants: list[Entrant], total: str) -> Table:
    """A column for each line."""
    columns: list[list[Span]] = [[tr("margin"), tr("mistakes"), "½‖w‖²", total, tr("objective")]]
    for line in (entrant.line for entrant in entrants):
        terms = [
            amount(line.margin) if line.norm else "–",
            number(line.norm * line.norm / 2, 4),
            number(line.slack, 4),
        ]
        margin, half, slack = ["–"] * 3 if math.isinf(line.norm) else terms
        columns.append(
            [margin, f"{line.mistakes:,}", half, slack, Styled(amount(line.objective, 4), bold=True)]
        )
    names = (Styled(entrant.name, entrant.ink, bold=True) for entrant in entrants)
    return Table(["", *names], list(zip(*columns, strict=True)))


def _verdict(yours: ScoredLine, best: ScoredLine) -> Block:
    if math.isinf(yours.objective) and not yours.mistakes:
        return (tr("Not yet: a hard margin needs y·f(x) ≥ 1 at every point. Scale w and b up together."),)
    if math.isinf(yours.objective):
        return (tr("Not yet: a hard margin allows no mistakes, and your line makes some."),)
    if yours.objective < best.objective * (1 - MATCHED):
        return (tr("You win: at these settings, rounding kept the SVM from its optimum."),)
    if yours.objective <= best.objective * (1 + MATCHED):
        return spans(tr("**You have matched the SVM**, and no line does better."))
    ratio = yours.objective / best.objective if best.objective else math.inf
    if ratio < 2:
        template = tr("Your line costs **{share} more** than the SVM's, which is the best of all lines.")
        return spans(template, share=percent(ratio - 1))
    template = tr("Your line costs **{ratio} times** as much as the SVM's, which is the best of all lines.")
    return spans(template, ratio=amount(ratio))
