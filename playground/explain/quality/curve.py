"""The validation curve: accuracy on training points and on others, against one parameter."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.core.content import Axis, Change, Chart, ViewContent
from playground.core.fit import Fit
from playground.core.geometry import AxisLimits, Box, Point
from playground.core.marks import Boxes, Label, Lines, Mark, Points, Polygons
from playground.core.messages import tr
from playground.core.params import Number
from playground.core.text import Block, Styled, Table, percent, sentences, spans
from playground.core.uncertainty import likely_range
from playground.explain.quality.refits import Score, Scorer, for_these_points, gradually
from playground.explain.quality.tuning import (
    accuracy_box,
    best_possible_level,
    joint_best,
    own_choice,
    standing,
)

MOST_POINTS = 1_000
STEPS = 19  # half-decades of C
UNDER, OVER = "underfitting", "overfitting"
ZONE_NAMES = {UNDER: tr("underfitting"), OVER: tr("overfitting")}
FAULTS = {  # by what goes wrong at the low end and at the high end
    (UNDER, OVER): tr("Low {name} underfits and high {name} overfits."),
    (OVER, UNDER): tr("Low {name} overfits and high {name} underfits."),
    (UNDER, None): tr("Low {name} underfits."),
    (OVER, None): tr("Low {name} overfits."),
    (None, UNDER): tr("High {name} underfits."),
    (None, OVER): tr("High {name} overfits."),
    (None, None): "",
}


@dataclass(frozen=True)
class Trials:
    """The values to try, and where they lie on the chart."""

    param: Number
    values: Sequence[float]
    n_points: int

    def x(self, value: float) -> float:
        return (math.log10(value) if value else -math.inf) if self.param.log else value

    @property
    def padding(self) -> float:
        return 0.05 * (self.x(self.values[-1]) - self.x(self.values[0]))

    def x_of_setting(self, value: Any) -> float:
        """A setting's x. One beyond the sweep, such as no depth limit, is placed just outside it."""
        if self.param.or_share and not isinstance(value, int):
            value = (value or 1.0) * self.n_points
        low, high = self.x(self.values[0]) - self.padding / 2, self.x(self.values[-1]) + self.padding / 2
        return high if value is None else min(max(self.x(value), low), high)

    def choose(self, at: Point) -> Change:
        return Change(params={self.param.name: min(self.values, key=lambda v: abs(self.x(v) - at[0]))})


@dataclass(frozen=True)
class Curve:
    sweep: Trials
    scores: dict[float, Score]  # of the values that could be fitted, rising
    best: list[float]  # none until the sweep is done

    def fault(self, side: int) -> str | None:
        """What goes wrong below (−1) or above (+1) the best values, if the training scores bear it out."""
        if not self.best:
            return None
        index = 0 if side < 0 else -1
        end, edge = list(self.scores)[index], self.best[index]
        flexibility = side * self.sweep.param.flexibility
        tighter = self.scores[end].training - self.scores[edge].training
        if end == edge or flexibility == 0:
            return None
        return (
            OVER if flexibility > 0 and tighter >= 0 else UNDER if flexibility < 0 and tighter < 0 else None
        )


def contents(fit: Fit, scorer: Scorer, slider: Number) -> Iterator[ViewContent]:
    param = for_these_points(slider, fit)
    steps = STEPS if param.log or not param.integer else int(param.high - param.low) + 1
    sweep = Trials(param, param.sweep(steps, scorer.fitted_on), len(scorer.rows))
    results = (scorer.score({param.name: value}) for value in sweep.values)
    for done, progress in gradually(results, len(sweep.values)):
        scores = {value: score for value, score in zip(sweep.values, done, strict=False) if score}
        curve = Curve(sweep, scores, joint_best(scores) if progress is None else [])
        verdict = _verdict(curve, scorer) if progress is None else (tr("Trying each value…"),)
        details = _details(curve, scorer, unfitted=len(scores) < len(done))
        yield ViewContent([_chart(curve, fit, scorer)], [verdict], details=details, progress=progress)


def _verdict(curve: Curve, scorer: Scorer) -> Block:
    param, best = curve.sweep.param, curve.best
    if not best:
        return (tr("No value could be fitted."),)
    score, doubt = standing([curve.scores[value] for value in best], scorer.truth)
    unbroken = best == [value for value in curve.scores if best[0] <= value <= best[-1]]
    if doubt:
        claim = (
            tr("{best} scores about {score}.") if unbroken else tr("The ringed values score about {score}.")
        )
    elif len(best) == len(curve.scores) > 1:
        claim = tr("Here neither low nor high {name} is clearly better; all score about {score}.")
    elif unbroken:
        claim = tr("{best} does best, at about {score}.")
    else:
        claim = tr("The ringed values do best, at about {score}.")
    low, high = param.show(best[0]), param.show(best[-1])
    values = tr("{low} to {high}", low=low, high=high) if len(best) > 1 else low
    setting = Styled(f"{param.label} = {values}", bold=True)
    template = sentences(FAULTS[curve.fault(-1), curve.fault(1)], claim, doubt)
    return spans(template, name=param.label, best=setting, score=score)


def _details(curve: Curve, scorer: Scorer, unfitted: bool) -> list[Block]:
    param = curve.sweep.param
    notes = [
        scorer.description,
        tr(
            "A model underfits where it is too stiff even for its training points, and overfits where it "
            "follows their noise and so does worse on others. The band is a 95% confidence interval. Ringed "
            "values are too close to the top score to be told from it."
        ),
    ]
    if unfitted:
        notes.append(tr("Values without a dot could not be fitted."))
    if not all(score.converged for score in curve.scores.values()):
        notes.append(tr("At a cross, the fits may miss their optimum."))
    rows = [
        [param.show(value), percent(score.training), percent(score.validation)]
        for value, score in curve.scores.items()
    ]
    return [*((note,) for note in notes), Table([param.label, tr("training"), scorer.name], rows)]


def _chart(curve: Curve, fit: Fit, scorer: Scorer) -> Chart:
    sweep, param, scores = curve.sweep, curve.sweep.param, list(curve.scores.values())
    xs = np.array([sweep.x(value) for value in curve.scores])
    seen = np.column_stack([xs, [score.training for score in scores]])
    held = np.column_stack([xs, [score.validation for score in scores]])
    low, high = np.reshape([likely_range(s.validation, s.effective_size) for s in scores], (-1, 2)).T
    left, right = sweep.x(sweep.values[0]) - sweep.padding, sweep.x(sweep.values[-1]) + sweep.padding
    box = accuracy_box(left, right, [*low, *seen[:, 1], scorer.best_possible or 1.0])
    current = fit.params[param.name]
    line, setting = own_choice(sweep.x_of_setting(current), box, f"{param.label} = {param.show(current)}")
    zones, names = _zones(curve, box)
    marks = [*zones, line]
    if scores:
        band = np.concatenate([np.column_stack([xs, low]), np.column_stack([xs, high])[::-1]])
        ringed = held[[value in curve.best for value in curve.scores]]
        marks += [
            Polygons([band], "unseen", 0.12),
            Lines([seen], "training", 1.6, legend=tr("training")),
            Points(seen, "training", 5),
            Lines([held], "unseen", 2.2, legend=scorer.name),
            Points(ringed, "unseen", 12, hollow=True, legend=tr("top, within the noise")),
            Points(held, "unseen", 6),
            Points(held[[not score.converged for score in scores]], "text", 10, "cross"),
        ]
    return Chart(
        [*marks, *(best_possible_level(fit, box) if scorer.best_possible else []), *names, setting],
        AxisLimits(box, None),
        Axis(param.label, log=param.log, integer=param.integer),
        Axis(scorer.measure, percent=True),
        title=(
            tr("Balanced accuracy against {name}") if scorer.balanced else tr("Accuracy against {name}")
        ).format(name=param.label),
        advice=tr("Click to set it"),
        on_press=sweep.choose,
    )


def _zones(curve: Curve, box: Box) -> tuple[list[Mark], list[Mark]]:
    """The shading and the labels of the zones of underfitting and overfitting."""
    zones: list[Mark] = []
    names: list[Mark] = []
    values = list(curve.scores)
    for side, end in ((-1, box.left), (1, box.right)):
        if fault := curve.fault(side):
            edge = curve.best[0 if side < 0 else -1]
            start = (curve.sweep.x(edge) + curve.sweep.x(values[values.index(edge) + side])) / 2
            zones.append(Boxes(np.array([[*sorted((start, end)), box.bottom, box.top]]), "faint", 0.4))
            anchor, offset = ((1 + side) / 2, 1), (-5 * side, -4)
            names.append(
                Label((end, box.top), ZONE_NAMES[fault], "text", 12, anchor, offset, bold=True, backdrop=True)
            )
    return zones, names
