"""Writing a lesson: set up a scene in the window, add it as a step, type its words, save."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFormLayout,
    QGridLayout,
    QLayout,
    QListWidget,
    QPlainTextEdit,
    QScrollArea,
    QWidget,
)

from playground.core.adapter import ModelAdapter
from playground.core.messages import language, languages, tr
from playground.explain.questions import Question
from playground.lessons import lesson_file
from playground.lessons.lesson import Bookmark, Lesson, LessonStep, LessonWords, StepWords
from playground.lessons.narration import LONGEST_TEXT, too_long
from playground.models import ADAPTERS
from playground.render.language import native_name
from playground.ui.dialogs.life_cycle import LifeCycle
from playground.ui.dialogs.question_form import QuestionForm, line_edit, paragraph_edit, show_text
from playground.ui.dialogs.questions import ask_lesson_to_open
from playground.ui.dialogs.text_preview import TextPreview
from playground.ui.dialogs.translation_form import TranslationForm
from playground.ui.store import Store
from playground.ui.widgets.basics import button, caption, column, combo, describe, holding, label, row
from playground.ui.work import Work, new_draft

CONTROLS_A_ROW = 3


class LessonEditor(QDialog):
    """Shows the store's draft, beside the window. Closing it only hides it."""

    def __init__(self, parent: QWidget, store: Store, life_cycle: LifeCycle) -> None:
        super().__init__(parent)
        self._store, self._life_cycle = store, life_cycle
        self._typing: tuple[QWidget, int, Lesson] | None = None  # the last edit's field, step and result
        self._showing = False
        self.title, self.description = line_edit(tr("Lesson title")), line_edit(tr("Description"))
        self.title.textEdited.connect(lambda text: self._edit(self.title, title=text))
        self.description.textEdited.connect(lambda text: self._edit(self.description, description=text))
        self._about = holding(_form((tr("Lesson title"), self.title), (tr("Description"), self.description)))
        self._original, self.translation = holding(self._build_step_form()), TranslationForm()
        self.translation.edited.connect(self._translate)
        self._step_form = QScrollArea(widgetResizable=True)
        self._step_form.setWidget(holding(column(self._original, self.translation, None)))
        middle = row(self._build_step_list(), self._step_form, spacing=12)
        middle.setStretch(1, 1)
        self.setLayout(column(self._about, middle, self._build_file_row(), spacing=10, margins=(12, 12)))
        self.resize(860, 650)
        store = self._store
        store.watch(self._state, lambda _: self._show(self._row), in_gestures=False)

    def _build_step_list(self) -> QLayout:
        self.steps = QListWidget()
        self.steps.setMaximumWidth(220)
        describe(self.steps, tr("Steps"))
        self.steps.currentRowChanged.connect(lambda chosen: None if self._showing else self._show(chosen))
        self._add_button = button(
            tr("Add current scene as a step"),
            tr("The window's points, model and view."),
            self._add,
            "primary",
        )
        self._arrange = holding(
            row(
                button(tr("Up"), tr("Move this step earlier."), partial(self._move, -1)),
                button(tr("Down"), tr("Move this step later."), partial(self._move, 1)),
                button(tr("Remove"), tr("Remove this step."), self._remove),
            )
        )
        self.language = combo(tr("Language of the text"), tr("Every language shares the same scenes."))
        self.language.addItem(tr("Original text"), "")
        self.language.activated.connect(lambda: self._show(self._row))
        return column(self.language, self.steps, self._add_button, self._arrange)

    def _build_step_form(self) -> QLayout:
        self.step_title = line_edit(tr("Step title"))
        self.prompt = line_edit(tr("Question"), tr("Optional. It stays on screen beside the explanation."))
        self.step_title.textEdited.connect(lambda text: self._change(self.step_title, title=text))
        self.prompt.textEdited.connect(lambda text: self._change(self.prompt, prompt=text))
        self.text, self.answer = (
            self._text_box(tr("Text"), "text"),
            self._text_box(tr("Explanation"), "answer"),
        )
        self.answer.setPlaceholderText(tr("Optional. It waits for a reply or a reveal."))
        self.text_preview, self.answer_preview = TextPreview(self._store), TextPreview(self._store)
        self.question = QuestionForm()
        self.question.edited.connect(self._change_question)
        self._store.typing_ends.connect(self.question.tolerance.interpretText)
        self.all_controls = QCheckBox(tr("Show all the controls"))
        self.all_controls.clicked.connect(lambda on: self._change(None, controls=None if on else ()))
        self.controls: dict[tuple[str, str], QCheckBox] = {}
        self._control_grid = QGridLayout()
        scene = row(
            button(tr("Show"), tr("Show this step in the window."), partial(self._preview, False)),
            button(
                tr("Use current scene"),
                tr("Give this step the window's scene."),
                partial(self._take, "scene"),
            ),
            None,
        )
        self._show_answer = button(
            tr("Show the answer"), tr("Show this step's answer in the window."), partial(self._preview, True)
        )
        self._drop = button(
            tr("Use the step's"), tr("Keep the step's scene for the answer."),
            lambda: self._change(None, revealed=None),
        )  # fmt: skip
        take = button(
            tr("Use current scene for the answer"), tr("The answer then changes the scene to the window's."),
            partial(self._take, "revealed"),
        )  # fmt: skip
        markup = tr(
            "Write formulas as {formula} and emphasis as {bold}. {measure} or a parameter such as "
            "{parameter} shows the live number.",
            formula="$\\frac{2}{\\|w\\|}$", bold="**…**", measure="{unseen_accuracy}", parameter="{C}",
        )  # fmt: skip
        fields = _form(
            (tr("Step title"), self.step_title),
            (tr("Scene"), scene),
            (tr("Text"), column(self.text, self.text_preview, label(markup, "credit", wrap=True), spacing=2)),
            (tr("Question"), self.prompt),
            (tr("Answered by"), self.question),
            (tr("Explanation"), column(self.answer, self.answer_preview, spacing=2)),
            (tr("Answer's scene"), row(self._show_answer, take, self._drop, None)),
            (tr("Controls"), column(self.all_controls, self._control_grid)),
        )
        return column(fields, None)

    def _build_file_row(self) -> QLayout:
        self._undo = button(
            tr("Undo"), tr("Undo the last change to the lesson."), partial(self._travel, Work.undo)
        )
        self._redo = button(tr("Redo"), tr("Make that change again."), partial(self._travel, Work.redo))
        cycle, store = self._life_cycle, self._store
        self._save = button(tr("Save"), tr("Save the lesson."), lambda: cycle.save(store.draft))
        self._save_as = button(
            tr("Save as…"), tr("Save it under another name."), lambda: cycle.save_as(store.draft)
        )
        keys = QKeySequence.StandardKey
        for key, pressed in ((keys.Undo, self._undo), (keys.Redo, self._redo), (keys.Save, self._save)):
            QShortcut(key, self).activated.connect(pressed.click)
        self.status = label(style="error", wrap=True)
        files = row(
            self._undo,
            self._redo,
            self.status,
            button(tr("New"), tr("Start another lesson."), self._start_again),
            button(tr("Open…"), tr("Edit a saved lesson."), lambda: ask_lesson_to_open(self, self._open)),
            self._save,
            self._save_as,
            button(tr("Close"), tr("Hide this; the draft is kept."), self.hide),
        )
        files.setStretch(2, 1)
        return files

    def _text_box(self, name: str, field: str) -> QPlainTextEdit:
        box = paragraph_edit(name)
        box.textChanged.connect(lambda: self._change(box, **{field: box.toPlainText()}))
        return box

    @property
    def _lesson(self) -> Lesson:
        return self._store.draft.content

    @property
    def _row(self) -> int:
        return self.steps.currentRow()

    def _edit(self, field: QWidget | None, **changes: Any) -> None:
        """Edit the draft. Consecutive typing in one field is one undo step."""
        draft, edited = self._store.draft, replace(self._lesson, **changes)
        if edited == draft.content:
            return
        if field and _excess(edited) > _excess(draft.content):
            self._store.complain(too_long())
            self._show(self._row)
            return
        if self._typing == (field, self._row, draft.content) and draft.history.done:
            draft.undo()
            draft.history.undone.clear()
        began = draft.content
        draft.edit(tr("Edit the lesson"), edited)
        self._typing = (field, self._row, edited) if field and edited != began else None
        self._store.notify()

    def _change(self, field: QWidget | None, **changes: Any) -> None:
        if self._row >= 0 and not self._showing:
            steps = list(self._lesson.steps)
            steps[self._row] = replace(steps[self._row], **changes)
            self._edit(field, steps=tuple(steps))

    def _change_question(self, field: QWidget | None, question: Question | None, choices: list[str]) -> None:
        step = self._lesson.steps[self._row].with_question(question, tuple(choices))
        self._change(field, **vars(step))

    def _translate(self, field: QWidget, cover: LessonWords, words: StepWords) -> None:
        code, steps = self.language.currentData(), list(self._lesson.steps)
        steps[self._row] = steps[self._row].with_translation(code, words)
        self._edit(
            field, steps=tuple(steps), translations=self._lesson.with_translation(code, cover).translations
        )

    def _keep_control(self, name: str, box: QCheckBox, _: bool = False) -> None:
        others = tuple(other for other in self._lesson.steps[self._row].controls or () if other != name)
        self._change(None, controls=(*others, name) if box.isChecked() else others)

    def _take(self, scene: str) -> None:
        self._store.finish_typing()
        self._change(None, **{scene: self._store.document})
        self._store.tell(tr("The lesson now has this scene."))

    def _preview(self, revealed: bool) -> None:
        self._store.finish_typing()
        self._store.go_to(Bookmark(self._lesson, self._row, revealed))

    def _rearrange(self, steps: Sequence[LessonStep], chosen: int) -> None:
        self._edit(None, steps=tuple(steps))
        self._show(chosen)

    def _add(self) -> None:
        self._store.finish_typing()
        steps = list(self._lesson.steps)
        title = tr("Step {number}", number=len(steps) + 1)
        steps.insert(self._row + 1, LessonStep(title, "", self._store.document, controls=()))
        self.language.setCurrentIndex(0)
        self._rearrange(steps, self._row + 1)
        self.text.setFocus()

    def _remove(self) -> None:
        self._rearrange(
            [step for index, step in enumerate(self._lesson.steps) if index != self._row], self._row
        )
        self.steps.setFocus()  # a text box would take Ctrl+Z for its own typing

    def _move(self, by: int) -> None:
        steps, to = list(self._lesson.steps), max(self._row + by, 0)
        steps.insert(to, steps.pop(self._row))
        self._rearrange(steps, to)

    def _travel(self, move: Callable[[Work[Lesson]], None]) -> None:
        """Undo or redo, and show the step that it changed."""
        self._typing, before = None, self._lesson.steps
        move(self._store.draft)
        changed = (i for i, step in enumerate(self._lesson.steps) if before[i : i + 1] != (step,))
        self._store.notify()
        self._show(next(changed, self._row))

    def _start_again(self) -> None:
        self._life_cycle.after_saving(self._store.draft, lambda: self._take_up(new_draft()))

    def _open(self, path: Path) -> None:
        self._life_cycle.open(path, lambda: self._store.draft, self._take_up)

    def _take_up(self, draft: Work[Lesson]) -> None:
        self._store.draft, self._typing = draft, None
        self._store.notify()
        translated = language() in draft.content.languages
        self.language.setCurrentIndex(self.language.findData(language() if translated else ""))
        self._show(0)

    def _state(self) -> object:
        draft = self._store.draft
        return draft, draft.content, draft.path, draft.saved, self._store.session.message

    def _show(self, chosen: int) -> None:
        draft, lesson, message = self._store.draft, self._lesson, self._store.session.message
        self._showing = True
        try:
            titles = [step.title for step in lesson.steps]
            if titles != [self.steps.item(index).text() for index in range(self.steps.count())]:
                self.steps.clear()
                self.steps.addItems(titles)
            self.steps.setCurrentRow(min(max(chosen, 0), len(titles) - 1))
            self._show_step(lesson.steps[self._row] if titles else None)
        finally:
            self._showing = False
        show_text(self.title, lesson.title)
        show_text(self.description, lesson.description)
        self._show_translation(lesson)
        self._undo.setEnabled(bool(draft.history.done))
        self._redo.setEnabled(bool(draft.history.undone))
        self._add_button.setEnabled(len(titles) < lesson_file.MAX_STEPS)
        for part in (self._save, self._save_as, self._arrange, self._step_form, self.language):
            part.setEnabled(bool(titles))
        self.status.setText(message.text if message and message.is_error else "")
        self.setWindowTitle((draft.path.name if draft.path else tr("Write a lesson")) + "[*]")
        self.setWindowModified(draft.modified)

    def _show_translation(self, lesson: Lesson) -> None:
        for code in sorted({*languages(), *lesson.languages}):
            if self.language.findData(code) < 0:
                self.language.addItem(tr("Translation: {language}", language=native_name(code)), code)
        if not lesson.steps:
            self.language.setCurrentIndex(0)
        if code := self.language.currentData():
            self.translation.show_step(lesson, lesson.steps[self._row], code)
        self._about.setVisible(not code)
        self._original.setVisible(not code)
        self.translation.setVisible(bool(code))

    def _offer_controls(self, adapter: ModelAdapter) -> None:
        """Add checkboxes for a model's controls on demand, since a model may be registered at any time."""
        names = {"model": tr("Choice of model")} | {param.name: param.label for param in adapter.params}
        for index, (name, text) in enumerate(names.items()):
            if (adapter.name, name) not in self.controls:
                self.controls[adapter.name, name] = box = QCheckBox(caption(text))
                box.clicked.connect(partial(self._keep_control, name, box))
                line, place = divmod(index, CONTROLS_A_ROW)
                self._control_grid.addWidget(box, line, place, Qt.AlignmentFlag.AlignLeft)

    def _show_step(self, step: LessonStep | None) -> None:
        show_text(self.step_title, step.title if step else "")
        show_text(self.prompt, step.prompt if step else "")
        show_text(self.text, step.text if step else "")
        show_text(self.answer, step.answer if step else "")
        scene = step.scene if step else self._store.document
        self.text_preview.show_text(step.text if step else "", scene, scene)
        self.answer_preview.show_text(step.answer if step else "", (step and step.revealed) or scene, scene)
        self.question.show_step(step)
        self._show_answer.setEnabled(bool(step and step.asks))
        self._drop.setEnabled(bool(step and step.revealed))
        if step:
            self._offer_controls(ADAPTERS[step.scene.pane.model])
        kept = step.controls if step else None
        self.all_controls.setChecked(kept is None)
        for (model, name), check in self.controls.items():
            check.setVisible(step is not None and kept is not None and model == step.scene.pane.model)
            check.setChecked(name in (kept or ()))


def _excess(lesson: Lesson) -> int:
    """The number of characters over the limit. Edits that reduce it are allowed."""
    covers: list[Lesson | LessonWords] = [lesson, *lesson.translations.values()]
    texts = [text for cover in covers for text in (cover.title, cover.description)]
    for step in lesson.steps:
        versions: list[LessonStep | StepWords] = [step, *step.translations.values()]
        for words in versions:
            texts += words.title, words.text, words.prompt, *words.choices, words.answer
    return sum(max(len(text) - LONGEST_TEXT, 0) for text in texts)


def _form(*rows: tuple[str, QWidget | QLayout]) -> QFormLayout:
    form = QFormLayout()
    form.setContentsMargins(0, 0, 0, 0)
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in rows:
        form.addRow(name, field)
    return form
