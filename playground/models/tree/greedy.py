"""Whether some greedy tree gives a user's answers, under any choice among equally good splits."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.control import checkpoint
from algorithms.trees.impurity import impurity
from playground.core.rubric import Run

CLOSE = 1e-6  # gains this near are equal: code adds a little inside its logarithms
MOST_NODES = 3_000  # in one search, which ties can make exponential


@dataclass(frozen=True)
class Splits:
    """Every way to cut one node. Each field but `parent` has an entry for each."""

    feature: Ints
    below: Floats  # the values on either side of the cut
    above: Floats
    share: Floats  # of the node's points that go left
    left: Floats  # impurities
    right: Floats
    parent: float

    @classmethod
    def of(cls, X: Floats, y: Ints, criterion: str) -> "Splits":
        order = X.argsort(axis=0)
        values, counts = np.take_along_axis(X, order, 0), np.eye(y.max() + 1)[y[order]].cumsum(axis=0)
        place, feature = (values[:-1] < values[1:]).nonzero()
        left, total = counts[place, feature], counts[-1, 0]
        return cls(
            feature, values[place, feature], values[place + 1, feature], (place + 1) / len(y),
            impurity(left, criterion), impurity(total - left, criterion), float(impurity(total, criterion)),
        )  # fmt: skip

    def gain(self) -> Floats:
        return self.parent - self.share * self.left - (1 - self.share) * self.right

    def gain_ratio(self) -> Floats:
        return self.gain() / impurity(np.column_stack([self.share, 1 - self.share]), "entropy")


def _majority(y: Ints) -> Ints:
    return np.flatnonzero((counts := np.bincount(y)) == counts.max())


def allows(
    run: Run,
    score: Callable[[Splits], Floats] | None = None,  # a node takes the highest, and may stop at 0 or less
    cut: Callable[[Floats], Floats] = lambda gap: (
        gap
    ),  # the range of the threshold, given the gap that it is in
    only_at: Callable[[Floats], Floats] | None = None,  # the thresholds tried, given a node's values
    leaf: Callable[[Ints], Ints] = _majority,  # the classes that a leaf may name
    limit: Callable[[float], float] = lambda depth: depth,
    stops: int = 0,  # a node of up to this many points may be a leaf
    least_gain: float = CLOSE,  # and so may one whose best split gains no more
    criterion: str | None = None,
    reuses_features: bool = True,
    swapped: bool = False,  # a query takes the other branch
    if_unsure: bool = False,  # the result where there are too many ties to search
) -> bool:
    deepest, fewest = limit(run.params["max_depth"] or np.inf), run.params["min_samples_leaf"]
    criterion, visits = criterion or run.params["criterion"], itertools.count()

    def grows(rows: Ints, asked: Ints, used: tuple[int, ...]) -> bool:
        if next(visits) > MOST_NODES:
            return if_unsure
        X, y, answers = run.X[rows], run.y[rows], np.unique(run.answers[asked])
        is_leaf = len(answers) == 0 or (len(answers) == 1 and answers[0] in leaf(y))
        if len(answers) == 0 or len(used) >= deepest or np.ptp(y) == 0 or (is_leaf and len(y) <= stops):
            return is_leaf
        checkpoint()
        splits = Splits.of(X, y, criterion)
        scores = (score or (Splits.gain_ratio if criterion == "gain_ratio" else Splits.gain))(splits)
        tried = surely = reuses_features | ~np.isin(splits.feature, used)
        if only_at:  # a threshold on a value makes the split on one side of it, and either will do
            at = np.atleast_2d(only_at(X))[:, splits.feature]
            inside = np.minimum(at - splits.below, splits.above - at).max(axis=0)
            tried, surely = inside > -1e-12, inside > 1e-12
        large = tried & (np.minimum(splits.share, 1 - splits.share) * len(y) > fewest - 0.5)
        best = large & (scores >= scores[large & surely].max(initial=-np.inf) - CLOSE)
        # Some code takes the best split of all, and stops if that leaves a child too small.
        too_small = (tried & ~large & (scores >= scores[tried].max(initial=-np.inf) - CLOSE)).any()
        if is_leaf and (too_small or not (scores[best] > least_gain).any()):
            return True
        for index in np.flatnonzero(best):
            feature, gap = splits.feature[index], np.array([splits.below[index], splits.above[index]])
            (low, high), values = cut(gap), run.queries[asked, feature]
            # A query that some allowed threshold sends either way proves nothing.
            sides = asked[(values <= low) & (values < high)], asked[(values >= high) & (values > low)]
            goes_left, path = X[:, feature] <= gap[0], (*used, feature)
            if grows(rows[goes_left], sides[swapped], path) and grows(
                rows[~goes_left], sides[not swapped], path
            ):
                return True
        return False

    return grows(np.arange(len(run.y)), np.arange(len(run.queries)), ())
