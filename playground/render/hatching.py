"""In black and white, a class's area is ruled with lines or dots in place of a tint."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from algorithms.arrays import Bools, Floats
from algorithms.control import checkpoint
from playground.render import strokes

SAMPLING = 0.5  # pixels between the samples that test whether a line is in its region
INK = "#3c3c3c"


class Ruling(NamedTuple):
    degrees: float
    spacing: float = 7.0
    period: float = 0.0  # of dashes or dots; 0 for a solid line
    dash: float = 0.0  # the length of a dash; 0 for a dot


# No solid line rises to the right, since that is how a tied vote is marked.
PATTERNS = (
    (Ruling(45, 6, 6),),
    (Ruling(45),),
    (Ruling(0, 6),),
    (Ruling(90, 6),),
    (Ruling(0, 10), Ruling(90, 10)),
    (Ruling(135, 7, 8, 4),),
    (Ruling(45, 11), Ruling(135, 11)),
    (Ruling(0, 7, 8, 4),),
    (Ruling(90, 7, 8, 4),),
    (Ruling(45, 7, 8, 4),),
    (Ruling(0, 3.5, 3.5),),
    (Ruling(45, 3.5),),
)


def hatch_raster(painter: QPainter, class_id: int, inside: Bools, rect: QRectF, vector: bool) -> None:
    """Hatch the cells where the mask `inside` is true. Its row 0 lies along the top of `rect`."""
    corner, cells = np.array([rect.left(), rect.top()]), np.array(inside.shape[::-1])
    scale, bordered = cells / np.array([rect.width(), rect.height()]), np.pad(inside, 1)
    for ruling, starts, along, length in _rulings(class_id, rect):
        checkpoint()
        distances = np.arange(-SAMPLING, length + 2 * SAMPLING, SAMPLING)
        places = (starts[:, None] + distances[:, None] * along - corner) * scale
        column, row = (np.floor(places).clip(-1, cells).astype(np.intp) + 1).transpose(2, 0, 1)
        lines, changes = np.nonzero(np.diff(bordered[row, column], axis=1))
        ends = distances[changes].reshape(-1, 2) + SAMPLING / 2
        if ruling.period:  # so that the dots of all the pieces lie on one lattice
            ends[:, 0] = np.ceil(ends[:, 0] / ruling.period) * ruling.period
        pieces = starts[lines[::2], None] + ends[:, :, None] * along
        _draw(painter, ruling, pieces[ends[:, 0] < ends[:, 1]], vector)


def hatch_shape(painter: QPainter, class_id: int, shape: QPainterPath, within: QRectF, vector: bool) -> None:
    rect = shape.boundingRect().intersected(within)
    if rect.isEmpty():
        return
    painter.save()
    try:
        painter.setClipPath(shape, Qt.ClipOperation.IntersectClip)
        for ruling, starts, along, length in _rulings(class_id, rect):
            _draw(painter, ruling, np.stack([starts, starts + length * along], axis=1), vector)
    finally:
        painter.restore()


def _rulings(class_id: int, rect: QRectF) -> Iterator[tuple[Ruling, Floats, Floats, float]]:
    """Where the lines that cover `rect` start, their direction and their length.

    They are laid from the page's origin, so that neighbouring areas of one class join up.
    """
    corners = np.array([[x, y] for x in (rect.left(), rect.right()) for y in (rect.top(), rect.bottom())])
    for ruling in PATTERNS[class_id % len(PATTERNS)]:
        angle, period = math.radians(ruling.degrees), ruling.period or 1.0
        along = np.array([math.cos(angle), math.sin(angle)])
        across = np.array([-along[1], along[0]])
        sideways = corners @ across / ruling.spacing
        offsets = np.arange(math.ceil(sideways.min()), sideways.max()) * ruling.spacing
        if not len(offsets):
            continue
        bases = offsets[:, None] * across
        moving = np.abs(along) > 1e-9  # the axes on which a line enters and leaves the rectangle
        crossings = (corners[[0, -1], None] - bases)[..., moving] / along[moving]
        first = np.floor(crossings.min(axis=0).max(axis=1) / period) * period
        yield ruling, bases + first[:, None] * along, along, (crossings.max(axis=0).min(axis=1) - first).max()


def _draw(painter: QPainter, ruling: Ruling, segments: Floats, vector: bool) -> None:
    dotted = ruling.period and not ruling.dash
    pen = QPen(QColor(INK), 1.1 if dotted else 0.5, c=Qt.PenCapStyle.RoundCap)
    if ruling.period:
        dash = ruling.dash or 0.01
        pen.setDashPattern([dash / pen.widthF(), (ruling.period - dash) / pen.widthF()])
    painter.setBrush(Qt.BrushStyle.NoBrush)
    strokes.draw_segments(painter, pen, segments, vector)
