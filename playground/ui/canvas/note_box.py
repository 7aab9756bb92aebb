"""The box, on the plane itself, in which a note's text is typed."""

from dataclasses import replace

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent

from playground.core.messages import tr
from playground.core.notes import LONGEST_NOTE, Note
from playground.ui import edits
from playground.ui.canvas.plot import Plot
from playground.ui.store import Store
from playground.ui.widgets.basics import TextBox, describe

WIDTH = 290


class NoteBox(TextBox):
    """Enter or a click elsewhere keeps the text, and Esc drops it. A note with no text is removed."""

    def __init__(self, store: Store, plot: Plot, index: int) -> None:
        super().__init__(plot)
        self._store, self._plot = store, plot
        self._note: Note | None = None
        describe(self, tr("Note"))
        self.setPlaceholderText(tr("Text, with formulas such as $w^T x + b$"))
        self.setMaxLength(LONGEST_NOTE)
        self.setTextMargins(4, 2, 4, 2)
        self.hide()
        self.returnPressed.connect(self._close)
        store.typing_ends.connect(self._close)
        self.textEdited.connect(lambda text: store.set(written=text.strip()))
        self.inputRejected.connect(
            lambda: store.complain(tr("A note can hold {limit} characters at most.", limit=LONGEST_NOTE))
        )
        plot.reshaped.connect(self._place)
        store.watch(lambda: store.session.writing if store.document.active == index else None, self._open)
        store.watch(lambda: store.work, lambda _: self._close(keep=False))

    def _open(self, note: Note | None) -> None:
        self._note = note
        if note is None:
            self.hide()
            return
        self.setText(note.text)
        self._place()
        self.show()
        self.setFocus()

    def _place(self) -> None:
        if self._note:
            plot, at = self._plot, self._plot.pixel_of(self._note.path[0])
            self.resize(min(round(WIDTH * self._store.session.zoom), plot.width()), self.sizeHint().height())
            left = min(max(at.x(), 0), plot.width() - self.width())
            self.move(
                round(left), round(min(max(at.y() - self.height() / 2, 0), plot.height() - self.height()))
            )

    def _close(self, keep: bool = True) -> None:
        note, self._note, text = self._note, None, self.text().strip()
        if note is None:
            return
        if self.hasFocus():
            self._plot.setFocus()
        self._store.set(writing=None, written="", chosen_note=None)
        if keep and text != note.text:
            self._store.amend(
                lambda document: edits.with_note_in_figures(document, note, self._plot.place.box)
            )
            name = tr("Edit note") if note.text else tr("Add note")
            edits.exchange_note(
                self._store, name, note if note.text else None, replace(note, text=text) if text else None
            )

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            if event.type() == QEvent.Type.KeyPress:
                self._close(keep=False)
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        event.accept()  # or the plot would take Enter for a click

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self._close()
