"""The flags that choose the model's features, and a place among them."""

from argparse import Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from playground.core.dataset import within_limits
from playground.core.document import Document
from playground.core.errors import UserError
from playground.core.messages import tr, trn
from playground.core.projection import ColumnPair
from playground.core.words import code_of
from playground.engine import documents
from playground.tables.cells import plain_number
from playground.tables.phrases import quoted, quoted_list

if TYPE_CHECKING:
    from playground.tables.importing import Imported


def with_features_flag(document: Document, arguments: Namespace) -> Document:
    if arguments.features is None:
        return document
    dataset, text = document.dataset, arguments.features
    names = dataset.table.names if dataset.table else dataset.feature_names
    if text.strip().lower() == "all":
        return documents.with_features(document, range(len(names)))
    wanted = [text] if text in names else text.split(",")
    columns = [_column(names, name.strip()) for name in wanted]
    for asked, name in ((arguments.x, dataset.x_name), (arguments.y, dataset.y_name)):
        if asked is not None and names.index(name) not in columns:
            raise UserError(tr("{name} is on an axis, so --features must name it.", name=quoted(name)))
    return documents.with_features(document, columns)


def with_probe_flag(document: Document, arguments: Namespace, imported: "Imported | None") -> Document:
    """The values come in the table's order, which need not be x before y."""
    if arguments.probe is None:
        return document
    dataset = document.dataset
    plane = dataset.table and dataset.table.plane
    y_first = plane.y < plane.x if isinstance(plane, ColumnPair) else bool(imported and imported.y_first)
    order = -1 if y_first and not dataset.fitted else 1
    names, texts = dataset.feature_names[::order], arguments.probe.split(",")
    words = dataset.words if len(texts) == len(names) else {}
    read = (
        code_of(text, words[j]) if j in words else plain_number(text.strip()) for j, text in enumerate(texts)
    )
    values = [value for value in read if value is not None]
    if not len(values) == len(texts) == len(names):
        raise UserError(
            trn(
                "--probe takes {n:,} value, for {names}.",
                "--probe takes {n:,} values separated by commas, for {names}.",
                len(names),
                names=quoted_list(names, 30),
            )
        )
    return documents.with_probe_at(document, within_limits(values[::order]).tolist())


def _column(names: Sequence[str], name: str) -> int:
    exact = [index for index, own in enumerate(names) if own == name]
    found = exact or [index for index, own in enumerate(names) if own.casefold() == name.casefold()]
    if len(found) != 1:
        raise UserError(
            tr(
                "There is no feature {name}; the features are {names}.",
                name=quoted(name),
                names=quoted_list(names, 30),
            )
        )
    return found[0]
