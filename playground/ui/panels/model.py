"""The Model panel: which model, and the parameters that apply to it."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QWidget

from playground.core.adapter import ModelAdapter
from playground.core.document import Document
from playground.core.messages import tr
from playground.core.params import Number
from playground.models import ADAPTERS, BUILT_IN
from playground.ui import edits
from playground.ui.panels.pair import PairPicker
from playground.ui.store import Store
from playground.ui.style import icon
from playground.ui.widgets.basics import ElidedLabel, button, caption, column, heading, holding, row
from playground.ui.widgets.controls import Control, NumberControl, control_for
from playground.ui.widgets.disclosure import disclosure


class ModelPanel(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.models: dict[str, QPushButton] = {}
        self.controls: dict[tuple[str, str], Control] = {}
        self._built: dict[str, ModelAdapter] = {}  # what each model's controls were made for
        for name in BUILT_IN:
            adapter = ADAPTERS[name]
            self.models[name] = button(
                adapter.short_title, adapter.title, partial(self._choose, name), "model"
            )
            self.models[name].setCheckable(True)
        self.others_menu = QMenu(tr("&Other models"), self)  # the Model menu's commands fill it
        self.others = button(
            tr("Other models"), tr("Other models, such as one that you wrote."), self._show_others, "model"
        )
        self.others.setText("  +  ")
        self.others.setCheckable(True)
        self.others.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self._other_name = ElidedLabel("strong")
        help = tr("Sweep the last slider that you moved through its range.")
        self.play = button(tr("Play"), help, lambda: store.request("model.play"), "tab")
        self._heading = heading("")
        self._chooser = holding(row(*self.models.values(), self.others, spacing=3))
        self.pair = PairPicker(store)
        self.more = disclosure(store, tr("More"), tr("Show the settings that are needed less often."), "more")
        self._usual, self._advanced = column(spacing=7), column(spacing=7)
        parts = self._other_name, self._usual, row(self.more, None, self.play), self._advanced, self.pair
        self.setLayout(column(self._heading, self._chooser, *parts, spacing=7))
        for name in BUILT_IN:
            self._build_controls(ADAPTERS[name])
        store.watch(self._state, lambda _: self._show())
        store.watch_beside(
            lambda: (edits.swept_param(store), store.session.playing, store.session.theme), self._show_play
        )

    def _state(self) -> object:
        document = self._store.document
        return (
            document.pane,
            self._store.adapter,
            len(document.dataset.train_rows),
            len(document.dataset.feature_names),
            self._store.session.kept_controls,
            self._store.session.more,
            self._store.session.presenting,
            document.active,
            len(document.panes),
        )

    def _build_controls(self, adapter: ModelAdapter) -> None:
        self._built[adapter.name] = adapter
        for key in [key for key in self.controls if key[0] == adapter.name]:
            old = self.controls.pop(key)
            (self._advanced if old.param.advanced else self._usual).removeWidget(old)
            old.hide()
            old.deleteLater()
        for param in adapter.params:
            control = control_for(self._store, param, partial(self._set, adapter.name, param.name))
            self.controls[adapter.name, param.name] = control
            (self._advanced if param.advanced else self._usual).addWidget(control)

    def _show_others(self) -> None:
        self._show()
        self.others_menu.popup(self.others.mapToGlobal(self.others.rect().bottomLeft()))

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
        pane, adapter = document.pane, self._store.adapter
        if self._built.get(pane.model) is not adapter:
            self._build_controls(adapter)
        self.others.setChecked(pane.model not in BUILT_IN)
        self._other_name.setText(adapter.title)
        self._other_name.setVisible(pane.model not in BUILT_IN)
        self._heading.setText(tr("Model of pane {number}", number=document.active + 1))
        self._heading.setVisible(kept is None and len(document.panes) > 1)
        self.more.setVisible(kept is None)
        self._chooser.setVisible(kept is None or "model" in kept)
        session, swept = self._store.session, edits.swept_param(self._store)
        more = session.more or kept is not None
        self.others.setVisible(more or pane.model not in BUILT_IN)
        self.play.setVisible(
            swept is not None and (swept.name in kept if kept is not None else more or session.presenting)
        )
        for name, choice in self.models.items():
            choice.setChecked(name == pane.model)
        wanted = {
            key
            for key, control in self.controls.items()
            if key[0] == pane.model
            and control.param.applies(pane.params)
            and (
                key[1] in kept
                if kept is not None
                else more or not control.param.advanced or pane.params[key[1]] != control.param.default
            )
        }
        for key, control in sorted(self.controls.items(), key=lambda item: item[0] in wanted):
            control.setVisible(key in wanted)  # hiding comes first, so that the panel never has to grow
            if key in wanted:
                param = adapter.param(key[1])
                if isinstance(param, Number):
                    param = param.for_features(len(document.dataset.feature_names))
                control.display(param, pane.params[key[1]])
                if isinstance(control, NumberControl):
                    control.show_extra(more)

    def _show_play(self, _: object) -> None:
        session, swept = self._store.session, edits.swept_param(self._store)
        self.play.setText(
            caption(tr("Stop") if session.playing else tr("Play {name}", name=swept.label if swept else ""))
        )
        self.play.setIcon(icon("stop" if session.playing else "play", session.theme))
