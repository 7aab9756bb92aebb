"""The forest: each tree's bootstrap draw, each node's feature draw, and the vote."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Self

import numpy as np

from algorithms.textbook import decision_tree, random_forest
from playground.core.content import Chart
from playground.core.contours import square_boundary
from playground.core.geometry import Box, Grid
from playground.core.marks import Lines, Mark, Regions
from playground.core.messages import plural_template, tr
from playground.core.text import Block, Span, Styled, spans
from playground.core.view import ViewContext
from playground.explain.steps.recording import Moment, Program, Stop
from playground.explain.steps.sample import MOST_POINTS, Sample
from playground.explain.steps.walkthrough import StepContent, Walkthrough, vector
from playground.explain.tree_diagram import Route
from playground.explain.votes import Tally, confidence_of
from playground.models.tree.growth import Growth, why_a_leaf

MOST_TREES = 5
MOST_DRAWS = 2 * MOST_POINTS
VOTE_CELLS = 500


class ForestSteps(Walkthrough):
    program = Program(
        random_forest,
        Stop("bootstrap", "fit", "bootstrap_sample =", "", "bootstrap_sample"),
        Stop("features", "candidates", "feature_draw =", "", "feature_draw"),
        Stop("leaf", "grow", "return majority", "", "rows y depth majority", module=decision_tree),
        Stop("split", "grow", "best_split =", "goes_left =", "rows y depth best_split", module=decision_tree),
        Stop("vote", "vote", "leaf =", "votes[leaf] +=", "x leaf votes"),
        Stop("done", "vote", "return", "", "x votes"),
    )

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        params = {**sample.arguments, "n_estimators": min(sample.fit.params["n_estimators"], MOST_TREES)}
        if isinstance(params["max_samples"], int):
            params["max_samples"] = min(params["max_samples"], MOST_DRAWS)
        self.model = model = random_forest.RandomForest(**params)
        self.moments = self.growing = _with_draws_at_nodes(
            self.program.record(lambda: model.fit(sample.X, sample.labels))
        )
        self.trees = [
            Growth(sample, tree.root_, model.classes_, self.growing, n) for n, tree in enumerate(model.trees_)
        ]
        self._starts = [index for index, moment in enumerate(self.growing) if moment.kind == "bootstrap"]

    def asked_at(self, context: ViewContext) -> Self:
        asked, x = copy(self), context.fit.to_model(context.spot)[0]
        asked.moments = [*self.growing, *self.program.record(lambda: self.model.vote(x))]
        return asked

    def shortcut(self, index: int) -> tuple[str, int] | None:
        later = [start for start in self._starts if start > index]
        if later:
            return tr("Skip to the next tree"), later[0]
        return (tr("Skip to the vote"), len(self.growing)) if index < len(self.growing) else None

    def remarks(self) -> list[Block]:
        template = tr(
            "The textbook forest makes its own random draws, "
            "at most {draws} for each of at most {trees} trees. "
            "So it is not the forest that the other views and the scores describe."
        )
        return [spans(template, draws=MOST_DRAWS, trees=MOST_TREES)]

    def step_content(self, index: int, box: Box) -> StepContent:
        return self._growing(index, box) if index < len(self.growing) else self._voting(index, box)

    def _growing(self, index: int, box: Box) -> StepContent:
        moment, sample = self.moments[index], self.sample
        tree = sum(start <= index for start in self._starts)
        growth, route = self.trees[tree - 1], moment.path[1:]
        under, chart = growth.marks(index, box), self._chart(tree - 1, index, route)
        rows = moment["bootstrap_sample" if moment.kind == "bootstrap" else "rows"]
        counts = np.bincount(rows, minlength=len(sample.rows))
        if moment.kind == "bootstrap":
            template = plural_template(
                "Tree {tree} **draws {n} point at random**. The faint ones are left out.",
                "Tree {tree} **draws {n} times, with replacement**. Larger points came up more than once, "
                "and faint ones never ({missed} of {total}).",
                len(rows),
            )
            sentence = spans(
                template, tree=tree, n=len(rows), missed=int((counts == 0).sum()), total=len(counts)
            )
            first = ", ".join([*(str(sample.number(row)) for row in rows[:4]), *["…"] * (len(rows) > 4)])
            variables = {"n_draws": str(len(rows)), "bootstrap_sample": tr("points {numbers}", numbers=first)}
        else:
            sentence = self._node_sentence(moment, growth)
            variables = {"depth": str(moment["depth"]), "y": growth.class_counts(moment)}
            under.append(growth.cuts.lit(route, box, tr("this node")))
        if moment.kind == "features":
            variables["feature_draw"] = vector(moment["feature_draw"])
        if moment.kind == "split":
            variables["best_split"] = vector(moment["best_split"])
            under.append(growth.new_cut(route, box))
        return StepContent(sentence, variables, under, points=sample.marks(counts), chart=chart)

    def _node_sentence(self, moment: Moment, growth: Growth) -> tuple[Span, ...]:
        if moment.kind == "leaf":
            return why_a_leaf(self.sample, growth.class_ids, moment)
        if moment.kind == "features":
            first, second = (self.sample.axis_name(feature) for feature in moment["feature_draw"])
            template = (
                tr(
                    "This node **draws the feature {first}**, "
                    "so it looks for a cut there and not in {second}."
                )
                if self.model.max_features == 1
                else tr("This node **draws both features**, {first} and then {second}, so it may cut either.")
            )
            return spans(template, first=first, second=second)
        template = (
            tr("The drawn feature allows no cut, so the other is tried: **{test}** is its best.")
            if moment["best_split"][0] not in moment["feature_draw"][: self.model.max_features]
            else tr("Of the cuts that the draw allows, **{test}** leaves the least impurity.")
        )
        return spans(template, test=growth.test(*growth.cuts.at[moment.path[1:]]))

    def _voting(self, index: int, box: Box) -> StepContent:
        moment, class_ids, fit = self.moments[index], self.model.classes_, self.sample.fit
        tally = Tally(class_ids, moment["votes"])
        variables = {"x": vector(moment["x"]), "votes": tally.as_variable(fit)}
        if moment.kind == "done":
            template, votes = (
                tr("**The most votes win**: {name}, by {votes} of {trees}."),
                int(tally.votes.max()),
            )
            sentence = tally.verdict(tally.winner_name(fit), template, votes=votes, trees=len(self.trees))
            caveat = Styled(
                tr("This small forest made its own draws, so its boundary can differ from the model's."),
                "muted",
            )
            return StepContent((*sentence, " ", caveat), variables, self._vote_marks(box))
        tree = index - len(self.growing)
        growth, route = self.trees[tree], self._leaf_of(tree, moment)
        template = tr("In tree {tree}, the spot falls in a leaf of {name}: **one vote** for that class.")
        return StepContent(
            spans(template, tree=tree + 1, name=self.class_name(class_ids[moment["leaf"]])),
            variables,
            [*growth.marks(index, box), growth.cuts.lit(route, box, tr("the spot's leaf"))],
            chart=self._chart(tree, index, route),
        )

    def _chart(self, tree: int, index: int, route: Route) -> Chart:
        return self.trees[tree].chart(
            index,
            route,
            tr("Tree {tree} of a {trees}-tree demonstration", tree=tree + 1, trees=len(self.trees)),
        )

    def _leaf_of(self, tree: int, moment: Moment) -> Route:
        node, turns = self.model.trees_[tree].root_, []
        while isinstance(node, tuple):
            turns.append(int(moment["x"][node[0]] > node[1]))
            node = node[2 + turns[-1]]
        return tuple(turns)

    def _vote_marks(self, box: Box) -> list[Mark]:
        """The vote in each rectangle that the trees' cuts leave."""
        cells = [
            (class_id, tree.cuts.cell(route, box))
            for tree in self.trees
            for route, class_id in tree.leaves.items()
        ]
        edges = np.array([cell for _, cell in cells])
        xs, ys, class_ids = np.unique(edges[:, :2]), np.unique(edges[:, 2:]), self.model.classes_
        votes = np.zeros((len(class_ids), len(ys) - 1, len(xs) - 1), np.int8)
        for class_id, cell in cells:
            votes[
                class_ids.searchsorted(class_id),
                slice(*ys.searchsorted(cell[2:])),
                slice(*xs.searchsorted(cell[:2])),
            ] += 1
        winners, grid = votes.argmax(axis=0), Grid(box, VOTE_CELLS, VOTE_CELLS)
        pixels = np.ix_(ys[1:-1].searchsorted(grid.ys), xs[1:-1].searchsorted(grid.xs))
        strength = confidence_of(votes.max(axis=0) / len(self.trees), len(class_ids))
        return [
            Regions(box, class_ids[winners][pixels], strength[pixels], smooth=False),
            Lines(square_boundary(winners, xs, ys), "text", 1.8),
        ]


def _with_draws_at_nodes(recorded: Sequence[Moment]) -> list[Moment]:
    """Joins each feature draw, recorded in a call of its own, to the split or leaf that follows it."""
    moments = list(recorded)
    for index, draw in enumerate(recorded):
        if draw.kind == "features":
            node = recorded[index + 1]
            variables = {**node.variables, **draw.variables}
            moments[index] = replace(draw, path=node.path, variables=variables)
            moments[index + 1] = replace(node, variables=variables)
    return moments
