"""Excel workbooks. A formula counts as the value that was saved with it."""

import re
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from algorithms.control import checkpoint
from playground.core.errors import UserError
from playground.core.messages import tr
from playground.tables.cells import visible
from playground.tables.layout import build_table
from playground.tables.limits import MAX_UNPACKED_BYTES, SPARE, check_size, filled_rows
from playground.tables.numbers import Stored
from playground.tables.phrases import quoted, quoted_list
from playground.tables.table import OptionNeeded, RawTable, ReadOptions, Row

_MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})""")
_VALUE_END = re.compile(rb"</[vt]>(?<!></[vt]>)")


def _open(contents: bytes, name: str, options: ReadOptions) -> tuple[dict[str, Any], list[str]]:
    """The sheets by title, and the titles of those that are not hidden."""
    # openpyxl warns of styles and extensions that it drops; they do not bear on the values.
    warnings.filterwarnings("ignore", category=UserWarning, module=r"openpyxl\.")
    sheets = _sheets(contents, name)
    names = tuple(sheets)
    if options.sheet is not None and options.sheet not in sheets:
        raise UserError(
            tr(
                "There is no sheet named {name}; there are {names}.",
                name=quoted(options.sheet),
                names=quoted_list(names),
            )
        )
    return sheets, [title for title in names if sheets[title].sheet_state == "visible"]


def workbook_rows(contents: bytes, name: str, options: ReadOptions) -> list[Row]:
    """Those of the chosen sheet, or of the first that has any."""
    sheets, shown = _open(contents, name, options)
    titles = shown if options.sheet is None else [options.sheet]
    return next(filter(None, (_sheet_rows(sheets[title], name) for title in titles)), [])


def read_workbook(contents: bytes, name: str, options: ReadOptions) -> RawTable:
    sheets, shown = _open(contents, name, options)
    names = tuple(sheets)
    tables, refusals = list[RawTable](), list[UserError]()
    for title in shown if options.sheet is None else [options.sheet]:
        rows = None
        try:
            rows = _sheet_rows(sheets[title], name)
            tables.append(replace(build_table(rows, options, ""), sheets=names, sheet=title))
        except UserError as error:
            refusals.insert(0 if rows else len(refusals), _on_sheet(error, title, names))
            if rows is None:  # too large or damaged, so it is not skipped as a cover sheet
                raise refusals[-1] from None
        if tables and all(_promise(tables[-1])):
            break
    if not tables:
        raise refusals[0] if refusals else UserError(tr("The workbook has no sheet of data."))
    best = max(tables, key=_promise)
    if options.sheet is None and len(shown) > 1:
        note = tr("Read the sheet {name}; the Sheet option picks another.", name=quoted(best.sheet or ""))
        return replace(best, notes=(note, *best.notes))
    return best


def _on_sheet(error: UserError, title: str, names: Sequence[str]) -> UserError:
    if len(names) == 1:
        return error
    return OptionNeeded(
        tr(
            "{problem} That is on the sheet {name}; the Sheet option picks from {names}.",
            problem=error,
            name=quoted(title),
            names=quoted_list(names),
        ),
        sheets=names,
    )


def _promise(table: RawTable) -> tuple[bool, bool, bool]:
    """A sort key that ranks a sheet of data above a cover sheet or a short summary."""
    return len(table.numeric_columns) >= 2, len(table.names) >= 3, len(table) >= 4


def _sheets(contents: bytes, name: str) -> dict[str, Any]:
    from openpyxl import load_workbook  # slow to import, and seldom needed

    try:
        with ZipFile(BytesIO(contents)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked <= MAX_UNPACKED_BYTES:
            book = load_workbook(BytesIO(contents), read_only=True, data_only=True, keep_links=False)
            return {sheet.title: sheet for sheet in book.worksheets}
    except Exception as error:  # damage surfaces as almost any type, from zipfile, the XML parser or openpyxl
        raise _damaged(name) from error
    raise UserError(
        tr(
            "The workbook {name} unpacks to {size:,.0f} MB and the limit is {limit} MB; "
            "save the sheet that you need as CSV.",
            name=name,
            size=unpacked / 1e6,
            limit=MAX_UNPACKED_BYTES // 10**6,
        )
    )


def _sheet_rows(sheet: Any, name: str) -> list[Row]:
    try:
        with sheet._get_source() as source:  # openpyxl's streaming reader passes over merged cells
            xml = source.read()
    except Exception as error:
        raise _damaged(name) from error
    _check_declared_size(sheet, xml)
    rows = filled_rows(_rows(sheet, name))
    _fill_merged_cells(rows, xml)
    return rows


def _check_declared_size(sheet: Any, xml: bytes) -> None:
    """Refuse an oversized sheet.

    Its declared size includes merely formatted cells, so count the filled ones.
    """
    try:
        check_size(sheet.max_row or 0, sheet.max_column or 0)
    except UserError:
        filled = [row for row in xml.split(b"</row>") if _VALUE_END.search(row)]
        check_size(len(filled), max((len(_VALUE_END.findall(row)) for row in filled[:SPARE]), default=0))


def _fill_merged_cells(rows: Sequence[Row], xml: bytes) -> None:
    """Copy the value of each vertically merged cell, which is stored in its first row, to its other rows."""
    from openpyxl.utils import column_index_from_string

    lines = [row.line for row in rows]
    for letters, top, bottom in _MERGED.findall(xml):
        checkpoint()
        index = column_index_from_string(letters.decode()) - 1
        merged = rows[bisect_left(lines, int(top)) : bisect_right(lines, int(bottom))]
        if merged and merged[0].line == int(top) and index < len(merged[0].cells):
            for row in merged[1:]:
                row.cells.extend([""] * (index + 1 - len(row.cells)))
                row.cells[index] = merged[0].cells[index]


def _rows(sheet: Any, name: str) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs record a wrong size, which would cut the table short
    try:
        for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
            yield Row(line, ["" if value is None else _text(value) for value in values])
    except Exception as error:
        raise _damaged(name) from error


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return Stored(repr(value).removesuffix(".0"))
    return visible(str(value)).strip()


def _damaged(name: str) -> UserError:
    return UserError(
        tr(
            "The file {name} is damaged, protected by a password or not an Excel workbook; "
            "save it again as .xlsx or CSV.",
            name=name,
        )
    )
