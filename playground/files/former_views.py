"""Views that files may still name, and the ones that show the same thing now."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from playground.core.content import OptionValue
from playground.core.document import Document
from playground.models import ADAPTERS


class FormerView(NamedTuple):
    model: str  # the one that had it
    successor: str
    options: Mapping[str, OptionValue]  # that make the successor show the same thing


FORMER_VIEWS = {
    "heatmap": FormerView("svm", "validation", {"parameter": "C_and_gamma"}),
    "disagreement": FormerView("forest", "variance", {"between": "trees"}),
}


def former_view_names(model: str) -> list[str]:
    return [name for name, former in FORMER_VIEWS.items() if former.model == model]


def with_current_views(document: Document) -> Document:
    matrix = document.options.get("confusion", {})
    if matrix.get("cell") and "points" not in matrix:  # chosen when training points were the default
        document = document.with_options("confusion", {"points": "training"})
    former = FORMER_VIEWS.get(document.open_view or "")
    if former is None:
        return document
    if former.model != document.pane.model:  # its first view stood in
        return replace(document, open_view=ADAPTERS[document.pane.model].views[0].name)
    return replace(document, open_view=former.successor).with_options(former.successor, former.options)
