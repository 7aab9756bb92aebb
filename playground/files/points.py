"""The points on the plane as CSV or LIBSVM text, at full precision and in a form that imports unchanged."""

import csv
import io
import re
from collections.abc import Sequence

from algorithms.arrays import Ints
from playground.core.dataset import Dataset
from playground.files.tables.cells import guarded, plain_number
from playground.files.tables.libsvm import class_comment
from playground.files.tables.table import unique_names


def csv_text(dataset: Dataset, predictions: Ints | Sequence[int] | None = None) -> str:
    """x, y and the class; then `predicted`, if given (as slots); then `split`, if there are test points."""
    cells = _class_cells(dataset)
    names = [dataset.x_name, dataset.y_name, dataset.label_name]
    columns = [*dataset.points.T.tolist(), [cells[slot] for slot in dataset.labels.tolist()]]
    if predictions is not None:
        names.append("predicted")
        columns.append([cells[int(slot)] for slot in predictions])
    if dataset.is_test.any():
        names.append("split")
        columns.append(["test" if is_test else "train" for is_test in dataset.is_test])

    header = [guarded(name) for name in unique_names(names)]
    # A spreadsheet that splits at semicolons or tabs must not find a formula in the middle of a name.
    has_separator = any(re.search(r"[;\t|\r]", text) for text in [*header, *cells.values()])
    text = io.StringIO()
    writer = csv.writer(
        text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC if has_separator else csv.QUOTE_MINIMAL
    )
    writer.writerow(header)
    writer.writerows(zip(*columns, strict=True))
    return text.getvalue()


def libsvm_text(dataset: Dataset) -> str:
    """The format's labels are whole numbers, so other classes are numbered, and named once in a comment."""
    names = dataset.classes
    keeps_names = _differ_as_numbers(dataset) and all(
        re.fullmatch(r"[-+]?[0-9]{1,9}", n) for n in names.values()
    )
    labels = names if keeps_names else {slot: str(number) for number, slot in enumerate(names, 1)}
    comments = {} if keeps_names else {slot: " " + class_comment(name) for slot, name in names.items()}
    return "".join(
        f"{labels[slot]} 1:{x!r} 2:{y!r}{comments.pop(slot, '')}\n"
        for (x, y), slot in zip(dataset.points.tolist(), dataset.labels.tolist(), strict=True)
    )


def _class_cells(dataset: Dataset) -> dict[int, str]:
    keep_number = _differ_as_numbers(dataset)
    return {slot: guarded(name, keep_number=keep_number) for slot, name in dataset.classes.items()}


def _differ_as_numbers(dataset: Dataset) -> bool:
    """Classes named 1 and 1.0 would be read back as one."""
    numbers = [number for name in dataset.classes.values() if (number := plain_number(name)) is not None]
    return len(set(numbers)) == len(numbers)
