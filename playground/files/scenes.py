"""The short way to write a lesson's scene: a few changes to a starting Document."""

from dataclasses import replace

import numpy as np

from playground.core.document import MAX_PANES, TEST_SHARE, Document
from playground.core.errors import UserError
from playground.core.generators import GENERATORS, Recipe
from playground.families import ALL_OVERLAYS, FAMILIES
from playground.families.documents import with_named_data, with_recipe, with_setting, with_standardize
from playground.files.envelope import Json, one_of, typed
from playground.files.saved import decode_knobs, decode_point, decode_recipe, decode_view

FIELDS = (
    "dataset", "size", "noise", "seed", "test", "pin", "add", "standardize", "model", "set", "compare",
    "show", "hide", "inside", "knobs", "probe", "view",
)  # fmt: skip


def with_scene(document: Document, scene: Json) -> Document:
    """The fields take effect in the order of FIELDS."""
    for name in typed(scene, dict, "scene"):
        one_of(name, "scene", FIELDS)
    document = _with_model(_with_data(document, scene), scene)
    if "compare" in scene:
        panes = tuple(_with_model(document, pane).pane for pane in scene["compare"])
        if not 1 <= len(panes) <= MAX_PANES:
            raise UserError(f"“compare” must hold 1 to {MAX_PANES} panes.")
        document = document.with_panes(panes)
    for field, shown in (("show", True), ("hide", False)):
        for name in scene.get(field, ()):
            document = document.with_overlay(one_of(name, field, ALL_OVERLAYS), shown)
    return _with_presentation(document, scene)


def _with_data(document: Document, scene: Json) -> Document:
    if scene.get("dataset") in GENERATORS:
        recipe = {**vars(Recipe(scene["dataset"])), **scene}
        document = with_recipe(document, decode_recipe(recipe))
    elif "dataset" in scene:
        document = with_named_data(document, scene["dataset"])
    if "test" in scene:
        document = document.with_test_percent(TEST_SHARE.parse(scene["test"])).fitted_to_data()
    if typed(scene.get("pin", False), bool, "pin"):
        document = replace(document, ghost=document.subject())
    slots = {name: slot for slot, name in document.dataset.classes.items()}
    for *point, name in scene.get("add", ()):
        added = document.dataset.adding(
            np.array([decode_point(point, "add")]), slots[one_of(name, "add", slots)]
        )
        document = replace(document, dataset=added)
    if "standardize" in scene:
        document = with_standardize(document, typed(scene["standardize"], bool, "standardize"))
    return document


def _with_model(document: Document, scene: Json) -> Document:
    if "model" in scene:
        document = document.with_model(one_of(scene["model"], "model", FAMILIES))
    for name, value in scene.get("set", {}).items():
        document = with_setting(document, name, value)
    return document


def _with_presentation(document: Document, scene: Json) -> Document:
    if "inside" in scene:
        views = [view.name for view in FAMILIES[document.pane.model].inspectors]
        document = replace(document, inside=scene["inside"] and one_of(scene["inside"], "inside", views))
    if "knobs" in scene:
        document = document.with_knobs(typed(document.inside, str, "inside"), decode_knobs(scene["knobs"]))
    if "probe" in scene:
        document = replace(
            document, probe=None if scene["probe"] is None else decode_point(scene["probe"], "probe")
        )
    if "view" in scene:
        document = replace(document, view=decode_view({"box": scene["view"], "aspect": document.view.aspect}))
    return document
