"""One two-class machine of an SVM, with its points in the data's units."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.slices import Slice
from algorithms.svm import SVM, BinaryMachine
from algorithms.svm.machine import DecisionFunction
from playground.core.fit import Fit

ON_MARGIN = 1e-5  # slack below this is rounding
ON_BOUNDARY = 1e-12  # a score below this share of the largest one counts as 0


@dataclass(frozen=True, eq=False)
class _Negated:
    function: DecisionFunction

    @property
    def rounding(self) -> float:
        return self.function.rounding

    def at(self, points: Floats) -> Floats:
        return -self.function.at(points)

    def on_grid(self, xs: Floats, ys: Floats, out: Floats) -> None:
        self.function.on_grid(xs, ys, out)
        np.negative(out, out=out)

    def sliced(self, on: Slice) -> "_Negated":
        return _Negated(self.function.sliced(on))


@dataclass(frozen=True, eq=False)
class Pair:
    """A machine whose +1 is the data set's positive class. In `algorithms`, +1 is the later class."""

    fit: Fit[SVM]
    negative: int  # indices into the model's classes; f is positive for the second
    positive: int

    @classmethod
    def of(cls, fit: Fit[SVM], first: int, second: int) -> "Pair":
        """From two indices into the model's classes, in either order."""
        class_ids = fit.class_ids[[first, second]].tolist()
        return (
            cls(fit, first, second)
            if fit.dataset.positive_of(*class_ids) == class_ids[1]
            else cls(fit, second, first)
        )

    @classmethod
    def picked(cls, fit: Fit[SVM], class_ids: tuple[int, int] | None) -> "Pair | None":
        """The pair that the user picked if both have points, or else the first. None for one class."""
        signed = fit.signed_pair(class_ids)
        return cls(fit, *map(fit.class_ids.tolist().index, signed)) if signed else None

    @property
    def is_reversed(self) -> bool:
        """Whether f has the opposite sign to that of the machine in `algorithms`."""
        return self.positive < self.negative

    @cached_property
    def machine(self) -> BinaryMachine:
        machine: BinaryMachine = self.fit.model.machines_[
            min(self.negative, self.positive), max(self.negative, self.positive)
        ]
        if not self.is_reversed:
            return machine
        return replace(
            machine,
            signs=-machine.signs,
            bias=-machine.bias,
            scores=-machine.scores,
            weights=None if machine.weights is None else -machine.weights,
            function=_Negated(machine.function),
        )

    @property
    def points(self) -> Floats:
        """The machine's training points in the data's units."""
        return self.fit.points[self.machine.rows]

    @property
    def margins(self) -> Floats:
        """y·f(x) of each point."""
        return self.machine.signs * self.machine.scores

    @property
    def slack(self) -> Floats:
        """ξ = max(0, 1 − y·f(x)) of each point."""
        return np.maximum(0.0, 1 - self.margins)

    def says_positive(self, scores: Floats) -> Bools:
        """Whether each score predicts the positive class. A score of 0 goes to the earlier class."""
        return scores >= 0 if self.is_reversed else scores > 0

    def count_mistakes(self, scores: Floats) -> int:
        return int(np.count_nonzero(self.says_positive(scores) != (self.machine.signs > 0)))

    def on_boundary(self, scores: Floats) -> Bools:
        return np.abs(scores) <= ON_BOUNDARY * np.abs(self.machine.scores).max()

    @property
    def violators(self) -> Bools:
        return (self.machine.alpha > 0) & (self.slack > ON_MARGIN)
