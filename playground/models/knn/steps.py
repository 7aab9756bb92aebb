"""KNN: measure, sort, and let the nearest vote."""

from copy import copy
from typing import Self

import numpy as np

from algorithms.arrays import Ints
from algorithms.textbook import knn
from playground.core.geometry import Box, Point
from playground.core.marks import Label, Lines, Mark
from playground.core.messages import plural_template, tr
from playground.core.text import Block, Span, Styled, Table, number, spans
from playground.core.view import ViewContext
from playground.explain.steps.recording import Moment, Program, Stop
from playground.explain.steps.sample import Sample
from playground.explain.steps.walkthrough import StepContent, Walkthrough, vector
from playground.explain.votes import Tally
from playground.models.knn.layers import ball, links, rings

LISTED = 8  # points, in the table
MOST_LABELLED = 24


class KnnSteps(Walkthrough):
    program = Program(
        knn,
        Stop("measure", "vote", "distances =", "", "x distances"),
        Stop("sort", "vote", "order =", "", "x distances order"),
        Stop("nearest", "vote", "nearest =", "weights =", "x distances order nearest"),
        Stop("vote", "vote", "votes[self", "", "x distances order nearest neighbor weight votes"),
        Stop("done", "vote", "return", "", "x distances order nearest votes"),
    )

    spot: Point

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        self.model = knn.KNN(**sample.fit.params).fit(sample.X, sample.labels)

    def asked_at(self, context: ViewContext) -> Self:
        asked, x = copy(self), context.fit.to_model(context.spot)[0]
        asked.spot = context.spot
        asked.moments = self.program.record(lambda: self.model.vote(x))
        return asked

    def step_content(self, index: int, box: Box) -> StepContent:
        moment, sample = self.moments[index], self.sample
        x, distances = moment["x"], moment["distances"]
        order = moment.variables.get("order", np.arange(len(distances)))
        variables, over = {"x": vector(x)}, []
        if "nearest" in moment.variables:
            nearest = moment["nearest"]
            voted = (
                nearest[: list(nearest).index(moment["neighbor"]) + 1] if moment.kind == "vote" else nearest
            )
            under = ball(sample.fit, x, distances[nearest[-1]])
            under.append(
                Lines(
                    links(self.spot, sample.points[voted]),
                    "own",
                    1.3,
                    legend=tr("neighbours"),
                )
            )
            under.append(rings(sample.points[nearest]))
        else:
            under, over = self._spokes(moment, order), self._labels(moment, order)
        if moment.kind == "vote":
            over = sample.pointing_at([moment["neighbor"]])
            variables |= {"neighbor": sample.name(moment["neighbor"]), "weight": number(moment["weight"])}
        if "votes" in moment.variables:
            variables["votes"] = Tally(self.model.classes_, moment["votes"]).as_variable(sample.fit)
        return StepContent(self._sentence(moment), variables, under, over, table=self._table(moment, order))

    def remarks(self) -> list[Block]:
        return [(tr("KNN has no training: all its work is done when it is asked about a spot."),)]

    def _spokes(self, moment: Moment, order: Ints) -> list[Mark]:
        """Lines from the spot to every point. After sorting, those to nearer points are darker."""
        spokes = links(self.spot, self.sample.points[order])
        if moment.kind == "measure":
            return [Lines(spokes, "muted", 0.8, opacity=0.9 if len(order) <= MOST_LABELLED else 0.4)]
        bands = np.array_split(spokes, min(len(spokes), 8))
        legend = tr("nearer is darker")
        return [Lines(band, "own", 1.2, opacity=0.9 * 0.65**n, legend=legend) for n, band in enumerate(bands)]

    def _labels(self, moment: Moment, order: Ints) -> list[Mark]:
        """Each point's distance, or its rank after sorting, unless there are too many points."""
        if len(order) > MOST_LABELLED:
            return []
        if moment.kind == "sort":
            texts = {index: tr("#{rank}", rank=rank) for rank, index in enumerate(order, 1)}
        else:
            texts = {index: number(moment["distances"][index], 4) for index in order}
        points = self.sample.points
        return [Label(tuple(points[i]), text, "own", 11, (0, 1), (7, -4), True) for i, text in texts.items()]

    def _table(self, moment: Moment, order: Ints) -> Table:
        """The first few points with their distances, scrolled to keep the current voter in view."""
        sample, voter = self.sample, moment.variables.get("neighbor")
        first = 0 if voter is None else max(list(order).index(voter) + 1 - LISTED, 0)
        rows = []
        for index in order[first : first + LISTED]:
            ink = "text" if index in moment.variables.get("nearest", order) else "muted"
            cells = sample.name(index), number(moment["distances"][index], 4)
            styled = (Styled(cell, "own" if index == voter else ink, bool(index == voter)) for cell in cells)
            rows.append((*styled, self.class_name(sample.labels[index])))
        heading = tr("In the data's order") if moment.kind == "measure" else tr("Nearest first")
        return Table((heading, tr("Distance"), tr("Class")), rows)

    def _sentence(self, moment: Moment) -> tuple[Span, ...]:
        sample, distances = self.sample, moment["distances"]
        if moment.kind == "measure":
            template = plural_template(
                "**Measure** from the spot to every training point: {n} distance.",
                "**Measure** from the spot to every training point: {n} distances.",
                len(distances),
            )
            return spans(template, n=len(distances))
        if moment.kind == "sort":
            first = moment["order"][0]
            template = tr("**Sort** them. Point {point} comes first, at {distance}.")
            return spans(template, point=sample.number(first), distance=number(distances[first], 4))
        if moment.kind == "nearest":
            template = tr("**Keep the first {k}**. The ball reaches the last of them, at {distance}.")
            return spans(
                template, k=len(moment["nearest"]), distance=number(distances[moment["nearest"][-1]], 4)
            )
        if moment.kind == "vote":
            voter = moment["neighbor"]
            template = tr("**Point {point} votes** for {name}, with a weight of {weight}.")
            name = self.class_name(sample.labels[voter])
            return spans(template, point=sample.number(voter), name=name, weight=number(moment["weight"]))
        if len(moment["nearest"]) == 1:
            template = tr("The spot is **class {name}**, which has the only vote.")
        else:
            template = tr("The spot is **class {name}**, which has {votes} of the {total} votes.")
        tally = Tally(self.model.classes_, moment["votes"])
        votes, total = number(tally.votes.max()), number(tally.votes.sum())
        return tally.verdict(tally.winner_name(sample.fit), template, votes=votes, total=total)
