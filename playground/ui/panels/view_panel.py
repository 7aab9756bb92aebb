"""The right side: the questions that the model can answer, and the open view with its controls."""

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest
from typing import Any

from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QProgressBar, QPushButton, QWidget

from playground.core.content import Change, ViewContent
from playground.core.document import Document
from playground.core.messages import tr, trn
from playground.core.params import Choice, Param, Value
from playground.core.stepping import Stepper
from playground.core.view import View
from playground.engine.views import POINTS_TAB, current_view
from playground.explain.worked.views import WorkedView
from playground.render.axes import Frame
from playground.ui import edits
from playground.ui.panels.view_updater import ViewUpdater
from playground.ui.points.panel import PointsPanel
from playground.ui.store import Gesture, Store
from playground.ui.widgets.basics import button, caption, column, combo, holding, label, row, tooltip
from playground.ui.widgets.content_widget import ContentWidget, Painted
from playground.ui.widgets.controls import Control, control_for
from playground.ui.widgets.disclosure import disclosure
from playground.ui.widgets.stepper import StepControl

MOST_ACTIONS = 3
GROUPS = {
    "decides": tr("How it decides"),
    "by_hand": tr("By hand"),
    "good": tr("How good"),
    POINTS_TAB: tr("Points"),
}


class ViewPanel(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.tabs: dict[str, QPushButton] = {}
        self._last_in_group: dict[str, str] = {}
        self._content = ViewContent()
        self.controls: dict[object, Control] = {}
        self.view = ContentWidget(tr("View"))
        self._drag: tuple[Gesture, Frame, QPointF] | None = None
        self._control_rows = column(spacing=4)
        for group, title in GROUPS.items():
            self.tabs[group] = button(title, "", partial(self._open_group, group), "group")
            self.tabs[group].setCheckable(True)
        self.questions = combo(tr("Question"))
        self.questions.setObjectName("question")
        self._others = label(style="others")  # without it, the list passes for a heading
        self.questions.setLayout(row(None, self._others, margins=(22, 0)))
        self.questions.activated.connect(lambda: edits.open_view(store, self.questions.currentData()))
        solved, practise = (partial(store.request, f"practice.{name}") for name in ("solved", "new"))
        self._problems = holding(
            row(
                button(tr("Open a solved example"), tr("A small problem, with its whole solution."), solved),
                button(tr("Practise"), tr("A new problem for this model."), practise),
                spacing=4,
            )
        )
        self._title = label(style="title", wrap=True)
        self._choosing = holding(
            column(row(*self.tabs.values(), spacing=0), self.questions, self._problems, spacing=8)
        )
        self.offer = button("", "", partial(self._act, 0), "primary")
        self.buttons = [button("", "", partial(self._act, index + 1)) for index in range(MOST_ACTIONS)]
        self._show_buttons(self._content)
        help = tr("The numbers behind the answer.")
        self.arithmetic = disclosure(store, tr("Show the arithmetic"), help, "arithmetic")
        steady = self.arithmetic.sizePolicy()
        steady.setRetainSizeWhenHidden(True)  # or its coming and going would ask the view again
        self.arithmetic.setSizePolicy(steady)
        self._progress = QProgressBar(self.view, textVisible=False, maximum=100)
        self._progress.setAccessibleName(tr("Progress of the view"))
        self._progress.hide()
        top = column(self._choosing, self._title, self._control_rows, spacing=6, margins=(10, 6))
        bottom = column(
            self.offer, row(*self.buttons, spacing=4), row(self.arithmetic, None), spacing=4, margins=(8, 3)
        )
        self.points, self._under_view = PointsPanel(store), holding(bottom)
        self.setLayout(layout := column(top, self.view, self._under_view, self.points, spacing=0))
        layout.setStretch(1, 1)
        layout.setStretch(3, 1)
        self.setObjectName("paper")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)

        self.updater = ViewUpdater(store, self.view)
        self.updater.answered.connect(self._show_answer)
        self.updater.plane_answered.connect(self._show_on_plane)
        self.view.resized.connect(store.notify)
        page = self.view.page
        page.pressed.connect(self._press)
        page.moved.connect(self._move)
        page.released.connect(self._release)
        page.left.connect(lambda: self._point_at(None))
        store.watch_beside(
            lambda: (store.adapter, self._views, current_view(store.document), self._lists_points),
            lambda _: self._show_tabs(),
        )
        store.watch_beside(
            lambda: store.session.results[store.document.active] is None or store.work, self._forget
        )
        store.watch_beside(self._offers_problems, self._problems.setVisible)
        store.watch_beside(self._bare, self._show_header)

    def showEvent(self, event: Any) -> None:
        self._store.notify()

    @property
    def _lists_points(self) -> bool:
        return self._store.document.open_view == POINTS_TAB

    @property
    def _views(self) -> list[View]:
        return self._store.adapter.views_for(self._store.document.dataset)

    def _offers_problems(self) -> bool:
        return isinstance(current_view(self._store.document), WorkedView) and not self._store.session.lesson

    def _bare(self) -> bool:
        """When presenting a lesson, the step has chosen the view."""
        return self._store.session.presenting and self._store.session.lesson is not None

    def _show_header(self, bare: bool) -> None:
        self._choosing.setVisible(not bare)
        self._title.setVisible(bare)

    def _open_group(self, group: str) -> None:
        if group == POINTS_TAB:
            edits.open_view(self._store, POINTS_TAB)
            self._mark_tabs()
            self.points.setFocus()
            return
        names = [view.name for view in self._views if view.group == group]
        last = self._last_in_group.get(group)
        edits.open_view(self._store, last if last in names else names[0])
        self._mark_tabs()

    def _mark_tabs(self) -> None:
        chosen, views = current_view(self._store.document), self._views
        for group, tab in self.tabs.items():
            tab.setChecked(group == (chosen.group if chosen else self._store.document.open_view))
            tab.setVisible(group == POINTS_TAB or any(view.group == group for view in views))

    def _show_tabs(self) -> None:
        self._mark_tabs()
        for part in (self.questions, self.view, self._under_view):
            part.setVisible(not self._lists_points)
        self.points.setVisible(self._lists_points)
        self._title.setText(GROUPS[POINTS_TAB])
        if chosen := current_view(self._store.document):
            self._last_in_group[chosen.group] = chosen.name
            self._title.setText(chosen.title)
            self.questions.clear()
            for view in self._views:
                if view.group == chosen.group:
                    self.questions.addItem(view.title, view.name)
                    self.questions.setItemData(
                        self.questions.count() - 1, tooltip(view.help), Qt.ItemDataRole.ToolTipRole
                    )
            self.questions.setCurrentIndex(self.questions.findData(chosen.name))
            others = self.questions.count() - 1
            self._others.setText(trn("{n} more", "{n} more", others) if others else "")
            self.questions.setToolTip(tooltip(chosen.help))
        self._show_buttons(ViewContent())
        self._show_controls(())
        self._forget(None)

    def _forget(self, _: object) -> None:
        """What a view drew on the plane must not outlast the view or the scene."""
        self.updater.pointer = None
        self.view.verticalScrollBar().setValue(0)
        self._progress.hide()
        self._store.set(view_content=None)

    def _show_answer(self, painted: Painted) -> None:
        content = painted.content
        self.view.show_painted(painted)
        self._show_controls(content.controls)
        self._progress.setVisible(content.progress is not None)
        self._progress.setGeometry(0, 0, self.view.width(), 3)
        self._progress.setValue(round(100 * (content.progress or 0)))
        self._show_on_plane(content)
        self.arithmetic.setVisible(bool(content.details))
        self._show_buttons(content)

    def _show_buttons(self, content: ViewContent) -> None:
        self._content = content
        for widget, action in zip_longest([self.offer, *self.buttons], [content.offer, *content.actions]):
            if action:
                widget.setText(caption(action[0]))
                widget.setAccessibleName(action[0])
                widget.setEnabled(action[1] is not None)
            widget.setVisible(action is not None)

    def _act(self, index: int) -> None:
        if action := [self._content.offer, *self._content.actions][index]:
            self._store.edit(action[0], lambda document: edits.with_change(document, action[1]))

    def _with_option(self, name: str, document: Document, value: Value) -> Document:
        setter = self._content.setters.get(name)
        return edits.with_change(document, setter(value) if setter else Change(options={name: value}))

    def _show_on_plane(self, content: ViewContent) -> None:
        on_plane = content.plane or content.handles or content.covers_model
        if on_plane or self._store.session.view_content:
            self._store.set(view_content=content if on_plane else None)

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
                apply = partial(self._with_option, param.name)
                self.controls[key] = (
                    StepControl(self._store, param, apply)
                    if isinstance(param, Stepper)
                    else control_for(self._store, param, apply)
                )
                self._control_rows.addWidget(self.controls[key])
        for control, (param, value) in zip(self.controls.values(), wanted, strict=True):
            if (param, value) != (control.param, control.value) or not control.isVisible():
                control.display(param, value)

    def _press(self, position: QPointF) -> None:
        if found := self.view.page.frame_at(position):
            frame = found[1]
            gesture = self._store.begin(tr("Set from the chart"))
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
