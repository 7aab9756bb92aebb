"""Converts the documents and lesson scenes of earlier file versions to the present format, in place."""

from typing import NamedTuple

from playground.files.envelope import Json, typed
from playground.models import ADAPTERS, BUILT_IN


class RemovedView(NamedTuple):
    model: str
    successor: str
    options: Json  # these make the successor show the same thing, or the nearest to it


LAST_STEP = 10_000  # a step view clamps its step to the last one
REMOVED_IN_3 = {
    "heatmap": RemovedView("svm", "validation", {"parameter": "C_and_gamma"}),
    "disagreement": RemovedView("forest", "variance", {"between": "trees"}),
    "kdtree": RemovedView("knn", "kd_steps", {"step": LAST_STEP, "subsample": True}),
}


def migrate_document(saved: Json, version: int) -> None:
    if version < 2:
        _number_the_points(saved["data"])
        if saved["ghost"] is not None:
            _number_the_points(typed(saved["ghost"], dict, "ghost")["data"])
        saved["selection"] = []
    if version < 3:
        options = typed(saved["knobs"], dict, "knobs")
        confusion = typed(options.get("confusion", {}), dict, "knobs")
        if confusion.get("cell"):  # chosen when the matrix counted the training points by default
            confusion.setdefault("points", "training")
        layers = typed(saved["overlays"], dict, "overlays")
        layers.setdefault("k_cells", layers.get("cells", True))  # one layer used to serve every k
        removed = _removed_view(saved)
        if removed and removed.model == _active_model(saved):
            saved["inside"] = removed.successor
            options[removed.successor] = (
                typed(options.get(removed.successor, {}), dict, "knobs") | removed.options
            )
        elif (model := _active_model(saved)) in BUILT_IN:
            known = [None, "points", *(view.name for view in ADAPTERS[str(model)].views)]
            if saved["inside"] not in known and isinstance(saved["inside"], str):
                saved["inside"] = "why"  # which was every model's first view


def migrate_scene(scene: Json, version: int) -> None:
    for field in ("show", "hide"):
        if version < 3 and "cells" in typed(scene.get(field, []), list, field):
            scene[field].append("k_cells")
    if version < 3 and (removed := _removed_view(scene)):
        scene["inside"] = removed.successor
        scene["knobs"] = removed.options | typed(scene.get("knobs", {}), dict, "knobs")


def _removed_view(saved: Json) -> RemovedView | None:
    return REMOVED_IN_3.get(str(saved.get("inside")))


def _active_model(saved: Json) -> object:
    panes = typed(saved["panes"], list, "panes")
    active = [pane for index, pane in enumerate(panes) if index == saved["active"]]
    return typed(active[0], dict, "panes")["model"] if active else None


def _number_the_points(data: Json) -> None:
    count = len(typed(typed(data, dict, "data")["points"], list, "points"))
    test = {row for row in typed(data["test"], list, "test") if type(row) is int}
    # Training points get the first ids. A forest now bootstraps by id, but used to by training row.
    ids = {row: id_ for id_, row in enumerate(sorted(range(count), key=test.__contains__), 1)}
    data["ids"] = [ids[row] for row in range(count)]
