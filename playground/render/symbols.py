"""Drawing points: as shapes, or stamped from a small picture where speed matters."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from algorithms.arrays import Floats
from algorithms.control import checkpoint
from playground.core.text import Ink
from playground.render.primitives import draw_stamps
from playground.render.theme import LIGHT, Theme, symbol_path

BATCH = 2_000


class Look(NamedTuple):
    theme: Theme
    ink: Ink
    symbol: str
    size: float
    hollow: bool
    width: float
    opacity: float


def draw_shapes(painter: QPainter, look: Look, pixels: Floats) -> None:
    theme, colour = look.theme, look.theme.colour(look.ink, look.opacity)
    paper = theme.colour("paper", 0.85 * look.opacity)
    printed = theme.hatched and isinstance(
        look.ink, int
    )  # a grey may not survive a photocopier, so it is edged
    halo = 0.0  # a rim of paper, which parts a mark from the colour or the pattern under it
    if look.hollow or look.symbol in ("cross", "plus"):
        pen = _round_pen(theme.colour("text", look.opacity) if printed else colour, look.width)
        painter.setBrush(
            paper if printed and look.symbol not in ("ring", "ringed") else Qt.BrushStyle.NoBrush
        )
        if look.symbol == "cross" and look.ink == "danger":
            pen.setColor(theme.colour("cross", look.opacity))
            pen.setWidthF(0.85 * look.width)
            halo = 1.6 * look.width if theme is not LIGHT else 0.0  # where it is as light or dark as a point
    elif printed:
        pen, halo = _round_pen(theme.colour("text", look.opacity), look.size / 11), look.size / 3
        painter.setBrush(colour)
    else:
        pen = QPen(paper, min(look.size / 11, 1.0))
        painter.setBrush(colour)
    painter.setPen(pen)
    path = symbol_path(look.symbol, look.size)
    for number, (x, y) in enumerate(pixels.tolist()):
        if number % BATCH == 0:
            checkpoint()
        if halo:
            painter.strokePath(path.translated(x, y), _round_pen(paper, halo))
        painter.drawPath(path.translated(x, y))
        if look.symbol == "ringed":
            painter.fillPath(
                symbol_path("circle", 0.42 * look.size).translated(x, y), look.theme.colour("muted")
            )


def _round_pen(colour: QColor, width: float) -> QPen:
    return QPen(colour, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)


def stamp(painter: QPainter, look: Look, pixels: Floats) -> None:
    """Each stamp is centred on the device pixel under its point, so rings and points stay concentric."""
    transform = painter.deviceTransform()
    density = transform.m11()
    picture = _picture(look, density)
    origin = np.array([transform.dx(), transform.dy()])
    centres = (np.floor(pixels * density + origin) + 0.5 - origin) / density
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    for start in range(0, len(centres), BATCH):
        checkpoint()
        draw_stamps(painter, picture, centres[start : start + BATCH], 1 / density)


@lru_cache(maxsize=512)
def _picture(look: Look, density: float) -> QPixmap:
    side = 2 * math.ceil((0.75 * look.size + look.width) * density) + 1
    picture = QPixmap(side, side)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(density, density)
        draw_shapes(painter, look, np.zeros((1, 2)))
    return picture
