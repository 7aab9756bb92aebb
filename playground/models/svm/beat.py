"""Beat the SVM: the user's own line, and perceptrons' lines, scored beside the optimum."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats
from algorithms.svm import SVM
from playground.core.content import Change, Handle, ViewContent
from playground.core.geometry import Box, Point
from playground.core.marks import Lines
from playground.core.messages import tr
from playground.core.params import Switch
from playground.core.text import Advice, Block, Span, Styled, Table, number, percent, sentences, spans
from playground.core.view import View, ViewContext
from playground.explain.highlights import SENTENCE_LINES
from playground.models.svm.beat_marks import Entrant, across, objective_bars, street
from playground.models.svm.common import amount, constant_sentence, picked_pair, placed, versus, weights_note
from playground.models.svm.lines import ScoredLine, turned
from playground.models.svm.pairs import Pair
from playground.models.svm.perceptrons import Perceptrons

PERCEPTRONS = Switch(
    "perceptrons", tr("Perceptrons"), tr("Overlay the lines that perceptrons find from five seeds."), False
)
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
    ends = _ends(context, pair)
    start, stop = pair.fit.scaler.transform(ends)
    yours = ScoredLine.best_scaled(start, turned(stop - start), machine)
    best = replace(ScoredLine.optimum(machine), mistakes=pair.count_mistakes(machine.scores))
    entrants = [Entrant(tr("Your line"), "own", yours), Entrant(tr("SVM"), "text", best)]

    plane = street(context, yours)
    verdict = _verdict(yours, best)
    if machine.is_constant:
        verdict = (sentences(constant_sentence(pair), tr("No line costs less than that.")),)
    text: list[Block] = [verdict, (Advice(tr("Drag the two handles on the plane.")),)]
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
    yield ViewContent(
        [objective_bars(entrants, machine.C, versus(pair))],
        text,
        details=[_table(entrants, total), (note,), *weights_note(pair)],
        text_lines=SENTENCE_LINES,
        plane=plane,
        handles=[_handle(ends, 0), _handle(ends, 1)],
        controls=[(PERCEPTRONS, shown)],
    )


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
        margin, half, slack = ["–"] * 3 if math.isinf(line.objective) else terms
        columns.append(
            [margin, f"{line.mistakes:,}", half, slack, Styled(amount(line.objective, 4), bold=True)]
        )
    names = (Styled(entrant.name, entrant.ink, bold=True) for entrant in entrants)
    return Table(["", *names], list(zip(*columns, strict=True)))


def _verdict(yours: ScoredLine, best: ScoredLine) -> Block:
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


BEAT = View(
    "beat", tr("Can you beat the SVM's line?"),
    tr("A line of your own, with its margin and objective beside the SVM's."), contents,
)  # fmt: skip
