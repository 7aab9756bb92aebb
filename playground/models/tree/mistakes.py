"""Judging a user's tree: the right ways to grow one, and the usual mistakes."""

import itertools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from algorithms.arrays import Floats, Ints
from playground.core.messages import tr
from playground.core.mistake import Mistake
from playground.core.params import Params
from playground.core.rubric import ProbeProblem, Reproduces, Rubric, Run, Variant, on_each
from playground.models.tree.greedy import Splits, allows

POINTS, SMALL_NODE, SMALL_GAIN = 72, 5, 0.02
USUAL_DEPTHS = range(1, 11)
USUAL_BINS = (4, 5, 10, 16, 20, 32, 50, 100)
UNPRUNED = {"ccp_alpha": 0.0, "class_weight": None}


def _stops(run: Run) -> int:
    """The largest node that the user's arguments may be keeping whole."""
    return int(max([SMALL_NODE, *(value for value in run.numbers if value <= POINTS / 3)]))


def _growing(*changes: dict[str, Any], **change: Any) -> Reproduces:
    """The tree with this change, or with any one of these."""
    return lambda runs: any(
        all(allows(run, stops=_stops(run), **one) for run in runs) for one in changes or [change]
    )


def _ratio_of_best_cuts(splits: Splits, above_average: bool) -> Floats:
    """As C4.5 does it: each feature's cut is chosen by gain, and the feature by gain ratio."""
    gains, best = splits.gain(), np.zeros(splits.feature.max(initial=0) + 1)
    np.maximum.at(best, splits.feature, gains)
    least = np.maximum(best[splits.feature], above_average * best.mean())
    return np.where(gains >= least - 1e-9, splits.gain_ratio(), -1)


def _by_gain_ratio(runs: Sequence[Run]) -> bool:
    scores = Splits.gain_ratio, *(lambda s, a=a: _ratio_of_best_cuts(s, a) for a in (True, False))
    return _growing(*({"criterion": "entropy", "score": score} for score in scores))(runs)


def _tries_a_grid(runs: Sequence[Run]) -> bool:
    """Of percentiles or of equal steps. A count may be of the bins, of their edges, or of the inner edges."""
    counts = {int(n) + more for n in (*USUAL_BINS, *runs[0].numbers) if 3 < n < 300 for more in (0, 1, 2)}
    grids = (
        lambda X, n: np.quantile(X, np.linspace(0, 1, n), axis=0),
        lambda X, n: np.linspace(X.min(axis=0), X.max(axis=0), n),
    )
    return _growing(*({"only_at": partial(grid, n=n)} for n in counts for grid in grids))(runs)


def _stops_early(runs: Sequence[Run]) -> bool:
    """Only an argument can excuse a large leaf. A 2 is the usual least size of a node, which stops none."""
    asked = any(value != 2 and value > 1e-6 for value in runs[0].numbers)
    gain = max([SMALL_GAIN, *(value for value in runs[0].numbers if value < 0.5)])
    most = max([2 * SMALL_NODE, *runs[0].numbers])
    return all(
        allows(run, stops=int(max(most, asked * (len(run.y) - 1))), least_gain=gain, if_unsure=True)
        for run in runs
    )


def _ignores_leaf_size(runs: Sequence[Run]) -> bool:
    return _growing()([replace(run, params={**run.params, "min_samples_leaf": 1}) for run in runs])


def _minority(y: Ints) -> Ints:
    classes, counts = np.unique(y, return_counts=True)
    return np.asarray(classes[counts == counts.min()])


def _problems(params: Params) -> Iterator[ProbeProblem]:
    """Shallow trees show a wrong depth or a wrong leaf, which a full tree hides."""
    given = params["max_depth"]
    for seed, (depth, classes) in enumerate([(2, 2), (3, 2), (1, 2), (4, 2), (0, 2), (0, 2), (2, 3), (0, 3)]):
        shallower = {"max_depth": depth} if 0 < depth < (given or np.inf) else {}
        yield ProbeProblem.noisy(seed, POINTS, classes, **shallower, **UNPRUNED)


def _settings(runs: Sequence[Run], free: Collection[str]) -> Iterator[Params]:
    counts = [int(value) for value in runs[0].numbers if value == int(value)]
    choices: dict[str, Sequence[Any]] = {
        "min_samples_leaf": [1, *(n + more for n in counts for more in (0, 1) if n < 20)],
        "criterion": ["gini", "entropy", "error"],
        "max_depth": [None, *counts, *USUAL_DEPTHS],
    }
    names = [name for name in choices if name in free]
    for values in itertools.product(*(dict.fromkeys(choices[name]) for name in names)):
        yield dict(zip(names, values, strict=True))


VARIANTS = (
    Variant(
        tr("It chooses otherwise among equally good splits, or among a leaf’s equal classes."),
        on_each(allows, cut=lambda gap: gap.mean() + np.ptp(gap) * np.array([-1e-3, 1e-3])),
    ),
    Variant(
        tr("It cuts at a data value, and ours midway between two."),
        lambda runs: (
            on_each(allows, cut=lambda gap: gap[0] + np.ptp(gap) * np.array([0, 1e-9]))(runs)
            or on_each(allows, cut=lambda gap: gap[1] - np.ptp(gap) * np.array([1e-9, 0]))(runs)
        ),
    ),
    Variant(tr("It puts its thresholds elsewhere between the same two points."), on_each(allows)),
    Variant(tr("Its splits are the best ones, but it leaves small nodes whole."), _growing()),
)
MISTAKES: Sequence[Mistake[Reproduces]] = (
    Mistake(tr("It grows one level deeper than the depth limit."), _growing(limit=lambda depth: depth + 1)),
    Mistake(tr("It stops one level short of the depth limit."), _growing(limit=lambda depth: depth - 1)),
    Mistake(tr("It grows on past the depth limit, as if there were none."), _growing(limit=lambda _: np.inf)),
    Mistake(
        tr("It does not weight the children’s impurities by their sizes."),
        _growing(score=lambda s: s.parent - s.left - s.right),
    ),
    Mistake(
        tr("It weights each child’s impurity by the other child’s size."),
        _growing(score=lambda s: s.parent - (1 - s.share) * s.left - s.share * s.right),
    ),
    Mistake(
        tr("It counts the impurity of only one child."),
        _growing(
            {"score": lambda s: s.parent - s.share * s.left},
            {"score": lambda s: s.parent - (1 - s.share) * s.right},
        ),
    ),
    Mistake(
        tr("It takes the first or the last split that it tries, as if all had the same gain."),
        _growing(*({"score": lambda s, way=way: 9 + way * (s.feature + s.share)} for way in (-1, 1))),
    ),
    Mistake(
        tr("It picks the split with the least gain, not the most."), _growing(score=lambda s: 9 - s.gain())
    ),
    Mistake(tr("It splits by Gini impurity, not by the criterion asked for."), _growing(criterion="gini")),
    Mistake(tr("It splits by entropy, not by the criterion asked for."), _growing(criterion="entropy")),
    Mistake(
        tr("It splits only on the first feature."), _growing(score=lambda s: s.gain() - 9 * (s.feature > 0))
    ),
    Mistake(
        tr("It splits only on the last feature."),
        _growing(score=lambda s: s.gain() - 9 * (s.feature < s.feature.max(initial=0))),
    ),
    Mistake(tr("It makes leaves with fewer points than the least allowed."), _ignores_leaf_size),
    Mistake(tr("It never splits twice on one feature along a path."), _growing(reuses_features=False)),
    Mistake(
        tr("It tries only a feature’s mean or median as the threshold."),
        _growing({"only_at": lambda X: X.mean(axis=0)}, {"only_at": lambda X: np.median(X, axis=0)}),
    ),
    Mistake(tr("A leaf names its rarest class, not its commonest."), _growing(leaf=_minority)),
    Mistake(
        tr("A leaf names the class of its first point, not its commonest."), _growing(leaf=lambda y: y[:1])
    ),
    Mistake(
        tr("A leaf names its lowest or highest label, not its commonest."),
        _growing({"leaf": lambda y: np.sort(y)[:1]}, {"leaf": lambda y: np.sort(y)[-1:]}),
    ),
    Mistake(tr("It sends a point down the wrong branch when it predicts."), _growing(swapped=True)),
    Mistake(
        tr("A point that lies on a threshold goes one way in training, and the other way in predict."),
        _growing(
            {"cut": lambda gap: gap[0] + np.ptp(gap) * np.array([-1e-9, 1e-9])},
            {"cut": lambda gap: gap[1] + np.ptp(gap) * np.array([-1e-9, 1e-9])},
        ),
    ),
)
LOOSE_VARIANTS = (
    Variant(tr("It splits by the gain ratio."), _by_gain_ratio),
    Variant(tr("It tries only some thresholds, at percentiles or at equal steps."), _tries_a_grid),
    Variant(VARIANTS[0].sentence, on_each(allows, if_unsure=True)),  # too many ties to follow them all
    Variant(tr("Its splits are the best ones, but it stops sooner than ours, or prunes."), _stops_early),
)
RUBRIC = Rubric(_problems, _settings, VARIANTS, MISTAKES, LOOSE_VARIANTS)
