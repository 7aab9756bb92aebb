"""The out-of-bag error against the number of trees, beside the error on the test points."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.control import checkpoint
from playground.core.errors import UserError
from playground.core.fit import Fit
from playground.core.geometry import Box, View
from playground.core.inspector import Inquiry, Inspector
from playground.core.marks import Lines, Mark, Points
from playground.core.sheet import Axis, Chart, Sheet
from playground.core.text import Styled, counted, percent
from playground.families.tree.board import fixed_lines, hint

NO_VOTE = -1
CROWD = 2000  # with more points than this, the rings are small


@dataclass(frozen=True, eq=False)
class Ballots:
    """The votes of the trees that never saw each point."""

    fit: Fit
    out_of_bag: Ints  # (trees, training points): class indices, or NO_VOTE where the tree drew the point
    test_errors: Floats | None  # (trees,) of the first 1, 2, … trees

    @classmethod
    def of(cls, fit: Fit) -> "Ballots":
        choices = fit.model.member_predictions(fit.X)
        for tree, own in enumerate(choices):
            own[fit.model.bootstrap_counts(tree) > 0] = NO_VOTE
        return cls(fit, choices, _test_errors(fit) if fit.dataset.is_test.any() else None)

    def verdicts(self, n_trees: int) -> Ints:
        """Each training point's class slot by the first `n_trees`, or NO_VOTE where all of them drew it."""
        choices = self.out_of_bag[:n_trees]
        votes = np.array([(choices == index).sum(axis=0) for index in range(len(self.fit.slots))])
        return np.where(votes.any(axis=0), self.fit.slots.astype(int)[votes.argmax(axis=0)], NO_VOTE)


def sheets(inquiry: Inquiry) -> Iterator[Sheet]:
    fit = inquiry.fit
    errors = fit.model.oob_curve()
    if np.isnan(errors[-1]):
        raise UserError("Every tree drew every point, so none is out of bag. Lower Sample n, or add points.")
    ballots = inquiry.memory.get("ballots")  # one entry for all fits, since it can be large
    if ballots is None or ballots.fit.key != fit.key:
        ballots = inquiry.memory["ballots"] = Ballots.of(fit)
    total = len(errors)
    n_trees = min(max(round(inquiry.pointer[1][0]), 1), total) if inquiry.pointer else total

    verdicts = ballots.verdicts(n_trees)
    tested = verdicts != NO_VOTE
    wrong = tested & (verdicts != fit.y)
    figures = f"{counted(n_trees, 'tree')}: out-of-bag "
    figures += percent(errors[n_trees - 1]) if tested.any() else "unknown"
    if ballots.test_errors is not None:
        figures += f", test {percent(ballots.test_errors[n_trees - 1])}"
    lines = fixed_lines(
        Styled(figures, bold=True),
        f"{wrong.sum():,} wrong (ringed) of {counted(int(tested.sum()), 'point')} left out",
        hint("Only the trees that never drew a point vote on it."),
    )
    size, width = (17, 1.8) if len(fit.rows) <= CROWD else (7, 1.0)
    rings = Points(fit.points[wrong], "accent", size, "circle", True, width, legend="wrong out of bag")
    yield Sheet([_chart(errors, ballots.test_errors, n_trees)], [lines], plane=[rings])


def _test_errors(fit: Fit) -> Floats:
    dataset = fit.dataset
    choices = fit.model.member_predictions(fit.scaler.transform(dataset.points[dataset.is_test]))
    labels = dataset.labels[dataset.is_test]
    votes, rows = np.zeros((len(labels), len(fit.slots)), dtype=np.int32), np.arange(len(labels))
    errors = []
    for own in choices:
        checkpoint()
        votes[rows, own] += 1
        errors.append(np.mean(fit.slots[votes.argmax(axis=1)] != labels))
    return np.array(errors)


def _chart(errors: Floats, test_errors: Floats | None, n_trees: int) -> Chart:
    total = len(errors)
    curves = [("out-of-bag", "accent", errors)]
    curves += [] if test_errors is None else [("test", "second", test_errors)]
    top = 1.12 * max(0.04, *(np.nanmax(values) for _, _, values in curves))
    marks: list[Mark] = [Lines(np.array([[[n_trees, -top], [n_trees, top]]]), "muted", 1.0, dashed=True)]
    for name, ink, values in curves:
        path = np.column_stack([np.arange(1, total + 1), values])[~np.isnan(values)]
        marks += [Lines([path], ink, 1.8, legend=name), Points(path[path[:, 0] == n_trees], ink, 8)]
    margin = max(0.03 * total, 0.5)
    view = View(Box(1 - margin, total + margin, -0.03 * top, top), aspect=None)
    return Chart(marks, view, Axis("number of trees", integer=True), Axis("error", percent=True))


OOB = Inspector(
    "oob", "OOB", "The out-of-bag error as trees are added: a test that costs no data.", sheets,
    follows_pointer=True,
)  # fmt: skip
