"""An exception in the user's code as plain data, from which the app makes a message."""

import ast
import importlib
import itertools
import re
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from boundary_lab import protocol

HOST_FOLDER = Path(__file__).parent
OF_PANDAS = (
    "iloc|loc|values|columns|index|groupby|iterrows|itertuples|to_numpy|value_counts|unique|apply|mode"
)
LONGEST_TRACEBACK = 8_000  # characters


def located(frames: Sequence[traceback.FrameSummary], own_files: Sequence[str]) -> dict[str, Any]:
    """The stack without the host's part, and the innermost line that the user wrote."""
    theirs = [
        frame
        for frame in frames
        if Path(frame.filename).parent != HOST_FOLDER
        and frame.filename not in ("<string>", protocol.__file__)
        and not frame.filename.startswith("<frozen")
        and frame.filename not in (ast.__file__, importlib.__file__)
    ]
    first = next((index for index, frame in enumerate(theirs) if frame.filename in own_files), 0)
    fields: dict[str, Any] = {"traceback": "".join(traceback.format_list(theirs[first:]))}
    for frame in theirs:
        if frame.filename in own_files:
            fields |= {"file": frame.filename, "line": frame.lineno}
    return fields


def is_importing(frames: Sequence[traceback.FrameSummary], own_files: Sequence[str]) -> bool:
    """Whether a line of the user's is waiting for an import."""
    below = itertools.dropwhile(lambda frame: frame.filename not in own_files, frames)
    return any(frame.filename.startswith("<frozen importlib") for frame in below)


def raised(error: BaseException, own_files: Sequence[str]) -> dict[str, Any]:
    frames = traceback.extract_tb(error.__traceback__)
    fields = located(frames, own_files)
    ending = traceback.format_exception_only(error)
    text = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, SyntaxError) and error.filename in own_files:
        fields |= {"file": error.filename, "line": error.lineno}
        text = f"{type(error).__name__}: {error.msg}"
    whole = "".join(["Traceback (most recent call last):\n", fields["traceback"], *ending])
    kind = "raised"
    if isinstance(error, SyntaxError) and error.filename in own_files:
        if re.match(r"invalid character '[\u2018-\u201d\u3000-\u303f\uff00-\uffef]'", error.msg):
            kind = "punctuation"
        elif re.search("'utf-8' codec can't decode|^Non-UTF-8 code", error.msg):  # before 3.14, and since
            kind = "encoding"
    on_array = isinstance(error, AttributeError) and isinstance(error.obj, np.ndarray)
    if on_array and re.fullmatch(OF_PANDAS, getattr(error, "name", "")) and "pandas" not in sys.modules:
        kind = "array"
    if isinstance(error, SystemExit):
        kind = "exit on import" if any(frame.name == "<module>" for frame in frames) else "exit"
    return fields | {"problem": kind, "error": text[:1_000], "traceback": whole[-LONGEST_TRACEBACK:]}
