"""The SVM's own numbers: w, b, the margin, the objective, and every point on the hinge loss."""

import math
from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.svm import SVM
from playground.core.content import ViewContent
from playground.core.geometry import Box, Point
from playground.core.messages import tr, trn
from playground.core.params import Choice
from playground.core.text import Block, Math, Styled, Table, number, sentences, spans
from playground.core.view import ViewContext
from playground.explain.highlights import SENTENCE_LINES, spotlight
from playground.models.svm.common import amount, constant_sentence, hinge, picked_pair, vector, weights_note
from playground.models.svm.pairs import ON_MARGIN, Pair
from playground.models.svm.roles import alpha_chart, hinge_chart

STRETCHED = 4.0  # beyond this aspect ratio, nearness is measured on screen and not in the model's units
MOST_LISTED = 5
STANDINGS = (tr("Wrong side"), tr("Inside the margin"), tr("On the margin"), tr("Beyond the margin"))
PROBLEM = Choice(
    "problem", tr("Problem"), tr("The SVM's problem in terms of w and b, or of a weight α for each point."),
    "primal", options={"primal": tr("Primal"), "dual": tr("Dual")},
)  # fmt: skip


def contents(context: ViewContext[SVM]) -> Iterator[ViewContent]:
    pair, problem = picked_pair(context), context.setting(PROBLEM)
    margins = pair.margins
    row = _chosen(context, pair, margins)
    if problem == "dual":
        chart = alpha_chart(pair, margins[row], pair.machine.alpha[row])
        sentence, details = _dual_sentence(pair), _dual_details(pair)
    else:
        chart, sentence = hinge_chart(pair, margins[row]), _primal_sentence(pair)
        details = [
            _weights_line(pair),
            _objective_line(pair, margins),
            *weights_note(pair),
            _dual_line(pair),
            _census(pair, margins),
        ]
    details.append(_point_line(pair, margins, row))
    if note := _units_note(pair):
        details.append((Styled(note, "muted"),))
    yield ViewContent(
        [chart],
        [sentence],
        details=details,
        text_lines=SENTENCE_LINES - 1,
        plane=spotlight(pair.points[row]),
        controls=[(PROBLEM, problem)],
    )


def _chosen(context: ViewContext[SVM], pair: Pair, margins: Floats) -> int:
    """The point to explain: under the pointer, else nearest the probe or selection, else of least y·f."""
    if context.pointer is not None:
        return int(np.abs(margins - context.pointer[1][0]).argmin())
    if context.probe is None and context.selected is None:
        return int(margins.argmin())
    if len(own := np.flatnonzero(pair.machine.rows == context.selected_index)):
        return int(own[0])
    return _nearest(pair, context.spot, context.box)


def _primal_sentence(pair: Pair) -> Block:
    half, C = pair.machine.norm_squared / 2, pair.machine.C
    if math.isinf(C):
        template = tr("It finds the widest margin with no point inside, by making ½‖w‖² least: **{total}**.")
        return spans(template, total=number(half, 4))
    penalty = float(pair.machine.bounds @ hinge(pair.margins))
    if pair.machine.is_constant:
        cost = tr("Its whole cost, {total}, is slack.", total=number(penalty, 4))
        return (sentences(constant_sentence(pair), cost),)
    template = tr(
        "It minimises two costs together: {half} for the margin (the wider, the cheaper) and {penalty} for "
        "the points that cross it, **{total}** in all."
    )
    return spans(template, half=number(half, 4), penalty=number(penalty, 4), total=number(half + penalty, 4))


def _dual_sentence(pair: Pair) -> Block:
    alpha = pair.machine.alpha
    template = tr(
        "The dual gives each point a weight α instead: {count} of {points} get any, and its greatest "
        "value, **{total}**, equals the primal's least cost."
    )
    total = number(float(alpha.sum()) - pair.machine.norm_squared / 2, 4)
    return spans(template, count=int(np.count_nonzero(alpha)), points=len(alpha), total=total)


def _dual_details(pair: Pair) -> list[Block]:
    machine = pair.machine
    alpha, signs = machine.alpha, machine.signs
    support = np.argsort(-alpha, kind="stable")[: np.count_nonzero(alpha)]
    rows = [
        [vector(machine.points[row]), "+1" if signs[row] > 0 else "−1", number(alpha[row])]
        for row in support[:MOST_LISTED]
    ]
    if (rest := len(support) - MOST_LISTED) > 0:
        rows.append([trn("{n:,} more", "{n:,} more", rest), "", ""])
    objective = Math(r"\Sigma\alpha_i - \frac{1}{2}\Sigma\Sigma\,\alpha_i \alpha_j y_i y_j K(x_i, x_j)")
    balance = f"{number(alpha[signs > 0].sum(), 4)} − {number(alpha[signs < 0].sum(), 4)} = 0"
    details: list[Block] = [
        spans(tr("Maximise {objective} = {sum}"), objective=objective, sum=_dual_sum(pair)),
        spans(
            tr("subject to 0 ≤ α ≤ {C} and {formula} = {sum}"),
            C=f"{amount(machine.C)} × c" if weights_note(pair) else amount(machine.C),
            formula=Math(r"\Sigma\alpha_i y_i"),
            sum=balance,
        ),
        Table([tr("support vector"), "y", "α"], rows),
        *weights_note(pair),
    ]
    if machine.weights is not None:
        details.append((Math(r"w = \Sigma\alpha_i y_i x_i"), f" = {vector(machine.weights)}"))
    return details


def _nearest(pair: Pair, probe: Point, box: Box) -> int:
    """The index of the point that looks nearest to the probe on screen."""
    unit = pair.fit.plane_scaler.scale
    if not 1 / STRETCHED < (box.height / unit[1]) / (box.width / unit[0]) < STRETCHED:
        unit = np.array([box.width, box.height])
    return int(np.hypot(*((pair.points - probe) / unit).T).argmin())


def _standings(pair: Pair, margins: Floats) -> dict[str, Bools]:
    """Groups the points by where they lie: wrong side, inside the margin, on it or beyond it."""
    tied = pair.on_boundary(margins)
    if pair.machine.is_constant:
        return {f"y·f = {number(value + 0.0)}": margins == value for value in np.unique(margins)}
    places = np.searchsorted([0.0, 1 - ON_MARGIN, 1 + ON_MARGIN], margins)
    kinds = [(name, (places == index) & ~tied) for index, name in enumerate(STANDINGS)]
    if tied.any():
        kinds.insert(1, (tr("On the boundary"), tied))
    return dict(kinds)


def _weights_line(pair: Pair) -> Block:
    machine = pair.machine
    norm = math.sqrt(max(machine.norm_squared, 0.0))
    weights = (
        (Math(r"\|w\|"), f" = {number(norm)},  ")
        if machine.weights is None
        else (Math("w"), f" = {vector(machine.weights)},  ")
    )
    line = (*weights, Math("b"), f" = {number(machine.bias)}")
    return (*line, ",  ", Math(r"2/\|w\|"), " = ", Styled(number(2 / norm), bold=True)) if norm else line


def _objective_line(pair: Pair, margins: Floats) -> Block:
    half, C = pair.machine.norm_squared / 2, pair.machine.C
    if math.isinf(C):
        total = Styled(number(half, 4), bold=True)
        return spans(
            tr("{formula} = {total}; a hard margin allows no slack"),
            formula=Math(r"\frac{1}{2}\|w\|^2"),
            total=total,
        )
    slack = float(pair.machine.costs @ hinge(margins))
    return (
        Math(r"\frac{1}{2}\|w\|^2 + C\,\Sigma" + (r"\,c\,\xi" if weights_note(pair) else r"\xi")),
        f" = {number(half, 4)} + {number(C)} × {number(slack, 4)} = ",
        Styled(number(half + C * slack, 4), bold=True),
    )


def _dual_sum(pair: Pair) -> str:
    total, half = float(pair.machine.alpha.sum()), pair.machine.norm_squared / 2
    return f"{number(total, 4)} − {number(half, 4)} = {number(total - half, 4)}"


def _dual_line(pair: Pair) -> Block:
    formula = Math(r"\Sigma\alpha - \frac{1}{2}\|w\|^2")
    return spans(tr("The dual: {formula} = {sum}"), formula=formula, sum=_dual_sum(pair))


def _point_line(pair: Pair, margins: Floats, row: int) -> Block:
    return spans(
        tr("**The marked point:** α = {alpha}, y·f = {margin}, ξ = {slack}"),
        alpha=number(pair.machine.alpha[row]),
        margin=number(margins[row]),
        slack=number(hinge(margins)[row]),
    )


def _census(pair: Pair, margins: Floats) -> Table:
    slack, is_support = pair.machine.costs * hinge(margins), pair.machine.alpha > 0
    rows = []
    for name, here in _standings(pair, margins).items():
        rows.append([name, f"{here.sum():,}", f"{is_support[here].sum():,}", number(slack[here].sum(), 4)])
    return Table(["", tr("points"), tr("support vectors"), "Σcξ" if weights_note(pair) else "Σξ"], rows)


def _units_note(pair: Pair) -> str:
    if pair.machine.is_constant:
        return ""
    if pair.machine.weights is None:
        return tr("With this kernel, w and the margin 2/‖w‖ lie in the feature space.")
    return tr("w, b and the margin 2/‖w‖ are in standardised units.") if pair.fit.standardize else ""
