"""The Model panel: which model, and the parameters that apply to it."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QPushButton, QWidget

from playground.core.document import Document
from playground.families import FAMILIES
from playground.ui import edits
from playground.ui.panels.overlays import PairPicker
from playground.ui.store import Store
from playground.ui.style import icon
from playground.ui.widgets.basics import button, caption, column, heading, holding, row
from playground.ui.widgets.controls import Control, control_for


class ModelPanel(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.models: dict[str, QPushButton] = {}
        self.controls: dict[tuple[str, str], Control] = {}
        for name, family in FAMILIES.items():
            self.models[name] = button(family.short_title, family.title, partial(self._choose, name), "model")
            self.models[name].setCheckable(True)
            for param in family.params:
                self.controls[name, param.name] = control_for(
                    store, param, partial(self._set, name, param.name)
                )
        help = "Sweep the last slider that you moved through its range."
        self.play = button("Play", help, lambda: store.requested.emit("play"), "tab")
        self._heading = heading("Model")
        self._chooser = holding(row(*self.models.values(), spacing=3))
        self.pair = PairPicker(store)
        header = row(self._heading, None, self.play)
        self.setLayout(column(header, self._chooser, *self.controls.values(), self.pair, spacing=4))
        store.watch(self._state, lambda _: self._show())
        store.watch(
            lambda: (edits.swept_param(store), store.session.playing, store.session.theme), self._show_play
        )

    def _state(self) -> object:
        document = self._store.document
        return (
            document.pane,
            len(document.dataset.train_rows),
            self._store.session.kept_controls,
            document.active,
            len(document.panes),
        )

    def _choose(self, name: str) -> None:
        edits.choose_model(self._store, name)
        self._show()

    def _set(self, model: str, name: str, document: Document, value: Any) -> Document:
        if document.pane.model != model:
            return document  # text left in a box as another model was chosen
        self._store.set(touched=name)
        return document.with_params({name: value})

    def _show(self) -> None:
        document, kept = self._store.document, self._store.session.kept_controls
        pane = document.pane
        self._heading.setText("MODEL" if len(document.panes) == 1 else f"MODEL OF PANE {document.active + 1}")
        self._chooser.setVisible(kept is None or "model" in kept)
        self.play.setVisible(kept is None or edits.swept_param(self._store).name in kept)
        for name, choice in self.models.items():
            choice.setChecked(name == pane.model)
        wanted = {
            key
            for key, control in self.controls.items()
            if key[0] == pane.model
            and control.param.applies(pane.params)
            and (kept is None or key[1] in kept)
        }
        for key, control in sorted(self.controls.items(), key=lambda item: item[0] in wanted):
            control.setVisible(key in wanted)  # hiding comes first, so that the panel never has to grow
            if key in wanted:
                control.display(control.param, pane.params[key[1]])

    def _show_play(self, _: object) -> None:
        session = self._store.session
        self.play.setText(
            caption("Stop" if session.playing else f"Play {edits.swept_param(self._store).label}")
        )
        self.play.setIcon(icon("stop" if session.playing else "play", session.theme))
