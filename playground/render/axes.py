"""Ticks, and the frame round a chart."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt

from playground.core.content import Axis, Chart
from playground.core.geometry import Box
from playground.core.text import Math, coordinate, number, typed_spans
from playground.render.painter import Placement
from playground.render.surface import Surface, elided, text_width
from playground.render.typeset import Typeset

TICK_TYPE = 11.0
TITLE_TYPE = 12.0
TICK = 4.0
TITLE_ROOM = 17.0
TITLE_LEADING = 14.0
HEADING_ROOM = 20.0


def ticks(axis: Axis, low: float, high: float, pixels: float, level: bool) -> list[tuple[float, str]]:
    """Round tick values and their labels, as many as fit. `level` is true for a horizontal axis."""
    if axis.ticks is not None:
        return [(value, text) for value, text in axis.ticks.items() if low <= value <= high]
    if not high > low:
        return []
    most = max(int(pixels / (60 if level else np.clip(pixels / 6, 30, 60))), 2)
    while not axis.log and most < 5 and len(_linear_ticks(axis, low, high, most)) < 2:
        most += 1  # one tick gives no scale
    while True:
        found = _log_ticks(low, high, most) if axis.log else _linear_ticks(axis, low, high, most)
        needed = sum(text_width(text, TICK_TYPE) + 16 for _, text in found) if level else 0
        if needed <= pixels or most == 1:
            return found
        most -= 1


def _linear_ticks(axis: Axis, low: float, high: float, most: int) -> list[tuple[float, str]]:
    rough = (high - low) / most
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough * 0.85)
    step = max(step, 1.0) if axis.integer else step
    values = [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]
    if axis.percent:
        return [(value, f"{number(100 * value, 5)}%") for value in values]
    return [(value, coordinate(value, step / 10)) for value in values]


def _log_ticks(low: float, high: float, most: int) -> list[tuple[float, str]]:
    decades = range(math.floor(low), math.ceil(high) + 1)
    for factors in ((1, 2, 5), (1, 3), (1,)):
        places = [d + math.log10(f) for d in decades for f in factors if low <= d + math.log10(f) <= high]
        if len(places) <= most + 1:
            break
    stride = math.ceil(len(places) / (most + 1)) or 1
    return [(place, _log_label(place)) for place in places if stride == 1 or place % stride == 0]


def _log_label(place: float) -> str:
    if abs(place) > 3 and place == int(place):
        return "10" + str(int(place)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return number(10**place)


@dataclass(frozen=True)
class Frame:
    """A chart's heading and axes, and the rectangle that they leave for its marks."""

    chart: Chart
    outer: QRectF
    place: Placement
    heading: QRectF

    @classmethod
    def within(cls, chart: Chart, outer: QRectF) -> "Frame":
        top = HEADING_ROOM if chart.title or chart.note or chart.advice else 5.0 * (chart.y is not None)
        bottom = (
            0.0 if chart.x is None else TICK + TICK_TYPE + 5 + _title_room(chart.x, _x_room(chart, outer))
        )
        height = max(outer.height() - top - bottom, 8.0)
        left = right = 0.0
        if chart.y is not None:
            box = chart.limits.filling(max(outer.width() - 50, 8.0), height)
            labels = [text for _, text in ticks(chart.y, box.bottom, box.top, height, level=False)]
            widest = max((text_width(text, TICK_TYPE) for text in labels), default=0.0)
            left, right = math.ceil(max(widest, 24)) + TICK + 5 + _title_room(chart.y, height + 20), 8.0
        rect = QRectF(outer.x() + left, outer.y() + top, max(outer.width() - left - right, 8.0), height)
        place = Placement(chart.limits.filling(rect.width(), rect.height()), rect)
        return cls(chart, outer, place, QRectF(rect.left(), outer.top(), rect.width(), top))

    def paint(self, surface: Surface) -> None:
        chart, rect = self.chart, self.place.rect
        below, note = self.heading.translated(0, self.heading.height()), chart.note or chart.advice
        if self.heading.height() > HEADING_ROOM:
            paint_heading(surface, below.translated(0, -TITLE_LEADING), chart.title, "")
            surface.write(below.left(), below.top() - 6, note, TITLE_TYPE, "muted")
        else:
            paint_heading(surface, below, chart.title, note)
        if chart.x is None and chart.y is None:
            return
        surface.painter.setPen(surface.pen("faint"))
        surface.painter.setBrush(Qt.BrushStyle.NoBrush)
        surface.painter.drawRect(rect)
        if chart.x is not None:
            self._paint_x(surface, chart.x, self.place.box)
        if chart.y is not None:
            self._paint_y(surface, chart.y, self.place.box)

    def _paint_x(self, surface: Surface, axis: Axis, box: Box) -> None:
        rect, taken = self.place.rect, -math.inf
        baseline = rect.bottom() + TICK + TICK_TYPE + 1
        for value, text in ticks(axis, box.left, box.right, rect.width(), level=True):
            x, width = self.place.to_pixels(np.array([value, box.top]))[0], text_width(text, TICK_TYPE)
            surface.painter.setPen(surface.pen("muted", 0.8))
            surface.painter.drawLine(QLineF(x, rect.bottom(), x, rect.bottom() + TICK))
            left = min(x - width / 2, self.outer.right() - width)
            if left > taken:
                surface.write(left, baseline, text, TICK_TYPE, "muted")
                taken = left + width + 3
        _write_title(
            surface, axis, _x_room(self.chart, self.outer), rect.center().x(), baseline + TITLE_ROOM - 1
        )

    def _paint_y(self, surface: Surface, axis: Axis, box: Box) -> None:
        rect, taken = self.place.rect, math.inf
        for value, text in ticks(axis, box.bottom, box.top, rect.height(), level=False):
            y = self.place.to_pixels(np.array([box.left, value]))[1]
            surface.painter.setPen(surface.pen("muted", 0.8))
            surface.painter.drawLine(QLineF(rect.left() - TICK, y, rect.left(), y))
            if abs(y - taken) >= TICK_TYPE:
                left = rect.left() - TICK - 3 - text_width(text, TICK_TYPE)
                surface.write(left, y + TICK_TYPE * 0.36, text, TICK_TYPE, "muted")
                taken = y
        with surface.saved() as painter:
            painter.translate(self.outer.left() + TITLE_TYPE, rect.center().y())
            painter.rotate(-90)
            _write_title(surface, axis, rect.height() + 20, 0, 0)


def _x_room(chart: Chart, outer: QRectF) -> float:
    """The estimated width for the x title. The plot's true width depends on that title's height."""
    return outer.width() - (0 if chart.y is None else 60)


def _title_lines(axis: Axis, room: float) -> list[str]:
    """Wrap a long title onto two lines, and elide it only if it still does not fit."""
    title = axis.title
    if text_width(title, TITLE_TYPE) <= room or " " not in title:
        return [elided(title, room, TITLE_TYPE)] if title else []
    middle = min((i for i, c in enumerate(title) if c == " "), key=lambda i: abs(i - len(title) / 2))
    if text_width(title[:middle], TITLE_TYPE) > room:
        middle = max(title.rfind(" ", 0, len(elided(title, room, TITLE_TYPE))), title.index(" "))
    return [elided(line, room, TITLE_TYPE) for line in (title[:middle], title[middle + 1 :])]


def title_with_formulas(axis: Axis, room: float) -> Typeset | None:
    """Typeset a title that has formulas. None if it has none, or is too long and must be elided."""
    spans = typed_spans(axis.title)
    if not any(isinstance(span, Math) for span in spans):
        return None
    text = Typeset([spans], max(room, 20.0), TITLE_TYPE)
    return text if text.height <= 3 * TITLE_ROOM else None


def _title_room(axis: Axis, room: float) -> float:
    if text := title_with_formulas(axis, room):
        return max(text.height, TITLE_ROOM)
    lines = len(_title_lines(axis, room))
    return TITLE_ROOM + TITLE_LEADING * (lines - 1) if lines else 0.0


def _write_title(surface: Surface, axis: Axis, room: float, centre: float, baseline: float) -> None:
    if text := title_with_formulas(axis, room):
        text.paint(surface, centre - text.widest_line / 2, baseline - TITLE_TYPE)
        return
    for index, line in enumerate(_title_lines(axis, room)):
        left = centre - text_width(line, TITLE_TYPE) / 2
        surface.write(left, baseline + TITLE_LEADING * index, line, TITLE_TYPE, "text")


def paint_heading(surface: Surface, rect: QRectF, title: str, note: str) -> None:
    """Paint a title and a note above `rect`. Only the title is elided, since the note holds numbers."""
    note_width = text_width(note, TITLE_TYPE)
    title = elided(title, rect.width() - (note_width + 10 if note else 0), TITLE_TYPE, bold=True)
    surface.write(rect.left(), rect.top() - 6, title, TITLE_TYPE, "text", bold=True)
    surface.write(rect.right() - note_width, rect.top() - 6, note, TITLE_TYPE, "muted")
