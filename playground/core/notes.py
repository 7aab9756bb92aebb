"""Notes on the plane, pinned to the data's coordinates."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Note:
    pass
