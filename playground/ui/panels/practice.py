"""The buttons that start a practice problem, in Learn."""

from functools import partial

from PySide6.QtWidgets import QWidget

from playground.core.messages import tr
from playground.lessons.practice import MODELS, PRACTICES
from playground.models import ADAPTERS
from playground.ui.store import Store
from playground.ui.widgets.basics import button, column, label, row

IN_A_ROW = 4  # buttons


class PracticeEntry(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        new = [
            button(
                PRACTICES[model].title or ADAPTERS[model].short_title,
                tr("A new problem for this model."),
                partial(store.request, f"practice.new.{model}"),
            )
            for model in MODELS
        ]
        by_code = button(
            tr("I have a problem's code…"),
            tr("Open the problem that a teacher or a friend has shared."),
            partial(store.request, "practice.code"),
            "link",
        )
        words = label(tr("A new problem to work by hand, checked and then solved:"), "muted", wrap=True)
        self.setLayout(
            column(
                words,
                row(*new[:IN_A_ROW], spacing=4),
                row(*new[IN_A_ROW:], spacing=4),
                row(by_code, None),
                spacing=4,
            )
        )
