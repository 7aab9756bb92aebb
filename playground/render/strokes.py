"""Drawing many lines quickly.

Qt holds Python's lock for the whole of a drawing call, and its time for one wide anti-aliased
path grows faster than the path's length. So pixels are drawn in short pieces, which is both
quicker and lets the window run in between. Vector output keeps each curve whole.
"""

from collections.abc import Sequence

import numpy as np
from pyqtgraph import functions
from PySide6.QtGui import QPainter, QPen, QPolygonF

from algorithms.arrays import Bools, Floats
from algorithms.control import checkpoint
from playground.render.primitives import draw_lines

PIECE = 40  # vertices
MOST_PAIRS = 500_000  # of segments, to compare for crowding
NO_CORNER = 0.97  # the cosine of a turn
BATCH = 600  # segments
FAR = 20_000.0  # pixels; Qt's rasteriser crawls or overflows on coordinates much beyond


def polygon(pixels: Floats) -> QPolygonF:
    result: QPolygonF = functions.create_qpolygonf(len(pixels))
    functions.ndarray_from_qpolygonf(result)[:] = pixels
    return result


def draw_curves(painter: QPainter, pen: QPen, curves: Sequence[Floats], vector: bool) -> None:
    painter.setPen(pen)
    hairline = pen.widthF() * painter.deviceTransform().m11() <= 1
    for number, curve in enumerate(curves):
        if number % 200 == 199:
            checkpoint()
        if len(curve) < 2:
            continue
        if not np.abs(curve).max() < FAR:
            draw_segments(painter, pen, np.stack([curve[:-1], curve[1:]], axis=1), vector)
        elif vector or hairline or len(curve) <= PIECE:
            painter.drawPolyline(polygon(curve))
        else:
            _draw_in_pieces(painter, pen, curve)


def draw_segments(painter: QPainter, pen: QPen, segments: Floats, vector: bool) -> None:
    painter.setPen(pen)
    if len(segments) and not np.abs(segments).max() < FAR:
        segments = clipped(segments)
    if vector and len(segments):
        painter.drawPath(functions.arrayToQPath(*segments.reshape(-1, 2).T, connect="pairs"))
        return
    for start in range(0, len(segments), BATCH):
        checkpoint()
        draw_lines(painter, segments[start : start + BATCH])


def crowded(segments: Floats, gap: float) -> Bools:
    """Which upright or level segments have a parallel one within `gap`, along half their length or more."""
    close = np.zeros(len(segments), dtype=bool)
    for axis in (0, 1):
        rows = np.flatnonzero(segments[:, 0, axis] == segments[:, 1, axis])
        if len(rows) < 2:
            continue
        rows = rows[segments[rows, 0, axis].argsort()]
        place = segments[rows, 0, axis]
        start = place.searchsorted(place, side="right")
        counts = place.searchsorted(place + gap, side="right") - start
        if not 0 < (pairs := counts.sum()) <= MOST_PAIRS:
            close[rows] |= pairs > 0
            continue
        low, high = np.sort(segments[rows, :, 1 - axis], axis=1).T
        first = np.arange(len(rows)).repeat(counts)
        second = np.arange(len(first)) - (counts.cumsum() - counts - start).repeat(counts)
        shared = np.minimum(high[first], high[second]) - np.maximum(low[first], low[second])
        shared[shared < gap] = 0  # the two sides of a speck
        beside = np.bincount(first, shared, len(rows)) + np.bincount(second, shared, len(rows))
        close[rows] |= beside > (high - low) / 2
    return close


def _draw_in_pieces(painter: QPainter, pen: QPen, curve: Floats) -> None:
    dashed = bool(pen.dashPattern())
    travelled = np.cumsum(np.hypot(*np.diff(curve, axis=0, prepend=curve[:1]).T)) if dashed else None
    for start in range(0, len(curve) - 1, PIECE):
        if travelled is not None:
            continued = QPen(pen)
            continued.setDashOffset(travelled[start] / pen.widthF())
            painter.setPen(continued)
        painter.drawPolyline(polygon(curve[start : start + PIECE + 1]))
    painter.setPen(pen)


def dashes(segments: Floats, dash: float, gap: float, in_curves: bool) -> Floats:
    """The inked parts of segments. `in_curves`, the pattern runs on through those that meet."""
    starts, steps = segments[:, 0], segments[:, 1] - segments[:, 0]
    lengths, period = np.hypot(*steps.T), dash + gap
    follows = in_curves & (starts == np.roll(segments[:, 1], 1, axis=0)).all(axis=1)
    travelled = lengths.cumsum() - lengths
    phases = (travelled - np.maximum.accumulate(np.where(follows, 0, travelled))) % period
    counts = np.ceil((phases + lengths) / period).astype(int)
    row = np.arange(len(segments)).repeat(counts)
    begins = (np.arange(len(row)) - (counts.cumsum() - counts)[row]) * period - phases[row]
    along = np.column_stack([begins, begins + dash]).clip(0, lengths[row, None])
    inked = along[:, 0] < along[:, 1]
    row, along, begins = row[inked], along[inked], begins[inked]
    headings = steps[row] / lengths[row, None]
    ends = starts[row, None] + along[:, :, None] * headings[:, None]
    # A dash is one segment unless it turns a corner, since a joint shows as a seam.
    opens = (begins >= 0) | ((headings * np.roll(headings, 1, axis=0)).sum(axis=1) < NO_CORNER)
    return np.stack([ends[opens, 0], ends[np.roll(opens, -1), 1]], axis=1)


def clipped(segments: Floats) -> Floats:
    """The part of each segment inside the square ±FAR (Liang and Barsky's method)."""
    segments = segments[np.isfinite(segments).all(axis=(1, 2))]
    start, step = segments[:, 0], segments[:, 1] - segments[:, 0]
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        first, second = (-FAR - start) / step, (FAR - start) / step
    enter = np.fmin(first, second).max(axis=1).clip(min=0)
    leave = np.fmax(first, second).min(axis=1).clip(max=1)
    keep = enter < leave
    along = np.stack([enter[keep], leave[keep]], axis=1)
    return np.asarray(start[keep, None] + along[:, :, None] * step[keep, None]).clip(-FAR, FAR)
