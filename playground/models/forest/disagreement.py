"""How much the trees disagree, for each bootstrap size n and number of features d.

Disagreement is the chance that two different trees give different classes to a spot in the training points'
bounding box. With v_c of T trees voting for class c there, it is 1 − Σ v_c (v_c − 1) / (T (T − 1)).
The training points would be a poor place to ask, since a tree gets right nearly every point that it drew.
"""

import math
from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.errors import Refusal
from algorithms.trees import RandomForest
from playground.core.content import Axis, Change, Chart, ViewContent
from playground.core.errors import UserError, as_sentence
from playground.core.fit import Fit
from playground.core.geometry import AxisLimits, Box, Grid, Point
from playground.core.marks import Lines, Mark, Points, Regions
from playground.core.messages import tr
from playground.core.text import Styled, percent, spans
from playground.core.view import ViewContext
from playground.explain.quality.refits import gradually

Setting = tuple[int, int]  # n, d

SHARES = (1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2)  # the values of n, as shares of the training points
TREES, FEWER_TREES, FEWER_FROM = 60, 10, 3000  # trees in each trial forest; fewer from that many points
TRIAL_CELLS, SHADING_CELLS = 48, 360


def disagreement(votes: Ints) -> Floats:
    """The share of pairs of trees that differ, from votes (classes, ...); 0 for a lone tree."""
    trees = votes.sum(axis=0, dtype=np.float64)
    differing_pairs = trees**2 - sum(np.square(own, dtype=np.float64) for own in votes)
    return np.asarray(differing_pairs / np.maximum(trees * (trees - 1), 1))


def contents(context: ViewContext[RandomForest]) -> Iterator[ViewContent]:
    fit = context.fit
    if len(fit.class_ids) < 2:
        raise UserError(tr("With one class, all the trees agree."))
    n_points = len(fit.rows)
    current = int(fit.model.bootstrap_counts(0).sum()), min(fit.params["max_features"], fit.X.shape[1])
    sizes = sorted({current[0], *(max(round(share * n_points), 1) for share in SHARES)})
    total = fit.X.shape[1]
    counts = sorted({1, math.isqrt(total), total, current[1]})  # the values of d
    settings = list(dict.fromkeys([current, *((n, d) for n in sizes for d in counts)]))
    n_trees = TREES if n_points < FEWER_FROM else FEWER_TREES
    plane = _shading(fit, context.box)

    def measured(n: int, d: int) -> float:
        trial = {**fit.params, "n_estimators": n_trees, "max_samples": n, "max_features": d}
        return context.remember(("disagreement", repr(trial)), partial(_measure, fit, trial))

    method = tr(
        "Each dot is a forest of {trees} trees: the chance that two of them differ at a spot in the training "
        "points’ bounding box. On the plane, grey shows where this forest’s trees differ. Voting can cancel "
        "only the mistakes that the trees do not share.",
        trees=n_trees,
    )
    for done, progress in gradually((measured(n, d) for n, d in settings), len(settings)):
        answer = spans(
            tr("With n = {n} and d = {d}, two trees differ on {share} of the area round the points."),
            n=current[0],
            d=current[1],
            share=Styled(percent(done[0]), "own", bold=True),
        )
        chart = _chart(dict(zip(settings, done, strict=False)), sizes, current, n_points)
        yield ViewContent(
            [chart], [answer], details=[(method,)], plane=plane, covers_model=True, progress=progress
        )


def _measure(fit: Fit[RandomForest], params: Mapping[str, object]) -> float:
    try:
        forest = fit.again(fit.rows, None, **params).model
    except Refusal as error:
        raise UserError(as_sentence(error)) from error
    if fit.dataset.fitted:  # a grid would see only the slice
        spots = np.random.default_rng(0).uniform(
            fit.values.min(axis=0), fit.values.max(axis=0), (TRIAL_CELLS**2, fit.values.shape[1])
        )
        choices = forest.member_predictions(fit.scaler.transform(spots))
        return float(disagreement(np.array([(choices == c).sum(axis=0) for c in np.unique(choices)])).mean())
    grid = Grid(Box.around(fit.points, padding=0.0), TRIAL_CELLS, TRIAL_CELLS)
    return float(disagreement(forest.vote_grid(*fit.axes(grid))).mean())


def _shading(fit: Fit[RandomForest], box: Box) -> list[Mark]:
    """Shades the plane by how much the present forest's trees disagree. An even vote is darkest."""
    grid = Grid.covering(box, SHADING_CELLS, SHADING_CELLS)
    prediction = fit.evaluate(grid)
    votes = prediction.detail
    if fit.dataset.bands:  # whose prediction keeps no tallies
        shares = fit.model.predict_proba(
            fit.lift(np.stack(np.meshgrid(grid.xs, grid.ys), axis=-1).reshape(-1, 2))
        )
        votes = shares.T.reshape(-1, grid.rows, grid.columns) * fit.params["n_estimators"]
    strength = disagreement(votes) / (1 - 1 / len(fit.class_ids))
    return [Regions(grid.box, None, strength), Lines(prediction.outline(grid), "text", 1.4)]


def _chart(found: Mapping[Setting, float], sizes: list[int], current: Setting, n_points: int) -> Chart:
    spots = {(n, d): (math.log10(n), value) for (n, d), value in sorted(found.items())}
    top = 1.15 * max(0.02, *found.values())
    limits = Box(math.log10(sizes[0]) - 0.1, math.log10(sizes[-1]) + 0.1, -0.03 * top, top)
    marks: list[Mark] = []
    for rank, features in enumerate(sorted({d for _, d in spots})):
        path = np.array([spot for (_, d), spot in spots.items() if d == features]).reshape(-1, 2)
        marks += [
            Lines(
                [path] if len(path) else [],
                "muted" if rank > 2 else "text",
                1.8,
                rank == 1,
                legend=f"d = {features}",
                dotted=rank == 2,
            ),
            Points(path, "text", 5),
        ]
    marks.append(
        Points(np.array([spots[current]]), "own", 14, "circle", True, 2.0, legend=tr("your setting"))
    )

    def choose(at: Point) -> Change:
        """Sets n and d to those of the nearest point on the curves. Where the curves meet, d is kept."""
        n, d = min(
            spots, key=lambda s: (abs(spots[s][0] - at[0]), abs(spots[s][1] - at[1]), s[1] != current[1])
        )
        return Change(params={"max_samples": None if n == n_points else n, "max_features": d})

    axes = Axis(tr("bootstrap sample n"), log=True), Axis(tr("disagreement"), percent=True)
    title, advice = tr("How often two trees differ"), tr("Click to set n, d")
    return Chart(marks, AxisLimits(limits, aspect=None), *axes, title=title, advice=advice, on_press=choose)
