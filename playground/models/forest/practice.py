"""The forest's practice problem. Any change to `_draw` changes the problems that teachers have shared."""

from algorithms.trees import RandomForest
from playground.core.messages import tr
from playground.explain.worked.numerals import series
from playground.explain.worked.problems import Dice, Exercise, Practice, Task
from playground.models.tree.practice import clear_best_cut


def _draw(dice: Dice) -> Exercise | None:
    (probe, *points), labels = dice.spots(7), dice.labels(6)
    params = {"n_estimators": 3, "max_depth": 1, "max_features": 2, "random_state": dice.choice(range(100))}
    forest = RandomForest(3, max_depth=1, random_state=params["random_state"]).fit(points, labels)
    samples = [[row for row, n in enumerate(forest.bootstrap_counts(t)) for _ in range(n)] for t in range(3)]
    votes = set()
    for rows in samples:
        if len({labels[row] for row in rows}) == 1:
            return None
        cut = clear_best_cut(points, labels, rows, "gini")
        if cut is None or probe[cut.axis] == cut.threshold:
            return None
        left, right = (2 * sum(labels[row] for row in side) - len(side) for side in (cut.left, cut.right))
        if left * right >= 0:  # a tied leaf, or two leaves of one class
            return None
        votes.add((left if probe[cut.axis] < cut.threshold else right) > 0)
    return Exercise(points, labels, probe, params, samples) if len(votes) == 2 else None


def _tasks(problem: Exercise) -> list[Task]:
    setting = tr(
        "A forest has three trees. Each makes one split, on either axis, by Gini's index. "
        "A point that is drawn twice counts twice."
    )
    samples = [
        tr("**Tree {number}** draws points {points}.", number=number, points=series(row + 1 for row in rows))
        for number, rows in enumerate(problem.samples, start=1)
    ]
    answer = tr("Each tree votes for the majority on the probe's side of its split, and two votes beat one.")
    return [
        Task.classify(
            problem, "\n".join([setting, *samples]), answer, revealed=("members",), parts=(0, 1, 2, 3)
        )
    ]


PRACTICE = Practice(_draw, _tasks)
