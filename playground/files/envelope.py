"""What saved files and lessons share: versioned JSON, read without trusting it.

Every field is checked before it is used, so any other exception while decoding is a bug, not damage.
"""

import json
from collections.abc import Callable, Collection
from pathlib import Path
from sys import float_info
from typing import Any, NoReturn, TypeVar

from playground.core.errors import EXPECTED, UserError, as_sentence
from playground.core.messages import tr
from playground.core.writing import reason_of, write_atomically

T = TypeVar("T")
Json = dict[str, Any]

LARGEST_FILE = 500  # MB


class Fields(dict[str, Any]):
    """A JSON object that raises an error naming any missing field."""

    def __missing__(self, name: str) -> NoReturn:
        raise UserError(tr("“{name}” is missing.", name=name))


def write_json(path: Path, kind: str, version: int, content: Json) -> None:
    """Write one top-level field per line, so that the small ones stay readable."""
    fields = {"format": kind, "version": version, **content}
    lines = (
        f' "{key}": {json.dumps(value, ensure_ascii=False, allow_nan=False)}' for key, value in fields.items()
    )
    encoded = ("{\n" + ",\n".join(lines) + "\n}\n").encode("utf-8", "backslashreplace")
    if len(encoded) > LARGEST_FILE * 10**6:
        raise UserError(
            tr("Cannot write {file}: it would be larger than {limit} MB.", file=path.name, limit=LARGEST_FILE)
        )
    write_atomically(path, encoded)


def read_json(path: Path, kind: str, version: int, decode: Callable[[Json, int], T]) -> T:
    """`decode` is given the content, and the version that it was saved as."""
    content = _content_of(path)
    if not isinstance(content, dict) or content.get("format") != kind:
        raise UserError(tr("{file} is not a {kind} file.", file=path.name, kind=kind))
    try:
        saved_as = whole(content["version"], "version", 1, 10**9)
        if saved_as <= version:
            return decode(content, saved_as)
    except EXPECTED as error:
        raise UserError(tr("{file} is damaged: {cause}", file=path.name, cause=as_sentence(error))) from None
    raise UserError(
        tr(
            "{file} was saved by a newer Boundary Lab (format {saved}; this one reads up to {known}). "
            "Update Boundary Lab to open it.",
            file=path.name, saved=saved_as, known=version,
        )
    )  # fmt: skip


def _content_of(path: Path) -> object:
    try:
        if path.stat().st_size <= LARGEST_FILE * 10**6:
            return json.loads(path.read_text(encoding="utf-8-sig"), object_hook=Fields)
        problem = tr("{file} is larger than the limit of {limit} MB.", file=path.name, limit=LARGEST_FILE)
    except OSError as error:
        problem = tr("Cannot read {file}: {cause}.", file=path, cause=reason_of(error))
    except json.JSONDecodeError as error:
        problem = tr(
            "{file} is damaged or cut short at line {line}: it is not JSON.",
            file=path.name,
            line=error.lineno,
        )
    except (ValueError, RecursionError):  # not UTF-8, or a number with thousands of digits
        problem = tr("{file} is damaged: it is not JSON in UTF-8.", file=path.name)
    raise UserError(problem)


def typed(value: Any, kind: type[T], name: str) -> T:
    if not isinstance(value, kind):
        templates: dict[type, str] = {
            str: tr("“{name}” must be text."),
            bool: tr("“{name}” must be true or false."),
            list: tr("“{name}” must be a list."),
            dict: tr("“{name}” must be an object."),
        }
        raise UserError(templates[kind].format(name=name))
    return value


def whole(value: Any, name: str, low: int, high: int) -> int:
    if type(value) is not int or not low <= value <= high:
        raise UserError(
            tr("“{name}” must be a whole number from {low} to {high}.", name=name, low=low, high=high)
        )
    return value


def sized(value: Any, name: str, count: int | None) -> list[Any]:
    items = typed(value, list, name)
    if count not in (None, len(items)):
        raise UserError(
            tr("The length of “{name}” must be {count}, not {n}.", name=name, n=len(items), count=count)
        )
    return items


def numbers(value: Any, name: str, count: int | None = None) -> tuple[float, ...]:
    items = sized(value, name, count)
    if not all(type(item) in (int, float) and abs(item) <= float_info.max for item in items):
        raise UserError(tr("“{name}” must be a list of finite numbers.", name=name))
    return tuple(float(item) for item in items)


def one_of(value: Any, name: str, known: Collection[str]) -> str:
    if typed(value, str, name) not in known:
        raise UserError(
            tr(
                "“{name}” must be one of {known}, not “{value}”.",
                name=name,
                known=", ".join(known),
                value=value,
            )
        )
    return str(value)
