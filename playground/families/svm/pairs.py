"""One two-class machine of an SVM, tied back to the plane."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.svm import BinaryMachine
from playground.core.fit import Fit

ON_MARGIN = 1e-5  # slack below this is rounding


@dataclass(frozen=True, eq=False)
class Pair:
    fit: Fit
    negative: int  # indices into the model's classes; f is positive for the second
    positive: int

    @classmethod
    def picked(cls, fit: Fit, slots: tuple[int, int] | None) -> "Pair | None":
        """The pair that the user picked if both have points, or else the first. None for one class."""
        present = fit.slots.tolist()
        if len(present) < 2:
            return None
        if slots and slots[0] != slots[1] and all(slot in present for slot in slots):
            return cls(fit, *sorted(present.index(slot) for slot in slots))
        return cls(fit, 0, 1)

    @property
    def machine(self) -> BinaryMachine:
        machine: BinaryMachine = self.fit.model.machines_[self.negative, self.positive]
        return machine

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

    @property
    def violators(self) -> Bools:
        return (self.machine.alpha > 0) & (self.slack > ON_MARGIN)
