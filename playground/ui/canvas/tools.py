"""The mouse tools. A press starts a Stroke, which turns the moves that follow into edits."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, Qt

from algorithms.arrays import Floats
from playground.core.adapter import ModelAdapter
from playground.core.content import Handle, OptionValue
from playground.core.document import Document
from playground.core.geometry import Point, enclosed
from playground.core.messages import tr, trc
from playground.core.notes import exchanging
from playground.engine.guides import shifted, snapped
from playground.render.painter import Placement
from playground.ui import edits
from playground.ui.canvas.note_strokes import HoldNote, movable_kinds, new_note, note_at
from playground.ui.canvas.plot import Pointer
from playground.ui.canvas.stroke import REACH, Stroke
from playground.ui.store import Store

SPRAY = 2  # points a puff
ON_LINE = 3.0  # pixels; a click further from a split than this still adds a point


@dataclass(frozen=True)
class Tool:
    label: str
    key: str
    hint: str
    has_radius: bool = False


TOOLS = {
    "select": Tool(
        trc("tool", "Select"), "V",
        tr("Click a point or a tree’s split to have it explained. Draw round points to select many."),
    ),
    "point": Tool(
        trc("tool", "Point"), "P",
        tr("Click to add a point, Shift-click for the next class. Drag a point, or click it for its role."),
    ),
    "brush": Tool(
        trc("tool", "Brush"), "B",
        tr("Drag to spray points of the active class; hold Shift for the next class."), True
    ),
    "erase": Tool(trc("tool", "Erase"), "E", tr("Drag to erase the points inside the circle."), True),
    "probe": Tool(
        trc("tool", "Probe"), "R",
        tr("Click to pin the probe and see why the model predicts what it does there.")
    ),
    "note": Tool(
        trc("tool", "Note"), "T",
        tr("Write on the plane, point with an arrow, or draw. Right-click a note to delete it."),
    ),
}  # fmt: skip


class _Place(Stroke):
    """On empty ground a click adds a point, and a drag pans. A click on a model's mark explains it."""

    yields_click = True

    def click(self) -> None:
        if not _explain(self):
            self.add(np.array([snapped(self.store.document, self.press.at)]))


class _Hold(Stroke):
    """On a point a click selects it, and a drag moves it with any others that are selected with it."""

    yields_click = True

    def __init__(self, store: Store, place: Placement, press: Pointer, row: int) -> None:
        super().__init__(store, tr("Move points"), place, press)
        document = store.document
        selected = document.dataset.rows_of(document.selection)
        self._row, self._rows = np.array([row]), selected if row in selected else np.array([row])

    def click(self) -> None:
        self.gesture.update(lambda document: edits.with_selected(document, self._row, self.press.shift))

    def drag(self, pointer: Pointer) -> None:
        if not self.store.session.held:
            self.store.set(held=tuple(self._rows.tolist()))
            if self._row[0] not in self.gesture.before.dataset.rows_of(self.store.document.selection):
                # Otherwise Delete would now remove a point other than the one in hand.
                self.gesture.update(lambda document: replace(document, selection=frozenset()))
        by = np.subtract(pointer.at, self.press.at)
        to = shifted(self.gesture.before, self._rows, int(self._row[0]), by)
        self.edit_points(lambda dataset: dataset.moving(self._rows, to))


class _Lasso(Stroke):
    """A drag selects what it encloses. A click explains the model's mark under it, or selects nothing."""

    yields_click = True

    def click(self) -> None:
        _explain(self)

    def drag(self, pointer: Pointer) -> None:
        self.store.set(lasso=(*(self.store.session.lasso or [self.press.at]), pointer.at))

    def release(self) -> None:
        if outline := self.store.session.lasso:
            rows = enclosed(self.store.document.dataset.points, np.array(outline))
            self.gesture.update(lambda document: edits.with_selected(document, rows, self.press.shift))
        super().release()


class _Answer(Stroke):
    """A lesson's question takes the click."""

    def release(self) -> None:
        clicked, on_click = not self._dragging and self.gesture.live, self.store.session.on_click
        super().release()
        if clicked and on_click:
            on_click(self.press.at)


class _Delete(Stroke):
    def click(self) -> None:
        document = self.store.document
        if _on_probe(document, self.place, self.press.pixel):
            self.gesture.update(lambda document: replace(document, probe=None))
        elif (row := nearest(document.dataset.points, self.place, self.press.pixel)) is not None:
            self.edit_points(lambda dataset: dataset.without(row))


class _DeleteNote(Stroke):
    def click(self) -> None:
        if hit := note_at(self.store.document, self.place, self.press.pixel):
            self.gesture.update(lambda doc: replace(doc, notes=exchanging(doc.notes, hit.note, None)))


class _Spray(Stroke):
    def __init__(self, store: Store, place: Placement, press: Pointer) -> None:
        super().__init__(store, tr("Spray points"), place, press)
        self._random = np.random.default_rng(len(store.document.dataset))
        self.dwell()

    def drag(self, pointer: Pointer) -> None:
        """A quick sweep leaves a trail too."""
        step = pointer.pixel - self.last.pixel
        puffs = int(step.manhattanLength() / self.store.session.radius * 2)
        for number in range(puffs):
            self._puff(self.last.pixel + step * ((number + 1) / puffs))

    def dwell(self) -> None:
        self._puff(self.last.pixel)

    def _puff(self, centre: QPointF) -> None:
        radii = self.store.session.radius * np.sqrt(self._random.random(SPRAY))
        offsets = radii * np.exp(2j * np.pi * self._random.random(SPRAY))
        self.add(np.array([self.place.to_data(centre + QPointF(z.real, z.imag)) for z in offsets]))


class _Erase(Stroke):
    def __init__(self, store: Store, place: Placement, press: Pointer) -> None:
        super().__init__(store, tr("Erase points"), place, press)
        self.drag(press)

    def drag(self, pointer: Pointer) -> None:
        """Everything near the line from the last position, so that a quick sweep misses nothing."""
        start, end = (np.array([p.pixel.x(), p.pixel.y()]) for p in (self.last, pointer))
        offsets, step = self.place.to_pixels(self.store.document.dataset.points) - start, end - start
        along = (offsets @ step / max(step @ step, 1e-9)).clip(0, 1)
        keep = np.hypot(*(offsets - np.outer(along, step)).T) > self.store.session.radius
        self.edit_points(lambda dataset: dataset.keeping(keep))


class _Probe(Stroke):
    def drag(self, pointer: Pointer) -> None:
        self.gesture.update(lambda document: edits.with_probe(document, snapped(document, pointer.at)))

    def click(self) -> None:
        self.drag(self.press)


class _Grip(Stroke):
    yields_click = True

    def __init__(self, store: Store, place: Placement, press: Pointer, handle: Handle) -> None:
        super().__init__(store, tr("Drag"), place, press)
        self._handle = handle

    def drag(self, pointer: Pointer) -> None:
        self.gesture.update(lambda document: edits.with_change(document, self._handle.on_drag(pointer.at)))


def start_stroke(store: Store, place: Placement, press: Pointer, chooses_pane: bool = False) -> Stroke:
    """The press that `chooses_pane` may take hold of something, but adds and removes nothing."""
    tool, left = store.session.tool, press.button == Qt.MouseButton.LeftButton
    row = nearest(store.document.dataset.points, place, press.pixel)
    chosen, noting = store.chosen_note, tool == "note"
    store.set(chosen_note=None)
    if left and store.session.on_click and not noting:
        return _Answer(store, tr("Pan"), place, press)
    if press.button == Qt.MouseButton.RightButton and not chooses_pane:
        if noting or (row is None and note_at(store.document, place, press.pixel)):
            return _DeleteNote(store, tr("Delete note"), place, press)
        return _Delete(store, tr("Delete points"), place, press)
    hit = note_at(store.document, place, press.pixel, movable_kinds(store)) if left else None
    if hit and (noting or row is None):
        return HoldNote(store, place, press, hit, hit.note is chosen)
    if left and noting:
        return new_note(store, place, press)
    if not left or (chooses_pane and (row is None or TOOLS[tool].has_radius)):
        return Stroke(store, tr("Pan"), place, press)
    if TOOLS[tool].has_radius:
        return (_Spray if tool == "brush" else _Erase)(store, place, press)
    if handle := _handle_at(store, place, press.pixel):
        return _Grip(store, place, press, handle)
    if tool == "probe" or _on_probe(store.document, place, press.pixel):
        return _Probe(store, tr("Move probe"), place, press)
    if row is not None:
        return _Hold(store, place, press, row)
    if tool == "select":
        return _Lasso(store, tr("Select points"), place, press)
    return _Place(store, tr("Add point"), place, press)


def cursor_shape(store: Store, place: Placement, pixel: QPointF) -> Qt.CursorShape:
    document, tool = store.document, store.session.tool
    if store.session.on_click and tool != "note":
        return Qt.CursorShape.PointingHandCursor
    if note_at(document, place, pixel, movable_kinds(store)):
        return Qt.CursorShape.OpenHandCursor
    if tool == "note":
        return Qt.CursorShape.IBeamCursor if store.session.note_kind == "text" else Qt.CursorShape.CrossCursor
    if not TOOLS[tool].has_radius and (
        _handle_at(store, place, pixel)
        or _on_probe(document, place, pixel)
        or (tool != "probe" and nearest(document.dataset.points, place, pixel) is not None)
    ):
        return Qt.CursorShape.OpenHandCursor
    if tool in ("point", "select") and _view_at(store, place, place.to_data(pixel)):
        return Qt.CursorShape.PointingHandCursor
    return Qt.CursorShape.ArrowCursor if tool == "select" else Qt.CursorShape.CrossCursor


def _explain(stroke: Stroke) -> bool:
    """Deselect, and open the view of the model's mark under the press, if there is one."""
    found = None if stroke.press.shift else _view_at(stroke.store, stroke.place, stroke.press.at)
    stroke.gesture.update(lambda document: replace(document, selection=frozenset()))
    if found:
        stroke.gesture.update(lambda document: replace(document, open_view=found[0]).with_options(*found))
    return found is not None


def _view_at(store: Store, place: Placement, at: Point) -> tuple[str, Mapping[str, OptionValue]] | None:
    fit, placing = store.current_fit, store.session.tool == "point"
    if not fit or (
        placing and not any(layer.name in store.document.layers for layer in store.adapter.layers)
    ):
        return None  # a mark that is not drawn must not take the click
    pixels = ON_LINE if placing else REACH
    reach = pixels * place.box.width / place.rect.width(), pixels * place.box.height / place.rect.height()
    return ModelAdapter.of(fit).view_at(fit, at, reach)


def nearest(points: Floats, place: Placement, pixel: QPointF) -> int | None:
    """The row of the nearest point within reach of a pixel."""
    x = place.to_data(pixel)[0]
    rows = np.flatnonzero(np.abs(points[:, 0] - x) <= REACH * place.box.width / place.rect.width())
    distances = np.hypot(*(place.to_pixels(points[rows]) - (pixel.x(), pixel.y())).T)
    return int(rows[distances.argmin()]) if len(rows) and distances.min() <= REACH else None


def _on_probe(document: Document, place: Placement, pixel: QPointF) -> bool:
    return document.probe is not None and nearest(np.array([document.probe]), place, pixel) is not None


def _handle_at(store: Store, place: Placement, pixel: QPointF) -> Handle | None:
    handles = store.session.view_content.handles if store.session.view_content else ()
    found = nearest(np.array([handle.at for handle in handles]).reshape(-1, 2), place, pixel)
    return None if found is None else handles[found]
