"""The points that the textbook code runs on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.arrays import Floats, Ints
from playground.core.errors import UserError
from playground.core.fit import Fit
from playground.core.marks import POINT_SIZE, Label, Mark, Points
from playground.core.messages import tr
from playground.core.text import coordinate, shortened
from playground.core.view import ViewContext
from playground.explain.highlights import spotlight

MOST_POINTS = 300
SUBSAMPLE = 100


class NumberTag(Label):
    """A point's number, for when the plane does not number them all."""


@dataclass(frozen=True, eq=False)
class Sample:
    fit: Fit[Any]  # each walkthrough knows its own model
    rows: Ints  # of the data set
    available: int  # how many there were before subsampling
    pair: tuple[int, int] | None = None  # the class ids of −1 and +1, for code that takes two classes

    @classmethod
    def of(cls, context: ViewContext, two_classes: bool) -> "Sample":
        fit, dataset = context.fit, context.fit.dataset
        pair = fit.signed_pair(context.pair) if two_classes else None
        if two_classes and pair is None:
            raise UserError(tr("This algorithm needs training points of two classes."))
        rows = fit.rows[np.isin(fit.y, pair)] if pair else fit.rows
        if len(rows) <= MOST_POINTS:
            return cls(fit, rows, len(rows), pair)
        chosen = dataset.stratified_share(SUBSAMPLE / len(rows), np.isin(np.arange(len(dataset)), rows))
        class_ids, firsts = np.unique(dataset.labels[rows], return_index=True)
        missing = ~np.isin(class_ids, dataset.labels[chosen])
        chosen[rows[firsts[missing]]] = True  # a rare class keeps one point
        return cls(fit, np.flatnonzero(chosen), len(rows), pair)

    @property
    def is_subsample(self) -> bool:
        return len(self.rows) < self.available

    @property
    def arguments(self) -> dict[str, Any]:
        """The settings that the textbook code takes."""
        optional = {param.name for param in self.fit.adapter.params if param.optional}
        return {name: value for name, value in self.fit.params.items() if name not in optional}

    @property
    def points(self) -> Floats:
        return self.fit.dataset.points[self.rows]

    @property
    def X(self) -> Floats:
        return self.fit.inputs(self.rows)

    @property
    def labels(self) -> Ints:
        return self.fit.dataset.labels[self.rows]

    @property
    def signs(self) -> Ints:
        assert self.pair
        return np.where(self.labels == self.pair[1], 1, -1)

    def number(self, index: int) -> int:
        """The number that the user sees for the sample's point `index`."""
        return int(self.rows[index]) + 1

    def name(self, index: int) -> str:
        return tr("point {number}", number=self.number(index))

    def position(self, feature: int, value: float) -> float:
        """A feature's value, converted from the model's units to the data's."""
        return float(value * self.fit.scaler.scale[feature] + self.fit.scaler.mean[feature])

    def axis_name(self, feature: int) -> str:
        return shortened((self.fit.dataset.x_name, self.fit.dataset.y_name)[feature], 16)

    def written(self, feature: int, position: float) -> str:
        """The position, written with enough digits to place it among the points."""
        return coordinate(position, np.ptp(self.points[:, feature]) / 300)

    def marks(self, counts: Ints | None = None) -> list[Mark]:
        """The points, with areas in proportion to `counts`. Those with none are faint."""
        counts = np.ones(len(self.rows), int) if counts is None else counts
        sizes, points, labels = POINT_SIZE * np.sqrt(counts.clip(1, 6)), self.points, self.labels
        return [
            Points(points[chosen], class_id, sizes[chosen], opacity=1.0 if counted else 0.22)
            for counted in (False, True)
            for class_id in np.unique(labels).tolist()
            if (chosen := (labels == class_id) & ((counts > 0) == counted)).any()
        ]

    def pointing_at(self, indices: Sequence[int]) -> list[Mark]:
        marks: list[Mark] = []
        for index in indices:
            at = self.points[index]
            tag = NumberTag(tuple(at), str(self.number(index)), "own", 12, (0, 0), (12, 8), True, True)
            marks += [*spotlight(at), tag]
        return marks
