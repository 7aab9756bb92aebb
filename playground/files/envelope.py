"""What saved files and lessons share: versioned JSON, read without trusting it."""

import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from playground.core.errors import UserError
from playground.files.writing import write_atomically

T = TypeVar("T")
Json = dict[str, Any]
LARGEST_FILE = 500_000_000  # bytes


def write_json(path: Path, kind: str, version: int, content: Json) -> None:
    """One top-level field a line, so that the small ones stay readable."""
    fields = {"format": kind, "version": version, **content}
    lines = (
        f' "{key}": {json.dumps(value, ensure_ascii=False, allow_nan=False)}' for key, value in fields.items()
    )
    encoded = ("{\n" + ",\n".join(lines) + "\n}\n").encode("utf-8", "backslashreplace")
    if len(encoded) > LARGEST_FILE:
        raise UserError(f"Cannot write {path.name}: it would be larger than {LARGEST_FILE // 10**6} MB.")
    write_atomically(path, encoded)


def read_json(path: Path, kind: str, version: int, decode: Callable[[Json], T]) -> T:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise UserError(f"{path.name} is larger than the limit of {LARGEST_FILE // 10**6} MB.")
        content = json.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UserError(f"Cannot read {path}: {(error.strerror or str(error)).lower()}.") from None
    except json.JSONDecodeError as error:
        raise UserError(
            f"{path.name} is damaged or cut short at line {error.lineno}: it is not JSON."
        ) from None
    except (UnicodeError, RecursionError):
        raise UserError(f"{path.name} is damaged: it is not JSON in UTF-8.") from None
    if not isinstance(content, dict) or content.get("format") != kind:
        raise UserError(f"{path.name} is not a {kind} file.")
    try:
        saved_as = whole(content["version"], "version", 1, 10**9)
        if saved_as <= version:
            return decode(content)
    except KeyError as error:
        raise UserError(f"{path.name} is damaged: “{error.args[0]}” is missing.") from None
    except UserError as error:
        raise UserError(f"{path.name} is damaged: {error}") from None
    except (TypeError, ValueError, AttributeError, IndexError, OverflowError) as error:
        raise UserError(f"{path.name} is damaged: a field has the wrong form ({error}).") from None
    raise UserError(
        f"{path.name} was saved by a newer Boundary Lab (format {saved_as}; this one reads up to {version}). "
        "Update Boundary Lab to open it."
    )


def typed(value: Any, kind: type[T], name: str) -> T:
    if not isinstance(value, kind):
        wanted = {str: "text", bool: "true or false", list: "a list", dict: "an object"}[kind]
        raise UserError(f"“{name}” must be {wanted}.")
    return value


def whole(value: Any, name: str, low: int, high: int) -> int:
    if type(value) is not int or not low <= value <= high:
        raise UserError(f"“{name}” must be a whole number from {low} to {high}.")
    return value


def numbers(value: Any, name: str, count: int | None = None) -> tuple[float, ...]:
    items = typed(value, list, name)
    if count not in (None, len(items)) or not all(
        type(v) in (int, float) and abs(v) < math.inf for v in items
    ):
        raise UserError(f"“{name}” must be a list of {count or 'finite'} numbers.")
    return tuple(float(item) for item in items)


def one_of(value: Any, name: str, known: Any) -> str:
    if typed(value, str, name) not in known:
        raise UserError(f"“{name}” must be one of {', '.join(known)}, not “{value}”.")
    return str(value)
