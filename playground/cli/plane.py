"""The flags that say what the plane shows."""

from argparse import Namespace
from dataclasses import replace

from playground.core.dataset import Dataset
from playground.core.document import Document
from playground.core.errors import UserError
from playground.core.messages import tr
from playground.models import ALL_LAYERS


def with_plane_flags(document: Document, arguments: Namespace) -> Document:
    shown, hidden = _layers(arguments.show), _layers(arguments.hide)
    if both := shown & hidden:
        raise UserError(tr("“{name}” is given to both --show and --hide.", name=min(both)))
    document = replace(document, layers=(document.layers | shown) - hidden)
    if arguments.positive is None:
        return document
    positive = _class_id_named(document.dataset, arguments.positive)
    return replace(document, dataset=replace(document.dataset, positive=positive))


def _layers(lists: list[str]) -> frozenset[str]:
    names = [name.strip() for listed in lists for name in listed.split(",") if name.strip()]
    for name in names:
        if name not in ALL_LAYERS:
            known = ", ".join(ALL_LAYERS)
            raise UserError(tr("There is no layer “{name}”. Choose from {known}.", name=name, known=known))
    return frozenset(names)


def _class_id_named(dataset: Dataset, name: str) -> int:
    class_id = dataset.class_id_named(name)
    if class_id is None:
        known = ", ".join(dataset.classes.values())
        raise UserError(tr("There is no class “{name}”. Choose from {known}.", name=name, known=known))
    return class_id
