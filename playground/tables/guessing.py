"""Guessing which columns are x, y and the label."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.core.dataset import MAX_CLASSES
from playground.core.errors import UserError
from playground.core.messages import tr
from playground.core.text import sentences
from playground.core.words import MAX_WORDS
from playground.tables.cells import is_missing_number
from playground.tables.importing import too_many_classes
from playground.tables.labels import LabelGuess, guess_label, is_overfull_label
from playground.tables.names import label_strength, names_a_coordinate
from playground.tables.numbers import is_number
from playground.tables.phrases import quoted, quoted_list
from playground.tables.roles import could_be_label, is_id, split_column, without_results, word_features
from playground.tables.table import Columns, RawTable

NO_LABEL = "none"
_FEW_COUNTS, _FEW_FRACTIONS = 20, 5  # with no more values than these, a column plots as stripes


@dataclass(frozen=True)
class Guess:
    columns: Columns
    obvious: bool  # the guess is certain, so the user need not be asked
    problem: str  # why `columns` is no more than a starting point; empty if it is a fair guess


def guess_columns(
    table: RawTable, x: str | None = None, y: str | None = None, label: str | None = None
) -> Guess:
    """Guess the columns that are not given by name or by number from 1. The label “none” means one class."""
    is_unlabelled = label is not None and label.lower() == NO_LABEL and label not in table.names
    x_index, y_index, label_index = (_find(table, each) for each in (x, y, None if is_unlabelled else label))
    chosen = [index for index in (x_index, y_index, label_index) if index is not None]
    if len(set(chosen)) < len(chosen):
        raise UserError(tr("Choose different columns for x, y and the label."))

    ids = {index for index in range(len(table.names)) if is_id(table, index)}
    unfit = ids.union(table.set_aside)
    core = [
        index for index in without_results(table) if index not in unfit and not table.columns[index].is_empty
    ]
    free = [index for index in core if index not in chosen]
    if y_index is None and not is_unlabelled and (strip := _strip(table, core, x_index, label_index)):
        return Guess(strip, False, table.columns[strip.x].problem)
    needed = (x_index is None) + (y_index is None)
    label_index, is_sure, runners_up = (
        guess_label(table, core, free, needed) if label is None else LabelGuess(label_index, True)
    )

    features = _by_preference(table, [i for i in free if i != label_index and i in table.numeric_columns])
    if len(features) < needed:
        features += [index for index in word_features(table) if index in free and index != label_index]
    leftovers = [*table.numeric_columns, *range(len(table.names))]
    spare = [i for i in dict.fromkeys(features + leftovers) if i not in chosen and i != label_index]
    if len(features) > 2 or needed == 1:  # two features keep the file's order, whatever their names
        x_index = _take_named(table, "x", features, spare) if x_index is None else x_index
        y_index = _take_named(table, "y", features, spare) if y_index is None else y_index
    picks = iter([*spare, 0, 0])
    columns = Columns(
        next(picks) if x_index is None else x_index,
        next(picks) if y_index is None else y_index,
        label_index,
        runners_up,
    )

    if len(features) < needed:
        problem = _too_few_features(table, sorted(ids), label_index)
    elif label is None and label_index is None:
        counter = _counter(table, sorted(ids)) if any(could_be_label(table, i) for i in features) else ""
        unused = [index for index in free if index not in (columns.x, columns.y)]
        if counter and not unused:
            problem = tr(
                "Column {name} looks like an ID or a row number; choose it as x or y to use it anyway.",
                name=counter,
            )
        else:
            problem = _no_label(table, unused, core)
    else:
        problem = table.columns[columns.x].problem or table.columns[columns.y].problem
    is_plain = len(core) == 3 and len(without_results(table)) == 3
    has_notes = table.notes or table.columns[columns.x].notes or table.columns[columns.y].notes
    return Guess(columns, is_plain and is_sure and not problem and not has_notes, problem)


def _strip(table: RawTable, core: Sequence[int], x: int | None, label: int | None) -> Columns | None:
    """The columns of a table that holds just one feature and a label."""
    if len(core) != 2 or (len(without_results(table)) != 2 and set(core) & set(table.numeric_columns)):
        return None
    if label is None:
        label = guess_label(table, core, [index for index in core if index != x], int(x is None)).best
        if label is None or names_a_coordinate(table.names[label]):
            return None
        if table.columns[label].levels > 2 and any(map(is_number, table.columns[label].texts())):
            return None if label_strength(table.names[label]) < 3 else _strip(table, core, x, label)
    usable = (*table.numeric_columns, *word_features(table))
    features = [index for index in core if index != label and index in usable]
    return Columns(features[0], features[0], label) if len(features) == 1 else None


def _find(table: RawTable, text: str | None) -> int | None:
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
    raise UserError(
        tr(
            "There is no column {name}; the columns are {names}.",
            name=quoted(text),
            names=quoted_list(table.names, 30),
        )
    )


def _by_preference(table: RawTable, features: list[int]) -> list[int]:
    """Continuous columns first, and otherwise in the file's order."""
    if len(features) <= 2:
        return features
    # A bad cell in the first two columns is reported. Later columns with one are just ranked last.
    unsound = {index for index in features[2:] if table.columns[index].problem}
    return sorted(features, key=lambda index: (index in unsound, _coarseness(table, index)))


def _coarseness(table: RawTable, index: int) -> int:
    """0 for a measurement, 1 for a count or a grade, 2 for yes or no, and 3 for a constant."""
    column = table.columns[index]
    if column.has_many_levels:
        return 0
    if column.levels <= 2:
        return 2 if column.levels == 2 else 3
    if column.levels > min(_FEW_COUNTS, len(table) / 2):
        return 0
    assert column.numbers is not None
    return int(column.levels <= _FEW_FRACTIONS or not (np.nan_to_num(column.numbers) % 1).any())


def _take_named(table: RawTable, axis: str, features: Sequence[int], spare: list[int]) -> int | None:
    names = {table.names[index].lower(): index for index in features}
    if axis not in names or not {"x", "y"} <= {name.lower() for name in table.names}:
        return None
    spare.remove(names[axis])
    return names[axis]


def _too_few_features(table: RawTable, ids: Sequence[int], label: int | None) -> str:
    if len(table.names) == 1:
        return tr(
            "Two columns of numbers are needed for x and y, but line {line} is the single value {value}; "
            "give each value its own cell, with no quotation marks around the whole line.",
            line=table.lines[0],
            value=quoted(table.preview(1)[0][0]),
        )
    known = {*table.numeric_columns, *word_features(table), *ids, label}
    texts = [index for index in range(len(table.names)) if index not in known]
    if text := _text_column(table, [index for index in texts if index != split_column(table)]):
        return text
    if (counter := _counter(table, ids)) and len(set(table.numeric_columns) - {label}) >= 2:
        return tr(
            "Two columns of numbers are needed for x and y, but {name} looks like an ID or a row number; "
            "choose it as x or y to use it anyway.",
            name=counter,
        )
    if empty := _empty_column(table):
        return empty
    if label is not None and label not in table.numeric_columns and (text := _text_column(table, [label])):
        return text
    return tr(
        "Two columns of numbers are needed for x and y, but the table has only {count}.",
        count=len(set(table.numeric_columns).difference(table.set_aside, [label])),
    )


def _text_column(table: RawTable, indices: Sequence[int]) -> str:
    """A message about the first of these columns that holds text, if any does."""
    for index in indices:
        for line, cell in zip(table.lines, table.columns[index].texts(), strict=True):
            if not is_missing_number(cell) and not is_number(cell):
                return tr(
                    "Two columns are needed for x and y, but {name} holds text, such as {value} on line "
                    "{line}. Text is a feature if it has 2 to {limit} values, and is not a name for each "
                    "row.",
                    limit=MAX_WORDS,
                    name=quoted(table.names[index]),
                    value=quoted(cell),
                    line=line,
                )
    return ""


def _counter(table: RawTable, ids: Sequence[int]) -> str:
    """The quoted name of the first ID that could be plotted, if there is one."""
    return next((quoted(table.names[index]) for index in ids if index in table.numeric_columns), "")


def _empty_column(table: RawTable) -> str:
    """A message about the first column with no values, if there is one."""
    names = [quoted(name) for name, column in zip(table.names, table.columns, strict=True) if column.is_empty]
    if not names:
        return ""
    if table.sheets:
        return tr(
            "Column {name} has no values; if it holds formulas, open the workbook in a spreadsheet "
            "and save it.",
            name=names[0],
        )
    return tr("Column {name} has no values; fill it in.", name=names[0])


def _no_label(table: RawTable, unused: Sequence[int], core: Sequence[int]) -> str:
    for index in core:
        is_text = index in unused and index not in table.numeric_columns and len(core) == 3
        is_meant = index == table.declared_label or is_overfull_label(table, index) or is_text
        if is_meant and table.columns[index].has_many_levels:
            return too_many_classes(table.names[index], table.columns[index].levels)
    if empty := _empty_column(table):
        return sentences(tr("No column looks like a label."), empty)
    return tr(
        "No column looks like a label, with at most {limit} classes that repeat; "
        "choose one with the Label option, or “{none}” to put all points in one class.",
        limit=MAX_CLASSES,
        none=NO_LABEL,
    )
