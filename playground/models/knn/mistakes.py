"""Judging a user's KNN: the vote that any tie rule allows, and the usual mistakes in it."""

import itertools
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.arrays import Floats
from algorithms.scaling import Scaler
from playground.core.messages import tr
from playground.core.mistake import Mistake
from playground.core.params import Params
from playground.core.rubric import ProbeProblem, Reproduces, Rubric, Run, Variant, on_each

ORDERS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}
TIE_RULES = ("first", "last", "nearest", "closest in sum")
ORDER_NAMES = "metric|dist|norm|^ord|^[pqr]$|power|expon|degree|minkow"
USUAL_K = range(1, 16)
CLOSE = 1e-6  # relative: distances or votes that single precision cannot tell apart


def _allows(
    run: Run,
    distance: Callable[[Floats], Floats] | None = None,  # of the differences (queries, points, features)
    ranks: Callable[[int], slice] = slice,  # which of the points vote, nearest first, given k
    power: int | None = None,  # of its distance, as a neighbour's weight
    count: Callable[[Floats], Floats] = lambda votes: votes,  # the scores of the classes
    tie_rule: str | None = None,  # without one, a tied vote may have any answer
) -> bool:
    gaps, params = run.queries[:, None] - run.X, run.params
    order = ORDERS.get(params["metric"], params["p"])
    distances = distance(gaps) if distance else np.linalg.norm(gaps, order, axis=2)
    nearest = distances.argsort(axis=1)
    distances, chosen = np.take_along_axis(distances, nearest, 1), ranks(params["n_neighbors"])
    start, stop, _ = chosen.indices(len(run.X))
    if start >= stop:
        return False
    unsure = np.zeros(len(gaps), dtype=bool)
    for edge in {start, stop} - {0, len(run.X)}:
        unsure |= np.isclose(distances[:, edge - 1], distances[:, edge], CLOSE, 0)
    near, members = distances[:, chosen, None], run.y[nearest[:, chosen], None] == np.unique(run.y)
    power = -(params["weights"] == "distance") if power is None else power
    votes = (members * np.maximum(near, 1e-100) ** power).sum(axis=1)
    if power:  # code adds a little to a distance, so as not to divide by 0
        second, first = np.sort(votes)[:, -2:].T
        unsure |= (near[:, 0, 0] == 0) | (second > 0.98 * first)
    votes = count(votes)
    best = np.isclose(votes, votes.max(axis=1, keepdims=True), CLOSE, 0)
    if tie_rule is None:
        return bool(np.all(unsure | (best.sum(axis=1) > 1) | (votes.argmax(axis=1) == run.answers)))
    classes = np.arange(votes.shape[1])
    places = classes, -classes, members.argmax(axis=1), (members * near).sum(axis=1)
    winners = np.where(best, places[TIE_RULES.index(tie_rule)], np.inf).argmin(axis=1)
    return bool(np.all(unsure | (winners == run.answers)))


def _voting(**change: Any) -> Reproduces:
    """Ties must follow one rule throughout, or an even number of voters would explain too much."""
    return lambda runs: any(on_each(_allows, tie_rule=rule, **change)(runs) for rule in TIE_RULES)


def _by_norm(order: float) -> Reproduces:
    return _voting(distance=lambda gaps: np.linalg.norm(gaps, order, axis=2))


def _nearest(k: int) -> Callable[[int], slice]:
    return lambda _: slice(k)


def _fixed_k(runs: Sequence[Run]) -> bool:
    varied = len({run.params["n_neighbors"] for run in runs}) > 1
    return varied and any(_voting(ranks=_nearest(k))(runs) for k in USUAL_K)


def _root_of_n(runs: Sequence[Run]) -> bool:
    """Rounded either way, or to an odd number. Only where no argument sets k."""
    return len({run.params["n_neighbors"] for run in runs}) == 1 and all(
        any(_allows(run, ranks=_nearest(int(k))) for k in int(len(run.y) ** 0.5) + np.arange(-1, 3))
        for run in runs
    )


def _without_itself(gaps: Floats) -> Floats:
    return np.where(gaps.any(axis=2), np.linalg.norm(gaps, axis=2), 1e100)


def _near_the_mean(votes: Floats) -> Floats:
    classes = np.arange(votes.shape[1])
    return np.asarray(-abs(classes - (votes @ classes / votes.sum(axis=1))[:, None]))


def _rescaled(run: Run, spread: Callable[[Floats], Floats]) -> bool:
    scale = np.where(np.ptp(run.X, axis=0) > 0, spread(run.X), 1)
    return _allows(replace(run, X=run.X / scale, queries=run.queries / scale))


def _favours_the_near(run: Run) -> bool:
    """Where an argument asks for weights: under some that fall with distance, no class beats the answer."""
    named = any(
        value and re.search("weigh|kernel|width|sigma", name) for name, value in run.unmatched.items()
    )
    order = ORDERS.get(run.params["metric"], run.params["p"])
    nearest = np.linalg.norm(run.queries[:, None] - run.X, order, axis=2).argsort(axis=1)
    votes = (run.y[nearest[:, : run.params["n_neighbors"]], None] == np.unique(run.y)).cumsum(axis=1)
    theirs = np.take_along_axis(votes, run.answers[:, None, None], 2)
    holds = ((theirs >= votes) & (theirs > 0)).any(axis=1).all(axis=1)
    return named and holds.mean() > 0.99  # equal distances aside


def _problems(params: Params) -> Iterator[ProbeProblem]:
    """Other values of k tell one that is off by one from one that is ignored."""
    given = params["n_neighbors"]
    for seed, (k, classes) in enumerate([(given, 2), (3, 2), (7, 2), (given, 3), (5, 3)]):
        yield ProbeProblem.noisy(seed, max(40, min(3 * given, 600)), classes, n_neighbors=k)


def _settings(runs: Sequence[Run], free: Collection[str]) -> Iterator[Params]:
    """Another metric is a mistake, unless an argument may be asking for it."""
    run = runs[0]
    asked = any(
        isinstance(value, str) or re.search(ORDER_NAMES, name.lower())
        for name, value in run.unmatched.items()
    )
    metrics = [{"metric": name} for name in ORDERS] + [{"metric": "minkowski", "p": p} for p in run.numbers]
    choices: dict[str, list[dict[str, Any]]] = {
        "metric": metrics if asked else [],
        "weights": [{"weights": "distance"}],
        "n_neighbors": [{"n_neighbors": k} for k in (*run.numbers, *USUAL_K) if k == int(k)],
    }
    for parts in itertools.product(*([{}, *choices[name]] for name in choices if name in free)):
        yield {name: value for part in parts for name, value in part.items()}


VARIANTS = (
    Variant(tr("It settles tied votes or equal distances in another way."), on_each(_allows)),
    Variant(tr("It weights each neighbour by 1/distance²."), on_each(_allows, power=-2)),
    Variant(
        tr("It standardises the features first."), on_each(_rescaled, spread=lambda X: Scaler.fit(X).scale)
    ),
    Variant(
        tr("It scales the features to equal ranges first."),
        on_each(_rescaled, spread=lambda X: np.ptp(X, axis=0)),
    ),
)
MISTAKES: Sequence[Mistake[Reproduces]] = (
    Mistake(tr("It skips the nearest neighbour."), _voting(ranks=lambda k: slice(1, k + 1))),
    Mistake(tr("It skips the nearest neighbour, so only k − 1 vote."), _voting(ranks=lambda k: slice(1, k))),
    Mistake(tr("It lets k + 1 neighbours vote."), _voting(ranks=lambda k: slice(k + 1))),
    Mistake(tr("It lets only k − 1 neighbours vote."), _voting(ranks=lambda k: slice(k - 1))),
    Mistake(tr("The same number of neighbours decides, whatever k is."), _fixed_k),
    Mistake(tr("Only the k-th nearest neighbour decides."), _voting(ranks=lambda k: slice(k - 1, k))),
    Mistake(tr("It takes the k farthest points, not the nearest."), _voting(ranks=lambda k: slice(-k, None))),
    Mistake(tr("It uses the wrong metric: Manhattan distance."), _by_norm(1)),
    Mistake(tr("It uses the wrong metric: Euclidean distance."), _by_norm(2)),
    Mistake(tr("It uses the wrong metric: Chebyshev distance."), _by_norm(np.inf)),
    Mistake(tr("Its distance uses only the first feature."), _voting(distance=lambda d: abs(d[..., 0]))),
    Mistake(tr("Its distance uses only the last feature."), _voting(distance=lambda d: abs(d[..., -1]))),
    Mistake(
        tr("Its distance adds the differences with their signs, so they cancel."),
        lambda runs: any(
            _voting(distance=lambda gaps, then=then: then(gaps.sum(axis=2)))(runs)
            for then in (np.abs, np.positive, np.negative)
        ),
    ),
    Mistake(tr("It leaves out a neighbour at distance 0."), _voting(distance=_without_itself)),
    Mistake(tr("It weights each vote by the distance, so far neighbours count more."), _voting(power=1)),
    Mistake(tr("It does not weight the votes by distance."), _voting(power=0)),
    Mistake(
        tr("It picks the class with the fewest votes."),
        lambda runs: (
            _voting(count=np.negative)(runs)
            or _voting(count=lambda votes: np.where(votes > 0, -votes, -1e100))(runs)
        ),
    ),
    Mistake(
        tr("It picks the lowest or highest label among the neighbours, without counting votes."),
        lambda runs: any(on_each(_allows, count=np.sign, tie_rule=rule)(runs) for rule in TIE_RULES[:2]),
    ),
    Mistake(
        tr("It averages the neighbours’ labels, which is no vote with three classes."),
        _voting(count=_near_the_mean),
    ),
)
LOOSE_VARIANTS = (
    Variant(tr("It takes k near the square root of the number of points."), _root_of_n),
    Variant(tr("It weights the votes in another way."), on_each(_favours_the_near)),
)
RUBRIC = Rubric(_problems, _settings, VARIANTS, MISTAKES, LOOSE_VARIANTS)
