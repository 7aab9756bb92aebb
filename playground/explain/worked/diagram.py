"""A small binary tree, drawn as a book draws one."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from playground.core.content import Chart
from playground.core.geometry import AxisLimits, Box
from playground.core.marks import Label, Lines, Mark
from playground.core.text import Ink

LEVEL = 46.0  # pixels
TALLEST = 700.0


@dataclass(frozen=True, eq=False)
class DiagramNode:
    text: str
    ink: Ink = "text"
    left: "DiagramNode | None" = None
    right: "DiagramNode | None" = None

    def in_order(self, depth: int = 0) -> Iterator[tuple["DiagramNode", int]]:
        if self.left:
            yield from self.left.in_order(depth + 1)
        yield self, depth
        if self.right:
            yield from self.right.in_order(depth + 1)


def tree_diagram(root: DiagramNode) -> Chart:
    """Each node has a column of its own, so that no branch crosses another."""
    places = {node: (float(x), float(-depth)) for x, (node, depth) in enumerate(root.in_order())}
    branches = [
        (at, places[child]) for node, at in places.items() for child in (node.left, node.right) if child
    ]
    marks: list[Mark] = [Lines(np.array(branches).reshape(-1, 2, 2), "muted", 1.0)]
    marks += [
        Label(at, node.text, node.ink, bold=node.ink != "text", backdrop=True) for node, at in places.items()
    ]
    lowest, side = min(y for _, y in places.values()), max(0.08 * len(places), (7 - len(places)) / 2, 0.8)
    box = Box(-side, len(places) - 1 + side, lowest - 0.5, 0.5)
    return Chart(marks, AxisLimits(box, None), legend=False, least_height=min(LEVEL * box.height, TALLEST))
