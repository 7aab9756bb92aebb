"""What a worker does to marks so that the GUI thread can show them at once."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats
from playground.core.marks import Boxes, Lines, Mark, Paragraph, Points, Polygons, Regions
from playground.core.text import Math
from playground.engine.viewport import Viewport
from playground.render.painter import Drawable, Raster, layer_image
from playground.render.theme import Theme

LIGHT_ENOUGH = 3_000  # points' worth of drawing that the GUI thread does itself, in a few milliseconds
MARK = 120  # what any mark weighs, however little it draws
CELLS_A_POINT = 40  # of a raster, tinted in the time that a point takes
STRAIGHT = 0.03  # device pixels; a vertex this near the line between its neighbours adds nothing
THINNINGS = 4  # each drops at most every other vertex


def weight(mark: Drawable) -> int:
    match mark:
        case Points():
            return MARK + len(mark.xy)
        case Lines() | Polygons():
            return MARK + (sum(map(len, mark.paths)) if len(mark.paths) < LIGHT_ENOUGH else LIGHT_ENOUGH)
        case Boxes():
            return MARK + 10 * len(mark.edges)
        case Regions():
            return MARK + max(np.size(mark.labels), np.size(mark.strength)) // CELLS_A_POINT
        case Paragraph() if any(isinstance(span, Math) for span in mark.spans):
            return LIGHT_ENOUGH  # a new formula is slow to set
        case _:
            return MARK // 2


def lightened(marks: Sequence[Mark], viewport: Viewport, theme: Theme) -> list[Drawable]:
    """The same picture, light enough. The top marks stay as they are, and a crowd below becomes an image."""
    ready = [_ready(mark, viewport, theme) for mark in marks]
    from_top = np.cumsum([weight(mark) for mark in reversed(ready)])
    if not (heavy := np.count_nonzero(from_top >= LIGHT_ENOUGH)):
        return ready
    first, (left, right, bottom, top) = ready[0], viewport.box
    opaque = isinstance(first, Raster) and first.box.contains(np.array([[left, bottom], [right, top]])).all()
    return [Raster(viewport.box, layer_image(ready[:heavy], viewport, theme, bool(opaque))), *ready[heavy:]]


def _ready(mark: Mark, viewport: Viewport, theme: Theme) -> Drawable:
    if isinstance(mark, Regions):
        return Raster.of(mark, theme)
    if isinstance(mark, Lines) and isinstance(mark.paths, list) and sum(map(len, mark.paths)) > 400:
        return replace(mark, paths=_thinned(mark.paths, viewport))
    return mark


def _thinned(curves: list[Floats], viewport: Viewport) -> list[Floats]:
    """An exact contour has a vertex at every pixel, and most of them lie on a straight stretch."""
    vertices, box = np.concatenate(curves), viewport.box
    x = (vertices[:, 0] - box.left) / box.width * (viewport.width * viewport.density)
    y = (vertices[:, 1] - box.bottom) / box.height * (viewport.height * viewport.density)
    starts = np.cumsum([len(curve) for curve in curves])[:-1]
    at_end = np.zeros(len(vertices) + 1, dtype=bool)
    at_end[starts] = at_end[starts - 1] = True
    pixels, kept = x + 1j * y, np.arange(len(vertices))
    for _ in range(THINNINGS):
        before, middle, after = kept[:-2:2], kept[1:-1:2], kept[2::2]
        into, out = pixels[middle] - pixels[before], pixels[after] - pixels[middle]
        turn = into.conj() * out  # the dot product, and twice the area of the corner
        straight = (turn.real >= 0) & (np.abs(turn.imag) <= STRAIGHT * np.abs(into + out)) & ~at_end[middle]
        kept = np.delete(kept, 2 * np.flatnonzero(straight) + 1)
    return np.split(vertices[kept], kept.searchsorted(starts))
