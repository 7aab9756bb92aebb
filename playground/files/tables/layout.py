"""Finding the table among a file's rows: titles above, then names and units, the data, totals below."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from algorithms.control import checkpoint
from playground.core.errors import UserError
from playground.core.text import counted
from playground.files.tables.cells import STATISTIC, TOTAL, is_missing_number, plain_number, unguarded
from playground.files.tables.delimited import SPACES, looks_like_data
from playground.files.tables.limits import SPARE
from playground.files.tables.names import is_unit
from playground.files.tables.numbers import is_number, read_columns
from playground.files.tables.phrases import on_lines, quoted
from playground.files.tables.shape import Shape, filled_width
from playground.files.tables.table import ReadOptions, Row, Table, unique_names


def build_table(rows: list[Row], options: ReadOptions, delimiter: str) -> Table:
    """`rows` has no blank ones. `delimiter` is empty for a worksheet."""
    if not rows:
        raise UserError("There is no data to import.")
    layout = _Layout(rows, delimiter)
    header, body = layout.header_and_body(options.header)
    names = layout.names(header, body)
    body = layout.data_rows(body, header, len(names))
    if not body:
        raise UserError("The table has no rows of data.")

    everything = zip_longest(names, zip_longest(*(row.cells for row in body), fillvalue=""))
    found = [(name or "", cells or ("",) * len(body)) for name, cells in everything]
    found = [(name, cells) for name, cells in found if name or any(cells)]
    unique = unique_names(unguarded(name) for name, _ in found)
    lines = [row.line for row in body]
    columns = [cells for _, cells in found]
    for name, cells in zip(unique, columns, strict=True):
        if not any(cells):
            layout.notes.append(f"Column {quoted(name)} is empty.")
    return Table(
        unique,
        read_columns(unique, columns, lines, options.decimal, points_may_group=delimiter == ";"),
        lines,
        has_header=bool(names),
        notes=layout.all_notes(),
        row_names=0 if names and not found[0][0] else None,
    )


class _Layout:
    def __init__(self, rows: list[Row], delimiter: str) -> None:
        self.rows, self.delimiter = rows, delimiter
        self.shape = Shape(rows)
        self.ignored: list[Row] = []
        self.notes: list[str] = []

    def all_notes(self) -> tuple[str, ...]:
        if not self.ignored:
            return tuple(self.notes)
        rows = sorted(self.ignored)
        example = quoted(" ".join(rows[0].cells))
        lines = on_lines([row.line for row in rows])
        return (f"Left out {lines} as not data ({example}{', …' * (len(rows) > 1)}).", *self.notes)

    # The top of the table

    def header_and_body(self, wanted: bool | None) -> tuple[Row | None, list[Row]]:
        rows, shape = self.rows, self.shape
        start = self._first_data_row()
        above = [row for row in rows[:start] if not shape.is_data(row.cells) and not shape.is_gap(row.cells)]
        header = self._best_header(above)
        if wanted is False:
            header = header if header and self._misfit(header) == 0 and not self._is_comment(header) else None
            start, header = (rows.index(header) if header else start), None
        elif header is None and start < len(rows):
            if wanted or shape.has_numbers_for_names(rows[start].cells):
                header, start = rows[start], start + 1
        if header and wanted is None and any(map(is_number, header.cells)):
            self.notes.append(f"Took line {header.line} for column names; the Header option can change that.")

        body = []
        for row in rows[:start]:
            is_below = header is None or row.line > header.line
            if is_below and (shape.is_data(row.cells) or shape.is_gap(row.cells)):
                body.append(row)
            elif row is not header:
                self.ignored.append(row)
        return header, body + rows[start:]

    def _first_data_row(self) -> int:
        """A line such as “Range,1,5” looks like data, but not if the column names come after it."""
        top, shape = self.rows[:SPARE], self.shape
        is_data = [shape.is_data(row.cells) and not self._is_comment(row) for row in top]
        if not any(is_data):
            return 1 if len(top) > 1 or not any(map(is_number, top[0].cells)) else 0
        first = is_data.index(True)
        if any(self._misfit(row) == 0 and shape.is_heading(row.cells) for row in top[:first]):
            return first
        for index in range(first + 1, min(first + 4, len(top) - 1)):
            if self._misfit(top[index]) == 0 and shape.is_heading(top[index].cells) and is_data[index + 1]:
                return index + 1
        return first

    def _best_header(self, above: Sequence[Row]) -> Row | None:
        """The row that names most columns. Of equals the lowest wins, unless it holds units."""

        def rank(row: Row) -> tuple[bool, int, bool, int, int]:
            cells = [cell for cell in self._uncommented(row) if cell]
            is_units = 2 * sum(map(is_unit, cells)) > len(cells)
            holds_units = is_units and any(o.line < row.line and self._misfit(o) <= 1 for o in above)
            return not holds_units, -self._misfit(row), not self._is_comment(row), len(set(cells)), row.line

        candidates = [
            row
            for row in above
            if sum(map(bool, row.cells)) >= min(2, self.shape.filled)
            and (self._misfit(row) == 0 or not self._is_comment(row))
        ]
        return max(candidates, key=rank, default=None)

    def _misfit(self, row: Row) -> int:
        return abs(sum(map(bool, self._uncommented(row))) - self.shape.filled)

    def _is_comment(self, row: Row) -> bool:
        first = row.cells[0]
        if not first.startswith(("#", "//", "%")) or is_missing_number(first):
            return False
        if first in ("#", "%"):  # by itself it may name a column
            return self.delimiter == SPACES
        return first[1] in " /" or 0 in self.shape.numeric or not self.shape.is_data(row.cells)

    def _uncommented(self, row: Row) -> list[str]:
        """NumPy and gnuplot write the column names as a comment."""
        if not row.cells[0].startswith("#") or not self._is_comment(row):
            return row.cells
        first = row.cells[0].lstrip("# ")
        return [first, *row.cells[1:]] if first else row.cells[1:]

    def names(self, header: Row | None, body: Sequence[Row]) -> list[str]:
        if header is None:
            return []
        names, width = self._uncommented(header), self.shape.width
        if len(names) == width - 1 and self.shape.starts_with_row_names(body):
            return ["", *names]  # R leaves them unnamed
        if self.delimiter == SPACES and len(names) != width:
            if len(names) < width and len(names) - 1 not in self.shape.numeric:
                return names  # the last column is text with spaces in it
            self.notes.append(
                f"Line {header.line} has {counted(len(names), 'word')} for {width} columns, so they are "
                "numbered instead; put quotation marks around names that contain spaces."
            )
            return []
        if len(names) < width and self.delimiter:
            fix = "put quotation marks around numbers with a decimal comma, or " * (self.delimiter == ",")
            raise UserError(
                f"Line {header.line} names {len(names)} columns but the rows below have {width} values; "
                f"{fix}name every column, or turn the Header option off if that line is a title."
            )
        return names

    # The rest of it

    def data_rows(self, body: list[Row], header: Row | None, named: int) -> list[Row]:
        shape = self.shape
        width = named if named and self.delimiter == SPACES else max(named, shape.span)
        totals = self._totals(body)
        end = len(body)
        while end > 1 and (body[end - 1].line in totals or self._is_footnote(body[end - 1])):
            end -= 1
        self.ignored += body[end:]

        kept, short = [], []
        for seen, row in enumerate(body[:end]):
            if seen % 1024 == 0:
                checkpoint()
            if totals.get(row.line) or (not shape.is_plainly_data(row.cells) and self._is_aside(row, header)):
                self.ignored.append(row)
                continue
            if len(row.cells) != width and self.delimiter:
                row = self._fitted(row, width)
                if len(row.cells) < shape.width:
                    short.append(row.line)
            kept.append(row)
        if short:
            self.notes.append(f"Took the last values to be missing where a row is short ({on_lines(short)}).")
        return kept

    def _totals(self, body: Sequence[Row]) -> dict[int, bool]:
        """The lines that sum up others: True for a total, False for a mean or the like, which only ends a table."""
        found = {}
        for index in {0, self.shape.width - 1, *self.shape.textual}:
            checkpoint()
            cells = [row.cells[index] if index < len(row.cells) else "" for row in body]
            marks = {
                cell: bool(TOTAL.fullmatch(cell))
                for cell, times in Counter(cells).items()
                if (TOTAL.fullmatch(cell) or STATISTIC.fullmatch(cell))
                and not cell.startswith("'")
                and (times == 1 or "subtotal" in cell.lower() or index in self.shape.numeric)
            }
            found |= {row.line: marks[cell] for row, cell in zip(body, cells, strict=True) if cell in marks}
        return found

    def _is_footnote(self, row: Row) -> bool:
        shape = self.shape
        if not shape.numeric or shape.is_gap(row.cells) or self._is_unsplit(row):
            return False
        return not shape.is_data(row.cells) and not looks_like_data(" ".join(row.cells))

    def _is_aside(self, row: Row, header: Row | None) -> bool:
        """A comment, a section's title, or the names again where files were joined."""
        if self._is_comment(row) or (header is not None and row.cells == header.cells):
            return True
        if self._is_unsplit(row):
            raise UserError(
                f"Line {row.line} ({quoted(row.cells[0])}) is not split into columns the way the others are; "
                "use the same separator on every line."
            )
        is_rule = not any(character.isalnum() for cell in row.cells for character in cell)
        is_lone = sum(map(bool, row.cells)) == 1 and not any(map(is_number, row.cells))
        return (is_lone or is_rule) and bool(self.shape.numeric) and not self.shape.is_gap(row.cells)

    def _is_unsplit(self, row: Row) -> bool:
        first = row.cells[0]
        return (
            self.shape.width > 1
            and filled_width(row.cells) == 1
            and not is_number(first)
            and not self._is_comment(row)
            and looks_like_data(first)
        )

    def _fitted(self, row: Row, width: int) -> Row:
        cells = row.cells
        remark = next((i for i, cell in enumerate(cells) if i >= width and cell.startswith("#")), None)
        cells = cells[:remark]
        if self.delimiter != SPACES:
            if filled_width(cells) <= width:
                return Row(row.line, cells[:width])
            fix = "put quotation marks around a value that contains the separator"
        else:
            if len(cells) > width and plain_number(cells[width - 1]) is None and self._ends_in_text(width):
                cells = [*cells[: width - 1], " ".join(cells[width - 1 :])]
            if len(cells) == width:
                return Row(row.line, cells)
            fix = "write NA for a missing value, and put quotation marks around text that contains spaces"
        raise UserError(
            f"Line {row.line} has {counted(len(cells), 'value')} where {width} are expected; {fix}."
        )

    def _ends_in_text(self, width: int) -> bool:
        return width - 1 in self.shape.textual
