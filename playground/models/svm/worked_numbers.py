"""A fitted SVM's numbers as they are printed: exact fractions, or decimals that add up.

The solver says which points are on the margin. Their equations are solved again in fractions, which are
kept if they are short and meet the optimality conditions exactly.
Otherwise they are rounded, and each later number is worked from the rounded ones before it, as a reader
would. The places are the fewest at which that still ends at the model's own margins.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from playground.core.errors import UserError
from playground.core.messages import tr
from playground.explain.worked.example import Example
from playground.explain.worked.numerals import (
    MOST_PLACES,
    Vector,
    as_typed,
    decimal,
    dot,
    fixed,
    fraction,
    rounded,
    solve,
)
from playground.models.svm.pairs import Pair

LARGEST_DENOMINATOR = 100_000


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

    @property
    def classes(self) -> dict[int, int]:
        """The index of the class that each sign stands for."""
        return {1: self.pair.positive, -1: self.pair.negative}

    @property
    def constant_class(self) -> int:
        """The class predicted everywhere, if w = 0."""
        return self.classes[1 if self.pair.says_positive(self.pair.machine.scores)[0] else -1]

    @cached_property
    def y(self) -> list[int]:
        return [1 if self.example.classes[row] == self.classes[1] else -1 for row in self.rows]

    @cached_property
    def C(self) -> Fraction | None:
        """None for a hard margin."""
        return None if math.isinf(self.pair.machine.C) else self.setting("C")

    @cached_property
    def bounds(self) -> list[Fraction]:
        """Each point's own C, which is C times its class's weight; 0 for a hard margin."""
        weights = (Fraction(cost).limit_denominator(LARGEST_DENOMINATOR) for cost in self.pair.machine.costs)
        return [self.carry((self.C or 0) * weight) for weight in weights]

    @property
    def is_weighted(self) -> bool:
        return bool((self.pair.machine.costs != 1).any())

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
        lower = [[self.kernel(a, b) for b in self.points[: i + 1]] for i, a in enumerate(self.points)]
        return [[*row, *(later[i] for later in lower[i + 1 :])] for i, row in enumerate(lower)]

    @cached_property
    def support(self) -> list[int]:
        return [i for i, value in enumerate(self.pair.machine.alpha) if value > 0]

    @cached_property
    def free(self) -> list[int]:
        """The support vectors with α < C, which lie on the margin."""
        machine = self.pair.machine
        return [i for i in self.support if machine.alpha[i] < machine.bounds[i]]

    @cached_property
    def alpha(self) -> list[Fraction]:
        own = self.pair.machine.alpha
        alpha = [self.bounds[i] if i in self.support else Fraction() for i in range(len(own))]
        found = self._solved[0] if self.places is None else [rounded(own[i], self.places) for i in self.free]
        for i, value in zip(self.free, found, strict=True):
            alpha[i] = value
        return alpha

    @property
    def alpha_is_unique(self) -> bool:
        """Whether no other α is optimal. This is known only for exact fractions."""
        return self.places is not None or self._solved[1]

    @cached_property
    def _solved(self) -> tuple[list[Fraction], bool]:
        """The free α. Any that the equations leave undetermined keep the solver's value, rounded."""
        if not self.free:
            return [], True
        own, y, C = self.pair.machine.alpha, self.y, self.bounds
        bounded = [j for j in self.support if j not in self.free]
        equations = [
            [
                Fraction(1),
                *(y[j] * self.gram[i][j] for j in self.free),
                y[i] - sum((C[j] * y[j] * self.gram[i][j] for j in bounded), Fraction()),
            ]
            for i in self.free
        ]
        pull = sum((C[j] * y[j] for j in bounded), Fraction())
        equations.append([Fraction(), *(Fraction(y[j]) for j in self.free), -pull])
        places = max(1 - math.floor(math.log10(min(own[self.free]))), 0)
        (_, *alpha), unique = solve(equations, [Fraction(), *(rounded(own[i], places) for i in self.free)])
        return alpha, unique

    @cached_property
    def signed_alpha(self) -> list[Fraction]:
        return [alpha * y for alpha, y in zip(self.alpha, self.y, strict=True)]

    @cached_property
    def w(self) -> Vector:
        """w = Σ αᵢ yᵢ xᵢ, for the linear kernel."""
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
        own = Fraction(self.pair.machine.bias)
        return own.limit_denominator(LARGEST_DENOMINATOR) if self.places is None else self.carry(own)

    @property
    def b_range(self) -> tuple[Fraction, Fraction]:
        """The range of b where no α is free: α = 0 needs y·f ≥ 1, and α = C needs y·f ≤ 1."""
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

    def _is_optimal(self) -> bool:
        if max(value.denominator for row in self.gram for value in row) > LARGEST_DENOMINATOR:
            return False
        if sum(self.signed_alpha) or max(v.denominator for v in (*self.alpha, self.b)) > LARGEST_DENOMINATOR:
            return False
        if not all(0 < self.alpha[i] < (self.bounds[i] or math.inf) for i in self.free):
            return False
        conditions = (
            margin >= 1 if alpha == 0 else margin <= 1 if alpha == C else margin == 1
            for alpha, margin, C in zip(self.alpha, self.margins, self.bounds, strict=True)
        )
        return all(conditions) and self._matches_model()

    def _matches_model(self) -> bool:
        tolerance, machine = 0.4 * 10.0**-self.result_places, self.pair.machine
        lost = any(self.alpha[i] == 0 and machine.alpha[i] > 1e-9 * machine.alpha.max() for i in self.support)
        if lost or abs(float(sum(self.signed_alpha))) >= tolerance:
            return False
        errors = (
            abs(float(y * (total + self.b)) - margin)
            for y, total, margin in zip(self.y, self.sums, self.pair.margins, strict=True)
        )
        flat = machine.is_constant or (
            self.norm_squared == 0 and float(abs(machine.scores - machine.bias).max()) < 1e-7
        )
        return max(errors) < tolerance and (
            flat or math.isclose(self.norm_squared, machine.norm_squared, rel_tol=2e-4)
        )
