"""Small whole-number problems with one right answer, drawn from a seed.

A seed must give the same problem on every machine, so the draws come from SHA-256, and a draw is kept
or thrown away by exact arithmetic alone. Any change here changes the problems that teachers have shared.
"""

import hashlib
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, count, pairwise
from typing import NamedTuple, TypeVar

from algorithms.trees import RandomForest
from playground.core.params import Params
from playground.explain.worked.numerals import dot, solve

T = TypeVar("T")
Spot = tuple[int, int]
SIDE = 9  # coordinates run from 1 to this
EASY_DENOMINATOR = 25


@dataclass(frozen=True)
class Exercise:
    points: list[Spot]
    labels: list[int]
    probe: Spot
    params: Params
    samples: Sequence[Sequence[int]] = ()  # a forest's draws for each tree, as rows


class Dice:
    def __init__(self, name: str) -> None:
        self._name, self._throws = name, count()

    def choice(self, options: Sequence[T]) -> T:
        digest = hashlib.sha256(f"{self._name}/{next(self._throws)}".encode()).digest()
        return options[int.from_bytes(digest, "big") % len(options)]

    def spots(self, n: int) -> list[Spot]:
        """All different."""
        found: dict[Spot, None] = {}
        while len(found) < n:
            found[self.choice(range(1, SIDE + 1)), self.choice(range(1, SIDE + 1))] = None
        return list(found)

    def labels(self, n: int) -> list[int]:
        """With at least three of each class."""
        while not 3 <= sum(labels := [self.choice((0, 1)) for _ in range(n)]) <= n - 3:
            pass
        return labels


def _svm(dice: Dice) -> Exercise | None:
    probe, *points = dice.spots(7)
    a, b = dice.choice(((1, 1), (1, -1), (2, 1), (1, 2), (2, -1), (1, -2)))
    y = [1 if a * (x1 - 5) + b * (x2 - 5) > 0 else -1 for x1, x2 in points]
    if abs(sum(y)) > 2:
        return None
    rows = range(len(points))
    for support in (*combinations(rows, 2), *combinations(rows, 3)):
        if len({y[i] for i in support}) == 1:
            continue
        equations = [
            [*(y[j] * (points[i][0] * points[j][0] + points[i][1] * points[j][1]) for j in support), 1, y[i]]
            for i in support
        ] + [[*(y[j] for j in support), 0, 0]]
        exact = [[Fraction(value) for value in equation] for equation in equations]
        (*alpha, bias), unique = solve(exact, [Fraction()] * len(exact))
        if not unique or min(alpha) <= 0:
            continue
        w = [dot(alpha, [Fraction(y[j] * points[j][axis]) for j in support]) for axis in (0, 1)]
        at_probe, *f = (w[0] * x1 + w[1] * x2 + bias for x1, x2 in (probe, *points))
        if all(y[i] * f[i] >= Fraction(5, 4) for i in rows if i not in support):
            easy = all(value.denominator <= EASY_DENOMINATOR for value in (*alpha, *w, bias))
            if easy and dot(w, w) <= 2 and 0 < abs(at_probe) <= 1:
                return Exercise(
                    points, [int(sign > 0) for sign in y], probe, {"kernel": "linear", "C": math.inf}
                )
    return None


class _Cut(NamedTuple):
    axis: int
    threshold: Fraction
    left: list[int]
    right: list[int]


def _clear_best_cut(points: list[Spot], labels: list[int], rows: list[int], criterion: str) -> _Cut | None:
    """None unless one split is plainly better than all the others."""

    def cost(cut: _Cut) -> Fraction:
        """n × the children's Gini, or 2 to the power of n × their entropy, which is a fraction too."""
        sides = [(len(side), sum(labels[row] for row in side)) for side in (cut.left, cut.right)]
        if criterion == "gini":
            return sum((Fraction(2 * k * (n - k), n) for n, k in sides), Fraction())
        return math.prod((Fraction(n**n, k**k * (n - k) ** (n - k)) for n, k in sides), start=Fraction(1))

    cuts = [
        _Cut(
            axis,
            Fraction(low + high, 2),
            [row for row in rows if points[row][axis] <= low],
            [row for row in rows if points[row][axis] > low],
        )
        for axis in (0, 1)
        for low, high in pairwise(sorted({points[row][axis] for row in rows}))
    ]
    best, *others = sorted(cuts, key=cost)
    return None if others and cost(others[0]) <= cost(best) * Fraction(11, 10) else best


def _tree(dice: Dice) -> Exercise | None:
    (probe, *points), labels, criterion = dice.spots(9), dice.labels(8), dice.choice(("gini", "entropy"))
    nodes, splits = [list(range(8))], 0
    for rows in nodes:  # grows as it goes
        if len({labels[row] for row in rows}) > 1:
            cut = _clear_best_cut(points, labels, rows, criterion)
            if cut is None or probe[cut.axis] == cut.threshold:
                return None
            nodes += [cut.left, cut.right]
            splits += 1
    return Exercise(points, labels, probe, {"criterion": criterion}) if splits == 2 else None


def _forest(dice: Dice) -> Exercise | None:
    (probe, *points), labels = dice.spots(7), dice.labels(6)
    params = {"n_estimators": 3, "max_depth": 1, "max_features": 2, "random_state": dice.choice(range(100))}
    forest = RandomForest(3, max_depth=1, random_state=params["random_state"]).fit(points, labels)
    samples = [[row for row, n in enumerate(forest.bootstrap_counts(t)) for _ in range(n)] for t in range(3)]
    votes = set()
    for rows in samples:
        if len({labels[row] for row in rows}) == 1:
            return None
        cut = _clear_best_cut(points, labels, rows, "gini")
        if cut is None or probe[cut.axis] == cut.threshold:
            return None
        left, right = (2 * sum(labels[row] for row in side) - len(side) for side in (cut.left, cut.right))
        if left * right >= 0:  # a tied leaf, or two leaves of one class
            return None
        votes.add((left if probe[cut.axis] < cut.threshold else right) > 0)
    return Exercise(points, labels, probe, params, samples) if len(votes) == 2 else None


def _knn(dice: Dice) -> Exercise | None:
    (probe, *points), labels = dice.spots(9), dice.labels(8)
    k, (metric, p) = dice.choice((3, 3, 5)), dice.choice((("euclidean", 2), ("manhattan", 1)))
    lengths = [abs(x1 - probe[0]) ** p + abs(x2 - probe[1]) ** p for x1, x2 in points]
    order = sorted(range(len(points)), key=lengths.__getitem__)
    untied = len({lengths[row] for row in order[: k + 1]}) == k + 1
    if untied and len({labels[row] for row in order[:k]}) == 2 and 3 <= min(probe) <= max(probe) <= 7:
        return Exercise(points, labels, probe, {"n_neighbors": k, "metric": metric})
    return None


DRAWS: dict[str, Callable[[Dice], Exercise | None]] = {
    "svm": _svm,
    "tree": _tree,
    "forest": _forest,
    "knn": _knn,
}


def exercise(model: str, seed: int) -> Exercise:
    dice = Dice(f"{model}-{seed}")
    while (found := DRAWS[model](dice)) is None:
        pass
    return found
