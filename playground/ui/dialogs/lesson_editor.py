"""Writing a lesson: set up a scene in the window, add it as a step, type its text, save."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QListWidget, QPlainTextEdit, QWidget

from playground.core.lesson import Bookmark, Lesson, LessonStep
from playground.files import lessons
from playground.ui.dialogs.questions import ask, ask_path_to_open, ask_path_to_save
from playground.ui.store import Store
from playground.ui.widgets.basics import button, column, describe, holding, label, row

MARKUP_HELP = (
    "Write formulas as $\\frac{2}{\\|w\\|}$ and emphasis as **bold**. "
    "{train_accuracy}, {test_accuracy} or a parameter such as {C} shows the live number."
)


class LessonEditor(QDialog):
    """Stays open beside the window. Closing it only hides it, so the draft is kept."""

    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__(parent)
        self.setWindowTitle("Write a lesson")
        self._store, self._lane = store, store.workers.lane(keeps_all=True)
        self.lesson = self._saved = Lesson("My lesson", ())
        self._path = Path(f"my-lesson{lessons.SUFFIX}")
        self.title, self.steps, self.step_title = QLineEdit(), QListWidget(), QLineEdit()
        self.text, self.answer = QPlainTextEdit(tabChangesFocus=True), QPlainTextEdit(tabChangesFocus=True)
        self.answer.setPlaceholderText(
            "Optional. With an answer, the text is a question and this waits for a click."
        )
        for box in (self.text, self.answer):  # a few sentences each; the list of steps gets the rest
            box.setFixedHeight(6 * box.fontMetrics().lineSpacing())
        self.status = label(style="muted", wrap=True)
        fields = QFormLayout()
        fields.setContentsMargins(0, 0, 0, 0)
        for name, field in (("Step title", self.step_title), ("Text", self.text), ("Answer", self.answer)):
            fields.addRow(name, field)
            describe(field, name)
        describe(self.title, "Lesson title")
        describe(self.steps, "Steps")
        arrange = row(
            button("Up", "Move this step earlier.", partial(self._move, -1)),
            button("Down", "Move this step later.", partial(self._move, 1)),
            button("Remove", "Remove this step.", self._remove),
            None,
            button(
                "Show", "Show this step in the window.", lambda: store.go_to(Bookmark(self.lesson, self._row))
            ),
            button("Use current scene", "Replace this step's scene with the window's.", self._retake),
        )
        self._step_editor = holding(column(arrange, fields, label(MARKUP_HELP, "credit", wrap=True)))
        add = button(
            "Add current scene as a step", "The window's points, model and view.", self._add, "primary"
        )
        files = row(
            self.status,
            button("Open…", "Edit a saved lesson.", lambda: self.after_saving(self._choose_file)),
            button("Save…", "Save the lesson as a file.", self._save),
            button("Close", "Hide this; the draft is kept.", self.hide),
        )
        files.setStretch(0, 1)
        title = row(label("Lesson title"), self.title)
        self.setLayout(column(title, self.steps, add, self._step_editor, files, spacing=8, margins=(12, 12)))
        self.resize(500, 560)
        self.title.textEdited.connect(lambda text: setattr(self, "lesson", replace(self.lesson, title=text)))
        self.steps.currentRowChanged.connect(self._show_step)
        self.step_title.textEdited.connect(lambda text: self._change(title=text))
        self.text.textChanged.connect(lambda: self._change(text=self.text.toPlainText()))
        self.answer.textChanged.connect(lambda: self._change(answer=self.answer.toPlainText()))
        self._show_steps([], -1)

    def after_saving(self, proceed: Callable[[], None]) -> None:
        if self.lesson == self._saved or not self.lesson.steps:
            proceed()
        else:
            answers = {"Save": lambda: self._save(proceed), "Discard": proceed}
            ask(self._front, "Unsaved lesson", f"Save the lesson “{self.lesson.title}”?", answers)

    @property
    def _front(self) -> QWidget:
        return self if self.isVisible() else self.parentWidget() or self

    @property
    def _row(self) -> int:
        return self.steps.currentRow()

    def _add(self) -> None:
        steps = list(self.lesson.steps)
        steps.insert(self._row + 1, LessonStep(f"Step {len(steps) + 1}", "", self._store.document))
        self._show_steps(steps, self._row + 1)
        self.text.setFocus()

    def _retake(self) -> None:
        self._change(scene=self._store.document, revealed=None, controls=None)
        self.status.setText("This step now has the window's scene.")

    def _remove(self) -> None:
        self._show_steps([step for row, step in enumerate(self.lesson.steps) if row != self._row], self._row)

    def _move(self, by: int) -> None:
        steps, to = list(self.lesson.steps), max(self._row + by, 0)
        steps.insert(to, steps.pop(self._row))
        self._show_steps(steps, to)

    def _change(self, **changes: Any) -> None:
        if self._row >= 0:
            steps = list(self.lesson.steps)
            steps[self._row] = step = replace(steps[self._row], **changes)
            self.lesson = replace(self.lesson, steps=tuple(steps))
            self.steps.currentItem().setText(step.title)

    def _show_steps(self, steps: list[LessonStep], chosen: int) -> None:
        self.steps.setCurrentRow(-1)
        self.steps.clear()
        self.lesson = replace(self.lesson, steps=tuple(steps))
        self.title.setText(self.lesson.title)
        self.steps.addItems([step.title for step in steps])
        self.steps.setCurrentRow(min(chosen, len(steps) - 1))
        self._show_step()

    def _show_step(self) -> None:
        step = self.lesson.steps[self._row] if self._row >= 0 else None
        self._step_editor.setEnabled(step is not None)
        self.step_title.setText(step.title if step else "")
        self.text.setPlainText(step.text if step else "")
        self.answer.setPlainText(step.answer if step else "")

    def _choose_file(self) -> None:
        def opened(path: Path, lesson: Lesson) -> None:
            self.steps.setCurrentRow(-1)
            self.lesson = self._saved = lesson
            self._path = path
            self._show_steps(list(lesson.steps), 0)

        def load(path: Path) -> None:
            self._lane.run(partial(lessons.load_lesson, path), partial(opened, path), failed=self._fail)

        ask_path_to_open(self, "Open a lesson", [f"Lessons (*{lessons.SUFFIX})"], load)

    def _save(self, then: Callable[[], None] | None = None) -> None:
        lesson = self.lesson

        def written(path: Path, _: None) -> None:
            self._saved, self._path = lesson, path
            self.status.setText(f"Saved {path.name}.")
            if then:
                then()

        def write(path: Path) -> None:
            self._lane.run(
                partial(lessons.save_lesson, lesson, path), partial(written, path), failed=self._fail
            )

        ask_path_to_save(self._front, "Save the lesson", self._path, "Lesson", write)

    def _fail(self, message: str) -> None:
        self.status.setText(message)
        self.show()
