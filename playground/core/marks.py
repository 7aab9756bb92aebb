"""Marks: everything that can be drawn, described without Qt.

Positions are in data coordinates, y upwards. Sizes and widths are in pixels at normal scale.
Marks are painted in order, and one with a `legend` gets an entry in its chart's legend.
A mark's `layer` lets an export draw the same layers as the screen.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from numpy.typing import NDArray

from algorithms.arrays import Floats, Ints
from playground.core.geometry import Box, Point
from playground.core.text import Ink, Span

POINT_SIZE = 9.0


@dataclass(frozen=True, eq=False)
class Regions:
    """A raster of class tints, row 0 at the bottom."""

    box: Box
    labels: Ints | None  # (rows, columns) class ids; None shades in grey
    strength: NDArray[Any] | None = None  # (rows, columns) from 0 to 1; None is an even tint
    smooth: bool = True  # whether cells blend into each other when the raster is scaled up


@dataclass(frozen=True, eq=False)
class Lines:
    """Polylines, each of shape (k, 2). Many separate segments go in one array (n, 2, 2)."""

    paths: Sequence[Floats] | Floats
    ink: Ink = "text"
    width: float = 1.5
    dashed: bool = False
    opacity: float = 1.0
    legend: str = ""
    layer: str = ""
    dotted: bool = False


@dataclass(frozen=True, eq=False)
class Points:
    """In a class's ink they take that class's shape, unless `symbol` is circle, cross, diamond or plus.

    A hollow `ring` goes round another point; any other hollow symbol is a test point.
    """

    xy: Floats  # (n, 2)
    ink: Ink = "text"
    size: float | Floats = POINT_SIZE
    symbol: str = ""
    hollow: bool = False
    width: float = 1.4  # of the outline of a hollow symbol or a cross
    opacity: float | Floats = 1.0
    legend: str = ""
    layer: str = ""

    def scaled(self, factor: float) -> "Points":
        return replace(self, size=self.size * factor, width=self.width * factor)


@dataclass(frozen=True, eq=False)
class Boxes:
    edges: Floats  # (n, 4): left, right, bottom, top; may be infinite
    fill: Ink | None = None
    opacity: float | Floats = 1.0  # of the fill
    outline: Ink | None = None
    width: float = 1.0
    radius: float = 0.0
    legend: str = ""
    layer: str = ""
    tinted: bool = False  # filled as a class's region is, with `opacity` as the strength


@dataclass(frozen=True, eq=False)
class Polygons:
    paths: Sequence[Floats] | Floats
    fill: Ink = "accent"
    opacity: float = 1.0  # of the fill
    outline: Ink | None = None
    width: float = 1.0
    legend: str = ""
    layer: str = ""


@dataclass(frozen=True, eq=False)
class Label:
    """Plain text; a newline starts another line."""

    at: Point
    text: str
    ink: Ink = "text"
    size: float = 11.0
    anchor: Point = (0.5, 0.5)  # the spot of the text that lies on `at`: (0, 0) is its lower left
    offset: Point = (0.0, 0.0)  # pixels, y upwards
    bold: bool = False
    backdrop: bool = False
    room: float | None = None  # width in x-units; longer text is cut with an ellipsis


@dataclass(frozen=True, eq=False)
class Paragraph(Label):
    """Text with formulas, which wraps on a card that starts at `at`. `ink` is that of the card's edge."""

    spans: tuple[Span, ...] = ()  # `text`, parsed


Mark = Regions | Lines | Points | Boxes | Polygons | Label
