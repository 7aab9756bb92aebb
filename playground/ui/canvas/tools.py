"""The mouse tools. A press starts a Stroke, which turns the moves that follow into edits."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, Qt

from algorithms.arrays import Floats
from playground.core.dataset import MAX_COORDINATE, Dataset
from playground.core.document import Document
from playground.core.errors import UserError
from playground.core.sheet import Handle
from playground.render.painter import Placement
from playground.ui import edits
from playground.ui.canvas.plot import Pointer
from playground.ui.store import Store

REACH = 9.0  # pixels within which a press takes hold of something
JITTER = 4.0  # a press that moves less than this is a click
SPRAY = 2  # points a puff


@dataclass(frozen=True)
class Tool:
    label: str
    key: str
    hint: str
    has_radius: bool = False


TOOLS = {
    "point": Tool(
        "Point",
        "P",
        "Click to add a point, Shift-click for the next class. Drag to move, right-click to delete.",
    ),
    "brush": Tool(
        "Brush", "B", "Drag to spray points of the active class; hold Shift for the next class.", True
    ),
    "erase": Tool("Erase", "E", "Drag to erase the points inside the circle.", True),
    "probe": Tool("Probe", "R", "Click to pin the probe and see why the model predicts what it does there."),
}


class Stroke:
    """What one press of the mouse does, from the press to the release."""

    def __init__(self, store: Store, name: str, place: Placement, press: Pointer) -> None:
        self.store, self.place, self.press = store, place, press
        self.gesture = store.begin(name)
        self.last = press
        self._dragging = False

    def move(self, pointer: Pointer) -> None:
        self._dragging |= (pointer.pixel - self.press.pixel).manhattanLength() >= JITTER
        if self._dragging and self.gesture.live:
            self.drag(pointer)
            self.last = pointer

    def release(self) -> None:
        if not self._dragging and self.gesture.live:
            self.click()
        self.gesture.finish()

    def drag(self, pointer: Pointer) -> None:
        """Unless a stroke has another use for it, dragging pans."""
        dx, dy = np.subtract(self.press.at, self.place.to_data(pointer.pixel)).tolist()
        view = self.gesture.before.view
        self.gesture.update(lambda document: replace(document, view=view.moved_to(view.box.shifted(dx, dy))))

    def click(self) -> None:
        pass

    def dwell(self) -> None:
        """Called many times a second while the button is down."""

    def edit_points(self, edit: Callable[[Dataset], Dataset]) -> None:
        self.gesture.update(lambda document: replace(document, dataset=edit(document.dataset)))

    def add(self, points: Floats) -> None:
        def adding(dataset: Dataset) -> Dataset:
            slot = self.store.active_class
            if self.press.shift:
                dataset, slot = edits.next_class(dataset, slot)
            return dataset.adding(_within_limits(points), slot)

        self.edit_points(adding)


class _Place(Stroke):
    """A click adds a point, even on top of another. A drag moves the point under it, or pans."""

    def __init__(self, store: Store, place: Placement, press: Pointer) -> None:
        super().__init__(store, "Add point", place, press)
        self._row = nearest(store.document.dataset.points, place, press.pixel)

    def click(self) -> None:
        self.add(np.array([self.press.at]))

    def drag(self, pointer: Pointer) -> None:
        row = self._row
        if row is None:
            super().drag(pointer)
            return
        self.gesture.name = "Move point"
        if self.store.session.held != row:
            self.store.set(held=row)
        to = self.gesture.before.dataset.points[row] + np.subtract(pointer.at, self.press.at)
        self.edit_points(lambda dataset: dataset.moving(row, tuple(_within_limits(to))))


class _Delete(Stroke):
    def click(self) -> None:
        document = self.store.document
        if _on_probe(document, self.place, self.press.pixel):
            self.gesture.update(lambda document: replace(document, probe=None))
        elif (row := nearest(document.dataset.points, self.place, self.press.pixel)) is not None:
            self.edit_points(lambda dataset: dataset.keeping(np.arange(len(dataset)) != row))


class _Spray(Stroke):
    def __init__(self, store: Store, place: Placement, press: Pointer) -> None:
        super().__init__(store, "Spray points", place, press)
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
        super().__init__(store, "Erase points", place, press)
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
        self.gesture.update(lambda document: edits.with_probe(document, pointer.at))

    def click(self) -> None:
        self.drag(self.press)


class _Grip(Stroke):
    def __init__(self, store: Store, place: Placement, press: Pointer, handle: Handle) -> None:
        super().__init__(store, "Drag", place, press)
        self._handle = handle

    def drag(self, pointer: Pointer) -> None:
        self.gesture.update(lambda document: edits.with_change(document, self._handle.on_drag(pointer.at)))


def start_stroke(store: Store, place: Placement, press: Pointer) -> Stroke:
    tool = store.session.tool
    if press.button == Qt.MouseButton.RightButton:
        return _Delete(store, "Delete point", place, press)
    if press.button != Qt.MouseButton.LeftButton:
        return Stroke(store, "Pan", place, press)
    if TOOLS[tool].has_radius:
        return (_Spray if tool == "brush" else _Erase)(store, place, press)
    if handle := _handle_at(store, place, press.pixel):
        return _Grip(store, place, press, handle)
    if tool == "probe" or _on_probe(store.document, place, press.pixel):
        return _Probe(store, "Move probe", place, press)
    return _Place(store, place, press)


def cursor_shape(store: Store, place: Placement, pixel: QPointF) -> Qt.CursorShape:
    document, tool = store.document, store.session.tool
    movable = not TOOLS[tool].has_radius and (
        _handle_at(store, place, pixel)
        or _on_probe(document, place, pixel)
        or (tool == "point" and nearest(document.dataset.points, place, pixel) is not None)
    )
    return Qt.CursorShape.OpenHandCursor if movable else Qt.CursorShape.CrossCursor


def nearest(points: Floats, place: Placement, pixel: QPointF) -> int | None:
    """The row of the nearest point within reach of a pixel."""
    x = place.to_data(pixel)[0]
    rows = np.flatnonzero(np.abs(points[:, 0] - x) <= REACH * place.box.width / place.rect.width())
    distances = np.hypot(*(place.to_pixels(points[rows]) - (pixel.x(), pixel.y())).T)
    return int(rows[distances.argmin()]) if len(rows) and distances.min() <= REACH else None


def _on_probe(document: Document, place: Placement, pixel: QPointF) -> bool:
    return document.probe is not None and nearest(np.array([document.probe]), place, pixel) is not None


def _handle_at(store: Store, place: Placement, pixel: QPointF) -> Handle | None:
    handles = store.session.inside_sheet.handles if store.session.inside_sheet else ()
    found = nearest(np.array([handle.at for handle in handles]).reshape(-1, 2), place, pixel)
    return None if found is None else handles[found]


def _within_limits(points: Floats) -> Floats:
    if np.abs(points).max() > MAX_COORDINATE:
        raise UserError(f"A point cannot lie beyond ±{MAX_COORDINATE:g}.")
    return points
