"""The Compare menu: panes and the pinned boundary."""

from dataclasses import replace
from functools import partial

from playground.core.adapter import ModelAdapter
from playground.core.document import MAX_PANES
from playground.core.messages import tr
from playground.core.params import Number
from playground.engine import documents
from playground.models import ADAPTERS, BUILT_IN
from playground.ui import edits
from playground.ui.commands.actions import Actions


def add_compare_menu(actions: Actions) -> None:
    store, add, menu = actions.store, actions.add, actions.menu("compare", tr("&Compare"))

    def panes() -> int:
        return len(store.document.panes)

    def slider(model: str, name: str) -> Number | None:
        """Looked up each time, since a model can be registered anew with other parameters."""
        pane = store.document.pane
        sliders = store.adapter.sliders(pane.params) if pane.model == model else []
        return next((param for param in sliders if param.name == name), None)

    def compare_values(model: str, name: str) -> None:
        if param := slider(model, name):
            store.set(touched=name)
            store.edit(tr("Compare"), lambda document: documents.comparing_values(document, param))

    def compare_models() -> None:
        store.edit(tr("Compare"), documents.comparing_models)
        if left_out := [ADAPTERS[name].title for name in BUILT_IN if name not in store.document.models]:
            store.tell(
                tr(
                    "There is no room for {models}. To see it, click a pane and choose it there.",
                    models=", ".join(left_out),
                )
            )

    def offer(adapters: tuple[ModelAdapter, ...]) -> None:
        for adapter in adapters:
            for param in (p for p in adapter.params if isinstance(p, Number) and p.contrast):
                command = f"compare.{adapter.name}.{param.name}"
                if command not in store.commands:
                    action = add(
                        menu,
                        command,
                        tr("Low, middle and high {name}", name=param.label),
                        partial(compare_values, adapter.name, param.name),
                        visible=partial(lambda *key: slider(*key) is not None, adapter.name, param.name),
                    )
                    menu.insertAction(end_of_values, action)

    def pin() -> None:
        store.edit(
            tr("Pin boundary"),
            lambda doc: replace(doc, pinned=None if doc.pinned else replace(doc.spec(), recipe=None)),
        )

    add(
        menu,
        "compare.models",
        tr("&All models"),
        compare_models,
        "Ctrl+M",
        "Ctrl+5",  # after the four models' own keys
    )
    end_of_values = menu.addSeparator()
    store.watch(lambda: tuple(ADAPTERS.values()), offer, in_gestures=False)
    add(
        menu,
        "pane.add",
        tr("Add a &pane"),
        lambda: edits.add_pane(store),
        enabled=lambda: panes() < MAX_PANES,
    )
    add(
        menu,
        "pane.close",
        tr("&Close this pane"),
        lambda: edits.close_pane(store),
        enabled=lambda: panes() > 1,
    )
    add(
        menu,
        "pane.next",
        tr("&Next pane"),
        lambda: store.amend(lambda doc: replace(doc, active=(doc.active + 1) % panes())),
        "Ctrl+]",
        "F6",
        enabled=lambda: panes() > 1,
    )
    add(
        menu,
        "pane.single",
        tr("&One pane"),
        lambda: store.edit(tr("One pane"), lambda doc: doc.with_panes((doc.pane,))),
        "Ctrl+Shift+M",
        enabled=lambda: panes() > 1,
    )
    menu.addSeparator()
    add(
        menu,
        "compare.pin",
        tr("Pin the boundary as a &ghost"),
        pin,
        "G",
        checked=lambda: store.document.pinned is not None,
    )
