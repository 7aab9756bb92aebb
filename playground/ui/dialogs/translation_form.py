"""The lesson editor's fields for a translation: each of the lesson's own texts, with a box under it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QLabel, QLineEdit, QPlainTextEdit, QWidget

from playground.core.messages import tr
from playground.explain.questions import MAX_CHOICES
from playground.lessons.lesson import Lesson, LessonStep, LessonWords, StepWords
from playground.ui.dialogs.question_form import line_edit, paragraph_edit, show_text
from playground.ui.widgets.basics import column, holding, label

Box = QLineEdit | QPlainTextEdit


class TranslationForm(QWidget):
    edited = Signal(object, object, object)  # the field in use, the lesson's words, the step's words

    def __init__(self) -> None:
        super().__init__()
        self.title, self.description = line_edit(tr("Lesson title")), line_edit(tr("Description"))
        self.step_title, self.prompt = line_edit(tr("Step title")), line_edit(tr("Question"))
        self.text, self.answer = paragraph_edit(tr("Text")), paragraph_edit(tr("Explanation"))
        self.choices = [line_edit(tr("Choice {number}", number=n + 1)) for n in range(MAX_CHOICES)]
        self._form = QFormLayout(self)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._rows: list[tuple[QLabel, Box]] = []
        self._choice_count = 0
        boxes: list[Box] = [self.title, self.description, self.step_title, self.text, self.prompt]
        for box in (*boxes, *self.choices, self.answer):
            original = label(style="muted", wrap=True)
            self._rows.append((original, box))
            self._form.addRow(box.accessibleName(), holding(column(original, box, spacing=2)))
            box.setPlaceholderText(tr("Left empty, it shows the original."))
            typed = box.textEdited if isinstance(box, QLineEdit) else box.textChanged
            typed.connect(lambda *_, box=box: self._report(box))

    def show_step(self, lesson: Lesson, step: LessonStep, code: str) -> None:
        own, translated = _texts(lesson, step), _texts(lesson.translation(code), step.translation(code))
        self.blockSignals(True)
        for index, (original, box) in enumerate(self._rows):
            original.setText(own[index])
            show_text(box, translated[index])
            self._form.setRowVisible(index, bool(own[index]))
        self.blockSignals(False)
        self._choice_count = len(step.choices)

    def _report(self, box: Box) -> None:
        choices = tuple(choice.text() for choice in self.choices[: self._choice_count])
        step = StepWords(
            self.step_title.text(),
            self.text.toPlainText(),
            self.prompt.text(),
            choices,
            self.answer.toPlainText(),
        )
        self.edited.emit(box, LessonWords(self.title.text(), self.description.text()), step)


def _texts(lesson: Lesson | LessonWords, step: LessonStep | StepWords) -> list[str]:
    """The texts of the lesson and the step, in the order of the form's rows."""
    choices = [*step.choices, *[""] * (MAX_CHOICES - len(step.choices))]
    return [lesson.title, lesson.description, step.title, step.text, step.prompt, *choices, step.answer]
