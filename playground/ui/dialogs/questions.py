"""Short questions: a choice, a name, a file."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QInputDialog, QMessageBox, QWidget

from playground.core.messages import tr
from playground.lessons import lesson_file
from playground.ui.widgets.basics import caption


def show_once(dialog: QDialog) -> None:
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def ask(
    parent: QWidget,
    title: str,
    text: str,
    answers: Mapping[str, Callable[[], object]],
    otherwise: tuple[str, Callable[[], object]] = (tr("Cancel"), lambda: None),
) -> None:
    """Show a message box. The first answer is the default, and Escape gives `otherwise`."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    choices = {
        box.addButton(caption(name), QMessageBox.ButtonRole.AcceptRole): run for name, run in answers.items()
    }
    for first in list(choices)[:1]:
        box.setDefaultButton(first)
        first.setObjectName("primary")
    box.setEscapeButton(box.addButton(otherwise[0], QMessageBox.ButtonRole.RejectRole))
    box.finished.connect(
        lambda _: next((run for b, run in choices.items() if b is box.clickedButton()), otherwise[1])()
    )
    show_once(box)


def ask_text(parent: QWidget, title: str, prompt: str, text: str, then: Callable[[str], None]) -> None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(prompt)
    dialog.setTextValue(text)
    dialog.setOkButtonText(tr("OK"))
    dialog.setCancelButtonText(tr("Cancel"))
    dialog.textValueSelected.connect(then)
    show_once(dialog)


def last_folder() -> Path:
    application = QApplication.instance()
    assert application
    return Path(application.property("last_folder") or Path.home())


def _file_dialog(parent: QWidget, title: str, suggestion: Path) -> QFileDialog:
    """A file dialog that starts in the last used folder, unless `suggestion` has its own."""
    application = QApplication.instance()
    assert application
    dialog = QFileDialog(parent, title, str(last_folder() / suggestion))
    dialog.fileSelected.connect(lambda name: application.setProperty("last_folder", str(Path(name).parent)))
    return dialog


def ask_path_to_open(
    parent: QWidget,
    title: str,
    filters: Sequence[str],
    then: Callable[[Path], None],
    folder: Path | None = None,
) -> None:
    dialog = _file_dialog(parent, title, folder or Path())
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters(list(filters))
    dialog.accepted.connect(lambda: then(Path(dialog.selectedFiles()[0])))
    show_once(dialog)


def ask_path_to_save(
    parent: QWidget,
    title: str,
    suggestion: Path,
    kind: str,
    then: Callable[[Path], None],
    others: Sequence[str] = (),
) -> None:
    """Ask where to save.

    The suggestion's suffix is appended, even to “run 1.5”, unless one of `others` is typed.
    """
    dialog = _file_dialog(parent, title, suggestion)
    dialog.setNameFilter(f"{kind} (*{suggestion.suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggestion.suffix)

    def chosen() -> None:
        path = Path(dialog.selectedFiles()[0])
        whole = path.with_name(path.name + suggestion.suffix)
        if path.suffix.lower() in (suggestion.suffix.lower(), *others):
            then(path)
        elif whole.exists():
            ask(
                parent,
                title,
                tr("{file} already exists.", file=whole.name),
                {tr("Replace"): lambda: then(whole)},
            )
        else:
            then(whole)

    dialog.accepted.connect(chosen)
    show_once(dialog)


def ask_lesson_to_open(parent: QWidget, then: Callable[[Path], None]) -> None:
    ask_path_to_open(
        parent, tr("Open a lesson"), [tr("Lessons ({files})", files=f"*{lesson_file.SUFFIX}")], then
    )
