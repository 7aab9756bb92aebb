"""The points of a worked example, written with as few digits as will do."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Generic

import numpy as np

from algorithms.arrays import Floats
from playground.core.errors import UserError
from playground.core.fit import Fit, M
from playground.core.geometry import Box, Point
from playground.core.messages import tr
from playground.core.text import Block, Span, Styled, Table, shortened, spans, symbol
from playground.explain.highlights import class_span
from playground.explain.worked.numerals import MOST_PLACES, Vector, as_typed, decimal, rounded, vector

MOST_POINTS = 20
LARGEST, FINEST = 1e6, 1e-4  # of a coordinate, and of the points' spread
MOST_FEATURES = 6
SYMBOLS = (symbol(0), symbol(1))


def require_few_points(count: int) -> None:
    if count > MOST_POINTS:
        raise UserError(
            tr(
                "A worked solution takes at most {limit} training points, and there are {n:,}.",
                limit=MOST_POINTS,
                n=count,
            )
        )


@dataclass(frozen=True, eq=False)
class Example(Generic[M]):
    fit: Fit[M]
    probe: Point | None
    scaled: bool  # whether the working is in the model's standardised units
    places: int = MOST_PLACES

    @classmethod
    def of(cls, fit: Fit[M], probe: Point | None, scaled: bool) -> "Example[M]":
        require_few_points(len(fit.rows))
        if (count := len(fit.input_names)) > MOST_FEATURES:
            raise UserError(
                tr(
                    "A worked solution takes at most {limit} features, and there are {n:,}.",
                    limit=MOST_FEATURES,
                    n=count,
                )
            )
        example = cls(fit, probe, scaled and fit.standardize)
        if np.abs(example._values).max() >= LARGEST or 0 < example._spread < FINEST:
            raise UserError(
                tr(
                    "To be worked by hand, the coordinates must stay below {largest:,.0f} "
                    "and spread over at least {finest}.",
                    largest=LARGEST,
                    finest=FINEST,
                )
            )
        if any(
            len({x[axis] for x in example._written}) < len(set(example._values[:, axis]))
            for axis in range(count)
        ):
            raise UserError(tr("Some coordinates differ too little to be told apart by hand."))
        return example

    def to_places(self, places: int) -> "Example[M]":
        return Example(self.fit, self.probe, self.scaled, places)

    def shortest(self, will_do: Callable[["Example[M]"], bool]) -> "Example[M]":
        """The example rounded to four digits of the points' spread, or to as many more as `will_do` needs."""
        least = max(3 - math.floor(math.log10(self._spread or 1.0)), 2)
        return next(filter(will_do, map(self.to_places, range(least, 18))), self)

    @cached_property
    def points(self) -> list[Vector]:
        return self._written[: len(self.fit.rows)]

    @property
    def query(self) -> Vector:
        """The probe, where there is one."""
        return self._written[len(self.fit.rows)]

    @property
    def is_rounded(self) -> bool:
        return self._written != [tuple(map(as_typed, row)) for row in self._values]

    @cached_property
    def numbers(self) -> list[int]:
        return [int(row) + 1 for row in self.fit.rows]

    @cached_property
    def classes(self) -> list[int]:
        """Each point's index among the model's classes."""
        return [int(index) for index in self.fit.class_ids.searchsorted(self.fit.y)]

    @property
    def axes(self) -> tuple[str, ...]:
        names = self.fit.input_names
        # The SVM's solution uses these letters as symbols.
        taken = {"", "y", "b", "w", "f"} if self.fit.adapter.works_in_pairs else {""}
        plain = max(map(len, names)) <= 6 and len(set(names) - taken) == len(names)
        return names if plain else tuple(map(symbol, range(len(names))))

    def name(self, index: int) -> Styled:
        return class_span(self.fit, self.fit.class_ids[index], 12)

    def class_of(self, point: int) -> Styled:
        return self.name(self.classes[point])

    def table(self, points: list[int] | None = None) -> Table:
        rows: list[list[Span]] = [
            [str(self.numbers[i]), *map(decimal, self.points[i]), self.class_of(i)]
            for i in (range(len(self.points)) if points is None else points)
        ]
        return Table([tr("point"), *self.axes, tr("class")], rows)

    def remarks(self) -> list[Block]:
        """How the table differs from the plane."""
        dataset, scaler, remarks = self.fit.dataset, self.fit.scaler, list[Block]()
        if self.axes != self.fit.input_names and dataset.fitted:
            pairs = zip(self.axes, self.fit.input_names, strict=True)
            remarks.append((", ".join(f"{short}: {shortened(name, 60)}" for short, name in pairs),))
        elif self.axes != self.fit.input_names:
            text = tr("Here x₁ is “{first}” and x₂ is “{second}”.")
            remarks.append(
                spans(text, first=shortened(dataset.x_name, 60), second=shortened(dataset.y_name, 60))
            )
        if self.fit.one_hot:
            remarks.append(
                (tr("Each word is a 0/1 column: the model sees {n:,} columns.", n=len(self.axes)),)
            )
        if self.scaled:
            text = tr(
                "The coordinates are standardised: the means {means} were subtracted, "
                "and the results divided by the standard deviations {deviations}."
            )
            means, deviations = (
                vector(as_typed(float(f"{value:.8g}")) for value in values)
                for values in (scaler.mean, scaler.scale)
            )
            remarks.append(spans(text, means=means, deviations=deviations))
        if self.is_rounded:
            remarks.append(spans(tr("The coordinates are rounded to {n} decimal places."), n=self.places))
        if dataset.is_test.any():
            remarks.append((tr("The hollow points are test points, and take no part."),))
        return remarks

    @cached_property
    def _values(self) -> Floats:
        values = np.vstack([self.fit.values, self.fit.values_at(np.reshape(self.probe or (), (-1, 2)))])
        return self.fit.scaler.transform(values) if self.scaled else self.fit.columns(values)

    @property
    def _spread(self) -> float:
        return float(np.ptp(self._values[: len(self.fit.rows)], axis=0).max())

    @cached_property
    def _written(self) -> list[Vector]:
        return [tuple(rounded(as_typed(value), self.places) for value in row) for row in self._values]


def round_spot(fit: Fit) -> Point:
    """A place to classify where the user has picked none: central, in round numbers, and on no point."""
    box = Box.around(fit.points)
    axes = []
    for middle, span in zip(box.centre, (box.width, box.height), strict=True):
        places = -math.floor(math.log10(span / 2.5))
        axes.append([round(round(middle, places) + step * 10.0**-places, places) for step in range(-2, 3)])
    taken = {(x, y) for x, y in fit.points.tolist()}
    steps = sorted(np.ndindex(5, 5), key=lambda step: math.dist(step, (2, 2)))
    spots = [(axes[0][i], axes[1][j]) for i, j in steps]
    return next((spot for spot in spots if spot not in taken), spots[0])
