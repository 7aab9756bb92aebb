"""One step of a lesson: its words with live numbers, the question's controls, and the way on and back."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from playground.core.dataset import MAX_CLASSES
from playground.core.messages import tr, trn
from playground.engine.fitting import Outcome
from playground.explain.questions import NumberQuestion, PlacedSplit, PointsQuestion, SplitQuestion
from playground.lessons.lesson import Bookmark
from playground.lessons.lesson_file import adjoining_lesson
from playground.lessons.narration import Passage, is_share, passage_at
from playground.lessons.typed_numbers import TypedNumber
from playground.ui.answering import give_reply
from playground.ui.panels.lesson_page import GAP, StepPage, set_page
from playground.ui.store import Store
from playground.ui.widgets.basics import (
    ElidedLabel,
    TextBox,
    button,
    caption,
    column,
    describe,
    holding,
    label,
    row,
)
from playground.ui.widgets.content_widget import SCROLL_BAR, ContentFormat
from playground.ui.widgets.prose import ProseButton, ProseView

MARGIN = 14


class _Column(QScrollArea):
    def __init__(self, store: Store) -> None:
        super().__init__(widgetResizable=True)
        self._store = store
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._store.notify()


class StepPanel(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setObjectName("paper")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._store, self._measuring, self._setting = store, store.workers.queue(), store.workers.queue()
        self._passage: tuple[Bookmark, Passage] | None = None
        self._shown: Bookmark | None = None  # the place whose words are on the screen
        self._replies: list[int] = []  # that the visible options stand for
        self.title, self._position = label(style="title", wrap=True), ElidedLabel("muted")
        self.setting, self.explanation = ProseView(tr("Lesson text")), ProseView(tr("Explanation"))
        self.question = ProseView(tr("Question"), "prompt")
        self.options = [ProseButton() for _ in range(MAX_CLASSES)]
        for index, option in enumerate(self.options):
            option.hide()
            option.clicked.connect(partial(self._choose, index))
        self._entry = self._build_entry()
        parts = self.setting, self.question, *self.options, self._entry, self.explanation
        self.page = holding(column(*parts, None, spacing=GAP))
        self.page.setObjectName("paper")
        self.column = _Column(store)
        self.column.setWidget(self.page)

        ask = store.request
        self._leave = button(tr("All lessons"), tr("Back to the list."), lambda: ask("lesson.leave"), "link")
        reset = button(
            tr("Reset"), tr("Put this step's scene back as it was."), lambda: ask("lesson.reset"), "link"
        )
        self._back = button(tr("Back"), tr("The previous step."), lambda: ask("lesson.back"), "step")
        self.next = button(tr("Next"), tr("Go on."), lambda: ask("lesson.next"), "onward")
        top = row(self._position, self._leave)
        top.setStretch(0, 1)
        bottom = row(reset, None, self._back, self.next)
        self.setLayout(column(top, self.title, self.column, bottom, margins=(MARGIN, 8)))
        store.watch_beside(
            lambda: (store.session.lesson, store.session.presenting), lambda _: self._show_place()
        )
        store.watch_beside(self._to_measure, lambda _: self._measure())
        store.watch(self._to_set, lambda _: self._set(), in_gestures=False)

    def _build_entry(self) -> QWidget:
        """The controls for a number, a split or a set of points."""
        self.number, self._unit, self._hint = TextBox(), label("%"), label(style="muted", wrap=True)
        self.number.setObjectName("reply")
        self._unreadable: str | None = None  # the last reply that was no number
        describe(self.number, tr("Your answer"))
        self.number.setPlaceholderText(tr("Your answer"))
        self.number.textEdited.connect(
            lambda text: give_reply(self._store, text if TypedNumber.read(text) else None)
        )
        self.number.returnPressed.connect(self._submit_number)
        self._directions = [
            button(text, tr("The direction of your cut."), partial(self._turn, feature), "step")
            for feature, text in enumerate((tr("Vertical"), tr("Horizontal")))
        ]
        for direction in self._directions:
            direction.setCheckable(True)
        return holding(column(row(self.number, self._unit, *self._directions), self._hint, spacing=4))

    def _choose(self, index: int, _: bool = False) -> None:
        place = self._store.session.lesson
        if place and place.asking and place.unanswered == self._shown:
            give_reply(self._store, self._replies[index])
            self._go_on()

    def _submit_number(self) -> None:
        if TypedNumber.read(self.number.text()) is None:
            self._unreadable = self.number.text()
            self._show_place()
        else:
            self._go_on()

    def _go_on(self) -> None:
        if self.page.isAncestorOf(self.focusWidget() or self):
            self.next.setFocus()
        self._store.request("lesson.next")

    def _turn(self, feature: int) -> None:
        reply = place.reply if (place := self._store.session.lesson) else None
        give_reply(self._store, PlacedSplit(feature, reply.at if isinstance(reply, PlacedSplit) else None))
        self._show_place()

    def _show_place(self) -> None:
        if not (place := self._store.session.lesson):
            return
        self.title.setText(place.step.words.title[:80])
        self._position.setText(place.position)
        self._leave.setVisible(not self._store.session.presenting)
        self._back.setEnabled(
            bool(place.preceding() or (not place.alone and adjoining_lesson(place.lesson, -1)))
        )
        if place.asking:
            onward = tr("Check") if place.has_new_reply else tr("Show the answer")
        elif place.alone:
            onward = tr("Take the lesson")
        elif place.following():
            onward = tr("Next")
        elif place.lesson.practice:
            onward = tr("Another problem")
        else:
            onward = tr("Next lesson") if adjoining_lesson(place.lesson, 1) else tr("Finish")
        self.next.setText(caption(onward))
        self.next.setAccessibleName(onward)
        self.next.setProperty("quiet", bool(place.asking and place.step.question and not place.has_new_reply))
        self.next.style().unpolish(self.next)
        self.next.style().polish(self.next)
        for view in (self.setting, self.question, self.explanation):
            view.setEnabled(place.unanswered == self._shown)
        self._show_entry(place)

    def _show_entry(self, place: Bookmark) -> None:
        question, reply = place.step.question if place.asking else None, place.reply
        self._entry.setVisible(isinstance(question, NumberQuestion | PointsQuestion | SplitQuestion))
        self.number.setVisible(isinstance(question, NumberQuestion))
        if reply is None and (place.unanswered != self._shown or TypedNumber.read(self.number.text())):
            self.number.clear()
            self._unreadable = None
        self._unit.setVisible(isinstance(question, NumberQuestion) and is_share(question.measure))
        for feature, direction in enumerate(self._directions):
            direction.setVisible(isinstance(question, SplitQuestion))
            direction.setChecked(feature == (reply.feature if isinstance(reply, PlacedSplit) else 0))
        unreadable = isinstance(question, NumberQuestion) and self.number.text() == self._unreadable
        self._hint.setVisible(unreadable or isinstance(question, PointsQuestion | SplitQuestion))
        if unreadable:
            self._hint.setText(tr("Type a number, such as 12, 0.5, 1/3 or 2/sqrt(5)."))
        elif isinstance(question, SplitQuestion):
            self._hint.setText(tr("Click the plane to place your cut."))
        elif isinstance(reply, frozenset) and reply:
            self._hint.setText(
                trn("{n} picked. Click again to undo.", "{n} picked. Click again to undo.", len(reply))
            )
        else:
            self._hint.setText(tr("Click the points on the plane."))

    def _outcomes(self) -> list[Outcome]:
        document = self._store.document
        results = enumerate(self._store.session.results[: len(document.panes)])
        return [r.outcome for i, r in results if r and r.request.spec == document.spec(i)]

    def _to_measure(self) -> object:
        """Measuring may refit, so it waits until the canvas has caught up and the gesture is over."""
        store, place = self._store, self._store.session.lesson
        if place is None or store.gesture or len(outcomes := self._outcomes()) < len(store.document.panes):
            return None
        return place.unanswered, outcomes, store.document.active

    def _measure(self) -> None:
        store, place = self._store, self._store.session.lesson
        if place is None or self._to_measure() is None:
            self._measuring.cancel()
            return

        def measured(passage: Passage) -> None:
            self._passage = place.unanswered, passage
            store.notify()

        self._measuring.run(partial(passage_at, place, store.document, self._outcomes()), measured)

    def _to_set(self) -> tuple[Bookmark, Passage, ContentFormat] | None:
        session, place = self._store.session, self._store.session.lesson
        if place is None or self._passage is None or self._passage[0] != place.unanswered:
            return None
        width = max((self.column.width() - SCROLL_BAR) // session.zoom, 60)
        height = self.column.height() - (
            0 if self._entry.isHidden() else self._entry.sizeHint().height() + GAP
        )
        canvas = ContentFormat(
            width, height // session.zoom, session.zoom, self.devicePixelRatioF(), session.theme
        )
        return place if place.revealed else place.unanswered, self._passage[1], canvas

    def _set(self) -> None:
        if (inputs := self._to_set()) is None:
            self._setting.cancel()
        else:
            self._setting.run(partial(set_page, *inputs), partial(self._show_page, inputs[0]))

    def _show_page(self, place: Bookmark, page: StepPage) -> None:
        if is_new := self._shown != place.unanswered:
            self.column.verticalScrollBar().setValue(0)
        self._shown, self._replies = place.unanswered, list(page.options)
        self.setting.show_prose(page.setting)
        self.question.show_prose(page.question, page.padding)
        self.explanation.show_prose(page.explanation)
        for option, (prose, style) in zip(self.options, page.options.values(), strict=False):
            option.show_prose(prose, page.padding, style)
            option.setEnabled(place.asking)
        for index, option in enumerate(self.options):
            option.setVisible(index < len(page.options))
        self._show_place()
        # Only in practice: in a lesson the box would take the clicker's keys.
        if is_new and self.number.isVisible() and (place.missed or place.step.task):
            self.number.setFocus()
            self.number.selectAll()
