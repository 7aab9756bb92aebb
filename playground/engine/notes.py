"""The user's notes as marks."""

from playground.core.document import Document
from playground.core.marks import Mark
from playground.engine.viewport import Viewport


def note_marks(document: Document, viewport: Viewport) -> list[Mark]:
    return []
