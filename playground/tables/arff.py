"""Weka's ARFF files, dense or sparse: declared attributes, then one row a line."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from playground.core.errors import UserError
from playground.core.messages import tr, trn
from playground.tables.cells import guarded, is_missing_number
from playground.tables.limits import SPARE, check_size, filled_rows
from playground.tables.names import label_strength
from playground.tables.numbers import read_columns
from playground.tables.phrases import quoted
from playground.tables.table import Column, RawTable, Row, unique_names

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
# The csv module takes one kind of quotation mark; ARFF mixes two, and has comments and braces.
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[,{{}}]|[^\s,{{}}%]+")
_NUMERIC_TYPES = ("numeric", "real", "integer")


class _Attribute(NamedTuple):
    name: str
    is_numeric: bool
    levels: tuple[str, ...] = ()  # of a nominal attribute


def is_arff(lines: Sequence[str]) -> bool:
    top = islice(_statements(lines), SPARE)
    return any(re.match(r"@(relation|attribute)\s", text, re.IGNORECASE) for _, text in top)


def read_arff(lines: Sequence[str]) -> RawTable:
    statements = _statements(lines)
    attributes = _attributes(statements)
    rows = filled_rows(Row(line, _cells(line, text, attributes)) for line, text in statements)
    if not rows:
        raise UserError(tr("The ARFF file has no rows after @data."))
    names = unique_names(attribute.name for attribute in attributes)
    numbers = [row.line for row in rows]
    columns = [
        read_columns([name], [cells], numbers, ".")[0]
        if attribute.is_numeric
        else _text_column(attribute, cells)
        for name, attribute, cells in zip(
            names, attributes, zip(*(row.cells for row in rows), strict=True), strict=True
        )
    ]
    # Weka's convention is that the class comes last.
    is_class = attributes[-1].levels and max(map(label_strength, names)) < 3
    return RawTable(names, tuple(columns), numbers, True, declared_label=len(names) - 1 if is_class else None)


def _text_column(attribute: _Attribute, cells: Sequence[str]) -> Column:
    """A column of text. Only ? is missing: a declared value such as NA is an ordinary class."""
    kept = {
        level: guarded(level)
        for level in attribute.levels
        if level not in ("?", "") and is_missing_number(level)
    }
    return Column([kept.get(cell, cell) for cell in cells])


def _statements(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    for line, text in enumerate(lines, 1):
        if (text := text.strip()) and not text.startswith("%"):
            yield line, text


def _attributes(statements: Iterator[tuple[int, str]]) -> list[_Attribute]:
    """Consumes the statements up to @data."""
    attributes: list[_Attribute] = []
    for line, text in statements:
        keyword = text.split()[0].lower()
        if keyword == "@data" and attributes:
            return attributes
        if keyword != "@attribute":
            continue
        declared = _ATTRIBUTE.fullmatch(text)
        if declared is None:
            raise UserError(
                tr(
                    "Line {line} should give an attribute's name and type: {text}.",
                    line=line,
                    text=quoted(text),
                )
            )
        name, kind = _unquoted(declared[1]), declared[2]
        if kind.startswith("{"):
            while "}" not in kind and (more := next(statements, None)):
                kind += " " + more[1]
            attributes.append(_Attribute(name, False, _levels(_tokens(kind)[1:-1])))
        elif kind.lower().startswith((*_NUMERIC_TYPES, "string", "date")):
            attributes.append(_Attribute(name, kind.lower().startswith(_NUMERIC_TYPES)))
        else:
            raise UserError(
                tr(
                    "Line {line} gives {name} the type {kind}; only numeric, nominal, string "
                    "and date attributes can be read, and a name with spaces needs quotation marks.",
                    line=line,
                    name=quoted(name),
                    kind=quoted(kind),
                )
            )
        check_size(0, len(attributes))
    raise UserError(tr("The ARFF file needs @attribute lines and then a @data line."))


def _cells(line: int, text: str, attributes: Sequence[_Attribute]) -> list[str]:
    tokens = _tokens(text)
    if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
        raise UserError(
            tr("Line {line} gives its row a weight, which the models cannot use; remove it.", line=line)
        )
    if tokens[0] == "{":
        cells = _sparse_cells(line, tokens, attributes)
    else:
        cells = _values(tokens)
        if len(cells) - (tokens[-1] == ",") < len(attributes) <= len(words := _words(tokens)):
            cells = words
        elif "," not in tokens:
            cells = _words(tokens)
    while len(cells) > len(attributes) and not cells[-1]:
        cells.pop()
    if len(cells) != len(attributes):
        raise UserError(
            trn(
                "Line {line} has {n:,} value where {count:,} are declared; give one for each attribute, "
                "with a decimal point in numbers and ? for a missing value.",
                "Line {line} has {n:,} values where {count:,} are declared; give one for each attribute, "
                "with a decimal point in numbers and ? for a missing value.",
                len(cells),
                line=line,
                count=len(attributes),
            )
        )
    for cell, attribute in zip(cells, attributes, strict=True):
        if attribute.levels and cell not in attribute.levels and cell not in ("?", ""):
            raise UserError(
                tr(
                    "Line {line} has {value}, which is not a declared value of {name}; "
                    "correct it or add it to the @attribute line.",
                    line=line,
                    value=quoted(cell),
                    name=quoted(attribute.name),
                )
            )
    return cells


def _sparse_cells(line: int, tokens: list[str], attributes: Sequence[_Attribute]) -> list[str]:
    """Expand a sparse row. An omitted number is 0, and an omitted nominal value is the first declared."""
    cells = ["0" if each.is_numeric else each.levels[0] if each.levels else "?" for each in attributes]
    entries = [token for token in tokens[1:-1] if token != ","]
    indices = [int(index) if index.isdecimal() and len(index) < 9 else len(cells) for index in entries[::2]]
    if tokens[-1] != "}" or len(entries) % 2 or max(indices, default=0) >= len(cells):
        raise UserError(
            tr(
                "Line {line} should be {{index value, …}} with indices from 0 to {last}.",
                line=line,
                last=len(cells) - 1,
            )
        )
    for index, value in zip(indices, entries[1::2], strict=True):
        cells[index] = _unquoted(value)
    return cells


def _tokens(text: str) -> list[str]:
    return [token for token in _TOKEN.findall(text) if not token.startswith("%")]


def _levels(tokens: Sequence[str]) -> tuple[str, ...]:
    """A nominal attribute's values.

    Weka also splits at spaces, but others leave “red fox” unquoted, so both readings are accepted.
    """
    readings = [*_values(tokens), *_words(tokens)] if "," in tokens else [*_words(tokens), *_values(tokens)]
    return tuple(dict.fromkeys(readings))


def _words(tokens: Sequence[str]) -> list[str]:
    """Split at spaces, tabs and commas. Two commas in a row give an empty value."""
    return [
        "" if token == "," else _unquoted(token)
        for before, token in pairwise([",", *tokens])
        if token != "," or before == ","
    ]


def _values(tokens: Sequence[str]) -> list[str]:
    """Split at commas only."""
    values = [""]
    for token in tokens:
        if token == ",":
            values.append("")
        else:
            values[-1] += " " * bool(values[-1]) + _unquoted(token)
    return values


def _unquoted(token: str) -> str:
    if len(token) > 1 and token[0] == token[-1] and token[0] in "'\"":
        return re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nrt" else escape[1], token[1:-1]).strip()
    return token
