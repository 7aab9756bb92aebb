"""Accuracy against the number of trees: out of bag, and on unseen or test points."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.control import checkpoint
from algorithms.trees import RandomForest
from playground.core.content import Axis, Chart, ViewContent
from playground.core.errors import UserError
from playground.core.evaluation import is_unequal
from playground.core.fit import Fit
from playground.core.geometry import AxisLimits
from playground.core.marks import Boxes, Lines, Mark, Points
from playground.core.messages import plural_template, tr, trn
from playground.core.text import Block, Styled, percent, sentences, spans
from playground.core.uncertainty import likely_range
from playground.core.view import ViewContext
from playground.explain.quality.held_out import HeldOut, held_out_sets
from playground.explain.quality.refits import baseline_note, copies_note
from playground.explain.quality.tuning import accuracy_box, best_possible_level, own_choice
from playground.explain.weights import is_weighted

NO_VOTE = -1
CROWD = 2000  # with more points than this, the rings are small


@dataclass(frozen=True, eq=False)
class Ballots:
    """The votes of the trees that never saw each point."""

    fit: Fit[RandomForest]
    out_of_bag: Ints  # (trees, training points): class indices, or NO_VOTE where the tree drew the point
    held_out: HeldOut | None
    accuracies: Floats | None  # (trees,) of the first 1, 2, … trees, on the held-out points

    @classmethod
    def of(cls, fit: Fit[RandomForest], held_out: HeldOut | None = None) -> "Ballots":
        choices = fit.model.member_predictions(fit.X)
        for tree, own in enumerate(choices):
            own[fit.model.bootstrap_counts(tree) > 0] = NO_VOTE
        return cls(fit, choices, held_out, _accuracies(fit, held_out) if held_out else None)

    def verdicts(self, n_trees: int) -> Ints:
        """Each training point's class id by the first `n_trees`, or NO_VOTE where all of them drew it."""
        choices = self.out_of_bag[:n_trees]
        votes = np.array([(choices == index).sum(axis=0) for index in range(len(self.fit.class_ids))])
        return np.where(votes.any(axis=0), self.fit.class_ids.astype(int)[votes.argmax(axis=0)], NO_VOTE)

    def likely_range(self, accuracy: float) -> tuple[float, float]:
        return likely_range(accuracy, int((self.out_of_bag != NO_VOTE).any(axis=0).sum()))


def contents(context: ViewContext[RandomForest]) -> Iterator[ViewContent]:
    fit = context.fit
    out_of_bag = 1 - fit.model.oob_curve()
    if np.isnan(out_of_bag[-1]):
        raise UserError(tr("Every tree drew every point, so none is out of bag."))
    ballots = context.memory.get("ballots")  # one entry for all fits, since it can be large
    if ballots is None or ballots.fit.key != fit.key:
        ballots = context.memory["ballots"] = Ballots.of(fit, next(iter(held_out_sets(fit)), None))
    total = len(out_of_bag)
    n_trees = min(max(round(10 ** min(context.pointer[1][0], 9)), 1), total) if context.pointer else total

    verdicts = ballots.verdicts(n_trees)
    tested = verdicts != NO_VOTE
    wrong = tested & (verdicts != fit.y)
    counts = trn(
        "Of the {n:,} point that some tree left out, the vote gets {wrong:,} wrong (ringed on the plane).",
        "Of the {n:,} points that some tree left out, the vote gets {wrong:,} wrong (ringed on the plane).",
        int(tested.sum()),
        wrong=int(wrong.sum()),
    )
    method = tr(
        "Out of bag, only the trees that never drew a training point vote on it. That is a test which costs "
        "no data. With few trees it is rough, since each point has few voters."
    )
    size, width = (17, 1.8) if len(fit.rows) <= CROWD else (7, 1.0)
    rings = Points(fit.points[wrong], "danger", size, "circle", True, width, legend=tr("wrong out of bag"))
    chart, answer = _chart(ballots, out_of_bag, n_trees), _answer(ballots, out_of_bag)
    notes = context.remember("oob notes", lambda: [*copies_note(fit), *baseline_note(fit)])
    yield ViewContent(
        [chart], [answer, *notes, *weights_note(fit)], details=[(method,), (counts,)], plane=[rings]
    )


def weights_note(fit: Fit[RandomForest]) -> list[Block]:
    text = tr(
        "With class weights, the trees seldom leave out a rare class, so out of bag it is barely tested."
    )
    return [(Styled(text, "muted"),)] if is_weighted(fit) and is_unequal(fit.y) else []


def _accuracies(fit: Fit[RandomForest], held_out: HeldOut) -> Floats:
    labels = held_out.labels
    votes, rows = np.zeros((len(labels), len(fit.class_ids)), dtype=np.int32), np.arange(len(labels))
    accuracies = []
    for own in fit.model.member_predictions(fit.scaler.transform(held_out.points)):
        checkpoint()
        votes[rows, own] += 1
        accuracies.append(np.mean(fit.class_ids[votes.argmax(axis=1)] == labels))
    return np.array(accuracies)


def _answer(ballots: Ballots, out_of_bag: Floats) -> Block:
    """The sentence under the chart. It describes the whole forest, so the pointer does not change it."""

    def shown(share: float) -> Styled:
        return Styled(percent(share), "unseen", bold=True)

    n, estimate, truth = len(out_of_bag), shown(out_of_bag[-1]), ballots.accuracies
    if truth is None or ballots.fit.unseen is None:
        template = plural_template(
            "With {n} tree, the out-of-bag accuracy is {estimate}.",
            "With {n} trees, the out-of-bag accuracy is {estimate}.",
            n,
        )
        low, high = map(percent, ballots.likely_range(out_of_bag[-1]))
        template = sentences(template, tr("At 95% confidence, it is from {low} to {high} on new points."))
        return spans(template, n=n, estimate=estimate, low=low, high=high)
    template = plural_template(
        "{n} tree alone gets {all} of unseen points right; its out-of-bag estimate is {estimate}.",
        "The first tree alone gets {first} of unseen points right and all {n} get {all}; the out-of-bag "
        "estimate is {estimate}.",
        n,
    )
    return spans(template, n=n, first=shown(truth[0]), all=shown(truth[-1]), estimate=estimate)


def _chart(ballots: Ballots, out_of_bag: Floats, n_trees: int) -> Chart:
    xs = np.log10(np.arange(1, len(out_of_bag) + 1))
    curves = [(tr("out-of-bag"), out_of_bag, 1.2, 0.55)]
    if ballots.held_out and ballots.accuracies is not None:
        curves.append((ballots.held_out.name, ballots.accuracies, 2.4, 1.0))
    margin = max(0.04 * xs[-1], 0.05)
    low, high = ballots.likely_range(out_of_bag[-1])
    lowest = [low, *(float(np.nanmin(values)) for _, values, _, _ in curves)]
    box = accuracy_box(-margin, xs[-1] + margin, [*lowest, ballots.fit.best_possible_accuracy or 1.0])
    readings = [trn("{n:,} tree", "{n:,} trees", n_trees)]
    band = np.array([[box.left, box.right, low, high]])
    marks: list[Mark] = [Boxes(band, "unseen", 0.07, legend=tr("out-of-bag, 95% range"))]
    for name, values, width, opacity in curves:
        path = np.column_stack([xs, values])[~np.isnan(values)]
        here = path[path[:, 0] == xs[n_trees - 1]]
        marks += [
            Lines([path], "unseen", width, opacity=opacity, legend=name),
            Points(here, "unseen", 8, opacity=opacity),
        ]
        readings += [tr("{curve}: {score}", curve=name, score=percent(score)) for score in here[:, 1]]
    line, reading = own_choice(xs[n_trees - 1], box, "\n".join(readings))
    return Chart(
        [line, *marks, *best_possible_level(ballots.fit, box), reading],
        AxisLimits(box, aspect=None),
        Axis(tr("number of trees"), log=True),
        Axis(tr("accuracy"), percent=True),
        title=tr("Accuracy as trees are added"),
    )
