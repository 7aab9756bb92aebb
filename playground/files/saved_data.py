"""A Dataset as JSON. Python writes each float with just the digits that read back exactly."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from playground.core.colours import COLOURS
from playground.core.dataset import MAX_CLASSES, MAX_COORDINATE, Dataset
from playground.core.errors import UserError
from playground.core.messages import tr
from playground.core.projection import STRIP, ColumnPair, Components, FeatureTable
from playground.core.words import MAX_WORDS, Words, snapped
from playground.files.envelope import Json, numbers, sized, typed, whole

LARGEST_ID = 2**53
NUMERIC = {int, float, type(None)}


def encode_dataset(dataset: Dataset) -> Json:
    return {
        "x_name": dataset.x_name,
        "y_name": dataset.y_name,
        "label_name": dataset.label_name,
        "classes": [
            {"slot": class_id, "name": name, "colour": dataset.colours.get(class_id)}
            for class_id, name in dataset.classes.items()
        ],
        "positive": dataset.positive,
        "points": dataset.points.tolist(),
        "labels": dataset.labels.tolist(),
        "ids": dataset.ids.tolist(),
        "test": np.flatnonzero(dataset.is_test).tolist(),
        "drawn": np.flatnonzero(dataset.is_drawn).tolist(),
        "table": dataset.table and _encode_table(dataset.table, dataset.table_rows),
    }


def decode_dataset(saved: Json) -> Dataset:
    entries = [
        typed(entry, dict, "classes")
        for entry in typed(typed(saved, dict, "data")["classes"], list, "classes")
    ]
    classes = {
        whole(entry["slot"], "slot", 0, MAX_CLASSES - 1): typed(entry["name"], str, "name")
        for entry in entries
    }
    if not classes or len(set(classes.values())) != len(entries):
        raise UserError(tr("“classes” must list at least one class, each with its own slot and name."))
    colours = {e["slot"]: typed(e["colour"], str, "colour") for e in entries if e.get("colour") is not None}
    if unknown := set(colours.values()) - COLOURS.keys():
        known, value = ", ".join(COLOURS), min(unknown)
        raise UserError(
            tr("{name} must be one of {known}, not “{value}”.", name="colour", known=known, value=value)
        )
    points = _matrix(saved["points"], "points", 2)
    if np.isnan(points).any():
        raise UserError(tr("“points” lacks a coordinate."))
    n, positive = len(points), saved.get("positive")
    table, rows = None, np.full(n, -1, dtype=np.int32)
    if saved["table"] is not None:
        table = _decode_table(typed(saved["table"], dict, "table"), classes)
        table = replace(table, words=_decode_words(saved["table"].get("words"), table, points))
        rows = _members(saved["table"]["rows"], "rows", range(-1, len(table.values)), n).astype(np.int32)
        if table.fitted and ((rows < 0).any() or np.isnan(table.values[rows][:, table.fitted]).any()):
            raise UserError(tr("A point lacks a value for a feature in “fitted”."))
    return Dataset(
        points,
        _members(saved["labels"], "labels", classes, n).astype(np.int8),
        _flags(saved["test"], "test", n),
        _flags(saved["drawn"], "drawn", n),
        rows,
        decode_ids(saved["ids"], "ids", n),
        dict(sorted(classes.items())),
        typed(saved["x_name"], str, "x_name"),
        typed(saved["y_name"], str, "y_name"),
        typed(saved["label_name"], str, "label_name"),
        table,
        None if positive is None else int(_members([positive], "positive", classes)[0]),
        colours,
    )


def decode_ids(saved: Any, name: str, count: int | None = None) -> Ints:
    ids = _members(saved, name, range(1, LARGEST_ID), count)
    if len(np.unique(ids)) < len(ids):
        raise UserError(tr("“{name}” gives two points the same id.", name=name))
    return ids


def _encode_table(table: FeatureTable, rows: Ints) -> Json:
    plane = table.plane
    return {
        "names": list(table.names),
        "values": [[None if value != value else value for value in row.tolist()] for row in table.values],
        "rows": rows.tolist(),
        "hidden_rows": table.hidden_rows.tolist(),
        "hidden_labels": table.hidden_labels.tolist(),
        "fitted": list(table.fitted),
        **({"words": [table.words.get(column) for column in range(len(table.names))]} if table.words else {}),
        "plane": {"columns": [plane.x, plane.y]}
        if isinstance(plane, ColumnPair)
        else {
            "mean": plane.mean.tolist(),
            "scale": plane.scale.tolist(),
            "directions": plane.directions.tolist(),
        },
    }


def _decode_table(saved: Json, classes: Collection[int]) -> FeatureTable:
    names = tuple(typed(name, str, "names") for name in typed(saved["names"], list, "names"))
    width, plane = len(names), typed(saved["plane"], dict, "plane")
    values = _matrix(saved["values"], "values", width)
    hidden = _members(saved["hidden_rows"], "hidden_rows", range(len(values)))
    hidden_labels = _members(saved["hidden_labels"], "hidden_labels", classes, len(hidden)).astype(np.int8)
    if "columns" in plane:
        if width == 1:
            return FeatureTable(names, values, STRIP, hidden, hidden_labels, (0,))
        pair = ColumnPair(*_members(plane["columns"], "columns", range(width), 2).tolist())
        fitted = np.unique(_members(saved.get("fitted", []), "fitted", range(width)))
        return FeatureTable(names, values, pair, hidden, hidden_labels, tuple(fitted.tolist()))
    mean, scale = (np.array(numbers(plane[key], key, width)) for key in ("mean", "scale"))
    first, second = (numbers(row, "directions", width) for row in sized(plane["directions"], "directions", 2))
    if not (scale > 0).all():
        raise UserError(tr("“scale” must be positive."))
    return FeatureTable(
        names, values, Components(mean, scale, np.array([first, second])), hidden, hidden_labels
    )


def _decode_words(saved: Any, table: FeatureTable, points: Floats) -> Words:
    words = {
        column: tuple(typed(word, str, "words") for word in typed(own, list, "words"))
        for column, own in enumerate([] if saved is None else sized(saved, "words", len(table.names)))
        if own is not None
    }
    axes = (table.plane.x, table.plane.y) if isinstance(table.plane, ColumnPair) else ()
    bands = {axis: words[column] for axis, column in enumerate(axes) if column in words}
    if not (
        all(0 < len(set(own)) == len(own) <= MAX_WORDS for own in words.values())
        and np.array_equal(snapped(table.values, words), table.values, equal_nan=True)
        and np.array_equal(snapped(points, bands), points)
        and (table.fitted or not bands)
    ):
        raise UserError(tr("“{name}” refers to something that is not in the file.", name="words"))
    return words


def _matrix(saved: Any, name: str, width: int) -> Floats:
    """Decode a matrix of numbers, with NaN for null."""
    rows = typed(saved, list, name)
    for row in rows:
        if type(row) is not list or len(row) != width or not NUMERIC.issuperset(map(type, row)):
            raise UserError(tr("Each row of “{name}” must hold {count} numbers.", name=name, count=width))
        if any(value is not None and abs(value) > MAX_COORDINATE for value in row):
            raise UserError(tr("“{name}” has a value beyond ±{limit:g}.", name=name, limit=MAX_COORDINATE))
    return np.array(rows, dtype=np.float64).reshape(len(rows), width)


def _members(saved: Any, name: str, allowed: Collection[int], count: int | None = None) -> Ints:
    items = sized(saved, name, count)
    if not all(type(item) is int and item in allowed for item in items):
        raise UserError(tr("“{name}” refers to something that is not in the file.", name=name))
    return np.array(items, dtype=np.intp)


def _flags(saved: Any, name: str, n: int) -> Bools:
    flags = np.zeros(n, dtype=bool)
    flags[_members(saved, name, range(n))] = True
    return flags
