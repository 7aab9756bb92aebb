"""The status bar: the fit in a few words, and where the cursor is."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStatusBar

from playground.core.messages import tr, trn
from playground.core.text import coordinate, number
from playground.core.words import word_at
from playground.ui.store import Store
from playground.ui.widgets.basics import ElidedLabel


class StatusBar(QStatusBar):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.summary, self.position = ElidedLabel("muted"), ElidedLabel("muted")
        self.position.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setSizeGripEnabled(False)
        self.setContentsMargins(8, 0, 10, 0)
        self.addPermanentWidget(self.summary, 3)
        self.addPermanentWidget(self.position, 1)
        store.watch_beside(
            lambda: (store.result, store.session.cursor, store.session.lesson), lambda _: self._show()
        )

    def _show(self) -> None:
        self._show_summary()
        self._show_position()

    def _show_summary(self) -> None:
        result = self._store.result
        parts = [trn("{n:,} point", "{n:,} points", len(result.request.spec.dataset))] if result else []
        if result and (fit := result.outcome.fit):
            asking = self._store.session.lesson and self._store.session.lesson.asking  # it may be the answer
            parts += [] if asking else [result.summary]
            self.setToolTip(tr("Fitted in {time} ms", time=number(fit.seconds * 1000, 2)))
        else:
            self.setToolTip("")
        self.summary.setText("  ·  ".join(filter(None, parts)))

    def _show_position(self) -> None:
        cursor, box = self._store.session.cursor, self._store.document.limits.box
        if cursor is None:
            self.position.setText("")
        else:
            x, y = coordinate(cursor[0], box.width / 200), coordinate(cursor[1], box.height / 200)
            bands = self._store.document.dataset.bands
            x, y = (
                word_at(cursor[axis], bands[axis]) if axis in bands else own
                for axis, own in enumerate((x, y))
            )
            self.position.setText(f"x {x}    y {y}")
