"""The validation curve: training and cross-validated accuracy against one parameter."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.core.geometry import Box, Point, View
from playground.core.inspector import Inquiry, Inspector
from playground.core.marks import Label, Lines, Mark, Points, Polygons
from playground.core.params import Choice, Number
from playground.core.sheet import Axis, Change, Chart, Sheet
from playground.core.text import Block, Styled, percent
from playground.families.shared.refits import CrossValidation, Score, for_these_points, gradually

MOST_POINTS = 1_000
STEPS = 19  # half-decades of C


@dataclass(frozen=True)
class Sweep:
    """The values to try, and where they lie on the chart."""

    param: Number
    values: Sequence[float]
    n_points: int

    def x(self, value: float) -> float:
        return math.log10(value) if self.param.log else value

    @property
    def padding(self) -> float:
        return 0.05 * (self.x(self.values[-1]) - self.x(self.values[0]))

    def x_of_setting(self, value: Any) -> float:
        """A setting beyond the sweep, such as no depth limit, stands just outside it."""
        if self.param.or_share and not isinstance(value, int):
            value = (value or 1.0) * self.n_points
        low, high = self.x(self.values[0]) - self.padding / 2, self.x(self.values[-1]) + self.padding / 2
        return high if value is None else min(max(self.x(value), low), high)

    def choose(self, at: Point) -> Change:
        return Change(params={self.param.name: min(self.values, key=lambda v: abs(self.x(v) - at[0]))})


def sheets(inquiry: Inquiry) -> Iterator[Sheet]:
    fit = inquiry.fit
    sliders = fit.family.sliders(fit.params)
    control = Choice(
        "parameter", "Parameter", "The parameter to vary; the others stay as they are.", sliders[0].name,
        options={slider.name: slider.label for slider in sliders},
    )  # fmt: skip
    name = inquiry.setting(control)
    param = for_these_points(next(slider for slider in sliders if slider.name == name), fit)
    folds = CrossValidation(inquiry, MOST_POINTS)
    steps = STEPS if param.log or not param.integer else int(param.high - param.low) + 1
    sweep = Sweep(param, param.sweep(steps, len(folds.rows)), len(folds.rows))
    results = (folds.score({name: value}) for value in sweep.values)
    for scores, progress in gradually(results, len(sweep.values)):
        scored = {value: score for value, score in zip(sweep.values, scores, strict=False) if score}
        text = [_verdict(param, scored, progress), (Styled(f"{folds.description}.", "muted"),)]
        if scored and len(scored) < len(scores):
            text.append((Styled("Values without a dot could not be fitted.", "muted"),))
        if not all(score.converged for score in scored.values()):
            text.append((Styled("At a cross, the fits may miss their optimum.", "muted"),))
        if inquiry.roomy:
            text.append((_READING,))
        chart = _chart(sweep, scored, fit.params[name])
        yield Sheet(
            [chart], text, controls=[(control, name)] if len(control.options) > 1 else [], progress=progress
        )


_READING = (
    "Where both curves are low, the model underfits. Where training accuracy climbs away from the other, it "
    "overfits. The band is one standard deviation over the folds."
)


def _best(scored: dict[float, Score]) -> float:
    return max(scored, key=lambda value: scored[value].validation)


def _verdict(param: Number, scored: dict[float, Score], progress: float | None) -> Block:
    if not scored:
        return ("No value could be fitted" + ("." if progress is None else " so far."),)
    best = _best(scored)
    return (
        "Best: ",
        Styled(f"{param.label} = {param.show(best)}", bold=True),
        ", ",
        Styled(percent(scored[best].validation), "accent", bold=True),
        f" (training {percent(scored[best].training)})",
    )


def _chart(sweep: Sweep, scored: dict[float, Score], current: Any) -> Chart:
    param = sweep.param
    xs = np.array([sweep.x(value) for value in scored])
    training, validation, spread, converged = np.array(list(scored.values())).reshape(-1, 4).T
    low, high = np.maximum(validation - spread, 0), np.minimum(validation + spread, 1)
    floor = math.floor(10 * min(low.min(initial=0.8), training.min(initial=0.8))) / 10
    box = Box(
        sweep.x(sweep.values[0]) - sweep.padding,
        sweep.x(sweep.values[-1]) + sweep.padding,
        floor - 0.04 * (1 - floor),
        1 + 0.06 * (1 - floor),
    )
    now = sweep.x_of_setting(current)
    marks: list[Mark] = [Lines(np.array([[[now, box.bottom], [now, box.top]]]), "text", 1.0, dashed=True)]
    if scored:
        seen, held = np.column_stack([xs, training]), np.column_stack([xs, validation])
        band = np.concatenate([np.column_stack([xs, low]), np.column_stack([xs, high])[::-1]])
        marks += [
            Polygons([band], "accent", 0.12),
            Lines([seen], "second", 1.6, legend="training"),
            Points(seen, "second", 5),
            Lines([held], "accent", 2.0, legend="cross-validated"),
            Points(held, "accent", 6),
            Points(held[converged == 0], "text", 10, "cross"),
            Points(held[[list(scored).index(_best(scored))]], "accent", 12, hollow=True, legend="best"),
        ]
    side = 1 if now < box.centre[0] else -1
    setting = f"{param.label} = {param.show(current)}"
    marks.append(
        Label((now, box.bottom), setting, anchor=((1 - side) / 2, 0), offset=(6 * side, 4), backdrop=True)
    )
    return Chart(
        marks,
        View(box, None),
        Axis(param.label, log=param.log, integer=param.integer),
        Axis("accuracy", percent=True),
        on_press=sweep.choose,
    )


VALIDATION = Inspector(
    "validation",
    "Curve",
    "Training and cross-validated accuracy against one parameter. Click to set it.",
    sheets,
    slow=True,
)
