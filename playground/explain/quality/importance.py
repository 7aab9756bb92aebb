"""Which features matter: a tree's decrease in impurity, and for any model the cost of shuffling each."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.scores import balancing_weights
from playground.core.content import Axis, Change, Chart, ViewContent
from playground.core.evaluation import is_unequal
from playground.core.fit import Fit
from playground.core.geometry import AxisLimits, Box, Point
from playground.core.marks import Boxes, Label, Lines, Mark
from playground.core.messages import tr, trn
from playground.core.params import Choice
from playground.core.text import Advice, Block, Styled, percent, shortened, spans
from playground.core.view import ViewContext
from playground.explain.quality.refits import gradually

MEASURE = Choice(
    "measure", tr("Measure"), tr("What the splits on a feature gained, or what shuffling it costs."),
    "impurity",
    options={"impurity": tr("Decrease in impurity"), "shuffling": tr("Permutation")},
)  # fmt: skip
PREDICTIONS = 5_000  # for each feature, over all its shuffles
FEWEST_SHUFFLES, MOST_SHUFFLES = 5, 30
MOST_BARS = 30
BAR = 19.0  # the least pitch, in pixels
AXIS_ROOM = 60.0


def shuffling_costs(fit: Fit, rows: Ints, feature: int) -> Floats:
    """The accuracy that each shuffle of one feature loses on these rows; balanced, for unequal classes."""
    truth, random = fit.dataset.labels[rows], np.random.default_rng(feature)
    shuffles = min(max(PREDICTIONS // len(rows), FEWEST_SHUFFLES), MOST_SHUFFLES)
    values = np.tile(fit.dataset.values[rows], (shuffles, 1))
    values[:, feature] = random.permuted(values[:, feature].reshape(shuffles, -1), axis=1).ravel()
    right = fit.predict_values(values).reshape(shuffles, -1) == truth
    lost = (fit.predictions[rows] == truth).astype(float) - right
    return np.asarray(
        np.average(lost, axis=1, weights=balancing_weights(truth) if is_unequal(fit.y) else None)
    )


def contents(context: ViewContext) -> Iterator[ViewContent]:
    fit, shares = context.fit, context.fit.importances
    measure = "shuffling" if shares is None else context.setting(MEASURE)
    table, offer = fit.dataset.table, None
    if table and not fit.dataset.fitted:
        offer = tr("Fit on all features"), Change(fit_on=tuple(range(len(table.names))))
    for values, spreads, title, text, progress in (
        _by_shuffling(context) if shares is None or measure == "shuffling" else [_by_impurity(fit, shares)]
    ):
        if len(values) > MOST_BARS:
            text.append((tr("The chart has the first {shown} of {n:,}.", shown=MOST_BARS, n=len(values)),))
        if fit.dataset.fitted and len(values) > 1:
            text.append((Advice(tr("Click a feature to put it on an axis.")),))
        controls = [] if shares is None else [(MEASURE, measure)]
        chart = _chart(fit, values, spreads, title)
        yield ViewContent([chart], text, controls=controls, offer=offer, progress=progress)


Ranking = tuple[Floats, Floats, str, list[Block], float | None]  # values, spreads, axis, text, progress


def _by_impurity(fit: Fit, shares: Floats) -> Ranking:
    answer: Block = (tr("No split lowers the impurity, so no feature counts."),)
    if shares.any():
        template = tr("Splits on **{name}** bring {share} of the decrease in impurity, and none brings more.")
        answer = spans(template, name=_name(fit, shares), share=percent(shares.max()))
    caveat = tr("This is measured on the training points, and favours features with many distinct values.")
    return (
        shares,
        0 * shares,
        tr("share of the decrease in impurity"),
        [answer, (Styled(caveat, "muted"),)],
        None,
    )


def _by_shuffling(context: ViewContext) -> Iterator[Ranking]:
    fit, count = context.fit, len(context.fit.dataset.feature_names)
    tested = fit.dataset.is_test.any()
    rows = np.flatnonzero(fit.dataset.is_test) if tested else fit.rows
    rows = _some(rows, fit.dataset.labels[rows], PREDICTIONS // FEWEST_SHUFFLES)
    caveat = (
        trn(
            "Measured on {n:,} test point. A feature that others can stand in for may cost little.",
            "Measured on {n:,} test points. A feature that others can stand in for may cost little.",
            len(rows),
        )
        if tested
        else tr(
            "Measured on {n:,} training points, this shows what the model leans on. Hold out "
            "test points to see what helps on new ones.",
            n=len(rows),
        )
    )
    title = (
        tr("balanced accuracy lost by shuffling") if is_unequal(fit.y) else tr("accuracy lost by shuffling")
    )
    results = (
        context.remember(("shuffled", fit.model_key, feature), partial(shuffling_costs, fit, rows, feature))
        for feature in range(count)
    )
    for done, progress in gradually(results, count):
        means, spreads = np.mean(done, axis=1), np.std(done, axis=1)
        second, first = np.argsort(np.append(means, -np.inf))[-2:]
        if progress is not None:
            template = tr("Shuffling each feature in turn…")
        elif means[first] <= spreads[first]:
            template = tr("No feature clearly matters: shuffling any one of them costs little or nothing.")
        elif count > 1 and means[first] - means[second] <= spreads[first]:
            template = tr(
                "Shuffling **{name}** costs {cost}, but its lead is within the spread of the shuffles."
            )
        else:
            template = tr("Shuffling **{name}** costs the most: {cost}.")
        answer = spans(template, name=_name(fit, means), cost=percent(means[first]))
        yield means, spreads, title, [answer, (Styled(caveat, "muted"),)], progress


def _some(rows: Ints, labels: Ints, most: int) -> Ints:
    """About `most` of the rows, evenly spaced within each class so that none is lost."""
    step = -(-len(rows) // most)
    return np.sort(np.concatenate([rows[labels == label][::step] for label in np.unique(labels)]))


def _name(fit: Fit, values: Floats) -> str:
    return shortened(fit.dataset.feature_names[int(values.argmax())], 30)


def _chart(fit: Fit, values: Floats, spreads: Floats, title: str) -> Chart:
    order = np.argsort(-values, kind="stable")[:MOST_BARS]
    means, lows, highs = values[order], (values - spreads)[order], (values + spreads)[order]
    ys, least, most = -np.arange(len(order)), min(lows.min(), 0.0), max(highs.max(), 0.01)
    span = most - least
    box = Box(least - 0.85 * span, most + 0.36 * span, -len(order) + 0.4, 0.6)
    bars = np.column_stack([means.clip(max=0), means.clip(min=0), ys - 0.32, ys + 0.32])
    shown = fit.axis_of[order] >= 0
    marks: list[Mark] = [
        Boxes(bars[~shown], "muted", 0.45),
        Boxes(bars[shown], "accent", 0.75, legend=tr("on the plane")),
    ]
    if spreads.any():
        whiskers = np.column_stack([lows, ys, highs, ys]).reshape(-1, 2, 2)
        marks.append(Lines(whiskers, "text", 1.0, legend=tr("± one standard deviation")))
    for feature, y in zip(order.tolist(), ys.tolist(), strict=True):
        name, room = fit.dataset.feature_names[feature], 0.78 * span
        marks.append(Label((least, y), name, anchor=(1, 0.5), offset=(-5, 0), room=room))
        marks.append(
            Label((box.right, y), percent(values[feature]), "muted", anchor=(1, 0.5), offset=(-4, 0))
        )

    def choose(at: Point) -> Change:
        return Change(feature=fit.dataset.fitted[order[min(max(round(-at[1]), 0), len(order) - 1)]])

    return Chart(
        marks, AxisLimits(box, None), Axis(title, ticks={0.0: "0"}), Axis(ticks={}),
        on_press=choose if fit.dataset.fitted else None, least_height=BAR * len(order) + AXIS_ROOM,
    )  # fmt: skip
