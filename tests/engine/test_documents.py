"""Drawing a sample again, and opening views under their former names."""

import json
from dataclasses import replace

import numpy as np
import pytest

from playground.core.errors import UserError
from playground.core.generators import Recipe
from playground.engine.documents import resampled, with_recipe
from playground.engine.views import ViewRunner, current_view
from playground.files.saved import decode_document, encode_document
from playground.lessons.scenes import with_scene
from tests.documents import fit_of, generated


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


def from_a_file(document, view):
    return decode_document(
        json.loads(json.dumps(encode_document(replace(document, open_view=view)))), version=1
    )


def from_a_lesson(document, view):
    return with_scene(document, {"inside": view})


@pytest.mark.parametrize("opened", [from_a_file, from_a_lesson])
@pytest.mark.parametrize(
    ("model", "former", "axis"), [("svm", "heatmap", "γ"), ("forest", "disagreement", "disagreement")]
)
def test_a_former_view_opens_on_its_chart(opened, model, former, axis):
    document = opened(generated(size=12, model=model).with_options("validation", {"parameter": "C"}), former)
    view = current_view(document)
    *_, content = ViewRunner().contents(view, document, fit_of(document), document.limits.box, (380, 560))
    assert view.name == document.open_view
    assert content.charts[0].y.title == axis and content.charts[0].on_press


def test_a_former_view_of_another_model_is_treated_as_it_was():
    assert from_a_file(generated(model="knn"), "heatmap").open_view == "why"
    with pytest.raises(UserError, match="inside"):
        from_a_lesson(generated(model="knn"), "heatmap")


def test_a_cell_that_was_kept_among_training_points_stays_among_them():
    document = from_a_file(generated().with_options("confusion", {"cell": (0.0, 1.0)}), "confusion")
    assert document.options["confusion"]["points"] == "training"
