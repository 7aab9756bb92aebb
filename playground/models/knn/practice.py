"""KNN's practice problem. Any change to `_draw` changes the problems that teachers have shared."""

import math

from playground.core.messages import tr
from playground.explain.questions import NumberQuestion, PointsQuestion
from playground.explain.worked.problems import Dice, Exercise, Practice, Task
from playground.models.knn.slips import distance_slips, neighbour_slips


def _draw(dice: Dice) -> Exercise | None:
    (probe, *points), labels = dice.spots(9), dice.labels(8)
    k, (metric, p) = dice.choice((3, 3, 5)), dice.choice((("euclidean", 2), ("manhattan", 1)))
    lengths = [abs(x1 - probe[0]) ** p + abs(x2 - probe[1]) ** p for x1, x2 in points]
    order = sorted(range(len(points)), key=lengths.__getitem__)
    untied = len({lengths[row] for row in order[: k + 1]}) == k + 1
    if untied and len({labels[row] for row in order[:k]}) == 2 and 3 <= min(probe) <= max(probe) <= 7:
        return Exercise(points, labels, probe, {"n_neighbors": k, "metric": metric})
    return None


def _distance_task(problem: Exercise, setting: str) -> Task:
    """About a point that lies diagonally from the probe, where the metrics differ most."""
    (x, y), metric = problem.probe, problem.params["metric"]
    x1, x2 = point = max(problem.points, key=lambda p: (min(abs(p[0] - x), abs(p[1] - y)), -p[0] * p[1]))
    a, b = abs(x1 - x), abs(x2 - y)
    if metric == "euclidean":
        distance = math.hypot(a, b)
        working = f"√(({x1} − {x})² + ({x2} − {y})²) = √{a * a + b * b} ≈ {distance:.2f}"
    else:
        distance, working = a + b, f"|{x1} − {x}| + |{x2} − {y}| = {a} + {b} = {a + b}"
    return Task(
        tr("A distance"),
        setting,
        tr(
            "How far is point {number} at ({x1}, {x2}) from the probe at ({x}, {y})?",
            number=problem.points.index(point) + 1, x1=x1, x2=x2, x=x, y=y,
        ),
        NumberQuestion(f"{distance:.12g}", 0.01),
        f"$d$ = {working}",
        probe=True,
        hint=tr("Start from the gap to the probe along each axis."),
        slips=distance_slips(point, problem.probe, metric),
    )  # fmt: skip


def _tasks(problem: Exercise) -> list[Task]:
    (x, y), metric, k = problem.probe, problem.params["metric"], problem.params["n_neighbors"]
    if metric == "euclidean":
        setting = tr("KNN uses $k$ = {n_neighbors} and the **Euclidean** distance.")
    else:
        setting = tr("KNN uses $k$ = {n_neighbors} and the **Manhattan** distance.")
    return [
        _distance_task(problem, setting),
        Task(
            tr("The neighbours"),
            setting,
            tr("Which points are the neighbours of the probe at ({x}, {y})?", x=x, y=y),
            PointsQuestion("neighbours"),
            tr("The outline joins the places that are just as far away as the last neighbour."),
            revealed=("links",),
            probe=True,
            hint=tr("Work out every point's distance, and take the {k} smallest, whatever their class.", k=k),
            slips=neighbour_slips(problem.points, problem.probe, metric, k),
            parts=(0,),
        ),
        Task.classify(
            problem, setting, tr("The majority of its neighbours wins."), given=("links",), parts=(1,)
        ),
    ]


PRACTICE = Practice(_draw, _tasks, ("links",))
