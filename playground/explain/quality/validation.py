"""What a parameter does: a curve for any one of them, or a heat map for two that work together."""

from collections.abc import Iterator
from dataclasses import replace

from playground.core.content import ViewContent
from playground.core.errors import UserError
from playground.core.messages import tr
from playground.core.params import Choice, Param, Value
from playground.core.view import View, ViewContext
from playground.explain.quality import curve, heat_map
from playground.explain.quality.refits import (
    CrossValidation,
    Scorer,
    UnseenScorer,
    copies_note,
    sampling_note,
)

SCORING = Choice(
    "scoring", tr("Scored by"),
    tr("Unseen points tell the truth. Real data has none to spare, so there one cross-validates."), "unseen",
    options={"unseen": tr("Unseen points"), "folds": tr("Cross-validation")},
)  # fmt: skip


def contents(context: ViewContext) -> Iterator[ViewContent]:
    fit = context.fit
    sliders = {slider.name: slider for slider in fit.adapter.sliders(fit.params)}
    if not sliders:
        raise UserError(tr("This model has no numeric setting to vary."))
    options = {name: slider.label for name, slider in sliders.items()}
    pair = [slider for slider in sliders.values() if slider.log and not slider.integer][:2]
    if len(pair) == 2:
        both = tr("{first} and {second} together", first=pair[0].label, second=pair[1].label)
        options[f"{pair[0].name}_and_{pair[1].name}"] = both
    help = tr("The parameter to vary; the others stay as they are.")
    parameter = Choice("parameter", tr("Vary"), help, next(iter(options)), options=options)
    name, scoring, unseen = context.setting(parameter), context.setting(SCORING), fit.unseen

    controls: list[tuple[Param, Value]] = [(parameter, name)] if len(options) > 1 else []
    controls += [(SCORING, scoring)] if unseen else []
    most_points = curve.MOST_POINTS if name in sliders else heat_map.MOST_POINTS
    scorer: Scorer = (
        UnseenScorer(context, most_points, unseen)
        if unseen and scoring == "unseen"
        else CrossValidation(context, most_points)
    )
    drawn = (
        curve.contents(fit, scorer, sliders[name])
        if name in sliders
        else heat_map.contents(fit, scorer, *pair)
    )
    notes = [*sampling_note(fit, scorer.rows), *copies_note(fit)]
    for content in drawn:
        yield replace(content, controls=controls, text=[*content.text, *notes])


VALIDATION = View(
    "validation",
    tr("Which setting is best, and why?"),
    tr("Accuracy against a parameter, with where the model underfits and where it overfits."),
    contents,
    group="good",
    slow=True,
)
