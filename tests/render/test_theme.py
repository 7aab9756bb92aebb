from itertools import combinations

import numpy as np
import pytest

from playground.core.dataset import MAX_CLASSES
from playground.core.geometry import Box
from playground.core.marks import Lines
from playground.render.painter import Placement, blank_image, paint_marks, painting
from playground.render.strokes import crowded
from playground.render.surface import Surface
from playground.render.theme import LIGHT, THEMES
from tests.render.colours import contrast, lab

every_theme = pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
MEANINGS = ("training", "unseen", "own", "best", "danger")


def test_the_colour_arithmetic_matches_published_values():
    assert contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.01)
    assert lab("#ff0000") == pytest.approx([53.2, 80.1, 67.2], abs=0.1)


@every_theme
def test_points_stand_out_from_their_deepest_tint(theme):
    for class_id in range(MAX_CLASSES):
        assert contrast(theme.colour(class_id).name(), theme.tint(class_id, 1).name()) >= 3, class_id


@every_theme
def test_a_deuteranope_sees_regions_as_coloured_and_tells_the_first_six_apart(theme):
    seen = [lab(theme.tint(class_id, 1).name(), deuteranope=True) for class_id in range(MAX_CLASSES)]
    assert min(np.hypot(a, b) for _, a, b in seen) > 9
    assert min(np.linalg.norm(first - second) for first, second in combinations(seen[:6], 2)) > 7


@every_theme
def test_each_meaning_has_a_legible_colour_of_its_own(theme):
    inks = [theme.roles[role] for role in MEANINGS]
    assert min(contrast(ink, theme.roles["paper"]) for ink in inks) >= 4.5
    assert min(np.linalg.norm(lab(a) - lab(b)) for a, b in combinations(inks, 2)) > 30
    curves = [lab(theme.roles[role], deuteranope=True) for role in ("training", "unseen", "best")]
    assert min(np.linalg.norm(a - b) for a, b in combinations(curves, 2)) > 20


def test_only_segments_that_run_side_by_side_are_crowded():
    thin_leaf = [[(0, 0), (0, 50)], [(3, 50), (3, 0)]]
    others = [[(3, 50), (3, 90)], [(20, 0), (20, 50)], [(0, 0), (3, 0)], [(0, 0), (50, 50)]]
    segments = np.array(thin_leaf + others, dtype=float)
    for turned in (segments, segments[..., ::-1]):
        assert crowded(turned, 4.5).tolist() == [True, True, False, False, False, False]


def test_a_thin_leaf_keeps_paper_between_its_walls(qapp):
    image = blank_image(20, 20, 1.0, LIGHT)
    walls = np.array([[(x, 0), (x, 20)] for x in (9.5, 11.5)])
    with painting(image, 1.0) as painter:
        place = Placement(Box(0, 20, 0, 20), image.rect().toRectF())
        paint_marks(Surface(painter, LIGHT), place, [Lines(walls, "text", 1.8)])
    left, middle, right = (image.pixelColor(x, 10).lightness() for x in (9, 10, 11))
    assert max(left, right) < 160 and middle > 240
