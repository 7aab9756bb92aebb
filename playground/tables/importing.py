"""Making a data set from the chosen columns of a table."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.control import checkpoint
from playground.core.dataset import MAX_CLASSES, MAX_POINTS, Dataset, plain_name
from playground.core.errors import UserError
from playground.core.features import fitted_on, from_features
from playground.core.messages import tr, trn
from playground.core.projection import STRIP, ColumnPair
from playground.core.text import sentences
from playground.core.words import MAX_WORDS
from playground.tables.cells import DASHES, as_name, is_missing_label, is_missing_number, plain_number
from playground.tables.limits import check_features, too_many_rows
from playground.tables.names import names_a_prediction
from playground.tables.phrases import line_list, quoted, quoted_list
from playground.tables.roles import (
    can_be_plotted,
    is_id,
    marks_test,
    split_column,
    without_results,
    word_features,
)
from playground.tables.table import Columns, RawTable

_ONLY_CLASS = "A"
_NO_CLASS = -1


@dataclass(frozen=True)
class Imported:
    dataset: Dataset
    skipped_lines: tuple[int, ...]  # of rows with no x, no y or no label
    notes: tuple[str, ...]  # messages on whatever else was left out or assumed
    lines: tuple[int, ...]  # of the points, and then of the rows that are kept for other planes
    y_first: bool  # y's column comes before x's

    def on_features(self, dataset: Dataset) -> "Imported":
        """After the model's features have been chosen, which decides anew what rows are complete."""
        if dataset is self.dataset:
            return self
        hidden = dataset.table.hidden_rows if dataset.table else np.zeros(0, np.intp)
        lines = tuple(self.lines[row] for row in (*dataset.table_rows, *hidden))
        skipped = {*self.skipped_lines, *self.lines} - set(lines[: len(dataset)])
        return replace(self, dataset=dataset, skipped_lines=tuple(sorted(skipped)), lines=lines)

    def summary(self) -> str:
        classes = sum(size > 0 for size in self.dataset.class_sizes.values())
        # Two counts in one sentence: each takes its own plural form.
        said = [
            tr(
                "{points} in {classes}.",
                points=trn("{n:,} point", "{n:,} points", len(self.dataset)),
                classes=trn("{n:,} class", "{n:,} classes", classes),
            )
        ]
        if self.skipped_lines:
            said.append(
                trn(
                    "Skipped {n:,} row with missing values (line {lines}).",
                    "Skipped {n:,} rows with missing values (lines {lines}).",
                    len(self.skipped_lines),
                    lines=line_list(self.skipped_lines),
                )
            )
        return sentences(*said, *self.notes)


def too_many_classes(name: str, count: int) -> str:
    return tr(
        "Column {name} has {count:,} different values and the limit is {limit} classes; "
        "choose another label column.",
        name=quoted(name),
        count=count,
        limit=MAX_CLASSES,
    )


def import_table(table: RawTable, columns: Columns) -> Imported:
    _check(table, columns)
    notes = [*_label_notes(table, columns), *table.notes]
    if empty := [name for name, column in zip(table.names, table.columns, strict=True) if column.is_empty]:
        notes.append(tr("There are no values under {names}.", names=quoted_list(empty)))
    features = _features(table, columns, notes)
    notes += _text_notes(table, [*features, columns.label])
    read = [_values(table, index, notes) for index in features]
    values = np.stack([own for own, _ in read]).T
    pair = ColumnPair(features.index(columns.x), features.index(columns.y)) if features[1:] else STRIP
    is_placed = np.isfinite(values[:, pair.x]) & np.isfinite(values[:, pair.y])

    labels: Ints
    if columns.label is None:
        labels, class_names = np.zeros(len(table), dtype=np.int64), [_ONLY_CLASS]
    else:
        # A row that is missing from this plane is kept where there are other planes to show it on.
        is_elsewhere = ~is_placed & np.isfinite(values).any(axis=1) & (len(features) > 2)
        cells = _label_cells(table.columns[columns.label].texts(), is_placed, is_elsewhere, notes)
        labels, class_names = _classes(table, columns.label, cells, notes)
    is_labelled = labels != _NO_CLASS
    is_shown = is_placed & is_labelled
    if not is_shown.any():
        chosen = [table.names[index] for index in (columns.x, columns.y, columns.label) if index is not None]
        raise UserError(tr("No row has a value in each of the columns {names}.", names=quoted_list(chosen)))
    if is_shown.sum() > MAX_POINTS:
        raise too_many_rows()

    names = [table.names[index] for index in features]
    if not is_labelled.all():
        values, labels = values[is_labelled], labels[is_labelled]
    words = {j: _used_words(own, values[:, j]) for j, (_, own) in enumerate(read) if own}
    dataset = from_features(values, labels, class_names, names, pair, words)
    if columns.label is not None:
        dataset = replace(dataset, label_name=table.names[columns.label])
    if (split := split_column(table)) not in (None, columns.label):
        assert split is not None
        is_test = np.array([marks_test(cell) for cell in table.columns[split].texts()])[is_shown]
        dataset = replace(dataset, is_test=is_test)
        notes.append(
            trn(
                "Column {name} marks {n:,} test point.",
                "Column {name} marks {n:,} test points.",
                int(is_test.sum()),
                name=quoted(table.names[split]),
            )
        )
    skipped, shown, hidden = (
        tuple(compress(table.lines, rows)) for rows in (~is_shown, is_shown, is_labelled & ~is_shown)
    )
    imported = Imported(dataset.renumbered(), skipped, tuple(notes), shown + hidden, columns.y < columns.x)
    if len(features) > 2 > len(features) - len(words):  # two columns of such a table seldom say much
        return imported.on_features(fitted_on(imported.dataset, range(len(features))).renumbered())
    return imported


def _label_notes(table: RawTable, columns: Columns) -> list[str]:
    if columns.label is None or not columns.runners_up:
        return []
    return [
        trn(
            "Guessed that the label is {name}; the runner-up is {others}. The Label option can change that.",
            "Guessed that the label is {name}; the runners-up are {others}. "
            "The Label option can change that.",
            len(columns.runners_up),
            name=quoted(table.names[columns.label]),
            others=quoted_list([table.names[index] for index in columns.runners_up], 5),
        )
    ]


def _text_notes(table: RawTable, used: Sequence[int | None]) -> list[str]:
    names = [
        table.names[index]
        for index in without_results(table)
        if index not in used and table.columns[index].numbers is None and not table.columns[index].is_empty
    ]
    text = tr(
        "Left out {names}. Text is a feature if it has 2 to {limit} values, and is not a name for each row."
    )
    return [text.format(names=quoted_list(names), limit=MAX_WORDS)] if names else []


def _label_cells(cells: Sequence[str], is_placed: Bools, is_elsewhere: Bools, notes: list[str]) -> list[str]:
    """The label cells, blank for rows to drop. An unplotted row may join a class, but never creates one."""
    plotted = {_identity(cell) for cell in set(compress(cells, is_placed))}
    unplotted = {cell for cell in set(compress(cells, is_elsewhere)) if _identity(cell) not in plotted}
    if names := sorted(as_name(cell) for cell in unplotted if not is_missing_label(cell)):
        notes.append(
            tr("Left out the rows labelled {names}: none has both x and y.", names=quoted_list(names))
        )
    is_kept = (is_placed | is_elsewhere).tolist()
    return [cell if kept and cell not in unplotted else "" for cell, kept in zip(cells, is_kept, strict=True)]


def _check(table: RawTable, columns: Columns) -> None:
    chosen = [index for index in (columns.x, columns.y, columns.label) if index is not None]
    if not all(0 <= index < len(table.names) for index in chosen):
        raise UserError(
            tr("Choose x, y and the label from the columns {names}.", names=quoted_list(table.names))
        )
    others = (i for i in (*table.numeric_columns, *word_features(table)) if i not in chosen)
    is_strip = columns.x == columns.y != columns.label and all(is_id(table, i) for i in others)
    if len(set(chosen)) + is_strip < len(chosen):
        raise UserError(tr("Choose different columns for x, y and the label."))
    for index in (columns.x, columns.y):
        if not can_be_plotted(table, index):
            raise UserError(
                tr(
                    "Column {name} holds neither numbers nor up to {limit} words; choose another to plot.",
                    limit=MAX_WORDS,
                    name=quoted(table.names[index]),
                )
            )
        if table.columns[index].problem:
            raise UserError(table.columns[index].problem)


def _values(table: RawTable, index: int, notes: list[str]) -> tuple[Floats, list[str]]:
    """A column's numbers, or else the codes of its words, and those words as they first appear."""
    column = table.columns[index]
    if column.numbers is not None:
        return column.numbers, []
    counts = Counter(cell for cell in column.texts() if not is_missing_label(cell))
    # Capitals are no slip where they are part of a notation, as in the genotypes AA, Aa and aa.
    is_prose = any(len(cell) > 2 for cell in counts) and not any(re.search("[a-z][A-Z]", c) for c in counts)
    spellings: dict[str, list[str]] = {}
    for cell in counts:
        spellings.setdefault(plain_name(as_name(cell)).rstrip(".") if is_prose else as_name(cell), []).append(
            cell
        )
    groups = [sorted(group, key=lambda cell: -counts[cell]) for group in spellings.values()]
    if all(as_name(group[0])[0].isdigit() for group in groups):
        groups.sort(key=lambda group: _reading_order(as_name(group[0])))
    notes += [
        tr("Took {words} for the same word.", words=quoted_list(group)) for group in groups if len(group) > 1
    ]
    folded = Counter(group[0].casefold() for group in groups)
    if alike := [group[0] for group in groups if folded[group[0].casefold()] > 1]:
        text = tr("In {name}, {words} differ only in capitals and were kept apart.")
        notes.append(text.format(name=quoted(table.names[index]), words=quoted_list(alike)))
    codes = {cell: code for code, group in enumerate(groups) for cell in group}
    return np.array([codes.get(cell, np.nan) for cell in column.texts()], float), [
        as_name(g[0]) for g in groups
    ]


def _used_words(words: Sequence[str], codes: Floats) -> tuple[str, ...]:
    """The words that the kept rows have. `codes` are changed to count among those."""
    used, codes[codes >= 0] = np.unique(codes[codes >= 0], return_inverse=True)
    return tuple(words[int(code)] for code in used) or (words[0],)


def _features(table: RawTable, columns: Columns, notes: list[str]) -> list[int]:
    """The feature columns: x, y, and every other valid column of measurements or words."""
    features = []
    for index in sorted({*table.numeric_columns, *word_features(table), columns.x, columns.y}):
        checkpoint()
        name, column = table.names[index], table.columns[index]
        if index not in (columns.x, columns.y):
            if index == columns.label or (names_a_prediction(name) and not column.has_many_levels):
                continue
            if index in table.set_aside:
                notes.append(tr("Left out {name}, which the file marks as not a feature.", name=quoted(name)))
                continue
            if is_id(table, index):
                notes.append(
                    tr("Left out {name}, which looks like an ID or a row number.", name=quoted(name))
                )
                continue
            if column.problem:
                notes.append(tr("Left out {name}. {reason}", name=quoted(name), reason=column.problem))
                continue
        features.append(index)
        notes += column.notes
    check_features(len(features))
    return features


def _classes(table: RawTable, index: int, cells: Sequence[str], notes: list[str]) -> tuple[Ints, list[str]]:
    """Each row's class, or `_NO_CLASS`, and the sorted names."""
    counts = Counter(cells)
    missing = _missing_labels(list(counts))
    if marks := sorted(missing - {""}):
        notes.append(
            tr(
                "Took {marks} in {name} to mean a missing label.",
                marks=quoted_list(marks),
                name=quoted(table.names[index]),
            )
        )

    # 1, +1 and 1.0 are one class, named by its commonest spelling.
    spellings: dict[float | str, list[str]] = {}
    for cell, _ in counts.most_common():
        if cell not in missing:
            spellings.setdefault(_identity(cell), []).append(cell)
    if len(spellings) > MAX_CLASSES:
        raise UserError(too_many_classes(table.names[index], len(spellings)))
    groups = list(spellings.values())
    notes += [
        tr("Took {names} for the same class.", names=quoted_list(group)) for group in groups if len(group) > 1
    ]
    if all(plain_number(as_name(group[0])) is not None for group in groups):
        groups.sort(key=lambda group: (plain_number(as_name(group[0])), group))
    else:
        groups.sort(key=lambda group: (_reading_order(as_name(group[0])), group))

    names = [as_name(group[0]) for group in groups]
    folded = Counter(name.casefold() for name in names)
    if alike := [name for name in names if folded[name.casefold()] > 1]:
        notes.append(
            tr("The classes {names} differ only in capitals and were kept apart.", names=quoted_list(alike))
        )
    notes += _lone_points(table, cells, [group[0] for group in groups if counts[group[0]] == len(group) == 1])
    class_ids = {cell: class_id for class_id, group in enumerate(groups) for cell in group}
    return np.array([class_ids.get(cell, _NO_CLASS) for cell in cells]), names


def _reading_order(name: str) -> str:
    """A natural sort key, which puts “group 2” before “group 10”."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), name.casefold())


def _lone_points(table: RawTable, cells: Sequence[str], lone: Sequence[str]) -> list[str]:
    """Notes on classes with a single point, which among large classes are often typos or headers."""
    if len(cells) < 5 * len(lone):
        return []
    notes = []
    for cell in lone:
        row = cells.index(cell)
        if row == 0 and not table.has_header and table.declared_label is None:
            note = tr(
                "Only line {line} is in the class {name}; turn the Header option on if it names the columns."
            )
        else:
            note = tr("Only line {line} is in the class {name}.")
        notes.append(note.format(line=table.lines[row], name=quoted(as_name(cell))))
    return notes


def _identity(cell: str) -> float | str:
    number = plain_number(cell)
    if number is None or abs(number) >= 2**53:  # beyond that, different whole numbers share a float
        return as_name(cell)
    return number


def _missing_labels(cells: Sequence[str]) -> set[str]:
    """The cells that mean no label. A dash is a class if “+” is one too, or if there are only two values."""
    missing = {cell for cell in cells if is_missing_label(cell)}
    rest = set(cells) - missing
    if "+" not in rest and len(rest) > 2:
        missing |= rest & DASHES
    if all(plain_number(cell) is not None for cell in rest if not is_missing_number(cell)):
        missing |= {cell for cell in rest if cell.lower().lstrip("+-") in ("inf", "infinity", ".")}
    return missing
