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
from playground.core.marks import Label, Lines
from playground.engine import documents
from playground.engine.animation import Sweep
from playground.engine.figures import caption_of
from playground.files.saved import load_document, save_document
from playground.lessons.lesson_file import builtin_lessons, load_lesson
from playground.models import ADAPTERS
from playground.render.export import as_image
from playground.render.handout import export_handout
from playground.render.layout import Layout
from playground.render.options import figure_options
from playground.render.scene import Scene, viewports_of
from playground.render.surface import Surface
from playground.render.theme import LIGHT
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


def test_no_margin_strikes_through_a_number():
    points = [[1, 1], [2, 1], [1, 3], [3, 3], [4, 3], [5, 5], [4, 1], [2, 4]]
    for flip in (1, -1):
        document = of_points(np.multiply(points, (flip, 1)), [0, 0, 0, 1, 1, 1, 0, 1], kernel="linear")
        figure = Scene(document.with_layer("numbers", True)).plane(options := figure_options("column"))
        (pane,), marks = viewports_of(figure, options.size, 1), figure.charts[0].marks
        scale = pane.width / pane.box.width
        lines = scale * np.concatenate([path for m in marks if isinstance(m, Lines) for path in m.paths])
        numbers = [mark for mark in marks if isinstance(mark, Label)]
        assert len(numbers) == 8
        for number in numbers:
            middle = scale * np.array(number.at) + number.offset + (0.5 - np.array(number.anchor)) * (8, 16)
            assert not (np.abs(lines - middle) < (4, 5)).all(axis=1).any()


def test_hatching_keeps_clear_of_the_points():
    document = replace(of_points([[0, 0], [4, 3]], [0, 1], model="knn"), layers=frozenset({"regions"}))
    options = figure_options("column", "print")
    figure = Scene(document).plane(options)
    image, place = as_image(figure, options), Layout(figure, *options.size).frames[0].place
    circle = np.exp(1j * np.linspace(0, 2 * np.pi, 90))

    def darkest(radius):
        spots = (place.to_pixels((4, 3)) @ (1, 1j) + radius * circle) * options.density
        return min(image.pixelColor(int(spot.real), int(spot.imag)).lightness() for spot in spots)

    assert darkest(7.5) > 245 and darkest(15) < 200


@pytest.mark.slow
def test_a_handout_takes_another_page_rather_than_small_type(tmp_path, monkeypatch):
    written, write = [], Surface.write

    def measured(surface, x, baseline, text, size, *rest, **named):
        zoom = abs(surface.painter.transform().determinant()) ** 0.5
        written.append((text, 0.75 * round(size) * zoom))
        write(surface, x, baseline, text, size, *rest, **named)

    monkeypatch.setattr(Surface, "write", measured)
    lesson = load_lesson(builtin_lessons()["margin-by-hand"])
    first = lesson.steps[0]
    wordy = replace(first, text="Read this line once more. " * 180 + "Finis")
    export_handout(replace(lesson, steps=(wordy, *lesson.steps[1:])), LIGHT, tmp_path / "a.pdf")
    assert min(points for text, points in written if text.strip()) >= 8
    assert " ".join(text for text, _ in written).count("Read") == 180
    assert sum(first.words.title in text for text, _ in written) >= 2
