"""Why KNN predicts what it does at the probe: the neighbours, their distances and their vote."""

import math
from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.neighbors.distances import tie_width
from algorithms.neighbors.dragging import DraggedKNN
from playground.core.content import Axis, Chart, ViewContent
from playground.core.fit import Fit
from playground.core.geometry import AxisLimits, Box, Point
from playground.core.marks import Boxes, Label, Lines, Mark, Points
from playground.core.messages import plural_template, tr
from playground.core.text import Block, Math, Span, Styled, Table, number, percent, spans
from playground.core.view import ViewContext
from playground.explain.highlights import SENTENCE_LINES, class_span, listed
from playground.models.knn.ballot import Ballot
from playground.models.knn.layers import links, neighbourhood_marks

LETTER = 6.8  # the width of a digit or an average letter, in pixels
MOST_LISTED = 7
MOST_LINKS = 200
CHUNK = 500_000  # neighbours looked up at a time
FORMULAS = {
    1.0: r"d = |\Delta x_1| + |\Delta x_2|",
    2.0: r"d = \sqrt{\Delta x_1^2 + \Delta x_2^2}",
    math.inf: r"d = \max(|\Delta x_1|, |\Delta x_2|)",
    None: r"d = (|\Delta x_1|^p + |\Delta x_2|^p)^{1/p}",
}
SUMS = {  # for any number of features
    1.0: r"d = \Sigma_j |\Delta x_j|",
    2.0: r"d = \sqrt{\Sigma_j \Delta x_j^2}",
    math.inf: r"d = \max_j |\Delta x_j|",
    None: r"d = (\Sigma_j |\Delta x_j|^p)^{1/p}",
}


def contents(context: ViewContext[DraggedKNN]) -> Iterator[ViewContent]:
    fit, spot, own = context.fit, context.spot, context.selected_index
    ballot = Ballot.at(fit, spot)
    details = [_tally(fit, ballot), (_remark(fit, ballot),), _table(fit, ballot)]
    formulas = SUMS if fit.dataset.fitted else FORMULAS
    details.append((Math(formulas.get(fit.model.p_, formulas[None])),))
    if own is None:
        sentence, plane = _verdict(context, ballot), neighbourhood_marks(fit, spot)
    else:
        others = context.remember(("neighbour of", fit.key, own), lambda: _neighbour_of(fit, own))
        sentence, plane = _role(fit, ballot, own, len(others)), _links(spot, fit.dataset.points[others])
    text = [sentence]
    if (fit.axis_of < 0).any():
        text.append(
            (Styled(tr("Distances count every feature, so a neighbour may look far off here."), "muted"),)
        )
    if ballot.is_contested:
        text.append(spans(tr("**A tie in distance**: of the equally far points, the earlier ones vote.")))
    index = _pointed(context, ballot)
    if index is not None:
        x, y = fit.points[ballot.indices[index]].tolist()
        plane += [
            Points(np.array([[x, y]]), "own", 21, "ring", hollow=True, width=2.0),
            Label((x, y), f"d = {number(ballot.distances[index])}", offset=(0, 22), backdrop=True),
        ]
    yield ViewContent(
        [_chart(context, ballot)], text, details=details, text_lines=SENTENCE_LINES, plane=plane
    )


def _neighbour_of(fit: Fit[DraggedKNN], index: int) -> Ints:
    """The data set's other rows that have this training point among their k neighbours."""
    points = fit.inputs()
    chunks = np.array_split(points, min(len(points) * fit.model.k_ // CHUNK + 1, len(points)))
    counts_on_it = np.concatenate([(fit.model.kneighbors(chunk)[1] == index).any(axis=1) for chunk in chunks])
    counts_on_it[fit.rows[index]] = False
    return np.flatnonzero(counts_on_it)


def _links(spot: Point, others: Floats) -> list[Mark]:
    ends = others[:: len(others) // MOST_LINKS + 1]
    return [Lines(links(spot, ends), "own", 1.3 if len(ends) < 30 else 0.7, legend=tr("it votes on these"))]


def _role(fit: Fit[DraggedKNN], ballot: Ballot, index: int, n: int) -> Block:
    template = plural_template(
        "This point is a neighbour of **{n}** other point (joined to it), so it votes there; its own "
        "{k} nearest, itself included, call it {name}.",
        "This point is a neighbour of **{n}** other points (joined to it), so it votes on them; its own "
        "{k} nearest, itself included, call it {name}.",
        n,
    )
    if index not in ballot.indices[: ballot.k]:
        template = tr(
            "At k = {k} this point **never votes**: earlier points at the same place take every seat, and "
            "their vote gives {name}."
        )
    elif not n:
        template = tr(
            "This point is **no other point's neighbour** at k = {k}, so it votes only on the spots round "
            "it; the vote at its own place gives {name}."
        )
    return spans(template, n=n, k=int(ballot.k), name=ballot.tally.winner_name(fit))


def _pointed(context: ViewContext[DraggedKNN], ballot: Ballot) -> int | None:
    index = round(context.pointer[1][0]) - 1 if context.pointer else -1
    return index if 0 <= index < len(ballot.indices) else None


def _votes(fit: Fit[DraggedKNN], votes: float) -> str:
    return number(votes) if fit.params["weights"] == "distance" else f"{votes:,.0f}"


def _tally(fit: Fit[DraggedKNN], ballot: Ballot) -> Block:
    ranking, voted_for = ballot.tally.ranking, ballot.class_ids[: ballot.k]
    tally = [(fit.class_ids[c], ballot.tally.votes[c]) for c in ranking if fit.class_ids[c] in voted_for]
    entries: list[tuple[Span, ...]] = [
        (class_span(fit, class_id, 10), f" {_votes(fit, votes)}") for class_id, votes in tally[:MOST_LISTED]
    ]
    if rest := tally[MOST_LISTED:]:
        entries.append((tr("others {votes}", votes=_votes(fit, sum(votes for _, votes in rest))),))
    template = tr("Votes, 1/d each: {votes}") if fit.params["weights"] == "distance" else tr("Votes: {votes}")
    return spans(template, votes=listed(entries))


def _verdict(context: ViewContext[DraggedKNN], ballot: Ballot) -> Block:
    tally, leaders = ballot.tally, ballot.tally.leaders
    if leaders > 1 and context.selected is not None:
        template = tr(
            "This test point is nobody's neighbour and never votes; its {k} nearest tie, and the first of "
            "the tied classes wins: {name}."
        )
    elif leaders > 1:
        template = tr(
            "The {k} nearest points give a **{leaders}-way tie**, and the first of the tied classes wins: "
            "{name}."
        )
    elif context.selected is not None:
        template = tr(
            "This test point is nobody's neighbour and never votes; at k = {k}, "
            "{name} wins it with {share} of the vote."
        )
    else:
        template = plural_template(
            "This spot takes the class of its {k} nearest point: {name} wins with {share} of the vote.",
            "The {k} nearest points vote on this spot, and {name} wins with {share} of the vote.",
            ballot.k,
        )
    share = percent(tally.votes.max() / ballot.weights.sum())
    return spans(template, k=int(ballot.k), leaders=leaders, name=tally.winner_name(context.fit), share=share)


def _remark(fit: Fit[DraggedKNN], ballot: Ballot) -> str:
    k, away = ballot.k, ballot.distances
    if fit.params["weights"] == "distance" and away[0] == 0:
        return tr("Points at distance 0 take the whole vote.")
    if len(away) == k:
        return tr("Every training point votes.")
    if math.isclose(away[k], away[k - 1], rel_tol=tie_width(fit.model.p_)):
        return tr("Equally far at {distance}: the earlier points vote.", distance=number(away[k]))
    return tr(
        "All within {last}; the next point is at {next}.", last=number(away[k - 1]), next=number(away[k])
    )


def _table(fit: Fit[DraggedKNN], ballot: Ballot) -> Table:
    rows: list[list[Span]] = [
        [
            str(index + 1),
            class_span(fit, class_id, 20),
            number(ballot.distances[index]),
            number(ballot.weights[index]),
        ]
        for index, class_id in enumerate(ballot.class_ids[: min(ballot.k, MOST_LISTED)].tolist())
    ]
    if ballot.k > MOST_LISTED:
        rest = float(ballot.weights[MOST_LISTED - 1 :].sum())
        rows[-1] = [tr("{first} to {last}", first=MOST_LISTED, last=ballot.k), "…", "…", _votes(fit, rest)]
    return Table([tr("rank"), tr("class"), tr("distance"), tr("vote")], rows)


def _chart(context: ViewContext[DraggedKNN], ballot: Ballot) -> Chart:
    k, away, count = ballot.k, ballot.distances, len(ballot.indices)
    ranks = np.arange(1.0, count + 1)
    pitch = (context.size[0] - 80) / count  # pixels from one bar to the next
    box = Box(0.4, count + 0.6, 0.0, 1.25 * (float(away[-1]) or 1.0))
    half = 0.32 if pitch > 6 else 0.5
    edges, tops = (
        np.column_stack([ranks - half, ranks + half, 0 * away, away]),
        np.column_stack([ranks, away]),
    )
    marks: list[Mark] = []
    index = _pointed(context, ballot)
    if index is not None:
        marks.append(Boxes(np.array([[index + 0.5, index + 1.5, 0, box.top]]), "faint", 0.5))
    for class_id in np.unique(ballot.class_ids).tolist():
        own = ballot.class_ids == class_id
        marks.append(Boxes(edges[own], class_id, np.where(ranks[own] <= k, 0.55, 0.12)))
        if pitch > 6:
            marks.append(Points(tops[own & (ranks <= k)], class_id, min(pitch - 1, 9)))
            marks.append(Points(tops[own & (ranks > k)], class_id, min(pitch - 1, 9), opacity=0.35))
    if pitch >= LETTER * max(len(number(d)) for d in away) - 7:
        marks += [
            Label((rank, d), number(d), "text" if rank <= k else "muted", 10, (0.5, 0), (0, 7))
            for rank, d in tops.tolist()
        ]
    if count > k:
        marks.append(Lines(np.array([[[k + 0.5, 0], [k + 0.5, box.top]]]), "text", 1.0, dashed=True))
        marks.append(Label((k + 0.5, box.top), f"k = {k}", anchor=(1, 1), offset=(-5, -3)))
    measure = tr("standardised distance") if context.fit.standardize else tr("distance")
    return Chart(
        marks, AxisLimits(box, None), Axis(tr("neighbours, nearest first"), integer=True), Axis(measure)
    )
