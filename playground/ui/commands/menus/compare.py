"""The Compare menu: panes and the ghost."""

from dataclasses import replace
from functools import partial

from playground.core.document import MAX_PANES
from playground.core.params import Number
from playground.families import FAMILIES, documents
from playground.ui import edits
from playground.ui.commands.actions import Actions


def add_compare_menu(actions: Actions) -> None:
    store, add, menu = actions.store, actions.add, actions.menu("&Compare")

    def panes() -> int:
        return len(store.document.panes)

    def compare_values(param: Number) -> None:
        store.set(touched=param.name)
        store.edit("Compare", lambda document: documents.comparing_values(document, param))

    def pin() -> None:
        store.edit(
            "Pin boundary",
            lambda doc: replace(doc, ghost=None if doc.ghost else replace(doc.subject(), recipe=None)),
        )

    add(
        menu,
        "compare models",
        "&All models",
        lambda: store.edit("Compare", documents.comparing_models),
        "Ctrl+M",
    )
    for param in dict.fromkeys(
        p for family in FAMILIES.values() for p in family.params if isinstance(p, Number) and p.contrast
    ):
        applies = partial(lambda param: param in store.family.sliders(store.document.pane.params), param)
        text = f"Low, middle and high {param.label}"
        add(menu, f"compare {param.name}", text, partial(compare_values, param), visible=applies)
    menu.addSeparator()
    add(menu, "add pane", "Add a &pane", lambda: edits.add_pane(store), enabled=lambda: panes() < MAX_PANES)
    add(menu, "close pane", "&Close this pane", lambda: edits.close_pane(store), enabled=lambda: panes() > 1)
    add(
        menu,
        "next pane",
        "&Next pane",
        lambda: store.amend(lambda doc: replace(doc, active=(doc.active + 1) % panes())),
        "F6",
        enabled=lambda: panes() > 1,
    )
    add(
        menu,
        "single pane",
        "&One pane",
        lambda: store.edit("One pane", lambda doc: doc.with_panes((doc.pane,))),
        "Ctrl+Shift+M",
        enabled=lambda: panes() > 1,
    )
    menu.addSeparator()
    add(
        menu,
        "pin",
        "Pin the boundary as a &ghost",
        pin,
        "G",
        checked=lambda: store.document.ghost is not None,
    )
