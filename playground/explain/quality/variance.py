"""Variance made visible: the same model, refitted on bootstrap resamples of its training points."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.errors import Refusal
from playground.core.content import Axis, Chart, ViewContent
from playground.core.errors import UserError, as_sentence
from playground.core.fit import Fit
from playground.core.geometry import AxisLimits, Box, Grid
from playground.core.marks import Boxes, Lines, Mark
from playground.core.messages import tr
from playground.core.text import Styled, percent, spans
from playground.core.view import ViewContext
from playground.explain.quality.refits import gradually, sample_rows, sampling_note

REFITS = 20
MOST_POINTS = 2_000
SPOTS = 2_000
GRID_SIDE = 240
LEAST_TOP = 0.15  # the least top of the y axis; a steady scale lets a change of setting show


class Refit(NamedTuple):
    predictions: Ints
    boundary: Sequence[Floats] | Floats


def refit_variance(fit: Fit) -> float:
    """How often a refit disagrees with the majority of the refits, in and around the data."""
    rows = sample_rows(fit, MOST_POINTS)
    spots = spots_around(fit.dataset.values[rows])
    return float(dissent([_refit(fit, rows, seed).predict_values(spots) for seed in range(REFITS)]).mean())


def spots_around(points: Floats) -> Floats:
    """Stand-ins for new data: the points, blurred by Scott's rule.

    At the training points themselves, a model that memorises them would look steady.
    """
    blur = (points - points[0]).std(axis=0) * len(points) ** (-1 / (4 + points.shape[1]))
    scatter = np.random.default_rng(REFITS).standard_normal((SPOTS, points.shape[1]))
    return np.asarray(points[np.arange(SPOTS) * len(points) // SPOTS] + blur * scatter)


def resample(rows: Ints, labels: Ints, seed: int) -> Ints:
    """As many rows, drawn with replacement within each class.

    If the classes' sizes varied too, a stiff model would swing towards whichever class was luckier,
    and that would hide its steadiness in all else.
    """
    random = np.random.default_rng(seed)
    classes = (rows[labels == label] for label in np.unique(labels))
    return np.sort(np.concatenate([random.choice(members, len(members)) for members in classes]))


def dissent(predictions: Sequence[Ints]) -> Floats:
    """For each refit, the share of the spots at which it is not with the majority."""
    table = np.array(predictions)
    classes = np.unique(table)
    majority = classes[np.argmax([(table == label).sum(axis=0) for label in classes], axis=0)]
    return np.asarray((table != majority).mean(axis=1))


def _refit(fit: Fit, rows: Ints, seed: int) -> Fit:
    try:
        return fit.again(resample(rows, fit.dataset.labels[rows], seed))
    except Refusal as error:
        raise UserError(tr("A resample could not be fitted. {reason}", reason=as_sentence(error))) from error


def contents(context: ViewContext) -> Iterator[ViewContent]:
    fit = context.fit
    rows = sample_rows(fit, MOST_POINTS)
    grid = Grid.covering(context.box.scaled(1.1, 1.1), GRID_SIDE, GRID_SIDE)
    spots = spots_around(fit.dataset.values[rows])

    def traced(seed: int) -> Refit:
        refit = _refit(fit, rows, seed)
        return Refit(refit.predict_values(spots), refit.evaluate(grid).outline(grid))

    results = (
        context.remember(("refit", fit.key, grid, seed), partial(traced, seed)) for seed in range(REFITS)
    )
    for refits, progress in gradually(results, REFITS):
        shares = dissent([refit.predictions for refit in refits])
        boundaries = [Lines(own.boundary, "text", 1.0, opacity=0.35, legend=tr("refit")) for own in refits]
        answer = spans(
            tr("Refitted on resampled points, the model changes its answer {share} of the time."),
            share=Styled(percent(float(shares.mean())), bold=True),
        )
        method = tr(
            "Each thin line on the plane is a refit, on training points redrawn with replacement, class by "
            "class. Its bar is the share of {spots:,} spots round the points at which it is not with the "
            "majority of the refits. The more they differ, the higher the model’s variance.",
            spots=SPOTS,
        )
        text = [answer, *sampling_note(fit, rows)]
        yield ViewContent([_bars(shares)], text, details=[(method,)], plane=boundaries, progress=progress)


def _bars(shares: Floats) -> Chart:
    numbers, mean = np.arange(1.0, len(shares) + 1), float(shares.mean())
    box = Box(0.2, REFITS + 0.8, 0.0, max(LEAST_TOP, 1.1 * float(shares.max())))
    marks: list[Mark] = [
        Boxes(np.column_stack([numbers - 0.36, numbers + 0.36, 0 * shares, shares]), "muted", 0.55),
        Lines(np.array([[[box.left, mean], [box.right, mean]]]), "text", 1.2, dashed=True, legend=tr("mean")),
    ]
    axes = Axis(tr("refit"), integer=True), Axis(tr("disagreement"), percent=True)
    return Chart(marks, AxisLimits(box, None), *axes, title=tr("How often each refit differs from the rest"))
