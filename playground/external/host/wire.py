"""A message between the app and the host: a JSON object and a matrix of floats."""

import json
import struct
from typing import IO, Any

import numpy as np

HEADER = struct.Struct("<III")  # bytes of JSON, rows, columns
NOTHING = np.zeros((0, 0))
Message = tuple[dict[str, Any], np.ndarray]


def send(pipe: IO[bytes], fields: dict[str, Any], matrix: np.ndarray = NOTHING) -> None:
    text = json.dumps(fields).encode()
    pipe.write(HEADER.pack(len(text), *matrix.shape) + text + matrix.astype("<f8").tobytes())
    pipe.flush()


def receive(pipe: IO[bytes]) -> Message:
    """Raises EOFError once the other side is gone."""
    length, rows, columns = HEADER.unpack(_exactly(pipe, HEADER.size))
    fields = json.loads(_exactly(pipe, length))
    return fields, np.frombuffer(_exactly(pipe, 8 * rows * columns), "<f8").reshape(rows, columns).copy()


def _exactly(pipe: IO[bytes], size: int) -> bytes:
    content = pipe.read(size)
    if len(content) < size:
        raise EOFError
    return content
