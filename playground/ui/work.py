"""Something that the user is making, with its undo history and its file: a document or a lesson."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Generic

from playground.core.document import Document
from playground.core.history import History, Step, T
from playground.core.messages import tr
from playground.core.unseen import edited_points
from playground.files import saved
from playground.lessons import lesson_file
from playground.lessons.lesson import Bookmark, Lesson, same_points


@dataclass(frozen=True)
class FileKind(Generic[T]):
    suffix: str
    title: str
    load: Callable[[Path], T]
    save: Callable[[T, Path], None]
    question: str  # asked about unsaved changes that have no file yet


DOCUMENT = FileKind[Document](
    saved.SUFFIX, tr("Boundary Lab file"), saved.load_document, saved.save_document,
    tr("Save the changes to your work?"),
)  # fmt: skip
LESSON = FileKind[Lesson](
    lesson_file.SUFFIX, tr("Lesson"), lesson_file.load_lesson, lesson_file.save_lesson,
    tr("Save the lesson that you are writing?"),
)  # fmt: skip


@dataclass(eq=False)
class Work(Generic[T]):
    kind: FileKind[T]
    content: T
    saved: T | None  # as on disk, or as first created; None if there is no other copy
    path: Path | None = None
    stamp: int | None = None  # the file's modification time when last read or written
    source: Path | None = None  # the table that it was imported from
    history: History[T] = field(default_factory=History)

    @property
    def modified(self) -> bool:
        return self.saved is None or not self.content.same_work(self.saved)

    @property
    def worth_saving(self) -> bool:
        return self.modified

    def edit(self, name: str, content: T) -> None:
        self.history.record(Step(name, self.content, content))
        self.content = content

    def undo(self) -> None:
        self.content = self.history.undo(self.content)

    def redo(self) -> None:
        self.content = self.history.redo(self.content)


class SceneWork(Work[Document]):
    """A lesson's scene. Only changes to points, names and notes count as unsaved work, not parameters."""

    def __init__(self, place: Bookmark) -> None:
        super().__init__(DOCUMENT, place.scene, place.scene)
        self._place = place

    def belongs_at(self, place: Bookmark) -> bool:
        """Whether this is the scene at `place`, even if the lesson has since been loaded again."""
        own, scene = self._place.scene, place.scene
        return own is scene or (
            (self._place.lesson.title, self._place.index) == (place.lesson.title, place.index)
            and (own is self._place.step.scene) == (scene is place.step.scene)
            and same_points(own.dataset, scene.dataset)
            and replace(own, dataset=scene.dataset, pinned=scene.pinned) == scene
        )

    @property
    def modified(self) -> bool:
        now, then = self.content, self.saved
        if self.path or then is None:
            return super().modified
        if not set(now.notes) <= set(then.notes):
            return True
        new, old = now.dataset, then.dataset
        if (now.recipe, now.builtin, new.table) != (then.recipe, then.builtin, old.table):
            # Resampling does not count as a change, but editing the new sample does.
            resampled = now.recipe if now.recipe != then.recipe else None
            edited = edited_points(new, resampled) if resampled else int(new.is_drawn.sum())
            return edited > int(old.is_drawn.sum())
        if now.test_percent != then.test_percent:
            new, old = new.keeping(~new.is_test), old.keeping(~old.is_test)
        return new is not old and not (new.classes == old.classes and same_points(new, old))

    @property
    def worth_saving(self) -> bool:
        """Moving or erasing the step's own points is not, where the step asks for it."""
        now, then = self.content, self.saved
        if self.path or then is None or not self._place.step.invites_moves:
            return self.modified
        new, old = now.dataset, then.dataset
        own = set(zip(old.ids.tolist(), old.labels.tolist(), strict=True))
        return self.modified and not (
            set(now.notes) <= set(then.notes)
            and new.classes == old.classes
            and new.is_drawn.sum() <= old.is_drawn.sum()
            and own.issuperset(zip(new.ids.tolist(), new.labels.tolist(), strict=True))
        )


def new_draft() -> Work[Lesson]:
    empty = Lesson(tr("My lesson"), ())
    return Work(LESSON, empty, empty)


def stamp_of(path: Path | None) -> int | None:
    try:
        return path.stat().st_mtime_ns if path else None
    except OSError:
        return None
