"""From a file or the clipboard to a `RawTable`. Text formats are told apart by content, not by file name."""

from pathlib import Path

from playground.core.errors import UserError
from playground.core.messages import tr
from playground.tables.arff import is_arff, read_arff
from playground.tables.bulk import read_in_bulk
from playground.tables.cells import visible
from playground.tables.delimited import rows_of_text, split_rows
from playground.tables.foreign import refuse_foreign
from playground.tables.layout import build_table
from playground.tables.libsvm import is_libsvm, read_libsvm
from playground.tables.limits import MAX_BYTES, MAX_LINES, check_features, check_line_lengths, check_lines
from playground.tables.phrases import quoted
from playground.tables.roles import with_graded_words
from playground.tables.table import WORKBOOKS, OptionNeeded, RawTable, ReadOptions, Row
from playground.tables.workbook import read_workbook, workbook_rows

_DEFAULTS = ReadOptions()
_MAX_MB = MAX_BYTES // 10**6


def read_table(path: Path, options: ReadOptions = _DEFAULTS) -> RawTable:
    _check(options)
    name, suffix = quoted(path.name or str(path)), path.suffix.lower()
    if suffix in WORKBOOKS:
        return _within_limits(read_workbook(_contents(path, name), name, options))
    return parse_text(_text(path, name, options.encoding), options)


def read_rows(path: Path, options: ReadOptions) -> list[Row]:
    """The filled rows as text, with no guess at a header or at numbers."""
    name = quoted(path.name or str(path))
    if path.suffix.lower() in WORKBOOKS:
        return workbook_rows(_contents(path, name), name, options)
    return rows_of_text(_lines(_text(path, name, options.encoding)))


def _lines(text: str) -> list[str]:
    if len(text) > MAX_BYTES:
        raise UserError(tr("The text is larger than the limit of {limit} MB.", limit=_MAX_MB))
    if "\0" in text:
        raise OptionNeeded(
            tr(
                "This is not plain text; save it as CSV or, if it is UTF-16, "
                "set the Encoding option to utf-16."
            )
        )
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    lines = text.split("\n", MAX_LINES + 1)
    check_lines(len(lines) - 1)
    if not text.isascii() or "\x1a" in text:
        lines = [visible(line) for line in lines]
    check_line_lengths(lines)
    return lines


def parse_text(text: str, options: ReadOptions = _DEFAULTS) -> RawTable:
    _check(options)
    lines = _lines(text)
    del text  # it may be 100 MB
    if is_arff(lines):
        return _within_limits(read_arff(lines))
    if is_libsvm(lines):
        return read_libsvm(lines)
    if (table := read_in_bulk(lines, options)) is not None:
        return _within_limits(table)
    rows, delimiter = split_rows(lines)
    return _within_limits(build_table(rows, options, delimiter))


def _check(options: ReadOptions) -> None:
    if options.decimal not in (None, ".", ","):
        raise UserError(tr("The Decimal option must be “.” or “,”."))


def _within_limits(table: RawTable) -> RawTable:
    check_features(len(table.numeric_columns) - 2)  # a label and an ID may be among them
    return with_graded_words(table)


def _contents(path: Path, name: str) -> bytes:
    try:
        if path.stat().st_size <= MAX_BYTES:
            with path.open("rb") as file:
                contents = file.read(MAX_BYTES + 1)  # a pipe has no size to go by
            if len(contents) <= MAX_BYTES:
                return contents
    except FileNotFoundError:
        raise UserError(tr("Cannot read {name}: no such file or directory.", name=name)) from None
    except OSError as error:
        raise UserError(
            tr("Cannot read {name}: {reason}.", name=name, reason=error.strerror or error)
        ) from None
    raise UserError(tr("The file {name} is larger than the limit of {limit} MB.", name=name, limit=_MAX_MB))


def _text(path: Path, name: str, encoding: str) -> str:
    contents = _contents(path, name)
    refuse_foreign(contents, path.suffix.lower(), name)
    try:
        return contents.decode(encoding)
    except UnicodeError:
        raise OptionNeeded(
            tr(
                "The file {name} is not {encoding} text; save it as UTF-8, or set the Encoding option to "
                "the one that it was written in: gb18030 for Chinese (GBK), windows-1252 for Western "
                "European languages, utf-16 for Excel's “Unicode Text”.",
                name=name,
                encoding=encoding.upper(),
            )
        ) from None
    except LookupError:
        raise OptionNeeded(
            tr(
                "There is no text encoding named {name}; "
                "set the Encoding option to one such as utf-8, gb18030, windows-1252 or utf-16.",
                name=quoted(encoding),
            )
        ) from None
