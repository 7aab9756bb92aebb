"""The SVM's practice problem. Any change to `_draw` changes the problems that teachers have shared."""

import math
from fractions import Fraction
from itertools import combinations

from playground.core.messages import tr
from playground.explain.questions import NumberQuestion, PointsQuestion
from playground.explain.worked.numerals import dot, solve
from playground.explain.worked.problems import Dice, Exercise, Practice, Task
from playground.models.svm.slips import SLIPS

EASY_DENOMINATOR = 25


def _draw(dice: Dice) -> Exercise | None:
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


def _tasks(problem: Exercise) -> list[Task]:
    return [
        Task(
            tr("The support vectors"),
            tr("A linear SVM with a hard margin is trained on these points. Class B is +1 and A is −1."),
            tr("Which points are the support vectors?"),
            PointsQuestion("support_vectors"),
            tr("These {support_vectors} touch the widest street that separates the classes."),
            revealed=("support", "margins"),
            hint=tr(
                "Start from the closest two points of different classes, and draw the widest street "
                "between them. If another point lies inside it, the street must turn."
            ),
            parts=(1,),
        ),
        Task(
            tr("The bias"),
            tr(r"Each support vector has $y (w \cdot x + b) = 1$, with $y$ = +1 for B and −1 for A."),
            tr(r"The boundary is $w \cdot x + b = 0$. What is $b$?"),
            NumberQuestion("b", 0.01),
            tr("$w$ = {w} and $b$ = {b}."),
            given=("support",),
            revealed=("margins",),
            hint=tr(
                "Write one equation for each support vector. "
                "With only two, $w$ is along the line that joins them."
            ),
            parts=(2, 3),
        ),
        Task(
            tr("The margin"),
            tr("The SVM has $w$ = {w} and $b$ = {b}. Class B is +1."),
            tr("How wide is the margin, from one side to the other? Give two decimal places."),
            NumberQuestion("margin", 0.01),
            tr("The margin is {margin} wide."),
            given=("support",),
            revealed=("margins",),
            hint=tr(r"The length of $w$ is $\sqrt{w_1^2 + w_2^2}$."),
            parts=(4,),
        ),
        Task.classify(
            problem,
            tr("The SVM has $w$ = {w} and $b$ = {b}. Class B is +1."),
            tr(r"The sign of $w \cdot x + b$ decides: B where it is positive, and A where it is negative."),
            given=("support",),
            revealed=("margins",),
        ),
    ]


PRACTICE = Practice(_draw, _tasks, ("margins", "support"), SLIPS)
