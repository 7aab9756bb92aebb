"""Notes on the plane, pinned to the data's coordinates."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from playground.core.dataset import within_limits
from playground.core.geometry import Point

NOTE_KINDS = ("text", "arrow", "pen")
LONGEST_NOTE = 500  # characters


@dataclass(frozen=True)
class Note:
    kind: str
    path: tuple[Point, ...]  # a text's position, an arrow's tail and head, or a pen stroke
    text: str = ""  # with formulas as $TeX$

    def along(self, path: ArrayLike) -> "Note":
        return replace(self, path=tuple((x, y) for x, y in within_limits(path).tolist()))

    def shifted(self, by: ArrayLike, corner: int | None = None) -> "Note":
        """Move the whole note, or only the vertex `corner` of its path."""
        path = np.array(self.path, dtype=float)
        path[slice(None) if corner is None else corner] += by
        return self.along(path)


def exchanging(notes: tuple[Note, ...], old: Note | None, new: Note | None) -> tuple[Note, ...]:
    """Replace `old`, matched by identity, with `new`. None for `old` adds; None for `new` removes."""
    changed = [*notes, new] if old is None else [new if note is old else note for note in notes]
    return tuple(note for note in changed if note is not None)
