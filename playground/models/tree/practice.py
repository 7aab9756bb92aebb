"""The tree's practice problem. Any change to `_draw` changes the problems that teachers have shared."""

import math
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from playground.core.messages import tr
from playground.explain.questions import Division, NumberQuestion, SplitQuestion
from playground.explain.worked.example import SYMBOLS
from playground.explain.worked.numerals import decimal, factor, fixed, fraction
from playground.explain.worked.problems import Dice, Exercise, Practice, Spot, Task
from playground.models.tree.practice_words import ON_WORDS
from playground.models.tree.slips import SLIPS, gain, gain_slips, split_slips
from playground.models.tree.worked_splits import Counts, impurity, impurity_terms, ratio


class _Cut(NamedTuple):
    axis: int
    threshold: Fraction
    left: list[int]
    right: list[int]


def _ranked_cuts(
    points: list[Spot], labels: list[int], rows: list[int], criterion: str
) -> list[tuple[Fraction, _Cut]]:
    """Every cut with its cost, the best first."""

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
    return sorted((cost(cut), cut) for cut in cuts)


def clear_best_cut(points: list[Spot], labels: list[int], rows: list[int], criterion: str) -> _Cut | None:
    """The best split, or None unless it is clearly better than all the others."""
    (cost, best), *others = _ranked_cuts(points, labels, rows, criterion)
    return None if others and others[0][0] <= cost * Fraction(11, 10) else best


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


def _counts(problem: Exercise, *sides: list[int]) -> list[Counts]:
    return [tuple(sum(problem.labels[row] == label for row in side) for label in (0, 1)) for side in sides]


def _written(counts: Counts, criterion: str) -> str:
    value = impurity(counts, criterion)
    return fraction(Fraction(value)) if criterion == "gini" or value == int(value) else fixed(value, 5)


def _impurity_line(counts: Counts, criterion: str) -> str:
    return f"{impurity_terms(counts, criterion)} = {_written(counts, criterion)}"


def _gain_task(problem: Exercise, setting: str, cut: _Cut) -> Task:
    criterion, test = problem.params["criterion"], f"{SYMBOLS[cut.axis]} ≤ {decimal(cut.threshold)}"
    root, *sides = _counts(problem, cut.left + cut.right, cut.left, cut.right)
    value = gain(sides, criterion)
    weighted = (f"{sum(side)}/{sum(root)} × {factor(_written(side, criterion))}" for side in sides)
    working = tr(
        "The left side has A:B = {left}, so $I_L$ = {left_impurity}.\n"
        "The right side has {right}, so $I_R$ = {right_impurity}.\nThe gain is {gain}.",
        left=ratio(sides[0]), left_impurity=_impurity_line(sides[0], criterion),
        right=ratio(sides[1]), right_impurity=_impurity_line(sides[1], criterion),
        gain=" − ".join([_written(root, criterion), *weighted]) + f" ≈ {fixed(value, 3)}",
    )  # fmt: skip
    return Task(
        tr("A gain"),
        setting,
        tr("What would the split {test} gain at the root? Give three decimal places.", test=test),
        NumberQuestion(f"{value:.12f}", 0.001),
        working,
        params={"max_depth": 1},
        hint=tr("Count each class on each side, and find the two sides' impurities first."),
        slips=gain_slips(sides, criterion),
    )


def _tasks(problem: Exercise) -> list[Task]:
    criterion, rows = problem.params["criterion"], list(range(len(problem.points)))
    cuts = [cut for _, cut in _ranked_cuts(problem.points, problem.labels, rows, criterion)]
    candidates = {Division(cut.axis, len(cut.left)): _counts(problem, cut.left, cut.right) for cut in cuts}
    # Not the best, which comes next. The weights matter only where the sides are unequal.
    lopsided = min(cuts[1:], key=lambda cut: len(cut.left) == len(cut.right))
    (root,) = _counts(problem, rows)
    if criterion == "gini":
        setting = tr("A decision tree is grown on these points, with **Gini's index** as its impurity.")
    else:
        setting = tr("A decision tree is grown on these points, with **entropy** (base 2) as its impurity.")
    return [
        Task(
            tr("The root's impurity"),
            setting,
            tr("What is the root's impurity? Give three decimal places."),
            NumberQuestion("root_impurity", 0.002),
            tr(
                "The root holds all the points, with A:B = {counts}, so $I$ = {impurity}.",
                counts=ratio(root),
                impurity=_impurity_line(root, criterion),
            ),
            params={"max_depth": 1},
            hint=tr("Start from each class's share of all the points."),
        ),
        _gain_task(problem, setting, lopsided),
        Task(
            tr("The first split"),
            setting,
            tr("Where is the tree's first split?"),
            SplitQuestion(0.0),
            tr("The tree tries a cut halfway across every gap, on both axes, and takes the largest gain."),
            revealed=("splits",),
            params={"max_depth": 1},
            hint=tr("Try both axes, and compare the gains of the cuts that leave the purest sides."),
            slips=split_slips(candidates, criterion),
            parts=(0,),
        ),
        Task.classify(
            problem,
            tr("The tree goes on splitting until every leaf is pure."),
            tr("The probe takes the class of the leaf that it falls in."),
            revealed=("splits",),
            parts=(1, -1),
        ),
    ]


PRACTICE = Practice(_draw, _tasks, ("splits",), SLIPS, others={"words": ON_WORDS})
