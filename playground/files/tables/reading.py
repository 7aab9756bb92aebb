"""From a file or the clipboard to a `Table`. Text formats are told apart by content, not by file name."""

from pathlib import Path

from playground.core.errors import UserError
from playground.files.tables.arff import is_arff, read_arff
from playground.files.tables.cells import visible
from playground.files.tables.delimited import split_rows
from playground.files.tables.layout import build_table
from playground.files.tables.libsvm import is_libsvm, read_libsvm
from playground.files.tables.limits import MAX_BYTES, check_features, check_line_lengths, check_lines
from playground.files.tables.phrases import quoted
from playground.files.tables.table import ReadOptions, Table
from playground.files.tables.workbook import read_workbook

_WORKBOOKS = (".xlsx", ".xlsm")
_OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".numbers")
FILE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", *_WORKBOOKS, ".arff", ".libsvm", ".svm")
_DEFAULTS = ReadOptions()
_LIMIT = f"the limit of {MAX_BYTES // 10**6} MB"


def read_table(path: Path, options: ReadOptions = _DEFAULTS) -> Table:
    _check(options)
    name, suffix = quoted(path.name or str(path)), path.suffix.lower()
    if suffix in _OTHER_SPREADSHEETS:
        raise UserError(f"Files of type {suffix} cannot be read; save {name} as .xlsx or CSV.")
    if suffix in _WORKBOOKS:
        return _within_limits(read_workbook(_contents(path, name), name, options))
    return parse_text(_decoded(_contents(path, name), name, options.encoding), options)


def parse_text(text: str, options: ReadOptions = _DEFAULTS) -> Table:
    _check(options)
    if len(text) > MAX_BYTES:
        raise UserError(f"The text is larger than {_LIMIT}.")
    if "\0" in text:
        raise UserError("This is not plain text; if it is UTF-16, set the Encoding option to utf-16.")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    check_lines(text.count("\n"))
    lines = visible(text).split("\n")
    check_line_lengths(lines)
    if is_arff(lines):
        return _within_limits(read_arff(lines))
    if is_libsvm(lines):
        return read_libsvm(lines)
    rows, delimiter = split_rows(lines)
    return _within_limits(build_table(rows, options, delimiter))


def _check(options: ReadOptions) -> None:
    if options.decimal not in (None, ".", ","):
        raise UserError("The Decimal option must be “.” or “,”.")


def _within_limits(table: Table) -> Table:
    check_features(len(table.numeric_columns) - 2)  # a label and an ID may be among them
    return table


def _contents(path: Path, name: str) -> bytes:
    try:
        if path.stat().st_size <= MAX_BYTES:
            with path.open("rb") as file:
                contents = file.read(MAX_BYTES + 1)  # a pipe has no size to go by
            if len(contents) <= MAX_BYTES:
                return contents
    except OSError as error:
        raise UserError(f"Cannot read {name}: {(error.strerror or str(error)).lower()}.") from None
    raise UserError(f"The file {name} is larger than {_LIMIT}.")


def _decoded(contents: bytes, name: str, encoding: str) -> str:
    try:
        return contents.decode(encoding)
    except UnicodeError:
        raise UserError(
            f"The file {name} is not {encoding.upper()} text; save it as UTF-8, "
            "or name its encoding (such as cp1252 or utf-16) with the Encoding option."
        ) from None
    except LookupError:
        raise UserError(
            f"There is no text encoding named {quoted(encoding)}; "
            "set the Encoding option to one such as utf-8, cp1252 or utf-16."
        ) from None
