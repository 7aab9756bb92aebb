"""What a typical row of data looks like, so that the other kinds of row can be told from it."""

import re
from collections import Counter
from collections.abc import Sequence

from algorithms.control import checkpoint
from playground.tables.cells import is_missing_number, is_plain_number
from playground.tables.delimited import SPACES
from playground.tables.names import label_strength, names_an_id
from playground.tables.numbers import is_number
from playground.tables.table import Row

_SAMPLE_ROWS = 200
COMMENT_MARKS = ("#", "//", "%")
_YEAR = re.compile(r"(19|20)\d\d")


def filled_width(cells: Sequence[str]) -> int:
    """The number of cells up to the last that is not empty."""
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1]), 0)


class Shape:
    def __init__(self, rows: Sequence[Row], delimiter: str) -> None:
        self.delimiter = delimiter
        sample = [row.cells for row in rows[:: len(rows) // _SAMPLE_ROWS + 1]]
        numbers = [_count_numbers(cells) for cells in sample]
        needed = min(2, max(numbers))
        sample = [cells for cells, found in zip(sample, numbers, strict=True) if found >= needed]
        self.span = _commonest([len(cells) for cells in sample])  # including trailing empty cells
        self.width = _commonest([filled_width(cells) for cells in sample])
        sample = [cells for cells in sample if len(cells) >= self.width]

        self.values = [Counter(cells[index] for cells in sample) for index in range(self.width)]
        self.numeric: set[int] = set()
        self.textual: set[int] = set()
        for index, values in enumerate(self.values):
            checkpoint()
            present = [cell for cell in values.elements() if not is_missing_number(cell)]
            if present:
                is_numeric = 2 * sum(map(is_number, present)) >= len(present)
                (self.numeric if is_numeric else self.textual).add(index)
        self.filled = sum(any(values) for values in self.values)  # the columns in use
        self._first_used = next((index for index, values in enumerate(self.values) if any(values)), 0)
        self._guards_numbers = any(
            sum(cell.startswith("'") for cell in self.values[index].elements()) > 1 for index in self.numeric
        )
        self._probes = sorted(self.numeric)[:2]

    def is_plainly_data(self, cells: Sequence[str]) -> bool:
        """A fast test that accepts most data rows without `is_data`."""
        return (
            len(cells) >= self.width
            and not cells[0].startswith(COMMENT_MARKS)
            and all(is_plain_number(cells[index]) for index in self._probes)
            and bool(self._probes)
        )

    def is_data(self, cells: Sequence[str]) -> bool:
        """Whether the numeric columns hold numbers. A stray word among them is a typo, not a heading."""
        numbers, words = self._tally(cells)
        if not numbers:
            return False
        if len(cells) < self.width:
            return not words and (len(numbers) > 1 or self.has_known_text(cells) or is_number(cells[0]))
        if not words:
            return len(numbers) > 1 or len(self.numeric) == 1 or not self._has_new_text_only(cells)
        if any(label_strength(word) or names_an_id(word) for word in words):
            return False
        return self.has_known_text(cells) or not all(number.isdigit() for number in numbers)

    def is_gap(self, cells: Sequence[str]) -> bool:
        """Whether this is a row of data with all its numbers missing."""
        numbers, words = self._tally(cells)
        if numbers or words or not self.numeric or len(cells) < self.width:
            return False
        marks = [cells[index] for index in self.numeric]
        # A title would start in the first column.
        is_indented = not cells[self._first_used] and any(cells[index] for index in self.textual)
        return self.has_known_text(cells) or is_indented or all(mark.strip("-–—") for mark in marks)

    def belongs(self, cells: Sequence[str]) -> bool:
        """Whether the row is part of the data, even with bad or missing values."""
        is_labelled = len(cells) >= self.width and self.has_known_text(cells)
        return not self.is_comment(cells) and (is_labelled or self.is_data(cells) or self.is_gap(cells))

    def is_comment(self, cells: Sequence[str]) -> bool:
        first = cells[0]
        if not first.startswith(COMMENT_MARKS) or is_missing_number(first):
            return False
        if first in ("#", "%"):  # by itself it may name a column
            return self.delimiter == SPACES
        if first.startswith(("% ", "# ")) and len(cells) >= self.width > 1 and self.is_heading(cells):
            return first.startswith("#")  # “% fat” is a name
        return first[1] in " /" or 0 in self.numeric or not self.is_data(cells)

    def is_heading(self, cells: Sequence[str]) -> bool:
        numbers, words = self._tally(cells)
        return bool(words) and not numbers and not self.has_known_text(cells)

    def has_numbers_for_names(self, cells: Sequence[str]) -> bool:
        """Whether a first row such as “0,1,2” (from pandas) or “species,2019,2020” names the columns."""
        named = [cells[index] for index in self.textual if index < len(cells)]
        if any(label_strength(cell) == 3 for cell in named) and not self.has_known_text(cells):
            return True
        years = [i for i, cell in enumerate(cells) if i in self.numeric and _YEAR.fullmatch(cell)]
        if len(years) >= 2 and not self.has_known_text(cells):
            return all(_is_alone_as_a_year(self.values[index]) for index in years)
        filled = [cell for cell in cells if cell]
        counts_up = any(filled == [str(first + step) for step in range(len(filled))] for first in (0, 1))
        if not counts_up or len(filled) < 2:
            return False
        if len(cells) > len(filled) and not cells[0] and 0 in self.numeric:
            return True
        # Data can be 0, 1, 2 by chance, but then those columns hold other integers too.
        others = [values - Counter([cell]) for values, cell in zip(self.values, cells, strict=False)]
        return any(
            values.total() >= 3 and not any(cell.lstrip("+-").isdigit() for cell in values)
            for values in others
        )

    def starts_with_row_names(self, body: Sequence[Row]) -> bool:
        firsts = [row.cells[0] for row in body if len(row.cells) >= self.width]
        if len(set(firsts)) < len(firsts):
            return False
        if 0 in self.textual:
            return True
        if not all(cell.isdecimal() and len(cell) < 10 for cell in firsts):
            return False
        return max(map(int, firsts), default=0) <= 10 * len(firsts) and firsts[:1] != ["0"]

    def _tally(self, cells: Sequence[str]) -> tuple[list[str], list[str]]:
        """The numbers and the words that a row has in the numeric columns."""
        numbers, words = list[str](), list[str]()
        for index, cell in enumerate(cells):
            if index in self.numeric and not is_missing_number(cell):
                is_guarded = cell.startswith("'") and not self._guards_numbers  # a name such as '2020
                (numbers if is_number(cell) and not is_guarded else words).append(cell)
        return numbers, words

    def has_known_text(self, cells: Sequence[str]) -> bool:
        """Whether the row has a label that other data rows have. The row may itself be in the sample."""
        own = _count_numbers(cells) >= 2
        return any(cell and self.values[i][cell] > own for i, cell in enumerate(cells) if i in self.textual)

    def is_like_others(self, cells: Sequence[str]) -> bool:
        """Whether most of a row's words recur in their columns, as those of a header do not."""
        recurring = sum(bool(cell) and own[cell] > 1 for cell, own in zip(cells, self.values, strict=False))
        return 2 * recurring > self.filled

    def _has_new_text_only(self, cells: Sequence[str]) -> bool:
        """Whether the row is like “Samples:,150,”: unknown text first, and an empty last cell."""
        return 0 in self.textual and bool(cells[0]) and not self.has_known_text(cells) and not cells[-1]


def _count_numbers(cells: Sequence[str]) -> int:
    return sum(map(is_number, cells[:60]))


def _is_alone_as_a_year(values: Counter[str]) -> bool:
    return values.total() >= 4 and sum(bool(_YEAR.fullmatch(cell)) for cell in values.elements()) == 1


def _commonest(widths: Sequence[int]) -> int:
    counts = Counter(widths)
    return max(reversed(counts), key=counts.__getitem__)
