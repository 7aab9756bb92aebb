"""The flags that say what the plane shows."""

from argparse import Namespace

from playground.core.document import Document


def with_plane_flags(document: Document, arguments: Namespace) -> Document:
    return document
