"""The points on the plane as CSV or LIBSVM text, at full precision, for other programs and this one."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import chain

from algorithms.arrays import Ints
from playground.core.dataset import Dataset
from playground.core.fit import model_space
from playground.core.messages import tr
from playground.tables.cells import guarded, plain_number
from playground.tables.phrases import listed, quoted
from playground.tables.table import unique_names

_PLAIN_NAMES = {"x₁": "x1", "x₂": "x2"}  # ASCII reads the same whatever encoding a program assumes
_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel does not take the text for UTF-8


def csv_text(dataset: Dataset, predictions: Ints | Sequence[int] | None = None) -> str:
    """CSV of the model's features, class, `predicted` if given, and `split` if there are test points."""
    cells = _class_cells(dataset)
    names = [*(_PLAIN_NAMES.get(name, name) for name in dataset.feature_names), dataset.label_name]
    columns = [*dataset.values.T.tolist(), [cells[class_id] for class_id in dataset.labels.tolist()]]
    for feature, words in dataset.words.items():
        own = [guarded(word) for word in words]
        columns[feature] = [own[int(code)] for code in columns[feature]]
    if predictions is not None:
        names.append("predicted")
        columns.append([cells[int(class_id)] for class_id in predictions])
    if dataset.is_test.any():
        names.append("split")
        columns.append(["test" if is_test else "train" for is_test in dataset.is_test])

    header = [guarded(name) for name in unique_names(names)]
    # A spreadsheet that splits at semicolons or tabs must not find a formula in the middle of a name.
    texts = chain(header, cells.values(), *dataset.words.values())
    has_separator = any(re.search(r"[;\t|\r]", text) for text in texts)
    is_quoted = has_separator or header[0].startswith("ID")  # Excel opens a file that starts with ID as SYLK
    text = io.StringIO()
    writer = csv.writer(
        text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC if is_quoted else csv.QUOTE_MINIMAL
    )
    writer.writerow(header)
    writer.writerows(zip(*columns, strict=True))
    written = text.getvalue()
    return written if written.isascii() else _BYTE_ORDER_MARK + written


def libsvm_text(dataset: Dataset) -> str:
    """The points in LIBSVM format. Class names are omitted, since LIBSVM's Python reader rejects comments."""
    labels = _libsvm_labels(dataset)
    rows = model_space(dataset.values, False, dataset.words).transform(dataset.values)  # words as 0/1 columns
    return "".join(
        labels[class_id] + "".join(f" {j}:{value!r}" for j, value in enumerate(values, 1)) + "\n"
        for values, class_id in zip(rows.tolist(), dataset.labels.tolist(), strict=True)
    )


def libsvm_note(dataset: Dataset) -> str:
    """A sentence on how `libsvm_text` numbers the classes; empty if they keep their names."""
    labels = _libsvm_labels(dataset)
    if labels == dict(dataset.classes):
        return ""
    pairs = [f"{labels[class_id]} = {quoted(name)}" for class_id, name in dataset.classes.items()]
    return tr("LIBSVM labels are numbers: {pairs}.", pairs=listed(pairs, len(pairs)))


def _libsvm_labels(dataset: Dataset) -> dict[int, str]:
    names = dataset.classes
    if _differ_as_numbers(dataset) and all(re.fullmatch(r"[-+]?[0-9]{1,9}", name) for name in names.values()):
        return dict(names)
    return {class_id: str(number) for number, class_id in enumerate(names, 1)}


def _class_cells(dataset: Dataset) -> dict[int, str]:
    keep_number = _differ_as_numbers(dataset)
    return {class_id: guarded(name, keep_number=keep_number) for class_id, name in dataset.classes.items()}


def _differ_as_numbers(dataset: Dataset) -> bool:
    """Whether the numeric class names have distinct values. Classes 1 and 1.0 would be read back as one."""
    numbers = [number for name in dataset.classes.values() if (number := plain_number(name)) is not None]
    return len(set(numbers)) == len(numbers)
