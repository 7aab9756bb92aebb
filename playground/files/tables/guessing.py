"""Guessing which columns are x, y and the label."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.dataset import MAX_CLASSES
from playground.core.errors import UserError
from playground.files.tables.cells import is_missing_number
from playground.files.tables.importing import too_many_classes
from playground.files.tables.names import label_strength, names_a_prediction
from playground.files.tables.numbers import is_number
from playground.files.tables.phrases import quoted, quoted_list
from playground.files.tables.roles import could_be_label, is_id, split_column
from playground.files.tables.table import Columns, Table

NO_LABEL = "none"
_FEW_CLASSES = 5


@dataclass(frozen=True)
class Guess:
    columns: Columns
    obvious: bool  # nothing is left to ask
    problem: str  # why `columns` is no more than a starting point; empty if it is a fair guess


def guess_columns(
    table: Table, x: str | None = None, y: str | None = None, label: str | None = None
) -> Guess:
    """Each override is a column's name or its number from 1. A label of “none” puts all points in one class."""
    is_unlabelled = label is not None and label.lower() == NO_LABEL and label not in table.names
    x_index, y_index, label_index = (_find(table, each) for each in (x, y, None if is_unlabelled else label))
    chosen = [index for index in (x_index, y_index, label_index) if index is not None]
    if len(set(chosen)) < len(chosen):
        raise UserError("Choose different columns for x, y and the label.")

    ids = {index for index in range(len(table.names)) if is_id(table, index)}
    core = [index for index in _without_results(table) if index not in ids and table.columns[index].levels]
    free = [index for index in core if index not in chosen]
    needed = (x_index is None) + (y_index is None)
    is_sure = True
    if label is None:
        label_index, is_sure = _guess_label(table, core, free, needed)

    features = _by_preference(table, [i for i in free if i != label_index and i in table.numeric_columns])
    leftovers = [*table.numeric_columns, *range(len(table.names))]
    spare = [i for i in dict.fromkeys(features + leftovers) if i not in chosen and i != label_index]
    if len(features) > 2 or needed == 1:  # two features keep the file's order, whatever their names
        x_index = _take_named(table, "x", features, spare) if x_index is None else x_index
        y_index = _take_named(table, "y", features, spare) if y_index is None else y_index
    picks = iter([*spare, 0, 0])
    columns = Columns(
        next(picks) if x_index is None else x_index, next(picks) if y_index is None else y_index, label_index
    )

    if len(features) < needed:
        problem = _too_few_features(table, sorted(ids), label_index)
    elif label is None and label_index is None:
        problem = _no_label(table, [index for index in free if index not in (columns.x, columns.y)], core)
    else:
        problem = table.columns[columns.x].problem or table.columns[columns.y].problem
    is_plain = len(core) == 3 and len(table.names) - len(_without_results(table)) + 3 == len(table.names)
    has_notes = table.notes or table.columns[columns.x].notes or table.columns[columns.y].notes
    return Guess(columns, is_plain and is_sure and not problem and not has_notes, problem)


def _find(table: Table, text: str | None) -> int | None:
    if text is None:
        return None
    if text in table.names:
        return table.names.index(text)
    wanted = text.strip().casefold()
    alike = [index for index, name in enumerate(table.names) if name.casefold() == wanted]
    if len(alike) == 1:
        return alike[0]
    if wanted in map(str, range(1, len(table.names) + 1)):
        return int(wanted) - 1
    raise UserError(f"There is no column {quoted(text)}; the columns are {quoted_list(table.names, 30)}.")


def _without_results(table: Table) -> list[int]:
    """The columns other than the predictions and the train-or-test marks that follow exported points."""
    indices = list(range(len(table.names)))
    if len(indices) > 3 and (split := split_column(table)) is not None:
        indices.remove(split)
    if len(indices) > 3 and names_a_prediction(table.names[indices[-1]]):
        has_other_label = label_strength(table.names[indices[-2]]) or could_be_label(table, indices[-2])
        if has_other_label and could_be_label(table, indices[-1]):
            indices.pop()
    return indices


def _guess_label(
    table: Table, core: Sequence[int], free: Sequence[int], needed: int
) -> tuple[int | None, bool]:
    """The likeliest label, and whether it has no real rival."""
    numeric = set(table.numeric_columns).intersection(free)
    if table.declared_label in free:
        return (
            table.declared_label if table.columns[table.declared_label].levels <= MAX_CLASSES else None
        ), True
    if any(_is_overfull_label(table, index) for index in free):
        return None, False  # any other column would be the wrong answer
    candidates = [i for i in free if could_be_label(table, i) and (i not in numeric or len(numeric) > needed)]
    if not candidates:
        return None, False
    folded = [name.lower() for name in table.names]

    def evidence(index: int) -> tuple[bool, int, bool, bool]:
        is_response = folded[index] == "y" and "x" not in folded  # as in x1, x2, y
        return (
            table.columns[index].levels > 1 or len(core) == 3,
            label_strength(table.names[index]) or is_response,
            index in (core[0], core[-1]),
            index not in numeric,
        )

    def rank(index: int) -> tuple[object, ...]:
        return evidence(index), -max(table.columns[index].levels, _FEW_CLASSES), index == core[-1], -index

    best = max(candidates, key=rank)
    return best, sum(evidence(index) == evidence(best) for index in candidates) == 1


def _is_overfull_label(table: Table, index: int) -> bool:
    name = table.names[index]
    is_only_one = sum(label_strength(other) == 3 for other in table.names) == 1
    return label_strength(name) == 3 and is_only_one and table.columns[index].levels > MAX_CLASSES


def _by_preference(table: Table, features: list[int]) -> list[int]:
    """In the file's order, but a constant makes a poor axis if there is a choice."""
    if len(features) <= 2:
        return features
    return sorted(features, key=lambda index: table.columns[index].levels < 2)


def _take_named(table: Table, axis: str, features: Sequence[int], spare: list[int]) -> int | None:
    names = {table.names[index].lower(): index for index in features}
    if axis not in names or not {"x", "y"} <= {name.lower() for name in table.names}:
        return None
    spare.remove(names[axis])
    return names[axis]


def _too_few_features(table: Table, ids: Sequence[int], label: int | None) -> str:
    start = "Two columns of numbers are needed for x and y"
    if len(table.names) == 1:
        return (
            f"{start}, but line {table.lines[0]} is the single value {quoted(table.preview(1)[0][0])}; "
            "separate the columns with commas, semicolons, tabs or spaces."
        )
    if counters := [index for index in ids if index in table.numeric_columns]:
        name = quoted(table.names[counters[0]])
        return f"{start}, but {name} looks like an ID or a row number; choose it as x or y to use it anyway."
    texts = [index for index in range(len(table.names)) if index not in table.numeric_columns]
    for index in sorted(texts, key=lambda index: index == label):
        for line, cell in zip(table.lines, table.columns[index].texts(), strict=True):
            if not is_missing_number(cell) and not is_number(cell) and table.columns[index].levels:
                return f"{start}, but {quoted(table.names[index])} holds text, such as {quoted(cell)} on line {line}."
    return f"{start}, but the table has only {len(table.numeric_columns)}."


def _no_label(table: Table, unused: Sequence[int], core: Sequence[int]) -> str:
    for index in core:
        is_text = index in unused and index not in table.numeric_columns and len(core) == 3
        is_meant = index == table.declared_label or _is_overfull_label(table, index) or is_text
        if is_meant and table.columns[index].levels > MAX_CLASSES:
            return too_many_classes(table.names[index], table.columns[index].levels)
    return (
        f"No column looks like a label, with at most {MAX_CLASSES} classes that repeat; "
        f"choose one with the Label option, or “{NO_LABEL}” to put all points in one class."
    )
