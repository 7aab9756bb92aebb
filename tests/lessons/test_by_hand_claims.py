"""The two worked examples give the book's answers."""

import numpy as np
import pytest

from algorithms.textbook import KDTree
from playground.core.errors import UserError
from playground.engine.documents import blank_document
from playground.engine.views import ViewRunner, current_view
from playground.lessons.lesson import Bookmark
from playground.lessons.marking import holds
from playground.lessons.narration import Narrator
from playground.lessons.scenes import with_scene
from playground.ui.widgets.content_widget import spoken
from tests.lessons.course import blocks_at, fit_of, lesson, step, words


def view_text(scene):
    *_, content = ViewRunner().contents(
        current_view(scene), scene, fit_of(scene), scene.limits.box, (380, 560)
    )
    return spoken(content)


def test_the_three_points_give_the_books_w_b_and_multipliers():
    place = Bookmark(lesson("margin-by-hand"), 1, True)
    text = " ".join(words(blocks_at(place)).split())
    assert "w = (0.5, 0.5) and b = −2" in text and "(0.25, 0, 0.25)" in text
    machine = fit_of(place.scene).model.machines_[0, 1]
    assert np.allclose(machine.alpha, [0.25, 0, 0.25]) and machine.scores[1] == pytest.approx(1.5)


def test_the_kd_tree_is_the_books_and_each_step_shows_the_moment_that_it_tells_of():
    steps = lesson("kd-tree-by-hand").steps
    tree = KDTree(steps[0].scene.dataset.points)
    nodes = tree.root, tree.root.left, tree.root.right
    assert [(*tree.X[node.row], node.axis) for node in nodes] == [(7, 2, 0), (5, 4, 1), (9, 6, 1)]
    down = step("kd-tree-by-hand", "Down to a leaf")
    for scene, moment in [
        (steps[0].revealed, "(7, 2), becomes the node"),
        (steps[1].scene, "(8, 1), is in this cell"),
        (down.scene, "(4, 7) is 2.693 away"),
        (down.revealed, "(2, 3) is 1.803 away"),
        (steps[3].scene, "4 away, beyond the ball's 1.803"),
        (steps[4].scene, "point 1, at 1.803. The search measured 4 of the 6"),
    ]:
        assert moment in view_text(scene)


def test_a_scene_names_its_classes_and_chooses_the_positive_one():
    fields = {"classes": ["up", "down"], "add": [[0, 1, "up"], [0, -1, "down"]], "set": {"kernel": "linear"}}
    for positive, w in (("up", (0, 1)), ("down", (0, -1))):
        narrator = Narrator(with_scene(blank_document(), {**fields, "positive": positive}))
        assert narrator.measure("w") == pytest.approx(w)
    with pytest.raises(UserError, match="is a vector"):
        holds("{w} > 0", narrator)
    assert with_scene(blank_document(), {"classes": ["B", "A", "C"]}).dataset.classes == dict(
        enumerate("BAC")
    )


@pytest.mark.parametrize(
    "fields",
    [
        {"classes": ["a"]},
        {"classes": ["a", "a"]},
        {"classes": ["a", " "]},
        {"classes": "ab"},
        {"positive": "Z"},
    ],
)
def test_unusable_classes_are_refused(fields):
    with pytest.raises(UserError, match=next(iter(fields))):
        with_scene(blank_document(), fields)
