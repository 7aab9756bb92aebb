"""Notes as JSON."""

from typing import Any

from playground.core.notes import Note


def encode_notes(notes: tuple[Note, ...]) -> list[Any]:
    return []


def decode_notes(saved: Any) -> tuple[Note, ...]:
    return ()
