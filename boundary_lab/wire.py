"""Messages between the caller and a child process: one line of JSON each, which may hold arrays."""

import base64
import io
import json
from typing import IO, Any

import numpy as np

Json = dict[str, Any]
ARRAY = "$array"


def send(pipe: IO[bytes], message: Json) -> None:
    pipe.write(json.dumps(message, default=_encode).encode("ascii") + b"\n")
    pipe.flush()


def receive(pipe: IO[bytes]) -> Json | None:
    """None once the other side has gone."""
    line = pipe.readline()
    return json.loads(line, object_hook=_decode) if line.endswith(b"\n") else None


def _encode(value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    if not isinstance(value, np.ndarray):
        raise TypeError(f"{value!r} is not a number, text or an array")
    content = io.BytesIO()
    np.save(content, value, allow_pickle=False)
    return {ARRAY: base64.b64encode(content.getbuffer()).decode("ascii")}


def _decode(fields: Json) -> object:
    if ARRAY not in fields:
        return fields
    return np.load(io.BytesIO(base64.b64decode(fields[ARRAY])), allow_pickle=False)
