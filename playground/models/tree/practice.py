"""The tree's practice problem. Any change to `_draw` changes the problems that teachers have shared."""

import math
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from playground.core.messages import tr
from playground.explain.questions import NumberQuestion, SplitQuestion
from playground.explain.worked.problems import Dice, Exercise, Practice, Spot, Task


class _Cut(NamedTuple):
    axis: int
    threshold: Fraction
    left: list[int]
    right: list[int]


def clear_best_cut(points: list[Spot], labels: list[int], rows: list[int], criterion: str) -> _Cut | None:
    """The best split, or None unless it is clearly better than all the others."""

    def cost(cut: _Cut) -> Fraction:
        """An exact measure to rank cuts by: n × the children's Gini, or 2 to the power n × their entropy."""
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


def _draw(dice: Dice) -> Exercise | None:
    (probe, *points), labels, criterion = dice.spots(9), dice.labels(8), dice.choice(("gini", "entropy"))
    nodes, splits = [list(range(8))], 0
    for rows in nodes:  # the list grows as it is read: breadth-first
        if len({labels[row] for row in rows}) > 1:
            cut = clear_best_cut(points, labels, rows, criterion)
            if cut is None or probe[cut.axis] == cut.threshold:
                return None
            nodes += [cut.left, cut.right]
            splits += 1
    return Exercise(points, labels, probe, {"criterion": criterion}) if splits == 2 else None


def _tasks(problem: Exercise) -> list[Task]:
    if problem.params["criterion"] == "gini":
        setting = tr("A decision tree is grown on these points, with **Gini's index** as its impurity.")
    else:
        setting = tr("A decision tree is grown on these points, with **entropy** (base 2) as its impurity.")
    return [
        Task(
            tr("The root"),
            setting,
            tr("What is the root's impurity? Give three decimal places."),
            NumberQuestion("root_impurity", 0.002),
            tr("The root holds all the points, and its impurity is {root_impurity}."),
            params={"max_depth": 1},
        ),
        Task(
            tr("The first split"),
            setting,
            tr("Where is its first split?"),
            SplitQuestion(0.0),
            tr("The tree tries a cut halfway across every gap, on both axes, and takes the largest gain."),
            revealed=("splits",),
            params={"max_depth": 1},
        ),
        Task.classify(
            problem,
            tr("The tree goes on splitting until every leaf is pure."),
            tr("The probe takes the class of the leaf that it falls in."),
            revealed=("splits",),
        ),
    ]


PRACTICE = Practice(_draw, _tasks, ("splits",))
