"""An exception in the user's code as plain data, from which the app makes a message."""

import re
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from boundary_lab import protocol

HOST_FOLDER = Path(__file__).parent
LONGEST_TRACEBACK = 8_000  # characters


def located(frames: Sequence[traceback.FrameSummary], own_files: Sequence[str]) -> dict[str, Any]:
    """The stack without the host's part, and the innermost line that the user wrote."""
    theirs = [
        frame
        for frame in frames
        if Path(frame.filename).parent != HOST_FOLDER
        and frame.filename not in ("<string>", protocol.__file__)
        and not frame.filename.startswith("<frozen")
    ]
    first = next((index for index, frame in enumerate(theirs) if frame.filename in own_files), 0)
    fields: dict[str, Any] = {"traceback": "".join(traceback.format_list(theirs[first:]))}
    for frame in theirs:
        if frame.filename in own_files:
            fields |= {"file": frame.filename, "line": frame.lineno}
    return fields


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
    if isinstance(error, SystemExit):
        kind = "exit on import" if any(frame.name == "<module>" for frame in frames) else "exit"
    return fields | {"problem": kind, "error": text[:1_000], "traceback": whole[-LONGEST_TRACEBACK:]}
