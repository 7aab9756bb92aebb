"""The decision tree step by step: the candidate splits, the best one, and the recursion."""

import numpy as np

from algorithms.arrays import Ints
from algorithms.textbook import decision_tree
from playground.core.geometry import Box
from playground.core.marks import Lines, Mark
from playground.core.messages import plural_template, tr
from playground.core.text import Block, Span, Table, number, spans
from playground.explain.cuts import across
from playground.explain.steps.recording import Moment, Program, Stop
from playground.explain.steps.sample import Sample
from playground.explain.steps.walkthrough import StepContent, Walkthrough, vector
from playground.explain.tree_diagram import Route
from playground.models.tree.growth import Growth, why_a_leaf

SHADES = 5  # of the candidates' lines
LISTED = 5  # candidates in the table
TURNS = {"left": 0, "right": 1}


class TreeSteps(Walkthrough):
    program = Program(
        decision_tree,
        Stop("start", "grow", "majority =", "", "y depth", lambda v: v["depth"] == 0),
        Stop("leaf", "grow", "return majority", "", "y depth majority"),
        Stop("candidates", "grow", "candidates =", "", "y depth candidates", lambda v: v["candidates"]),
        Stop("split", "grow", "best_split =", "goes_left =", "y depth candidates best_split"),
        Stop("left", "grow", "left =", "", "y depth goes_left", on_entry=True),
        Stop("right", "grow", "right =", "", "y depth goes_left", on_entry=True),
        Stop("done", "grow", "return feature", "", "y depth", lambda v: v["depth"] == 0),
    )

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        self.model = decision_tree.DecisionTree(**sample.arguments)
        self.moments = self.program.record(lambda: self.model.fit(sample.X, sample.labels))
        self.growth = Growth(sample, self.model.root_, self.model.classes_, self.moments)

    def step_content(self, index: int, box: Box) -> StepContent:
        moment, growth, sample = self.moments[index], self.growth, self.sample
        route = moment.path[1:] + ((TURNS[moment.kind],) if moment.kind in TURNS else ())
        under, details = growth.marks(index, box), self._table(moment)
        variables = {"depth": str(moment["depth"]), "y": growth.class_counts(moment)}
        if moment.kind != "done":
            under.append(growth.cuts.lit(route, box, tr("this node")))
        if moment.kind == "candidates":
            under += self._candidate_marks(moment, box)
            variables["len(candidates)"] = str(len(moment["candidates"]))
        if moment.kind == "split":
            under.append(growth.new_cut(route, box))
            variables["best_split"] = vector(moment["best_split"])
        chart = growth.chart(index, None if moment.kind == "done" else route, tr("The tree so far"))
        points = sample.marks(self._members(route))
        pruned = tr("This code grows the whole tree. Pruning comes afterwards.")
        aside = pruned if sample.fit.params["ccp_alpha"] else ""
        return StepContent(
            self._sentence(moment), variables, under, points=points, chart=chart, details=details, aside=aside
        )

    def remarks(self) -> list[Block]:
        return [
            (
                tr(
                    "A split's gain is the node's impurity less that of its two sides, "
                    "weighted by their sizes."
                ),
            )
        ]

    def _members(self, route: Route) -> Ints:
        inside, node, X = np.ones(len(self.sample.rows), int), self.model.root_, self.sample.X
        for turn in route:
            inside *= (X[:, node[0]] > node[1]) == turn
            node = node[2 + turn]
        return inside

    def _candidate_marks(self, moment: Moment, box: Box) -> list[Mark]:
        cell = self.growth.cuts.cell(moment.path[1:], box)
        lines = np.array([across(cell, f, self.sample.position(f, t)) for f, t in moment["candidates"]])
        gains = np.array([gains[0] for gains in moment["candidates"].values()]).clip(0)
        shades = np.ceil(SHADES * (gains / (gains.max() or 1)) ** 3).clip(1)
        legend = tr("candidates: darker gains more")
        return [
            Lines(
                lines[shades == shade],
                "own",
                1.0,
                opacity=0.1 + 0.7 * ((shade - 1) / (SHADES - 1)) ** 2,
                legend=legend,
            )
            for shade in np.unique(shades)[::-1]
        ]

    def _table(self, moment: Moment) -> list[Block]:
        candidates = moment.variables.get("candidates", {})
        best = sorted(candidates, key=candidates.get, reverse=True)[:LISTED]
        rows = [
            (self.growth.test(f, self.sample.position(f, t)), number(candidates[f, t][0], 4)) for f, t in best
        ]
        return [Table((tr("Best candidates"), tr("Gain")), rows)] if rows else []

    def _sentence(self, moment: Moment) -> tuple[Span, ...]:
        growth = self.growth
        if moment.kind == "start":
            n = len(moment["y"])
            template = plural_template(
                "The tree starts as **one node**, which holds the {n} training point.",
                "The tree starts as **one node**, which holds all {n} training points.",
                n,
            )
            return spans(template, n=n)
        if moment.kind == "leaf":
            return why_a_leaf(self.sample, growth.class_ids, moment)
        if moment.kind == "done":
            return spans(
                tr("Every branch ends in a leaf: **the tree is grown**, with {n} leaves."),
                n=len(growth.leaves),
            )
        if moment.kind == "candidates":
            n = len(moment["candidates"])
            template = plural_template(
                "Try a cut midway between neighbouring values of each feature: **{n} candidate**.",
                "Try a cut midway between neighbouring values of each feature: **{n} candidates**, "
                "each with its gain.",
                n,
            )
            return spans(template, n=n)
        test = growth.test(*growth.cuts.at[moment.path[1:]])
        if moment.kind == "split":
            gain = number(moment["candidates"][moment["best_split"]][0])
            return spans(
                tr("**{test} wins**: no candidate gains more than its {gain}."), test=test, gain=gain
            )
        n = int((moment["goes_left"] == (moment.kind == "left")).sum())
        if moment.kind == "left":
            template = plural_template(
                "Now **do the same on the left branch**, with the {n} point for which {test}.",
                "Now **do the same on the left branch**, with the {n} points for which {test}.",
                n,
            )
        else:
            template = plural_template(
                "The left branch of {test} is finished. **Go back and grow the right**, "
                "with the other point.",
                "The left branch of {test} is finished. **Go back and grow the right**, "
                "with the other {n} points.",
                n,
            )
        return spans(template, n=n, test=test)
