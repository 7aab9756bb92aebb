"""One of our fitted models as plain data, so that a child process can draw it without fitting it again.

Only the classes of `algorithms` are rebuilt, and only by setting their attributes.
"""

from functools import cached_property
from importlib import import_module
from typing import Any

import numpy as np

PACKAGE = "algorithms."
CALLERS_OWN = ("classes_", "_columns")  # labels and column names may be any object


def flattened(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float | np.generic | np.ndarray):
        return value
    kind = type(value)
    if kind is list or kind is tuple:
        return {kind.__name__: [flattened(item) for item in value]}
    if kind is dict:
        return {"dict": [flattened(item) for item in value.items()]}
    if not kind.__module__.startswith(PACKAGE):
        raise TypeError(f"a {kind.__name__} is no part of one of our models")
    fields = value._asdict() if hasattr(value, "_asdict") else vars(value)
    return {
        "module": kind.__module__.removeprefix(PACKAGE),
        "class": kind.__name__,
        "fields": {
            name: None if name in CALLERS_OWN else flattened(field)
            for name, field in fields.items()
            if not isinstance(getattr(kind, name, None), cached_property)
        },
    }


def rebuilt(flat: Any) -> Any:
    if not isinstance(flat, dict):
        return flat
    for container in (list, tuple, dict):
        if container.__name__ in flat:
            return container(map(rebuilt, flat[container.__name__]))
    kind = getattr(import_module(PACKAGE + flat["module"]), flat["class"])
    fields = {name: rebuilt(field) for name, field in flat["fields"].items()}
    if issubclass(kind, tuple):
        return kind(**fields)
    value = object.__new__(kind)
    vars(value).update(fields)
    return value
