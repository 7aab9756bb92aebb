"""Brings a document that an earlier release saved, alone or inside a lesson, up to the present format."""

from playground.files.envelope import Json, typed


def migrate(saved: Json, version: int) -> None:
    if version < 2:
        _number_the_points(saved["data"])
        if saved["ghost"] is not None:
            _number_the_points(typed(saved["ghost"], dict, "ghost")["data"])
        saved["selection"] = []


def _number_the_points(data: Json) -> None:
    count = len(typed(typed(data, dict, "data")["points"], list, "points"))
    data["ids"] = list(range(1, count + 1))
