"""Handouts, worked solutions and question sheets."""

import sys
from argparse import Namespace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from playground.cli import PROGRAM
from playground.core.document import Document
from playground.core.errors import UserError
from playground.core.messages import tr, trn
from playground.core.text import shortened
from playground.core.writing import require_other_file, write_atomically
from playground.engine.fitting import Outcome
from playground.lessons.lesson import Lesson
from playground.lessons.practice import MODELS, ProblemCode
from playground.lessons.sheets import QuestionSheet, key_text, sheets_for
from playground.tables.table import ReadOptions

if TYPE_CHECKING:
    from playground.render.options import FigureOptions


def write_handout(lesson: Lesson, arguments: Namespace) -> None:
    from playground.render.handout import export_handout
    from playground.render.startup import start_without_display
    from playground.render.theme import DARK, LIGHT

    start_without_display()
    export_handout(
        lesson, DARK if arguments.dark else LIGHT, Path(arguments.export), arguments.questions_only
    )


def write_worked(document: Document, outcome: Outcome, arguments: Namespace) -> None:
    from playground.render.worked_pdf import export_worked

    look = _look(arguments)
    export_worked(
        document, outcome, look.theme, arguments.export, arguments.questions_only or look.exam, look.title
    )


def write_sheet(code: ProblemCode, arguments: Namespace) -> None:
    from playground.render.worked_pdf import sheets_pdf

    look = _look(arguments)
    write_atomically(arguments.export, sheets_pdf([QuestionSheet.of(code)], look.theme, look.title))


def write_roster_sheets(arguments: Namespace) -> None:
    from playground.render.worked_pdf import sheets_pdf

    model, key = arguments.problem.lower(), arguments.key
    if model not in MODELS:
        raise UserError(tr("With --roster, --problem takes one of {models}.", models=", ".join(MODELS)))
    if key.suffix.lower() != ".csv":
        raise UserError(tr("The key's name must end in .csv, which “{file}” does not.", file=key.name))
    for target in (key, arguments.export):
        require_other_file(target, [arguments.roster])
    from playground.tables.roster import read_roster

    options = ReadOptions(arguments.encoding or "utf-8", arguments.header, sheet=arguments.sheet)
    roster = read_roster(arguments.roster, options)
    students = [" · ".join(filter(None, cells)) for cells in roster]
    look, sheets = _look(arguments, *students), sheets_for(model, students)
    pdf = sheets_pdf(sheets, look.theme, look.title)
    if key.is_file():  # its codes cannot be drawn again, and their sheets may have been handed out
        kept = next(path for n in count(1) if not (path := key.with_stem(f"{key.stem}-{n}")).exists())
        write_atomically(kept, key.read_bytes())
        _tell(tr("The earlier key is kept as {file}.", file=kept.name))
    write_atomically(key, key_text(sheets, roster).encode("utf-8-sig"))  # Excel needs the byte order mark
    write_atomically(arguments.export, pdf)
    first, last = shortened(students[0]), shortened(students[-1])
    _tell(
        trn(
            "{n:,} sheet, from “{first}” to “{last}”.",
            "{n:,} sheets, from “{first}” to “{last}”.",
            len(sheets),
            first=first,
            last=last,
        )
    )
    if len(set(students)) < len(students):
        _tell(tr("Some names are on the roster twice. Each has its own sheet, whose page is in the key."))


def _look(arguments: Namespace, *words: str) -> "FigureOptions":
    """Check the flags that shape a page, and get ready to draw these words on it."""
    from playground.render.fonts import missing_font_note
    from playground.render.options import figure_options
    from playground.render.startup import start_without_display
    from playground.render.worked_pdf import require_pdf

    require_pdf(arguments.export)
    look = figure_options(style=arguments.style or "colour", dark=arguments.dark, title=arguments.title or "")
    start_without_display()
    if note := missing_font_note([look.title, *words]):
        _tell(note)
    return look


def _tell(note: str) -> None:
    print(f"{PROGRAM}: {note}", file=sys.stderr)
