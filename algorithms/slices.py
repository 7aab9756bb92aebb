"""A plane through the space of many features, on which a model can be drawn exactly.

Two features vary and the others stand still. What those contribute to a kernel or a distance is then a
constant for each training point, and a tree's tests on them always go the same way. So on a slice each model
is again a model of two features, and its quick grids serve.
"""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints

UNUSED = -1


@dataclass(frozen=True, eq=False)
class Slice:
    through: Floats  # (d,) a point on the plane
    axes: tuple[int, int]  # the features along x and y; UNUSED where the model does not see that axis

    @property
    def others(self) -> Ints:
        """The features that stand still."""
        return np.flatnonzero(self.axis_of < 0)

    @property
    def axis_of(self) -> Ints:
        """For each feature: 0 along x, 1 along y, and −1 if it stands still."""
        features = np.arange(len(self.through))
        return (features == self.axes[0]) + 2 * (features == self.axes[1]) - 1

    def project(self, values: Floats, unused: float = 0.0) -> Floats:
        """From (..., d) to (..., 2)."""
        return np.where(np.array(self.axes) == UNUSED, unused, values[..., list(self.axes)])

    def lift(self, points: Floats) -> Floats:
        """From (n, 2) to (n, d), on the plane."""
        axis_of = self.axis_of
        return np.where(axis_of < 0, self.through, points[:, axis_of])

    def tests(self, feature: Ints, threshold: Floats) -> tuple[Ints, Floats]:
        """A tree's tests on the plane: one of a feature that stands still becomes x ≤ ∞ or x ≤ −∞."""
        axis = self.axis_of.take(feature)
        settled = np.where(self.through.take(feature) <= threshold, np.inf, -np.inf)
        return axis.clip(0), np.where(axis < 0, settled, threshold)

    def offsets(self, X: Floats) -> Floats:
        """How far each row lies from the plane, in each of the other features."""
        return (X - self.through)[:, self.others]
