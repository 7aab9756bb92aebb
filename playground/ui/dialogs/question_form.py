"""The lesson editor's fields for how a step's question is answered and checked."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDoubleSpinBox, QLineEdit, QPlainTextEdit, QWidget

from playground.core.errors import UserError
from playground.core.messages import tr
from playground.explain.questions import (
    ALWAYS,
    MAX_CHOICES,
    POINT_SETS,
    QUESTION_KINDS,
    ChoiceQuestion,
    ClassQuestion,
    NumberQuestion,
    PointsQuestion,
    Question,
    SplitQuestion,
    kind_of,
)
from playground.lessons.lesson import LessonStep
from playground.lessons.marking import comparisons, require_measure
from playground.lessons.typed_numbers import TypedNumber
from playground.lessons.worksheet import giveaway
from playground.ui.widgets.basics import column, combo, describe, holding, label, row

KINDS = {
    "": tr("Nothing: the answer is only revealed"),
    "choice": tr("A choice"),
    "number": tr("A number"),
    "class": tr("The probe's class"),
    "points": tr("Clicks on a set of points"),
    "split": tr("A click that places the first split"),
}


def line_edit(name: str, placeholder: str = "") -> QLineEdit:
    box = QLineEdit(placeholderText=placeholder, maxLength=2**30)  # or Qt cuts a long saved text short
    describe(box, name)
    return box


def paragraph_edit(name: str) -> QPlainTextEdit:
    box = QPlainTextEdit(tabChangesFocus=True)
    describe(box, name)
    box.setFixedHeight(5 * box.fontMetrics().lineSpacing())
    return box


def show_text(box: QLineEdit | QPlainTextEdit, text: str) -> None:
    """Set a box's text only if it differs, so that the caret does not jump during typing."""
    if isinstance(box, QPlainTextEdit):
        if box.toPlainText() != text:
            box.setPlainText(text)
    elif box.text() != text:
        box.setText(text)
        box.setCursorPosition(0)


class QuestionForm(QWidget):
    edited = Signal(object, object, object)  # the field in use, the question, its choices

    def __init__(self) -> None:
        super().__init__()
        self._question: Question | None = None
        self.kind, self.target = combo(tr("Answered by")), combo(tr("Points to click"))
        for box, options in ((self.kind, KINDS), (self.target, POINT_SETS)):
            for name, text in options.items():
                box.addItem(text, name)
        numbers = range(1, MAX_CHOICES + 1)
        self.choices = [line_edit(name := tr("Choice {number}", number=n), name) for n in numbers]
        example = tr("Right when: {always}, or {example}", always=ALWAYS, example="{margin} > 1")
        self.conditions = [line_edit(tr("When choice {number} is right", number=n), example) for n in numbers]
        self._rows = [holding(row(*pair)) for pair in zip(self.choices, self.conditions, strict=True)]
        self.measure = line_edit(
            tr("Measurement"), tr("The answer, such as 2/3, or a measurement, such as {name}", name="margin")
        )
        self.tolerance = QDoubleSpinBox(decimals=4, maximum=1e9, prefix="± ")
        self.tolerance.setKeyboardTracking(False)
        describe(self.tolerance, tr("Tolerance"), tr("How far off a reply may be and still count as right."))
        self.problem = label(style="error", wrap=True)
        details = row(self.target, self.measure, self.tolerance)
        self.setLayout(column(self.kind, *self._rows, details, self.problem, spacing=4))
        self.kind.activated.connect(self._choose_kind)
        self.target.activated.connect(lambda: self._change(None, target=self.target.currentData()))
        self.measure.textEdited.connect(lambda text: self._change(self.measure, measure=text))
        self.tolerance.valueChanged.connect(lambda value: self._change(self.tolerance, tolerance=value))
        for field in (*self.choices, *self.conditions):
            field.textEdited.connect(lambda _, field=field: self._change_choices(field))

    def show_step(self, step: LessonStep | None) -> None:
        self._question = question = step.question if step else None
        self.kind.setCurrentIndex(self.kind.findData(kind_of(question) if question else ""))
        choices = step.choices if step else ()
        conditions = question.conditions if isinstance(question, ChoiceQuestion) else ()
        for index, line in enumerate(self._rows):
            show_text(self.choices[index], choices[index] if index < len(choices) else "")
            show_text(self.conditions[index], conditions[index] if index < len(conditions) else "")
            line.setVisible(isinstance(question, ChoiceQuestion) and index <= max(len(choices), 1))
        self.target.setVisible(isinstance(question, PointsQuestion))
        self.measure.setVisible(isinstance(question, NumberQuestion))
        self.tolerance.setVisible(isinstance(question, NumberQuestion | SplitQuestion))
        if isinstance(question, PointsQuestion):
            self.target.setCurrentIndex(self.target.findData(question.target))
        if isinstance(question, NumberQuestion):
            show_text(self.measure, question.measure)
        if isinstance(question, NumberQuestion | SplitQuestion):
            self.tolerance.blockSignals(True)
            self.tolerance.setSuffix("%" if isinstance(question, SplitQuestion) else "")
            self.tolerance.setValue(question.tolerance)
            self.tolerance.blockSignals(False)
        self.problem.setText(_problem(step) or giveaway(step) if step else "")
        self.problem.setVisible(bool(self.problem.text()))

    def _choose_kind(self) -> None:
        name = self.kind.currentData()
        if name != (kind_of(self._question) if self._question else ""):
            self.edited.emit(None, QUESTION_KINDS[name]() if name else None, [])

    def _change(self, field: QWidget | None, **changes: object) -> None:
        if self._question:
            self.edited.emit(field, replace(self._question, **changes), [])  # type: ignore[arg-type]

    def _change_choices(self, field: QWidget) -> None:
        rows = [(a.text(), b.text()) for a, b in zip(self.choices, self.conditions, strict=True)]
        while rows and not any(rows[-1]):
            rows.pop()
        self.edited.emit(field, ChoiceQuestion(tuple(when for _, when in rows)), [text for text, _ in rows])


def _problem(step: LessonStep) -> str:
    """Why the question cannot be checked, or empty. The draft can be saved either way."""
    question = step.question
    try:
        if (
            isinstance(question, NumberQuestion)
            and question.measure
            and not TypedNumber.read(question.measure)
        ):
            require_measure(question.measure)
        if isinstance(question, ChoiceQuestion):
            for condition in question.conditions:
                comparisons(condition)
            if step.choices and not any(condition.strip() for condition in question.conditions):
                return tr("No choice is right yet: type “{always}” beside one.", always=ALWAYS)
    except UserError as error:
        return str(error)
    needs_probe = question in (ClassQuestion(), PointsQuestion("neighbours"))
    return tr("The scene has no probe.") if needs_probe and not (step.revealed or step.scene).probe else ""
