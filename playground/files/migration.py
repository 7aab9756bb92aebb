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
    test = {row for row in typed(data["test"], list, "test") if type(row) is int}
    # Training points come first: a forest's samples go by id, and used to go by place among those points.
    ids = {row: id_ for id_, row in enumerate(sorted(range(count), key=test.__contains__), 1)}
    data["ids"] = [ids[row] for row in range(count)]
