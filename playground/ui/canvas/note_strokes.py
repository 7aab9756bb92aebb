"""Making, moving and choosing notes with the mouse."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF

from playground.core.document import Document
from playground.core.messages import tr
from playground.core.notes import NOTE_KINDS, Note, exchanging
from playground.engine.notes import paragraph_of, stacked
from playground.render.painter import Placement
from playground.render.paragraphs import card_of
from playground.ui import edits
from playground.ui.canvas.plot import Pointer
from playground.ui.canvas.stroke import REACH, Stroke
from playground.ui.store import Store

PEN_STEP = 2.0  # pixels between the positions that are kept


class Hit(NamedTuple):
    note: Note
    corner: int | None = None  # an arrow's end


def note_at(
    document: Document, place: Placement, pixel: QPointF, kinds: tuple[str, ...] = NOTE_KINDS
) -> Hit | None:
    """The uppermost note under a pixel."""
    for note in stacked(document.notes)[::-1]:
        if note.kind not in kinds:
            continue
        pixels = place.to_pixels(np.array(note.path))
        if note.kind == "text":
            if card_of(paragraph_of(note), QPointF(*pixels[0]), place.rect).contains(pixel):
                return Hit(note)
            continue
        offsets, steps = np.array([pixel.x(), pixel.y()]) - pixels, np.diff(pixels, axis=0)
        if note.kind == "arrow" and (distances := np.hypot(*offsets.T)).min() <= REACH:
            return Hit(note, int(distances.argmin()))
        along = ((offsets[:-1] * steps).sum(axis=1) / (steps**2).sum(axis=1).clip(1e-9)).clip(0, 1)
        if np.hypot(*(offsets[:-1] - along[:, None] * steps).T).min() <= REACH * 0.7:
            return Hit(note)
    return None


def movable_kinds(store: Store) -> tuple[str, ...]:
    """The pen draws over anything, and an arrow may start from a text."""
    if store.session.tool == "note":
        return {"text": NOTE_KINDS, "arrow": ("arrow",), "pen": ()}[store.session.note_kind]
    return {"select": NOTE_KINDS, "point": ("text", "arrow")}.get(store.session.tool, ())


class _NoteStroke(Stroke):
    only_notes = True

    def put(self, old: Note | None, new: Note) -> None:
        self.gesture.update(lambda doc: replace(doc, notes=exchanging(self.gesture.before.notes, old, new)))

    def release(self) -> None:
        before = self.gesture.before.notes
        for note in self.store.document.notes:
            if not any(note is old for old in before):
                self.gesture.update(partial(edits.with_note_in_figures, note=note, shown=self.place.box))
        super().release()


class HoldNote(_NoteStroke):
    """A drag moves the note, or an arrow's end. A click chooses it, and a second one edits its text."""

    def __init__(self, store: Store, place: Placement, press: Pointer, hit: Hit, was_chosen: bool) -> None:
        super().__init__(store, tr("Move note"), place, press)
        self._hit, self._edits = hit, was_chosen or store.session.tool == "note"

    def drag(self, pointer: Pointer) -> None:
        note, corner = self._hit
        by, notes = np.subtract(pointer.at, self.press.at), self.gesture.before.notes
        self.gesture.update(lambda doc: replace(doc, notes=exchanging(notes, note, note.shifted(by, corner))))

    def click(self) -> None:
        note = self._hit.note
        self.gesture.update(lambda document: replace(document, selection=frozenset()))
        self.store.set(chosen_note=note, writing=note if self._edits and note.kind == "text" else None)


class _Write(Stroke):
    def click(self) -> None:
        self.store.set(writing=Note("text", (self.press.at,)))


class _Arrow(_NoteStroke):
    def drag(self, pointer: Pointer) -> None:
        self.put(None, Note("arrow", (self.press.at, pointer.at)))


class _Pen(_NoteStroke):
    def __init__(self, store: Store, place: Placement, press: Pointer) -> None:
        super().__init__(store, tr("Draw"), place, press)
        self._kept = [press]

    def drag(self, pointer: Pointer) -> None:
        if (pointer.pixel - self._kept[-1].pixel).manhattanLength() >= PEN_STEP:
            self._kept.append(pointer)
            self.put(None, Note("pen", tuple(kept.at for kept in self._kept)))

    def click(self) -> None:
        """A dot."""
        self.put(None, Note("pen", (self.press.at, self.place.to_data(self.press.pixel + QPointF(1, 0)))))


def new_note(store: Store, place: Placement, press: Pointer) -> Stroke:
    if store.session.note_kind == "pen":
        return _Pen(store, place, press)
    if store.session.note_kind == "arrow":
        return _Arrow(store, tr("Add arrow"), place, press)
    return _Write(store, tr("Pan"), place, press)
