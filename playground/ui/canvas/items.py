"""One adapter for each kind of mark, onto the pyqtgraph item that draws it.

Items are given pixels, not the data's units, since a ViewBox's transform loses digits at large offsets.
Each `show_part` returns the area whose pixels have changed, and empties the item when given its `NOTHING`.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QTransform
from PySide6.QtWidgets import QGraphicsItem

from algorithms.arrays import Bools, Floats
from playground.core.marks import Boxes, Lines, Points, Polygons, Regions
from playground.engine.stacks import Stacks
from playground.render.lightening import FEW, weight
from playground.render.painter import Drawable, Placement, Raster, paint_marks, spots_of, strokes_of
from playground.render.strokes import FAR, clipped, dashes
from playground.render.surface import Surface
from playground.render.symbols import Look, coats_of, pixel_centres, stamp_side
from playground.render.theme import Theme

WORTH_CACHING = 500  # marks this heavy take longer to paint again than a picture of them


class Frame(NamedTuple):
    """How marks become pixels."""

    place: Placement  # in layout units
    theme: Theme
    zoom: float  # the widget's pixels to a layout unit
    pixel_ratio: float

    @property
    def density(self) -> float:
        return self.zoom * self.pixel_ratio


class RasterItem(pg.ImageItem):
    """Regions, and crowds that a worker has painted."""

    NOTHING = None
    raster: Raster | None = None

    def show_part(self, raster: Raster | None, frame: Frame) -> QRectF:
        old, self.raster = self.raster, raster
        if raster is None:
            self.clear()
            return frame.place.rect
        sides: Any = frame.place.rect_of(raster.box).getRect()
        rect = QRectF(*(round(side, 6) for side in sides))
        pixels = raster.pixels
        self.setVisible(rect.intersects(frame.place.rect) and max(rect.width(), rect.height()) < 50 * FAR)
        self.setImage(pixels, autoLevels=False, axisOrder="row-major", rect=rect)
        cell = rect.width() / pixels.shape[1], rect.height() / pixels.shape[0]
        self._smooth = raster.smooth and abs(cell[0] * frame.density - 1) > 1e-3
        if old is raster:
            return QRectF()
        if not old or (old.box, old.smooth, old.pixels.shape) != (raster.box, raster.smooth, pixels.shape):
            return frame.place.rect
        differs = pixels != old.pixels
        columns, rows = (np.flatnonzero(differs.any(axis=axis)) for axis in (0, 1))
        if not len(rows):
            return QRectF()
        corners = np.array([[columns[0], rows[0]], [columns[-1] + 1, rows[-1] + 1]]) * cell
        return _around(corners + np.array([rect.x(), rect.y()]), max(cell))

    def render(self) -> None:
        """The worker's image is in the screen's format already, which Qt copies without converting."""
        self.qimage = self.raster and self.raster.image

    def paint(self, painter: QPainter, *arguments: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self._smooth)
        super().paint(painter, *arguments)


class CurveItem(pg.PlotCurveItem):
    """Boundaries, margins and splits."""

    NOTHING = QPen(), np.zeros((0, 2, 2))
    _pen, _segments, _bounds = QPen(), np.zeros((0, 4)), QRectF()

    def show_part(self, stroke: tuple[QPen, Floats | list[Floats]], frame: Frame) -> QRectF:
        pen, paths = stroke
        if isinstance(paths, list):
            vertices = np.concatenate(paths)
            joined = np.ones(len(vertices), dtype=bool)
            joined[np.cumsum([len(path) for path in paths if len(path)], dtype=int) - 1] = False
            segments = np.hstack([vertices[:-1], vertices[1:]])[joined[:-1]]
        else:
            segments = paths.reshape(-1, 4)
        if far := not np.abs(segments).max(initial=0) < FAR:
            segments = clipped(segments.reshape(-1, 2, 2)).reshape(-1, 4)
        if dashed := pen.dashPattern():  # Qt's are slow, and shift where only part of a curve is repainted
            dash, gap = np.multiply(dashed, pen.widthF())
            segments = dashes(segments.reshape(-1, 2, 2), dash, gap, isinstance(paths, list)).reshape(-1, 4)
            pen.setStyle(Qt.PenStyle.SolidLine)
        old_pen, old = self._pen, self._segments
        self._pen, self._segments, self._bounds = pen, segments, frame.place.rect
        if pen == old_pen and np.array_equal(segments, old):
            return QRectF()
        if in_pairs := far or dashed or not isinstance(paths, list):
            vertices = segments.reshape(-1, 2)
        self.setSegmentedLineMode("on" if in_pairs else "off")
        connect = "pairs" if in_pairs else joined
        self.setData(*vertices.T, connect=connect, pen=pen, antialias=True, skipFiniteCheck=True)
        changed = _unshared(old, segments) if pen == old_pen else np.concatenate([old, segments])
        return _around(changed.reshape(-1, 2), max(pen.widthF(), old_pen.widthF()))

    def boundingRect(self) -> QRectF:
        return self._bounds


class ScatterItem(pg.ScatterPlotItem):
    """Points, rings and crosses. Each is centred on a device pixel, so that they stay concentric."""

    NOTHING = ()
    data: Any
    _spots, _reach, _bounds = np.zeros((0, 3)), 0.0, QRectF()

    def show_part(self, marks: Sequence[Points], frame: Frame) -> QRectF:
        styles: list[_Style] = []
        spots = [np.zeros((0, 3))]  # x, y, and which style
        for look, pixels in (spot for mark in marks for spot in spots_of(mark, frame.place, frame.theme)):
            coats = _styles_of(look, frame.zoom, frame.pixel_ratio)
            own = np.empty((len(pixels), len(coats), 3))
            own[:, :, :2] = pixel_centres(pixels[:, None] * frame.density) / frame.density
            own[:, :, 2] = np.arange(len(coats)) + len(styles)
            spots.append(own.reshape(-1, 3))
            styles += coats
        new = np.concatenate(spots)
        which = new[:, 2].astype(int)
        new[:, 2] = np.array([style.serial for style in styles])[which]
        old, self._spots, self._bounds = self._spots, new, frame.place.rect
        if np.array_equal(new, old):
            return QRectF()
        if not len(new):
            self.clear()
        elif not np.array_equal(new[:, 2], old[:, 2]):
            # Styles are slow to look up, so one spot of each is made, and then copied.
            columns = {key: [style.options[key] for style in styles] for key in styles[0].options}
            self.setData(pos=np.zeros((len(styles), 2)), **columns)
            self.data = self.data[which]
        self.data["x"], self.data["y"] = new[:, :2].T
        reach, self._reach = self._reach, max((style.reach for style in styles), default=0.0)
        return _around(_unshared(old, new)[:, :2], max(reach, self._reach))

    def boundingRect(self) -> QRectF:
        return self._bounds

    viewRect = boundingRect

    def _maskAt(self, _: object) -> Bools:
        """pyqtgraph would look for the points in view at every paint, and the others are left out already."""
        return np.ones(len(self.data), dtype=bool)


class PaintedItem(pg.GraphicsObject):
    """Labels, boxes, polygons and stacks, for which no stock item fits."""

    NOTHING = ()
    _marks: Sequence[Drawable] = ()
    _frame: Frame | None = None

    def show_part(self, marks: Sequence[Drawable], frame: Frame) -> QRectF:
        if (marks, frame) == (self._marks, self._frame):
            return QRectF()
        old, self._marks, self._frame = self._marks, marks, frame
        modes, heavy = QGraphicsItem.CacheMode, sum(map(weight, marks)) >= WORTH_CACHING
        self.setCacheMode(modes.DeviceCoordinateCache if heavy else modes.NoCache)
        self.update()
        changed = QRectF()
        for mark in (*old, *marks):
            changed |= _area_of(mark, frame.place)
        return changed

    def boundingRect(self) -> QRectF:
        return self._frame.place.rect if self._frame else QRectF()

    def paint(self, painter: QPainter, *_: Any) -> None:
        if self._frame:
            paint_marks(Surface(painter, self._frame.theme, quick=True), self._frame.place, self._marks)


Item = RasterItem | CurveItem | ScatterItem | PaintedItem


def parts_of(marks: Sequence[Drawable], frame: Frame) -> Iterator[tuple[type[Item], Any]]:
    """From the bottom up, each kind of item and what it is to show."""
    for kind, run in groupby(marks, _kind_of):
        if kind in (ScatterItem, PaintedItem):
            yield kind, list(run)
            continue
        for mark in run:
            if isinstance(mark, Lines):
                yield from ((kind, stroke) for stroke in strokes_of(mark, frame.place, frame.theme))
            else:
                yield kind, Raster.of(mark, frame.theme) if isinstance(mark, Regions) else mark


def _kind_of(mark: Drawable) -> type[Item]:
    match mark:
        case Regions() | Raster():
            return RasterItem
        case Lines():
            return CurveItem
        case Points() if not isinstance(mark, Stacks):
            return ScatterItem
        case _:
            return PaintedItem


class _Style(NamedTuple):
    options: dict[str, Any]  # of ScatterPlotItem.setData
    reach: float  # in layout units
    serial: int


@lru_cache(maxsize=1024)
def _styles_of(look: Look, zoom: float, pixel_ratio: float) -> list[_Style]:
    """pyqtgraph scales a unit symbol by `size`, on a stamp one pixel wider."""
    side = max(stamp_side(look, zoom * pixel_ratio), 2 * round(pixel_ratio) + 3)
    size = (side - 0.5) / pixel_ratio - 1
    shrink, styles = zoom / size, []
    for number, (path, pen, brush) in enumerate(coats_of(look)):
        pen.setWidthF(pen.widthF() * shrink)
        symbol = QTransform.fromScale(shrink, shrink).map(path)
        options = {"symbol": symbol, "size": size, "pen": pen, "brush": brush}
        styles.append(_Style(options, side / pixel_ratio / zoom / 2, hash((look, side, number)) % 2**31))
    return styles


def _area_of(mark: Drawable, place: Placement) -> QRectF:
    """Shapes follow the cursor, and are worth measuring."""
    if isinstance(mark, Polygons) and 0 < len(mark.paths) < FEW:
        return _around(place.to_pixels(np.concatenate(list(mark.paths))).clip(-FAR, FAR), mark.width)
    if isinstance(mark, Boxes):
        corners = np.reshape(mark.edges, (-1, 2, 2)).transpose(0, 2, 1).reshape(-1, 2)
        return _around(place.to_pixels(corners).clip(-FAR, FAR), mark.width)
    return place.rect


def _unshared(old: Floats, new: Floats) -> Floats:
    """The rows that are not in both equally often."""
    rows = np.concatenate([old, new])
    keys = (rows * np.sqrt([2.0, 3.0, 5.0, 7.0])[: rows.shape[1]]).sum(axis=1)
    _, which = np.unique(keys, return_inverse=True)
    balance = np.bincount(which, np.arange(len(rows)) < len(old)) * 2 - np.bincount(which)
    return rows[balance[which] != 0]


def _around(pixels: Floats, margin: float) -> QRectF:
    if not len(pixels):
        return QRectF()
    low, high = pixels.min(axis=0) - margin - 1, pixels.max(axis=0) + margin + 1
    return QRectF(*low.tolist(), *(high - low).tolist())
