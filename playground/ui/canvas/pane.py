"""One model's picture of the plane: a heading, and a plot whose layers follow the store."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QWidget

from playground.core.adapter import ModelAdapter, VisibleLayers
from playground.core.content import ViewContent
from playground.core.dataset import Dataset
from playground.core.document import Document
from playground.core.features import features_seen
from playground.core.fit import Fit
from playground.core.geometry import Point
from playground.core.marks import Mark
from playground.core.messages import tr, trn
from playground.core.projection import SlicePlace
from playground.core.text import sentences, shortened
from playground.engine.figures import pane_title
from playground.engine.guides import among_guides, grid_marks, is_numbered, number_marks, plane_axes
from playground.engine.notes import note_marks
from playground.engine.points import point_marks
from playground.engine.slices import slice_with_boundary
from playground.engine.viewport import Viewport
from playground.engine.views import current_view
from playground.models import ADAPTERS
from playground.render.lightening import LIGHT_ENOUGH
from playground.render.live import Request, Result
from playground.ui import edits
from playground.ui.canvas.hand_marks import Hand, grip_marks
from playground.ui.canvas.heading import PaneHeading
from playground.ui.canvas.keyboard import Keyboard
from playground.ui.canvas.layers import Crowds, MarkLayer
from playground.ui.canvas.mouse import Mouse
from playground.ui.canvas.note_box import NoteBox
from playground.ui.canvas.notice import Notice
from playground.ui.canvas.plot import Plot
from playground.ui.canvas.tools import TOOLS
from playground.ui.canvas.trainer import Trainer
from playground.ui.store import Store
from playground.ui.widgets.basics import column
from playground.ui.workers import never

NOTICEABLY_LATE = 300  # ms without a new picture, after which the old one is marked
OUTDATED_OPACITY = 0.35
POINTS_WAIT = 33  # ms
PAUSE = 90  # ms
AT_REST = 250  # ms without a move, after which a gesture gets the exact picture too
FEW_HELD = 100  # one point in this many, without which the others keep their size


class PaneView(QWidget):
    def __init__(self, store: Store, index: int) -> None:
        super().__init__()
        self._store, self._index = store, index
        self.plot = Plot()
        self.trainer = Trainer(store, index)
        self.notice = Notice(self.plot)
        self._header = header = PaneHeading()
        self.title, self.accuracy = header.title, header.accuracy
        self.setLayout(column(header, self.plot, spacing=1))

        self._frame = QTimer(self, singleShot=True, interval=POINTS_WAIT, timerType=Qt.TimerType.PreciseTimer)
        self._frame.timeout.connect(self.plot.refresh)
        crowds = Crowds(store.workers.queue())
        layers = [MarkLayer(self.plot.plane, crowds, self._repaint) for _ in range(11)]  # from the bottom up
        self.model, self.grid, self.cover, self.points, self.annotations = layers[:5]
        self.inside, self.links, self.numbers, self.notes, self.tools, self.caveat = layers[5:]
        self._links_queue, self._search_queue = store.workers.queue(), store.workers.queue()
        self._trailing: ViewContent | None = None
        self._late = QTimer(self, interval=NOTICEABLY_LATE)
        self._late.timeout.connect(self._show_lateness)
        self._viewport = self.plot.shown()
        self._settle = QTimer(self, singleShot=True)
        self._settle.timeout.connect(self._reshaped)
        self._rested_on: Document | None = None
        self._rest = QTimer(self, singleShot=True, interval=AT_REST)
        self._rest.timeout.connect(self._sharpen)
        self.plot.reshaped.connect(self._await_stillness)
        self.note_box = NoteBox(store, self.plot, index)
        Mouse(store, self.plot, index)
        Keyboard(store, self.plot, index)
        self._watch()

    @property
    def in_use(self) -> bool:
        return self._index < len(self._store.document.panes)

    @property
    def result(self) -> Result | None:
        return self._store.session.results[self._index]

    @property
    def settled(self) -> bool:
        return not self._settle.isActive()

    def cancel(self) -> None:
        self.trainer.cancel()
        self._show_lateness()

    def _watch(self) -> None:
        store = self._store

        def look() -> tuple[Any, ...]:
            return store.session.theme, store.session.zoom, plane_axes(store.document.dataset)

        store.watch(look, lambda values: self.plot.set_look(*values))
        store.watch(lambda: store.document.limits, self.plot.set_limits)
        store.watch(self._request, self._want)
        store.watch(lambda: self.result, self._show_result)
        store.watch(self._sole_class, lambda _: None if self.trainer.queue.busy else self._show_lateness())
        store.watch(self._heading_sources, lambda _: self._show_heading())
        store.watch(self._content, self._cover)
        store.watch(self._link_query, self._show_links)
        self._keep(self.points, lambda: (*self._resting_points(), store.document.slice_at), self._point_marks)
        self._keep_guide(
            self.grid,
            lambda: ("grid" in store.document.layers and store.document.limits, store.document.dataset.bands),
            grid_marks,
        )
        self._keep_guide(
            self.numbers, lambda: is_numbered(store.document) and store.document.dataset, number_marks
        )
        self._keep(
            self.notes,
            lambda: (store.document.notes, store.session.writing, store.chosen_note),
            lambda _: self._note_marks(),
        )
        self._keep(self.caveat, lambda: self.result.caveat if self.result else (), lambda marks: marks)
        self._keep(self.annotations, lambda: self.result, lambda result: result.annotations if result else ())
        self._keep(self.cover, lambda: (self._content(), store.document.layers), self._cover_marks)
        self._keep(self.inside, self._overlaid_content, lambda content: content.plane if content else ())
        self._keep(
            self.tools, lambda: Hand.of(store, self._content()), lambda hand: hand.marks(self._viewport)
        )

    def _keep(
        self, layer: MarkLayer, select: Callable[[], Any], marks: Callable[[Any], Sequence[Mark]]
    ) -> None:
        """Keep a layer showing the marks of the selected value, at the present view and theme."""
        self._store.watch(
            lambda: self.in_use and (select(), self._viewport, self._store.session.theme),
            lambda state: layer.show_marks(marks(state[0]), *state[1:]) if state else None,
        )

    def _keep_guide(
        self,
        layer: MarkLayer,
        source: Callable[[], Any],
        marks: Callable[[Document, Viewport], list[Mark]],
    ) -> None:
        store = self._store
        self._keep(
            layer,
            source,
            lambda _: marks(store.document, self._viewport),
        )

    def _repaint(self) -> None:
        """In a drag, points wait a moment for their boundary, which saves painting twice."""
        result, store = self.result, self._store
        if store.gesture and result and result.request.spec.dataset is not store.document.dataset:
            if not self._frame.isActive():
                self._frame.start()
        else:
            self._frame.stop()
            self.plot.refresh()

    def _await_stillness(self) -> None:
        """A run of resizes asks for one picture. A crowd's images slide along until the mouse pauses."""
        crowded = len(self._store.document.dataset) > LIGHT_ENOUGH
        self._settle.start(PAUSE if crowded and self._store.gesture else 0)

    def _reshaped(self) -> None:
        self._viewport = self.plot.shown()
        self.notice.place()
        self._store.notify()

    def _request(self) -> Request | None:
        store, document = self._store, self._store.document
        if not self.in_use or not self.isVisible():
            return None
        visible = VisibleLayers(document.layers, document.pair)
        spec = document.spec(self._index)
        draft = bool(store.gesture and not store.gesture.only_notes and document is not self._rested_on)
        covered = draft and self._covered()
        return Request(spec, document.pinned, visible, self._viewport, store.session.theme, draft, covered)

    def showEvent(self, event: Any) -> None:
        self._await_stillness()

    def _want(self, request: Request | None) -> None:
        self.trainer.want(request)
        if request and request.draft and not request.covered:
            self._rest.start()
        else:
            self._rest.stop()
        if not self._late.isActive():
            self._late.start()

    def _sharpen(self) -> None:
        if not self._store.workers.closed:
            self._rested_on = self._store.document
            self._store.notify()

    def _show_result(self, result: Result | None) -> None:
        self.model.show_light(result.model if result else ())
        self.plot.refresh()
        self._frame.stop()
        self._late.start()
        self._show_outcome()

    def _show_outcome(self) -> None:
        outcome = self.result and self.result.outcome
        offer = None
        if outcome and (size := outcome.affordable_points):
            offer = (
                trn("Use {n:,} point", "Use {n:,} points", size),
                lambda: edits.subsample(self._store, size),
            )
        self._fade(1.0)
        text = sentences(outcome.notice, outcome.advice) if outcome else ""
        if not text and outcome and (fit := outcome.fit) and (name := self._sole_class()):
            text = tr("This slice is all “{name}”.", name=shortened(name))
            offer = tr("Find the boundary"), lambda: self._find_boundary(fit)
        self.notice.say(text, offer)

    def _sole_class(self) -> str | None:
        """The name of the one class that a slice shows, unless the user has chosen to look there."""
        document, result = self._store.document, self.result
        if not result or result.sole_class is None or document.selection or document.probe:
            return None
        if self._covered() or not result.request.viewport.box.contains(document.dataset.points).all():
            return None
        return document.dataset.classes.get(result.sole_class)

    def _find_boundary(self, fit: Fit) -> None:
        store = self._store

        def move(place: dict[int, float]) -> None:
            if not place:
                store.tell(tr("No boundary was found along these two features. Put others on the axes."))
            elif store.document.dataset.fitted == fit.dataset.fitted:
                store.edit(tr("Move the slice"), lambda document: document.with_slice(place))

        self._search_queue.run(lambda: slice_with_boundary(fit), move)

    def _show_lateness(self) -> None:
        queue, result = self.trainer.queue, self.result
        outdated = self.in_use and (
            not result or result.request.spec != self._store.document.spec(self._index)
        )
        if self.in_use and self.trainer.cancelled == self._store.document.spec(self._index):
            self._late.stop()
            self._fade(OUTDATED_OPACITY)
            self.notice.say(tr("Cancelled. This picture is out of date."), (tr("Try again"), self._retry))
        elif queue.busy:
            self._fade(OUTDATED_OPACITY if outdated else 1.0)
            fitting = tr("Fitting… This picture is out of date.") if result else tr("Fitting…")
            text = fitting if outdated else tr("Sharpening the picture…")
            self.notice.say(text, (tr("Cancel"), self.cancel), True, queue.progress)
        else:
            self._late.stop()
            self._show_outcome()

    def _retry(self) -> None:
        self.trainer.resume()
        self._late.start()
        self._show_lateness()

    def _fade(self, opacity: float) -> None:
        if opacity != self.model.opacity():
            self.model.setOpacity(opacity)
            self.annotations.setOpacity(opacity)
            self.accuracy.setEnabled(opacity == 1)
            self.plot.viewport().update()

    def _heading_sources(self) -> object:
        document = self._store.document
        adapters = [ADAPTERS[pane.model] for pane in document.panes]
        features = features_seen(document)
        words = self._score_line(), self._borrowed_title(), self._named_beside()
        return document.panes, adapters, features, document.active, words

    def _named_beside(self) -> bool:
        """Whether the Model panel is in sight, and already names the only model."""
        session = self._store.session
        return len(self._store.document.panes) == 1 and not (
            session.learning or session.left_folded or session.presenting
        )

    def _borrowed_title(self) -> str:
        """A view that draws another model on the plane names it."""
        content = self._content()
        return content.plane_title if content else ""

    def _score_line(self) -> str:
        document, result = self._store.document, self.result
        said_beside = len(document.panes) == 1 and not self._store.session.left_folded
        scored = "accuracy" in document.layers and not self._covered() and not said_beside
        return result.accuracy if result and scored and self.in_use else ""

    def _show_heading(self) -> None:
        document = self._store.document
        title = (self._borrowed_title() or pane_title(document, self._index)) if self.in_use else ""
        if title and (features := features_seen(document)):
            title = f"{title} · {features}"
        elif self._named_beside() and not self._borrowed_title():
            title = ""
        if len(document.panes) > 1 and document.active == self._index:
            title = f"● {title}"
        texts = title, self._score_line()
        self.title.setText(texts[0])
        self.accuracy.setText(texts[1])
        self._header.arrange()

    def _content(self) -> ViewContent | None:
        return self._store.session.view_content if self._store.document.active == self._index else None

    def _overlaid_content(self) -> ViewContent | None:
        """What explains the spot under the hand would trail behind a dragged point, so it waits."""
        content, document = self._content(), self._store.document
        if self._store.session.held and document.probe is None:
            view = current_view(document)
            self._trailing = content if view and (view.needs_spot or view.wants_spot) else None
        return content if content and not content.covers_model and content is not self._trailing else None

    def _covered(self) -> bool:
        return self._store.session.model_is_covered and self._store.document.active == self._index

    def _cover_marks(self, state: tuple[ViewContent | None, frozenset[str]]) -> Sequence[Mark]:
        if (content := state[0]) and content.covers_model:
            return among_guides(content.plane, self._store.document, self._viewport)
        return ()

    def _cover(self, content: ViewContent | None) -> None:
        model, points = not self._covered(), not (content and content.covers_points)
        shown = dict.fromkeys((self.model, self.grid, self.caveat), model)
        for layer, visible in {**shown, self.points: points, self.annotations: model and points}.items():
            if visible != layer.isVisible():
                layer.setVisible(visible)
                self.plot.viewport().update()

    def _resting_points(self) -> tuple[Dataset, tuple[int, ...]]:
        """The points are painted once, without the dragged ones, which then move by themselves."""
        store, held, count = self._store, self._store.session.held, len(self._store.document.dataset)
        if store.gesture and held and count > min(FEW_HELD * len(held), LIGHT_ENOUGH / 2):
            return store.gesture.before.dataset, held
        return store.document.dataset, ()

    def _point_marks(self, state: tuple[Dataset, tuple[int, ...], SlicePlace]) -> Sequence[Mark]:
        dataset, held, slice_at = state
        return point_marks(dataset.without(np.array(held)) if held else dataset, self._viewport, slice_at)

    def _note_marks(self) -> Sequence[Mark]:
        """The note being typed gives way to its box, and the chosen one shows where it is pinned."""
        document, writing, chosen = self._store.document, self._store.session.writing, self._store.chosen_note
        others = tuple(note for note in document.notes if note is not writing)
        marks = note_marks(replace(document, notes=others), self._viewport)
        return (
            [*marks, *grip_marks([chosen.path[0], chosen.path[-1]], 10)] if chosen and not writing else marks
        )

    def _link_query(self) -> tuple[Fit, Point, VisibleLayers] | None:
        store, document = self._store, self._store.document
        fit = self.result and self.result.outcome.fit
        idle = (
            store.gesture is None
            and not TOOLS[store.session.tool].has_radius
            and store.session.tool != "note"
        )
        row = document.selected_row
        point = None if row is not None else document.probe or (store.session.cursor if idle else None)
        if not (fit and point) or self._covered():
            return None
        return fit, point, VisibleLayers(document.layers, document.pair)

    def _show_links(self, query: tuple[Fit, Point, VisibleLayers] | None) -> None:
        def show(marks: Sequence[Mark]) -> None:
            self.links.show_marks(marks, self._viewport, self._store.session.theme)

        if query is None:
            self._links_queue.cancel()
            show(())
        else:
            self._links_queue.run(
                lambda: ModelAdapter.of(query[0]).cursor_marks(*query), show, interrupts=never
            )
