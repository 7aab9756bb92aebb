"""Variance made visible: the same model, refitted on bootstrap resamples of its training points."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.errors import Refusal
from playground.core.errors import UserError, as_sentence
from playground.core.fit import Fit
from playground.core.geometry import Box, Grid, View
from playground.core.inspector import Inquiry, Inspector
from playground.core.marks import Boxes, Lines, Mark, Points
from playground.core.sheet import Axis, Chart, Sheet
from playground.core.text import Block, Styled, percent
from playground.families.shared.refits import describe_sample, gradually, sample_rows

REFITS = 20
MOST_POINTS = 2_000
SPOTS = 2_000
GRID_SIDE = 240
LEAST_TOP = 0.15  # the bars keep one scale unless they outgrow it, so that a change of setting shows


class Refit(NamedTuple):
    predictions: Ints
    boundary: Sequence[Floats] | Floats


def refit_variance(fit: Fit) -> float:
    """How often a refit disagrees with the majority of the refits, in and around the data."""
    rows = sample_rows(fit, MOST_POINTS)
    spots = spots_around(fit.dataset.points[rows])
    return float(dissent([_refit(fit, rows, seed).predict(spots) for seed in range(REFITS)]).mean())


def spots_around(points: Floats) -> Floats:
    """Stand-ins for new data: the points, blurred by Scott's rule.

    At the training points themselves, a model that memorises them would look steady.
    """
    blur = (points - points[0]).std(axis=0) * len(points) ** (-1 / 6)
    scatter = np.random.default_rng(REFITS).standard_normal((SPOTS, 2))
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
        raise UserError(f"A resample could not be fitted. {as_sentence(error)}") from error


def sheets(inquiry: Inquiry) -> Iterator[Sheet]:
    fit = inquiry.fit
    rows = sample_rows(fit, MOST_POINTS)
    grid = Grid.covering(inquiry.box.scaled(1.1, 1.1), GRID_SIDE, GRID_SIDE)
    spots = spots_around(fit.dataset.points[rows])

    def traced(seed: int) -> Refit:
        refit = _refit(fit, rows, seed)
        return Refit(refit.predict(spots), fit.family.evaluate(refit, grid).outline(grid))

    results = (
        inquiry.remember(("refit", fit.key, grid, seed), partial(traced, seed)) for seed in range(REFITS)
    )
    for refits, progress in gradually(results, REFITS):
        shares = dissent([refit.predictions for refit in refits])
        boundaries = [Lines(refit.boundary, "accent", 1.1, opacity=0.35, legend="refit") for refit in refits]
        text: list[Block] = [
            (
                "A refit disagrees with the majority of the refits ",
                Styled(percent(float(shares.mean())), "accent", bold=True),
                " of the time.",
            ),
            (
                Styled(
                    f"Each redraws {describe_sample(fit, rows)} with replacement, class by class.", "muted"
                ),
            ),
        ]
        charts = [_bars(shares)]
        if inquiry.roomy:
            charts.insert(0, _plane(inquiry, rows, boundaries))
            text.append(
                (Styled(f"They are compared at {SPOTS:,} spots scattered round the points.", "muted"),)
            )
        yield Sheet(charts, text, plane=boundaries, progress=progress)


def _bars(shares: Floats) -> Chart:
    numbers, mean = np.arange(1.0, len(shares) + 1), float(shares.mean())
    box = Box(0.2, REFITS + 0.8, 0.0, max(LEAST_TOP, 1.1 * float(shares.max())))
    marks: list[Mark] = [
        Boxes(np.column_stack([numbers - 0.36, numbers + 0.36, 0 * shares, shares]), "accent", 0.55),
        Lines(np.array([[[box.left, mean], [box.right, mean]]]), "text", 1.2, dashed=True, legend="mean"),
    ]
    return Chart(marks, View(box, None), Axis("refit", integer=True), Axis("disagreement", percent=True))


def _plane(inquiry: Inquiry, rows: Ints, boundaries: Sequence[Mark]) -> Chart:
    fit = inquiry.fit
    points, labels = fit.dataset.points[rows], fit.dataset.labels[rows]
    size = 6 if len(rows) <= 500 else 3
    dots = [Points(points[labels == slot], slot, size) for slot in fit.slots.tolist()]
    around, shown = Box.around(points), inquiry.box  # the boundaries are traced only where the canvas looks
    common = Box(
        max(around.left, shown.left),
        min(around.right, shown.right),
        max(around.bottom, shown.bottom),
        min(around.top, shown.top),
    )
    view = View(common if common.drawable else shown, None)
    axes = Axis(fit.dataset.x_name), Axis(fit.dataset.y_name)
    return Chart([*dots, *boundaries], view, *axes, weight=1.7, legend=False)


VARIANCE = Inspector(
    "variance",
    "Variance",
    f"The boundaries of {REFITS} refits on resampled points: the more they differ, the higher the variance.",
    sheets,
    slow=True,
)
