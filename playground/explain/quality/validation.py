"""What a parameter does: a curve for any one of them, or a heat map for two that work together."""

from collections.abc import Iterator
from dataclasses import replace

from playground.core.content import ViewContent
from playground.core.messages import tr
from playground.core.params import Choice, Param, Value
from playground.core.text import Block, Styled
from playground.core.view import ViewContext
from playground.explain.quality import curve, heat_map
from playground.explain.quality.left_out import mistakes_when_left_out, without_selected
from playground.explain.quality.refits import (
    FEW_POINTS,
    FOLDS,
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
    options = {name: slider.label for name, slider in sliders.items()}
    pair = [slider for slider in sliders.values() if slider.log and not slider.integer][:2]
    if len(pair) == 2:
        both = tr("{first} and {second} together", first=pair[0].label, second=pair[1].label)
        options[f"{pair[0].name}_and_{pair[1].name}"] = both
    help = tr("The parameter to vary; the others stay as they are.")
    parameter = Choice("parameter", tr("Vary"), help, next(iter(options), ""), options=options)
    name, scoring, unseen = context.setting(parameter), context.setting(SCORING), fit.unseen

    controls: list[tuple[Param, Value]] = [(parameter, name)] if len(options) > 1 else []
    controls += [(SCORING, scoring)] if unseen else []
    most_points = heat_map.MOST_POINTS if name and name not in sliders else curve.MOST_POINTS
    extras = [without_selected(context)]
    scorer: Scorer
    if unseen and scoring == "unseen":
        scorer = UnseenScorer(context, most_points, unseen)
    else:
        folds = replace(FOLDS, default=None) if len(fit.rows) <= FEW_POINTS else FOLDS
        controls.append((folds, context.setting(folds)))
        scorer = CrossValidation(context, most_points, context.setting(folds))
        extras.insert(0, mistakes_when_left_out(context, scorer))
    if name in sliders:
        drawn = curve.contents(fit, scorer, sliders[name])
    elif name:
        drawn = heat_map.contents(fit, scorer, *pair)
    else:
        drawn = iter(
            [ViewContent(text=[(Styled(tr("This model has no numeric setting to vary."), "muted"),)])]
        )
    notes: list[Block] = [block for extra in extras for block in extra.text]
    if scorer.balanced and name:
        balanced = tr("The classes are unequal, so the chart shows balanced accuracy: the mean recall.")
        notes.append((Styled(balanced, "muted"),))
    notes += [*sampling_note(fit, scorer.rows), *copies_note(fit)]
    plane = [mark for extra in extras for mark in extra.plane]
    for content in drawn:
        yield replace(content, controls=controls, text=[*content.text, *notes], plane=plane)
