"""The frames of an animation, as Documents. Play and export both take them from here."""

import math
from dataclasses import dataclass, replace

import numpy as np

from playground.core.content import ViewContent
from playground.core.document import Document
from playground.core.errors import UserError
from playground.core.messages import tr
from playground.core.params import Number, listed
from playground.core.stepping import Stepper
from playground.models import ADAPTERS

SWEEP_FRAMES = 60
STEP_FRAMES = 100  # at most
STEP_VIEWS = ("steps", "perceptron", "kd_steps")


@dataclass(frozen=True)
class Shot:
    document: Document
    label: str  # the frame's value, such as “C = 10”


@dataclass(frozen=True)
class Sweep:
    """A parameter's values in an animation: a list, a range, or by default its whole slider."""

    param: Number
    ends: tuple[float, float] | None = None
    values: tuple[float | None, ...] = ()

    @classmethod
    def parse(cls, document: Document, text: str) -> "Sweep":
        """Parse NAME=LOW:HIGH, NAME=A,B,C, or NAME alone."""
        name, has_ends, ends = text.partition("=")
        param = ADAPTERS[document.pane.model].param(name.strip())
        if not isinstance(param, Number):
            raise UserError(tr("Only a number can be swept, and {name} is not one.", name=param.name))
        if not param.applies(document.pane.params):
            raise UserError(
                tr("{name} has no effect at these settings, so it cannot be swept.", name=param.name)
            )
        return cls.over(param, ends) if has_ends else cls(param)

    @classmethod
    def over(cls, param: Number, text: str) -> "Sweep":
        """Parse LOW:HIGH or A,B,C."""
        ends = text.replace("：", ":").split(":")
        if len(ends) == 2:
            return cls.between(param, *ends)
        values = tuple(dict.fromkeys(map(param.parse, listed(text)))) if len(ends) == 1 else ()
        if not 2 <= len(values) <= SWEEP_FRAMES:
            raise UserError(
                tr(
                    "A sweep takes a range, as in 1:100, or a list of 2 to {most} different values, "
                    "as in 1,5,25, not “{value}”.",
                    most=SWEEP_FRAMES,
                    value=text,
                )
            )
        return cls(param, values=values)

    @classmethod
    def between(cls, param: Number, first: str, last: str) -> "Sweep":
        start, end = param.parse(first), param.parse(last)
        if start is None or end is None or not math.isfinite(start - end) or start == end:
            raise UserError(tr("A sweep of {name} needs two different, finite numbers.", name=param.name))
        if type(start) is not type(end):
            raise UserError(tr("Give both ends of {name} as counts, or both as shares.", name=param.name))
        return cls(param, (start, end))

    def shot_at(self, document: Document, position: float) -> Shot:
        """The frame at a position from 0 to 1."""
        param, value = self.param, self.value_at(position, len(document.dataset.train_rows))
        label = tr("{name} = {value}", name=param.label, value=param.show(value))
        return Shot(document.with_params({param.name: value}), label)

    def shots(self, document: Document) -> list[Shot]:
        """The sweep's frames, without repeats, so a short range of integers has fewer."""
        every = (self.shot_at(document, index / (SWEEP_FRAMES - 1)) for index in range(SWEEP_FRAMES))
        return list({shot.document.pane.params[self.param.name]: shot for shot in every}.values())

    def value_at(self, position: float, n_points: int) -> float | None:
        if self.values:
            return self.values[round(position * (len(self.values) - 1))]
        if self.ends is None:
            return self.param.value_at(position, n_points)
        if position in (0, 1):
            return self.ends[int(position)]
        low, high = sorted(self.ends)
        log, integer = self.param.log and 0 < 10 * low <= high, isinstance(low, int)
        slider = replace(self.param, low=low, high=high, reach=None, log=log, integer=integer)
        value = slider.value_at(position if self.ends[0] == low else 1 - position, n_points)
        return min(max(value, low), high)


def step_view(document: Document) -> str | None:
    """The open view if it goes step by step, or else the first such view of the model."""
    names = [
        view.name
        for view in ADAPTERS[document.pane.model].views_for(document.dataset)
        if view.name in STEP_VIEWS
    ]
    return (
        document.open_view
        if document.open_view in names
        else "steps"
        if "steps" in names
        else next(iter(names), None)
    )


def with_step_view(document: Document) -> Document:
    """Open a step view. The scores are hidden, since they are the finished model's."""
    if (view := step_view(document)) is None:
        raise UserError(tr("This model has no steps of training to show."))
    return replace(document, open_view=view).with_layer("accuracy", False).with_panes((document.pane,))


def step_shots(document: Document, content: ViewContent) -> list[Shot]:
    """Frames for the steps of `content`.

    A long run shows each of its first steps, then skips more and more.
    """
    stepper = next((p for p, _ in content.controls if isinstance(p, Stepper) and p.name == "step"), None)
    if stepper is None or document.open_view is None:
        words = (span for block in content.text if isinstance(block, tuple) for span in block)
        reason = "".join(span if isinstance(span, str) else getattr(span, "text", "") for span in words)
        raise UserError(tr("There are no steps to show. {reason}", reason=reason).strip())
    first, last = int(stepper.low), int(stepper.high)
    count = min(last - first + 1, STEP_FRAMES)
    skipped = np.rint(np.linspace(0, 1, count) ** 5 * (last - first + 1 - count)).astype(int)
    return [
        Shot(
            document.with_options(document.open_view, {"step": step}),
            tr("Step {step:,} of {last:,}", step=step, last=last),
        )
        for step in (first + np.arange(count) + skipped).tolist()
    ]
