"""Files and lessons that name a removed view. The samples are frozen: they must open for ever."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from playground.core.errors import UserError
from playground.engine.views import current_view
from playground.explain.questions import ClassQuestion
from playground.files.saved import decode_document, encode_document, load_document, save_document
from playground.lessons.lesson_file import load_lesson
from tests.documents import generated, open_content
from tests.explain.quality.asking import words

KD_TREE_FILE = Path(__file__).parent / "samples/version-2-kdtree.blab"
LESSONS = Path(__file__).parents[1] / "lessons/samples"
OLD_LESSON = LESSONS / "version-2-removed-views.lesson"


def saved_as(version, document, view):
    return decode_document(
        json.loads(json.dumps(encode_document(replace(document, open_view=view)))), version
    )


def old_lesson_as(version, folder):
    path = folder / "old.lesson"
    path.write_text(json.dumps({**json.loads(OLD_LESSON.read_text()), "version": version}))
    return load_lesson(path)


def shows_a_finished_search(document):
    return document.open_view == "kd_steps" and "The search measured" in words(open_content(document))


def test_a_file_on_the_kdtree_view_opens_on_a_finished_search_and_saves_again(tmp_path):
    document = load_document(KD_TREE_FILE)
    assert shows_a_finished_search(document) and document.probe == (0.75, 0.3)
    save_document(document, tmp_path / "again.blab")
    assert shows_a_finished_search(load_document(tmp_path / "again.blab"))


@pytest.mark.parametrize("version", [1, 2])
def test_an_old_lesson_is_converted_in_its_scenes_reveals_and_documents(tmp_path, version):
    scene, reveal, documents, heat_map, disagreement = old_lesson_as(version, tmp_path).steps
    assert len(scene.scene.dataset) == 500  # more than the step views take without a subsample
    for document in (scene.scene, reveal.revealed, documents.scene, documents.revealed):
        assert shows_a_finished_search(document)
    assert open_content(heat_map.scene).charts[0].y.title == "γ"
    assert open_content(disagreement.scene).charts[0].y.title == "disagreement"
    assert disagreement.scene.options["variance"] == {"between": "trees"}


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    ("model", "removed", "axis"), [("svm", "heatmap", "γ"), ("forest", "disagreement", "disagreement")]
)
def test_a_merged_view_opens_on_its_chart(version, model, removed, axis):
    before = generated(size=12, model=model).with_options("validation", {"parameter": "C"})
    document = saved_as(version, before, removed)
    (chart, *_) = open_content(document).charts
    assert current_view(document).name == document.open_view
    assert chart.y.title == axis and chart.on_press


def test_a_removed_view_of_another_model_opens_on_the_first_view():
    assert current_view(saved_as(2, generated(model="knn"), "heatmap")).name == "why"


def test_an_old_file_keeps_its_cells_and_the_view_that_it_opened_on():
    saved = json.loads(json.dumps(encode_document(replace(generated(model="tree"), open_view="lift"))))
    del saved["overlays"]["k_cells"]
    old = decode_document(saved, 2)
    assert "k_cells" in old.layers - generated().layers and current_view(old).name == "why"


def test_the_old_names_mean_nothing_in_version_3(tmp_path):
    assert current_view(saved_as(3, generated(), "heatmap")).name == "street"
    with pytest.raises(UserError, match="“inside” must be one of"):
        old_lesson_as(3, tmp_path)


def test_an_old_cell_of_the_confusion_matrix_stays_among_the_training_points():
    document = generated().with_options("confusion", {"cell": (0.0, 1.0)})
    assert saved_as(2, document, "confusion").options["confusion"]["points"] == "training"
    assert "points" not in saved_as(3, document, "confusion").options["confusion"]


def test_a_version_3_lesson_opens_whole():
    lesson = load_lesson(LESSONS / "version-3.lesson")
    scene, saved = lesson.steps
    assert lesson.translations["zh"].title == "第 3 版" and scene.translations["zh"].title == "一个场景"
    assert (scene.scene.open_view, scene.scene.options) == ("kd_steps", {"kd_steps": {"step": 4}})
    assert scene.controls == ("n_neighbors",) and saved.question == ClassQuestion()
    assert (saved.scene.open_view, saved.revealed.open_view) == (None, "why")
    for document in (scene.scene, saved.scene, saved.revealed):
        assert (len(document.dataset), document.probe) == (12, (0.75, 0.3))
        assert (document.pane.model, document.pane.params["n_neighbors"]) == ("knn", 3)
