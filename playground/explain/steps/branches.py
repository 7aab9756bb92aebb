"""A binary tree that is drawn as it grows: its cells on the plane, and its diagram."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from playground.core.content import Chart
from playground.core.geometry import AxisLimits, Box
from playground.core.marks import Boxes, Label, Lines, Mark, Points
from playground.core.text import Ink

Route = tuple[int, ...]  # the turns from the root: 0 is left and 1 is right
MOST_LABELLED = 7  # nodes; more labels would collide in a narrow panel


@dataclass(frozen=True, eq=False)
class Cuts:
    """Each inner node's feature and position, in the data's units."""

    at: Mapping[Route, tuple[int, float]]

    def cell(self, route: Route, box: Box) -> Floats:
        """Left, right, bottom and top, cut off a little beyond the box."""
        limits = np.array(box.scaled(1.2, 1.2))
        edges = limits.copy()
        for depth, turn in enumerate(route):
            feature, position = self.at[route[:depth]]
            edges[2 * feature + 1 - turn] = np.clip(position, *limits[2 * feature : 2 * feature + 2])
        return edges

    def walls(self, routes: Collection[Route], box: Box) -> Floats:
        return np.reshape([across(self.cell(route, box), *self.at[route]) for route in routes], (-1, 2, 2))

    def lit(self, route: Route, box: Box, legend: str) -> Boxes:
        return Boxes(self.cell(route, box)[None], "own", 0.08, "own", 1.6, legend=legend)


def across(cell: Floats, feature: int, position: float) -> Floats:
    """The segment that cuts a cell."""
    segment = cell.reshape(2, 2).T.copy()
    segment[:, feature] = position
    return segment


def diagram(
    routes: Collection[Route], inks: Mapping[Route, Ink], current: Route | None, labels: Mapping[Route, str]
) -> Chart:
    """The nodes in `inks`, each where it will stand once all of `routes` have grown."""
    in_order = sorted(routes, key=lambda route: (*route, 0.5))
    place = {route: ((rank + 0.5) / len(routes), -float(len(route))) for rank, route in enumerate(in_order)}
    depth, size = max(max(map(len, routes)), 1), float(np.clip(330 / len(routes), 4, 9))

    def edges(children: Collection[Route]) -> Floats:
        return np.reshape([(place[route], place[route[:-1]]) for route in children if route], (-1, 2, 2))

    marks: list[Mark] = [Lines(edges(inks), "muted", 1.0, opacity=0.7)]
    if current is not None:
        marks.append(
            Lines(edges([current[: end + 1] for end in range(len(current))]), "own", 2.0, opacity=0.99)
        )
    for ink in dict.fromkeys(inks.values()):
        marks.append(Points(np.array([place[route] for route in inks if inks[route] == ink]), ink, size))
    if current is not None:
        marks.append(Points(np.array([place[current]]), "own", size + 8, "ring", True, 2.0))
    if len(routes) <= MOST_LABELLED:
        parents = {route[:-1] for route in routes if route}
        for route in (route for route in inks if route in labels):
            side = 1 if route in parents else -1
            marks.append(
                Label(
                    place[route],
                    labels[route],
                    anchor=(0.5, (1 - side) / 2),
                    offset=(0, 9 * side),
                    backdrop=True,
                )
            )
    margin = depth * (0.45 if labels and len(routes) <= MOST_LABELLED else 0.17)
    return Chart(marks, AxisLimits(Box(-0.04, 1.04, -depth - margin, margin), None))
