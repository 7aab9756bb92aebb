"""Handing Qt thousands of lines or stamps in one call, straight from an array.

Only this module uses pyqtgraph's private `Qt.internals`, which is why requirements.txt bounds its version.
"""

from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainter, QPixmap

from algorithms.arrays import Floats


def draw_lines(painter: QPainter, segments: Floats) -> None:
    lines = PrimitiveArray(QLineF, 4)
    lines.resize(len(segments))
    lines.ndarray()[:] = segments.reshape(-1, 4)
    painter.drawLines(*lines.drawargs())


def draw_stamps(painter: QPainter, picture: QPixmap, centres: Floats, scale: float) -> None:
    fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(centres))
    table = fragments.ndarray()  # centre, source rectangle, scale, rotation, opacity
    table[:, :2] = centres
    table[:, 2:] = (0, 0, picture.width(), picture.height(), scale, scale, 0, 1)
    painter.drawPixmapFragments(*fragments.drawargs(), picture)  # type: ignore[call-arg]
