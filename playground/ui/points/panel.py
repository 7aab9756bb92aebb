"""The Points tab: the table, a line for new points, the probe, and the aids to working by hand."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QCheckBox, QGridLayout, QMenu, QWidget

from playground.core import typing_in
from playground.core.dataset import Dataset
from playground.core.document import Document
from playground.core.errors import UserError, as_sentence
from playground.core.features import is_strip
from playground.core.fit import Fit
from playground.core.geometry import Point
from playground.core.messages import tr, trc, trn
from playground.core.text import coordinate, sentences, shortened
from playground.core.words import word_at
from playground.engine.documents import with_probe_at
from playground.explain.columns import PointNumbers, point_numbers
from playground.models import ALL_LAYERS
from playground.tables.typed_points import TypedPoints, read_number, read_place, read_points
from playground.ui import edits
from playground.ui.points.entry import PlaceBox, PointBox
from playground.ui.points.rows import CLASS, X, as_text, exactly
from playground.ui.points.table import PointTable
from playground.ui.store import Store
from playground.ui.widgets.basics import ElidedLabel, caption, column, combo, describe, label, row
from playground.ui.widgets.picture import class_icon

SHORT = 9  # characters; a coordinate that needs no more is shown exactly
LIVE_POINTS = 500  # a longer table waits for the end of a drag


class PointsPanel(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._numbers_queue, self._text_queue = store.workers.queue(), store.workers.queue(keeps_all=True)
        self._numbers: PointNumbers | None = None
        self._settled: tuple[Document, Fit | None] = store.document, None
        self.table, self.entry, self.probe = PointTable(store), PointBox(), PlaceBox(fields=2)
        self.summary, self.feedback = label(style="strong", wrap=True), label(style="muted", wrap=True)
        self.at_probe = ElidedLabel()
        self.positive = combo(tr("The class that is +1"), tr("It sets the signs of y, f, w and b."))
        self._positive_title = label(tr("+1 is"))
        self.switches = {"grid": QCheckBox(tr("Grid")), "numbers": QCheckBox(tr("Numbers"))}
        help = tr("Type x, y and a class, and press Enter. A new name makes a new class. You can paste many.")
        describe(self.entry, tr("New point"), help)
        describe(self.probe, tr("The probe’s position"), tr("Type x and y. An empty box removes the probe."))
        self._lay_out()
        self._connect()
        self.hide()
        store.watch_beside(self._question, self._ask)
        store.watch_beside(
            lambda: self.isVisible() and (self._listed()[0].dataset, self._numbers, store.gesture is None),
            lambda _: self._show_points(),
        )
        store.watch_beside(
            lambda: self.isVisible() and store.document.selection, lambda _: self._show_selection()
        )
        store.watch_beside(lambda: (store.session.theme, store.session.zoom), lambda _: self._show_points())
        store.watch_beside(lambda: store.document.probe, lambda _: self._show_probe())
        store.watch(lambda: (self._pair(), store.session.theme), self._show_positive, in_gestures=False)
        store.watch_beside(lambda: store.document.layers, self._show_switches)
        store.watch(lambda: (store.work, store.document.dataset), lambda _: self._say(""), in_gestures=False)

    def _lay_out(self) -> None:
        boxes = QGridLayout()
        boxes.setSpacing(6)
        boxes.addWidget(label(trc("a point", "Add")), 0, 0)
        boxes.addWidget(self.entry, 0, 1, 1, 2)
        boxes.addWidget(label(trc("tool", "Probe")), 1, 0)
        boxes.addWidget(self.probe, 1, 1)
        boxes.addWidget(self.at_probe, 1, 2)
        for place in (1, 2):
            boxes.setColumnStretch(place, 1)
        aids = row(*self.switches.values(), None, self._positive_title, self.positive, spacing=10)
        aids.setStretch(4, 2)
        top = column(boxes, self.feedback, margins=(10, 2))
        self.setLayout(
            layout := column(top, self.table, column(self.summary, aids, margins=(10, 6)), spacing=4)
        )
        layout.setStretch(1, 1)
        self.setFocusProxy(self.entry)

    def _connect(self) -> None:
        self.entry.returnPressed.connect(lambda: self._trying(self._add_typed))
        self.entry.escaped.connect(self._drop_entry)
        self.entry.pasted_lines.connect(self.paste)
        self.probe.editingFinished.connect(lambda: self._trying(self._place_probe))
        self._store.typing_ends.connect(self._finish_typing)
        self.probe.escaped.connect(self._show_probe)
        self.positive.activated.connect(self._choose_positive)
        self.table.cells.typed.connect(lambda *cell: self._trying(partial(self._change_cell, *cell)))
        self.table.began_typing.connect(self._begin_entry)
        self.table.copy_asked.connect(self.copy)
        self.table.paste_asked.connect(self.paste)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(self._offer_menu)
        for name, switch in self.switches.items():
            describe(switch, switch.text(), ALL_LAYERS[name].help)
            switch.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            switch.clicked.connect(lambda on, name=name: edits.show_layer(self._store, name, on))

    def showEvent(self, event: Any) -> None:
        self._store.notify()

    def _listed(self) -> tuple[Document, Fit | None]:
        store, result = self._store, self._store.result
        if store.gesture is None or len(store.document.dataset) <= LIVE_POINTS:
            self._settled = store.document, result.outcome.fit if result else None
        return self._settled

    def _question(self) -> tuple[Fit, tuple[int, int] | None, Point | None] | None:
        if not self.isVisible():
            return None
        document, fit = self._listed()
        return (fit, document.pair, document.probe) if fit else None

    def _ask(self, question: tuple[Fit, tuple[int, int] | None, Point | None] | None) -> None:
        if question is None:
            self._numbers_queue.cancel()
            self._answer(None)
        else:
            self._numbers_queue.run(
                lambda: point_numbers(*question), self._answer, interrupts=lambda seconds: seconds > 0.2
            )

    def _answer(self, numbers: PointNumbers | None) -> None:
        self._numbers = numbers
        self._store.notify()

    def _show_points(self) -> None:
        if not self.isVisible():
            return
        store, numbers, dataset = self._store, self._numbers, self._listed()[0].dataset
        outdated = numbers is not None and numbers.fit.dataset is not dataset and store.gesture is None
        self.table.rows.theme = store.session.theme
        self.table.show_points(dataset, numbers, outdated)
        self._show_forms(dataset)
        self.summary.setText(numbers.summary if numbers else "")
        self.summary.setVisible(bool(self.summary.text()))
        self.summary.setEnabled(not outdated)
        name = dataset.classes.get(numbers.at_probe) if numbers and numbers.at_probe is not None else None
        if numbers and numbers.probe_on_boundary:
            self.at_probe.setText(tr("lies on the boundary"))
        else:
            self.at_probe.setText(tr("is predicted “{name}”", name=shortened(name)) if name else "")

    def _show_forms(self, dataset: Dataset) -> None:
        """What the two boxes take."""
        x, y = (dataset.bands.get(axis, [usual])[0] for axis, usual in enumerate(("3", "4.5")))
        place, point = tr("x, y"), tr("x, y, class, such as {x}, {y}, A", x=x, y=y)
        if is_strip(dataset):
            place, point = "x", tr("x, class, such as {x}, A", x=x)
        elif (count := len(dataset.feature_names)) > 2:
            place = tr("x, y, or all {count:,}", count=count)
            point = tr("x, y or all {count:,} features, then a class", count=count)
        self.probe.setPlaceholderText(place)
        self.entry.setPlaceholderText(point)

    def _show_selection(self) -> None:
        if self.isVisible():
            self.table.show_selection(self._store.document.selection)

    def _show_probe(self) -> None:
        probe, box = self._store.document.probe, self._store.document.limits.box
        texts = [
            exactly(value)
            if len(exactly(value)) <= SHORT
            else coordinate(value, side / 2000).replace(",", "")
            for value, side in zip(probe or (), (box.width, box.height), strict=False)
        ]
        for axis, words in self._store.document.dataset.bands.items():
            if probe:
                texts[axis] = word_at(probe[axis], words)
        self.probe.setText(", ".join(texts[:1] if is_strip(self._store.document.dataset) else texts))

    def _show_switches(self, layers: frozenset[str]) -> None:
        for name, switch in self.switches.items():
            switch.setChecked(name in layers)

    def _pair(self) -> list[tuple[int, str]]:
        """The two classes whose signs the model shows, +1 first."""
        document = self._store.document
        dataset = document.dataset
        class_ids = [class_id for class_id, size in dataset.class_sizes.items() if size]
        if len(class_ids) < 2 or not self._store.adapter.works_in_pairs:
            return []
        pair = document.pair if document.pair and set(document.pair) <= set(class_ids) else class_ids[:2]
        ordered = sorted(pair, key=lambda class_id: class_id != dataset.positive_of(*pair))
        return [(class_id, dataset.classes[class_id]) for class_id in ordered]

    def _show_positive(self, _: object) -> None:
        pair = self._pair()
        self.positive.clear()
        for class_id, name in sorted(pair):
            self.positive.addItem(class_icon(class_id, self._store.session.theme), name, class_id)
        self.positive.setCurrentIndex(self.positive.findData(pair[0][0]) if pair else -1)
        for part in (self.positive, self._positive_title):
            part.setVisible(bool(pair))

    def _choose_positive(self) -> None:
        if (class_id := self.positive.currentData()) != self._pair()[0][0]:
            edits.make_positive(self._store, class_id)

    def _say(self, text: str, is_error: bool = False) -> None:
        self.feedback.setText(text or tr("Type a point and press Enter, or paste many."))
        if self.feedback.objectName() != (style := "error" if is_error else "muted"):
            self.feedback.setObjectName(style)
            self.feedback.style().polish(self.feedback)

    def _trying(self, act: Callable[[], None]) -> None:
        """A refusal is said beside the box, and what was typed stays there to be mended."""
        try:
            act()
        except UserError as error:
            self._say(as_sentence(error), is_error=True)

    def _commit(self, name: str, document: Document, news: str = "") -> None:
        before, after = self._store.document.dataset.classes, document.dataset.classes
        self._store.require_allowed(document)
        self._store.edit(name, lambda _: document)
        if new := [shortened(name) for name in after.values() if name not in before.values()]:
            names = trc("between the items of a list", ", ").join(new)
            news = sentences(news, trn("New class: {names}.", "New classes: {names}.", len(new), names=names))
        self._say(news.strip())

    def _finish_typing(self) -> None:
        if self.isVisible():
            self._trying(self._add_typed)
            self._trying(self._place_probe)

    def _begin_entry(self, text: str) -> None:
        self.entry.setFocus()
        self.entry.insert(text)

    def _drop_entry(self) -> None:
        self.entry.setText("")
        self._say("")

    def _add_typed(self) -> None:
        if self.entry.text().strip():
            self._add(read_points(self.entry.text(), self._store.document.dataset))
            self.entry.setText("")

    def _add(self, typed: TypedPoints) -> None:
        store, n = self._store, len(typed.points)
        usual = store.document.dataset.classes[store.active_class]
        names = [point.name or usual for point in typed.points]
        document = typing_in.with_points(
            store.document, np.array([point.at for point in typed.points]), names
        )
        if typed.had_heading:
            news = trn("Added {n:,} point under a heading.", "Added {n:,} points under a heading.", n)
        else:
            news = trn("Added {n:,} point.", "Added {n:,} points.", n)
        self._commit(tr("Add points"), document, news)
        store.set(active_class=int(document.dataset.labels[-1]))
        if (line := self.table.rows.line_of(int(document.dataset.ids[-1]))) is not None:
            self.table.scrollTo(self.table.rows.index(line, 0))

    def _change_cell(self, point_id: int, place: int, text: str) -> None:
        """A class that is typed for one selected point goes to them all."""
        document = self._store.document
        dataset, rows = document.dataset, document.dataset.rows_of([point_id])
        if place == CLASS:
            dataset, class_ids = typing_in.with_classes(dataset, [text.strip()])
            rows = dataset.rows_of(document.selection) if point_id in document.selection else rows
            dataset = dataset.relabelling(rows, class_ids[text.strip()])
            self._commit(tr("Relabel points"), replace(document, dataset=dataset))
        else:
            to = dataset.points[rows]
            to[:, place - X] = read_number(text, dataset.bands.get(place - X, ()))
            if (to != dataset.points[rows]).any():
                moved = replace(document, dataset=dataset.moving(rows, to))
                self._commit(tr("Move points"), typing_in.showing(moved, to))

    def _place_probe(self) -> None:
        if not self.probe.isModified():
            return
        store, text = self._store, self.probe.text().strip()
        at = read_place(text, store.document.dataset) if text else ()
        if len(at) in (0, 2):
            document = replace(store.document, probe=(at[0], at[1]) if at else None)
        else:
            document = with_probe_at(store.document, at)
        if at:
            document = typing_in.showing(document, np.array([document.probe]))
        if document.scrubbed == store.document.scrubbed:
            store.amend(lambda _: document)
        else:
            store.edit(tr("Move the slice"), lambda _: document)
        self._show_probe()
        self._say("")

    def paste(self) -> None:
        text, dataset, work = QApplication.clipboard().text(), self._store.document.dataset, self._store.work

        def add(typed: TypedPoints) -> None:
            if self._store.work is work:
                self._trying(lambda: self._add(typed))

        self._text_queue.run(lambda: read_points(text, dataset), add, failed=lambda why: self._say(why, True))

    def copy(self) -> None:
        """The selected points, or else all, in the table's order."""
        table = self.table.rows
        rows = table.order[table.selected[table.order]] if table.selected.any() else table.order

        def copied(text: str) -> None:
            QApplication.clipboard().setText(text)
            self._say(trn("Copied {n:,} point.", "Copied {n:,} points.", len(rows)))

        columns = [c for place, c in enumerate(table.columns[X:], X) if not self.table.isColumnHidden(place)]
        self._text_queue.run(partial(as_text, table.dataset, columns, rows), copied)

    def _offer_menu(self, position: QPoint) -> None:
        store, menu = self._store, QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(tr("&Copy"), self.copy).setEnabled(len(store.document.dataset) > 0)
        menu.addAction(tr("&Paste as new points"), self.paste)
        if store.document.selection:
            menu.addAction(tr("&Delete"), partial(edits.delete_selection, store))
            menu.addSeparator()
            for class_id, name in store.document.dataset.classes.items():
                text = caption(tr("Relabel as {name}", name=shortened(name)))
                menu.addAction(
                    class_icon(class_id, store.session.theme), text, partial(edits.use_class, store, class_id)
                )
        menu.popup(self.table.viewport().mapToGlobal(position))
