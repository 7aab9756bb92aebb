"""Drawing points: as shapes, or stamped from a small picture where speed matters."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPen, QPixmap

from algorithms.arrays import Floats
from algorithms.control import checkpoint
from playground.core.text import Ink
from playground.render.theme import Theme, symbol_path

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
    colour = look.theme.colour(look.ink, look.opacity)
    if look.hollow or look.symbol in ("cross", "plus"):
        pen = QPen(colour, look.width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
        painter.setBrush(Qt.BrushStyle.NoBrush)
    else:  # a rim of paper keeps overlapping points apart
        pen = QPen(look.theme.colour("paper", 0.85 * look.opacity), min(look.size / 11, 1.0))
        painter.setBrush(colour)
    painter.setPen(pen)
    path = symbol_path(look.symbol, look.size)
    for number, (x, y) in enumerate(pixels.tolist()):
        if number % BATCH == 0:
            checkpoint()
        painter.drawPath(path.translated(x, y))
        if look.symbol == "ringed":
            painter.fillPath(
                symbol_path("circle", 0.42 * look.size).translated(x, y), look.theme.colour("muted")
            )


def stamp(painter: QPainter, look: Look, pixels: Floats) -> None:
    """Each stamp is centred on the device pixel under its point, so rings and points stay concentric."""
    transform = painter.deviceTransform()
    density = transform.m11()
    picture = _picture(look, density)
    origin = np.array([transform.dx(), transform.dy()])
    centres = (np.floor(pixels * density + origin) + 0.5 - origin) / density
    side = picture.width()
    fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    for start in range(0, len(centres), BATCH):
        checkpoint()
        batch = centres[start : start + BATCH]
        fragments.resize(len(batch))
        table = fragments.ndarray()  # centre, source rectangle, scale, rotation, opacity
        table[:, :2] = batch
        table[:, 2:] = (0, 0, side, side, 1 / density, 1 / density, 0, 1)
        painter.drawPixmapFragments(*fragments.drawargs(), picture)  # type: ignore[call-arg]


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
