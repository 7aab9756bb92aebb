"""Guessing a column's role from its values and name: an ID, a label, or a train/test marker."""

from collections import Counter
from dataclasses import replace

import numpy as np

from playground.core.dataset import MAX_CLASSES
from playground.core.words import MAX_WORDS
from playground.tables.names import (
    label_strength,
    may_name_a_counter,
    names_a_coordinate,
    names_a_prediction,
    names_a_split,
    names_an_id,
)
from playground.tables.table import Column, RawTable

_TRAIN, _TEST = {"train", "training"}, {"test", "testing"}
_FEW_ROWS = 8  # with fewer, a measurement may look like a counter, and classes may be single points
_FEW_NAMES = 4  # with fewer rows, words that never repeat need not be the rows' names


def is_id(table: RawTable, index: int) -> bool:
    """Whether a column is an identifier, such as a row number."""
    name, column = table.names[index], table.columns[index]
    if names_a_coordinate(name):
        return False
    if column.numbers is None:
        return names_an_id(name) and not label_strength(name) and 2 * column.levels > len(table)
    if column.numbers[0] % 1 > 0:  # spares a pass over most columns of measurements
        return False
    numbers = column.numbers[np.isfinite(column.numbers)]
    if len(numbers) == 0 or (np.trunc(numbers) != numbers).any():
        return False
    if names_an_id(name) or (index == table.row_names and 2 * column.levels >= len(numbers)):
        return not label_strength(name)
    if label_strength(name):
        return False
    is_first_unnamed = index == 0 and not table.has_header
    if is_first_unnamed and len(numbers) >= _FEW_ROWS and column.levels >= 0.9 * len(numbers):
        is_serial = numbers.min() >= 1000 and (np.diff(numbers) > 0).all()
        if len(table.names) > 3 and (is_serial or np.median(numbers) >= 100_000):
            return True
    if column.levels < len(numbers) or len(numbers) < 2:
        return False
    if may_name_a_counter(name):
        return True
    spread = numbers.max() - numbers.min() + 1
    has_spare_column = len(table.names) > 5 or len(without_results(table)) > 3
    if table.has_header and not has_spare_column:
        return False  # in “hours, score, passed”, the hours may well count up
    has_spare_column = has_spare_column and index == 0
    if len(numbers) < _FEW_ROWS:
        return has_spare_column and numbers[0] in (0, 1) and bool((np.diff(numbers) == 1).all())
    # Row numbers may have been shuffled, or have gaps where rows were deleted.
    has_few_gaps = has_spare_column and spread <= 2 * len(numbers) and (np.diff(numbers) > 0).all()
    return bool(spread == len(numbers) or has_few_gaps)


def can_be_plotted(table: RawTable, index: int) -> bool:
    """Whether a column holds numbers, or few enough words."""
    column = table.columns[index]
    return column.numbers is not None or 0 < column.levels <= MAX_WORDS


def word_features(table: RawTable) -> list[int]:
    """The columns of words that say something about a class: they vary, and some word repeats."""
    return [
        index
        for index in without_results(table)
        if table.columns[index].numbers is None
        and can_be_plotted(table, index)
        and 1 < table.columns[index].levels < max(len(table), _FEW_NAMES)
        and not (is_id(table, index) or index in table.set_aside or names_a_prediction(table.names[index]))
    ]


def with_graded_words(table: RawTable) -> RawTable:
    """In a table of words, a column such as “2, 4, more” is words too. A typo would not recur."""
    sound = [index for index in table.numeric_columns if not table.columns[index].problem]
    if len(sound) == len(table.numeric_columns) or len(sound) > 1 or len(word_features(table)) < 2:
        return table
    columns = (
        Column(column.texts())
        if column.problem and column.levels <= MAX_WORDS and min(Counter(column.texts()).values()) > 1
        else column
        for column in table.columns
    )
    return replace(table, columns=tuple(columns))


def could_be_label(table: RawTable, index: int) -> bool:
    """Whether a column has a few repeating values, unlike a continuous measurement."""
    column, is_named = table.columns[index], label_strength(table.names[index]) >= 2
    if column.has_many_levels or column.is_empty or is_id(table, index):
        return False
    if column.numbers is None:
        return is_named or column.levels < len(table) or len(table) < _FEW_ROWS or len(table.names) == 3
    numbers = column.numbers[np.isfinite(column.numbers)]
    if (numbers % 1).any():
        return column.levels <= (max(2, len(table) / 2) if is_named else min(3, len(table) / 5))
    if len(table) < _FEW_ROWS and (np.abs(numbers) <= column.levels).all():
        return True  # classes 0, 1, 2 with a point each
    return is_named or column.levels <= max(2, len(table) / 2) or column.levels == 3 < len(table)


def without_results(table: RawTable) -> list[int]:
    """The columns other than the predictions and the train-or-test marks that follow exported points."""
    indices = list(range(len(table.names)))
    if len(indices) > 3 and (split := split_column(table)) is not None:
        indices.remove(split)
    if len(indices) > 3 and names_a_prediction(table.names[indices[-1]]):
        label, last = (table.columns[index] for index in indices[-2:])
        has_classes = (
            label.numbers is None or not (np.nan_to_num(label.numbers) % 1).any() or len(indices) == 4
        )
        if has_classes and max(label.levels, last.levels) <= MAX_CLASSES:
            indices.pop()
    return indices


def split_column(table: RawTable) -> int | None:
    """The column that marks each row as train or test, if there is one."""
    for index in reversed(range(len(table.names))):
        if table.columns[index].numbers is None and names_a_split(table.names[index]):
            values = {cell.lower() for cell in set(table.columns[index].texts())} - {""}
            if values and values <= _TRAIN | _TEST:
                return index
    return None


def marks_test(cell: str) -> bool:
    return cell.lower() in _TEST
