"""The window's passing state: what is not part of the Document."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from playground.core.document import MAX_PANES, Document
from playground.core.geometry import Point
from playground.core.history import History
from playground.core.lesson import Bookmark
from playground.core.sheet import Sheet
from playground.render.live import Result
from playground.render.theme import LIGHT, Theme


@dataclass(frozen=True)
class Message:
    text: str
    is_error: bool = False
    offer: tuple[str, Callable[[], None]] | None = None  # a button's text, and what it does


@dataclass(frozen=True)
class Session:
    tool: str = "point"
    active_class: int = 0
    radius: int = 30  # of the brush and the eraser, in pixels
    cursor: Point | None = None
    held: int | None = None  # the row of the point being dragged
    theme: Theme = LIGHT
    presenting: bool = False
    zoom: float = 1.0  # of type, points and lines
    enlarged: bool = False  # the Inside panel
    touched: str | None = None  # the parameter last changed: the one that Play sweeps
    playing: bool = False
    message: Message | None = None
    lesson: Bookmark | None = None
    results: tuple[Result | None, ...] = (None,) * MAX_PANES  # what each pane shows
    inside_sheet: Sheet | None = None

    @property
    def model_is_covered(self) -> bool:
        """Whether the Inside view's picture stands in for the model's in the active pane."""
        return self.inside_sheet is not None and self.inside_sheet.covers_model

    @property
    def kept_controls(self) -> tuple[str, ...] | None:
        """When presenting a lesson, only the controls that its step uses stay. None keeps all."""
        return self.lesson.step.controls if self.presenting and self.lesson else None


@dataclass(eq=False)
class Work:
    """A document with its undo history and its file. A lesson has its own, beside the user's."""

    document: Document
    saved: Document | None  # as it is on disk, or as it was opened
    path: Path | None = None
    history: History = field(default_factory=History)

    @property
    def modified(self) -> bool:
        return self.saved is None or not self.document.same_work(self.saved)
