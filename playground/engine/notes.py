"""The user's notes as marks."""

import numpy as np

from playground.core.document import Document
from playground.core.marks import Lines, Mark, Paragraph, Polygons
from playground.core.notes import Note
from playground.core.text import typed_spans
from playground.engine.viewport import Viewport

TYPE, LINE, HEAD = 15.0, 2.4, 14.0  # pixels


def note_marks(document: Document, viewport: Viewport) -> list[Mark]:
    return [mark for note in stacked(document.notes) for mark in marks_of_note(note, viewport)]


def stacked(notes: tuple[Note, ...]) -> list[Note]:
    """The notes in painting order. Text comes last, so that no line crosses it."""
    return sorted(notes, key=lambda note: note.kind == "text")


def marks_of_note(note: Note, viewport: Viewport) -> list[Mark]:
    if note.kind == "text":
        return [paragraph_of(note)]
    return _arrow(note, viewport) if note.kind == "arrow" else [Lines([np.array(note.path)], "own", LINE)]


def paragraph_of(note: Note) -> Paragraph:
    spans = typed_spans(" ".join(note.text.split()))
    return Paragraph(note.path[0], note.text, "own", TYPE, spans=spans)


def _arrow(note: Note, viewport: Viewport) -> list[Mark]:
    """An arrow's marks. The head is computed in pixels, so that the axes' scales do not distort it."""
    scale = np.array([viewport.width / viewport.box.width, viewport.height / viewport.box.height])
    tail, head = np.array(note.path)
    length = float(np.hypot(*(head - tail) * scale))
    if length == 0:
        return []
    back = (tail - head) * scale / length * min(HEAD, length)
    side = 0.4 * np.array([-back[1], back[0]])
    return [
        Lines([np.array([tail, head + 0.8 * back / scale])], "own", LINE),
        Polygons([head + np.array([(0, 0), back + side, back - side]) / scale], "own"),
    ]
