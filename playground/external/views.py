"""The views of a user's model: its answer at a spot, and where it differs from ours."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.errors import Refusal
from playground.core.content import Axis, Change, Chart, ViewContent
from playground.core.contours import hatching, level_curves
from playground.core.errors import UserError, as_sentence
from playground.core.geometry import AxisLimits, Box, Grid
from playground.core.marks import Boxes, Label, Lines, Mark, Points, Regions
from playground.core.messages import tr
from playground.core.params import Choice, Number, Param, Value
from playground.core.prediction import GridPrediction
from playground.core.text import Advice, Block, Styled, coordinate, number, percent, shortened, spans
from playground.core.view import View, ViewContext
from playground.external import checking
from playground.external.model import HostedModel
from playground.models import ADAPTERS, BUILT_IN

FIND = "find"  # an option that the window answers by searching
HATCH_SPACING = 3  # cells
CHART_CELLS = 400
LABELLED_BARS = 8


def _spot_contents(context: ViewContext[HostedModel]) -> Iterator[ViewContent]:
    fit = context.fit
    (winner,), method, (scores,) = fit.model.answers(fit.to_model(context.spot), scores=True)
    class_ids = fit.class_ids.tolist()
    # The answer lags behind the cursor, so it marks and names the spot that it is about.
    at = np.array([context.spot])
    marked = context.suggested or context.selected is not None
    plane = [] if marked else [Points(at, "paper", 17, "diamond"), Points(at, "own", 12, "diamond")]
    answer = spans(
        tr("At ({x}, {y}) predict returns {label}, which is **class {name}**."),
        x=coordinate(context.spot[0], context.box.width / 500),
        y=coordinate(context.spot[1], context.box.height / 500),
        label=number(fit.model.returned[winner]),
        name=Styled(shortened(fit.class_name(winner)), class_ids[winner], bold=True),
    )
    if not method:
        more = tr(
            "Give your class a predict_proba or decision_function that agrees with predict. Its numbers "
            "will then be charted here, and will shade the plane."
        )
        yield ViewContent(text=[answer, (Styled(more, "muted"),)], plane=plane)
        return
    heights = np.clip(np.nan_to_num(scores), -1e30, 1e30)
    marks: list[Mark] = []
    for index, height in enumerate(heights.tolist()):
        bar = np.array([[index - 0.3, index + 0.3, min(height, 0), max(height, 0)]])
        marks.append(Boxes(bar, class_ids[index], 0.7 if index == winner else 0.3))
        if len(class_ids) <= LABELLED_BARS:
            marks.append(Label((index, max(height, 0)), number(height), anchor=(0.5, 0), offset=(0, 3)))
    box = Box(-0.7, len(class_ids) - 0.3, 1.1 * min(heights.min(), 0), 1.1 * max(heights.max(), 1))
    names = Axis(ticks={index: shortened(fit.class_name(index), 12) for index in range(len(class_ids))})
    chart = Chart(
        marks, AxisLimits(box, None), names, Axis(), tr("What {method} returns here", method=method)
    )
    note = tr("The plane is shaded by {method}, wherever that agrees with predict.", method=method)
    yield ViewContent([chart], [answer], details=[(note,)], plane=plane)


def against_choice(likely: str | None) -> Choice:
    options = {name: ADAPTERS[name].title for name in BUILT_IN}
    help = tr("The built-in model to check against. It takes your arguments where the names match.")
    return Choice("against", tr("Ours"), help, likely or BUILT_IN[0], options=options)


def _predictions(context: ViewContext[HostedModel], grid: Grid) -> Iterator[GridPrediction]:
    """Ever finer predictions with a traced boundary. The best so far is cached, since a resize asks again."""
    fit, key = context.fit, ("own", context.fit.key, grid)
    best: list[GridPrediction] = context.remember(key, list)
    yield from best
    if not (best and best[0].asked == 1):
        for prediction in fit.refinements(grid):
            if prediction.traced and not (best and prediction.asked < best[0].asked):
                best[:] = [prediction]
                yield prediction


def _compact(param: Param) -> Param:
    """The control without its end labels, so that it is one line high."""
    return replace(param, ends=None) if isinstance(param, Number) else param


def _agreement(share: float, asked: float) -> Block:
    shown = Styled(percent(share), bold=True)
    if asked < 1:
        template = tr("So far they agree on about {share} of the plane in view, with {done} of it checked.")
        return spans(template, share=shown, done=f"{math.floor(100 * asked)}%")
    if share < 1:
        return spans(
            tr("They agree on {share} of the plane in view, and differ where it is hatched."), share=shown
        )
    return spans(tr("They agree on {share} of the plane in view, ties aside."), share=shown)


def _check_contents(context: ViewContext[HostedModel]) -> Iterator[ViewContent]:
    fit, box, grid = context.fit, context.box, Grid(context.box, checking.CELLS, checking.CELLS)
    choice = against_choice(checking.likely_counterpart(fit.adapter))
    model = context.setting(choice)
    counterpart = checking.Counterpart(model, context.options)
    controls: list[tuple[Param, Value]] = [(choice, model)]
    try:
        params = counterpart.params(fit)
        controls += [(_compact(param), params[param.name]) for param in counterpart.free(fit)]
        ours = context.remember(
            ("ours", model, repr(params), fit.key, grid),
            lambda: checking.ReferencePredictions.of(counterpart.fit_like(fit), grid),
        )
    except (UserError, Refusal) as error:
        reason = tr("Ours cannot be fitted with your arguments. {reason}", reason=as_sentence(error))
        yield ViewContent(text=[(reason,)], controls=controls)
        return
    ties_note = tr(
        "Ties cover {share} of the plane in view, and are left out. There the vote is even, or our "
        "answer changes with the order of the points, the classes or the axes."
    )
    details = [spans(ties_note, share=percent(float(ours.tied.mean())))] if ours.tied.any() else []
    remarks: list[Block] = [(remark,) for remark in counterpart.remarks(fit)]
    advice = (Advice(tr("If your code is written for other settings, set ours to them above.")),)
    # Only what is checked is drawn, or the rest would pass for agreement.
    limits, fine = (
        AxisLimits(box, AxisLimits.fitting(fit.points, fit.standardize).aspect),
        Grid(box, CHART_CELLS, CHART_CELLS),
    )
    our_prediction, seen = ours.fit.adapter.evaluate(ours.fit, fine), box.contains(fit.points)
    edge = np.array([box[:2], box[2:]])[[0, 1], [[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]]
    for prediction in _predictions(context, grid):
        differs = ours.differs(prediction.winners)
        hatches: list[Mark] = [
            Lines(hatching(grid, differs, HATCH_SPACING), "danger", 1.2, legend=tr("they differ")),
            Lines(level_curves(grid, differs.astype(float), 0.5), "danger", 0.8),
        ]
        ties = Lines(hatching(grid, ours.tied, 2 * HATCH_SPACING), "muted", 0.8, legend=tr("tie"))
        marks: list[Mark] = [
            Regions(box, ours.fit.class_ids.take(our_prediction.winners)),
            *([ties] if ours.tied.any() else []),
            *(hatches if differs.any() else []),
            Lines(our_prediction.outline(fine), "text", 1.3),
            Lines([edge], "faint", 1.0),
            *(Points(fit.points[seen & (fit.y == class_id)], int(class_id), 5) for class_id in fit.class_ids),
        ]
        title = tr("Our {model}, on the same points", model=ours.fit.adapter.title)
        share = ours.agreement(prediction.winners)
        answer = _agreement(share, prediction.asked)
        content = ViewContent(
            [Chart(marks, limits, title=title)],
            [answer, *remarks, *([advice] if differs.any() and len(controls) > 1 else [])],
            details=details,
            plane=hatches if differs.any() else (),
            controls=controls,
            offer=(tr("Find a small example"), Change({FIND: model})) if differs.any() else None,
            progress=None if prediction.asked == 1 else prediction.asked,
        )
        from playground.external.verdict import Examiner

        key = ("verdict", model, repr(context.options), fit.model_key)
        if key not in context.memory:
            waiting = (Styled(tr("Trying your code on small test problems…"), "muted"),)
            yield replace(content, text=[waiting, *content.text], progress=0.0)
        verdict = context.remember(key, Examiner(fit, counterpart).verdict)
        comparable = prediction.asked == 1 and not verdict.built_in  # the picture keeps the chosen settings
        lines = verdict.given(share if comparable else 1).lines()
        yield replace(content, text=[*lines, *content.text])


SPOT = View(
    "answer",
    tr("What does it say at this spot?"),
    tr("What your code returns for one place on the plane."),
    _spot_contents,
    follows_probe=True,
    slow=True,  # finding a spot asks as much of the code as a draft, which comes first in a drag
    needs_spot=True,
    any_features=True,
)
CHECK = View(
    "check",
    tr("Does it agree with ours?"),
    tr("Where your model and a built-in one with the same arguments differ."),
    _check_contents,
    slow=True,
)
VIEWS = (SPOT, CHECK)
