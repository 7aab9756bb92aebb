import io
import re
import zlib
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PIL import Image, ImageSequence
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QTextLayout

from playground.cli import main
from playground.core.marks import POINT_SIZE, Label, Paragraph
from playground.core.naming import distinct_names
from playground.core.notes import Note
from playground.engine.animation import Sweep
from playground.engine.stacks import COUNT_DROP
from playground.models.svm.layers import SUPPORT
from playground.render.export import as_pdf
from playground.render.film import Film
from playground.render.fonts import font
from playground.render.formulas import formula
from playground.render.options import figure_options
from playground.render.painter import Placement
from playground.render.paragraphs import card_of
from playground.render.scene import Scene, remarks_on, viewports_of
from playground.render.stacks import RING
from playground.render.surface import text_width
from playground.render.theme import LIGHT
from tests.documents import generated
from tests.render.test_styles import figure, texts

pytestmark = pytest.mark.usefixtures("qapp")


def first_pane(document, options):
    content = Scene(document).plane(options)
    viewport = viewports_of(content, options.size, 1)[0]
    return content, Placement(viewport.box, QRectF(0, 0, viewport.width, viewport.height))


def noted(kind, text=""):
    """With a note above the view, where a square plane shows it."""
    document = generated(size=30, model="tree")
    x, y = document.limits.box.centre[0], document.limits.filling(1, 1).top - 0.05
    assert y > document.limits.box.top
    return replace(document, notes=(Note(kind, ((x, y), (x + 1, y))[: 1 if text else 2], text),))


@pytest.mark.parametrize("size", ["slide", "column", "1600x400"])
@pytest.mark.parametrize("text", ["Margin", "many words " * 45])
def test_a_note_beyond_the_view_shows_whole(size, text):
    content, place = first_pane(noted("text", text), figure_options(size))
    (mark,) = (mark for mark in content.charts[0].marks if isinstance(mark, Paragraph))
    assert place.rect.contains(card_of(mark, QPointF(*place.to_pixels(mark.at)), place.rect))


def test_a_note_far_away_leaves_the_figure_alone():
    document = generated(size=30, model="tree")
    far = replace(document, notes=(Note("text", ((0.0, 50.0),), "far"),))
    assert figure(far, ".png") == figure(document, ".png")


def test_a_note_has_one_place_in_every_frame():
    document = noted("arrow")
    sweep = Sweep.parse(document, "max_depth=1:3")
    gif = Film(Scene(document), sweep.shots(document), sweep, figure_options("900x506")).as_gif()
    places = set()
    for frame in ImageSequence.Iterator(Image.open(io.BytesIO(gif))):
        distance = np.abs(np.array(frame.convert("RGB"), int)[45:] - LIGHT.colour("own").getRgb()[:3])
        rows, columns = np.nonzero(distance.max(axis=2) < 12)
        places.add((int(np.median(rows)), columns.min() // 4))
    assert len(places) == 1


@pytest.mark.parametrize("size", ["slide", "column"])
def test_an_exams_numbers_never_overlap(size):
    content, place = first_pane(generated(size=200), figure_options(size, "exam"))
    boxes = []
    for label in (mark for mark in content.charts[0].marks if isinstance(mark, Label)):
        (x, y), width = place.to_pixels(label.at), text_width(label.text, label.size)
        top = y - label.offset[1] - (1 - label.anchor[1]) * 1.25 * label.size + 0.25 * label.size
        boxes.append(QRectF(x + label.offset[0] - label.anchor[0] * width, top, width, 0.75 * label.size))
    assert 20 < len(boxes) < 200 and "too crowded" in remarks_on(content)
    assert not any(first.intersects(second) for first, second in combinations(boxes, 2))


def test_missing_numbers_are_mentioned_once_and_outside_the_figure(tmp_path, capfd):
    assert main(["--dataset", "moons", "--style", "exam", "--export", str(tmp_path / "f.svg")]) == 0
    (line,) = capfd.readouterr().err.splitlines()
    assert "too crowded" in line and b"crowded" not in (tmp_path / "f.svg").read_bytes()


def test_a_support_vectors_ring_passes_between_a_stack_and_its_count():
    assert RING * POINT_SIZE < SUPPORT.size - SUPPORT.width < SUPPORT.size + SUPPORT.width < 2 * COUNT_DROP


@pytest.mark.parametrize("place", ["title", "caption"])
def test_a_title_or_caption_has_formulas(place):
    written = texts(figure(generated(size=20), ".svg", **{place: r"Week 3: $\gamma$ and C"}))
    assert "Week 3: " in written and not any("gamma" in text for text in written)


def test_a_pdf_fills_a_formulas_letter_and_does_not_outline_it():
    pdf = as_pdf([lambda surface, _: formula("w").paint(surface, 50, 50, 15)], figure_options())
    page = zlib.decompress(re.search(rb"FlateDecode\s*>>\s*stream\r?\n(.*?)endstream", pdf, re.S)[1])
    assert page.split().count(b"f") == 2  # the paper and the letter


@pytest.mark.parametrize("length", [8, 10, 14, 16, 24])
def test_a_class_is_shortened_in_one_way(length):
    start = "Patients who responded to the treatment within the first two "
    names = [start + "weeks", start + "months", "Patients who did not respond"]
    weeks, months, other = distinct_names(names, length)
    assert (weeks, months) == ("…weeks", "…months") and "did" in other and len(other) <= length


def test_a_right_to_left_name_keeps_its_place_in_a_sentence():
    text = " vs ".join(distinct_names(["תפוח", "pear"]))
    layout = QTextLayout(text, font(12))
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    places = [line.cursorToX(text.index(letter))[0] for letter in "פsa"]
    assert places == sorted(places)
