"""Document edits that need to know the adapters: new documents, new data, comparisons."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.slices import UNUSED
from playground.core.builtin import BUILTINS
from playground.core.dataset import Dataset
from playground.core.document import MAX_PANES, Document, ModelSetup
from playground.core.errors import UserError
from playground.core.features import fitted_on
from playground.core.fit import model_space
from playground.core.generators import GENERATORS, Recipe
from playground.core.geometry import AxisLimits
from playground.core.messages import tr
from playground.core.params import Number, Value
from playground.external.checking import likely_counterpart
from playground.models import ADAPTERS, ALL_LAYERS, BUILT_IN

AUTO = ("auto", "scale")


def blank_document() -> Document:
    dataset = Dataset.of([], [], ("A", "B"))
    pane = ModelSetup(BUILT_IN[0], {name: ADAPTERS[name].defaults() for name in BUILT_IN})
    layers = frozenset(name for name, layer in ALL_LAYERS.items() if layer.default)
    return Document(dataset, (pane,), layers, AxisLimits.fitting(dataset.points))


def opening_example() -> Document:
    """The first screen's data, noisy enough that both overfitting and underfitting cost unseen accuracy."""
    return with_recipe(blank_document(), Recipe("moons", size=120, noise=0.3, seed=76))


def scripted_example() -> Document:
    """What `--report` and `--export` use where no data is named. Scripts rely on it, so it never changes."""
    return with_recipe(replace(blank_document(), test_percent=20), Recipe("moons", size=120, noise=0.22))


def with_dataset(document: Document, dataset: Dataset) -> Document:
    """Replace the data and reset whatever depended on them. The new data keep their own test points."""
    percent = min(round(100 * float(dataset.is_test.mean())), 50) if len(dataset) else 0
    document = replace(_without_data(document), dataset=dataset, test_percent=percent, standardize=False)
    if len(dataset.words) == len(dataset.feature_names) and len(document.panes) == 1:
        document = _for_words(document)
    return retuned(document)


def _for_words(document: Document) -> Document:
    """A table of only words opens as the books treat it, unless the user's own model is chosen."""
    name = next((name for name in BUILT_IN if ADAPTERS[name].reads_words), document.pane.model)
    if document.pane.model not in BUILT_IN:
        return document
    return document.with_model(name).with_params(ADAPTERS[name].on_words)


def with_recipe(document: Document, recipe: Recipe) -> Document:
    return retuned(with_sample(_without_data(document), recipe))


def with_sample(document: Document, recipe: Recipe) -> Document:
    """Replace all points with a generator's sample, keeping the settings and the axis limits."""
    return replace(document, dataset=recipe.dataset(), recipe=recipe).with_test_percent(document.test_percent)


def resampled(document: Document, recipe: Recipe) -> Document:
    """Another sample of a generator. The points that the user drew stay, with their ids and class names."""
    sample, drawn = recipe.dataset(), document.dataset.keeping(document.dataset.is_drawn)
    while not sample.classes.keys() <= drawn.classes.keys():
        drawn, _ = drawn.with_new_class()
    free_ids = np.setdiff1d(np.arange(1, len(sample) + len(drawn) + 1), drawn.ids)[: len(sample)]
    dataset = replace(
        sample.adding(drawn.points, drawn.labels),
        ids=np.concatenate([free_ids, drawn.ids]),
        classes=drawn.classes,
        positive=drawn.positive,
        colours=drawn.colours,
    )
    return replace(document, dataset=dataset, recipe=recipe).with_test_percent(document.test_percent)


def with_named_data(document: Document, name: str) -> Document:
    if name in GENERATORS:
        return with_recipe(document, replace(document.recipe, name=name) if document.recipe else Recipe(name))
    if name not in BUILTINS:
        known = ", ".join([*GENERATORS, *BUILTINS])
        raise UserError(tr("There is no data set “{name}”. Choose from {known}.", name=name, known=known))
    loaded = replace(
        _without_data(document), dataset=BUILTINS[name].dataset(), builtin=name, selection=frozenset()
    )
    return retuned(loaded.with_test_percent(document.test_percent))


def with_plane(document: Document, dataset: Dataset) -> Document:
    """Show another projection of the same table. Notes, the probe and other positions are dropped."""
    if dataset is document.dataset:
        return document
    seen = replace(document, dataset=dataset, notes=(), pinned=None, probe=None)
    if not (dataset.table and dataset.fitted and dataset.fitted == document.dataset.fitted):
        return retuned(replace(seen, options={}, scrubbed=()))
    on = document.dataset.slice(document.scrubbed)  # the model stays the same, and so does the probe
    if on and document.probe and UNUSED not in dataset.table.axes:
        seen = with_probe_at(seen, on.lift(np.array([document.probe]))[0].tolist())
    return replace(seen, selection=document.selection).fitted_to_data()


def with_features(document: Document, columns: Collection[int]) -> Document:
    """The model sees these columns of the table; with none, the plane. Its parameters follow."""
    old, new = document.dataset, fitted_on(document.dataset, columns)
    if new is old:
        return document
    if (old.x_name, old.y_name) != (new.x_name, new.y_name):
        document = replace(document, notes=(), pinned=None, probe=None)
    scrubbed = tuple(place for place in document.scrubbed if place[0] in new.fitted)
    document = retuned(replace(document, dataset=new, options={}, scrubbed=scrubbed))
    root = math.isqrt(len(new.feature_names))
    return _setting_all(document, lambda param: root if param.counts_features else None)


def with_probe_at(document: Document, values: Sequence[float]) -> Document:
    """One value for each of the model's features. The slice moves to hold the probe."""
    dataset, point = document.dataset, np.array(values)
    if on := dataset.slice():
        document = document.with_slice({dataset.fitted[j]: values[j] for j in on.others})
        point = np.where(np.array(on.axes) == UNUSED, document.limits.box.centre, on.project(point))
    x, y = point.tolist()
    return replace(document, probe=(x, y), selection=frozenset())


def with_standardize(document: Document, standardize: bool) -> Document:
    return retuned(replace(document, standardize=standardize))


def retuned(document: Document) -> Document:
    """Reset the axis limits and the data-dependent parameters, after the model's units have changed."""
    tuned = _setting_all(document, lambda param: param.from_data and value_from_data(document, param))
    return tuned.fitted_to_data()


def _setting_all(document: Document, value: Callable[[Number], Any]) -> Document:
    """In every model of every pane, each number for which `value` is not None."""
    automatic = {
        name: {p.name: v for p in _numbers(ADAPTERS[name].params) if (v := value(p)) is not None}
        for name in {name for pane in document.panes for name in pane.settings}
    }
    panes = tuple(
        replace(pane, settings={name: {**own, **automatic[name]} for name, own in pane.settings.items()})
        for pane in document.panes
    )
    return replace(document, panes=panes)


def value_from_data(document: Document, param: Number) -> Any:
    points = document.dataset.values[document.dataset.train_rows]
    if param.from_data is None or len(points) < 2:
        return param.default
    return param.from_data(
        model_space(points, document.standardize, document.dataset.words).transform(points)
    )


def with_setting(document: Document, name: str, value: Value) -> Document:
    """Set one parameter of the active model, from typed text or a file."""
    param = ADAPTERS[document.pane.model].param(name)
    if isinstance(param, Number) and param.from_data and str(value).strip().lower() in AUTO:
        return document.with_params({param.name: value_from_data(document, param)})
    return document.with_params({param.name: param.parse(value)})


def renaming_model(document: Document, old: str, new: str) -> Document:
    """Rename a model throughout the document, as when a user's model file has moved."""
    panes = tuple(
        ModelSetup(
            new if pane.model == old else pane.model,
            {new if name == old else name: params for name, params in pane.settings.items()},
        )
        for pane in document.panes
    )
    pinned = document.pinned
    return replace(
        document, panes=panes, pinned=replace(pinned, model=new) if pinned and pinned.model == old else pinned
    )


def comparing_models(document: Document) -> Document:
    """Compare the chosen model with as many built-in ones as fit, including its likely counterpart."""
    chosen = document.pane.model
    names = list(BUILT_IN[:MAX_PANES])
    if chosen not in names:
        likeness = likely_counterpart(ADAPTERS[chosen])
        kept = sorted(names, key=lambda name: name != likeness)[: MAX_PANES - 1]
        names = [chosen, *(name for name in names if name in kept)]
    panes = tuple(replace(document.pane, model=name) for name in names)
    return document.with_panes(panes, names.index(chosen))


def comparing_values(document: Document, param: Number) -> Document:
    """Compare a low, middle and high value. For a data-dependent parameter they are multiples of Auto."""
    values = param.for_features(len(document.dataset.feature_names)).contrast
    if param.from_data:
        centre = value_from_data(document, param)
        values = tuple(float(f"{centre * factor:.2g}") for factor in values)
    return document.with_panes(tuple(document.pane.with_params({param.name: v}) for v in values), 1)


def _without_data(document: Document) -> Document:
    if document.dataset.fitted:
        document = _setting_all(document, lambda param: param.default if param.counts_features else None)
    return replace(
        document,
        recipe=None,
        builtin=None,
        pair=None,
        notes=(),
        pinned=None,
        probe=None,
        options={},
        scrubbed=(),
    )


def _numbers(params: Iterable[object]) -> list[Number]:
    return [param for param in params if isinstance(param, Number)]
