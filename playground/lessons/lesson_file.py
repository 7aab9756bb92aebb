"""The .lesson file. docs/reference/lesson-format.md describes the format."""

import json
import re
from dataclasses import asdict, dataclass, fields, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from playground.core.assets import ASSETS
from playground.core.dataset import Dataset
from playground.core.document import Document
from playground.core.errors import UserError
from playground.core.messages import tr
from playground.core.projection import STRIP, ColumnPair, Components, SlicePlace
from playground.engine.documents import blank_document
from playground.explain.questions import (
    MAX_CHOICES,
    POINT_SETS,
    QUESTION_KINDS,
    ChoiceQuestion,
    Question,
    kind_of,
)
from playground.files.envelope import Json, numbers, one_of, read_json, sized, typed, write_json
from playground.files.migration import migrate_scene
from playground.files.saved import decode_document, encode_document
from playground.lessons.lesson import Lesson, LessonStep, LessonWords, StepWords
from playground.lessons.scenes import check_fields, with_scene

SUFFIX = ".lesson"
KIND = "Boundary Lab lesson"
VERSION = 3
MAX_STEPS = 200
LANGUAGE_CODE = re.compile("[a-z]{2,3}(_[A-Za-z]{2,4})?")
WORD_FIELDS = ("title", "text", "question", "choices", "answer")
STEP_FIELDS = (
    *WORD_FIELDS, "translations", "check", "controls", "scene", "reveal", "document", "revealed_document",
)  # fmt: skip

_loaded: dict[str, Lesson] = {}  # the built-in ones, by name


@dataclass(frozen=True)
class LessonOutline:
    title: str
    description: str
    steps: int


@cache
def builtin_lessons() -> dict[str, Path]:
    """The built-in lessons' paths by name, in teaching order. A file is called NUMBER-NAME.lesson."""
    paths = sorted((ASSETS / "lessons").glob(f"*{SUFFIX}"), key=lambda path: int(path.stem.split("-")[0]))
    return {path.stem.split("-", 1)[1]: path for path in paths}


def builtin_outline(path: Path) -> LessonOutline:
    """A lesson's translated title, description and steps, read without building its scenes."""
    cover, steps = _builtin_cover(path)
    return LessonOutline(cover.words.title, cover.words.description, steps)


@cache
def _builtin_cover(path: Path) -> tuple[Lesson, int]:
    saved = json.loads(path.read_text(encoding="utf-8"))
    return _decode_cover(saved, saved["version"]), len(saved["steps"])


def builtin_title(path: Path) -> str:
    return builtin_outline(path).title


def builtin_name(lesson: Lesson) -> str | None:
    """The name of a built-in lesson. None for any other, even an edited copy with the same title."""
    return next((name for name in builtin_lessons() if _loaded.get(name) is lesson), None)


def adjoining_lesson(lesson: Lesson, step: int) -> Path | None:
    """The next (`step` = 1) or previous (−1) built-in lesson, so that a clicker can run the whole course."""
    known, name = builtin_lessons(), builtin_name(lesson)
    index = list(known).index(name) + step if name else -1
    return list(known.values())[index] if 0 <= index < len(known) else None


def find_lesson(name: str) -> Path:
    known = builtin_lessons()
    if name not in known and not Path(name).exists():
        raise UserError(
            tr(
                "There is no lesson “{name}”. Give a .lesson file or one of {known}.",
                name=name, known=", ".join(known),
            )
        )  # fmt: skip
    return known.get(name, Path(name))


def load_lesson(path: Path) -> Lesson:
    """Read a lesson. Built-in ones are cached, since the store recognises their scenes by identity."""
    name = next((name for name, own in builtin_lessons().items() if own == path), None)
    if name in _loaded:
        return _loaded[name]
    lesson = read_json(path, KIND, VERSION, partial(_decode_lesson, folder=path.absolute().parent))
    return lesson if name is None else _loaded.setdefault(name, lesson)


def save_lesson(lesson: Lesson, path: Path) -> None:
    _check_length(len(lesson.steps))
    steps = [_encode_step(step, path.parent) for step in lesson.steps]
    translations = {code: asdict(words) for code, words in lesson.translations.items()}
    cover = {"title": lesson.title, "description": lesson.description, "translations": translations}
    write_json(path, KIND, VERSION, {**cover, "steps": steps})


def _encode_words(words: StepWords | LessonStep) -> Json:
    texts = words.title, words.text, words.prompt, words.choices, words.answer
    return dict(zip(WORD_FIELDS, texts, strict=True))


def _encode_step(step: LessonStep, folder: Path) -> Json:
    return {
        **_encode_words(step),
        "translations": {code: _encode_words(step.translation(code)) for code in step.translations},
        "check": step.question and {"kind": kind_of(step.question), **asdict(step.question)},
        "controls": step.controls,
        "document": encode_document(_as_shown(step.scene), folder),
        "revealed_document": step.revealed and encode_document(_as_shown(step.revealed), folder),
    }


def _as_shown(scene: Document) -> Document:
    """Drop the parts of a user's table that the scene does not use, since a lesson is handed out."""
    if pinned := scene.pinned:
        dataset, slice_at = _as_used(pinned.dataset, pinned.slice_at)
        scene = replace(scene, pinned=replace(pinned, dataset=dataset, slice_at=slice_at))
    if scene.builtin:
        return scene
    dataset, scrubbed = _as_used(scene.dataset, scene.scrubbed)
    return replace(scene, dataset=dataset, scrubbed=scrubbed)


def _as_used(dataset: Dataset, at: SlicePlace) -> tuple[Dataset, SlicePlace]:
    """Only the columns that are drawn or fitted on, and no erased row. Components use every column."""
    table, rows = dataset.table, dataset.table_rows
    if table is None or not (table.fitted or isinstance(table.plane, Components)):
        return replace(dataset, table=None), ()
    none = table.hidden_rows[:0]
    table = replace(table, values=table.values[rows[rows >= 0]], hidden_rows=none, hidden_labels=none)
    if isinstance(plane := table.plane, ColumnPair) and plane != STRIP:
        kept = sorted({*table.fitted, plane.x, plane.y})
        at = tuple((kept.index(column), value) for column, value in at if column in kept)
        table = replace(
            table,
            names=tuple(table.names[column] for column in kept),
            values=plane.place(table.values, dataset.points)[:, kept],
            plane=ColumnPair(kept.index(plane.x), kept.index(plane.y)),
            fitted=tuple(map(kept.index, table.fitted)),
            words={kept.index(column): own for column, own in table.words.items() if column in kept},
        )
    return replace(dataset, table=table, table_rows=np.where(rows >= 0, np.cumsum(rows >= 0) - 1, -1)), at


def _check_length(steps: int) -> None:
    if not 1 <= steps <= MAX_STEPS:
        raise UserError(tr("A lesson needs 1 to {limit} steps.", limit=MAX_STEPS))


def _decode_lesson(saved: Json, version: int, folder: Path) -> Lesson:
    _check_length(len(typed(saved["steps"], list, "steps")))
    steps = tuple(_decode_step(typed(step, dict, "steps"), version, folder) for step in saved["steps"])
    return replace(_decode_cover(saved, version), steps=steps, folder=folder)


def _decode_cover(saved: Json, version: int) -> Lesson:
    """The lesson without its steps."""
    lesson = Lesson(typed(saved["title"], str, "title"), ())
    if version == 1:
        return lesson
    for code, given in _translations(saved, ("title", "description")).items():
        words = LessonWords(**{name: typed(text, str, name) for name, text in given.items()})
        lesson = lesson.with_translation(code, words)
    return replace(lesson, description=typed(saved.get("description", ""), str, "description"))


def _translations(saved: Json, known: tuple[str, ...]) -> dict[str, Json]:
    translations = typed(saved.get("translations", {}), dict, "translations")
    for code, given in translations.items():
        if not LANGUAGE_CODE.fullmatch(code):
            raise UserError(tr("“{code}” is not a language code such as en or zh.", code=code))
        check_fields(given, code, known)
    return translations


def _with_translations(step: LessonStep, saved: Json) -> LessonStep:
    for code, given in _translations(saved, WORD_FIELDS).items():
        title, text, prompt, answer = (
            typed(given.get(name, ""), str, name) for name in ("title", "text", "question", "answer")
        )
        choices = _texts(
            sized(given["choices"], "choices", len(step.choices)) if "choices" in given else [], "choices"
        )
        step = step.with_translation(code, StepWords(title, text, prompt, choices, answer))
    return step


def _decode_step(saved: Json, version: int, folder: Path) -> LessonStep:
    scene = (
        decode_document(saved["document"], version, folder)
        if "document" in saved
        else _decode_scene(blank_document().with_layer("k_cells", version < 3), saved["scene"], version)
    )
    revealed = _decode_scene(scene, saved["reveal"], version) if "reveal" in saved else None
    if saved.get("revealed_document") is not None:
        revealed = decode_document(saved["revealed_document"], version, folder)
    controls = saved.get("controls")
    step = LessonStep(
        typed(saved["title"], str, "title"),
        typed(saved["text"], str, "text"),
        scene,
        typed(saved.get("answer", ""), str, "answer"),
        revealed,
        None if controls is None else _texts(controls, "controls"),
    )
    if version == 1:  # version 1 ignored unknown fields
        return step
    return _with_translations(_with_question(step, saved), saved)


def _decode_scene(start: Document, saved: Json, version: int) -> Document:
    migrate_scene(typed(saved, dict, "scene"), version)
    return with_scene(start, saved)


def _with_question(step: LessonStep, saved: Json) -> LessonStep:
    check_fields(saved, "steps", STEP_FIELDS)
    choices = _texts(saved.get("choices", []), "choices")
    question = None if saved.get("check") is None else _decode_question(typed(saved["check"], dict, "check"))
    if len(choices) > MAX_CHOICES:
        raise UserError(tr("A question can have at most {limit} choices.", limit=MAX_CHOICES))
    if len(choices) != (len(question.conditions) if isinstance(question, ChoiceQuestion) else 0):
        raise UserError(tr("“choices” needs a “check” of the kind “choice”, with one condition for each."))
    prompt = typed(saved.get("question", ""), str, "question")
    return replace(step, prompt=prompt, choices=choices, question=question)


def _decode_question(saved: Json) -> Question:
    kind = QUESTION_KINDS[one_of(saved["kind"], "kind", QUESTION_KINDS)]
    check_fields(saved, "check", ("kind", *(field.name for field in fields(kind))))
    given: Json = {}
    for name in (field.name for field in fields(kind)):
        if name == "conditions":
            given[name] = _texts(saved[name], name)
        elif name == "measure":
            given[name] = typed(saved[name], str, name)
        elif name == "target":
            given[name] = one_of(saved[name], name, POINT_SETS)
        elif name in saved:
            given[name] = _tolerance(saved[name])
    return kind(**given)


def _tolerance(saved: Any) -> float:
    if type(saved) not in (int, float) or not saved >= 0:
        raise UserError(tr("“tolerance” must be a number, 0 or more."))
    return numbers([saved], "tolerance")[0]


def _texts(saved: Any, name: str) -> tuple[str, ...]:
    return tuple(typed(text, str, name) for text in typed(saved, list, name))
