"""What a view shows: charts (marks with axes) and text. Every exported figure is a ViewContent too."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from playground.core.geometry import AxisLimits, Box, Point
from playground.core.marks import Mark
from playground.core.params import Param, Params, Value
from playground.core.stepping import Listing
from playground.core.text import Block

OptionValue = Value | tuple[float, ...]


@dataclass(frozen=True)
class Change:
    """What a gesture in a view asks for: its own options, the model's parameters, or another view."""

    options: Mapping[str, OptionValue] = field(default_factory=dict)
    params: Params = field(default_factory=dict)
    box: Box | None = None  # the part of the plane to show
    view: str = ""  # to open
    feature: int | None = None  # the table's column to put along x
    fit_on: tuple[int, ...] = ()  # the table's columns to fit the model on


@dataclass(frozen=True)
class Axis:
    title: str = ""
    log: bool = False  # the marks' coordinates are then log10 of the values
    integer: bool = False
    percent: bool = False  # 0.5 reads 50%
    ticks: Mapping[float, str] | None = None  # in place of automatic ones


@dataclass(frozen=True, eq=False)
class Chart:
    marks: Sequence[Mark]
    limits: AxisLimits
    x: Axis | None = None  # with neither axis there is no frame
    y: Axis | None = None
    title: str = ""
    note: str = ""  # at the right of the title
    advice: str = ""  # in place of an empty note, on the screen only
    weight: float = 1.0  # its share of the height, where charts are stacked
    legend: bool = True
    # These run on the GUI thread, so they only do arithmetic. Positions are in the chart's coordinates.
    on_press: Callable[[Point], Change | None] | None = None
    on_drag: Callable[[Point, Point], Change | None] | None = None  # from where, to where
    least_height: float = 0.0  # pixels; if the text needs more room, the content grows taller


@dataclass(frozen=True)
class Handle:
    """A grip on the plane that the user can drag."""

    at: Point
    on_drag: Callable[[Point], Change]


@dataclass(frozen=True, eq=False)
class ViewContent:
    """Charts above text. In a wide space the charts stand side by side."""

    charts: Sequence[Chart] = ()
    text: Sequence[Block] = ()
    columns: int = 0  # lays the charts out as a grid of equal cells
    # The charts are panes of one plane, with room for each of these titles and notes.
    pane_headings: Sequence[tuple[str, str]] = ()
    legend: Sequence[Mark] = ()  # one legend for all the charts
    type_size: float = 12.0

    details: Sequence[Block] = ()  # the arithmetic: folded away on the screen, and written out in a figure
    text_lines: int = 0  # lines reserved for the text, so that the charts do not move as it changes
    listing: Listing | None = None  # between the charts and the text; it takes most of the charts' room
    # The rest is for the side panel.
    plane: Sequence[Mark] = ()  # drawn over the canvas, in the data's units
    covers_model: bool = False  # `plane` replaces the canvas's own regions and lines
    covers_points: bool = False  # ... and its points
    plane_title: str = ""  # the pane's heading, where `plane` shows a different model
    handles: Sequence[Handle] = ()
    controls: Sequence[tuple[Param, Value]] = ()  # options shown as widgets, with their present values
    # For a control that does not set the option of its name: what a value changes. It may raise UserError.
    setters: Mapping[str, Callable[[Value], Change]] = field(default_factory=dict)
    on_click: tuple[str, Callable[[Point], Change]] | None = (
        None  # a hint, and what a click on the plane does
    )
    offer: tuple[str, Change] | None = None  # a button's text, and what it changes
    actions: Sequence[tuple[str, Change | None]] = ()  # a row of plainer buttons; None disables one
    progress: float | None = None  # while more is to come
