"""A fitted model together with the snapshot that it was fitted on."""

import time
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.control import checkpoint
from algorithms.scaling import Scaler
from algorithms.scores import accuracy
from playground.core.dataset import Dataset
from playground.core.generators import Recipe
from playground.core.geometry import Grid, Point
from playground.core.params import Params
from playground.core.unseen import UnseenPoints, still_describes, unseen_points

if TYPE_CHECKING:
    from playground.core.adapter import ModelAdapter

UNSEEN_BLOCKS = 4  # scoring can be stopped between them


def model_space(points: Floats, standardize: bool) -> Scaler:
    return Scaler.fit(points) if standardize and len(points) else Scaler.identity(2)


@dataclass(frozen=True, eq=False)
class Fit:
    """The model works in its own units (standardised or not); everything else is in the data's."""

    dataset: Dataset
    adapter: "ModelAdapter"
    params: Params
    standardize: bool
    rows: Ints  # the data set's rows that it trained on
    scaler: Scaler
    X: Floats  # those rows in the model's units
    model: Any  # its `classes_` are class ids
    seconds: float
    recipe: Recipe | None = None  # the generator that the points came from
    _predictions: list[Ints] = field(default_factory=list, init=False, repr=False)
    _unseen_predictions: list[Ints] = field(default_factory=list, init=False, repr=False)

    @classmethod
    def train(
        cls,
        dataset: Dataset,
        adapter: "ModelAdapter",
        params: Params,
        standardize: bool,
        rows: Ints | None = None,
        earlier: "Fit | None" = None,
        recipe: Recipe | None = None,
    ) -> "Fit":
        started = time.perf_counter()
        rows = dataset.train_rows if rows is None else rows
        points = dataset.points[rows]
        scaler = model_space(points, standardize)
        X = scaler.transform(points)
        warm = earlier.model if earlier and earlier.adapter is adapter else None
        if np.array_equal(rows, dataset.train_rows):  # folds and resamples go by position
            model = adapter.train_with_ids(params, X, dataset.labels[rows], warm, dataset.ids[rows])
        else:
            model = adapter.train(params, X, dataset.labels[rows], warm)
        return cls(
            dataset,
            adapter,
            params,
            standardize,
            rows,
            scaler,
            X,
            model,
            time.perf_counter() - started,
            recipe,
        )

    def again(self, rows: Ints | None = None, earlier: "Fit | None" = None, **changes: Any) -> "Fit":
        """The same model on other rows (which may repeat), or with other parameters."""
        rows = self.rows if rows is None else rows
        params = {**self.params, **changes}
        return Fit.train(self.dataset, self.adapter, params, self.standardize, rows, earlier, self.recipe)

    @property
    def key(self) -> Hashable:
        """Equal for fits of the same data exactly when they have the same settings."""
        return self.adapter.name, self.adapter.revision, repr(self.adapter.in_force(self.params))

    @property
    def points(self) -> Floats:
        return self.dataset.points[self.rows]

    @property
    def y(self) -> Ints:
        return self.dataset.labels[self.rows]

    @property
    def class_ids(self) -> Ints:
        """The classes that have training points; the model's class indices point into this."""
        return np.asarray(self.model.classes_, dtype=np.uint8)

    def class_name(self, index: int) -> str:
        return self.dataset.classes[int(self.class_ids[index])]

    def to_model(self, point: Point) -> Floats:
        """One point of the plane in the model's units, shape (1, 2)."""
        return self.scaler.transform(np.array([point]))

    def axes(self, grid: Grid) -> tuple[Floats, Floats]:
        """A grid's axes in the model's units."""
        mean, scale = self.scaler.mean, self.scaler.scale
        return (grid.xs - mean[0]) / scale[0], (grid.ys - mean[1]) / scale[1]

    def predict(self, points: Floats) -> Ints:
        if len(points) == 0:
            return np.zeros(0, dtype=np.int8)
        return np.asarray(self.model.predict(self.scaler.transform(points)))

    @property
    def predictions(self) -> Ints:
        """For every point of the data set, test points too."""
        # Not a cached_property: on Python 3.11 that holds one lock for all fits on all threads.
        if not self._predictions:
            self._predictions.append(self.adapter.predictions(self))
        return self._predictions[0]

    @property
    def mistakes(self) -> Bools:
        return np.asarray(self.predictions != self.dataset.labels)

    @property
    def train_accuracy(self) -> float:
        return accuracy(self.y, self.predictions[self.rows])

    @property
    def test_accuracy(self) -> float | None:
        test = self.dataset.is_test
        return accuracy(self.dataset.labels[test], self.predictions[test]) if test.any() else None

    @property
    def distribution(self) -> Recipe | None:
        """The generator, unless the user's edits have left it behind."""
        return self.recipe if self.recipe and still_describes(self.recipe, self.dataset) else None

    @property
    def unseen(self) -> UnseenPoints | None:
        return unseen_points(recipe) if (recipe := self.distribution) else None

    @property
    def unseen_is_scored(self) -> bool:
        return bool(self._unseen_predictions)

    def predict_unseen(self, unseen: UnseenPoints) -> Ints:
        """For this fit's own unseen points. The first call is too slow for a drag."""
        if not self._unseen_predictions:
            blocks = []
            for points in np.array_split(unseen.points, UNSEEN_BLOCKS):
                checkpoint()
                blocks.append(self.predict(points))
            self._unseen_predictions.append(np.concatenate(blocks))
        return self._unseen_predictions[0]

    @property
    def unseen_accuracy(self) -> float | None:
        return accuracy(unseen.labels, self.predict_unseen(unseen)) if (unseen := self.unseen) else None

    @property
    def best_possible_accuracy(self) -> float | None:
        return unseen.best_accuracy if (unseen := self.unseen) else None
