"""Figures fill the page with the data, and say each thing once."""

import re
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from playground.cli import main
from playground.core.dataset import Dataset
from playground.core.errors import UserError
from playground.core.geometry import Box
from playground.engine import documents
from playground.engine.animation import Sweep
from playground.engine.figures import caption_of
from playground.files.saved import load_document, save_document
from playground.models import ADAPTERS
from playground.render.options import figure_options
from playground.render.scene import Scene, viewports_of
from tests.documents import generated, of_points

pytestmark = pytest.mark.usefixtures("qapp")


def panes_of(document, size="slide", **named):
    options = figure_options(size, **named)
    return viewports_of(Scene(document).draft(options), options.size, 1)


def clicked():
    """A few points in a corner of the empty plane."""
    dataset = Dataset.of([[1, 1], [1.2, 2], [2, 1.3], [1.8, 2.2]], [0, 0, 1, 1], "AB")
    return replace(documents.blank_document(), dataset=dataset)


def three_of(document, name):
    return documents.comparing_values(document, ADAPTERS[document.pane.model].param(name))


DATA = {
    "moons": generated,
    "iris": lambda: documents.with_named_data(documents.blank_document(), "iris"),
    "tall": lambda: of_points([[0, 0], [1, 4], [0.2, 3], [0.9, 1]], [0, 1, 0, 1]),
    "clicked": clicked,
}


@pytest.mark.parametrize("size", ["slide", "column", "square", "600x1400"])
@pytest.mark.parametrize("count", [1, 2, 3, 4])
@pytest.mark.parametrize("data", DATA)
def test_the_data_spans_most_of_each_axis_at_equal_scales(data, count, size):
    document = DATA[data]().with_model("knn").with_layer("accuracy", False)
    points = document.dataset.points
    panes = panes_of(document.with_panes((document.pane,) * count), size)
    assert len(panes) == count
    for pane in panes:
        assert pane.box.contains(points).all()
        assert (np.ptp(points, axis=0) >= 0.7 * np.array([pane.box.width, pane.box.height])).all()
        assert pane.width / pane.box.width == pytest.approx(pane.height / pane.box.height)
        assert max(pane.width, pane.height) > 100


def test_a_tree_alone_stretches_to_the_page_but_not_beside_knn():
    document = DATA["tall"]().with_model("tree")
    (alone,) = panes_of(document)
    assert alone.width > 800 and alone.height > 380 and alone.box.width == pytest.approx(1.2)
    beside, _ = panes_of(document.with_panes((document.pane, document.with_model("knn").pane)))
    assert beside.width / beside.box.width == pytest.approx(beside.height / beside.box.height)


def test_a_zoom_is_kept_in_the_figure_and_in_the_file(tmp_path):
    document, box = clicked(), Box(-8, 8, -5, 5)
    for own, kept in ((document, False), (replace(document, limits=document.limits.moved_to(box)), True)):
        save_document(own, tmp_path / "a.blab")
        assert (panes_of(load_document(tmp_path / "a.blab"))[0].box == box) == kept


@pytest.mark.parametrize("text", ["-1,3,0,2.5", "−1，3，0，2.5", "[-1, 3, 0, 2.5]"])
@pytest.mark.parametrize("style", ["colour", "exam"])
def test_limits_are_shown_exactly(text, style):
    (pane,) = panes_of(generated(), limits=text, style=style)
    assert pane.box == (-1, 3, 0, 2.5) and pane.width / pane.height == pytest.approx(4 / 2.5)


@pytest.mark.parametrize(
    "text", ["", "1,2,3", "0,1,0,1,2", "a,1,0,1", "1,0,0,1", "0,1,2,2", "0,inf,0,1", "nan,1,0,1"]
)
def test_wrong_limits_are_refused(text):
    with pytest.raises(UserError, match="limits"):
        figure_options(limits=text)


def test_the_flags_set_the_limits_and_a_list_of_values(tmp_path):
    small = ["--size", "320x180", "--limits", "-20,20,-10,10", "--model", "tree"]
    assert main([*small, "--export", str(tmp_path / "a.svg")]) == 0
    assert {"−20", "20", "−10"} <= set(
        re.findall(r">([^<]+)</text>", (tmp_path / "a.svg").read_text("utf-8"))
    )
    assert main([*small, "--export", str(tmp_path / "a.gif"), "--sweep", "max_depth=1,3,none"]) == 0
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 3


def test_a_list_is_swept_in_its_own_order():
    document = generated()
    shots = Sweep.parse(document, "C=10, 0.123456，hard").shots(document)
    assert [shot.document.pane.params["C"] for shot in shots] == [10, 0.123456, np.inf]


def test_a_caption_says_shared_settings_once_and_no_untouched_default():
    assert caption_of(three_of(generated(gamma=2.0), "C")) == "60 training points. SVM: Kernel = RBF, γ = 2"
    assert caption_of(generated(model="forest")) == "60 training points. Random forest"
    every = documents.comparing_models(generated(model="tree", max_depth=3))
    assert caption_of(every).endswith(". SVM: Kernel = RBF; Decision tree: Depth = 3; KNN: k = 5")
