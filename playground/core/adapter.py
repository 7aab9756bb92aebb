"""A ModelAdapter is all that the app knows about one kind of model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from algorithms.arrays import Bools, Floats, Ints
from algorithms.errors import Refusal
from playground.core.content import OptionValue
from playground.core.contours import class_boundaries, square_boundary
from playground.core.errors import UserError
from playground.core.fit import Fit
from playground.core.geometry import Grid, Point
from playground.core.marks import Mark
from playground.core.messages import tr
from playground.core.params import Number, Param, Params, always
from playground.core.view import View


@dataclass(frozen=True)
class Layer:
    name: str
    label: str
    help: str
    default: bool = True
    key: Mark | None = None  # its swatch in the legend, while it is hidden or has nothing to draw
    applies: Callable[[Params], bool] = always  # whether the model can have it at these settings
    slow: bool = False  # after a gesture it follows the exact picture, rather than hold it up


@dataclass(frozen=True, eq=False)
class GridPrediction:
    """A model evaluated on a grid. Every array has shape (rows, columns)."""

    winners: Ints  # indices into the model's classes
    confidence: NDArray[Any]  # from 0 (a toss-up) to 1
    lead: NDArray[Any] | None = None  # falls smoothly to 0 at the boundary, placing it between pixels
    ties: Bools | None = None
    boundary: Floats | None = None  # exact segments (n, 2, 2), where the adapter knows them
    square_corners: bool = False  # the boundary is parallel to the axes, so it is not smoothed
    detail: Any = None  # whatever the adapter's own layers can reuse
    asked: float = 1.0  # the share of cells that the model was asked about; the rest are guessed
    traced: bool = True  # every cell beside the boundary that has been found is among them

    def outline(self, grid: Grid) -> list[Floats] | Floats:
        """The decision boundary, as the paths of a Lines mark."""
        if self.boundary is not None:
            return self.boundary
        if self.square_corners:
            return square_boundary(self.winners, *grid.walls)
        return class_boundaries(grid, self.winners, self.lead)


@dataclass(frozen=True)
class VisibleLayers:
    layers: frozenset[str]
    pair: tuple[int, int] | None = None  # class ids


@dataclass(frozen=True)
class Script:
    """The same model in scikit-learn."""

    import_line: str
    constructor: str
    differences: Sequence[str]  # written into the script as comments, with the warning last
    warning: str = ""  # what to know before running it
    setup: str = ""  # lines that the constructor needs
    labels: Sequence[
        int
    ] = ()  # that the model wants for the classes that it trains on, in place of class ids
    standardizes: bool = False  # the model does so itself, where the fit did

    @classmethod
    def calling(
        cls, module: str, name: str, arguments: Params, differences: Sequence[str], warning: str = ""
    ) -> "Script":
        listed = ", ".join(f"{key}={value!r}" for key, value in arguments.items())
        comments = [*differences, warning] if warning else differences
        return cls(f"from {module} import {name}", f"{name}({listed})", comments, warning)


class ModelAdapter(ABC):
    name: str  # on the command line and in files
    title: str
    short_title: str
    params: tuple[Param, ...]
    layers: tuple[Layer, ...]
    views: tuple[View, ...]
    measures: Mapping[str, Callable[[Fit], float]] = {}  # for reports and lessons
    works_in_pairs: bool = False  # its layers concern two classes at a time
    draft_cells: int = 20_000  # the grid that it can afford during a gesture
    revision: int = 0  # tells one version of its code from the next

    @abstractmethod
    def train(self, params: Params, X: Floats, y: Ints, earlier: Any) -> Any:
        """A fitted model. `earlier` is a previous one, or None, to start from."""

    def train_with_ids(self, params: Params, X: Floats, y: Ints, earlier: Any, ids: Ints) -> Any:
        """`train`, for a model that should recognise its points after an edit."""
        return self.train(params, X, y, earlier)

    @abstractmethod
    def evaluate(self, fit: Fit, grid: Grid) -> GridPrediction: ...

    @abstractmethod
    def layer_marks(
        self, fit: Fit, grid: Grid, prediction: GridPrediction, visible: VisibleLayers
    ) -> list[Mark]: ...

    @abstractmethod
    def summary(self, fit: Fit) -> str:
        """A few words for the status bar."""

    @abstractmethod
    def script(self, fit: Fit) -> Script: ...

    def predictions(self, fit: Fit) -> Ints:
        """For the data set's own points, which is asked at every move of a drag."""
        return fit.predict(fit.dataset.points)

    def draft_summary(self, fit: Fit) -> str:
        """During a gesture."""
        return self.summary(fit)

    def draft(self, fit: Fit, grid: Grid) -> GridPrediction:
        """During a gesture."""
        return self.evaluate(fit, grid)

    def refinements(self, fit: Fit, grid: Grid) -> Iterator[GridPrediction]:
        """Ever better fields, of which the last is exact."""
        yield self.evaluate(fit, grid)

    def cursor_marks(self, fit: Fit, point: Point, visible: VisibleLayers) -> list[Mark]:
        return []

    def view_at(self, fit: Fit, point: Point, reach: Point) -> tuple[str, Mapping[str, OptionValue]] | None:
        """The view, and its options, that explains the model's own mark within `reach` of a click.

        This runs on the GUI thread, so it only looks things up.
        """
        return None

    def has_confidence(self, fit: Fit) -> bool:
        """Whether it tells how sure it is. This runs on the GUI thread."""
        return True

    def notice(self, fit: Fit) -> str:
        """A line for the canvas, where the fit needs explaining. Figures show it too."""
        return ""

    def advice(self, fit: Fit) -> str:
        """What to try in the window about the `notice`."""
        return ""

    def remedy(self, error: Refusal) -> str:
        """What to try in the window after `train` has raised this."""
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
        return {param.name: params[param.name] for param in self.params if param.applies(params)}

    def sliders(self, params: Params) -> list[Number]:
        """The numeric parameters that are worth sweeping at these settings."""
        numbers = (param for param in self.params if isinstance(param, Number))
        return [param for param in numbers if param.contrast and param.applies(params)]

    def describe(self, params: Params) -> str:
        settings = (f"{p.label} = {p.show(params[p.name])}" for p in self.params if p.applies(params))
        listed = ", ".join(settings)
        return tr("{model}: {settings}", model=self.title, settings=listed) if listed else self.title
