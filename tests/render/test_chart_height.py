"""Long text lengthens a sheet, and never flattens its charts."""

import numpy as np
import pytest

from playground.core.content import Axis, Chart, ViewContent
from playground.core.geometry import AxisLimits, Box
from playground.core.marks import Lines
from playground.render.layout import Layout


@pytest.mark.parametrize(("count", "least"), [(1, 130), (2, 95)])
def test_a_plot_keeps_its_height_under_a_legend_and_long_text(qapp, count, least):
    marks = [Lines([np.eye(2)], "text", legend=f"a long entry, number {n}") for n in range(4)]
    chart = Chart(marks, AxisLimits(Box(0, 1, 0, 1), None), Axis("depth"), Axis("accuracy"), "Accuracy")
    layout = Layout(ViewContent([chart] * count, [("A line.",)] * 40), 340, 500)
    assert layout.height > 500 and min(frame.place.rect.height() for frame in layout.frames) >= least
