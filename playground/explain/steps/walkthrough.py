"""What the step views share: one recording, and a ViewContent for each of its steps."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextvars import copy_context
from dataclasses import dataclass, field
from typing import ClassVar, Self, TypeVar

from algorithms.control import checkpoint, watching
from playground.core.content import Change, Chart, ViewContent
from playground.core.geometry import Box
from playground.core.marks import Mark
from playground.core.messages import tr
from playground.core.stepping import Stepper
from playground.core.text import Block, Span, Styled, Table, number, spans
from playground.core.view import ViewContext
from playground.explain.highlights import class_span
from playground.explain.steps.recording import Moment, Program
from playground.explain.steps.sample import MOST_POINTS, SUBSAMPLE, Sample
from playground.explain.weights import is_weighted, offer_of_no_weights

T = TypeVar("T")
TEXT_LINES = 3
PATIENCE = 0.7  # seconds of recording before the view says that it is busy


@dataclass(frozen=True, eq=False)
class StepContent:
    """One step, in words and marks."""

    sentence: tuple[Span, ...]
    variables: Mapping[str, str] = field(default_factory=dict)
    under: Sequence[Mark] = ()  # on the plane, below the points
    over: Sequence[Mark] = ()
    points: Sequence[Mark] | None = None  # in place of the sample's own
    chart: Chart | None = None
    table: Table | None = None  # above the sentence
    details: Sequence[Block] = ()
    aside: str = ""  # a muted line under the sentence
    offer: tuple[str, Change] | None = None


class Walkthrough(ABC):
    """Runs and records the textbook code when constructed. Its steps can then be shown in any order."""

    program: ClassVar[Program]
    two_classes: ClassVar[bool] = False
    is_the_model: ClassVar[bool] = True  # it trains the model on the plane, at its settings
    plane_title: ClassVar[str] = ""
    moments: Sequence[Moment]

    def __init__(self, sample: Sample) -> None:
        self.sample = sample

    @abstractmethod
    def step_content(self, index: int, box: Box) -> StepContent: ...

    def asked_at(self, context: ViewContext) -> Self:
        """This walkthrough plus the steps of a query at the user's spot, if the algorithm has any."""
        return self

    def shortcut(self, index: int) -> tuple[str, int] | None:
        """A button's text, and the index of the step that it jumps to."""
        return None

    def remarks(self) -> list[Block]:
        """How this run differs from the model on the plane."""
        return []

    def class_name(self, class_id: int) -> Styled:
        return class_span(self.sample.fit, class_id)

    @classmethod
    def of(cls, context: ViewContext) -> Self:
        key = context.fit.key, context.pair
        return latest(context, cls, key, lambda: cls(Sample.of(context, cls.two_classes))).asked_at(context)

    @classmethod
    def contents(cls, context: ViewContext) -> Iterator[ViewContent]:
        if cls.is_the_model and is_weighted(context.fit):
            yield offer_of_no_weights()
            return
        if (
            not context.options.get("subsample")
            and (sample := Sample.of(context, cls.two_classes)).is_subsample
        ):
            yield _offer_of_subsample(sample)
            return
        walkthrough = unless_slow(lambda: cls.of(context), PATIENCE)
        if walkthrough is None:
            yield ViewContent(
                text=[(Styled(tr("Running the textbook code on your points…"), "muted"),)], progress=0.0
            )
            walkthrough = cls.of(context)
        yield walkthrough.content(context)

    def content(self, context: ViewContext) -> ViewContent:
        count, asked = len(self.moments), context.options.get("step")
        step = int(max(1, min(count, asked))) if isinstance(asked, int | float) else 1
        help = tr("Drag to scrub. ← and → take one step, and Space plays.")
        stepper = Stepper("step", tr("Step"), help, 1, low=1, high=count, integer=True)
        shown, shortcut = self.step_content(step - 1, context.box), self.shortcut(step - 1)
        caveats = self._caveats(shown.aside)
        return ViewContent(
            [shown.chart] if shown.chart else [],
            [*filter(None, [shown.table]), shown.sentence, *caveats],
            details=[*shown.details, *self.remarks()],
            text_lines=TEXT_LINES
            + math.ceil(1.4 * len(caveats))
            + (len(shown.table.rows) + 1 if shown.table else 0),
            listing=self.program.listing(self.moments[step - 1], shown.variables),
            plane=[
                *shown.under,
                *(self.sample.marks() if shown.points is None else shown.points),
                *shown.over,
            ],
            covers_model=True,
            covers_points=True,
            plane_title=self.plane_title,
            controls=[(stepper, step)],
            offer=(shortcut[0], Change({"step": shortcut[1] + 1})) if shortcut else shown.offer,
        )

    def _caveats(self, aside: str) -> list[Block]:
        sample, caveats = self.sample, [aside] if aside else []
        if sample.is_subsample:
            template = tr("This run uses {n:,} of the {total:,} points.")
            caveats.append(template.format(n=len(sample.rows), total=sample.available))
        if sample.fit.standardize:
            caveats.append(tr("The code's numbers are in standardised units."))
        return [(Styled(caveat, "muted"),) for caveat in caveats]


def latest(context: ViewContext, name: Hashable, key: Hashable, compute: Callable[[], T]) -> T:
    """Caches only the latest value under each name: recordings are too large to keep for every setting."""
    kept: dict[Hashable, T] = context.remember(("steps", name), dict)
    if key not in kept:
        kept.clear()
        kept[key] = compute()
    return kept[key]


class _OutOfTime(Exception):
    pass


def unless_slow(compute: Callable[[], T], seconds: float) -> T | None:
    """The result, or None at the first checkpoint after `seconds`. The caller can still cancel it."""
    deadline, outside = time.monotonic() + seconds, copy_context()

    def watch(progress: float | None) -> None:
        outside.run(checkpoint, progress)
        if time.monotonic() > deadline:
            raise _OutOfTime

    try:
        with watching(watch):
            return compute()
    except _OutOfTime:
        return None


def vector(values: Sequence[float], digits: int = 4) -> str:
    return (
        "("
        + ", ".join(number(value, digits).replace(",", "") for value in values[:4])
        + ", …" * (len(values) > 4)
        + ")"
    )


def _offer_of_subsample(sample: Sample) -> ViewContent:
    template = tr("The textbook code is slow, so it steps through at most {most} points. Here there are {n}.")
    return ViewContent(
        text=[spans(template, most=MOST_POINTS, n=sample.available)],
        offer=(tr("Step through about {n} of them", n=SUBSAMPLE), Change({"subsample": True})),
    )
