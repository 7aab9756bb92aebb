"""The Inside panel: tabs, the open view's controls, and its sheet."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QGridLayout, QProgressBar, QPushButton, QWidget

from playground.core.document import Document
from playground.core.inspector import Inspector
from playground.core.params import Choice, Param, Value
from playground.core.sheet import Change, Sheet
from playground.engine.inside import open_inspector
from playground.families import FAMILIES
from playground.render.axes import Frame
from playground.ui import edits
from playground.ui.panels.inquiry import InsideUpdater
from playground.ui.store import Gesture, Store
from playground.ui.style import icon
from playground.ui.widgets.basics import button, column, heading, holding, label, row
from playground.ui.widgets.controls import Control, control_for
from playground.ui.widgets.sheet_view import Painted, SheetView


class InsidePanel(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.tabs: dict[Inspector, QPushButton] = {}
        self.controls: dict[object, Control] = {}
        self.view = SheetView("Inside view")
        self._drag: tuple[Gesture, Frame, QPointF] | None = None
        self._tab_grid, self._control_rows = QGridLayout(), column(spacing=4)
        self._tab_grid.setSpacing(2)
        self._tab_grid.setContentsMargins(0, 0, 0, 0)
        self._tab_bar = holding(self._tab_grid)
        for inspector in dict.fromkeys(view for family in FAMILIES.values() for view in family.inspectors):
            self.tabs[inspector] = tab = button(
                inspector.title, inspector.help, partial(self._open, inspector), "tab"
            )
            tab.setParent(self._tab_bar)
            tab.setCheckable(True)
        self._heading = heading("Inside")
        self._enlarge = button(
            "Enlarge", "Give this view more room.", lambda: store.requested.emit("enlarge"), "tab"
        )
        self._export = button(
            "Export", "Save this view as a figure.", lambda: store.requested.emit("export inside"), "tab"
        )
        self._closed = label("Pick a tab to see inside the model.", "muted", wrap=True)
        self._closed.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        self._progress = QProgressBar(textVisible=False, maximum=100)
        self._progress.setAccessibleName("Progress of the view")
        self._progress.setParent(self.view)
        self._progress.hide()
        header = row(self._heading, None, self._export, self._enlarge, spacing=10)
        top = column(header, self._tab_bar, self._control_rows, spacing=3, margins=(10, 4))
        self.setLayout(layout := column(top, self._closed, self.view, spacing=0))
        layout.setStretch(1, 1)
        layout.setStretch(2, 1)

        self.updater = InsideUpdater(store, self.view)
        self.updater.answered.connect(self._show_answer)
        self.updater.plane_answered.connect(self._show_on_plane)
        self.view.resized.connect(store.notify)
        page = self.view.page
        page.pressed.connect(self._press)
        page.moved.connect(self._move)
        page.released.connect(self._release)
        page.left.connect(lambda: self._point_at(None))
        store.watch(lambda: (store.family, open_inspector(store.document)), lambda _: self._show_tabs())
        store.watch(lambda: store.session.results[store.document.active] is None or store.work, self._forget)
        store.watch(lambda: (store.session.enlarged, store.session.theme, self._bare()), self._show_header)

    def showEvent(self, event: Any) -> None:
        self._store.notify()

    def _bare(self) -> bool:
        """When presenting a lesson, the step has chosen the view."""
        return self._store.session.presenting and self._store.session.lesson is not None

    def _show_header(self, _: object) -> None:
        session = self._store.session
        self._enlarge.setText("Shrink" if session.enlarged else "Enlarge")
        self._enlarge.setIcon(icon("shrink" if session.enlarged else "enlarge", session.theme))
        self._export.setIcon(icon("export", session.theme))
        for widget in (self._tab_bar, self._enlarge, self._export, self._heading):
            widget.setVisible(not self._bare())

    def _open(self, inspector: Inspector) -> None:
        """Clicking the open tab closes it."""
        edits.open_inside(
            self._store, None if inspector is open_inspector(self._store.document) else inspector.name
        )

    def _show_tabs(self) -> None:
        inspectors, chosen = self._store.family.inspectors, open_inspector(self._store.document)
        for inspector, tab in self.tabs.items():
            self._tab_grid.removeWidget(tab)
            tab.setVisible(inspector in inspectors)
            tab.setChecked(inspector is chosen)
        for place, inspector in enumerate(inspectors):
            self._tab_grid.addWidget(self.tabs[inspector], *divmod(place, 4))
        self._closed.setVisible(chosen is None)
        self.view.setVisible(chosen is not None)
        self._export.setEnabled(chosen is not None)
        self._show_controls(())
        self._forget(None)
        self._store.notify()

    def _forget(self, _: object) -> None:
        """What a view drew on the plane must not outlast the view or the scene."""
        self.updater.pointer = None
        self._progress.hide()
        self._store.set(inside_sheet=None)

    def _show_answer(self, painted: Painted) -> None:
        sheet = painted.sheet
        self.view.show_painted(painted)
        self._show_controls(sheet.controls)
        self._progress.setVisible(sheet.progress is not None)
        self._progress.setGeometry(0, 0, self.view.width(), 3)
        self._progress.setValue(round(100 * (sheet.progress or 0)))
        self._show_on_plane(sheet)

    def _show_on_plane(self, sheet: Sheet) -> None:
        on_plane = sheet.plane or sheet.handles or sheet.covers_model
        if on_plane or self._store.session.inside_sheet:
            self._store.set(inside_sheet=sheet if on_plane else None)

    def _show_controls(self, wanted: Sequence[tuple[Param, Value]]) -> None:
        """A control outlives a change of its range, since it may be in the middle of a drag."""
        keys = [
            (p.name, p.label, tuple(p.options.items()) if isinstance(p, Choice) else ()) for p, _ in wanted
        ]
        if keys != list(self.controls):
            for control in self.controls.values():
                self._control_rows.removeWidget(control)  # or PySide keeps a pointer to its dead layout item
                control.hide()
                control.deleteLater()
            self.controls = {}
            for key, (param, _) in zip(keys, wanted, strict=True):
                self.controls[key] = control_for(self._store, param, partial(_with_knob, param.name))
                self._control_rows.addWidget(self.controls[key])
        for control, (param, value) in zip(self.controls.values(), wanted, strict=True):
            if (param, value) != (control.param, control.value) or not control.isVisible():
                control.display(param, value)

    def _press(self, position: QPointF) -> None:
        if found := self.view.page.frame_at(position):
            frame = found[1]
            gesture = self._store.begin("Set from the chart")
            self._drag = gesture, frame, position
            if on_press := frame.chart.on_press:
                gesture.update(
                    lambda document: edits.with_change(document, on_press(frame.place.to_data(position)))
                )

    def _move(self, position: QPointF) -> None:
        if self._drag and (on_drag := self._drag[1].chart.on_drag):
            gesture, frame, start = self._drag
            change = on_drag(frame.place.to_data(start), frame.place.to_data(position))
            gesture.update(lambda document: edits.with_change(document, change))
            return
        found = self.view.page.frame_at(position)
        live = found and (found[1].chart.on_press or found[1].chart.on_drag)
        self.view.page.setCursor(Qt.CursorShape.PointingHandCursor if live else Qt.CursorShape.ArrowCursor)
        self._point_at(found and (found[0], found[1].place.to_data(position)))

    def _release(self) -> None:
        if self._drag:
            self._drag[0].finish()
            self._drag = None

    def _point_at(self, pointer: Any) -> None:
        self.updater.pointer = pointer
        self._store.notify()


def _with_knob(name: str, document: Document, value: Value) -> Document:
    return edits.with_change(document, Change(knobs={name: value}))
