"""The short way to write a lesson's scene: a few changes to a starting Document."""

from dataclasses import replace
from typing import Any

import numpy as np

from playground.core.dataset import Dataset
from playground.core.document import MAX_PANES, TEST_SHARE, Document
from playground.core.errors import UserError
from playground.core.features import on_best_pair, on_components, on_pair
from playground.core.generators import GENERATORS, Recipe
from playground.core.messages import tr
from playground.core.projection import ColumnPair
from playground.engine.documents import (
    resampled,
    retuned,
    with_dataset,
    with_features,
    with_named_data,
    with_plane,
    with_recipe,
    with_setting,
    with_standardize,
)
from playground.files.envelope import Json, one_of, typed
from playground.files.saved import decode_limits, decode_options, decode_point, decode_recipe
from playground.models import ADAPTERS, ALL_LAYERS
from playground.tables.table import Columns, ReadOptions

FIELDS = (
    "dataset", "table", "size", "noise", "seed", "test", "plane", "features", "pin", "classes", "positive",
    "add", "standardize", "model", "set", "compare", "show", "hide", "inside", "knobs", "probe", "view",
    "stretch",
)  # fmt: skip
PANE_FIELDS = ("model", "set")
PLANES = {"best": on_best_pair, "components": on_components}
SAMPLE_FIELDS = ("size", "noise", "seed")


def with_scene(document: Document, scene: Json) -> Document:
    """Apply a scene's fields to `document`, in the order of FIELDS."""
    check_fields(scene, "scene", FIELDS)
    document = _with_model(_with_data(document, scene), scene)
    if "compare" in scene:
        for pane in typed(scene["compare"], list, "compare"):
            check_fields(pane, "compare", PANE_FIELDS)
        panes = tuple(_with_model(document, pane).pane for pane in scene["compare"])
        if not 1 <= len(panes) <= MAX_PANES:
            raise UserError(tr("“compare” must hold 1 to {limit} panes.", limit=MAX_PANES))
        document = document.with_panes(panes)
    for field, shown in (("show", True), ("hide", False)):
        for name in typed(scene.get(field, []), list, field):
            document = document.with_layer(one_of(name, field, ALL_LAYERS), shown)
    return _with_presentation(document, scene)


def check_fields(given: Json, name: str, known: tuple[str, ...]) -> None:
    for field in typed(given, dict, name):
        if field not in known:
            raise UserError(
                tr(
                    "“{name}” has no field “{field}”. Its fields are {known}.",
                    name=name,
                    field=field,
                    known=", ".join(known),
                )
            )


def _with_source(document: Document, scene: Json) -> Document:
    """Load the scene's data. With no "dataset", its size, noise and seed resample the current generator."""
    if "table" in scene:
        lines = (typed(line, str, "table") for line in typed(scene["table"], list, "table"))
        from playground.tables.importing import import_table
        from playground.tables.reading import parse_text

        table = parse_text("\n".join(lines), ReadOptions(header=True))
        document = with_dataset(document, import_table(table, Columns(0, 1, len(table.names) - 1)).dataset)
    name = typed(scene.get("dataset", ""), str, "dataset")
    if name in GENERATORS:
        return with_recipe(document, decode_recipe({**vars(Recipe(name)), **scene}))
    if "dataset" in scene:
        document = with_named_data(document, name)
    if scene.keys().isdisjoint(SAMPLE_FIELDS):
        return document
    if document.recipe is None:
        raise UserError(tr("“size”, “noise” and “seed” need a generated data set."))
    return resampled(document, decode_recipe({**vars(document.recipe), **scene}))


def _columns(dataset: Dataset, given: Any, field: str) -> list[int]:
    names = dataset.table.names if dataset.table else (dataset.x_name, dataset.y_name)
    return [
        names.index(one_of(name, field, names))
        for name in (names if given == "all" else typed(given, list, field))
    ]


def _on_plane(dataset: Dataset, plane: Any) -> Dataset:
    if isinstance(plane, str):
        return PLANES[one_of(plane, "plane", PLANES)](dataset)
    columns = _columns(dataset, plane, "plane")
    if len(columns) != 2 or columns[0] == columns[1]:
        raise UserError(tr("“plane” must name two different features."))
    return on_pair(dataset, ColumnPair(*columns))


def _with_classes(dataset: Dataset, given: Any) -> Dataset:
    """Rename the classes in order. Extra names create new classes."""
    names = [typed(name, str, "classes").strip() for name in typed(given, list, "classes")]
    if len(names) < len(dataset.classes) or len(set(names) - {""}) < len(names):
        raise UserError(
            tr("“classes” must give each of the {n} classes a name of its own.", n=len(dataset.classes))
        )
    while len(dataset.classes) < len(names):
        dataset, _ = dataset.with_new_class()
    return replace(dataset, classes=dict(zip(dataset.classes, names, strict=True)))


def _with_points(document: Document, points: list[Any]) -> Document:
    dataset = document.dataset
    class_ids = {name: class_id for class_id, name in dataset.classes.items()}
    for point in points:
        if len(typed(point, list, "add")) != 3:
            raise UserError(tr("Each point of “add” must be [x, y, class]."))
        place, class_id = decode_point(point[:2], "add"), class_ids[one_of(point[2], "add", class_ids)]
        dataset = dataset.adding(np.array([place]), class_id)
    added = replace(document, dataset=dataset)
    return added if len(document.dataset) else retuned(added)


def _with_data(document: Document, scene: Json) -> Document:
    document = _with_source(document, scene)
    if "test" in scene:
        document = document.with_test_percent(TEST_SHARE.parse(scene["test"])).fitted_to_data()
    if "plane" in scene:
        document = with_plane(document, _on_plane(document.dataset, scene["plane"]))
    if "features" in scene:
        document = with_features(document, _columns(document.dataset, scene["features"], "features"))
    if typed(scene.get("pin", False), bool, "pin"):
        document = replace(document, pinned=replace(document.spec(), recipe=None))
    if "classes" in scene:
        document = replace(document, dataset=_with_classes(document.dataset, scene["classes"]))
    if "positive" in scene:
        class_ids = {name: class_id for class_id, name in document.dataset.classes.items()}
        positive = class_ids[one_of(scene["positive"], "positive", class_ids)]
        document = replace(document, dataset=replace(document.dataset, positive=positive))
    if "add" in scene:
        document = _with_points(document, typed(scene["add"], list, "add"))
    if "standardize" in scene:
        document = with_standardize(document, typed(scene["standardize"], bool, "standardize"))
    return document


def _with_model(document: Document, scene: Json) -> Document:
    if "model" in scene:
        document = document.with_model(one_of(scene["model"], "model", ADAPTERS))
    for name, value in typed(scene.get("set", {}), dict, "set").items():
        document = with_setting(document, name, value)
    return document


def _with_presentation(document: Document, scene: Json) -> Document:
    if "inside" in scene:
        views = [view.name for view in ADAPTERS[document.pane.model].views]
        view = None if scene["inside"] is None else one_of(scene["inside"], "inside", views)
        document = replace(document, open_view=view)
    if "knobs" in scene:
        if document.open_view is None:
            raise UserError(tr("“knobs” needs a view: name one with “inside”."))
        document = document.with_options(
            document.open_view, decode_options(typed(scene["knobs"], dict, "knobs"))
        )
    if "probe" in scene:
        document = replace(
            document, probe=None if scene["probe"] is None else decode_point(scene["probe"], "probe")
        )
    if "view" in scene:
        document = replace(
            document, limits=decode_limits({"box": scene["view"], "aspect": document.limits.aspect})
        )
    if typed(scene.get("stretch", False), bool, "stretch"):
        document = replace(document, limits=replace(document.limits, aspect=None))
    return document
