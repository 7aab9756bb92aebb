"""k nearest neighbours by hand: the distances and the vote, and the same neighbours from a KD-tree."""

import math
from dataclasses import replace
from fractions import Fraction

from algorithms.neighbors.dragging import DraggedKNN
from playground.core.fit import Fit
from playground.core.geometry import Point
from playground.core.messages import plural_template, tr
from playground.core.text import Block, Math, Span, Table, spans
from playground.explain.worked.example import Example, round_spot
from playground.explain.worked.numerals import as_typed, decimal, fixed, indexed, rounded, series, vector
from playground.explain.worked.paper import Paper, Part, strong
from playground.models.knn.params import ALL_DISTANCES
from playground.models.knn.why import SUMS
from playground.models.knn.worked_distances import ProbeDistances
from playground.models.knn.worked_kd_tree import kd_tree_parts


def knn_paper(fit: Fit[DraggedKNN], probe: Point | None, classes: tuple[int, int] | None = None) -> Paper:
    probe = probe or round_spot(fit)
    whole = Example.of(fit, probe, scaled=True)
    ranking = _ranking(whole)
    example = whole.shortest(lambda rounded: _ranking(rounded) == ranking)
    distances, at = ProbeDistances(example), vector(example.query)
    winner = distances.ballot.tally.winner
    parts = [_distances(distances), _vote(distances, winner)]
    if fit.dataset.fitted:  # a KD-tree is drawn on the plane, which leaves one method
        parts = [replace(part, method="") for part in parts]
    else:
        parts += kd_tree_parts(distances)
    text = plural_template(
        "The nearest to {at} is point **{points}**, so the probe is class {name}.",
        "The nearest to {at} are points **{points}**, so the probe is class {name}.",
        fit.model.k_,
    )
    points = series(example.numbers[i] for i in distances.neighbours)
    answer = spans(text, at=at, points=points, name=example.name(winner))
    return Paper(tr("Nearest neighbours by hand"), _setting(distances), example.table(), probe, parts, answer)


def _ranking(example: Example[DraggedKNN]) -> list[bool]:
    """The outcome of every comparison in the solution, which rounding the points must not change."""
    distances = ProbeDistances(example)
    lengths = [rounded(value, 12) for value in distances.values]
    columns = [lengths, *zip(*example.points, example.query, strict=True)]
    return [a < b for column in columns for a in column for b in column]


def _setting(distances: ProbeDistances) -> list[Block]:
    example, p = distances.example, distances.p
    metrics = {
        1: tr(r"Use the Manhattan distance, $d = \Delta_1 + \Delta_2$."),
        2: tr(r"Use the Euclidean distance, $d = \sqrt{\Delta_1^2 + \Delta_2^2}$."),
        math.inf: tr(r"Use the Chebyshev distance, $d = \max(\Delta_1, \Delta_2)$."),
    }
    minkowski = tr(r"Use the Minkowski distance, $d = (\Delta_1^p + \Delta_2^p)^{1/p}$, with p = {p}.")
    metric = spans(metrics[p]) if p in metrics else spans(minkowski, p=decimal(as_typed(p)))
    if example.fit.dataset.fitted:
        formula = SUMS.get(p, SUMS[None]).replace("Delta x", "Delta")
        metric = spans(
            tr("Use the distance {formula}."), formula=Math(formula + rf",\; p = {p:g}" * (p not in SUMS))
        )
    opening = tr("The probe is at {at}, and k = {k}.", at=vector(example.query), k=example.fit.model.k_)
    blocks: list[Block] = [
        (opening,),
        (*metric, " ", *spans(tr(r"Each $\Delta$ is the gap to the probe along one axis."))),
        (tr("Equal distances go to the earlier point, and equal votes to the first class."),),
    ]
    if example.fit.params["weights"] == "distance":
        blocks.append(spans(tr("Each neighbour's vote has the weight $1/d$.")))
    return blocks + example.remarks()


def _distances(distances: ProbeDistances) -> Part:
    example, squared, near = distances.example, distances.p == 2, distances.neighbours
    rows: list[list[Span]] = []
    for i in distances.order:
        cells = [str(example.numbers[i]), *map(decimal, distances.gaps[i])]
        cells += [*[decimal(distances.squares[i])] * squared, distances.write(distances.values[i])]
        rows.append([*(strong(cell) if i in near else cell for cell in cells), example.class_of(i)])
    working: list[Block] = [
        (tr("The points are sorted by distance, with the neighbours in bold."),),
        Table(
            [
                tr("point"),
                *(indexed("Δ", j + 1) for j in range(len(example.query))),
                *["d²"] * squared,
                "d",
                tr("class"),
            ],
            rows,
        ),
    ]
    for last, rival in zip(near[-1:], distances.order[len(near) :], strict=False):
        if rounded(distances.values[last], 12) == rounded(distances.values[rival], 12):
            if last < rival:
                text = tr("Points {taken} and {left} are equally far, and the earlier one is taken.")
            else:
                text = tr("Points {taken} and {left} are equally far. The computer's rounding took {taken}.")
            working.append(spans(text, taken=example.numbers[last], left=example.numbers[rival]))
    task = tr("Find the distance from the probe to every point.")
    return Part((task,), tr("The distances"), working, method=ALL_DISTANCES)


def _vote(distances: ProbeDistances, winner: int) -> Part:
    example, near = distances.example, distances.neighbours
    weights, working = dict.fromkeys(near, Fraction(1)), list[Block]()
    if example.fit.params["weights"] == "distance":
        if any(distances.values[i] == 0 for i in near):
            weights = {i: Fraction(distances.values[i] == 0) for i in near}
            working.append((tr("The probe lies on a point, so only the points at distance 0 vote."),))
        else:
            longest = max(distances.values[i] for i in near)
            places = distances.places + max(math.floor(math.log10(longest)), 0)
            weights = {i: rounded(1 / distances.values[i], places) for i in near}
            # 1/d magnifies the rounding of d, so d is given again with the digits that it takes.
            finer = next(
                (
                    p
                    for p in range(places, 30)
                    if all(
                        (d := rounded(distances.values[i], p)) and rounded(1 / d, places) == weights[i]
                        for i in near
                    )
                ),
                30,
            )
            rows = [
                [
                    str(example.numbers[i]),
                    decimal(rounded(distances.values[i], finer)),
                    fixed(weights[i], places),
                ]
                for i in near
            ]
            working.append(Table([tr("point"), "d", "1/d"], rows))
    tallies: list[list[Span]] = []
    totals = {}
    for index in sorted({example.classes[i] for i in near}):
        voters = [i for i in near if example.classes[i] == index]
        totals[index] = sum((weights[i] for i in voters), Fraction())
        tallies.append(
            [example.name(index), series(example.numbers[i] for i in voters), decimal(totals[index])]
        )
    working.append(Table([tr("class"), tr("neighbours"), tr("votes")], tallies))
    if any(total >= totals[winner] for index, total in totals.items() if index < winner):
        text = tr("The vote is level to these digits, and the later ones give it to {name}.")
    elif any(total >= totals[winner] for index, total in totals.items() if index > winner):
        text = tr("The vote is tied, and the first of the leaders, {name}, takes it.")
    else:
        text = tr("So the probe is class {name}.")
    working.append(spans(text, name=example.name(winner)))
    return Part(
        (tr("Take the vote, and classify the probe."),),
        tr("The vote"),
        working,
        plane=(),
        method=ALL_DISTANCES,
    )
