"""Tables of more than two features, and the planes that they can be shown on."""

from dataclasses import dataclass, field, replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.slices import UNUSED
from playground.core.words import Words, with_commonest

MAX_FEATURES = 1_000

SlicePlace = tuple[tuple[int, float], ...]  # columns of a table, each with the value at which it stands


@dataclass(frozen=True)
class ColumnPair:
    """The plane of two of the features."""

    x: int
    y: int

    def project(self, values: Floats) -> Floats:
        return values[:, [self.x, self.y]]

    def place(self, values: Floats, points: Floats) -> Floats:
        """The rows, changed as little as possible so that they project on `points`."""
        placed = values.copy()
        placed[:, self.y] = points[:, 1]
        placed[:, self.x] = points[:, 0]  # last, since a strip has no other column
        return placed


STRIP = ColumnPair(0, UNUSED)  # for a table of one feature, where y means nothing


@dataclass(frozen=True, eq=False)
class Components:
    """The plane of the first two principal components of the standardised features."""

    mean: Floats  # (d,)
    scale: Floats  # (d,)
    directions: Floats  # (2, d), orthonormal

    def project(self, values: Floats) -> Floats:
        used = self.directions.any(axis=0)  # words take no part, so they may be missing
        return np.where(used, (values - self.mean) / self.scale, 0.0) @ self.directions.T

    def place(self, values: Floats, points: Floats) -> Floats:
        shift = points - self.project(values)
        shift[np.abs(shift) < 1e-9] = 0.0  # rounding alone must not alter the user's numbers
        return values + shift @ self.directions * self.scale


@dataclass(frozen=True, eq=False)
class FeatureTable:
    names: tuple[str, ...]
    values: Floats  # (m, d); NaN where a value is missing
    plane: ColumnPair | Components
    hidden_rows: Ints  # rows with a missing value on this plane, kept for other planes
    hidden_labels: Ints
    fitted: tuple[int, ...] = ()  # the columns that the model sees, rising; empty where it sees the plane
    words: Words = field(default_factory=dict)  # by column. A model that sees any has `fitted` columns

    @property
    def axes(self) -> tuple[int, int]:
        """Where the plane's two columns are among the fitted ones."""
        assert isinstance(self.plane, ColumnPair)
        x, y = (self.fitted.index(c) if c in self.fitted else UNUSED for c in (self.plane.x, self.plane.y))
        return x, y

    def typical(self, values: Floats) -> Floats:
        """The mean of each column of these rows, or its commonest word."""
        means = np.nansum(values, axis=0) / np.isfinite(values).sum(axis=0).clip(1)
        return with_commonest(means, values, self.words)

    def without_class(self, class_id: int) -> "FeatureTable":
        keep = self.hidden_labels != class_id
        return replace(self, hidden_rows=self.hidden_rows[keep], hidden_labels=self.hidden_labels[keep])
