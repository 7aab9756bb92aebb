"""The one place where marks become paint. The side panel and export use it, and so does the canvas
for what pyqtgraph has no item for.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QImage, QPainter, QPainterPath, QPen

from algorithms.arrays import Floats
from algorithms.control import checkpoint
from playground.core.geometry import Box, Point
from playground.core.marks import Boxes, Label, Lines, Mark, Paragraph, Points, Polygons, Regions
from playground.core.text import Ink
from playground.engine.stacks import Stacks
from playground.engine.viewport import Viewport
from playground.render import hatching, strokes, symbols
from playground.render.paragraphs import paint_paragraph
from playground.render.stacks import paint_stacks
from playground.render.surface import Surface, elided, text_outlines, text_width
from playground.render.theme import GREY_TINT, TINT_LEVELS, Theme

EVEN_TINT = 0.55
HAIRLINE = 0.6
CACHED_PIXELS = 2**16  # worked on at once, so that they stay in the processor's cache
DASH, GAP = 5.0, 3.5  # pixels
CROWDING = 2.5  # line widths; the walls of a thinner leaf become hairlines, or they would merge into a bar
OVERHANG = 30.0  # pixels; a symbol centred this far outside may still reach in
PRINT_DASHES: dict[Ink, list[float]] = {"training": [3, 1.5], "own": [5, 1.5, 1, 1.5], "second": [1.5, 1.5]}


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


@dataclass(frozen=True, eq=False)
class Raster:
    """Marks that are pixels already, pinned to a box of the plane."""

    box: Box
    image: QImage
    smooth: bool = False

    @classmethod
    def of(cls, mark: Regions, theme: Theme) -> "Raster":
        strengths, labels = np.broadcast_arrays(
            EVEN_TINT if mark.strength is None else mark.strength,
            GREY_TINT if mark.labels is None else mark.labels,
        )
        height, width = labels.shape
        raster = cls(mark.box, QImage(width, height, QImage.Format.Format_RGB32), mark.smooth)
        pixels, step = raster.pixels, CACHED_PIXELS // width + 1
        for top in range(0, height, step):
            band = slice(top, top + step)
            tint = (strengths[::-1][band].astype(np.float32).clip(0, 1) * (TINT_LEVELS - 1)).astype(np.uint16)
            tint += labels[::-1][band].astype(np.uint16) * TINT_LEVELS
            theme.tints.take(tint, out=pixels[band], mode="clip")
        return raster

    @property
    def pixels(self) -> NDArray[np.uint32]:
        """The image's own memory, row 0 at the top."""
        return np.frombuffer(self.image.bits(), np.uint32).reshape(self.image.height(), -1)


Drawable = Mark | Raster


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


def layer_image(marks: Sequence[Drawable], viewport: Viewport, theme: Theme, opaque: bool = False) -> QImage:
    image = blank_image(viewport.width, viewport.height, viewport.density, theme if opaque else None)
    with painting(image, viewport.density) as painter:
        place = Placement(viewport.box, QRectF(0, 0, viewport.width, viewport.height))
        paint_marks(Surface(painter, theme, quick=True), place, marks)
    return image


def paint_marks(surface: Surface, place: Placement, marks: Iterable[Drawable]) -> None:
    with surface.saved() as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for mark in marks:
            match mark:
                case Regions():
                    _paint_regions(surface, place, mark)
                case Raster():
                    _paint_raster(surface, place, mark)
                case Lines():
                    _paint_lines(surface, place, mark)
                case Stacks():
                    paint_stacks(surface, mark, place.to_pixels(mark.xy))
                case Points():
                    _paint_points(surface, place, mark)
                case Boxes():
                    _paint_boxes(surface, place, mark)
                case Polygons():
                    _paint_polygons(surface, place, mark)
                case Paragraph():
                    paint_paragraph(surface, mark, QPointF(*place.to_pixels(mark.at)), place.rect)
                case Label():
                    _paint_label(surface, place, mark)


def _paint_regions(surface: Surface, place: Placement, mark: Regions) -> None:
    if surface.theme.hatched and mark.labels is not None:
        for class_id in np.flatnonzero(np.bincount(mark.labels.ravel())).tolist():
            inside = mark.labels[::-1] == class_id
            hatching.hatch_raster(surface.painter, class_id, inside, place.rect_of(mark.box), surface.vector)
    else:
        _paint_raster(surface, place, Raster.of(mark, surface.theme))


def _paint_raster(surface: Surface, place: Placement, mark: Raster) -> None:
    surface.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, mark.smooth)
    surface.painter.drawImage(place.rect_of(mark.box), mark.image)


def strokes_of(mark: Lines, place: Placement, theme: Theme) -> list[tuple[QPen, Floats | list[Floats]]]:
    """Each pen and what it draws, in pixels: segments (n, 2, 2) or a list of curves."""
    colour = theme.colour(mark.ink, mark.opacity)
    pen = QPen(colour, mark.width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.BevelJoin)
    if mark.dotted:
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        pen.setDashPattern([0.01, 2.4])
    elif mark.dashed:
        pen.setWidthF(max(mark.width, 1.01))  # Qt rounds a hairline's dashes to whole pixels
        pen.setDashPattern([DASH / mark.width, GAP / mark.width])
    elif theme.hatched and mark.ink in PRINT_DASHES and (mark.legend or mark.ink != "own"):
        pen.setDashPattern(PRINT_DASHES[mark.ink])
    elif mark.opacity == 1:
        pen.setCapStyle(Qt.PenCapStyle.SquareCap)  # closes corners; translucent lines would show overlaps
    if not len(mark.paths):
        return []
    if isinstance(mark.paths, np.ndarray) and mark.paths.shape[1:] == (2, 2):
        segments = place.to_pixels(mark.paths)
        if mark.width > 2 * HAIRLINE and (close := strokes.crowded(segments, CROWDING * mark.width)).any():
            thin = QPen(pen)
            thin.setWidthF(HAIRLINE)
            return [(thin, segments[close]), (pen, segments[~close])]
        return [(pen, segments)]
    ends = np.cumsum([len(path) for path in mark.paths])[:-1]
    # Contours cross exactly at pixel centres, where the last bit would decide which pixel a dash takes.
    return [(pen, np.split(place.to_pixels(np.concatenate(list(mark.paths))).round(3), ends))]


def _paint_lines(surface: Surface, place: Placement, mark: Lines) -> None:
    surface.painter.setBrush(Qt.BrushStyle.NoBrush)
    for pen, paths in strokes_of(mark, place, surface.theme):
        if isinstance(paths, list):
            strokes.draw_curves(surface.painter, pen, paths, surface.vector)
        else:
            strokes.draw_segments(surface.painter, pen, paths, surface.vector)


def spots_of(mark: Points, place: Placement, theme: Theme) -> list[tuple[symbols.Look, Floats]]:
    """Each look and the pixels at which it shows."""
    pixels = place.to_pixels(np.reshape(mark.xy, (-1, 2)))
    reach = place.rect.adjusted(-OVERHANG, -OVERHANG, OVERHANG, OVERHANG)
    visible = Box(reach.left(), reach.right(), reach.top(), reach.bottom()).contains(pixels)
    return [(look, pixels[visible & chosen]) for look, chosen in symbols.looks_of(mark, theme)]


def _paint_points(surface: Surface, place: Placement, mark: Points) -> None:
    draw = symbols.stamp if surface.quick else symbols.draw_shapes
    for look, pixels in spots_of(mark, place, surface.theme):
        draw(surface.painter, look, pixels)


def _paint_boxes(surface: Surface, place: Placement, mark: Boxes) -> None:
    low, high = np.reshape(place.box.scaled(3, 3), (2, 2)).T
    corners = np.reshape(mark.edges, (-1, 2, 2)).transpose(0, 2, 1).clip(low, high)
    opacities = np.broadcast_to(mark.opacity, len(corners)).tolist()
    painter = surface.painter
    painter.setPen(surface.pen(mark.outline, mark.width))
    for number, (left, bottom, right, top) in enumerate(place.to_pixels(corners).reshape(-1, 4).tolist()):
        if number % 500 == 499:
            checkpoint()
        rect = QRectF(left, top, right - left, bottom - top)
        if surface.theme.hatched and isinstance(mark.fill, int):
            shape = QPainterPath()
            shape.addRoundedRect(rect, mark.radius, mark.radius)
            _paint_hatched(surface, place, shape, mark, mark.fill, mark.tinted or opacities[number] >= 0.5)
            continue
        if mark.tinted and isinstance(mark.fill, int):
            painter.setBrush(surface.theme.tint(mark.fill, opacities[number]))
        else:
            painter.setBrush(
                QBrush() if mark.fill is None else surface.theme.colour(mark.fill, opacities[number])
            )
        painter.drawRoundedRect(rect, mark.radius, mark.radius)


def _paint_polygons(surface: Surface, place: Placement, mark: Polygons) -> None:
    surface.painter.setPen(surface.pen(mark.outline, mark.width))
    surface.painter.setBrush(surface.theme.colour(mark.fill, mark.opacity))
    for path in mark.paths:
        corners = strokes.polygon(place.to_pixels(path).clip(-strokes.FAR, strokes.FAR))
        if surface.theme.hatched and isinstance(mark.fill, int):
            shape = QPainterPath()
            shape.addPolygon(corners)
            shape.closeSubpath()
            _paint_hatched(surface, place, shape, mark, mark.fill, mark.opacity >= 0.5)
        else:
            surface.painter.drawPolygon(corners)


def _paint_hatched(
    surface: Surface,
    place: Placement,
    shape: QPainterPath,
    mark: Boxes | Polygons,
    class_id: int,
    solid: bool,
) -> None:
    """A solid shape, such as a bar, hides what is under it, and needs an edge now that it has no colour."""
    if solid:
        surface.painter.fillPath(shape, surface.theme.colour("paper"))
    hatching.hatch_shape(surface.painter, class_id, shape, place.rect, surface.vector)
    if mark.outline is not None:
        surface.painter.strokePath(shape, surface.pen(mark.outline, mark.width))
    elif solid:
        surface.painter.strokePath(shape, surface.pen("text", HAIRLINE))


def _paint_label(surface: Surface, place: Placement, mark: Label) -> None:
    x, y = place.to_pixels(np.array(mark.at)).tolist()
    if not max(abs(x), abs(y)) < strokes.FAR:
        return
    if mark.size < surface.least_type:
        mark = replace(mark, size=surface.least_type)
    lines = mark.text.split("\n")
    if mark.room is not None:
        room = mark.room / place.box.width * place.rect.width()
        lines = [elided(line, room, mark.size, mark.bold) for line in lines]
    widths = [text_width(line, mark.size, mark.bold) for line in lines]
    width, leading = max(widths), mark.size * 1.25
    left = x + mark.offset[0] - mark.anchor[0] * width
    top = y - mark.offset[1] - (1 - mark.anchor[1]) * leading * len(lines)
    reversed_out = surface.theme.hatched and mark.ink == "paper"  # of a colour that is now a pattern
    if mark.backdrop or reversed_out:
        surface.painter.setPen(Qt.PenStyle.NoPen)
        surface.painter.setBrush(surface.theme.colour("paper", 0.85))
        surface.painter.drawRoundedRect(QRectF(left - 3, top - 1, width + 6, leading * len(lines) + 2), 3, 3)
    ink = "text" if reversed_out else mark.ink
    for number, (line, line_width) in enumerate(zip(lines, widths, strict=True)):
        indent = (width - line_width) * mark.anchor[0]
        baseline = top + leading * (number + 0.79)
        if surface.theme.hatched:  # clears the pattern from round the letters
            letters = text_outlines(left + indent, baseline, line, mark.size, mark.bold)
            surface.painter.strokePath(letters, surface.pen("paper", mark.size / 4))
        surface.write(left + indent, baseline, line, mark.size, ink, mark.bold)
