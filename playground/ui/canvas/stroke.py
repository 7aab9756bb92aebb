"""What one press of the mouse does."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats
from playground.core.dataset import Dataset
from playground.core.messages import tr
from playground.render.painter import Placement
from playground.ui import edits
from playground.ui.canvas.plot import Pointer
from playground.ui.store import Store

REACH = 9.0  # pixels within which a press takes hold of something
JITTER = 4.0  # a press that moves less than this is a click


class Stroke:
    """From the press to the release."""

    only_notes = False
    yields_click = False  # to a view in which the user builds a model

    def __init__(self, store: Store, name: str, place: Placement, press: Pointer) -> None:
        self.store, self.place, self.press = store, place, press
        self.gesture = store.begin(name, only_notes=self.only_notes)
        self.last = press
        self._dragging = False

    def move(self, pointer: Pointer) -> None:
        self._dragging |= (pointer.pixel - self.press.pixel).manhattanLength() >= JITTER
        if self._dragging and self.gesture.live:
            self.drag(pointer)
            self.last = pointer

    def release(self) -> None:
        if not self._dragging and self.gesture.live:
            content = self.store.session.view_content
            if self.yields_click and content and content.on_click:
                self.gesture.name, change = tr("Build by hand"), content.on_click[1](self.press.at)
                self.gesture.update(lambda document: edits.with_change(document, change))
            else:
                self.click()
        self.gesture.finish()

    def drag(self, pointer: Pointer) -> None:
        """Unless a stroke has another use for it, dragging pans."""
        dx, dy = np.subtract(self.press.at, self.place.to_data(pointer.pixel)).tolist()
        limits = self.gesture.before.limits
        self.gesture.update(
            lambda document: replace(document, limits=limits.moved_to(limits.box.shifted(dx, dy)))
        )

    def click(self) -> None:
        pass

    def dwell(self) -> None:
        """Called many times a second while the button is down."""

    def edit_points(self, edit: Callable[[Dataset], Dataset]) -> None:
        self.gesture.update(lambda document: replace(document, dataset=edit(document.dataset)))

    def add(self, points: Floats) -> None:
        def adding(dataset: Dataset) -> Dataset:
            class_id = self.store.active_class
            if self.press.shift:
                dataset, class_id = edits.next_class(dataset, class_id)
            return dataset.adding(points, class_id, at=self.store.document.slice_at)

        self.edit_points(adding)
