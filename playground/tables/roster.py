"""A class list: a table's first column, and any others of names or student numbers, kept exactly as text."""

import re
from collections import Counter
from pathlib import Path

from playground.core.errors import UserError
from playground.core.messages import tr
from playground.tables.cells import unguarded
from playground.tables.phrases import quoted
from playground.tables.reading import read_rows
from playground.tables.table import ReadOptions

MOST_STUDENTS = 2000
_HEADING = re.compile(
    r"((student|full|first|last|family|given|sur|user|nach|vor|roll|matrikel|e|id)[ _-]?)*"
    r"(students?|names?|ids?|numbers?|nummer|no\.|(?<=.)no|nr|mail|#)\.?"
    r"|(学生)?(姓 *名|名字|学 *号|序 *号|编号|考号|学生)",
    re.IGNORECASE,
)
_PREAMBLE = 5  # rows; a title may come before the heading
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)


def read_roster(path: Path, options: ReadOptions) -> list[tuple[str, ...]]:
    """The cells of each student, in order. Namesakes each have their own entry."""
    rows, columns = read_rows(path, options), [0]
    if options.header is not False:
        # A word that fills a column, such as the role “Student”, is no heading.
        once = {cell for cell, n in Counter(cell for row in rows for cell in row.cells).items() if n == 1}
        headings = [
            i for i, row in enumerate(rows[:_PREAMBLE]) if any(map(_HEADING.fullmatch, once & {*row.cells}))
        ]
        for i, cell in enumerate(rows[headings[0]].cells if headings else ()):
            if i and _HEADING.fullmatch(cell) and "mail" not in cell.lower():
                columns.append(i)
        numbered = [any(map(str.isdigit, row.cells[0])) for row in rows]
        above_numbers = len(rows) > 2 and not numbered[0] and all(numbered[1:])
        rows = rows[headings[0] + 1 if headings else int(options.header or above_numbers) :]
    if not 1 <= len(rows) <= MOST_STUDENTS:
        raise UserError(
            tr(
                "A roster needs 1 to {limit:,} students, and this has {n:,}.",
                limit=MOST_STUDENTS,
                n=len(rows),
            )
        )
    students = [[row.cells[i] if i < len(row.cells) else "" for i in columns] for row in rows]
    for (line, _), cells in zip(rows, students, strict=True):
        if not any(cells):
            raise UserError(tr("Line {line} of the roster has nothing in its first column.", line=line))
        if cell := next(filter(_ROUNDED.fullmatch, cells), ""):
            text = tr(
                "Line {line} of the roster has {cell}, a number whose digits a spreadsheet has rounded away. "
                "Format that column as text, and fill it again."
            )
            raise UserError(text.format(line=line, cell=quoted(cell)))
    # ="007" and '007 are how other programs keep a number's zeros.
    return [
        tuple(" ".join(unguarded(re.sub('^="(.*)"$', r"\1", cell)).split()) for cell in cells)
        for cells in students
    ]
