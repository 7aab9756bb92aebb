"""The Document: everything that determines the picture. Undo, saving, lessons and export work on it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace

from algorithms.arrays import Ints
from playground.core.content import OptionValue
from playground.core.dataset import Dataset
from playground.core.generators import Recipe
from playground.core.geometry import AxisLimits, Point
from playground.core.messages import tr
from playground.core.notes import Note
from playground.core.params import Number, Params
from playground.core.projection import SlicePlace
from playground.core.registry import ADAPTERS

MAX_PANES = 4
BYTES_PER_POINT = 31
TEST_SHARE = Number(
    "test", tr("Test points"), tr("The share of points that the model never trains on, drawn hollow."), 0,
    low=0, high=50, integer=True, unit="%",
)  # fmt: skip

# Presentation state. Changing these fields makes no undo step and does not mark the work as modified.
PRESENTATION = ("limits", "active", "open_view", "options", "probe", "selection")


@dataclass(frozen=True)
class ModelSetup:
    """A pane's model and its parameters. It also remembers the parameters of the other models."""

    model: str
    settings: Mapping[str, Params]

    def __post_init__(self) -> None:
        if self.model not in ADAPTERS:
            raise ValueError(f"no model named {self.model!r} is registered")

    @property
    def params(self) -> Params:
        return ADAPTERS[self.model].complete(self.settings.get(self.model, {}))

    def with_params(self, changes: Params) -> "ModelSetup":
        if not changes:
            return self
        chosen = {**self.settings.get(self.model, {}), **changes}
        return replace(self, settings={**self.settings, self.model: chosen})


@dataclass(frozen=True)
class FitSpec:
    """Everything that a fit depends on."""

    dataset: Dataset
    model: str
    params: Params
    standardize: bool
    recipe: Recipe | None = None  # the distribution that unseen points are drawn from
    revision: int = 0  # of the model's code
    slice_at: SlicePlace = ()

    def same_model(self, other: "FitSpec") -> bool:
        """Whether they differ at most in the plane on which a model of many features is seen."""
        moved = replace(other, dataset=self.dataset, slice_at=self.slice_at)
        return moved == self and self.dataset.same_rows(other.dataset)


@dataclass(frozen=True)
class Document:
    dataset: Dataset
    panes: tuple[ModelSetup, ...]
    layers: frozenset[str]
    limits: AxisLimits
    active: int = 0  # the pane that the controls and the side panel follow
    standardize: bool = False
    test_percent: int = 0
    recipe: Recipe | None = None  # set if the points came from a generator
    builtin: str | None = None  # set if they came from a built-in data set
    pair: tuple[int, int] | None = None  # the classes whose margins show
    pinned: FitSpec | None = None  # an earlier fit, whose boundary stays on screen
    open_view: str | None = None  # the name of the view in the side panel
    options: Mapping[str, Mapping[str, OptionValue]] = field(default_factory=dict)  # of each view
    probe: Point | None = None
    selection: frozenset[int] = frozenset()  # point ids
    notes: tuple[Note, ...] = ()
    scrubbed: SlicePlace = ()  # features off the plane that the user has moved from their medians

    def __post_init__(self) -> None:
        """Reject a state that could be saved but not opened again."""
        if not 0 <= self.active < len(self.panes) <= MAX_PANES:
            raise ValueError(f"pane {self.active} of {len(self.panes)} cannot be the active one")

    @property
    def models(self) -> list[str]:
        """The names of the models in the panes and the pinned boundary."""
        return list(dict.fromkeys(part.model for part in (*self.panes, self.pinned) if part))

    @property
    def pane(self) -> ModelSetup:
        return self.panes[self.active]

    @property
    def selected_row(self) -> int | None:
        """The selected point's row, or None unless exactly one point is selected."""
        rows = self.dataset.rows_of(self.selection).tolist() if len(self.selection) == 1 else []
        return rows[0] if rows else None

    @property
    def slice_at(self) -> SlicePlace:
        """The slice goes through the selected point, if there is one. The probe lies on it."""
        table = self.dataset.table
        if not (table and table.fitted):
            return ()
        if (row := self.selected_row) is None:
            return self.scrubbed
        values = table.values[self.dataset.table_rows[row]].tolist()
        return tuple((c, values[c]) for j, c in enumerate(table.fitted) if j not in table.axes)

    def with_slice(self, changes: Mapping[int, float]) -> "Document":
        """Values for columns of the table. The others stay where they are seen, and no point is selected."""
        scrubbed = tuple(sorted({**dict(self.slice_at), **changes}.items()))
        return replace(self, scrubbed=scrubbed, selection=frozenset())

    def spec(self, index: int | None = None) -> FitSpec:
        pane = self.panes[self.active if index is None else index]
        revision = ADAPTERS[pane.model].revision
        return FitSpec(
            self.dataset, pane.model, pane.params, self.standardize, self.recipe, revision, self.slice_at
        )

    def with_pane(self, pane: ModelSetup) -> "Document":
        return replace(self, panes=(*self.panes[: self.active], pane, *self.panes[self.active + 1 :]))

    def with_panes(self, panes: tuple[ModelSetup, ...], active: int = 0) -> "Document":
        return replace(self, panes=panes, active=active)

    def with_model(self, model: str) -> "Document":
        document = self.with_pane(replace(self.pane, model=model))
        if model in self.pane.settings:
            return document
        # The model was registered after this document was made.
        shown = {layer.name for layer in ADAPTERS[model].layers if layer.default}
        pane = replace(document.pane, settings={**self.pane.settings, model: {}})
        return replace(document.with_pane(pane), layers=self.layers | shown)

    def with_params(self, changes: Params) -> "Document":
        return self.with_pane(self.pane.with_params(changes))

    def with_layer(self, name: str, shown: bool) -> "Document":
        return replace(self, layers=self.layers | {name} if shown else self.layers - {name})

    def with_options(self, view: str, changes: Mapping[str, OptionValue]) -> "Document":
        return replace(self, options={**self.options, view: {**self.options.get(view, {}), **changes}})

    def with_test_percent(self, percent: int) -> "Document":
        if self.recipe:
            dataset = self.recipe.with_test_sample(self.dataset, percent / 100)
            return replace(self, dataset=dataset, test_percent=percent)
        dataset = self.dataset.holding_out(percent / 100).renumbered()
        selection = frozenset(dataset.ids[self.dataset.rows_of(self.selection)].tolist())
        return replace(self, dataset=dataset, test_percent=percent, selection=selection)

    def with_selection(self, edit: Callable[[Dataset, Ints], Dataset]) -> "Document":
        """`edit` is given the data set and the rows of the selected points."""
        rows = self.dataset.rows_of(self.selection)
        return replace(self, dataset=edit(self.dataset, rows)) if len(rows) else self

    def fitted_to_data(self) -> "Document":
        return replace(
            self,
            limits=AxisLimits.fitting(self.dataset.points, self.standardize).with_bands(self.dataset.bands),
        )

    def cleared(self) -> "Document":
        return replace(self, dataset=self.dataset.cleared(), recipe=None, builtin=None, scrubbed=())

    def same_work(self, other: "Document") -> bool:
        names = (item.name for item in fields(self) if item.name not in PRESENTATION)
        return all(getattr(self, name) == getattr(other, name) for name in names) and (
            self.options is other.options or self._built == other._built
        )

    @property
    def _built(self) -> list[OptionValue]:
        """The models that the user has built by hand. Unlike other options, they are work."""
        views = (view for adapter in ADAPTERS.values() for view in adapter.views if view.work)
        return [self.options.get(view.name, {}).get(view.work) or None for view in views]

    def bytes_beyond(self, other: "Document") -> int:
        own, theirs = self.dataset, other.dataset
        table = own.table.values.nbytes if own.table and own.table is not theirs.table else 0
        return table + (0 if own is theirs else BYTES_PER_POINT * len(own))

    def with_presentation_of(self, current: "Document", left: "Document") -> "Document":
        untouched = (name for name in PRESENTATION if getattr(self, name) == getattr(left, name))
        looks = {name: getattr(current, name) for name in untouched}
        looks["active"] = min(looks.get("active", self.active), len(self.panes) - 1)
        return replace(self, **looks)
