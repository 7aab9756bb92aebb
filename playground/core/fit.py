"""A fitted model together with the snapshot that it was fitted on, and the Learner that makes it."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.control import checkpoint
from algorithms.errors import Refusal
from algorithms.scaling import Scaler
from algorithms.scores import accuracy
from algorithms.slices import UNUSED, Slice
from playground.core.bands import banded_prediction
from playground.core.dataset import Dataset
from playground.core.errors import UserError
from playground.core.generators import Recipe
from playground.core.geometry import Grid, Point
from playground.core.messages import tr
from playground.core.params import Number, Param, Params
from playground.core.prediction import GridPrediction
from playground.core.projection import SlicePlace
from playground.core.unseen import UnseenPoints, still_describes, unseen_points
from playground.core.words import Words, WordScaler

if TYPE_CHECKING:
    import typing_extensions

    # With a default, a bare `Fit` is checked too. Python 3.11's own TypeVar takes none.
    M = typing_extensions.TypeVar("M", bound="Classifier", default="Classifier", covariant=True)
else:
    M = TypeVar("M")

UNSEEN_BLOCKS = 4  # scoring can be stopped between them


class Classifier(Protocol):
    """What shared code may assume of a fitted model."""

    @property
    def classes_(self) -> Ints:
        """Class ids, in increasing order."""

    def predict(self, X: Floats, /) -> Ints: ...

    def predict_grid(self, xs: Floats, ys: Floats, /) -> Ints: ...


def model_space(
    points: Floats, standardize: bool, words: Words | None = None, one_hot: bool = True
) -> Scaler:
    scaler = Scaler.fit(points) if standardize and len(points) else Scaler.identity(points.shape[1])
    return WordScaler.around(scaler, words, one_hot) if words else scaler


@dataclass(frozen=True, eq=False)
class Fit(Generic[M]):
    """A fitted model and its data. `model` and `X` use the model's units; the rest use the data's."""

    dataset: Dataset
    adapter: "Learner[M]"
    params: Params
    standardize: bool
    rows: Ints  # the data set's rows that it trained on
    scaler: Scaler
    X: Floats  # those rows in the model's units
    model: M
    seconds: float
    recipe: Recipe | None = None  # the generator that the points came from
    slice_at: SlicePlace = ()  # where the plane lies, for a model of more features than it shows
    _predictions: list[Ints] = field(default_factory=list, init=False, repr=False)
    _unseen_predictions: list[Ints] = field(default_factory=list, init=False, repr=False)

    @classmethod
    def train(
        cls,
        dataset: Dataset,
        adapter: "Learner[M]",
        params: Params,
        standardize: bool,
        rows: Ints | None = None,
        earlier: "Fit[Any] | None" = None,
        recipe: Recipe | None = None,
    ) -> "Fit[M]":
        started = time.perf_counter()
        rows = dataset.train_rows if rows is None else rows
        points = dataset.values[rows]
        scaler = model_space(points, standardize, dataset.words, not adapter.reads_words)
        X = scaler.transform(points)
        warm = earlier.model if earlier and earlier.adapter is adapter else None
        if dataset.words and adapter.reads_words:
            model = adapter.train(
                {**params, "categorical_features": [*dataset.words]}, X, dataset.labels[rows], warm
            )
        elif np.array_equal(rows, dataset.train_rows):  # folds and resamples are trained without ids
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

    def again(self, rows: Ints | None = None, earlier: "Fit[Any] | None" = None, **changes: Any) -> "Fit[M]":
        """Refit on other rows (which may repeat), or with other parameters."""
        rows = self.rows if rows is None else rows
        params = {**self.params, **changes}
        refit = Fit.train(self.dataset, self.adapter, params, self.standardize, rows, earlier, self.recipe)
        return replace(refit, slice_at=self.slice_at)

    def seen_on(self, dataset: Dataset, slice_at: SlicePlace) -> "Fit[M]":
        """The same model on another plane. `dataset` holds the same rows, perhaps with other axes."""
        fit = replace(self, dataset=dataset, slice_at=slice_at)
        fit._predictions.extend(self._predictions)
        return fit

    @property
    def key(self) -> Hashable:
        """A cache key: two fits of the same data share it when their settings and slices are equal."""
        return self.model_key, self.slice_at, self.dataset.fitted and self.axis_of.tobytes()

    @property
    def model_key(self) -> Hashable:
        """`key`, for what does not depend on the slice."""
        return self.adapter.name, self.adapter.revision, repr(self.adapter.in_force(self.params))

    @property
    def points(self) -> Floats:
        return self.dataset.points[self.rows]

    @property
    def values(self) -> Floats:
        """The training points in the data's units, with every feature that the model sees."""
        return self.dataset.values[self.rows]

    @property
    def y(self) -> Ints:
        return self.dataset.labels[self.rows]

    @property
    def class_ids(self) -> Ints:
        """The classes that have training points; the model's class indices point into this."""
        return np.asarray(self.model.classes_, dtype=np.uint8)

    def class_name(self, index: int) -> str:
        return self.dataset.classes[int(self.class_ids[index])]

    def signed_pair(self, picked: tuple[int, int] | None) -> tuple[int, int] | None:
        """The class ids of −1 and +1: those picked, if both have points, or else the first two."""
        present = self.class_ids.tolist()
        if len(present) < 2:
            return None
        first, second = picked if picked and len(set(picked) & set(present)) == 2 else present[:2]
        return (first, second) if self.dataset.positive_of(first, second) == second else (second, first)

    @property
    def slice(self) -> Slice | None:
        """The plane in the model's units. None where the model has just the plane's two features."""
        on = self.dataset.slice(self.slice_at)
        return on and Slice(self.scaler.transform(on.through), self._axis_columns(on))

    def _axis_columns(self, on: Slice) -> tuple[int, int]:
        """The model's columns along x and y. Words that became 0/1 columns have no one column."""
        if not (encoding := self.one_hot):
            return on.axes
        x, y = (
            UNUSED if j in (UNUSED, *encoding.words) else int(encoding.source.searchsorted(j))
            for j in on.axes
        )
        return x, y

    @property
    def one_hot(self) -> WordScaler | None:
        """Set where the model is given a 0/1 column for each word."""
        return self.scaler if isinstance(self.scaler, WordScaler) and not self.adapter.reads_words else None

    def columns(self, values: Floats) -> Floats:
        """Rows of features as the model's columns, still in the data's units."""
        return self.one_hot.columns(values) if self.one_hot else values

    @property
    def input_names(self) -> tuple[str, ...]:
        """Of the columns of `X`."""
        return self.one_hot.names(self.dataset.feature_names) if self.one_hot else self.dataset.feature_names

    @property
    def axis_of(self) -> Ints:
        """For each of the model's features: 0 along x, 1 along y, and −1 off the plane."""
        on = self.dataset.slice()
        return on.axis_of if on else np.arange(2)

    @property
    def plane_scaler(self) -> Scaler:
        """The part of `scaler` that concerns x and y."""
        on = self.slice
        return Scaler(on.project(self.scaler.mean), on.project(self.scaler.scale, 1.0)) if on else self.scaler

    def inputs(self, rows: Ints | None = None) -> Floats:
        """The data set's rows (by default all) in the model's units, with every feature that it sees."""
        return self.scaler.transform(self.dataset.values if rows is None else self.dataset.values[rows])

    def values_at(self, points: Floats) -> Floats:
        """Points of the plane (n, 2) with every feature, in the data's units, shape (n, d)."""
        on = self.dataset.slice(self.slice_at)
        return on.lift(points) if on else points

    def lift(self, points: Floats) -> Floats:
        """`values_at`, in the model's units."""
        return self.scaler.transform(self.values_at(points))

    def to_model(self, point: Point) -> Floats:
        """One point of the plane in the model's units, shape (1, d)."""
        return self.lift(np.array([point]))

    def axes(self, grid: Grid) -> tuple[Any, ...]:
        """The arguments of a model's grid methods: the axes in its units, and the slice if there is one."""
        mean, scale = self.plane_scaler.mean, self.plane_scaler.scale
        return (grid.xs - mean[0]) / scale[0], (grid.ys - mean[1]) / scale[1], *filter(None, [self.slice])

    def evaluate(self, grid: Grid, draft: bool = False) -> GridPrediction:
        if self.dataset.bands:
            return banded_prediction(self.model, self.lift, self.dataset.bands, grid)
        return (self.adapter.draft if draft else self.adapter.evaluate)(self, grid)

    def refinements(self, grid: Grid) -> Iterator[GridPrediction]:
        return iter([self.evaluate(grid)]) if self.dataset.bands else self.adapter.refinements(self, grid)

    def predict(self, points: Floats) -> Ints:
        """At points of the plane. The data set's own may lie off it, and need `predict_rows`."""
        return self.predict_values(self.values_at(points))

    def predict_rows(self, rows: Ints | None = None) -> Ints:
        return self.predict_values(self.dataset.values if rows is None else self.dataset.values[rows])

    def predict_values(self, values: Floats) -> Ints:
        """At rows (n, d) of every feature, in the data's units."""
        X = self.scaler.transform(values)
        return np.asarray(self.model.predict(X)) if len(X) else np.zeros(0, dtype=np.int8)

    @property
    def predictions(self) -> Ints:
        """The predicted class of every point of the data set, including test points."""
        # Not a cached_property: on Python 3.11 that holds one lock for all fits on all threads.
        if not self._predictions:
            self._predictions.append(self.adapter.predictions(self))
        return self._predictions[0]

    @property
    def importances(self) -> Floats | None:
        """Each feature's share of the decrease in impurity, for a model made of trees."""
        shares = getattr(self.model, "feature_importances_", None)
        if self.one_hot and shares is not None:
            return np.asarray(np.bincount(self.one_hot.source, shares), np.float64)
        return shares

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
        """The generator's recipe, or None if the sample has been edited too much to follow it."""
        return self.recipe if self.recipe and still_describes(self.recipe, self.dataset) else None

    @property
    def unseen(self) -> UnseenPoints | None:
        return unseen_points(recipe) if (recipe := self.distribution) else None

    @property
    def unseen_is_scored(self) -> bool:
        return bool(self._unseen_predictions)

    def predict_unseen(self, unseen: UnseenPoints) -> Ints:
        """Predictions for the unseen points, cached. The first call is too slow for a drag."""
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


class Learner(ABC, Generic[M]):
    """The half of a ModelAdapter that a Fit needs: parameters, training and prediction."""

    name: str  # on the command line and in files
    title: str
    short_title: str
    params: tuple[Param, ...]
    measures: Mapping[str, Callable[[Fit[M]], float]] = {}  # for reports and lessons
    works_in_pairs: bool = False  # its layers show one pair of classes at a time
    reads_words: bool = False  # it takes their codes and `categorical_features`; others get 0/1 columns
    draft_cells: int = 20_000  # the largest grid that it can evaluate during a gesture
    revision: int = 0  # changes whenever the model's code is reloaded

    @abstractmethod
    def train(self, params: Params, X: Floats, y: Ints, earlier: Any) -> M:
        """Fit a model. `earlier` is a previous model to warm-start from, or None."""

    def train_with_ids(self, params: Params, X: Floats, y: Ints, earlier: Any, ids: Ints) -> M:
        """Like `train`, with the points' ids, which let a model match points across edits."""
        return self.train(params, X, y, earlier)

    @abstractmethod
    def evaluate(self, fit: Fit[M], grid: Grid) -> GridPrediction: ...

    def predictions(self, fit: Fit[M]) -> Ints:
        """The predicted class of each point of the data set. It is called at every move of a drag."""
        return fit.predict_rows()

    def draft(self, fit: Fit[M], grid: Grid) -> GridPrediction:
        """A cheaper `evaluate`, for use during a gesture."""
        return self.evaluate(fit, grid)

    def refinements(self, fit: Fit[M], grid: Grid) -> Iterator[GridPrediction]:
        """Increasingly accurate predictions on the grid. The last is exact."""
        yield self.evaluate(fit, grid)

    def has_confidence(self, fit: Fit[M]) -> bool:
        """Whether the model reports a confidence. This runs on the GUI thread."""
        return True

    def notice(self, fit: Fit[M]) -> str:
        """A line for the canvas, where the fit needs explaining. Figures show it too."""
        return ""

    def advice(self, fit: Fit[M]) -> str:
        """What the user can do in the window about the `notice`."""
        return ""

    def remedy(self, error: Refusal) -> str:
        """What the user can do in the window after `train` has raised `error`."""
        return ""

    def defaults(self) -> dict[str, Any]:
        return {param.name: param.default for param in self.params}

    def complete(self, chosen: Params) -> Params:
        """A value for each parameter, given those that a Document holds."""
        return {param.name: chosen.get(param.name, param.default) for param in self.params}

    def param(self, name: str) -> Param:
        for param in sorted(self.params, key=lambda param: param.name != name):
            if param.name.lower() == name.lower():
                return param
        known = ", ".join(param.name for param in self.params)
        raise UserError(
            tr(
                "The {model} model has no parameter “{name}”. It has {known}.",
                model=self.name,
                name=name,
                known=known,
            )
        )

    def in_force(self, params: Params) -> dict[str, Any]:
        used = (p for p in self.params if not (p.optional and params[p.name] == p.default))
        return {param.name: params[param.name] for param in used if param.applies(params)}

    def sliders(self, params: Params) -> list[Number]:
        """The numeric parameters that are worth sweeping at these settings."""
        numbers = (param for param in self.params if isinstance(param, Number))
        return [param for param in numbers if param.contrast and param.applies(params)]

    def describe(self, params: Params, without: Sequence[Param] = ()) -> str:
        named = self.in_force(params).keys() - {param.name for param in without}
        settings = (f"{p.label} = {p.show(params[p.name])}" for p in self.params if p.name in named)
        listed = ", ".join(settings)
        return tr("{model}: {settings}", model=self.title, settings=listed) if listed else self.title
