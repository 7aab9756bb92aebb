"""The caller's points as a Document."""

from dataclasses import replace

from boundary_lab.protocol import Message
from playground.core.dataset import Dataset, within_limits
from playground.core.document import Document
from playground.engine import documents


def document_of(data: Message) -> Document:
    blank = documents.blank_document()
    names = data["classes"] or list(blank.dataset.classes.values())
    dataset = Dataset.of(within_limits(data["points"]), data["class_ids"], names)
    return documents.with_dataset(blank, replace(dataset, **data["names"]))
