"""Notes as JSON."""

from typing import Any

from playground.core.errors import UserError
from playground.core.messages import tr
from playground.core.notes import LONGEST_NOTE, NOTE_KINDS, Note
from playground.files.envelope import Json, numbers, one_of, sized, typed

CORNERS = {"text": 1, "arrow": 2}


def encode_notes(notes: tuple[Note, ...]) -> list[Any]:
    return [
        {
            "kind": note.kind,
            "path": [list(at) for at in note.path],
            **({"text": note.text} if note.text else {}),
        }
        for note in notes
    ]


def decode_notes(saved: Any) -> tuple[Note, ...]:
    return tuple(_decode_note(typed(note, dict, "notes")) for note in typed(saved, list, "notes"))


def _decode_note(saved: Json) -> Note:
    kind = one_of(saved["kind"], "kind", NOTE_KINDS)
    path = [numbers(at, "path", 2) for at in sized(saved["path"], "path", CORNERS.get(kind))]
    if kind == "pen" and len(path) < 2:
        raise UserError(tr("The “path” of a pen’s line needs at least two positions."))
    text = typed(saved["text"], str, "text") if kind == "text" else ""
    if kind == "text" and not (text.strip() and len(text) <= LONGEST_NOTE):
        raise UserError(tr("A note’s “text” must hold 1 to {limit} characters.", limit=LONGEST_NOTE))
    return Note(kind, (), text).along(path)
