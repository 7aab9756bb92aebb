"""Views that files may still name, and the ones that show the same thing now."""

from playground.core.document import Document


def with_current_views(document: Document) -> Document:
    return document
