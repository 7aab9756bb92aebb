"""The candidate splits of one node, with their counts, impurities and gains."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from algorithms.trees import Tree
from playground.core.fit import Fit
from playground.core.messages import tr
from playground.core.text import Block, Span, Styled, Table, spans
from playground.explain.highlights import class_span, listed
from playground.explain.worked.example import Example
from playground.explain.worked.numerals import MOST_PLACES, decimal, factor, fixed, fraction, rounded, series
from playground.explain.worked.paper import OptionalColumn, strong

Counts = tuple[int, ...]
Impurity = Fraction | float  # only entropy is inexact
MEASURES = {
    "entropy": tr(r"Measure impurity by the entropy, $I = \text{−}\Sigma_c p_c \, \log_2 \, p_c$."),
    "gini": tr(r"Measure impurity by Gini's index, $I = 1 - \Sigma_c p_c^2$."),
    "error": tr(r"Measure impurity by the classification error, $I = 1 - \max_c p_c$."),
}


def impurity(counts: Counts, criterion: str) -> Impurity:
    shares = [Fraction(count, sum(counts)) for count in counts if count]
    if criterion == "entropy":
        return -math.fsum(share * math.log2(share) for share in shares)
    return 1 - (max(shares) if criterion == "error" else sum(share**2 for share in shares))


def impurity_terms(counts: Counts, criterion: str) -> str:
    shares = [f"{count}/{sum(counts)}" for count in counts if count]
    if criterion == "entropy":
        return "−" + " − ".join(f"{share} log₂({share})" for share in shares)
    if criterion == "gini":
        return "1 − " + " − ".join(f"({share})²" for share in shares)
    return f"1 − {max(counts)}/{sum(counts)}"


def in_same_order(example: Example) -> bool:
    """Whether rounding has kept every coordinate, and the probe, on its side of every midpoint."""

    def sides(written: Example) -> list[bool]:
        found = []
        for axis, column in enumerate(zip(*written.points, strict=True)):
            found += [a < b for a in column for b in column]
            if written.probe:
                found += [2 * written.query[axis] <= a + b for a in column for b in column]
        return found

    return sides(example) == sides(example.to_places(MOST_PLACES))


def rules(example: Example) -> list[Block]:
    params = example.fit.params
    blocks: list[Block] = [
        spans(MEASURES[params["criterion"]]),
        spans(
            tr(
                r"A split lies halfway between two neighbouring values, and points at or below it go left. "
                r"Its gain is $I - (n_L / n) I_L - (n_R / n) I_R$."
            )
        ),
    ]
    if params["criterion"] == "error":
        blocks.append((tr("Splits of equal gain are ranked by their gain in Gini's index."),))
    if params["max_depth"] is not None:
        blocks.append(spans(tr("Stop at depth {depth}."), depth=params["max_depth"]))
    if params["min_samples_leaf"] > 1:
        text = tr("A split must leave at least {n} different points on each side.")
        blocks.append(spans(text, n=params["min_samples_leaf"]))
    return blocks


def counts_key(fit: Fit) -> tuple[Span, ...]:
    names = listed((class_span(fit, class_id, 12),) for class_id in fit.class_ids)
    return spans(tr("Counts are in the order {names}."), names=names)


@dataclass(frozen=True)
class CandidateSplit:
    feature: int
    threshold: Fraction
    left: Counts
    right: Counts

    def gain(self, criterion: str, places: int | None = None) -> Impurity:
        """The gain. With `places` it is computed from rounded impurities, as a reader would."""
        both = tuple(a + b for a, b in zip(self.left, self.right, strict=True))
        parent, left, right = (
            impurity(counts, criterion) if places is None else rounded(impurity(counts, criterion), places)
            for counts in (both, self.left, self.right)
        )
        return parent - (sum(self.left) * left + sum(self.right) * right) / sum(both)


@dataclass(frozen=True, eq=False)
class WorkedNode:
    example: Example
    tree: Tree
    index: int
    draws: dict[int, int]  # how often each of its points counts

    @property
    def is_leaf(self) -> bool:
        return bool(self.tree.feature[self.index] < 0)

    @property
    def criterion(self) -> str:
        return str(self.example.fit.params["criterion"])

    @cached_property
    def counts(self) -> Counts:
        return self._count(list(self.draws))

    def candidates(self, features: Sequence[int]) -> list[CandidateSplit]:
        found, points = [], self.example.points
        for feature in features:
            for low, high in pairwise(sorted({points[i][feature] for i in self.draws})):
                left = [i for i in self.draws if points[i][feature] <= low]
                right = [i for i in self.draws if i not in left]
                if min(len(left), len(right)) >= self.example.fit.params["min_samples_leaf"]:
                    found.append(
                        CandidateSplit(feature, (low + high) / 2, self._count(left), self._count(right))
                    )
        return found

    @cached_property
    def split(self) -> CandidateSplit:
        """The split that the model made here."""
        feature = int(self.tree.feature[self.index])
        left = self.example.fit.X[:, feature] <= self.tree.threshold[self.index]
        counts = self._count([i for i in self.draws if left[i]])
        return next(c for c in self.candidates([feature]) if c.left == counts)

    def goes_left(self, point: Sequence[Fraction]) -> bool:
        return point[self.split.feature] <= self.split.threshold

    def child(self, left: bool) -> "WorkedNode":
        draws = {i: n for i, n in self.draws.items() if self.goes_left(self.example.points[i]) == left}
        index = (self.tree.left if left else self.tree.right)[self.index]
        return WorkedNode(self.example, self.tree, int(index), draws)

    @property
    def probe_goes_left(self) -> bool:
        """The model's own answer, since its floats may put a probe that lies on the split on either side."""
        fit, probe = self.example.fit, self.example.probe
        assert probe
        return bool(fit.to_model(probe)[0, self.split.feature] <= self.tree.threshold[self.index])

    def rounding_remarks(self) -> list[Block]:
        if self.probe_goes_left == self.goes_left(self.example.query):
            return []
        text = tr("The probe lies right on the split {test}, and the computer's rounding chose its side.")
        return [spans(text, test=self.test())]

    def route(self) -> list["WorkedNode"]:
        """The nodes from this one down to the probe's leaf."""
        return [self] if self.is_leaf else [self, *self.child(self.probe_goes_left).route()]

    def test(self, split: CandidateSplit | None = None, holds: bool = True) -> str:
        split = split or self.split
        return f"{self.example.axes[split.feature]} {'≤' if holds else '>'} {decimal(split.threshold)}"

    @property
    def members(self) -> str:
        numbers = self.example.numbers
        return series(f"{numbers[i]}×{n}" if n > 1 else numbers[i] for i, n in self.draws.items())

    @property
    def winner(self) -> Styled:
        return self.example.name(int(self.tree.majority[self.index]))

    def verdict(self) -> tuple[Span, ...]:
        is_deepest = self.tree.depth[self.index] == self.example.fit.params["max_depth"]
        return leaf_verdict(self.counts, is_deepest, self.winner)

    def working(self, features: Sequence[int]) -> list[Block]:
        """Its impurity, the table of splits on these features, and the choice."""
        candidates, criterion, best = self.candidates(features), self.criterion, self.split
        gains = [round(float(split.gain(criterion)), 12) for split in candidates]
        tied = [split for split, gain in zip(candidates, gains, strict=True) if gain == max(gains)]
        runner_up = max((gain for gain in gains if gain < max(gains)), default=-1.0)
        short = next(p for p in range(3, 13) if rounded(runner_up, p) < rounded(max(gains), p))
        places = next(
            (
                p
                for p in range(short, 13)
                if all(
                    fixed(c.gain(criterion, p), short) == fixed(c.gain(criterion), short) for c in candidates
                )
            ),
            13,
        )
        exact, by_gini = criterion != "entropy", criterion == "error" and len(tied) > 1

        def write(counts: Counts) -> str:
            value = impurity(counts, criterion)
            return fraction(Fraction(value)) if exact or value == int(value) else fixed(value, places)

        def gain_of(split: CandidateSplit) -> list[str]:
            gain = split.gain(criterion)
            return [*[fraction(Fraction(gain))] * exact, fixed(gain, short)]

        rows: list[list[Span]] = []
        for split in candidates:
            cells = [self.test(split), ratio(split.left), ratio(split.right)]
            cells += [write(split.left), write(split.right), *gain_of(split)]
            if by_gini:
                cells.append(fraction(Fraction(split.gain("gini"))) if split in tied else "")
            rows.append([strong(cell) if split == best else cell for cell in cells])
        header: list[Span] = [tr("split"), tr("left"), tr("right"), *spans("$I_L$"), *spans("$I_R$")]
        header += [tr("gain"), *[OptionalColumn("≈")] * exact, *[tr("Gini")] * by_gini]
        weighted = " − ".join(
            f"{sum(side)}/{sum(self.counts)} × {factor(write(side))}" for side in (best.left, best.right)
        )
        sign = "=" if exact else "≈"
        gain = f"{write(self.counts)} − {weighted} {sign} {gain_of(best)[0]}"
        choice = spans(tr("The best split is **{test}**, which gains {gain}."), test=self.test(), gain=gain)
        if by_gini:
            tied = [split for split in tied if split.gain("gini") == best.gain("gini")]
            choice += (" ", tr("Others gain as much, so the gain in Gini's index ranks them."))
        if len(tied) > 1:
            choice += (" ", tr("Of equally good splits, the first in the table is taken."))
        text = tr("Its counts are {counts}, so $I$ = {terms} = {value}.")
        terms = impurity_terms(self.counts, criterion)
        own = spans(text, counts=ratio(self.counts), terms=terms, value=write(self.counts))
        return [own, Table(header, rows), choice]

    def _count(self, points: list[int]) -> Counts:
        counts = [0] * len(self.example.fit.class_ids)
        for point in points:
            counts[self.example.classes[point]] += self.draws[point]
        return tuple(counts)


def leaf_verdict(counts: Counts, is_deepest: bool, winner: Styled) -> tuple[Span, ...]:
    """Why a node is a leaf, and of which class."""
    if max(counts) == sum(counts):
        return spans(tr("It is pure, so it is a leaf of class {name}."), name=winner)
    if is_deepest:
        reason = tr("It is at the greatest depth, so it is a leaf.")
    else:
        reason = tr("It has no allowed split, so it is a leaf.")
    if counts.count(max(counts)) > 1:
        text = tr("Its counts {counts} tie, and the first of the leaders, {name}, takes it.")
    else:
        text = tr("Its counts are {counts}, so it predicts {name}.")
    return (reason, " ", *spans(text, counts=ratio(counts), name=winner))


def ratio(counts: Sequence[int]) -> str:
    return ":".join(map(str, counts))
