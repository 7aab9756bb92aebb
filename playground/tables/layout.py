"""Making a table of a file's rows: titles above, then names and units, the data, totals below."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from playground.core.errors import UserError
from playground.core.messages import tr, trn
from playground.tables.body import Body, sift_body
from playground.tables.cells import as_name
from playground.tables.delimited import SPACES
from playground.tables.header import Top, column_names, split_top
from playground.tables.limits import SPARE
from playground.tables.numbers import is_number, read_columns
from playground.tables.orange import orange_header
from playground.tables.phrases import line_list, quoted
from playground.tables.shape import Shape
from playground.tables.table import OptionNeeded, RawTable, ReadOptions, Row, unique_names


def build_table(rows: list[Row], options: ReadOptions, delimiter: str) -> RawTable:
    """Build a table from non-blank rows. `delimiter` is empty for a worksheet."""
    if not rows:
        raise UserError(tr("There is no data to import."))
    orange = None if options.header is False else orange_header(rows)
    rows = rows[orange.height :] if orange else rows
    shape, notes = Shape(rows, delimiter), list[str]()
    top = Top(orange.names, [], rows) if orange else split_top(rows, shape, options.header)
    written_names = column_names(top, shape, notes)
    if delimiter == "," and not written_names and options.decimal != ".":
        _refuse_halved_numbers(top.body[:SPARE], shape)
    body = sift_body(top, shape, len(written_names))
    if not body.data:
        raise UserError(tr("The table has no rows of data."))

    blank = ("",) * len(body.data)
    everything = zip_longest(written_names, zip_longest(*(row.cells for row in body.data), fillvalue=""))
    used = {
        place: (name or "", cells or blank)
        for place, (name, cells) in enumerate(everything)
        if name or any(cells or ())
    }
    names = unique_names(as_name(name) for name, _ in used.values())
    columns, lines = [cells for _, cells in used.values()], [row.line for row in body.data]
    labels, set_aside = (
        [index for index, place in enumerate(used) if place in places]
        for places in ((orange.labels(), orange.set_aside()) if orange else ([], []))
    )
    return RawTable(
        names,
        read_columns(names, columns, lines, options.decimal, points_may_group=delimiter == ";"),
        lines,
        has_header=bool(written_names),
        notes=(*_notes(top, body, shape, options), *notes),
        declared_label=labels[0] if len(labels) == 1 else None,
        set_aside=tuple(set_aside),
        row_names=0 if written_names and not used[min(used)][0] else None,
    )


def _notes(top: Top, body: Body, shape: Shape, options: ReadOptions) -> list[str]:
    notes = []
    if left_out := sorted(top.titles + body.asides):
        notes.append(
            trn(
                "Left out line {lines} as not data ({example}).",
                "Left out lines {lines} as not data ({example}, …).",
                len(left_out),
                lines=line_list([row.line for row in left_out]),
                example=quoted(" ".join(left_out[0].cells)),
            )
        )
    if top.header and options.header is None and any(map(is_number, top.header.cells)):
        notes.append(
            tr("Took line {line} for column names; the Header option can change that.", line=top.header.line)
        )
    if body.short_lines:
        notes.append(
            trn(
                "Took the last values to be missing where a row is short (line {lines}).",
                "Took the last values to be missing where a row is short (lines {lines}).",
                len(body.short_lines),
                lines=line_list(body.short_lines),
            )
        )
    if shape.delimiter == SPACES and not top.header and {shape.width - 2, shape.width - 1} <= shape.textual:
        words = quoted(" ".join(body.data[0].cells[-2:]))
        notes.append(
            tr("Took {words} for two columns; put quotation marks around it if it is one name.", words=words)
        )
    return notes


def _refuse_halved_numbers(rows: Sequence[Row], shape: Shape) -> None:
    """Refuse a headerless table whose decimal commas were split, as the -0 and 07 in “-0,5,2,07,A” show."""
    whole = [i for i in sorted(shape.numeric) if not any("." in cell for cell in shape.values[i])]
    if len(whole) < 4 or len(whole) < len(shape.numeric):
        return
    for row in rows:
        for index in whole:
            cell = row.cells[index] if index < len(row.cells) else ""
            if cell == "-0" or (index - 1 in shape.numeric and re.fullmatch(r"0\d+", cell)):
                number = ",".join(
                    row.cells[index : index + 2] if cell == "-0" else row.cells[index - 1 : index + 1]
                )
                raise OptionNeeded(
                    tr(
                        "On line {line}, {value} could be one number or two; separate the columns "
                        "with semicolons, or set the Decimal option to “.” if every comma is a separator.",
                        line=row.line,
                        value=quoted(number),
                    )
                )
