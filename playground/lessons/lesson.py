"""Lessons: scenes with a few sentences each, and questions about them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import Path

import numpy as np

from playground.core.dataset import Dataset
from playground.core.document import BYTES_PER_POINT, Document
from playground.core.errors import UserError
from playground.core.messages import language, tr
from playground.explain.questions import Question, Reply, Verdict, is_complete
from playground.explain.worked.problems import Task

MOVING = re.compile(r"\b(drag|move|erase)\b|拖动|移动|擦除", re.IGNORECASE)


@dataclass(frozen=True)
class StepWords:
    """A step's words in one language. In a translation, an empty one is yet to be translated."""

    title: str = ""
    text: str = ""
    prompt: str = ""
    choices: tuple[str, ...] = ()
    answer: str = ""


@dataclass(frozen=True)
class LessonWords:
    title: str = ""
    description: str = ""


def _worded(own: str, translated: str | None) -> str:
    """The translation if there is one, else the original. An empty original stays empty."""
    return own and (translated or own)


@dataclass(frozen=True)
class LessonStep:
    """One step. `title`, `text`, `prompt`, `choices` and `answer` are in the lesson's own language."""

    title: str
    text: str
    scene: Document
    answer: str = ""  # the explanation, shown after a reply or a reveal
    revealed: Document | None = None  # the scene that goes with the answer, where it differs
    controls: tuple[str, ...] | None = None  # the parameters to keep on screen
    prompt: str = ""  # the question in words; without one, the text is the question
    choices: tuple[str, ...] = ()  # of a ChoiceQuestion
    question: Question | None = None  # how a reply is taken and checked
    translations: Mapping[str, StepWords] = field(default_factory=dict, hash=False)  # by language code
    task: Task | None = field(default=None, compare=False)  # in practice, where the scene cannot be edited

    @property
    def words(self) -> StepWords:
        """The step's text in the window's language, falling back to the original."""
        other = self.translation(language())
        return StepWords(
            _worded(self.title, other.title),
            _worded(self.text, other.text),
            _worded(self.prompt, other.prompt),
            tuple(map(_worded, self.choices, other.choices)),
            _worded(self.answer, other.answer),
        )

    def translation(self, code: str) -> StepWords:
        """The translation into `code`, padded or cut to one entry per choice."""
        other = self.translations.get(code, StepWords())
        pairs = zip_longest(self.choices, other.choices[: len(self.choices)], fillvalue="")
        return replace(other, choices=tuple(translated for _, translated in pairs))

    def with_translation(self, code: str, words: StepWords) -> "LessonStep":
        words = words if any(words.choices) else replace(words, choices=())
        given = {**self.translations, code: words}
        return replace(self, translations={key: one for key, one in given.items() if one != StepWords()})

    def with_question(self, question: Question | None, choices: tuple[str, ...]) -> "LessonStep":
        """Replace the question and its choices. Translations of removed choices are dropped."""
        step = replace(self, question=question, choices=choices)
        for code in self.translations:
            step = step.with_translation(code, step.translation(code))
        return step

    @property
    def asks(self) -> bool:
        return bool(self.answer or self.question)

    @property
    def invites_moves(self) -> bool:
        """Whether its words ask the student to move or erase something."""
        return bool(MOVING.search(f"{self.text} {self.prompt} {self.answer}"))

    def require_same_problem(self, shown: Document, edited: Document) -> None:
        """Refuses an edit of anything that a practice question's answer depends on."""
        new, old = edited.dataset, shown.dataset
        if self.task and (
            not same_points(new, old)
            or (new.classes, new.positive, new.table) != (old.classes, old.positive, old.table)
            or _model(edited) != _model(shown)
            or (self.scene.probe is not None and edited.probe != shown.probe)
        ):
            raise UserError(tr("A problem stays as it is given. You can change it in its last step."))

    def carried_over(self, asked: Document, shown: Document, replied: bool) -> Document:
        """The answer's scene, with the student's changes to the question's scene unless the answer overrides
        them.

        A reply refers to the question's points, so they also replace any points edited on an earlier visit.
        """
        before, after = self.scene, self.revealed or self.scene
        wanted = replied or not same_points(asked.dataset, before.dataset)
        differ = not same_points(asked.dataset, shown.dataset)
        if wanted and differ and same_points(before.dataset, after.dataset):
            shown = replace(
                shown, dataset=asked.dataset, recipe=asked.recipe, builtin=asked.builtin,
                test_percent=asked.test_percent,
            )  # fmt: skip
        if _model(asked) != _model(before) == _model(after):
            shown = replace(shown, panes=asked.panes, active=asked.active, standardize=asked.standardize)
        if asked.probe != before.probe == after.probe:
            shown = replace(shown, probe=asked.probe)
        return shown


def _model(document: Document) -> object:
    return document.panes, document.standardize


def same_points(first: Dataset, second: Dataset) -> bool:
    return all(np.array_equal(getattr(first, a), getattr(second, a)) for a in ("points", "labels", "is_test"))


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[LessonStep, ...]
    description: str = ""
    translations: Mapping[str, LessonWords] = field(default_factory=dict, hash=False)  # by language code
    folder: Path | None = field(default=None, compare=False)  # of the file that it was read from
    practice: str = ""  # for a practice problem, its kind
    code: str = ""  # and its code

    @property
    def words(self) -> LessonWords:
        other = self.translation(language())
        return LessonWords(_worded(self.title, other.title), _worded(self.description, other.description))

    @property
    def languages(self) -> set[str]:
        """The languages that any part of the lesson is translated into."""
        return {*self.translations, *(code for step in self.steps for code in step.translations)}

    def translation(self, code: str) -> LessonWords:
        return self.translations.get(code, LessonWords())

    def with_translation(self, code: str, words: LessonWords) -> "Lesson":
        given = {**self.translations, code: words}
        return replace(self, translations={key: one for key, one in given.items() if one != LessonWords()})

    def places(self) -> Iterator["Bookmark"]:
        """Every screen, in order."""
        for index, step in enumerate(self.steps):
            yield Bookmark(self, index)
            if step.asks:
                yield Bookmark(self, index, True)

    def same_work(self, other: "Lesson") -> bool:
        return self == other

    def bytes_beyond(self, other: "Lesson") -> int:
        return sum(BYTES_PER_POINT * len(dataset) for dataset in self._datasets() - other._datasets())

    def with_presentation_of(self, current: "Lesson", left: "Lesson") -> "Lesson":
        return self

    def _datasets(self) -> set[Dataset]:
        return {scene.dataset for step in self.steps for scene in (step.scene, step.revealed) if scene}


@dataclass(frozen=True)
class Bookmark:
    """A place in a lesson, and how the student has answered there."""

    lesson: Lesson
    index: int = 0
    revealed: bool = False
    reply: Reply | None = None
    asked: Document | None = None  # the question's scene, as it stood at the reveal
    verdict: Verdict | None = None  # filled in by a worker after the reveal
    alone: bool = False  # the step was opened for its question, and leads on to the lesson's start
    # In practice:
    tries: tuple[tuple[int, bool], ...] = ()  # each step's index so far, and whether its reply was right
    missed: tuple[Reply, Verdict] | None = None  # this question's first reply, while it waits for a second

    @property
    def step(self) -> LessonStep:
        return self.lesson.steps[self.index]

    @property
    def scene(self) -> Document:
        return (self.revealed and self.step.revealed) or self.step.scene

    @property
    def asking(self) -> bool:
        return self.step.asks and not self.revealed

    @property
    def unanswered(self) -> "Bookmark":
        return replace(self, reply=None, asked=None, verdict=None)

    @property
    def has_new_reply(self) -> bool:
        return is_complete(self.reply) and not (self.missed and self.missed[0] == self.reply)

    def tries_at(self, index: int) -> list[bool]:
        """Only two count. Seeing the answer uses up both."""
        return [right for step, right in self.tries if step == index][:2]

    def tried(self, *right: bool) -> "Bookmark":
        return replace(self, tries=(*self.tries, *((self.index, one) for one in right)), missed=None)

    @property
    def position(self) -> str:
        if self.alone:
            return tr("From the lesson “{lesson}”", lesson=self.lesson.words.title)
        return tr(
            "{lesson}, step {number} of {count}",
            lesson=self.lesson.words.title, number=self.index + 1, count=len(self.lesson.steps),
        )  # fmt: skip

    def following(self) -> "Bookmark | None":
        if self.asking:
            return replace(self, revealed=True)
        if self.alone:
            return self._at(0)
        return self._at(self.index + 1) if self.index + 1 < len(self.lesson.steps) else None

    def preceding(self) -> "Bookmark | None":
        if self.revealed:
            return replace(self._at(self.index), alone=self.alone)
        if self.index == 0 or self.alone:
            return None
        return self._at(self.index - 1, self.lesson.steps[self.index - 1].asks)

    def _at(self, index: int, revealed: bool = False) -> "Bookmark":
        return Bookmark(self.lesson, index, revealed, tries=self.tries)
