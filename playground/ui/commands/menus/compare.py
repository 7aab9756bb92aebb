"""The Compare menu: panes and the ghost."""

from dataclasses import replace
from functools import partial

from playground.core.document import MAX_PANES
from playground.core.messages import tr
from playground.core.params import Number
from playground.families import FAMILIES, documents
from playground.ui import edits
from playground.ui.commands.actions import Actions


def add_compare_menu(actions: Actions) -> None:
    store, add, menu = actions.store, actions.add, actions.menu("compare", tr("&Compare"))

    def panes() -> int:
        return len(store.document.panes)

    def compare_values(param: Number) -> None:
        store.set(touched=param.name)
        store.edit(tr("Compare"), lambda document: documents.comparing_values(document, param))

    def applies(model: str, param: Number) -> bool:
        pane = store.document.pane
        return pane.model == model and param.applies(pane.params)

    def pin() -> None:
        store.edit(
            tr("Pin boundary"),
            lambda doc: replace(doc, ghost=None if doc.ghost else replace(doc.subject(), recipe=None)),
        )

    add(
        menu,
        "compare.models",
        tr("&All models"),
        lambda: store.edit(tr("Compare"), documents.comparing_models),
        "Ctrl+M",
    )
    for family in FAMILIES.values():
        for param in (p for p in family.params if isinstance(p, Number) and p.contrast):
            text = tr("Low, middle and high {name}", name=param.label)
            shown = partial(applies, family.name, param)
            add(
                menu,
                f"compare.{family.name}.{param.name}",
                text,
                partial(compare_values, param),
                visible=shown,
            )
    menu.addSeparator()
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
        checked=lambda: store.document.ghost is not None,
    )
