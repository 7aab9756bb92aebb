"""Small pictures made from marks: thumbnails, class symbols and previews."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QIcon, QImage, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget

from playground.core.dataset import Dataset
from playground.core.geometry import Box
from playground.core.marks import Boxes, Mark, Points
from playground.engine.viewport import Viewport
from playground.render.painter import layer_image
from playground.render.theme import Theme


def icon_of(marks: Sequence[Mark], box: Box, side: int, theme: Theme) -> QIcon:
    icon = QIcon()
    for density in (1, 2):
        icon.addPixmap(QPixmap.fromImage(layer_image(marks, Viewport(box, side, side, density), theme)))
    return icon


@cache
def class_icon(class_id: int, theme: Theme) -> QIcon:
    return icon_of([Points(np.zeros((1, 2)), class_id, 11)], Box(-1, 1, -1, 1), 16, theme)


def thumbnail(dataset: Dataset, side: int, theme: Theme) -> QIcon:
    box = Box.around(dataset.points, padding=0.12)
    card = Boxes(np.array([box]), fill="paper", radius=5)
    dots = [
        Points(dataset.points[dataset.labels == class_id], class_id, 3, "circle")
        for class_id in dataset.classes
    ]
    return icon_of([card, *dots], box, side, theme)


class ImageView(QWidget):
    """Shows an image that a worker painted, as large as fits."""

    resized = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.image: QImage | None = None

    def show_image(self, image: QImage | None) -> None:
        self.image = image
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image is None:
            return
        size = self.image.size().toSizeF().scaled(self.size().toSizeF(), Qt.AspectRatioMode.KeepAspectRatio)
        target = QRectF((self.width() - size.width()) // 2, (self.height() - size.height()) // 2, 0, 0)
        target.setSize(size)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(target, self.image)
