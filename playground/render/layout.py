"""A ViewContent laid out at a size: its charts, their legends and its text."""

import math
from collections.abc import Iterator

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage

from algorithms.control import checkpoint
from playground.core.content import Chart, ViewContent
from playground.render.axes import Frame
from playground.render.legend import Legend
from playground.render.listing import CodeBlock
from playground.render.painter import blank_image, paint_marks, painting
from playground.render.panes import pane_frames
from playground.render.surface import Surface
from playground.render.theme import Theme
from playground.render.typeset import ASCENT, DESCENT, Typeset

MARGIN = 8.0
GAP = 8.0
SHORTEST_CHART = 130.0
SHORTEST_PLOT, FURTHER_PLOT = 130.0, 60.0  # plot heights: the first row of charts, and each further row
CHART_OVER_CODE = 0.2  # the least share of the height for a chart above a listing
WIDE = 1.7  # from this ratio of width to height, charts stand side by side


class Layout:
    """The positions of a ViewContent's parts. `height` grows beyond the one given if the text needs it."""

    def __init__(self, content: ViewContent, width: float, height: float) -> None:
        self.width = width
        inner = max(width - 2 * MARGIN, 20.0)
        self._text = Typeset(content.text, inner, content.type_size)
        checkpoint()
        self._key = Legend(content.legend, inner)
        text_height = max(self._text.height, content.text_lines * (ASCENT + DESCENT) * content.type_size)
        text_height *= bool(content.text)
        below = self._key.height + text_height + GAP * bool(content.text and content.charts)
        columns = content.columns or (len(content.charts) if width > WIDE * height else 1)
        rows = math.ceil(len(content.charts) / max(columns, 1))
        least = SHORTEST_CHART * (min(rows, 1) if content.columns else rows)
        if content.pane_headings:
            least = SHORTEST_CHART
        elif content.columns:
            least = max(least, FURTHER_PLOT * rows)
        elif rows:
            trims = [_trim(chart, inner / columns) for chart in content.charts]
            trim = sum(trims) if columns == 1 else max(trims)
            least = max(least, trim + SHORTEST_PLOT + (FURTHER_PLOT + GAP) * (rows - 1))
        least = max([least, *(chart.least_height for chart in content.charts)])
        area = QRectF(MARGIN, MARGIN, inner, max(height - 2 * MARGIN - below, least) if rows else 0.0)
        self._code = CodeBlock(content.listing, inner) if content.listing else None
        self._code_area = QRectF()
        if self._code:
            room = height - 2 * MARGIN - below - GAP
            area.setHeight(
                max(CHART_OVER_CODE * height, min(room - self._code.height, height / 2)) if rows else 0
            )
            top = area.bottom() + GAP * bool(rows)
            code_height = max(min(room - area.height(), self._code.height), self._code.least_height)
            self._code_area = QRectF(MARGIN, top, inner, code_height)
            below += GAP + code_height
        self.frames: list[Frame] = []
        self._legends: list[Legend] = []
        if content.pane_headings:  # what they leave of their room goes above and below the whole
            self.frames = pane_frames(content.charts, content.pane_headings, area)
            self._legends = [Legend((), inner)] * len(self.frames)
            spare = max(area.bottom() - self.frames[-1].outer.bottom(), 0.0)
            self.frames = pane_frames(content.charts, content.pane_headings, area.translated(0, spare / 2))
            area.setBottom(area.bottom() - max(spare / 2 - GAP, 0.0))
        else:
            for chart, cell in zip(content.charts, _cells(content, area, columns, rows), strict=True):
                checkpoint()
                self._legends.append(Legend(chart.marks if chart.legend else (), cell.width()))
                self.frames.append(Frame.within(chart, cell.adjusted(0, 0, 0, -self._legends[-1].height)))
        self._legend_top = max(area.bottom(), self._code_area.bottom())
        self.height = max(height, math.floor(area.bottom() + below + MARGIN))
        self._text_left = (width - self._text.widest_line) / 2 if content.pane_headings else MARGIN
        self._text_top = area.bottom() + below - text_height

    def paint(self, surface: Surface) -> None:
        for frame, legend in zip(self.frames, self._legends, strict=True):
            with surface.saved() as painter:
                painter.setClipRect(frame.place.rect, Qt.ClipOperation.IntersectClip)
                for mark in frame.chart.marks:
                    checkpoint()  # so that cancelling waits for one mark at most
                    paint_marks(surface, frame.place, [mark])
            checkpoint()
            frame.paint(surface)
            checkpoint()
            legend.paint(surface, frame.outer.left(), frame.outer.bottom())
        if self._code:
            self._code.paint(surface, self._code_area)
        checkpoint()
        self._key.paint(surface, MARGIN, self._legend_top)
        self._text.paint(surface, self._text_left, self._text_top)

    def image(self, theme: Theme, density: float) -> QImage:
        """Paint the content into an image for the screen."""
        image = blank_image(self.width, self.height, density, theme)
        with painting(image, density) as painter:
            self.paint(Surface(painter, theme, quick=True))
        return image


def _trim(chart: Chart, width: float) -> float:
    """The height that a chart's heading, axis and legend take."""
    outer = QRectF(0, 0, width, 2 * SHORTEST_CHART)
    legend = Legend(chart.marks if chart.legend else (), width)
    return outer.height() - Frame.within(chart, outer).place.rect.height() + legend.height


def _cells(content: ViewContent, area: QRectF, columns: int, rows: int) -> Iterator[QRectF]:
    if not content.charts:
        return
    stacked = columns == 1 and not content.columns
    weights = [chart.weight for chart in content.charts] if stacked else [1.0] * rows
    width = (area.width() - GAP * (columns - 1)) / columns
    unit = (area.height() - GAP * (rows - 1)) / sum(weights)
    for number in range(len(content.charts)):
        row, column = divmod(number, columns)
        top = area.top() + unit * sum(weights[:row]) + GAP * row
        yield QRectF(area.left() + column * (width + GAP), top, width, unit * weights[row])
