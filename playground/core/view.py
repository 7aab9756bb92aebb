"""The views of the side panel. Each turns a ViewContext into ViewContent, on a worker thread."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from playground.core.content import OptionValue, ViewContent
from playground.core.errors import UserError
from playground.core.fit import Fit, M
from playground.core.geometry import Box, Point
from playground.core.params import Param

T = TypeVar("T")
MEMORY_ENTRIES = 400
OPENED_FIRST = "opened_first"  # an option: the window opened the view by itself, for want of a choice
ROOMY = 470  # pixels of height
MOST_TRACED_LIVE = 30  # points


@dataclass(frozen=True, eq=False)
class ViewContext(Generic[M]):
    fit: Fit[M]
    box: Box  # the part of the plane that the canvas shows
    size: tuple[float, float] = (340.0, 300.0)  # of the whole content, in pixels
    probe: Point | None = None  # the pinned probe, or else the cursor on the plane
    pointer: tuple[int, Point] | None = None  # the cursor's chart index and position in that chart
    pair: tuple[int, int] | None = None  # the two classes that the user picked
    options: Mapping[str, OptionValue] = field(default_factory=dict)
    memory: dict[Hashable, Any] = field(default_factory=dict)  # emptied when the points change
    plane_only: bool = False  # the charts and text will not be shown, so a view may skip costly ones
    selected: int | None = None  # the data set's row, where exactly one point is selected
    suggested: bool = False  # the user has picked no spot, so `probe` is one near the boundary

    @property
    def spot(self) -> Point:
        """The point to explain: the selected point, else the probe, else the centre of the plane."""
        if self.selected is None:
            return self.probe or self.box.centre
        x, y = self.fit.dataset.points[self.selected].tolist()
        return x, y

    @property
    def selected_index(self) -> int | None:
        """The selected point's index among the training points.

        None if there is none, or it is a test point.
        """
        found = [] if self.selected is None else (self.fit.rows == self.selected).nonzero()[0].tolist()
        return found[0] if found else None

    @property
    def roomy(self) -> bool:
        """Whether there is enough height for a second chart or an explanatory paragraph."""
        return self.size[1] >= ROOMY

    def setting(self, control: Param) -> Any:
        """A control's value: its default where it is unset or no longer in range."""
        value = self.options.get(control.name, control.default)
        try:
            return control.default if isinstance(value, tuple) else control.parse(value)
        except UserError:
            return control.default

    def numbers(self, name: str, count: int) -> tuple[float, ...] | None:
        """An option without a widget, such as the ends of a dragged line."""
        value = self.options.get(name)
        return value if isinstance(value, tuple) and len(value) == count else None

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Cache a result until the points change. Put `fit.key` and `box` in the key if they matter."""
        if key not in self.memory:
            if len(self.memory) >= MEMORY_ENTRIES:
                del self.memory[next(iter(self.memory))]
            self.memory[key] = compute()
        result: T = self.memory[key]
        return result


@dataclass(frozen=True)
class View:
    name: str  # in saved files and lessons
    title: str  # the question that it answers
    help: str
    contents: Callable[[ViewContext[Any]], Iterator[ViewContent]]  # partial results, then the final one
    follows_probe: bool = False
    follows_pointer: bool = False
    follows_selection: bool = False  # it has its own answer for a selected point, so it stays open
    group: Literal["decides", "by_hand", "good"] = "decides"  # its tab
    slow: bool = False  # refits many times, so it waits for a gesture to end
    traced: bool = False  # traces Python line by line, so it is slow except on a few points
    needs_spot: bool = False  # it explains one position, so one is suggested until the user picks
    wants_spot: Callable[[ViewContext[Any]], bool] | None = None  # ... or it does in some states only
    any_features: bool = False  # it is true of a model of any features, not only of the plane's two

    needs_numbers: bool = False  # it is not offered where a feature is words
    needs_table: bool = False  # it is offered only where there are features to choose from
    work: str = ""  # the option that holds what the user builds in it, which is undone and saved

    def is_slow_on(self, points: int) -> bool:
        return self.slow or (self.traced and points > MOST_TRACED_LIVE)
