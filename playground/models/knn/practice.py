"""KNN's practice problem. Any change to `_draw` changes the problems that teachers have shared."""

from playground.core.messages import tr
from playground.explain.questions import PointsQuestion
from playground.explain.worked.problems import Dice, Exercise, Practice, Task


def _draw(dice: Dice) -> Exercise | None:
    (probe, *points), labels = dice.spots(9), dice.labels(8)
    k, (metric, p) = dice.choice((3, 3, 5)), dice.choice((("euclidean", 2), ("manhattan", 1)))
    lengths = [abs(x1 - probe[0]) ** p + abs(x2 - probe[1]) ** p for x1, x2 in points]
    order = sorted(range(len(points)), key=lengths.__getitem__)
    untied = len({lengths[row] for row in order[: k + 1]}) == k + 1
    if untied and len({labels[row] for row in order[:k]}) == 2 and 3 <= min(probe) <= max(probe) <= 7:
        return Exercise(points, labels, probe, {"n_neighbors": k, "metric": metric})
    return None


def _tasks(problem: Exercise) -> list[Task]:
    x, y = problem.probe
    if problem.params["metric"] == "euclidean":
        setting = tr("KNN uses $k$ = {n_neighbors} and the **Euclidean** distance.")
    else:
        setting = tr("KNN uses $k$ = {n_neighbors} and the **Manhattan** distance.")
    return [
        Task(
            tr("The neighbours"),
            setting,
            tr("Which points are the neighbours of the probe at ({x}, {y})?", x=x, y=y),
            PointsQuestion("neighbours"),
            tr("The outline joins the places that are just as far away as the last neighbour."),
            revealed=("links",),
            probe=True,
        ),
        Task.classify(problem, setting, tr("The majority of its neighbours wins."), given=("links",)),
    ]


PRACTICE = Practice(_draw, _tasks, ("links",))
