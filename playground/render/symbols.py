"""Drawing points: as shapes, or stamped from a small picture where speed matters."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPen, QPixmap

from algorithms.arrays import Bools, Floats
from algorithms.control import checkpoint
from playground.core.marks import Points
from playground.core.text import Ink
from playground.render.primitives import draw_stamps
from playground.render.theme import LIGHT, Theme, symbol_of, symbol_path

BATCH = 2_000
FADES = 16  # steps of opacity, where each point has its own


class Look(NamedTuple):
    theme: Theme
    ink: Ink
    symbol: str
    size: float
    hollow: bool
    width: float
    opacity: float


class Coat(NamedTuple):
    """One pass of the pen and brush over a symbol, centred on the origin."""

    path: QPainterPath
    pen: QPen
    brush: QBrush


def pixel_centres(places: Floats) -> Floats:
    """The outermost points often lie exactly between two pixels, where rounding errors must not choose."""
    return np.floor(places + 1e-6) + 0.5


def looks_of(mark: Points, theme: Theme) -> Iterator[tuple[Look, Bools]]:
    """Each look and the points that have it, faintest first. Rounding keeps the looks few."""
    symbol = symbol_of(mark.ink, mark.symbol)
    sizes = np.rint(2 * mark.size) / 2
    opacities = np.ceil(mark.opacity * FADES) / FADES if np.ndim(mark.opacity) else mark.opacity
    everyone = np.ones(len(mark.xy), dtype=bool)
    for opacity in sorted(set(np.ravel(opacities).tolist())):
        for size in sorted(set(sizes.ravel().tolist())):
            if (chosen := everyone & (sizes == size) & (opacities == opacity)).any():
                yield Look(theme, mark.ink, symbol, size, mark.hollow, mark.width, opacity), chosen


def coats_of(look: Look) -> list[Coat]:
    theme, colour = look.theme, look.theme.colour(look.ink, look.opacity)
    paper, brush = theme.colour("paper", 0.85 * look.opacity), QBrush(colour)
    printed = theme.hatched and isinstance(look.ink, int)  # a grey may not survive a photocopier unedged
    halo = 0.0  # a rim of paper, which parts a mark from the colour or the pattern under it
    if look.hollow or look.symbol in ("cross", "plus"):
        pen = _round_pen(theme.colour("text", look.opacity) if printed else colour, look.width)
        brush = QBrush(paper) if printed and look.symbol not in ("ring", "ringed") else QBrush()
        if look.symbol == "cross" and look.ink == "danger":
            pen.setColor(theme.colour("cross", look.opacity))
            pen.setWidthF(0.85 * look.width)
            halo = 1.6 * look.width if theme is not LIGHT else 0.0  # where it is as light or dark as a point
    elif printed:
        pen, halo = _round_pen(theme.colour("text", look.opacity), look.size / 11), look.size / 3
    else:
        pen = QPen(paper, min(look.size / 11, 1.0))
    path = symbol_path(look.symbol, look.size)
    coats = [Coat(path, _round_pen(paper, halo), QBrush())] if halo else []
    coats.append(Coat(path, pen, brush))
    if look.symbol == "ringed":
        dot = symbol_path("circle", 0.42 * look.size)
        coats.append(Coat(dot, QPen(Qt.PenStyle.NoPen), QBrush(theme.colour("muted"))))
    return coats


def draw_shapes(painter: QPainter, look: Look, pixels: Floats) -> None:
    coats = coats_of(look)
    for number, (x, y) in enumerate(pixels.tolist()):
        if number % BATCH == 0:
            checkpoint()
        for path, pen, brush in coats:
            if number == 0 or len(coats) > 1:
                painter.setPen(pen)
                painter.setBrush(brush)
            painter.drawPath(path.translated(x, y))


def _round_pen(colour: QColor, width: float) -> QPen:
    return QPen(colour, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)


def stamp(painter: QPainter, look: Look, pixels: Floats) -> None:
    """Each stamp is centred on the device pixel under its point, so rings and points stay concentric."""
    transform = painter.deviceTransform()
    density = transform.m11()
    picture = _picture(look, density)
    origin = np.array([transform.dx(), transform.dy()])
    centres = (pixel_centres(pixels * density + origin) - origin) / density
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    for start in range(0, len(centres), BATCH):
        checkpoint()
        draw_stamps(painter, picture, centres[start : start + BATCH], 1 / density)


def stamp_side(look: Look, density: float) -> int:
    """In device pixels. It is odd, so that the stamp has a middle pixel."""
    reach = 0.55 if look.symbol in ("circle", "ring", "ringed", "square", "cross", "plus") else 0.75
    return 2 * math.ceil((reach * look.size + look.width) * density) + 1


@lru_cache(maxsize=512)
def _picture(look: Look, density: float) -> QPixmap:
    side = stamp_side(look, density)
    picture = QPixmap(side, side)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(density, density)
        draw_shapes(painter, look, np.zeros((1, 2)))
    return picture
