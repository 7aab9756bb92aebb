"""The line above the plane: the tool's hint, unless there is news or an error."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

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
        self.offer = button("Accept", "", self._accept)
        self._dismiss = button("Dismiss", "Dismiss this message.", lambda: store.set(message=None), "tab")
        self._dismiss.setText("")
        self.setLayout(
            layout := row(self.hint, self.news, self.error, self.offer, self._dismiss, margins=(12, 3))
        )
        for index in range(3):
            layout.setStretch(index, 1)
        self.hint.setMinimumHeight(24)
        store.watch(self._state, lambda _: self._show())

    def _state(self) -> object:
        session = self._store.session
        return session.message, session.tool, session.presenting or bool(session.lesson), session.theme

    def _show(self) -> None:
        session = self._store.session
        message = session.message
        self.setHidden(message is None and (session.presenting or bool(session.lesson)))
        speaker = self.hint if message is None else self.error if message.is_error else self.news
        for widget in (self.hint, self.news, self.error):
            widget.setVisible(widget is speaker)
        speaker.setText(message.text if message else TOOLS[session.tool].hint)
        self._dismiss.setVisible(bool(message))
        self._dismiss.setIcon(icon("close", session.theme))
        self.offer.setVisible(bool(message and message.offer))
        if message and message.offer:
            self.offer.setText(caption(message.offer[0]))
            self.offer.setAccessibleName(message.offer[0])

    def _accept(self) -> None:
        if (message := self._store.session.message) and message.offer:
            message.offer[1]()
