"""Play: sweeps one slider through its range, as one gesture."""

from PySide6.QtCore import QObject, QTimer

from playground.core.messages import tr
from playground.engine.animation import Sweep
from playground.ui import edits
from playground.ui.store import Store

FRAMES = 150
FRAME_TIME = 40  # ms


class Player(QObject):
    """Plays a sweep. Each frame waits for the previous picture, so a slow model skips none."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store = store
        self._timer = QTimer(self, interval=FRAME_TIME)
        self._timer.timeout.connect(self._advance)

    def toggle(self) -> None:
        """Start or stop. Stopping keeps the current value; playing to the end restores the original."""
        store = self._store
        if store.session.playing:
            store.finish_gesture()
            return
        if (param := edits.swept_param(store)) is None:
            return
        self._param, self._frame = param, 0
        self._gesture = store.begin(tr("Set {name}", name=param.label))
        store.set(playing=True)
        self._timer.start()

    def _advance(self) -> None:
        store, param, gesture = self._store, self._param, self._gesture
        if not gesture.live or store.document.active != gesture.before.active:
            self._timer.stop()
            gesture.finish()
        elif not store.result or store.result.request.spec != store.document.spec():
            return
        elif self._frame > FRAMES:
            gesture.update(lambda document: document.with_pane(gesture.before.pane))
            gesture.finish()
        else:
            gesture.update(lambda document: Sweep(param).shot_at(document, self._frame / FRAMES).document)
            self._frame += 1
