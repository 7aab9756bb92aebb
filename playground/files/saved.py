"""The .blab file: a whole Document. docs/reference/file-format.md describes the format."""

import math
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from playground.core.builtin import BUILTINS
from playground.core.content import OptionValue
from playground.core.dataset import MAX_CLASSES
from playground.core.document import MAX_PANES, TEST_SHARE, Document, FitSpec, ModelSetup
from playground.core.errors import UserError
from playground.core.generators import GENERATORS, NOISE, SIZE, Recipe
from playground.core.geometry import FARTHEST, AxisLimits, Box, Point
from playground.core.messages import tr
from playground.core.params import Params, Value
from playground.core.projection import MAX_FEATURES, SlicePlace
from playground.external.adapter import ExternalAdapter, name_for_a_file, named_in_a_file
from playground.files.envelope import Json, numbers, one_of, read_json, sized, typed, whole, write_json
from playground.files.migration import migrate_document
from playground.files.saved_data import decode_dataset, decode_ids, encode_dataset
from playground.files.saved_notes import decode_notes, encode_notes
from playground.models import ADAPTERS, ALL_LAYERS, BUILT_IN

SUFFIX = ".blab"
KIND = "Boundary Lab"
VERSION = 3


def save_document(document: Document, path: Path) -> None:
    write_json(path, KIND, VERSION, encode_document(document, path.parent))


def load_document(path: Path) -> Document:
    return read_json(path, KIND, VERSION, partial(decode_document, folder=path.parent))


def encode_document(document: Document, folder: Path = Path()) -> Json:
    """The document as JSON. Paths of users' models are stored relative to `folder`."""
    pinned = document.pinned
    return {
        "panes": [_encode_pane(pane, document.models, folder) for pane in document.panes],
        "active": document.active,
        "standardize": document.standardize,
        "test_percent": document.test_percent,
        "generator": document.recipe and asdict(document.recipe),
        "builtin": document.builtin,
        "overlays": {name: name in document.layers for name in ALL_LAYERS},
        "pair": document.pair,
        "view": {
            "box": document.limits.box,
            "aspect": document.limits.aspect,
            "chosen": document.limits.chosen,
        },
        "inside": document.open_view,
        "knobs": document.options,
        "probe": document.probe,
        "slice": document.scrubbed,
        "notes": encode_notes(document.notes),
        "selection": sorted(document.selection),
        "ghost": pinned
        and {
            "model": name_for_a_file(pinned.model, folder),
            "params": _encode_params(pinned.params),
            "standardize": pinned.standardize,
            "slice": pinned.slice_at,
            "data": encode_dataset(pinned.dataset),
        },
        "data": encode_dataset(document.dataset),
    }


def decode_document(saved: Json, version: int, folder: Path = Path()) -> Document:
    """A model, parameter or layer that is newer than the file takes its default."""
    migrate_document(typed(saved, dict, "document"), version)
    panes = tuple(
        _decode_pane(typed(pane, dict, "panes"), folder) for pane in typed(saved["panes"], list, "panes")
    )
    if not 1 <= len(panes) <= MAX_PANES:
        raise UserError(tr("“panes” must hold 1 to {limit} panes.", limit=MAX_PANES))
    layers = typed(saved["overlays"], dict, "overlays")
    shown = {name: layers.get(name, layer.default) for name, layer in ALL_LAYERS.items()}
    return Document(
        dataset=decode_dataset(saved["data"]),
        panes=panes,
        layers=frozenset(name for name, on in shown.items() if typed(on, bool, name)),
        limits=decode_limits(typed(saved["view"], dict, "view")),
        active=whole(saved["active"], "active", 0, len(panes) - 1),
        standardize=typed(saved["standardize"], bool, "standardize"),
        test_percent=TEST_SHARE.parse(saved["test_percent"]),
        recipe=None
        if saved["generator"] is None
        else decode_recipe(typed(saved["generator"], dict, "generator")),
        builtin=None if saved["builtin"] is None else one_of(saved["builtin"], "builtin", BUILTINS),
        pair=None if saved["pair"] is None else _decode_pair(saved["pair"]),
        pinned=None
        if saved["ghost"] is None
        else _decode_pinned(typed(saved["ghost"], dict, "ghost"), folder),
        open_view=None if saved["inside"] is None else typed(saved["inside"], str, "inside"),
        options={
            view: decode_options(options) for view, options in typed(saved["knobs"], dict, "knobs").items()
        },
        probe=None if saved["probe"] is None else decode_point(saved["probe"], "probe"),
        scrubbed=_decode_slice(saved.get("slice", [])),
        notes=decode_notes(saved.get("notes", [])),
        selection=frozenset(decode_ids(saved["selection"], "selection").tolist()),
    )


def decode_recipe(saved: Json) -> Recipe:
    name, seed = one_of(saved["name"], "name", GENERATORS), whole(saved["seed"], "seed", 0, 2**63)
    return Recipe(name, SIZE.parse(saved["size"]), NOISE.parse(saved["noise"]), seed)


def decode_limits(saved: Json) -> AxisLimits:
    box = Box(*numbers(saved["box"], "box", 4))
    aspect = None if saved["aspect"] is None else numbers([saved["aspect"]], "aspect")[0]
    if not box.drawable or (aspect is not None and aspect <= 0):
        raise UserError(tr("“view” is not a rectangle that can be drawn."))
    return AxisLimits(box, aspect, typed(saved.get("chosen", True), bool, "chosen"))


def decode_point(saved: Any, name: str) -> Point:
    x, y = numbers(saved, name, 2)
    if max(abs(x), abs(y)) > FARTHEST:
        raise UserError(tr("“{name}” is too far from the origin.", name=name))
    return x, y


def decode_options(saved: Json) -> dict[str, OptionValue]:
    return {name: _decode_option(option, name) for name, option in typed(saved, dict, "knobs").items()}


def _decode_option(saved: Any, name: str) -> OptionValue:
    if isinstance(saved, float):
        return numbers([saved], name)[0]  # JSON may spell NaN, which could not be saved again
    return saved if isinstance(saved, str | int | None) else numbers(saved, name)


def _encode_pane(pane: ModelSetup, in_use: list[str], folder: Path) -> Json:
    """A pane as JSON. Users' models that are not in use are dropped, so that their paths are not shared."""
    names = [
        name for name in pane.settings if name in in_use or not isinstance(ADAPTERS[name], ExternalAdapter)
    ]
    settings = {name_for_a_file(name, folder): _encode_params(pane.settings[name]) for name in names}
    return {"model": name_for_a_file(pane.model, folder), "settings": settings}


def _encode_params(params: Params) -> Json:
    return {name: "inf" if value == math.inf else value for name, value in params.items()}


def _decode_params(model: str, saved: Json) -> Params:
    adapter = ADAPTERS[model]
    if isinstance(adapter, ExternalAdapter):  # only its code knows its parameters, and that must not run
        return {name: _decode_argument(value, name) for name, value in typed(saved, dict, model).items()}
    chosen = {adapter.param(k).name: adapter.param(k).parse(v) for k, v in typed(saved, dict, model).items()}
    return adapter.complete(chosen) if model in BUILT_IN else chosen


def _decode_argument(saved: Any, name: str) -> Value:
    if saved == "inf":
        return math.inf
    return saved if isinstance(saved, str | int | None) else numbers([saved], name)[0]


def _decode_pane(saved: Json, folder: Path) -> ModelSetup:
    model = named_in_a_file(saved["model"], folder)
    given = {named_in_a_file(k, folder): v for k, v in typed(saved["settings"], dict, "settings").items()}
    names = [name for name in dict.fromkeys([*BUILT_IN, *given]) if name in ADAPTERS]
    settings = {name: _decode_params(name, given.get(name, {})) for name in names}
    return ModelSetup(one_of(model, "model", ADAPTERS), settings)


def _decode_slice(saved: Any) -> SlicePlace:
    places = (sized(place, "slice", 2) for place in typed(saved, list, "slice"))
    return tuple(
        (whole(column, "slice", 0, MAX_FEATURES), decode_point([value, 0], "slice")[0])
        for column, value in places
    )


def _decode_pair(saved: Any) -> tuple[int, int]:
    first, second = (whole(class_id, "pair", 0, MAX_CLASSES - 1) for class_id in sized(saved, "pair", 2))
    return first, second


def _decode_pinned(saved: Json, folder: Path) -> FitSpec:
    model = one_of(named_in_a_file(saved["model"], folder), "model", ADAPTERS)
    standardize = typed(saved["standardize"], bool, "standardize")
    return FitSpec(
        decode_dataset(saved["data"]),
        model,
        _decode_params(model, saved["params"]),
        standardize,
        slice_at=_decode_slice(saved.get("slice", [])),
    )
