"""The kinds of note, floating over the plane while the Note tool is in hand. A talk always has the pen."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtWidgets import QWidget

from playground.core.messages import tr, trc
from playground.ui import edits
from playground.ui.store import Store
from playground.ui.style import icon
from playground.ui.widgets.basics import button, caption, row

KINDS = {
    "text": (trc("note", "Text"), tr("Click to write. Put formulas between dollar signs: $w^T x$.")),
    "arrow": (trc("note", "Arrow"), tr("Drag from the tail to the head.")),
    "pen": (trc("note", "Pen"), tr("Draw freely. Right-click a line to delete it.")),
}
FROM_RIGHT, OVER_LEGEND = 16, 44


class NoteBar(QWidget):
    def __init__(self, store: Store, stage: QWidget, legend: QWidget) -> None:
        super().__init__(stage)
        self._store, self._stage, self._legend = store, stage, legend
        legend.installEventFilter(self)
        self.setObjectName("notice")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.kinds = {
            kind: button(name, help, partial(self._pick, kind), "tab") for kind, (name, help) in KINDS.items()
        }
        for choice in self.kinds.values():
            choice.setCheckable(True)
        help = tr("Remove all that the pen drew. Text and arrows stay.")
        self.wipe = button(tr("Wipe"), help, partial(edits.wipe_ink, store), "tab")
        self.setLayout(row(*self.kinds.values(), self.wipe, spacing=4, margins=(3, 3)))
        store.watch(self._state, lambda _: self._show(), in_gestures=False)

    def _state(self) -> object:
        session = self._store.session
        return session.tool, session.note_kind, session.presenting, session.theme, session.zoom, self._inked

    @property
    def _inked(self) -> bool:
        return any(note.kind == "pen" for note in self._store.document.notes)

    def _pick(self, kind: str) -> None:
        edits.toggle_note_kind(self._store, kind)
        self._show()

    def _show(self) -> None:
        session = self._store.session
        in_hand = session.tool == "note"
        for kind, choice in self.kinds.items():
            choice.setVisible(in_hand or kind == "pen")
            choice.setChecked(in_hand and kind == session.note_kind)
            choice.setText(caption(KINDS[kind][0]) if in_hand else "")
            choice.setIcon(icon(f"note-{kind}", session.theme))
            choice.setIconSize(QSize(16, 16) * session.zoom)
        self.wipe.setVisible(in_hand)
        self.wipe.setEnabled(self._inked)
        self.setVisible(in_hand or session.presenting)
        self.place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Move:
            self.place()
        return False

    def place(self) -> None:
        """In the plane's lower corner, since notices take its top."""
        zoom = self._store.session.zoom
        self.adjustSize()
        top = self._legend.y() - round(OVER_LEGEND * zoom) - self.height()
        self.move(self._stage.width() - self.width() - FROM_RIGHT, top)
        self.raise_()
