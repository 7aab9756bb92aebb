"""Drawing a sample again."""

from dataclasses import replace

import numpy as np
import pytest

from playground.core.generators import Recipe
from playground.engine.documents import resampled, with_recipe
from tests.documents import generated


def drawn_on():
    document = generated(size=20).with_test_percent(20)
    dataset, class_id = document.dataset.renaming_class(0, "mine").with_new_class()
    return replace(document, dataset=dataset.adding(np.array([[5.0, 6], [7, 8]]), np.array([0, class_id])))


@pytest.mark.parametrize("change", [{"size": 10}, {"size": 60}, {"noise": 0.9}, {"seed": 4}])
def test_another_sample_keeps_the_drawn_points_with_their_ids_and_classes(change):
    document = drawn_on()
    recipe, before = replace(document.recipe, **change), document.dataset
    after = resampled(document, recipe).dataset
    for field in ("points", "labels", "ids"):
        assert np.array_equal(getattr(after, field)[after.is_drawn], getattr(before, field)[before.is_drawn])
    assert np.array_equal(after.points[~after.is_drawn & ~after.is_test], recipe.dataset().points)
    assert after.is_test.sum() == round(recipe.size / 4)
    assert len(set(after.ids)) == len(after) and after.classes == before.classes


def test_a_removed_class_comes_back_under_a_free_name():
    document = generated()
    document = replace(document, dataset=document.dataset.removing_class(1).renaming_class(0, "B"))
    assert resampled(document, document.recipe).dataset.classes == {0: "B", 1: "C"}


def test_another_data_set_keeps_nothing():
    dataset = with_recipe(drawn_on(), Recipe("xor")).dataset
    assert not dataset.is_drawn.any() and dataset.classes == {0: "A", 1: "B"}
