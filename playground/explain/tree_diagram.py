"""The diagram of a whole tree, whose nodes may have any number of children."""

from collections.abc import Collection, Iterable, Mapping

import numpy as np

from playground.core.content import Chart
from playground.core.geometry import AxisLimits, Box, Point
from playground.core.marks import Label, Lines, Mark, Points
from playground.core.text import Ink, Styled

Route = tuple[int, ...]  # names a node by the branches taken from the root; of two, 0 is left and 1 is right
MOST_LABELLED = 7  # nodes; more labels would collide in a narrow panel
LEVEL_HEIGHT = 46.0  # pixels
TALLEST = 700.0


class TreeLayout:
    """Places each node at (column, −depth). Subtrees share no column, so branches never cross.

    A binary node has its own column, between its subtrees. Any other is centred above its children.
    """

    def __init__(self, routes: Collection[Route]) -> None:
        multiway = {route[:-1] for route in routes if route and route[-1] > 1}
        in_order = sorted(set(routes) - multiway, key=lambda route: (*route, 0.5))
        x = {route: float(column) for column, route in enumerate(in_order)}
        for parent in sorted(multiway, key=len, reverse=True):
            children = [x[route] for route in routes if route and route[:-1] == parent]
            x[parent] = (min(children) + max(children)) / 2
        self.places: dict[Route, Point] = {route: (x[route], -float(len(route))) for route in x}
        self.columns, self.depth = len(in_order), max(map(len, routes))

    def branches(self, routes: Iterable[Route], ink: Ink, width: float, opacity: float = 1.0) -> Lines:
        """A line down to each of these nodes from its parent."""
        ends = [(self.places[route[:-1]], self.places[route]) for route in routes if route]
        return Lines(np.reshape(ends, (-1, 2, 2)), ink, width, opacity=opacity)


def text_diagram(
    nodes: Mapping[Route, Styled], answers: Mapping[Route, str] | None = None, routes: Collection[Route] = ()
) -> Chart:
    """Each node as its text, as a book draws a small tree, with the `answers` on the branches.

    In a growing tree, each stands where it will once all of `routes` have grown.
    """
    layout = TreeLayout(routes or nodes)
    marks: list[Mark] = [layout.branches(nodes, "muted", 1.0)]
    for route, node in nodes.items():
        x, y = layout.places[route]
        if answers and route:
            at = x + 0.42 * (layout.places[route[:-1]][0] - x), y + 0.42
            marks.append(Label(at, answers[route], "muted", 10, backdrop=True))
        marks.append(Label((x, y), node.text, node.ink, bold=node.bold, backdrop=True))
    side = max(0.08 * layout.columns, (7 - layout.columns) / 2, 0.8)
    box = Box(-side, layout.columns - 1 + side, -layout.depth - 0.5, 0.5)
    height = min(LEVEL_HEIGHT * (1.5 if answers else 1) * box.height, TALLEST)
    return Chart(marks, AxisLimits(box, None), legend=False, least_height=height)


def dot_diagram(
    routes: Collection[Route], inks: Mapping[Route, Ink], current: Route | None, labels: Mapping[Route, str]
) -> Chart:
    """A growing tree: a dot for each node in `inks`, where it will stand once all of `routes` have grown."""
    layout, size = TreeLayout(routes), float(np.clip(330 / len(routes), 4, 9))
    places, labels = layout.places, labels if len(routes) <= MOST_LABELLED else {}
    marks: list[Mark] = [layout.branches(inks, "muted", 1.0, 0.7)]
    if current is not None:
        marks.append(layout.branches((current[: end + 1] for end in range(len(current))), "own", 2.0, 0.99))
    for ink in dict.fromkeys(inks.values()):
        marks.append(Points(np.array([places[route] for route in inks if inks[route] == ink]), ink, size))
    if current is not None:
        marks.append(Points(np.array([places[current]]), "own", size + 8, "ring", True, 2.0))
    parents = {route[:-1] for route in routes if route}
    for route in (route for route in inks if route in labels):
        anchor, offset = ((0.5, 0), (0, 9)) if route in parents else ((0.5, 1), (0, -9))
        marks.append(Label(places[route], labels[route], anchor=anchor, offset=offset, backdrop=True))
    depth, side = max(layout.depth, 1), 0.5 + 0.04 * layout.columns
    margin = depth * (0.45 if labels else 0.17)
    return Chart(marks, AxisLimits(Box(-side, layout.columns - 1 + side, -depth - margin, margin), None))
