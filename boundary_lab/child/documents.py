"""The caller's points as a Document."""

from dataclasses import replace

import numpy as np

from boundary_lab.protocol import Message
from playground.core.dataset import within_limits
from playground.core.document import Document
from playground.core.features import fitted_on, from_features
from playground.core.projection import STRIP, ColumnPair, FeatureTable
from playground.engine import documents
from playground.tables.limits import check_features


def document_of(data: Message) -> Document:
    blank = documents.blank_document()
    names = data["classes"] or list(blank.dataset.classes.values())
    values = within_limits(data["points"])
    count = values.shape[1]
    check_features(count)
    unnamed = blank.dataset.feature_names if count == 2 else [f"X[{j}]" for j in range(count)]
    pair = ColumnPair(*data["axes"]) if count > 1 else STRIP
    dataset = from_features(values, data["class_ids"], names, data["features"] or unnamed, pair)
    if count == 2 and pair.x:  # the model takes them in the other order
        none = np.zeros(0, np.int8)
        table = FeatureTable(dataset.feature_names[::-1], values, pair, none, none, (0, 1))
        dataset = replace(dataset, table=table, table_rows=np.arange(len(values)))
    elif count > 2:
        dataset = fitted_on(dataset, range(count))
    return documents.with_dataset(
        blank, replace(dataset, label_name=data["label_name"] or dataset.label_name)
    )
