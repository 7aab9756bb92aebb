"""Why this prediction: f(x) = Σ αᵢ yᵢ K(xᵢ, x) + b, one support vector's pull at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.svm import SVM
from playground.core.content import Axis, Chart, ViewContent
from playground.core.errors import UserError
from playground.core.geometry import AxisLimits, Box, Point
from playground.core.marks import Boxes, Lines, Mark
from playground.core.messages import tr
from playground.core.text import Advice, Block, Math, Span, Styled, number, sentences, spans
from playground.core.view import ViewContext
from playground.explain.highlights import SENTENCE_LINES, class_span, spotlight
from playground.models.svm.common import constant_sentence, ink_of, name_of, picked_pair, versus
from playground.models.svm.pairs import Pair
from playground.models.svm.roles import PointRole, alpha_chart
from playground.models.svm.vote import Vote

FORMULA = Math(r"f(x) = \sum \alpha_i y_i K(x_i, x) + b")
TOO_FAR = tr("This far from the points, the kernel's values are too large for 64-bit numbers.")
PIXELS_PER_BAR = 14
MOST_THREADS = 24
CALM_THREADS = 5  # from a spot that the user did not pick
FAINTEST_THREAD = 0.02  # of the strongest pull
# Along the chart, the pulls fill 0 to 1 and these two bars follow.
BIAS_BAR, SCORE_BAR = (1.03, 1.11), (1.15, 1.23)


@dataclass(frozen=True, eq=False)
class KernelTerms:
    """The terms of f at one place, strongest first."""

    pair: Pair
    rows: Ints  # (s,) the support vectors among the machine's points
    similarities: Floats  # (s,) K(xᵢ, x)
    values: Floats  # (s,) αᵢ yᵢ K(xᵢ, x)
    score: float

    @classmethod
    def at(cls, pair: Pair, probe: Point) -> "KernelTerms":
        machine, x = pair.machine, pair.fit.to_model(probe)
        rows = np.flatnonzero(machine.alpha > 0)
        with np.errstate(over="ignore", invalid="ignore"):
            similarities = machine.kernel(machine.points[rows], x)[:, 0]
            values = machine.alpha[rows] * machine.signs[rows] * similarities
            if not np.abs(values).sum() < 1e300:
                raise UserError(TOO_FAR)
        order = np.argsort(-np.abs(values), kind="stable")
        score = float(machine.decision_function(x)[0])
        return cls(pair, rows[order], similarities[order], values[order], score)

    def towards(self, sign: int) -> Ints:
        return np.flatnonzero(self.values > 0 if sign > 0 else self.values <= 0)

    def bars(self, most: int) -> list[Ints]:
        """The pulls in each bar: up, then down. Beyond the `most` strongest, each side's share one bar."""
        bars: list[Ints] = []
        for side in (self.towards(1), self.towards(-1)):
            bars += [*side[side < most, None], side[side >= most]]
        return [bar for bar in bars if len(bar)]


def contents(context: ViewContext[SVM]) -> Iterator[ViewContent]:
    fit, spot, pair = context.fit, context.spot, picked_pair(context)
    role = None if context.selected is None else PointRole.of(fit, context.selected)
    vote = Vote.at(fit, spot) if len(fit.class_ids) > 2 else None
    if role:
        pair = role.pair
    elif vote and context.pair is None:
        pair = vote.closest_contest
    pulls = KernelTerms.at(pair, spot)
    bars = pulls.bars(int(context.size[0] / PIXELS_PER_BAR))
    hovered = None if role else _hovered(context, len(bars))
    chosen = np.arange(len(pulls.rows))[:1] if hovered is None else bars[hovered]
    details: list[Block] = [(FORMULA,), _sum_line(pulls), _term_line(pulls, chosen, hovered is not None)]
    details += [*([vote.line] if vote else []), (_explanation(pulls),)]
    if role:
        chart = alpha_chart(pair, role.margin, role.alpha)
        yield ViewContent([chart], [role.sentence], details=details, text_lines=SENTENCE_LINES)
        return
    plane = _threads(pulls, spot, context.suggested)
    if hovered is not None and len(chosen) == 1:
        plane += spotlight(pair.points[pulls.rows[chosen]])
    advice: Span = Advice(tr("Select a point to see whether it matters."))
    if (pulls.similarities < 0).any():
        advice = Styled(tr("Where K is negative, a point pulls towards the other class."), "muted")
    yield ViewContent(
        [_waterfall(pulls, bars, hovered)],
        [_sentence(pulls, vote), (advice,)],
        details=details,
        text_lines=SENTENCE_LINES + 1,
        plane=plane,
    )


def _sentence(pulls: KernelTerms, vote: Vote | None) -> Block:
    pair, fit = pulls.pair, pulls.pair.fit
    if pair.machine.is_constant and not vote:
        return (sentences(constant_sentence(pair), tr("The support vectors' pulls cancel at every spot.")),)
    if pair.machine.is_constant:
        template = tr(
            "This spot is {winner} by a vote of every pair of classes; in {pair}, the pulls cancel at every "
            "spot, so that pair always votes {side}."
        )
    elif vote:
        template = tr(
            "This spot is {winner} by a vote of every pair of classes; in {pair}, the pulls of {count} "
            "support vectors and b together favour {side}."
        )
    else:
        template = tr(
            "This spot is {side}: only the {count} support vectors, each on or past its margin, "
            "pull on it, and the score comes to **{score}**."
        )
    side = class_span(fit, ink_of(pair, pulls.score))
    winner = class_span(fit, fit.class_ids[vote.winner]) if vote else side
    return spans(
        template, side=side, winner=winner, pair=versus(pair), count=len(pulls.rows), score=_score(pulls)
    )


def _score(pulls: KernelTerms) -> str:
    return _decimal(pulls.score) if abs(pulls.score) >= 1e-3 else number(pulls.score, 2)


def _hovered(context: ViewContext[SVM], n_bars: int) -> int | None:
    if context.pointer is None or not n_bars:
        return None
    chart, (x, _) = context.pointer
    return int(x * n_bars) if chart == 0 and 0 <= x < 1 else None


def _waterfall(pulls: KernelTerms, bars: list[Ints], hovered: int | None) -> Chart:
    """Each bar starts where the last one ended, so the final height is the sum."""
    pair, bias = pulls.pair, pulls.pair.machine.bias
    steps = np.array([pulls.values[bar].sum() for bar in bars])
    levels = np.append(0.0, steps.cumsum())
    walls = np.linspace(0, 1, len(bars) + 1)
    gap = 0.08 / max(len(bars), 1)
    edges = np.column_stack([walls[:-1] + gap, walls[1:] - gap, levels[:-1], levels[1:]])
    opacity = np.array([1.0 if len(bar) == 1 else 0.45 for bar in bars])

    marks: list[Mark] = []
    if hovered is not None:
        marks.append(Boxes(np.array([[*walls[hovered : hovered + 2], -np.inf, np.inf]]), "own", 0.15))
    marks.append(Lines([np.array([[-1.0, 0.0], [2.0, 0.0]])], "muted", 1.0))
    treads = np.column_stack([np.append(walls[:-1], BIAS_BAR[0]), np.append(walls[1:], BIAS_BAR[1])])
    trail = np.column_stack([treads.ravel(), np.repeat(np.append(levels[1:], levels[-1]), 2)])
    marks.append(Lines([trail], "muted", 0.8, opacity=0.6))
    ticks = {sum(BIAS_BAR) / 2: "b", sum(SCORE_BAR) / 2: "f"}
    for sign, side in ((1, steps > 0), (-1, steps <= 0)):
        marks.append(Boxes(edges[side], ink_of(pair, sign), opacity[side]))
        if side.any():
            middle = float(np.clip(edges[side, :2].mean(), 0.2, 0.8))
            ticks[middle] = tr("towards {name}", name=name_of(pair, sign, 8))
    marks += [
        Boxes(np.array([[*BIAS_BAR, levels[-1], levels[-1] + bias]]), "muted"),
        Boxes(np.array([[*SCORE_BAR, 0.0, pulls.score]]), ink_of(pair, pulls.score), outline="text"),
    ]
    low, high = min(levels.min(), pulls.score), max(levels.max(), pulls.score)
    room = 0.08 * (high - low) if high - low > 1e-12 else 1.0
    return Chart(
        marks,
        AxisLimits(Box(-0.02, 1.26, low - room, high + room), None),
        Axis(ticks=dict(sorted(ticks.items()))),
        Axis(tr("running total of the score f")),
        title=tr("Each support vector's pull"),
        note=versus(pair),
    )


def _decimal(value: float) -> str:
    """Scores are measured against a margin of 1, and terms with equal decimals visibly add up."""
    return number(round(value, 3), 8) if abs(value) < 1e4 else number(value, 4)


def _sum_line(pulls: KernelTerms) -> Block:
    up, down = (float(pulls.values[pulls.towards(sign)].sum()) for sign in (1, -1))
    pair, bias, score = pulls.pair, pulls.pair.machine.bias, pulls.score
    terms = (
        Styled(_decimal(up), ink_of(pair, 1)),
        Styled(f" − {_decimal(-down)}", ink_of(pair, -1)),
        f" {'−' if bias < 0 else '+'} {_decimal(abs(bias))}",
    )
    name = class_span(pair.fit, ink_of(pair, score))
    return spans(tr("= {terms} = **{score}**, so {name}"), terms=terms, score=_score(pulls), name=name)


def _term_line(pulls: KernelTerms, chosen: Ints, hovered: bool) -> Block:
    total = number(float(pulls.values[chosen].sum()))
    if len(chosen) != 1:
        return spans(tr("The other {count} on this side add up to {total}"), count=len(chosen), total=total)
    machine, row = pulls.pair.machine, pulls.rows[chosen[0]]
    factors = (machine.alpha[row], machine.signs[row], pulls.similarities[chosen[0]])
    product = " × ".join(number(factor) for factor in factors)
    template = tr("This pull: {formula} = {sum}") if hovered else tr("The strongest pull: {formula} = {sum}")
    return spans(template, formula=Math(r"\alpha y K"), sum=f"{product} = {total}")


def _explanation(pulls: KernelTerms) -> str:
    pair = pulls.pair
    if abs(pulls.values.sum() + pair.machine.bias - pulls.score) > 1e-3 * max(abs(pulls.score), 1):
        return tr(
            "These pulls are so large that rounding hides their sum. Standardised points would show it."
        )
    return tr(
        "y is +1 for “{positive}” and −1 for “{negative}”, and K is a point's similarity to this spot. "
        "Every other point has α = 0 and does not pull.",
        positive=name_of(pair, 1),
        negative=name_of(pair, -1),
    )


def _threads(pulls: KernelTerms, probe: Point, calm: bool) -> list[Mark]:
    """A line from the probe to each of the strongest support vectors, as thick as its pull."""
    most, thickest = (CALM_THREADS, 1.4) if calm else (MOST_THREADS, 4.0)
    values = pulls.values[:most]
    if not values.any():
        return []
    points = pulls.pair.points[pulls.rows[:most]]
    shares = np.abs(values / values[0])
    return [
        Lines([np.array([probe, point])], ink_of(pulls.pair, value), 0.6 + thickest * share, opacity=0.7)
        for point, value, share in zip(points, values, shares, strict=True)
        if share >= FAINTEST_THREAD
    ]
