"""A lesson's text as the student will see it, under the box where it is typed."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from playground.core.document import Document
from playground.core.messages import tr
from playground.lessons.narration import Narrator
from playground.ui.store import Store
from playground.ui.widgets.content_widget import ContentFormat
from playground.ui.widgets.prose import Prose, ProseView

TYPE_SIZE, PADDING = 13.0, (9, 5)


class TextPreview(ProseView):
    def __init__(self, store: Store) -> None:
        super().__init__(tr("Preview"), "prompt")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(0)
        self._store, self._queue = store, store.workers.queue()
        self._text, self._narrator = "", Narrator(store.document)
        store.watch(lambda: store.session.theme, lambda _: self._set())

    def show_text(self, text: str, scene: Document, asked: Document) -> None:
        if (text, scene, asked) != (self._text, self._narrator.document, self._narrator.asked):
            if (scene, asked) != (self._narrator.document, self._narrator.asked):  # it keeps its fits
                self._narrator = Narrator(scene, asked=asked)
            self._text = text
            self._set()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._set()

    def _set(self) -> None:
        text, narrator, width = self._text, self._narrator, max(self.width() - 2 * PADDING[0], 60)
        canvas = ContentFormat(width, 0, 1.0, self.devicePixelRatioF(), self._store.session.theme)
        self._queue.run(
            lambda: Prose.set(narrator.paragraphs(text), width, TYPE_SIZE, canvas),
            lambda prose: self.show_prose(prose, PADDING),
        )
