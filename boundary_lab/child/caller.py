"""The child's end of the pipes."""

import contextlib
import os

from boundary_lab import wire
from boundary_lab.wire import Json


class Caller:
    def __init__(self, reading: int, writing: int) -> None:
        self._reading, self._writing = os.fdopen(reading, "rb"), os.fdopen(writing, "wb")

    def receive(self) -> Json | None:
        return wire.receive(self._reading)

    def send(self, message: Json) -> None:
        with contextlib.suppress(OSError):  # the script has ended, and its window stays
            wire.send(self._writing, message)
