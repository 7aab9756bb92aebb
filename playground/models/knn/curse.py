"""The curse of dimensionality: accuracy and the contrast of distances, as noise features are added."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.neighbors.dragging import DraggedKNN
from playground.core.content import Axis, Change, Chart, ViewContent
from playground.core.fit import Fit
from playground.core.geometry import AxisLimits, Box, Point
from playground.core.marks import Lines, Mark, Points
from playground.core.messages import plural_template, tr, trn
from playground.core.params import Number
from playground.core.text import Block, Styled, Table, percent, sentences, spans
from playground.core.uncertainty import clearly_better, doubt
from playground.core.view import ViewContext
from playground.explain.quality.held_out import held_out_sets
from playground.explain.quality.refits import (
    baseline_note,
    copies_note,
    gradually,
    sample_rows,
    sampling_note,
)
from playground.explain.quality.tuning import best_possible_level, own_choice
from playground.models.knn.dimensions import FEWEST_QUERIES, Trial, trial

NOISE = Number(
    "noise", tr("Noise features"), tr("How many features of pure noise to add to the real ones."), 100,
    low=1, high=500, log=True, integer=True, accepts=(0, 500),
)  # fmt: skip
SCALE = Number(
    "scale", tr("Noise scale"), tr("The spread of each noise feature, as a multiple of a real one’s."), 0.3,
    low=0.1, high=3, log=True, unit="×",
)  # fmt: skip
COUNTS = (0, 1, 2, 5, 10, 20, 50, 100, 200, 500)
MOST_POINTS = 400
CURVES = {  # the style of each of Trial's fields; selection and PCA often coincide, so one is drawn wider
    "projected": Lines([], "text", 5.0, opacity=0.22, legend=tr("PCA to 2")),
    "selected": Lines([], "text", 1.3, legend=tr("best 2")),
    "everything": Lines([], "unseen", 2.4, legend=tr("all features")),
    "ratio": Lines([], "muted", 1.4, dashed=True, legend=tr("nearest ÷ farthest")),
}


def contents(context: ViewContext[DraggedKNN]) -> Iterator[ViewContent]:
    fit, noise, scale = context.fit, context.setting(NOISE), context.setting(SCALE)
    rows = sample_rows(fit, MOST_POINTS)
    counts = list(dict.fromkeys([0, noise, *COUNTS]))  # the sentence needs the first two
    results = (
        context.remember(("curse", fit.model_key, count, scale), partial(trial, fit, rows, count, scale))
        for count in counts
    )
    notes = [*sampling_note(fit, rows), *copies_note(fit), *baseline_note(fit)]
    for done, progress in gradually(results, len(counts)):
        trials = dict(sorted(zip(counts, done, strict=False)))
        ready = noise in trials
        yield ViewContent(
            [_chart(fit, trials, noise)],
            [_answer(noise, trials) if ready else (tr("Adding noise features…"),), *notes],
            details=_details(trials[noise], len(trials[0].right)) if ready else [],
            controls=[(NOISE, noise), (SCALE, scale)],
            progress=progress,
        )


def _answer(noise: int, trials: dict[int, Trial]) -> Block:
    clean, noisy = trials[0], trials[noise]
    on_same_points = clean.right[: len(noisy.right)]
    if noisy.everything < clean.everything and clearly_better(on_same_points, noisy.right):
        template = plural_template(
            "Adding {n} feature of pure noise takes KNN from {before} to {after}.",
            "Adding {n} features of pure noise takes KNN from {before} to {after}.",
            noise,
        )
    else:
        template = plural_template(
            "KNN scores {before} without noise, and {after} with {n} feature of it.",
            "KNN scores {before} without noise, and {after} with {n} features of it.",
            noise,
        )
        if noise:
            harmless = tr("Here the noise does no clear harm to the accuracy.")
            template = sentences(template, doubt(on_same_points, [noisy.right]) or harmless)
    before, after = (Styled(percent(trials[count].everything), "unseen", bold=True) for count in (0, noise))
    return spans(template, n=noise, before=before, after=after)


def _details(result: Trial, scored: int) -> list[Block]:
    rows = [[CURVES[field].legend, percent(getattr(result, field))] for field in Trial._fields[:3]]
    ratio = tr("The nearest training point is {ratio} as far as the farthest.", ratio=percent(result.ratio))
    reading = tr(
        "This is the curse of dimensionality. PCA ignores the classes and keeps the widest directions, so it "
        "helps only while the noise is much narrower than the data. Selecting the best 2 compares the "
        "classes’ means one feature at a time, so it misses patterns such as XOR."
    )
    sample = tr(
        "For speed, scores with many features may use as few as {count:,} points.", count=FEWEST_QUERIES
    )
    table = Table([tr("features"), tr("accuracy")], rows)
    return [table, (ratio,), (reading,), *([(sample,)] if scored >= FEWEST_QUERIES else [])]


def _x(count: float) -> float:
    """The chart's x for this many noise features, on a log scale that includes zero."""
    return float(np.log10(1 + count))


def _choose(at: Point) -> Change:
    return Change({NOISE.name: min(COUNTS, key=lambda count: abs(_x(count) - at[0]))})


def _chart(fit: Fit[DraggedKNN], trials: dict[int, Trial], noise: int) -> Chart:
    box = Box(-0.08, _x(COUNTS[-1]) + 0.08, -0.07, 1.03)
    line, setting = own_choice(_x(noise), box, trn("{n:,} noise feature", "{n:,} noise features", noise))
    marks: list[Mark] = [line, *best_possible_level(fit, box)]
    for field, style in CURVES.items():
        curve = np.array([[_x(count), getattr(result, field)] for count, result in trials.items()])
        marks.append(replace(style, paths=[curve]))
        marks.append(Points(curve[[count == noise for count in trials]], style.ink, 7, opacity=style.opacity))
    scored_on = next((held_out.name for held_out in held_out_sets(fit)), tr("cross-validated"))
    return Chart(
        [*marks, setting],
        AxisLimits(box, None),
        Axis(tr("noise features"), ticks={_x(count): str(count) for count in COUNTS}),
        Axis(tr("accuracy ({scored_on})", scored_on=scored_on), percent=True),
        title=tr("Accuracy as noise features are added"),
        on_press=_choose,
    )
