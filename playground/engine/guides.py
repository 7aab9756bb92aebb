"""Aids to working by hand: the grid and the points' numbers."""

from playground.core.document import Document
from playground.core.marks import Mark
from playground.engine.viewport import Viewport


def grid_marks(document: Document, viewport: Viewport) -> list[Mark]:
    return []


def number_marks(document: Document, viewport: Viewport) -> list[Mark]:
    return []
