"""Something that the user is making, with its undo history and its file: a document or a lesson."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic

import numpy as np

from playground.core.document import Document
from playground.core.history import History, Step, T
from playground.core.lesson import Lesson
from playground.core.messages import tr
from playground.files import lessons, saved


@dataclass(frozen=True)
class FileKind(Generic[T]):
    suffix: str
    title: str
    load: Callable[[Path], T]
    save: Callable[[T, Path], None]
    question: str  # about unsaved changes that have no file yet


DOCUMENT = FileKind[Document](
    saved.SUFFIX, tr("Boundary Lab file"), saved.load_document, saved.save_document,
    tr("Save the changes to your work?"),
)  # fmt: skip
LESSON = FileKind[Lesson](
    lessons.SUFFIX, tr("Lesson"), lessons.load_lesson, lessons.save_lesson,
    tr("Save the lesson that you are writing?"),
)  # fmt: skip


@dataclass(eq=False)
class Work(Generic[T]):
    kind: FileKind[T]
    content: T
    saved: T | None  # as it is on disk, or as it began; None where it exists nowhere else
    path: Path | None = None
    stamp: int | None = None  # when that file last changed, as far as this work knows
    source: Path | None = None  # the table that it was imported from
    history: History[T] = field(default_factory=History)

    @property
    def modified(self) -> bool:
        return self.saved is None or not self.content.same_work(self.saved)

    @property
    def is_other_work(self) -> bool:
        """Whether a ready-made data set has taken the place of the points in its file."""
        now, then = self.content, self.saved
        if not (isinstance(now, Document) and isinstance(then, Document) and len(then.dataset)):
            return False
        return _data_name(now) not in (None, _data_name(then))

    def edit(self, name: str, content: T) -> None:
        self.history.record(Step(name, self.content, content))
        self.content = content

    def undo(self) -> None:
        self.content = self.history.undo(self.content)

    def redo(self) -> None:
        self.content = self.history.redo(self.content)


class SceneWork(Work[Document]):
    """A lesson's scene. Its sliders are there to be played with; only edited points are the user's work."""

    def __init__(self, scene: Document) -> None:
        super().__init__(DOCUMENT, scene, scene)
        self.scene = scene

    @property
    def modified(self) -> bool:
        now, then = self.content, self.saved
        if self.path or then is None:
            return super().modified
        new, old = now.dataset, then.dataset
        if (now.recipe, now.builtin, new.table) != (then.recipe, then.builtin, old.table):
            return int(new.is_drawn.sum()) > int(old.is_drawn.sum())  # another sample is not work
        return new is not old and not (
            np.array_equal(new.points[new.train_rows], old.points[old.train_rows])
            and np.array_equal(new.labels[new.train_rows], old.labels[old.train_rows])
        )


def _data_name(document: Document) -> str | None:
    return document.recipe.name if document.recipe else document.builtin


def new_draft() -> Work[Lesson]:
    empty = Lesson(tr("My lesson"), ())
    return Work(LESSON, empty, empty)


def stamp_of(path: Path | None) -> int | None:
    try:
        return path.stat().st_mtime_ns if path else None
    except OSError:
        return None
