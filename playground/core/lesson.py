"""Lessons: scenes with a few sentences each."""

from dataclasses import dataclass

from playground.core.document import BYTES_PER_POINT, Document


@dataclass(frozen=True)
class LessonStep:
    """With an `answer`, the text is a question for the class, and the answer waits for the next click."""

    title: str
    text: str
    scene: Document
    answer: str = ""
    revealed: Document | None = None  # the scene that goes with the answer, where it differs
    controls: tuple[str, ...] | None = None  # the parameters to keep on screen when presenting


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[LessonStep, ...]

    def same_work(self, other: "Lesson") -> bool:
        return self == other

    def bytes_beyond(self, other: "Lesson") -> int:
        kept = [step.scene.dataset for step in other.steps]
        own = (step.scene.dataset for step in self.steps)
        return sum(BYTES_PER_POINT * len(dataset) for dataset in own if dataset not in kept)

    def looked_at_as(self, current: "Lesson", left: "Lesson") -> "Lesson":
        return self


@dataclass(frozen=True)
class Bookmark:
    """A place in a lesson."""

    lesson: Lesson
    index: int = 0
    revealed: bool = False

    @property
    def step(self) -> LessonStep:
        return self.lesson.steps[self.index]

    @property
    def scene(self) -> Document:
        return (self.revealed and self.step.revealed) or self.step.scene

    @property
    def asking(self) -> bool:
        return bool(self.step.answer) and not self.revealed

    @property
    def position(self) -> str:
        return f"{self.lesson.title}, step {self.index + 1} of {len(self.lesson.steps)}"

    def following(self) -> "Bookmark | None":
        if self.asking:
            return Bookmark(self.lesson, self.index, True)
        return Bookmark(self.lesson, self.index + 1) if self.index + 1 < len(self.lesson.steps) else None

    def preceding(self) -> "Bookmark | None":
        if self.revealed:
            return Bookmark(self.lesson, self.index)
        if self.index == 0:
            return None
        return Bookmark(self.lesson, self.index - 1, bool(self.lesson.steps[self.index - 1].answer))
