"""Every view gives finite marks, or a plain message, whatever the points and the options."""

import math
from contextlib import suppress

import numpy as np
import pytest

from playground.core.dataset import Dataset
from playground.core.errors import UserError
from playground.core.marks import Lines, Points, Polygons
from playground.models.svm.views import ARITHMETIC, BEAT, LIFT, VIEWS, WHY
from tests.models.svm.reading import ENLARGED, KERNELS, PANEL, all_words, fitted, sample, show

CHARTED = (WHY, ARITHMETIC, BEAT, LIFT)  # the views for working by hand may refuse what is too much for that
RNG = np.random.default_rng(0)
CLOUD = RNG.normal(size=(64, 2))
DATA = {
    "two points": Dataset.of([(0, 0), (1, 1)], [0, 1], "AB"),
    "one place": Dataset.of([(2, 3)] * 4, [0, 1, 0, 1], "AB"),
    "the origin": Dataset.of([(0, 0)] * 3, [0, 1, 1], "AB"),
    "one line": Dataset.of([(x, 5) for x in range(6)], [0, 0, 1, 0, 1, 1], "AB"),
    "no best line": Dataset.of([(0, 0), (1, 1), (0, 1), (1, 0)], [0, 0, 1, 1], "AB"),
    "tiny": Dataset.of(CLOUD * 1e-30, CLOUD[:, 0] > 0, "AB"),
    "far away": Dataset.of(CLOUD + 1e6, CLOUD[:, 0] > 0, "AB"),
    "gaps in the slots": Dataset.of(CLOUD, np.where(CLOUD[:, 0] > 0, 4, 2), "ABCDE"),
    "32 classes": Dataset.of(CLOUD, np.arange(64) % 32, [f"class number {k}" for k in range(32)]),
}
OPTIONS = [
    {},
    {"perceptrons": True, "space": "bowl", "rise": 0.0, "line": (1.0, 1.0, 1.0, 1.0)},
    {"space": "score", "a": (1e90, -1e90), "line": (1e90, 0.0, 0.0, 1e90), "angles": (1e300, -400.0)},
    {
        "space": 3,
        "rise": "high",
        "perceptrons": 2,
        "a": (math.nan, 0.0),
        "line": (1.0,),
        "angles": (math.inf, 0),
    },
]


def check(content):
    assert "nan" not in all_words(content)
    assert all(chart.limits.box.drawable for chart in content.charts)
    for mark in [*content.plane, *(mark for chart in content.charts for mark in chart.marks)]:
        if isinstance(mark, Points):
            assert np.isfinite(mark.xy).all()
        elif isinstance(mark, Lines | Polygons) and len(mark.paths):
            assert np.isfinite(np.concatenate(mark.paths)).all()


@pytest.mark.parametrize("params", KERNELS)
@pytest.mark.parametrize("name", DATA)
def test_awkward_points_and_stale_knobs(name, params):
    fit = fitted(DATA[name], **params)
    for view in VIEWS:
        for options, size in zip(OPTIONS, [PANEL, ENLARGED] * 2, strict=True):
            with suppress(*(() if view in CHARTED else (UserError,))):
                check(show(view, fit, size, options=options, probe=tuple(fit.points[0]), pair=(9, 9)))


@pytest.mark.parametrize("view", VIEWS, ids=lambda view: view.name)
def test_one_class_gets_a_message(view):
    with pytest.raises(UserError, match=r"second class|two classes"):
        show(view, fitted(Dataset.of([(0, 0), (1, 2)], [0, 0], "AB")), probe=(0, 0))


def test_a_crowd_is_thinned_for_drawing():
    fit = fitted(sample("blobs", 20_000), kernel="linear")
    for view in CHARTED:
        content = show(view, fit, probe=(0.5, 0.5))
        check(content)
        assert sum(len(mark.xy) for mark in content.charts[0].marks if isinstance(mark, Points)) < 3_100
    assert content.charts[0].note == "1,500 of 20,000 points"
