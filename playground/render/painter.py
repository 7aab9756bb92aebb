"""The one place where marks become paint. The canvas, the Inside panel and export all use it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QFontMetricsF, QImage, QPainter, QPen

from algorithms.arrays import Floats
from algorithms.control import checkpoint
from playground.core.geometry import Box, Point
from playground.core.marks import Boxes, Label, Lines, Mark, Points, Polygons, Regions
from playground.core.text import Ink
from playground.render import strokes, symbols
from playground.render.theme import GREY_TINT, TINT_LEVELS, Theme, font, symbol_of

EVEN_TINT = 0.55
HAIRLINE = 0.6
CROWDING = 2.5  # line widths; the walls of a thinner leaf become hairlines, or they would merge into a bar
OVERHANG = 30.0  # pixels; a symbol centred this far outside may still reach in


@dataclass(frozen=True)
class Placement:
    """Where a box of the plane lies in pixels."""

    box: Box
    rect: QRectF

    def to_pixels(self, points: Floats | Point) -> Floats:
        # Subtracting the corner first keeps every digit at large offsets.
        box, rect = self.box, self.rect
        scale = np.array([rect.width() / box.width, -rect.height() / box.height])
        return (np.asarray(points) - np.array([box.left, box.top])) * scale + np.array([rect.x(), rect.y()])

    def to_data(self, pixel: QPointF) -> Point:
        box, rect = self.box, self.rect
        return (
            box.left + (pixel.x() - rect.x()) / rect.width() * box.width,
            box.top - (pixel.y() - rect.y()) / rect.height() * box.height,
        )

    def rect_of(self, box: Box) -> QRectF:
        corners = self.to_pixels(np.array([[box.left, box.top], [box.right, box.bottom]]))
        return QRectF(QPointF(*corners[0]), QPointF(*corners[1]))


@dataclass(frozen=True)
class Surface:
    """A painter, and how to paint on it."""

    painter: QPainter
    theme: Theme
    vector: bool = False  # SVG or PDF
    quick: bool = False  # on screen, where points may snap to whole pixels

    def pen(self, ink: Ink | None, width: float = 1.0, opacity: float = 1.0) -> QPen:
        if ink is None:
            return QPen(Qt.PenStyle.NoPen)
        colour = self.theme.colour(ink, opacity)
        return QPen(colour, width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.BevelJoin)

    def write(self, x: float, baseline: float, text: str, size: float, ink: Ink, bold: bool = False) -> None:
        self.painter.setFont(font(size, bold))
        self.painter.setPen(self.theme.colour(ink))
        self.painter.drawText(QPointF(x, baseline), printable(text))

    @contextmanager
    def saved(self) -> Iterator[QPainter]:
        self.painter.save()
        try:
            yield self.painter
        finally:
            self.painter.restore()


def printable(text: str) -> str:
    """Control characters would make an SVG file malformed."""
    return re.sub("[\\x00-\\x1f\\ud800-\\udfff\\ufffe\\uffff]", " ", text)


def text_width(text: str, size: float, bold: bool = False) -> float:
    return QFontMetricsF(font(size, bold)).horizontalAdvance(printable(text))


def elided(text: str, room: float, size: float, bold: bool = False) -> str:
    return QFontMetricsF(font(size, bold)).elidedText(text, Qt.TextElideMode.ElideRight, room + 0.5)


@contextmanager
def painting(image: QImage, density: float) -> Iterator[QPainter]:
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(density, density)
        yield painter


def blank_image(width: float, height: float, density: float, paper_of: Theme | None = None) -> QImage:
    """Transparent, or the theme's paper, which is quicker to paint on and to show."""
    size = max(round(width * density), 1), max(round(height * density), 1)
    image = QImage(
        *size, QImage.Format.Format_RGB32 if paper_of else QImage.Format.Format_ARGB32_Premultiplied
    )
    if image.isNull():
        raise MemoryError
    image.fill(paper_of.colour("paper") if paper_of else Qt.GlobalColor.transparent)
    return image


def paint_marks(surface: Surface, place: Placement, marks: Iterable[Mark]) -> None:
    with surface.saved() as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for mark in marks:
            match mark:
                case Regions():
                    _paint_regions(surface, place, mark)
                case Lines():
                    _paint_lines(surface, place, mark)
                case Points():
                    _paint_points(surface, place, mark)
                case Boxes():
                    _paint_boxes(surface, place, mark)
                case Polygons():
                    _paint_polygons(surface, place, mark)
                case Label():
                    _paint_label(surface, place, mark)


def _paint_regions(surface: Surface, place: Placement, mark: Regions) -> None:
    strength = np.asarray(EVEN_TINT if mark.strength is None else mark.strength, dtype=np.float32)
    level = (strength.clip(0, 1) * (TINT_LEVELS - 1)).astype(np.uint16)
    row = np.asarray(GREY_TINT if mark.labels is None else mark.labels, dtype=np.uint16)
    pixels = surface.theme.tints.take((row * TINT_LEVELS + level)[::-1])
    image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGB32)
    surface.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, mark.smooth)
    # A PDF reads its images only when the page ends, by which time `pixels` is gone.
    surface.painter.drawImage(place.rect_of(mark.box), image.copy() if surface.vector else image)


def _paint_lines(surface: Surface, place: Placement, mark: Lines) -> None:
    pen = surface.pen(mark.ink, mark.width, mark.opacity)
    surface.painter.setBrush(Qt.BrushStyle.NoBrush)
    if mark.dotted:
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        pen.setDashPattern([0.01, 2.4])
    elif mark.dashed:
        pen.setDashPattern([5 / mark.width, 3.5 / mark.width])
    elif mark.opacity == 1:
        pen.setCapStyle(Qt.PenCapStyle.SquareCap)  # closes corners; translucent lines would show overlaps
    if isinstance(mark.paths, np.ndarray) and mark.paths.shape[1:] == (2, 2):
        segments = place.to_pixels(mark.paths)
        if mark.width > 2 * HAIRLINE and (close := strokes.crowded(segments, CROWDING * mark.width)).any():
            thin = QPen(pen)
            thin.setWidthF(HAIRLINE)
            strokes.draw_segments(surface.painter, thin, segments[close], surface.vector)
            segments = segments[~close]
        strokes.draw_segments(surface.painter, pen, segments, surface.vector)
    elif len(mark.paths):
        ends = np.cumsum([len(path) for path in mark.paths])[:-1]
        # Contours cross exactly at pixel centres, where the last bit would decide which pixel a dash takes.
        curves = np.split(place.to_pixels(np.concatenate(list(mark.paths))).round(3), ends)
        strokes.draw_curves(surface.painter, pen, curves, surface.vector)


def _paint_points(surface: Surface, place: Placement, mark: Points) -> None:
    if len(mark.xy) == 0:
        return
    pixels = place.to_pixels(mark.xy)
    reach = place.rect.adjusted(-OVERHANG, -OVERHANG, OVERHANG, OVERHANG)
    visible = Box(reach.left(), reach.right(), reach.top(), reach.bottom()).contains(pixels)
    draw = symbols.stamp if surface.quick else symbols.draw_shapes
    symbol = symbol_of(mark.ink, mark.symbol)
    sizes = np.rint(2 * mark.size) / 2  # few distinct sizes, so few stamps
    for size in sorted(set(sizes.ravel().tolist())):
        look = symbols.Look(surface.theme, mark.ink, symbol, size, mark.hollow, mark.width, mark.opacity)
        draw(surface.painter, look, pixels[visible & (sizes == size)])


def _paint_boxes(surface: Surface, place: Placement, mark: Boxes) -> None:
    low, high = np.reshape(place.box.scaled(3, 3), (2, 2)).T
    corners = np.reshape(mark.edges, (-1, 2, 2)).transpose(0, 2, 1).clip(low, high)
    opacities = np.broadcast_to(mark.opacity, len(corners)).tolist()
    painter = surface.painter
    painter.setPen(surface.pen(mark.outline, mark.width))
    for number, (left, bottom, right, top) in enumerate(place.to_pixels(corners).reshape(-1, 4).tolist()):
        if number % 500 == 499:
            checkpoint()
        if mark.tinted and isinstance(mark.fill, int):
            painter.setBrush(surface.theme.tint(mark.fill, opacities[number]))
        else:
            painter.setBrush(
                QBrush() if mark.fill is None else surface.theme.colour(mark.fill, opacities[number])
            )
        painter.drawRoundedRect(QRectF(left, top, right - left, bottom - top), mark.radius, mark.radius)


def _paint_polygons(surface: Surface, place: Placement, mark: Polygons) -> None:
    surface.painter.setPen(surface.pen(mark.outline, mark.width))
    surface.painter.setBrush(surface.theme.colour(mark.fill, mark.opacity))
    for path in mark.paths:
        surface.painter.drawPolygon(strokes.polygon(place.to_pixels(path).clip(-strokes.FAR, strokes.FAR)))


def _paint_label(surface: Surface, place: Placement, mark: Label) -> None:
    x, y = place.to_pixels(np.array(mark.at)).tolist()
    if not max(abs(x), abs(y)) < strokes.FAR:
        return
    lines = mark.text.split("\n")
    if mark.room is not None:
        room = mark.room / place.box.width * place.rect.width()
        lines = [elided(line, room, mark.size, mark.bold) for line in lines]
    widths = [text_width(line, mark.size, mark.bold) for line in lines]
    width, leading = max(widths), mark.size * 1.25
    left = x + mark.offset[0] - mark.anchor[0] * width
    top = y - mark.offset[1] - (1 - mark.anchor[1]) * leading * len(lines)
    if mark.backdrop:
        surface.painter.setPen(Qt.PenStyle.NoPen)
        surface.painter.setBrush(surface.theme.colour("paper", 0.85))
        surface.painter.drawRoundedRect(QRectF(left - 3, top - 1, width + 6, leading * len(lines) + 2), 3, 3)
    for number, (line, line_width) in enumerate(zip(lines, widths, strict=True)):
        indent = (width - line_width) * mark.anchor[0]
        surface.write(left + indent, top + leading * (number + 0.79), line, mark.size, mark.ink, mark.bold)
