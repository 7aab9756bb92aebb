"""What a worker does to marks so that the GUI thread can show them at once."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Ints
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
FAINT = 0.25  # a line's opacity times its width in device pixels
FEW = 50  # vertices, which are quick to draw as they are

Pixels = NDArray[np.complex128]  # x + iy


def weight(mark: Drawable) -> int:
    match mark:
        case Points():
            return MARK + len(mark.xy)
        case Lines() | Polygons():
            return MARK + (sum(map(len, mark.paths)) if len(mark.paths) < LIGHT_ENOUGH else LIGHT_ENOUGH)
        case Boxes():
            return MARK + 10 * len(mark.edges)
        case Regions():
            return (
                MARK + max(getattr(own, "size", 0) for own in (mark.labels, mark.strength)) // CELLS_A_POINT
            )
        case Paragraph() if any(isinstance(span, Math) for span in mark.spans):
            return LIGHT_ENOUGH  # a new formula is slow to set
        case _:
            return MARK // 2


def lightened(
    marks: Sequence[Mark], viewport: Viewport, theme: Theme, draft: bool = False, under_crowd: bool = False
) -> list[Drawable]:
    """The same picture, light enough. The top marks stay as they are, and a crowd below becomes an image."""
    ready = [_ready(mark, viewport, theme, draft) for mark in marks]
    from_top = np.cumsum([weight(mark) for mark in reversed(ready)])
    if not (heavy := len(ready) if under_crowd else int(np.count_nonzero(from_top >= LIGHT_ENOUGH))):
        return ready
    while heavy < len(ready) and isinstance(ready[heavy - 1], Points) and isinstance(ready[heavy], Points):
        heavy += 1  # nothing is gained where only some of a crowd's points stay sharp
    first, (left, right, bottom, top) = ready[0], viewport.box
    opaque = isinstance(first, Raster) and first.box.contains(np.array([[left, bottom], [right, top]])).all()
    return [Raster(viewport.box, layer_image(ready[:heavy], viewport, theme, bool(opaque))), *ready[heavy:]]


def _ready(mark: Mark, viewport: Viewport, theme: Theme, draft: bool) -> Drawable:
    if isinstance(mark, Regions):
        return Raster.of(mark, theme)
    if draft and isinstance(mark, Lines) and _is_faint(mark, viewport):
        # The same ink in a hairline, which Qt draws several times as fast.
        mark = replace(
            mark, width=0.99 / viewport.density, opacity=mark.opacity * mark.width * viewport.density
        )
    if not isinstance(mark, Lines) or not isinstance(mark.paths, list) or sum(map(len, mark.paths)) < FEW:
        return mark
    if draft and mark.opacity == 1 and not mark.dashed and not mark.dotted:
        # Qt draws separate segments five times as fast as a curve, though their joints are less even.
        return replace(mark, paths=np.concatenate([np.stack([c[:-1], c[1:]], axis=1) for c in mark.paths]))
    vertices, box = np.concatenate(mark.paths), viewport.box
    x, y = (
        (vertices - (box.left, box.bottom)) / (box.width, box.height) * (viewport.width, viewport.height)
    ).T
    starts = np.cumsum([len(curve) for curve in mark.paths])[:-1]
    kept = _needed((x + 1j * y) * viewport.density, starts)
    return replace(mark, paths=np.split(vertices[kept], kept.searchsorted(starts)))


def _is_faint(mark: Lines, viewport: Viewport) -> bool:
    return (width := mark.width * viewport.density) > 1 and width * mark.opacity < FAINT and not mark.dashed


def _needed(pixels: Pixels, starts: Ints) -> Ints:
    """An exact contour has a vertex at every pixel, and most of them lie on a straight stretch."""
    at_end = np.zeros(len(pixels) + 1, dtype=bool)
    at_end[starts] = at_end[starts - 1] = True
    kept = np.arange(len(pixels))
    for _ in range(THINNINGS):
        before, middle, after = kept[:-2:2], kept[1:-1:2], kept[2::2]
        into, out = pixels[middle] - pixels[before], pixels[after] - pixels[middle]
        turn = into.conj() * out  # the dot product, and twice the area of the corner
        straight = (turn.real >= 0) & (np.abs(turn.imag) <= STRAIGHT * np.abs(into + out)) & ~at_end[middle]
        kept = np.delete(kept, 2 * np.flatnonzero(straight) + 1)
    return kept
