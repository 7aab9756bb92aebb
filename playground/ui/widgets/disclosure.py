"""A button that folds a part of the window open and shut."""

from PySide6.QtWidgets import QPushButton

from playground.ui.store import Store
from playground.ui.style import icon
from playground.ui.widgets.basics import button


def disclosure(store: Store, text: str, help: str, flag: str) -> QPushButton:
    """`flag` names the field of the Session that it turns on and off."""

    def is_open() -> bool:
        return bool(getattr(store.session, flag))

    widget = button(text, help, lambda: store.set(**{flag: not is_open()}), "disclosure")
    store.watch(
        lambda: (is_open(), store.session.theme),
        lambda state: widget.setIcon(icon("down" if state[0] else "right", state[1])),
        in_gestures=False,
    )
    return widget
