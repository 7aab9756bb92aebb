"""The window's transient state, which is not part of the Document."""

from collections.abc import Callable
from dataclasses import dataclass

from playground.core.content import ViewContent
from playground.core.document import MAX_PANES
from playground.core.geometry import Point
from playground.core.marks import Mark
from playground.core.notes import Note
from playground.lessons.lesson import Bookmark
from playground.render.live import Result
from playground.render.theme import LIGHT, Theme


@dataclass(frozen=True)
class Message:
    text: str
    is_error: bool = False
    offer: tuple[str, Callable[[], None]] | None = None  # a button's text, and what it does
    progress: Callable[[], float | None] | None = None  # of the task that it announces


@dataclass(frozen=True)
class Session:
    tool: str = "point"
    active_class: int = 0
    radius: int = 30  # of the brush and the eraser, in pixels
    cursor: Point | None = None
    aiming: bool = False  # the keyboard is moving the cursor, so it is drawn
    held: tuple[int, ...] = ()  # the rows of the points being dragged
    lasso: tuple[Point, ...] = ()
    note_kind: str = "text"  # what the Note tool makes
    chosen_note: Note | None = None
    writing: Note | None = None  # the note whose text is being typed; a new one has none yet
    written: str = ""  # what has been typed for it so far
    theme: Theme = LIGHT
    presenting: bool = False
    zoom: float = 1.0  # of type, points and lines
    learning: bool = False  # the left column holds the lessons, not the data and the model
    left_folded: bool = False
    folded_view: str | None = None  # the view that was open when the right side was folded away
    more: bool = False  # the advanced controls show
    arithmetic: bool = False  # the view's details show
    touched: str | None = None  # the parameter last changed: the one that Play sweeps
    playing: bool = False
    message: Message | None = None
    lesson: Bookmark | None = None
    on_click: Callable[[Point], None] | None = None  # set while a question waits for a click on the plane
    answer_marks: tuple[Mark, ...] = ()  # the student's answer, and the right one
    results: tuple[Result | None, ...] = (None,) * MAX_PANES  # what each pane shows
    view_content: ViewContent | None = None

    @property
    def model_is_covered(self) -> bool:
        """Whether the view's marks replace the model's picture in the active pane."""
        return self.view_content is not None and self.view_content.covers_model

    @property
    def kept_controls(self) -> tuple[str, ...] | None:
        """The controls that the lesson's step keeps on screen. None means all."""
        return self.lesson.step.controls if self.lesson else None
