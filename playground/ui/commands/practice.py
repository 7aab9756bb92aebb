"""Practice problems and worked solutions."""

from functools import partial
from pathlib import Path

from playground.core.errors import UserError
from playground.core.messages import tr
from playground.engine.fitting import attempt
from playground.families.worked.example import require_few_points
from playground.render.theme import LIGHT
from playground.render.worked_pdf import export_worked
from playground.ui.commands.actions import Actions
from playground.ui.dialogs.questions import ask_path_to_save


def add_practice_commands(actions: Actions) -> None:
    lessons, store = actions.menus["lessons"], actions.store
    lessons.addSeparator()
    menu = actions.menu("worked", tr("Export a wor&ked example"), lessons)
    add = partial(actions.add, menu, enabled=lambda: len(store.document.dataset))
    add("worked.export", tr("With its &solution…"), partial(_export, actions, False))
    add("worked.export_question", tr("The &question only…"), partial(_export, actions, True))


def _export(actions: Actions, questions_only: bool) -> None:
    document = actions.store.document
    known = next(
        (r.outcome for r in actions.store.session.results if r and r.outcome.subject == document.subject()),
        None,
    )
    try:
        require_few_points(len(document.dataset.train_rows))
    except UserError as error:
        actions.store.complain(str(error))
        return

    def write(path: Path) -> None:
        export_worked(document, known or attempt(document.subject()), LIGHT, path, questions_only)

    ask_path_to_save(
        actions.window, tr("Export a worked example"), Path(tr("worked example") + ".pdf"), "PDF",
        lambda path: actions.tasks.export(path, partial(write, path)),
    )  # fmt: skip
