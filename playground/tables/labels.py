"""Ranking the columns that could be the label."""

from collections.abc import Sequence
from typing import NamedTuple

from playground.core.dataset import MAX_CLASSES
from playground.tables.names import (
    are_sexes,
    label_strength,
    names_a_coordinate,
    names_a_trait,
    names_an_outcome,
)
from playground.tables.roles import could_be_label, word_features
from playground.tables.table import RawTable

_FEW_CLASSES = 5
_DIGITS = 10  # a leading numeric column with more distinct values is probably a count


class LabelGuess(NamedTuple):
    best: int | None
    is_sure: bool
    runners_up: tuple[int, ...] = ()


class _Evidence(NamedTuple):
    """Reasons to take a column for the label, strongest first, so that tuples compare by them."""

    varies: bool
    name: int
    is_at_an_end: bool
    is_categorical: bool


def guess_label(table: RawTable, core: Sequence[int], free: Sequence[int], needed: int) -> LabelGuess:
    """Guess the label column.

    `core` columns hold data, `free` ones have no role yet, and `needed` of them must remain for the axes.
    """
    numeric = set(table.numeric_columns).intersection(free)
    if (declared := table.declared_label) is not None and declared in free:
        return LabelGuess(declared if table.columns[declared].levels <= MAX_CLASSES else None, True)
    if any(is_overfull_label(table, index) for index in free):
        return LabelGuess(None, False)  # any other column would be the wrong answer
    features = numeric.union(word_features(table)).intersection(free)

    def can_be_spared(index: int) -> bool:
        """Numbers go to the axes first, unless there are too few anyway or the name says label."""
        is_forced = len(numeric) < needed or label_strength(table.names[index]) >= 2
        return index not in numeric or len(features if is_forced else numeric) > needed

    candidates = [index for index in free if could_be_label(table, index) and can_be_spared(index)]
    if not candidates:
        return LabelGuess(None, False)
    if len(numeric) < needed:  # among words, a column of remarks does not count as the last
        core = [index for index in core if index in features] or core
    evidence = {index: _evidence(table, core, index) for index in candidates}
    levels = {index: table.columns[index].levels for index in candidates}

    def rank(index: int) -> tuple[object, ...]:
        return evidence[index], -max(levels[index], _FEW_CLASSES), index == core[-1], -index

    best, *others = sorted(candidates, key=rank, reverse=True)
    rivals = [index for index in others if evidence[index][:3] == evidence[best][:3] and index in numeric]
    is_usual = best == core[-1] and all(levels[index] >= levels[best] for index in rivals)

    def is_plausible(index: int) -> bool:
        if index not in numeric or evidence[index].name > 0:
            return True
        is_few = levels[index] <= max(_FEW_CLASSES, levels[best])
        return (is_few or index == core[-1]) and not names_a_coordinate(table.names[index])

    runners_up = tuple(index for index in others if levels[index] > 1 and is_plausible(index))
    return LabelGuess(best, is_usual or not rivals, runners_up)


def is_overfull_label(table: RawTable, index: int) -> bool:
    """Whether the one column that is plainly named as the label has too many values."""
    if label_strength(table.names[index]) < 3 or not table.columns[index].has_many_levels:
        return False
    return sum(label_strength(name) == 3 for name in table.names) == 1


def _evidence(table: RawTable, core: Sequence[int], index: int) -> _Evidence:
    column = table.columns[index]
    is_text, is_last = column.numbers is None, index == core[-1]
    # A numeric last column is probably a code, such as a shop's, if the first is text with fewer values.
    first = table.columns[core[0]]
    leads = first.numbers is None and not are_sexes(first.texts())
    few = min(first.levels, _FEW_CLASSES) if leads else _FEW_CLASSES
    return _Evidence(
        column.levels > 1 or len(core) == 3,
        _name_evidence(table, index),
        is_last or (index == core[0] and (is_text or column.levels <= _DIGITS)),
        is_text or (is_last and column.levels <= few and not _ends_a_run_of_scores(table, index)),
    )


def _name_evidence(table: RawTable, index: int) -> int:
    name = table.names[index]
    is_response = name.lower() == "y" and "x" not in map(str.lower, table.names)  # as in x1, x2, y
    if table.columns[index].levels == 2 and (is_response or names_an_outcome(name)):
        return max(2, label_strength(name))
    return label_strength(name) or is_response or -names_a_trait(name)


def _ends_a_run_of_scores(table: RawTable, index: int) -> bool:
    """Whether the column has the same values as the one before, like survey answers from 1 to 5."""
    column, before = table.columns[index], table.columns[index - 1]
    return column.levels == before.levels > 2 and set(column.texts()) == set(before.texts())
