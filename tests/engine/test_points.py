from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from playground.core.dataset import Dataset
from playground.core.geometry import Box
from playground.core.marks import POINT_SIZE
from playground.core.naming import distinct_names
from playground.engine.points import point_marks, point_size
from playground.engine.stacks import MOST_STACKS, Stacks
from playground.engine.viewport import Viewport

VIEW = Viewport(Box(-5, 5, -5, 5), 600, 600)


def stacks_of(dataset, viewport=VIEW):
    return [mark for mark in point_marks(dataset, viewport) if isinstance(mark, Stacks)]


@pytest.mark.parametrize("offset", [0, 1e9])
def test_every_point_is_drawn_alone_or_counted_in_its_stack(offset):
    rng = np.random.default_rng(0)
    points, labels = rng.integers(-7, 8, (300, 2)) + offset, rng.integers(3, size=300)
    drawn = Counter()
    for mark in point_marks(
        Dataset.of(points, labels, "abc"), replace(VIEW, box=VIEW.box.shifted(offset, offset))
    ):
        counts = mark.counts if isinstance(mark, Stacks) else np.eye(3, dtype=int)[[mark.ink] * len(mark.xy)]
        for (x, y), row in zip(mark.xy, counts, strict=True):
            drawn.update({(x, y, class_id): count for class_id, count in enumerate(row) if count})
    assert drawn == Counter(zip(*points.T, labels, strict=True))
    assert stacks_of(Dataset.of(points - offset, labels, "abc"))


def test_points_that_can_be_told_apart_are_no_stack():
    assert not stacks_of(Dataset.of([[0, 0], [0.02, 0], [0, 0.02]], [0, 1, 0], "ab"))
    assert point_marks(Dataset.of([], [], "ab"), VIEW) == []


def test_a_count_is_left_out_where_it_would_cover_a_point():
    pairs = [[0, 0], [0, 0], [3, 0], [3, 0]]
    (stacks,) = stacks_of(Dataset.of([*pairs, [3, -0.25]], [0] * 5, "ab"))
    assert dict(zip(stacks.xy[:, 0], stacks.numbered, strict=True)) == {0: True, 3: False}


def test_among_many_stacks_the_rarer_class_lies_inside_the_commoner():
    spots = np.random.default_rng(0).uniform(-4, 4, (MOST_STACKS + 1, 2))
    below, above = point_marks(Dataset.of(spots.repeat(3, axis=0), [0, 1, 1] * len(spots), "ab"), VIEW)
    assert (below.ink, above.ink) == (1, 0) and len(below.xy) == len(above.xy) == len(spots)
    assert (above.size < 0.7 * below.size).all()


@pytest.mark.parametrize("rare", [0, 1, 2])
def test_a_rare_class_is_drawn_last_and_larger_whatever_its_slot(rare):
    rng = np.random.default_rng(0)
    labels = rng.choice([class_id for class_id in range(3) if class_id != rare], 6_000)
    labels[:12] = rare
    *others, last = point_marks(Dataset.of(rng.normal(size=(6_000, 2)), labels, "abc"), VIEW)
    assert (last.ink, len(last.xy)) == (rare, 12)
    assert all(mark.size < last.size for mark in others)


def test_points_shrink_in_a_small_pane():
    assert point_size(50, VIEW) == POINT_SIZE
    assert 5 <= point_size(50, replace(VIEW, width=240, height=200)) < 0.7 * POINT_SIZE


def test_shortened_names_keep_the_part_that_differs():
    start = "Patients who responded to the treatment within the first two "
    weeks, months, other = distinct_names([start + "weeks", start + "months", "Control"], 36)
    assert weeks.startswith("Patients") and weeks.endswith("…weeks") and months.endswith("…months")
    assert other == "Control" and max(len(weeks), len(months)) <= 36


@pytest.mark.parametrize("length", [12, 24, 36])
def test_names_that_differ_still_differ(length):
    rng = np.random.default_rng(length)
    parts = ["the same long phrase ", "x" * 30, "甲", "b ", "c"]
    for _ in range(200):
        names = ["".join(rng.choice(parts, rng.integers(1, 6))).strip() for _ in range(8)]
        assert len(set(distinct_names(names, length))) == len(set(names))
