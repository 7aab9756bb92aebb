"""Distances from the probe, exactly where the metric allows."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from algorithms.neighbors.dragging import DraggedKNN
from playground.explain.worked.example import Example
from playground.explain.worked.numerals import Vector, decimal, dot, fixed, rounded
from playground.models.knn.ballot import Ballot


@dataclass(frozen=True, eq=False)
class ProbeDistances:
    example: Example[DraggedKNN]

    @property
    def p(self) -> float:
        return float(self.example.fit.model.p_)

    @cached_property
    def gaps(self) -> list[Vector]:
        query = self.example.query
        return [tuple(abs(a - b) for a, b in zip(x, query, strict=True)) for x in self.example.points]

    @cached_property
    def squares(self) -> list[Fraction]:
        return [dot(gap, gap) for gap in self.gaps]

    @cached_property
    def values(self) -> list[Fraction]:
        return [self._length(gap) for gap in self.gaps]

    @cached_property
    def order(self) -> list[int]:
        """The points, nearest first. The first k are the model's, since its floats may break an exact tie."""
        own = self.neighbours
        return own + sorted((i for i in range(len(self.values)) if i not in own), key=self.values.__getitem__)

    @cached_property
    def ballot(self) -> Ballot:
        assert self.example.probe
        return Ballot.at(self.example.fit, self.example.probe)

    @property
    def neighbours(self) -> list[int]:
        return [int(i) for i in self.ballot.indices[: self.ballot.k]]

    @cached_property
    def places(self) -> int:
        """Decimal places enough to tell unequal distances apart, and to give the shortest three digits."""
        distinct = {rounded(value, 12) for value in self.values}
        least = max(3, 2 - math.floor(math.log10(min(distinct - {Fraction()}, default=Fraction(1)))))
        return next(
            (p for p in range(least, 12) if len({rounded(v, p) for v in distinct}) == len(distinct)), 12
        )

    def write(self, value: Fraction) -> str:
        short = rounded(value, self.places)
        return decimal(short) if short == value else fixed(value, self.places)

    def _length(self, gap: Vector) -> Fraction:
        *shorter, long = sorted(gap)
        if self.p == 1:
            return sum(shorter, long)
        if math.isinf(self.p) or not any(shorter):
            return long
        if self.p == 2:
            return Fraction(math.isqrt(int(dot(gap, gap) * 10**60)), 10**30)
        return long * Fraction((1 + sum(float(short / long) ** self.p for short in shorter)) ** (1 / self.p))
