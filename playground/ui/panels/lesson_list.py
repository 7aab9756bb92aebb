"""Where Learn begins: six questions as cards, practice, and every lesson with the student's progress."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import (
    QGridLayout,
    QLayout,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from playground.core.adapter import VisibleLayers
from playground.core.messages import tr, trn
from playground.engine.fitting import attempt
from playground.engine.picture import Viewport, picture_of
from playground.engine.points import point_marks
from playground.lessons.lesson import Bookmark
from playground.lessons.lesson_file import builtin_lessons, builtin_outline, load_lesson
from playground.render.painter import layer_image
from playground.render.theme import Theme
from playground.ui.panels.practice import PracticeEntry
from playground.ui.progress import step_to_resume, steps_done
from playground.ui.store import Store
from playground.ui.widgets.basics import column, describe, heading, holding, label, row

PICTURE = (200, 72)
DOT = 4.0
PICTURED = frozenset({"regions", "boundary", "confidence", "splits"})


class OpeningQuestion(NamedTuple):
    text: str
    lesson: str
    step: int  # the index of the step that takes it up


OPENING_QUESTIONS = (
    OpeningQuestion(tr("Why do only some points matter?"), "margin", 3),
    OpeningQuestion(tr("What does C do in an SVM?"), "soft-margin", 5),
    OpeningQuestion(tr("Why did the tree split there?"), "trees", 2),
    OpeningQuestion(tr("Why does a forest beat one tree?"), "forests", 0),
    OpeningQuestion(tr("Which k should KNN use?"), "neighbours", 2),
    OpeningQuestion(tr("Why scale the features?"), "scaling", 0),
)


class _Tile(QPushButton):
    """A button that holds other widgets, and is as tall as they need."""

    def __init__(self, content: QLayout, style: str) -> None:
        super().__init__()
        self._content = content
        self.setLayout(content)
        self.setObjectName(style)
        self.setAutoDefault(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def sizeHint(self) -> QSize:
        return self._content.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._content.minimumSize()


class _CardPicture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image: QImage | None = None
        self.setFixedHeight(PICTURE[1])

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image:
            frame, target = QPainterPath(), QRectF(0, 0, *PICTURE)
            frame.addRoundedRect(QRectF(self.rect()), 5, 5)
            target.setSize(target.size() * max(self.width() / PICTURE[0], 1))
            target.moveCenter(QRectF(self.rect()).center())
            with QPainter(self) as painter:
                painter.setRenderHints(
                    QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
                )
                painter.setClipPath(frame)
                painter.drawImage(target, self.image)


class LessonList(QScrollArea):
    def __init__(self, store: Store) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._store, self._reading, self._painting = store, store.workers.queue(), store.workers.queue()
        self._pictured: Theme | None = None
        self.pictures = [_CardPicture() for _ in OPENING_QUESTIONS]
        self.counts = {name: label(style="credit") for name in builtin_lessons()}
        self._bars = {name: QProgressBar(textVisible=False) for name in builtin_lessons()}
        cards = QGridLayout()
        cards.setSpacing(8)
        for index, question in enumerate(OPENING_QUESTIONS):
            cards.addWidget(self._card(question, self.pictures[index]), *divmod(index, 2))
        entries = [self._entry(number, name) for number, name in enumerate(builtin_lessons(), start=1)]
        opening = label(tr("Start with a question"), "title")
        course = heading(tr("Or take the whole course"))
        practice = heading(tr("Or practise"))
        for title in (course, practice):
            title.setContentsMargins(0, 8, 0, 0)
        self.practice = PracticeEntry(store)
        parts: list[QWidget | QLayout] = [opening, cards, practice, self.practice, course, *entries]
        self.setWidget(holding(column(*parts, None, spacing=8, margins=(12, 10))))
        store.watch(self._theme_if_shown, self._show, in_gestures=False)
        # At launch the plane comes first.
        store.watch(lambda: self._theme_if_shown() if store.result else None, self._paint, in_gestures=False)

    def _card(self, question: OpeningQuestion, picture: QWidget) -> QWidget:
        words = label(question.text, "asked", wrap=True)
        words.setContentsMargins(4, 0, 2, 2)
        card = _Tile(column(picture, words, None, spacing=4, margins=(4, 4)), "card")
        describe(card, question.text)
        card.clicked.connect(lambda: self._open(question.lesson, question.step, alone=True))
        return card

    def _entry(self, number: int, name: str) -> QWidget:
        outline, bar = builtin_outline(builtin_lessons()[name]), self._bars[name]
        bar.setMaximum(outline.steps)
        bar.setAccessibleName(tr("Progress"))
        title = label(tr("{number}. {title}", number=number, title=outline.title), "strong")
        parts = row(title, None, self.counts[name]), label(outline.description, "muted", wrap=True), bar
        entry = _Tile(column(*parts, spacing=3, margins=(9, 7)), "card")
        describe(entry, outline.title)
        entry.setAccessibleDescription(outline.description)
        entry.clicked.connect(lambda: self._open(name, step_to_resume(self._store, name)))
        return entry

    def _open(self, name: str, step: int, alone: bool = False) -> None:
        path = builtin_lessons()[name]
        self._reading.run(
            lambda: Bookmark(load_lesson(path), step, alone=alone and step > 0), self._store.go_to
        )

    def _theme_if_shown(self) -> Theme | None:
        session = self._store.session
        return session.theme.plain if session.learning and session.lesson is None else None

    def _show(self, theme: Theme | None) -> None:
        if theme is None:
            return
        for name, bar in self._bars.items():
            done, steps = len(steps_done(self._store, name)), bar.maximum()
            bar.setValue(done)
            bar.setVisible(done > 0)
            if done == 0:
                self.counts[name].setText(trn("{n} step", "{n} steps", steps))
            else:
                progress = tr("{done} of {steps}", done=done, steps=steps)
                self.counts[name].setText(tr("Done") if done == steps else progress)

    def _paint(self, theme: Theme | None) -> None:
        if theme and theme is not self._pictured:
            self._pictured = theme
            self._painting.stream(partial(_card_pictures, theme), self._show_picture)

    def _show_picture(self, painted: tuple[int, QImage]) -> None:
        picture = self.pictures[painted[0]]
        picture.image = painted[1]
        picture.update()


def _card_pictures(theme: Theme) -> Iterator[tuple[int, QImage]]:
    """The true model of each card's answer."""
    for index, question in enumerate(OPENING_QUESTIONS):
        scene = Bookmark(load_lesson(builtin_lessons()[question.lesson]), question.step, revealed=True).scene
        fit = attempt(scene.spec(len(scene.panes) // 2)).fit
        viewport = Viewport(scene.limits.filling(*PICTURE).scaled(0.6, 0.6), *PICTURE, 2)
        layers = PICTURED | (scene.layers & {"margins"})
        model = picture_of(fit, viewport, VisibleLayers(layers, None)).model if fit else []
        dots = [replace(mark, size=DOT) for mark in point_marks(scene.dataset, viewport)]
        yield index, layer_image([*model, *dots], viewport, theme, opaque=True)
