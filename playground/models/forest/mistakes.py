"""Judging a user's forest. Its random numbers are its own, so only a clear vote can be checked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from algorithms.trees import RandomForest
from playground.core.messages import tr
from playground.core.mistake import Mistake
from playground.core.params import Params
from playground.core.rubric import ProbeProblem, Rubric, Run, Variant
from playground.models.tree.greedy import allows

CLEAR = 0.85  # the share of our trees that agree
ENOUGH = 0.8  # of the clear places


def _follows_clear_votes(runs: Sequence[Run]) -> bool:
    agrees = []
    for run in runs[::2]:
        depth = min(run.params["max_depth"] or 3, 3)  # deeper trees follow the noise, each in its own way
        shares = RandomForest(100, max_depth=depth).fit(run.X, run.y).predict_proba(run.queries)
        agrees.append((shares.argmax(axis=1) == run.answers)[shares.max(axis=1) >= CLEAR])
    return bool(np.concatenate(agrees).mean() >= ENOUGH)


def _should_vary(run: Run) -> bool:
    sampled = all(run.unmatched.get(name, True) for name in ("bootstrap", "replace"))
    return sampled and run.params["n_estimators"] > 2


def _is_one_tree(runs: Sequence[Run]) -> bool:
    """Ties aside, since trees that are grown on all the points can still differ in those."""
    return _should_vary(runs[0]) and any(
        all(allows(replace(run, params={**run.params, "criterion": criterion})) for run in runs)
        for criterion in ("gini", "entropy")
    )


def _is_its_first_tree(runs: Sequence[Run]) -> bool:
    pairs = list(zip(runs[::2], runs[1::2], strict=False))
    alike = all(
        one.params["n_estimators"] == 1 and np.array_equal(run.answers, one.answers) for run, one in pairs
    )
    return bool(pairs) and alike and _should_vary(runs[0]) and not _is_one_tree(runs)


def _problems(params: Params) -> Iterator[ProbeProblem]:
    """Each is given twice, the second time to a single tree."""
    for seed in range(3):
        for trees in ({}, {"n_estimators": 1}):
            yield ProbeProblem.noisy(seed, 60, 2, max_depth=min(params["max_depth"] or 3, 3), **trees)


RUBRIC = Rubric(
    _problems,
    lambda runs, free: [{}],
    variants=(),
    mistakes=[
        Mistake(tr("It answers as one tree grown on all the points, with no sampling."), _is_one_tree),
        Mistake(tr("It answers the same with one tree as with many."), _is_its_first_tree),
    ],
    loose_variants=[
        Variant(
            tr("It agrees where our vote is clear, as a forest with another seed does."), _follows_clear_votes
        )
    ],
    any_points=False,
)
