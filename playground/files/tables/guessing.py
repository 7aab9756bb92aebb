"""Guessing which columns are x, y and the label."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.dataset import MAX_CLASSES
from playground.core.errors import UserError
from playground.files.tables.cells import is_missing_number
from playground.files.tables.importing import too_many_classes
from playground.files.tables.names import label_strength
from playground.files.tables.numbers import is_number
from playground.files.tables.phrases import quoted, quoted_list
from playground.files.tables.roles import could_be_label, is_id, without_results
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
    """An override is a column's name, or its number from 1. The label “none” makes all points one class."""
    is_unlabelled = label is not None and label.lower() == NO_LABEL and label not in table.names
    x_index, y_index, label_index = (_find(table, each) for each in (x, y, None if is_unlabelled else label))
    chosen = [index for index in (x_index, y_index, label_index) if index is not None]
    if len(set(chosen)) < len(chosen):
        raise UserError("Choose different columns for x, y and the label.")

    ids = {index for index in range(len(table.names)) if is_id(table, index)}
    core = [index for index in without_results(table) if index not in ids and table.columns[index].levels]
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
        counter = any(could_be_label(table, index) for index in features) and _counter(table, sorted(ids))
        unused = [index for index in free if index not in (columns.x, columns.y)]
        problem = f"Column {counter}" if counter and not unused else _no_label(table, unused, core)
    else:
        problem = table.columns[columns.x].problem or table.columns[columns.y].problem
    is_plain = len(core) == 3 and len(without_results(table)) == 3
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


def _guess_label(
    table: Table, core: Sequence[int], free: Sequence[int], needed: int
) -> tuple[int | None, bool]:
    """The likeliest label, and whether it has no real rival."""
    numeric = set(table.numeric_columns).intersection(free)
    if (declared := table.declared_label) is not None and declared in free:
        return (declared if table.columns[declared].levels <= MAX_CLASSES else None), True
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
    rivals = [index for index in candidates if index != best and evidence(index) == evidence(best)]
    is_usual = best == core[-1] and all(table.columns[i].levels >= table.columns[best].levels for i in rivals)
    return best, is_usual or not rivals


def _is_overfull_label(table: Table, index: int) -> bool:
    """Whether the one column that is plainly named as the label has too many values."""
    if label_strength(table.names[index]) < 3 or table.columns[index].levels <= MAX_CLASSES:
        return False
    return sum(label_strength(name) == 3 for name in table.names) == 1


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
    start = "Two columns of numbers are needed for x and y, but"
    if len(table.names) == 1:
        return (
            f"{start} line {table.lines[0]} is the single value {quoted(table.preview(1)[0][0])}; "
            "give each value its own cell, with no quotation marks around the whole line."
        )
    if counter := _counter(table, ids):
        return f"{start} {counter}"
    if empty := _empty_column(table):
        return f"{start} {empty}"
    texts = [index for index in range(len(table.names)) if index not in table.numeric_columns]
    for index in sorted(texts, key=lambda index: index == label):
        for line, cell in zip(table.lines, table.columns[index].texts(), strict=True):
            if not is_missing_number(cell) and not is_number(cell):
                return (
                    f"{start} {quoted(table.names[index])} holds text, such as {quoted(cell)} on line {line}."
                )
    return f"{start} the table has only {len(table.numeric_columns)}."


def _counter(table: Table, ids: Sequence[int]) -> str:
    names = [quoted(table.names[index]) for index in ids if index in table.numeric_columns]
    return (
        f"{names[0]} looks like an ID or a row number; choose it as x or y to use it anyway." if names else ""
    )


def _empty_column(table: Table) -> str:
    names = [
        quoted(name) for name, column in zip(table.names, table.columns, strict=True) if not column.levels
    ]
    fix = (
        "if it holds formulas, open the workbook in a spreadsheet and save it"
        if table.sheets
        else "fill it in"
    )
    return f"column {names[0]} has no values; {fix}." if names else ""


def _no_label(table: Table, unused: Sequence[int], core: Sequence[int]) -> str:
    for index in core:
        is_text = index in unused and index not in table.numeric_columns and len(core) == 3
        is_meant = index == table.declared_label or _is_overfull_label(table, index) or is_text
        if is_meant and table.columns[index].levels > MAX_CLASSES:
            return too_many_classes(table.names[index], table.columns[index].levels)
    if empty := _empty_column(table):
        return f"No column looks like a label, and {empty}"
    return (
        f"No column looks like a label, with at most {MAX_CLASSES} classes that repeat; "
        f"choose one with the Label option, or “{NO_LABEL}” to put all points in one class."
    )
