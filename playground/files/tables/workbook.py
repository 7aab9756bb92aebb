"""Excel workbooks. A formula counts as the value that was saved with it."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from playground.core.errors import UserError
from playground.files.tables.cells import visible
from playground.files.tables.layout import build_table
from playground.files.tables.limits import MAX_UNPACKED_BYTES, filled_rows
from playground.files.tables.numbers import Stored
from playground.files.tables.phrases import quoted, quoted_list
from playground.files.tables.table import ReadOptions, Row, Table


def read_workbook(contents: bytes, name: str, options: ReadOptions) -> Table:
    # openpyxl warns of styles and extensions that it drops; they do not bear on the values.
    warnings.filterwarnings("ignore", category=UserWarning, module=r"openpyxl\.")
    sheets = _sheets(contents, name)
    names = tuple(sheets)
    if options.sheet is not None and options.sheet not in sheets:
        raise UserError(f"There is no sheet named {quoted(options.sheet)}; there are {quoted_list(names)}.")
    shown = [title for title in names if sheets[title].sheet_state == "visible"]

    tables, refusals = list[Table](), list[UserError]()
    for title in shown if options.sheet is None else [options.sheet]:
        rows = None
        try:
            rows = filled_rows(_rows(sheets[title], name))
            tables.append(replace(build_table(rows, options, ""), sheets=names, sheet=title))
        except UserError as error:
            refusals.insert(0 if rows else len(refusals), _on_sheet(error, title, names))
            if rows is None:  # too large or damaged, so not a cover sheet to pass over
                raise refusals[-1] from None
        if tables and all(_promise(tables[-1])):
            break
    if not tables:
        raise refusals[0] if refusals else UserError("The workbook has no sheet of data.")
    best = max(tables, key=_promise)
    if options.sheet is None and len(shown) > 1:
        note = f"Read the sheet {quoted(best.sheet or '')}; the Sheet option picks another."
        return replace(best, notes=(note, *best.notes))
    return best


def _on_sheet(error: UserError, title: str, names: Sequence[str]) -> UserError:
    if len(names) == 1:
        return error
    where = f"on the sheet {quoted(title)}; the Sheet option picks from {quoted_list(names)}"
    return UserError(f"{str(error).removesuffix('.')} ({where}).")


def _promise(table: Table) -> tuple[bool, bool, bool]:
    """Enough to pass over a cover sheet or a short summary."""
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
        f"The workbook {name} unpacks to {unpacked / 1e6:,.0f} MB and the limit is "
        f"{MAX_UNPACKED_BYTES // 10**6} MB; save the sheet that you need as CSV."
    )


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
        f"The file {name} is damaged, protected by a password or not an Excel workbook; "
        "save it again as .xlsx or CSV."
    )
