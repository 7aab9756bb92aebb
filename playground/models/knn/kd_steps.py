"""The KD-tree with a point in each node: built, and then searched with a shrinking ball."""

from copy import copy
from typing import Any, Self

import numpy as np

from algorithms.textbook import kd_tree
from playground.core.geometry import Box
from playground.core.marks import Boxes, Lines, Mark
from playground.core.messages import plural_template, tr
from playground.core.text import Block, Ink, Span, number, spans
from playground.core.view import ViewContext
from playground.explain.cuts import Cuts
from playground.explain.steps.recording import Moment, Program, Stop
from playground.explain.steps.sample import Sample
from playground.explain.steps.walkthrough import StepContent, Walkthrough, vector
from playground.explain.tree_diagram import Route, dot_diagram
from playground.models.knn.layers import ball, links, rings

_SEARCH = "x node best radius"


class KdTreeSteps(Walkthrough):
    program = Program(
        kd_tree,
        Stop("cut", "build", "axis =", "median =", "rows depth axis median"),
        Stop("descend", "search", "offset =", "far_side =", f"{_SEARCH} offset near_side"),
        Stop("measure", "search", "distance =", "radius =", f"{_SEARCH} distance"),
        Stop(
            "check", "search", "ball_crosses_cut =", "if ball", f"{_SEARCH} offset ball_crosses_cut",
            lambda v: v["far_side"] is not None,
        ),
        Stop("done", "nearest", "return best", "", "x best radius"),
    )  # fmt: skip

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        self.moments = self.building = self.program.record(self._build)
        self.routes = {moment["median"]: moment.path[1:] for moment in self.building}
        points = sample.points
        self.cuts = Cuts({m.path[1:]: (m["axis"], points[m["median"], m["axis"]]) for m in self.building})
        self.labels = {
            route: f"({sample.written(0, points[row, 0])}, {sample.written(1, points[row, 1])})"
            for row, route in self.routes.items()
        }

    def _build(self) -> None:
        self.model = kd_tree.KDTree(self.sample.X)

    def asked_at(self, context: ViewContext[Any]) -> Self:
        asked, x, fast = copy(self), context.fit.to_model(context.spot)[0], context.fit.model
        k = min(fast.k_, len(self.sample.rows))
        asked.moments = [*self.building, *self.program.record(lambda: self.model.nearest(x, k, fast.p_))]
        return asked

    def shortcut(self, index: int) -> tuple[str, int] | None:
        return (tr("Skip to the search"), len(self.building)) if index < len(self.building) else None

    def remarks(self) -> list[Block]:
        remark = tr(
            "This is the book's KD-tree, with a point in each node. The search finds the model's k nearest "
            "points under its metric: set k = 1 for the nearest alone."
        )
        return [(remark,)]

    def step_content(self, index: int, box: Box) -> StepContent:
        return self._building(index, box) if index < len(self.building) else self._searching(index, box)

    def _building(self, index: int, box: Box) -> StepContent:
        moment, sample = self.moments[index], self.sample
        route, median, n = moment.path[1:], moment["median"], len(moment["rows"])
        built = [earlier.path[1:] for earlier in self.building[: index + 1]]
        template = plural_template(
            "Only **point {point}, {at}**, is in this cell. It becomes a leaf, which cuts {axis}.",
            "Sort this cell's {n} points by {axis}. The median, **point {point}, {at}**, "
            "becomes the node and cuts the cell.",
            n,
        )
        axis = sample.axis_name(moment["axis"])
        return StepContent(
            spans(template, n=n, axis=axis, point=sample.number(median), at=self.labels[route]),
            {"depth": str(moment["depth"]), "axis": str(moment["axis"]), "median": sample.name(median)},
            self._walls(built, route, box),
            sample.pointing_at([median]),
            sample.marks(np.bincount(moment["rows"], minlength=len(sample.rows))),
            dot_diagram(self.cuts.at, dict.fromkeys(built, "text"), route, self.labels),
        )

    def _searching(self, index: int, box: Box) -> StepContent:
        moment, sample, past = self.moments[index], self.sample, self.moments[len(self.building) : index + 1]
        node, best = moment.variables.get("node"), [row for _, row in moment["best"]]
        route = self.routes[node.row] if node else None
        measured = [earlier["node"].row for earlier in past if earlier.kind == "measure"]
        skipped = [
            self.cuts.cell((*self.routes[earlier["node"].row], int(earlier["offset"] < 0)), box)
            for earlier in past
            if earlier.kind == "check" and not earlier["ball_crosses_cut"]
        ]
        under: list[Mark] = [Boxes(np.array(skipped), "muted", 0.2, legend=tr("skipped"))] if skipped else []
        under += [
            *self._walls(list(self.cuts.at), route, box),
            *ball(sample.fit, moment["x"], moment["radius"]),
        ]
        spot, legend = sample.fit.scaler.inverse(moment["x"]), tr("best so far") if node else tr("neighbours")
        under += [
            Lines(links(spot, sample.points[best]), "own", 1.3, legend=legend),
            rings(sample.points[best]),
        ]
        if node and moment.kind == "measure":
            under.append(Lines(links(spot, sample.points[[node.row]]), "text", 1.2, dashed=True))
        inks: dict[Route, Ink] = dict.fromkeys(self.cuts.at, "faint")
        inks |= {self.routes[row]: "own" if row in best else "text" for row in measured}
        variables = {"x": vector(moment["x"])} | ({"node": sample.name(node.row)} if node else {})
        shown = (name for name in ("offset", "distance", "radius") if name in moment.variables)
        variables |= {name: number(moment[name], 4).replace("inf", "∞") for name in shown}
        return StepContent(
            self._sentence(moment, len(measured)),
            variables,
            under,
            sample.pointing_at([node.row] if node else best[:1]),
            chart=dot_diagram(self.cuts.at, inks, route, self.labels),
        )

    def _walls(self, built: list[Route], current: Route | None, box: Box) -> list[Mark]:
        marks: list[Mark] = [Lines(self.cuts.walls(built, box), "text", 1.1, opacity=0.6)]
        if current is not None:
            marks.append(Boxes(self.cuts.cell(current, box)[None], "own", 0.06))
            marks.append(Lines(self.cuts.walls([current], box), "own", 2.6, legend=tr("this node's cut")))
        return marks

    def _sentence(self, moment: Moment, n_measured: int) -> tuple[Span, ...]:
        sample, radius = self.sample, moment["radius"]
        if moment.kind == "done":
            distance, row = moment["best"][0]
            template = tr(
                "**The nearest is point {point}, {at}, at {distance}**. "
                "The search measured {measured} of {n}."
            )
            at = self.labels[self.routes[row]]
            return spans(
                template,
                point=sample.number(row),
                at=at,
                distance=number(distance, 4),
                measured=n_measured,
                n=len(sample.rows),
            )
        node = moment["node"]
        if moment.kind == "descend":
            if moment["near_side"] is None:
                template = tr("At {at}, the spot's side of the cut is empty: **the way down ends here**.")
            elif moment["offset"] < 0:
                template = tr("At {at}, the spot's {axis} is smaller: **go down to the left**.")
            else:
                template = tr("At {at}, the spot's {axis} is no smaller: **go down to the right**.")
        elif moment.kind == "measure":
            if node.row not in [row for _, row in moment["best"]]:
                template = tr(
                    "On the way back, {at} is {distance} away: **no better**, so the ball stays as it is."
                )
            elif np.isfinite(radius):
                template = tr(
                    "On the way back, {at} is {distance} away: **keep it**. "
                    "The ball's radius is now {radius}."
                )
            else:
                template = tr(
                    "On the way back, {at} is {distance} away: **keep it**. "
                    "There is no ball until k points are kept."
                )
        elif not moment["ball_crosses_cut"]:
            template = tr("The cut at {at} is {gap} away, beyond the ball's {radius}: **skip the far side**.")
        elif np.isfinite(radius):
            template = tr(
                "The cut at {at} is {gap} away, within the ball's {radius}: **search the far side too**."
            )
        else:
            template = tr("Fewer than k points are kept, so **search the far side** of {at} too.")
        return spans(
            template,
            at=self.labels[self.routes[node.row]],
            axis=sample.axis_name(node.axis),
            distance=number(moment.variables.get("distance", 0), 4),
            gap=number(abs(moment.variables.get("offset", 0)), 4),
            radius=number(radius, 4),
        )
