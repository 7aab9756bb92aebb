"""What can be seen of a model from outside: its answer at a spot, and how it differs from ours."""

from collections.abc import Iterator

import numpy as np

from algorithms.errors import Refusal
from playground.core.contours import hatching, square_boundary
from playground.core.errors import UserError, as_sentence
from playground.core.geometry import Box, Grid, View
from playground.core.inspector import Inquiry, Inspector
from playground.core.marks import Boxes, Label, Lines, Mark, Points, Regions
from playground.core.messages import tr
from playground.core.params import Choice
from playground.core.sheet import Axis, Change, Chart, Sheet
from playground.core.text import Block, Styled, number, percent, shortened, spans
from playground.families import BUILT_IN, FAMILIES
from playground.families.own import checking

FIND = "find"  # a knob that the window answers by searching
HATCH_SPACING = 3  # cells


def _spot_sheets(inquiry: Inquiry) -> Iterator[Sheet]:
    fit = inquiry.fit
    (winner,), method, (scores,) = fit.model.answers(fit.to_model(inquiry.spot), scores=True)
    slots = fit.slots.tolist()
    heights = np.clip(np.nan_to_num(scores), -1e30, 1e30) if method else np.eye(len(slots))[winner]
    marks: list[Mark] = []
    for index, height in enumerate(heights.tolist()):
        bar = np.array([[index - 0.3, index + 0.3, min(height, 0), max(height, 0)]])
        marks.append(Boxes(bar, slots[index], 0.85 if index == winner else 0.35))
        if method and len(slots) <= 8:
            marks.append(Label((index, max(height, 0)), number(height), anchor=(0.5, 0), offset=(0, 3)))
    box = Box(-0.7, len(slots) - 0.3, 1.1 * min(heights.min(), 0), 1.1 * max(heights.max(), 1))
    names = Axis(ticks={index: shortened(fit.class_name(index), 12) for index in range(len(slots))})
    title = tr("What {method} returns here", method=method or "predict")
    answer = spans(
        tr("Here predict returns {label}, which is **class {name}**."),
        label=number(fit.model.labels[winner]),
        name=Styled(shortened(fit.class_name(winner)), slots[winner], bold=True),
    )
    note = (
        tr("The plane is shaded by {method}, wherever that agrees with predict.", method=method)
        if method
        else tr("A predict_proba or decision_function that agrees with predict would shade the plane.")
    )
    chart = Chart(marks, View(box, None), names, Axis(ticks=None if method else {}), title)
    yield Sheet([chart], [answer], details=[(note,)])


def against_choice(likely: str | None) -> Choice:
    options = {name: FAMILIES[name].title for name in BUILT_IN}
    help = tr("The built-in model to check against. It takes your arguments where the names match.")
    return Choice("against", tr("Ours"), help, likely or BUILT_IN[0], options=options)


def _check_sheets(inquiry: Inquiry) -> Iterator[Sheet]:
    fit, grid = inquiry.fit, Grid(inquiry.box, checking.CELLS, checking.CELLS)
    choice = against_choice(checking.likely_counterpart(fit.family))
    model = inquiry.setting(choice)
    controls = [(choice, model)]
    try:
        ours = checking.Yardstick.of(checking.counterpart(fit, model), grid)
    except (UserError, Refusal) as error:
        reason = tr("Ours cannot be fitted with your arguments. {reason}", reason=as_sentence(error))
        yield Sheet(text=[(reason,)], controls=controls)
        return
    details: list[Block] = [
        (ours.fit.family.describe(ours.fit.params),),
        spans(
            tr(
                "Ties cover {share} of the plane in view, and are left out. There the vote is even, or our "
                "answer changes with the order of the points, the classes or the axes."
            ),
            share=percent(float(ours.tied.mean())),
        ),
    ]
    for field in fit.family.refinements(fit, grid):
        differs, share = ours.differs(field.winners), ours.agreement(field.winners)
        if not field.traced:
            continue
        hatches: list[Mark] = [
            Lines(hatching(grid, differs, HATCH_SPACING), "danger", 1.2, legend=tr("they differ")),
            Lines(square_boundary(differs, *grid.walls), "danger", 0.8),
        ]
        marks: list[Mark] = [
            Regions(grid.box, ours.fit.slots.take(ours.winners)),
            Lines(hatching(grid, ours.tied, 2 * HATCH_SPACING), "muted", 0.8, legend=tr("tie")),
            *hatches,
            *(Points(fit.points[fit.y == slot], int(slot), 5) for slot in fit.slots),
        ]
        template = (
            tr("They agree on {share} of the plane, and differ where it is hatched.")
            if differs.any()
            else tr("They agree on {share} of the plane, ties aside.")
        )
        answer = spans(template, share=Styled(percent(share), bold=True))
        luck = tr("Forests are random, so two correct ones differ a little near the boundary.")
        chart = Chart(
            marks, View(inquiry.box, None), Axis(), Axis(), ours.fit.family.describe(ours.fit.params)
        )
        yield Sheet(
            [chart],
            [answer, *([(luck,)] if checking.is_random(ours.fit.params) else [])],
            details=details,
            plane=hatches if differs.any() else (),
            controls=controls,
            offer=(tr("Find a small example"), Change({FIND: model})) if differs.any() else None,
            progress=None if field.asked == 1 else field.asked,
        )


SPOT = Inspector(
    "answer",
    tr("What does it say at this spot?"),
    tr("What your code returns for one place on the plane."),
    _spot_sheets,
    follows_probe=True,
    needs_spot=True,
)
CHECK = Inspector(
    "check",
    tr("Does it agree with ours?"),
    tr("Where your model and a built-in one with the same arguments differ."),
    _check_sheets,
    slow=True,
)
VIEWS = (SPOT, CHECK)
