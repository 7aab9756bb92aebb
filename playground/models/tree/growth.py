"""A textbook decision tree part-way through its growth, for the tree and for the forest."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.arrays import Ints
from playground.core.content import Chart
from playground.core.geometry import Box
from playground.core.marks import Boxes, Lines, Mark
from playground.core.messages import tr
from playground.core.text import Ink, Span, sentences, spans
from playground.explain.cuts import Cuts
from playground.explain.highlights import class_span
from playground.explain.steps.recording import Moment
from playground.explain.steps.sample import Sample
from playground.explain.tree_diagram import Route, dot_diagram
from playground.explain.votes import Tally
from playground.models.tree.wording import STEPS_ACROSS, tied, written_cut

LEAF_TINT = 0.55


class Growth:
    def __init__(
        self, sample: Sample, root: Any, class_ids: Ints, moments: Sequence[Moment], tree: int = 0
    ) -> None:
        self.sample, self.class_ids = sample, class_ids
        self.leaves: dict[Route, int] = {}  # each leaf's class id
        cuts: dict[Route, tuple[int, float]] = {}
        waiting: list[tuple[Route, Any]] = [((), root)]
        for route, node in waiting:
            if isinstance(node, tuple):
                cuts[route] = int(node[0]), sample.position(node[0], node[1])
                waiting += [((*route, 0), node[2]), ((*route, 1), node[3])]
            else:
                self.leaves[route] = int(class_ids[node])
        self.cuts = Cuts(cuts)
        self._settled_at = {
            moment.path[1:]: index
            for index, moment in enumerate(moments)
            if moment.kind in ("split", "leaf") and moment.path[0] == tree
        }

    def marks(self, index: int, box: Box) -> list[Mark]:
        """The leaves and cuts that exist at that step."""
        settled = [route for route, at in self._settled_at.items() if at <= index]
        marks: list[Mark] = []
        for class_id in self.class_ids.tolist():
            if cells := [
                self.cuts.cell(route, box) for route in settled if self.leaves.get(route) == class_id
            ]:
                marks.append(Boxes(np.array(cells), class_id, LEAF_TINT, tinted=True))
        return [
            *marks,
            Lines(self.cuts.walls([route for route in settled if route in self.cuts.at], box), "text", 1.2),
        ]

    def new_cut(self, route: Route, box: Box) -> Lines:
        return Lines(self.cuts.walls([route], box), "own", 3.0, legend=tr("best split"))

    def chart(self, index: int, current: Route | None, title: str) -> Chart:
        """The diagram of the tree at that step. Nodes that are not yet grown are faint."""
        inks: dict[Route, Ink] = {
            route: self.leaves.get(route, "text") if at <= index else "faint"
            for route, at in self._settled_at.items()
            if not route or self._settled_at[route[:-1]] <= index
        }
        return replace(dot_diagram(self._settled_at, inks, current, {}), title=title)

    def test(self, feature: int, position: float) -> str:
        values = self.sample.points[:, feature]
        limit = written_cut(position, np.ptp(values) / STEPS_ACROSS, values)
        return f"{self.sample.axis_name(feature)} ≤ {limit}"

    def class_counts(self, moment: Moment) -> str:
        return Tally.of(self.class_ids, moment["y"]).as_variable(self.sample.fit)


def why_a_leaf(sample: Sample, class_ids: Ints, moment: Moment) -> tuple[Span, ...]:
    y = moment["y"]
    if (y == moment["majority"]).all():
        template = tr("Every point here is {name}, so this node is **a leaf**.")
    elif moment["depth"] == sample.fit.params["max_depth"]:
        template = tr("The depth limit makes this node **a leaf**. It takes the commonest class, {name}.")
    else:
        template = tr(
            "No split is allowed here, so this node is **a leaf**. It takes the commonest class, {name}."
        )
    if tied(np.bincount(y)):
        template = sentences(template, tr("It is the first of the classes that tie."))
    return spans(template, name=class_span(sample.fit, class_ids[moment["majority"]]))
