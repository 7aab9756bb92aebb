"""Handouts and worked solutions."""

from argparse import Namespace
from pathlib import Path

from playground.core.document import Document
from playground.engine.fitting import Outcome
from playground.lessons.lesson import Lesson


def write_handout(lesson: Lesson, arguments: Namespace) -> None:
    from playground.render.handout import export_handout
    from playground.render.startup import start_without_display
    from playground.render.theme import DARK, LIGHT

    start_without_display()
    export_handout(
        lesson, DARK if arguments.dark else LIGHT, Path(arguments.export), arguments.questions_only
    )


def write_worked(document: Document, outcome: Outcome, arguments: Namespace) -> None:
    from playground.render.startup import start_without_display
    from playground.render.theme import DARK, LIGHT
    from playground.render.worked_pdf import export_worked

    start_without_display()
    theme = DARK if arguments.dark else LIGHT
    export_worked(document, outcome, theme, Path(arguments.export), arguments.questions_only)
