"""The .lesson file. docs/teaching.md describes the format."""

import json
from functools import cache
from pathlib import Path

from playground.core.assets import ASSETS
from playground.core.errors import UserError
from playground.core.lesson import Lesson, LessonStep
from playground.families.documents import blank_document
from playground.files.envelope import Json, read_json, typed, write_json
from playground.files.saved import decode_document, encode_document
from playground.files.scenes import with_scene

SUFFIX = ".lesson"
KIND = "Boundary Lab lesson"
VERSION = 2
MAX_STEPS = 200


def builtin_lessons() -> dict[str, Path]:
    """By name, in teaching order. A file is called NUMBER-NAME.lesson."""
    return {path.stem.split("-", 1)[1]: path for path in sorted((ASSETS / "lessons").glob(f"*{SUFFIX}"))}


@cache
def builtin_title(path: Path) -> str:
    """Without building the lesson's scenes, for the menu."""
    return str(json.loads(path.read_text(encoding="utf-8"))["title"])


def adjoining_lesson(lesson: Lesson, step: int) -> Path | None:
    """The built-in lessons follow one another, so that a clicker can run through the whole course."""
    paths = list(builtin_lessons().values())
    titles = [builtin_title(path) for path in paths]
    index = titles.index(lesson.title) + step if lesson.title in titles else -1
    return paths[index] if 0 <= index < len(paths) else None


def find_lesson(name: str) -> Path:
    known = builtin_lessons()
    if name not in known and not Path(name).exists():
        raise UserError(f"There is no lesson “{name}”. Give a {SUFFIX} file or one of {', '.join(known)}.")
    return known.get(name, Path(name))


def load_lesson(path: Path) -> Lesson:
    return read_json(path, KIND, VERSION, _decode_lesson)


def save_lesson(lesson: Lesson, path: Path) -> None:
    _check_length(len(lesson.steps))
    steps = [
        {
            "title": step.title,
            "text": step.text,
            "answer": step.answer,
            "controls": step.controls,
            "document": encode_document(step.scene),
            "revealed_document": step.revealed and encode_document(step.revealed),
        }
        for step in lesson.steps
    ]
    write_json(path, KIND, VERSION, {"title": lesson.title, "steps": steps})


def _check_length(steps: int) -> None:
    if not 1 <= steps <= MAX_STEPS:
        raise UserError(f"A lesson needs 1 to {MAX_STEPS} steps.")


def _decode_lesson(saved: Json, version: int) -> Lesson:
    _check_length(len(typed(saved["steps"], list, "steps")))
    return Lesson(
        typed(saved["title"], str, "title"),
        tuple(_decode_step(typed(step, dict, "steps"), version) for step in saved["steps"]),
    )


def _decode_step(saved: Json, version: int) -> LessonStep:
    scene = (
        decode_document(saved["document"], version)
        if "document" in saved
        else with_scene(blank_document(), saved["scene"])
    )
    revealed = with_scene(scene, saved["reveal"]) if "reveal" in saved else None
    if saved.get("revealed_document") is not None:
        revealed = decode_document(saved["revealed_document"], version)
    controls = saved.get("controls")
    return LessonStep(
        typed(saved["title"], str, "title"),
        typed(saved["text"], str, "text"),
        scene,
        typed(saved.get("answer", ""), str, "answer"),
        revealed,
        None
        if controls is None
        else tuple(typed(name, str, "controls") for name in typed(controls, list, "controls")),
    )
