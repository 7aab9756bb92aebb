"""Running an Inside view on a document."""

from collections.abc import Hashable, Iterator
from typing import Any

from playground.core.document import Document
from playground.core.errors import UserError, as_sentence
from playground.core.fit import Fit
from playground.core.geometry import Box, Point
from playground.core.inspector import Inquiry, Inspector
from playground.core.sheet import Sheet
from playground.core.text import Styled
from playground.families import FAMILIES


def open_inspector(document: Document) -> Inspector | None:
    """The view that the document asks for, or the model's first where it has no such view."""
    if document.inside is None:
        return None
    inspectors = FAMILIES[document.pane.model].inspectors
    return next((view for view in inspectors if view.name == document.inside), inspectors[0])


def message_sheet(message: str) -> Sheet:
    return Sheet(text=[(Styled(message, "muted"),)])


class Inquirer:
    """Keeps what views have worked out for as long as the points stay the same."""

    def __init__(self) -> None:
        self._about: object = None
        self._memory: dict[Hashable, Any] = {}

    def sheets(
        self,
        inspector: Inspector,
        document: Document,
        fit: Fit,
        box: Box,
        size: tuple[float, float],
        cursor: Point | None = None,
        pointer: tuple[int, Point] | None = None,
        plane_only: bool = False,
    ) -> Iterator[Sheet]:
        about = (fit.dataset, fit.standardize)
        if about != self._about:
            self._about, self._memory = about, {}
        knobs = document.knobs.get(inspector.name, {})
        inquiry = Inquiry(
            fit,
            box,
            size,
            document.probe or cursor,
            pointer,
            document.pair,
            knobs,
            self._memory,
            plane_only,
            document.selected_row,
        )
        try:
            yield from inspector.sheets(inquiry)
        except UserError as error:
            yield message_sheet(as_sentence(error))
