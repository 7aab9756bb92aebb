"""Why KNN predicts what it does at the probe: the neighbours, their distances and their vote."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.neighbors.distances import distances
from playground.core.errors import UserError
from playground.core.fit import Fit
from playground.core.geometry import Box, Point, View
from playground.core.inspector import Inquiry, Inspector
from playground.core.marks import Boxes, Label, Lines, Mark, Points
from playground.core.sheet import Axis, Chart, Sheet
from playground.core.text import Block, Math, Span, Styled, Table, number, percent
from playground.families.knn.overlays import neighbourhood_marks
from playground.families.shared.names import short_names

RUNNERS_UP = 2  # points shown beyond the k that vote
LETTER = 6.8  # the width of a digit or an average letter, in pixels
MOST_LISTED = 7
FORMULAS = {
    1.0: r"d = |\Delta x_1| + |\Delta x_2|",
    2.0: r"d = \sqrt{\Delta x_1^2 + \Delta x_2^2}",
    math.inf: r"d = \max(|\Delta x_1|, |\Delta x_2|)",
}
MINKOWSKI = r"d = (|\Delta x_1|^p + |\Delta x_2|^p)^{1/p}"


@dataclass(frozen=True, eq=False)
class Ballot:
    """The k neighbours and the runners-up, nearest first."""

    k: int
    rows: Ints  # of the data set
    slots: Ints
    distances: Floats
    weights: Floats  # (k,)

    @classmethod
    def at(cls, fit: Fit, probe: Point) -> "Ballot":
        k, away = fit.model.k_, distances(fit.to_model(probe), fit.X, fit.model.p_)[0]
        order = np.argsort(away, kind="stable")[: k + RUNNERS_UP]
        return cls(k, fit.rows[order], fit.y[order], away[order], fit.model.vote_weights(away[order[:k]]))

    @property
    def tally(self) -> list[tuple[int, float]]:
        """Each neighbouring class with its votes: most votes first, and then the first class."""
        votes = np.bincount(self.slots[: self.k], self.weights)
        present = np.unique(self.slots[: self.k]).tolist()
        return sorted(((slot, float(votes[slot])) for slot in present), key=lambda entry: -entry[1])


def sheets(inquiry: Inquiry) -> Iterator[Sheet]:
    fit, probe = inquiry.fit, inquiry.probe
    if probe is None:
        raise UserError("Hover over the plane, or pin a probe, to see its neighbours vote.")
    ballot = Ballot.at(fit, probe)
    chart, plane = _chart(inquiry, ballot), neighbourhood_marks(fit, probe)
    text = [_tally(inquiry, ballot), _verdict(fit, ballot), (Styled(_remark(fit, ballot), "muted"),)]
    if inquiry.roomy:
        text += [_table(fit, ballot), (Math(FORMULAS.get(fit.model.p_, MINKOWSKI)),)]
    index = _pointed(inquiry, ballot)
    if index is not None:
        x, y = fit.dataset.points[ballot.rows[index]].tolist()
        plane += [
            Points(np.array([[x, y]]), "text", 20, "circle", hollow=True, width=2.0),
            Label((x, y), f"d = {number(ballot.distances[index])}", offset=(0, 22), backdrop=True),
        ]
    yield Sheet([chart], text, plane=plane)


def _pointed(inquiry: Inquiry, ballot: Ballot) -> int | None:
    index = round(inquiry.pointer[1][0]) - 1 if inquiry.pointer else -1
    return index if 0 <= index < len(ballot.rows) else None


def _name(fit: Fit, slot: int, length: int = 16) -> Styled:
    return Styled(short_names(fit.dataset.classes, length)[slot], slot, bold=True)


def _votes(fit: Fit, votes: float) -> str:
    return number(votes) if fit.params["weights"] == "distance" else f"{votes:,.0f}"


def _tally(inquiry: Inquiry, ballot: Ballot) -> Block:
    """As many classes as fit on one line."""
    fit, tally = inquiry.fit, ballot.tally
    spans: list[Span] = ["Votes, 1/d each:" if fit.params["weights"] == "distance" else "Votes:"]
    room = inquiry.size[0] / LETTER - len(str(spans[0]))
    for place, (slot, votes) in enumerate(tally):
        name, count = _name(fit, slot, 10), f" {_votes(fit, votes)}"
        room -= len(name.text) + len(count) + 2
        if place and room < (0 if place == len(tally) - 1 else 9):
            return (*spans, f", others {_votes(fit, sum(rest for _, rest in tally[place:]))}")
        spans += [", " if place else " ", name, count]
    return tuple(spans)


def _verdict(fit: Fit, ballot: Ballot) -> Block:
    tally = ballot.tally
    winner, most = tally[0]
    leaders = sum(votes == most for _, votes in tally)
    if leaders > 1:
        tie = Styled("A tie" if leaders == 2 else f"A {leaders}-way tie", "danger", bold=True)
        return (tie, ": the first class, ", _name(fit, winner), ", wins.")
    return (_name(fit, winner), f" wins with {percent(most / float(ballot.weights.sum()))} of the vote.")


def _remark(fit: Fit, ballot: Ballot) -> str:
    k, away = ballot.k, ballot.distances
    if fit.params["weights"] == "distance" and away[0] == 0:
        return "Points at distance 0 take the whole vote."
    if len(away) == k:
        return "Every training point votes."
    if away[k] == away[k - 1]:
        return f"Equally far at {number(away[k])}: the earlier points vote."
    return f"All within {number(away[k - 1])}; the next point is at {number(away[k])}."


def _table(fit: Fit, ballot: Ballot) -> Table:
    rows: list[list[Span]] = [
        [str(index + 1), _name(fit, slot, 20), number(ballot.distances[index]), number(ballot.weights[index])]
        for index, slot in enumerate(ballot.slots[: min(ballot.k, MOST_LISTED)].tolist())
    ]
    if ballot.k > MOST_LISTED:
        rest = float(ballot.weights[MOST_LISTED - 1 :].sum())
        rows[-1] = [f"{MOST_LISTED} to {ballot.k}", "…", "…", _votes(fit, rest)]
    return Table(["neighbour", "class", "distance", "vote"], rows)


def _chart(inquiry: Inquiry, ballot: Ballot) -> Chart:
    k, away, count = ballot.k, ballot.distances, len(ballot.rows)
    ranks = np.arange(1.0, count + 1)
    pitch = (inquiry.size[0] - 80) / count  # pixels from one bar to the next
    box = Box(0.4, count + 0.6, 0.0, 1.25 * (float(away[-1]) or 1.0))
    half = 0.32 if pitch > 6 else 0.5
    edges, tops = (
        np.column_stack([ranks - half, ranks + half, 0 * away, away]),
        np.column_stack([ranks, away]),
    )
    marks: list[Mark] = []
    index = _pointed(inquiry, ballot)
    if index is not None:
        marks.append(Boxes(np.array([[index + 0.5, index + 1.5, 0, box.top]]), "faint", 0.5))
    for slot in np.unique(ballot.slots).tolist():
        own = ballot.slots == slot
        marks.append(Boxes(edges[own], slot, np.where(ranks[own] <= k, 0.55, 0.12)))
        if pitch > 6:
            marks.append(Points(tops[own & (ranks <= k)], slot, min(pitch - 1, 9)))
            marks.append(Points(tops[own & (ranks > k)], slot, min(pitch - 1, 9), opacity=0.35))
    if pitch >= LETTER * max(len(number(d)) for d in away) - 7:
        marks += [
            Label((rank, d), number(d), "text" if rank <= k else "muted", 10, (0.5, 0), (0, 7))
            for rank, d in tops.tolist()
        ]
    if count > k:
        marks.append(Lines(np.array([[[k + 0.5, 0], [k + 0.5, box.top]]]), "text", 1.0, dashed=True))
        marks.append(Label((k + 0.5, box.top), f"k = {k}", anchor=(1, 1), offset=(-5, -3)))
    measure = "standardised distance" if inquiry.fit.standardize else "distance"
    return Chart(marks, View(box, None), Axis("neighbours, nearest first", integer=True), Axis(measure))


WHY = Inspector(
    "why",
    "Why",
    "The probe's neighbours, their distances and their vote.",
    sheets,
    follows_probe=True,
    follows_pointer=True,
)
