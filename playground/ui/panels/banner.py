"""The line above the plane: the tool's hint, unless there is news or an error."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from playground.core.messages import tr, trn
from playground.engine.views import POINTS_TAB
from playground.ui.canvas.note_bar import KINDS
from playground.ui.canvas.tools import TOOLS
from playground.ui.store import Store
from playground.ui.style import icon
from playground.ui.widgets.basics import ElidedLabel, button, caption, label, row


class Banner(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setObjectName("paper")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._store = store
        self.hint, self.news, self.error = (
            ElidedLabel("muted"),
            label(wrap=True),
            label(style="error", wrap=True),
        )
        self.offer = button("", "", self._accept)
        self._dismiss = button(
            tr("Dismiss"), tr("Dismiss this message."), lambda: store.set(message=None), "tab"
        )
        self._dismiss.setText("")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setMaximumWidth(120)
        self._bar.setAccessibleName(tr("Progress"))
        self._poll = QTimer(self, interval=200)
        self._poll.timeout.connect(self._show_progress)
        parts = self.hint, self.news, self.error, self._bar, self.offer, self._dismiss
        self.setLayout(layout := row(*parts, margins=(12, 3)))
        for index in range(3):
            layout.setStretch(index, 1)
        self.hint.setMinimumHeight(24)
        store.watch_beside(self._state, lambda _: self._show())

    def _state(self) -> object:
        session = self._store.session
        return session.message, self._hint(), session.presenting or bool(session.lesson), session.theme

    def _hint(self) -> str:
        session = self._store.session
        if self._store.chosen_note:
            return tr("Drag the note to move it. Delete removes it.")
        if session.tool == "note":
            return KINDS[session.note_kind][1]
        count = len(self._store.document.selection)
        if count and self._store.document.open_view == POINTS_TAB:
            return trn(
                "{n:,} point selected. Type over a cell to change it. Delete removes the point.",
                "{n:,} points selected. Type over a class to relabel them. Delete removes them.",
                count,
            )
        if count:
            return trn(
                "{n:,} point selected. Arrows nudge it, number keys relabel it, Delete removes it.",
                "{n:,} points selected. Arrows nudge them, number keys relabel them, Delete removes them.",
                count,
            )
        if session.aiming:
            return tr("Arrows move the cursor. Enter clicks there; Space holds the button down, and lets go.")
        if session.view_content and session.view_content.on_click and session.tool in ("point", "select"):
            return session.view_content.on_click[0]
        return TOOLS[session.tool].hint

    def _show_progress(self) -> None:
        message = self._store.session.message
        self._bar.setVisible(bool(message and message.progress))
        if message and message.progress:
            share = message.progress()
            self._bar.setMaximum(0 if share is None else 100)
            self._bar.setValue(round(100 * (share or 0)))
            self._poll.start()
        else:
            self._poll.stop()

    def _show(self) -> None:
        session = self._store.session
        message = session.message
        self.setHidden(message is None and (session.presenting or bool(session.lesson)))
        speaker = self.hint if message is None else self.error if message.is_error else self.news
        for widget in (self.hint, self.news, self.error):
            widget.setVisible(widget is speaker)
        speaker.setText(message.text if message else self._hint())
        self._show_progress()
        self._dismiss.setVisible(bool(message))
        self._dismiss.setIcon(icon("close", session.theme))
        self.offer.setVisible(bool(message and message.offer))
        if message and message.offer:
            self.offer.setText(caption(message.offer[0]))
            self.offer.setAccessibleName(message.offer[0])

    def _accept(self) -> None:
        if (message := self._store.session.message) and message.offer:
            message.offer[1]()
