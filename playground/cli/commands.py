"""What the flags do. Qt is imported only where something must be drawn."""

import gc
import json
import sys
from argparse import Namespace
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from playground.cli import PROGRAM
from playground.cli.features import with_features_flag, with_probe_flag
from playground.cli.figures import write_figure
from playground.cli.models import own_model, report_of, require_permission, with_model_flags
from playground.cli.papers import write_handout, write_roster_sheets, write_sheet, write_worked
from playground.cli.plane import with_plane_flags
from playground.core.builtin import BUILTINS
from playground.core.document import TEST_SHARE, Document
from playground.core.errors import ModelError, UserError
from playground.core.generators import GENERATORS
from playground.core.messages import tr
from playground.core.params import Choice
from playground.core.writing import require_other_file
from playground.engine import documents
from playground.engine.fitting import attempt
from playground.explain.quality.refits import FOLDS, cross_validated_accuracy
from playground.explain.quality.views import VALIDATION
from playground.files import saved
from playground.lessons.lesson_file import builtin_lessons, builtin_title, find_lesson, load_lesson
from playground.lessons.practice import ProblemCode, practice_lesson
from playground.models import ADAPTERS
from playground.tables.table import ReadOptions

if TYPE_CHECKING:
    from playground.tables.importing import Imported


def run(arguments: Namespace) -> int:
    with own_model(arguments):
        return _run(arguments)


def _run(arguments: Namespace) -> int:
    if arguments.list:
        _print_list()
        return 0
    if arguments.roster:
        write_roster_sheets(arguments)
        return 0
    lesson_file = None if arguments.lesson is None else find_lesson(arguments.lesson)
    if arguments.export:
        require_other_file(arguments.export, (arguments.file, lesson_file))
    lesson = load_lesson(lesson_file) if lesson_file else None
    if lesson and arguments.export:
        write_handout(lesson, arguments)
        return 0
    if arguments.problem is not None:
        code = ProblemCode.typed(arguments.problem, documents.blank_document().pane.model)
        lesson = practice_lesson(code)
        if arguments.export and not arguments.worked:
            write_sheet(code, arguments)
            arguments.export = None
            if not arguments.report:
                return 0
        if arguments.export or arguments.report:
            _write_output(lesson.steps[-1].scene, None, arguments)
            return 0
    is_saved = arguments.file is not None and arguments.file.suffix.lower() == saved.SUFFIX
    imported = _import(arguments) if arguments.file and not is_saved else None
    document = with_features_flag(_starting_document(arguments, imported), arguments)
    imported = imported and imported.on_features(document.dataset)
    document = with_model_flags(_with_scoring_flags(document, arguments), arguments)
    document = with_probe_flag(with_plane_flags(document, arguments), arguments, imported)
    if arguments.report or arguments.export:
        if arguments.style == "exam" and not (arguments.report or arguments.worked):  # it needs no fit
            write_figure(document, None, arguments)
        else:
            _write_output(document, imported, arguments)
        if imported and (imported.skipped_lines or imported.notes):
            print(f"{PROGRAM}: {imported.summary()}", file=sys.stderr)
        return 0
    gc.disable()  # through these imports too; the window then collects on its own thread
    from playground.ui.application import Opening, run_window

    path, source = (arguments.file, None) if is_saved else (None, arguments.file)
    unasked = not any((arguments.file, arguments.dataset, lesson, arguments.model, arguments.set))
    return run_window(Opening(document, path, imported, lesson, source, unasked))


def _import(arguments: Namespace) -> "Imported":
    from playground.tables.guessing import guess_columns
    from playground.tables.importing import import_table
    from playground.tables.reading import read_table

    options = ReadOptions(arguments.encoding or "utf-8", arguments.header, arguments.decimal, arguments.sheet)
    table = read_table(arguments.file, options)
    guess = guess_columns(table, arguments.x, arguments.y, arguments.label)
    if guess.problem:
        raise UserError(guess.problem)
    return import_table(table, guess.columns)


def _starting_document(arguments: Namespace, imported: "Imported | None") -> Document:
    if imported:
        return documents.with_dataset(documents.blank_document(), imported.dataset)
    if arguments.file:
        return saved.load_document(arguments.file)
    if arguments.dataset is not None:
        return documents.with_named_data(documents.blank_document(), arguments.dataset)
    return (
        documents.scripted_example() if arguments.report or arguments.export else documents.opening_example()
    )


def _with_scoring_flags(document: Document, arguments: Namespace) -> Document:
    if arguments.test is not None:
        document = document.with_test_percent(TEST_SHARE.parse(arguments.test))
    if arguments.folds is None:
        return document
    document = document.with_options(
        VALIDATION.name, {"scoring": "folds", "folds": FOLDS.parse(arguments.folds)}
    )
    return document if arguments.report or arguments.export else replace(document, open_view=VALIDATION.name)


def _write_output(document: Document, imported: "Imported | None", arguments: Namespace) -> None:
    require_permission(document)
    outcome = attempt(document.spec())
    if outcome.fit is None:
        raise (
            ModelError(outcome.notice, outcome.traceback) if outcome.traceback else UserError(outcome.notice)
        )
    if arguments.export:
        (write_worked if arguments.worked else write_figure)(document, outcome, arguments)
    if arguments.report:
        fields = report_of(document, outcome, len(imported.skipped_lines) if imported else 0, arguments)
        if arguments.folds is not None:
            fields["cv_accuracy"] = cross_validated_accuracy(outcome.fit, FOLDS.parse(arguments.folds))
        if arguments.probe is not None or arguments.problem is not None:
            fields["probe_class"] = document.dataset.classes[
                int(outcome.fit.predict(np.array([document.probe]))[0])
            ]
        print(json.dumps(fields, indent=2))
    if outcome.notice:
        print(f"{PROGRAM}: {outcome.notice}", file=sys.stderr)


def _print_list() -> None:
    print(tr("Data sets (--dataset):"))
    for sources in (GENERATORS, BUILTINS):
        for name in sources:
            print(f"  {name:18} {sources[name].title}")
    for adapter in ADAPTERS.values():
        print("\n" + tr("--model {name}, with --set:", name=adapter.name))
        for param in adapter.params:
            choices = f" ({', '.join(map(str, param.options))})" if isinstance(param, Choice) else ""
            print(f"  {param.name:18} {param.help}{choices}")
    print("\n" + tr("Lessons (--lesson):"))
    for name, path in builtin_lessons().items():
        print(f"  {name:18} {builtin_title(path)}")
