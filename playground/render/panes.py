"""The panes of a figure. They share their axes, and their frames take the shape of the limits."""

import math
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QRectF

from playground.core.content import Axis, Chart
from playground.core.geometry import AxisLimits, Box
from playground.render.axes import HEADING_ROOM, TITLE_LEADING, TITLE_TYPE, Frame, ticks
from playground.render.painter import Placement
from playground.render.surface import text_width

GAP = 16.0
SPARE = 1.15  # automatic limits may grow by this factor to fill the page; the data still spans 72%
TALLEST = 1.15  # of a stretched pane among others: its height over its width
WORTH_A_HOLE = 1.3  # how much larger the panes must be in a grid with an empty cell
LONGEST_TITLE = 150.0  # pixels; a longer one may be cut short


def pane_frames(charts: Sequence[Chart], headings: Sequence[tuple[str, str]], area: QRectF) -> list[Frame]:
    """The grid with the largest panes, at the top of `area`. Each title and note of `headings` has room."""
    widths = [(text_width(title, TITLE_TYPE, True), text_width(note, TITLE_TYPE)) for title, note in headings]
    one_line = max(title + note + 2.5 * GAP * bool(title and note) for title, note in widths)
    two_lines = max(max(min(title, LONGEST_TITLE), note) for title, note in widths)

    def merit(columns: int) -> tuple[bool, float]:
        first = grids[columns][0]
        rect, hole = first.place.rect, WORTH_A_HOLE if len(charts) % columns else 1.0
        fits = columns == 1 or first.heading.width() >= two_lines
        if charts[0].limits.aspect is None:
            return fits, min(rect.width() / 1.4, rect.height()) / hole
        return fits, rect.width() / first.place.box.width / hole

    grids = {
        columns: _grid(charts, area, columns, one_line, two_lines) for columns in range(1, len(charts) + 1)
    }
    return grids[max(grids, key=merit)]


def _grid(
    charts: Sequence[Chart], area: QRectF, columns: int, one_line: float, two_lines: float
) -> list[Frame]:
    """`one_line` and `two_lines` are the widths that a heading needs."""
    first, rows = charts[0], math.ceil(len(charts) / columns)
    box, outer = first.limits.box, QRectF(0, 0, area.width() / columns, area.height() / rows)
    stacked, titled = False, any(chart.title for chart in charts)
    for _ in range(4):  # the axes' room depends on the size of the plot, and that on their room
        inner = Frame.within(replace(first, limits=AxisLimits(box, None)), outer).place.rect
        left, right, bottom = inner.left(), outer.right() - inner.right(), outer.bottom() - inner.bottom()
        cell = max((area.width() - left - right + GAP) / columns - GAP, 8.0)
        top = HEADING_ROOM + TITLE_LEADING * stacked if one_line else 5.0
        room = max((area.height() - bottom + GAP / 2) / rows - GAP / 2 - top, 8.0)
        box, width, height = _shaped(first.limits, cell, room, len(charts) == 1)
        cell = min(cell, max(width, two_lines if stacked else one_line))
        stacked = stacked or (titled and one_line > max(width, two_lines))
        outer = QRectF(0, 0, left + cell + right, inner.top() + height + bottom)
    start = area.center().x() + (left - right - columns * (cell + GAP) + GAP) / 2
    frames = []
    for index, chart in enumerate(charts):
        row, column = divmod(index, columns)
        x, y = start + column * (cell + GAP), area.top() + top + row * (top + height + GAP / 2)
        if index + columns < len(charts):
            chart = replace(chart, x=_unlabelled(chart.x, box.left, box.right, width, True))
        if column:
            chart = replace(chart, y=_unlabelled(chart.y, box.bottom, box.top, height, False))
        place = Placement(box, QRectF(x, y, width, height))
        above = QRectF(x, y - top, cell, top)
        frames.append(Frame(chart, above.adjusted(-left, 0, right, height + bottom), place, above))
    return frames


def _shaped(limits: AxisLimits, width: float, height: float, alone: bool) -> tuple[Box, float, float]:
    """The box to show, and its size in pixels, within this room."""
    if limits.aspect is None:
        return limits.box, width, height if alone else min(height, TALLEST * width)
    full, box = limits.filling(width, height), limits.box
    if not limits.chosen:
        box = box.scaled(min(full.width / box.width, SPARE), min(full.height / box.height, SPARE))
    return box, width * box.width / full.width, height * box.height / full.height


def _unlabelled(axis: Axis | None, low: float, high: float, pixels: float, level: bool) -> Axis | None:
    return axis and Axis(ticks={value: "" for value, _ in ticks(axis, low, high, pixels, level)})
