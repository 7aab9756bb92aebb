"""A fitted SVM's numbers as they are printed: exact fractions, or decimals that add up.

The solver's α are read as fractions, and kept so only if they meet the optimality conditions exactly.
Otherwise they are rounded, and each later number is worked from the rounded ones before it, as a reader
would. The places are the fewest at which that still ends at the model's own margins.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from playground.core.errors import UserError
from playground.core.messages import tr
from playground.families.svm.pairs import Pair
from playground.families.worked.example import Example
from playground.families.worked.numerals import (
    MOST_PLACES,
    Vector,
    as_typed,
    decimal,
    dot,
    fixed,
    fraction,
    rounded,
)

LARGEST_DENOMINATOR = 20_000


@dataclass(frozen=True, eq=False)
class SvmNumbers:
    """Lists have an entry for each point of the pair of classes."""

    example: Example
    pair: Pair
    places: int | None = None  # None for exact fractions
    result_places: int = 3  # of f(x), which is written shorter than the numbers that it comes from

    @classmethod
    def of(cls, example: Example, pair: Pair) -> "SvmNumbers":
        if pair.fit.params["kernel"] != "rbf" and not (typed := example.to_places(4)).is_rounded:
            exact = cls(typed, pair)
            if exact._is_optimal():
                return exact
        for places in range(4, MOST_PLACES + 1):
            for result_places in sorted({3, max(places - 3, 3)}):
                numbers = cls(example.to_places(places), pair, places, result_places)
                if numbers._matches_model():
                    return numbers
        raise UserError(tr("At these settings the sums need too many digits to be worked by hand."))

    def carry(self, value: Fraction) -> Fraction:
        return value if self.places is None else rounded(value, self.places)

    def result(self, value: Fraction) -> Fraction:
        return value if self.places is None else rounded(value, self.result_places)

    def write(self, value: Fraction) -> str:
        return fraction(value) if self.places is None else decimal(value)

    def write_result(self, value: Fraction) -> str:
        return fraction(value) if self.places is None else fixed(value, self.result_places)

    @property
    def is_linear(self) -> bool:
        return bool(self.pair.fit.params["kernel"] == "linear")

    @cached_property
    def rows(self) -> list[int]:
        return [int(row) for row in self.pair.machine.rows]

    @cached_property
    def numbers(self) -> list[int]:
        return [self.example.numbers[row] for row in self.rows]

    @cached_property
    def points(self) -> list[Vector]:
        return [self.example.points[row] for row in self.rows]

    @cached_property
    def classes(self) -> dict[int, int]:
        """The index of the class that each sign stands for."""
        fit, both = self.pair.fit, (self.pair.negative, self.pair.positive)
        chosen = fit.dataset.positive_of(*(int(fit.slots[index]) for index in both))
        return {1 if fit.slots[index] == chosen else -1: index for index in both}

    @cached_property
    def y(self) -> list[int]:
        return [1 if self.example.classes[row] == self.classes[1] else -1 for row in self.rows]

    @cached_property
    def C(self) -> Fraction | None:
        """None for a hard margin."""
        return None if math.isinf(self.pair.machine.C) else self.setting("C")

    def setting(self, name: str) -> Fraction:
        return self.carry(as_typed(self.pair.fit.params[name]))

    def kernel(self, a: Vector, b: Vector) -> Fraction:
        params = self.pair.fit.params
        if self.is_linear:
            return self.carry(dot(a, b))
        if params["kernel"] == "poly":
            return self.carry((self.setting("gamma") * dot(a, b) + self.setting("coef0")) ** params["degree"])
        gap = [p - q for p, q in zip(a, b, strict=True)]
        return self.carry(Fraction(math.exp(-self.setting("gamma") * dot(gap, gap))))

    @cached_property
    def gram(self) -> list[list[Fraction]]:
        return [[self.kernel(a, b) for b in self.points] for a in self.points]

    @cached_property
    def alpha(self) -> list[Fraction]:
        machine = self.pair.machine
        return [self.C if self.C and value == machine.C else self._read(value) for value in machine.alpha]

    @cached_property
    def support(self) -> list[int]:
        return [i for i, value in enumerate(self.pair.machine.alpha) if value > 0]

    @cached_property
    def free(self) -> list[int]:
        """The support vectors with α < C, which lie on the margin."""
        return [i for i in self.support if self.alpha[i] != self.C]

    @cached_property
    def signed_alpha(self) -> list[Fraction]:
        return [alpha * y for alpha, y in zip(self.alpha, self.y, strict=True)]

    @cached_property
    def w(self) -> Vector:
        """For the linear kernel."""
        return tuple(self.carry(dot(self.signed_alpha, column)) for column in zip(*self.points, strict=True))

    def terms(self, x: Vector) -> list[tuple[Fraction, Fraction]]:
        """The products that add up to f(x) − b."""
        if self.is_linear:
            return list(zip(self.w, x, strict=True))
        return [(self.signed_alpha[i], self.kernel(self.points[i], x)) for i in self.support]

    @cached_property
    def sums(self) -> list[Fraction]:
        """f − b at each point."""
        if self.is_linear:
            return [dot(self.w, x) for x in self.points]
        return [dot(self.signed_alpha, row) for row in self.gram]

    @cached_property
    def b(self) -> Fraction:
        if self.free:
            return self.carry(self.y[self.free[0]] - self.sums[self.free[0]])
        return self._read(self._model_b)

    @property
    def b_range(self) -> tuple[Fraction, Fraction]:
        """Where no α is between its bounds: α = 0 needs y·f ≥ 1, and α = C needs y·f ≤ 1."""
        limits = [
            ((y > 0) == (alpha == 0), y - total)
            for y, alpha, total in zip(self.y, self.alpha, self.sums, strict=True)
        ]
        return max(b for lower, b in limits if lower), min(b for lower, b in limits if not lower)

    def f(self, x: Vector) -> Fraction:
        return self.result(sum((a * b for a, b in self.terms(x)), self.b))

    @cached_property
    def margins(self) -> list[Fraction]:
        """y·f at each point."""
        return [y * self.result(total + self.b) for y, total in zip(self.y, self.sums, strict=True)]

    @property
    def slack(self) -> list[Fraction]:
        return [max(1 - margin, Fraction()) for margin in self.margins]

    @cached_property
    def norm_squared(self) -> Fraction:
        return self.carry(dot(self.w, self.w) if self.is_linear else dot(self.alpha, self.margins))

    @property
    def _model_b(self) -> float:
        return self.pair.machine.bias * (1 if self.classes[1] == self.pair.positive else -1)

    def _read(self, value: float) -> Fraction:
        if self.places is None:
            return Fraction(value).limit_denominator(LARGEST_DENOMINATOR)
        return rounded(value, self.places)

    def _is_optimal(self) -> bool:
        if sum(self.signed_alpha) or max(abs(value.denominator) for row in self.gram for value in row) > 1e8:
            return False
        conditions = (
            margin >= 1 if alpha == 0 else margin <= 1 if alpha == self.C else margin == 1
            for alpha, margin in zip(self.alpha, self.margins, strict=True)
        )
        return all(conditions) and self._matches_model()

    def _matches_model(self) -> bool:
        tolerance, machine = 0.4 * 10.0**-self.result_places, self.pair.machine
        errors = (
            abs(float(y * (total + self.b)) - margin)
            for y, total, margin in zip(self.y, self.sums, self.pair.margins, strict=True)
        )
        flat = self.norm_squared == 0 and float(abs(machine.scores - machine.bias).max()) < 1e-7
        return (
            all(self.alpha[i] > 0 or machine.alpha[i] < 1e-9 * machine.alpha.max() for i in self.support)
            and max(errors) < tolerance
            and abs(sum(self.signed_alpha)) < tolerance
            and (flat or math.isclose(self.norm_squared, machine.norm_squared, rel_tol=2e-4))
        )
