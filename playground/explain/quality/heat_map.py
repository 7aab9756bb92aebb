"""Accuracy over two parameters together, such as the SVM's C and γ."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from playground.core.content import Axis, Change, Chart, ViewContent
from playground.core.fit import Fit
from playground.core.geometry import AxisLimits, Box, Point
from playground.core.marks import Boxes, Label, Mark
from playground.core.messages import plural_template, tr
from playground.core.params import Number, Params
from playground.core.text import Block, Styled, percent, sentences, spans
from playground.explain.quality.refits import Score, Scorer, for_these_points, gradually
from playground.explain.quality.tuning import joint_best, standing

MOST_POINTS = 500
COLUMNS, ROWS = 10, 7  # a decade each, for C and γ

Cell = tuple[int, int]  # column, row


@dataclass(frozen=True)
class Lattice:
    """The settings to try. Cell (i, j) is the unit square centred there."""

    across: Number
    up: Number
    columns: Sequence[float]
    rows: Sequence[float]

    def params(self, cell: Cell) -> Params:
        return {self.across.name: self.columns[cell[0]], self.up.name: self.rows[cell[1]]}

    def written(self, params: Params) -> str:
        return ", ".join(f"{p.label} = {p.show(params[p.name])}" for p in (self.across, self.up))

    def nearest(self, params: Params) -> Cell:
        def index(values: Sequence[float], value: float) -> int:
            return int(np.abs(np.log(values) - np.log(min(value, values[-1]))).argmin())

        return index(self.columns, params[self.across.name]), index(self.rows, params[self.up.name])

    def choose(self, at: Point) -> Change | None:
        column, row = round(at[0]), round(at[1])
        inside = 0 <= column < len(self.columns) and 0 <= row < len(self.rows)
        return Change(params=self.params((column, row))) if inside else None


def contents(fit: Fit, scorer: Scorer, across: Number, up: Number) -> Iterator[ViewContent]:
    n_points = len(scorer.rows)
    lattice = Lattice(
        across,
        up,
        for_these_points(across, fit).sweep(COLUMNS, n_points),
        for_these_points(up, fit).sweep(ROWS, n_points),
    )
    # Each row runs through C, so that every fit starts from the last with the same kernel.
    cells = [(column, row) for row in range(ROWS) for column in range(COLUMNS)]
    for results, progress in gradually((scorer.score(lattice.params(cell)) for cell in cells), len(cells)):
        done = dict(zip(cells, results, strict=False))
        scores = {cell: score for cell, score in done.items() if score}
        best = joint_best(scores) if progress is None else []
        verdict = _verdict(lattice, scorer, scores, best) if progress is None else (tr("Trying each pair…"),)
        reading = tr(
            "Small values of both tend to underfit, and large ones to overfit. Good settings often lie along "
            "a diagonal, since more of one makes up for less of the other."
        )
        details: list[Block] = [(scorer.description,), (reading,)]
        if not all(score.converged for score in scores.values()):
            details.append((tr("A question mark means that the fits may miss their optimum."),))
        chart = _chart(lattice, done, best, fit, scorer)
        yield ViewContent([chart], [verdict], details=details, progress=progress)


def _verdict(lattice: Lattice, scorer: Scorer, scores: dict[Cell, Score], best: list[Cell]) -> Block:
    if not best:
        return (tr("No pair could be fitted."),)
    score, doubt = standing([scores[cell] for cell in best], scorer.truth)
    template = plural_template(
        "The framed pair, {setting}, does best, at about {score}.",
        "The {n} framed pairs do best, at about {score}, and are too close to rank.",
        len(best),
    )
    if doubt:
        claim = plural_template(
            "The framed pair scores about {score}.", "The {n} framed pairs score about {score}.", len(best)
        )
        template = sentences(claim, doubt)
    setting = Styled(lattice.written(lattice.params(best[0])), bold=True)
    return spans(template, n=len(best), setting=setting, score=score)


def _power(value: float) -> str:
    exponent = round(np.log10(value))
    raised = str(exponent).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"{value:g}" if -1 <= exponent <= 2 else f"10{raised}"


def _squares(cells: Sequence[Cell], half: float = 0.5) -> Floats:
    return np.array([[i - half, i + half, j - half, j + half] for i, j in cells]).reshape(-1, 4)


def _chart(
    lattice: Lattice, done: dict[Cell, Score | None], best: list[Cell], fit: Fit, scorer: Scorer
) -> Chart:
    accuracies = {cell: score.validation for cell, score in done.items() if score}
    values = np.array(list(accuracies.values()))
    lowest, highest = values.min(initial=1.0), values.max(initial=0.0)
    # The power gives most of the colour range to the best cells, which are the ones to tell apart.
    shades = (1 - (highest - values) / max(highest - lowest, 0.05)) ** 5
    marks: list[Mark] = [Boxes(_squares(list(accuracies)), "unseen", 0.02 + 0.4 * shades, outline="paper")]
    marks += [Label(cell, _caption(score), size=11, bold=cell in best) for cell, score in done.items()]
    now = lattice.nearest(fit.params)
    setting = lattice.written(fit.params)
    exact = all(fit.params[name] == value for name, value in lattice.params(now).items())
    marks += [
        Boxes(_squares(best, 0.42), "unseen", 0.0, "unseen", 1.4, legend=tr("top, within the noise")),
        Boxes(
            _squares([now]),
            outline="own",
            width=2.6,
            legend=setting if exact else tr("nearest to {setting}", setting=setting),
        ),
    ]
    ceiling = scorer.best_possible
    return Chart(
        marks,
        AxisLimits(Box(-0.55, COLUMNS - 0.45, -0.55, ROWS - 0.45), None),
        Axis(lattice.across.label, ticks=dict(enumerate(map(_power, lattice.columns)))),
        Axis(lattice.up.label, ticks=dict(enumerate(map(_power, lattice.rows)))),
        title=(
            tr("Balanced % right ({scored_on})") if scorer.balanced else tr("% right ({scored_on})")
        ).format(scored_on=scorer.name),
        note="" if ceiling is None else tr("best possible {score}", score=percent(ceiling)),
        advice=tr("Click to set both"),
        on_press=lattice.choose,
    )


def _caption(score: Score | None) -> str:
    """The score as a whole percentage, never rounded up to 100."""
    if score is None:
        return "–"
    share = score.validation
    return f"{min(round(100 * share), 100 if share == 1 else 99)}{'' if score.converged else '?'}"
