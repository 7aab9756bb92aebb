"""A ModelAdapter is all that the app knows about one kind of model."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from algorithms.arrays import Floats, Ints
from playground.core.content import OptionValue
from playground.core.dataset import Dataset
from playground.core.fit import Fit, Learner, M
from playground.core.geometry import Grid, Point
from playground.core.marks import Mark
from playground.core.params import Params, always
from playground.core.prediction import GridPrediction
from playground.core.view import View


@dataclass(frozen=True)
class Layer:
    name: str
    label: str
    help: str
    default: bool = True
    applies: Callable[[Params], bool] = always  # whether the layer exists at these settings
    slow: bool = False  # after a gesture, drawn later than the exact picture so as not to delay it
    any_features: bool = True  # it is true of a model of any features, not only of the plane's two
    on_bands: bool = False  # it can be drawn where an axis holds words

    def suits(self, dataset: Dataset) -> bool:
        return (self.any_features or not dataset.fitted) and (self.on_bands or not dataset.bands)


@dataclass(frozen=True)
class VisibleLayers:
    layers: frozenset[str]
    pair: tuple[int, int] | None = None  # class ids
    insisted: frozenset[str] = frozenset()  # drawn even where they are too fine to see well


@dataclass(frozen=True)
class Script:
    """The same model in scikit-learn."""

    import_line: str
    constructor: str
    differences: Sequence[str]  # written into the script as comments, with the warning last
    warning: str = ""  # shown to the user before they run the script
    setup: str = ""  # lines that the constructor needs
    labels: Sequence[int] = ()  # the labels that the model expects in place of class ids
    standardizes: bool = False  # the model standardises by itself, so it needs no pipeline

    @classmethod
    def calling(
        cls, module: str, name: str, arguments: Params, differences: Sequence[str], warning: str = ""
    ) -> "Script":
        listed = ", ".join(f"{key}={value!r}" for key, value in arguments.items())
        comments = [*differences, warning] if warning else differences
        return cls(f"from {module} import {name}", f"{name}({listed})", comments, warning)


@dataclass(frozen=True, eq=False)
class PointColumn:
    name: str
    title: str
    help: str
    values: Floats  # (n,) for the data set's rows; NaN where a point has none
    holds_classes: bool = False  # its values are class ids
    whole: bool = False
    words: Sequence[str] = ()  # if its values are their codes


Columns = tuple[list[PointColumn], str]  # and a line to go under the table


class ModelAdapter(Learner[M]):
    """A Learner, with its layers on the plane, its views and its words."""

    keywords: str = ""  # a pattern for the lower-case names of users' classes of this kind
    rubric = "playground.core.rubric:EXACT"  # names the Rubric by which such a class is judged
    # What a lesson may ask students to pick: indices of training points, given the fit and the probe.
    point_sets: Mapping[str, Callable[[Fit[M], Callable[[], Floats]], Ints]] = {}
    on_words: Mapping[str, Any] = {}  # its settings for a table of only words
    equal_scales: bool = True  # distances matter to it, so a figure must not stretch an axis
    layers: tuple[Layer, ...]
    views: tuple[View, ...]

    @abstractmethod
    def layer_marks(
        self, fit: Fit[M], grid: Grid, prediction: GridPrediction, visible: VisibleLayers
    ) -> list[Mark]: ...

    @abstractmethod
    def summary(self, fit: Fit[M]) -> str:
        """A few words for the status bar."""

    @abstractmethod
    def script(self, fit: Fit[M]) -> Script: ...

    def views_for(self, dataset: Dataset) -> list[View]:
        """Those that are true of a model of this data set's features."""
        true = (view for view in self.views if view.any_features or not dataset.fitted)
        is_wide = dataset.table and len(dataset.table.names) > 1
        return [
            view
            for view in true
            if (is_wide or not view.needs_table) and not (dataset.words and view.needs_numbers)
        ]

    def details(self, fit: Fit[M]) -> dict[str, Any]:
        """What a report says of the fit, besides the `measures`."""
        return {}

    def draft_summary(self, fit: Fit[M]) -> str:
        """A cheaper `summary`, for use during a gesture."""
        return self.summary(fit)

    def cursor_marks(self, fit: Fit[M], point: Point, visible: VisibleLayers) -> list[Mark]:
        return []

    def view_at(
        self, fit: Fit[M], point: Point, reach: Point
    ) -> tuple[str, Mapping[str, OptionValue]] | None:
        """The view, and its options, that explains the model's own mark within `reach` of a click.

        This runs on the GUI thread, so it only looks things up.
        """
        return None

    def columns(self, fit: Fit[M], pair: tuple[int, int] | None, probe: Point | None, /) -> Columns | None:
        """The model's own numbers for the Points table."""
        return None

    def is_on_boundary(self, fit: Fit[M], pair: tuple[int, int] | None, probe: Point, /) -> bool:
        """Whether the class at the probe is only how a tie is settled."""
        return False

    @staticmethod
    def of(fit: Fit) -> "ModelAdapter":
        assert isinstance(fit.adapter, ModelAdapter)
        return fit.adapter
