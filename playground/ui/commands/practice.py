"""Practice problems and worked solutions."""

from functools import partial
from pathlib import Path

from playground.core.errors import UserError
from playground.core.messages import tr
from playground.engine.fitting import attempt
from playground.explain.worked.example import require_few_points
from playground.lessons.lesson import Bookmark
from playground.lessons.practice import MODELS, ProblemCode, practice_lesson
from playground.render.theme import LIGHT
from playground.ui.commands.actions import Actions
from playground.ui.dialogs.questions import ask_path_to_save, ask_text


def add_practice_commands(actions: Actions) -> None:
    lessons, store = actions.menus["lessons"], actions.store
    lessons.addSeparator()
    drawing = store.workers.queue()

    def start(code: ProblemCode) -> None:
        drawing.run(lambda: Bookmark(practice_lesson(code)), store.go_to)

    def start_new(model: str | None = None) -> None:
        start(ProblemCode.fresh(model or store.document.pane.model))

    def show_solved() -> None:
        def solved(code: ProblemCode) -> Bookmark:
            lesson = practice_lesson(code)
            return Bookmark(lesson, len(lesson.steps) - 1)

        drawing.run(partial(solved, ProblemCode.fresh(store.document.pane.model)), store.go_to)

    def start_typed(text: str) -> None:
        try:
            start(ProblemCode.typed(text, store.document.pane.model))
        except UserError as error:
            store.complain(str(error))

    def ask_code() -> None:
        ask_text(actions.window, tr("Open a problem"), tr("Its code, such as svm-2024:"), "", start_typed)

    actions.add(lessons, "practice.new", tr("New proble&m"), start_new)
    actions.add(lessons, "practice.solved", tr("Open a solved e&xample"), show_solved)
    actions.add(lessons, "practice.code", tr("Open a problem by its &code…"), ask_code)
    for model in MODELS:  # for the buttons in Learn, where no model is chosen
        store.commands[f"practice.new.{model}"] = partial(start_new, model)
    menu = actions.menu("worked", tr("Export a wor&ked example"), lessons)
    add = partial(actions.add, menu, enabled=lambda: len(store.document.dataset))
    add("worked.export", tr("With its &solution…"), partial(_export, actions, False))
    add("worked.export_question", tr("The &question only…"), partial(_export, actions, True))


def _export(actions: Actions, questions_only: bool) -> None:
    document = actions.store.document
    known = next(
        (r.outcome for r in actions.store.session.results if r and r.outcome.spec == document.spec()),
        None,
    )
    try:
        require_few_points(len(document.dataset.train_rows))
    except UserError as error:
        actions.store.complain(str(error))
        return

    from playground.render.worked_pdf import export_worked

    def write(path: Path) -> None:
        export_worked(document, known or attempt(document.spec()), LIGHT, path, questions_only)

    ask_path_to_save(
        actions.window, tr("Export a worked example"), Path(tr("worked example") + ".pdf"), "PDF",
        lambda path: actions.tasks.export(path, partial(write, path)),
    )  # fmt: skip
