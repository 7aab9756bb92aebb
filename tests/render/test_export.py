from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from playground.core.content import Axis
from playground.core.errors import UserError
from playground.engine.documents import comparing_models
from playground.models import ADAPTERS
from playground.render.axes import ticks
from playground.render.export import as_image, figure_bytes
from playground.render.layout import Layout
from playground.render.options import FigureOptions
from playground.render.scene import Scene
from playground.render.theme import DARK, LIGHT, symbol_of
from tests.documents import AWKWARD_NAMES, awkwardly_named, generated
from tests.driver import pixels

pytestmark = pytest.mark.usefixtures("qapp")
SMALL = FigureOptions(900, 506)
SVG = "{http://www.w3.org/2000/svg}"


def figure(document, suffix, options=SMALL):
    return figure_bytes(Scene(document).plane(options), options, suffix)


def difference(first, second):
    """The mean difference of two pictures, from 0 to 255, once both are made small."""
    smooth = Qt.AspectRatioMode.IgnoreAspectRatio, Qt.TransformationMode.SmoothTransformation
    return np.abs(
        np.subtract(*(pixels(image.scaled(300, 169, *smooth))[..., :3] for image in (first, second)))
    ).mean()


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter(f"{SVG}text")]


@pytest.mark.parametrize("name", ADAPTERS)
def test_a_larger_png_and_the_svg_are_the_same_picture(name):
    document = generated(model=name)
    small = QImage.fromData(figure(document, ".png"))
    large = QImage.fromData(figure(document, ".png", FigureOptions(2700, 1518)))
    drawn = QImage(small.size(), QImage.Format.Format_RGB32)
    with QPainter(drawn) as painter:
        QSvgRenderer(QByteArray(figure(document, ".svg"))).render(painter)
    assert large.size().toTuple() == (2700, 1518)
    assert difference(small, large) < 1.5 and difference(small, drawn) < 1.5
    assert difference(small, QImage.fromData(figure(generated("blobs", model=name), ".png"))) > 5


def test_the_map_is_evaluated_at_the_exports_resolution():
    options = FigureOptions(1800, 1012)
    content = Scene(generated()).plane(options)
    regions, place = content.charts[0].marks[0], Layout(content, *options.size).frames[0].place
    covered = place.rect_of(regions.box)
    assert covered.contains(place.rect)
    assert regions.labels.shape[1] == pytest.approx(covered.width() * options.density, rel=0.08)


def test_only_the_regions_are_pixels_in_svg_and_pdf():
    root = ElementTree.fromstring(figure(generated(size=60), ".svg"))
    assert len(list(root.iter(f"{SVG}image"))) == 1 and len(list(root.iter(f"{SVG}path"))) > 60
    pdf = figure(generated(size=60), ".pdf")
    assert pdf.count(b"/Subtype /Image") == 1 and b"/FontFile" in pdf


def test_names_stay_text():
    document = awkwardly_named()
    assert {*AWKWARD_NAMES, "a<b & c", "<img src=y>"} <= set(texts(figure(document, ".svg")))
    document = replace(
        document, dataset=replace(document.dataset.renaming_class(0, "bell\x07"), x_name="a\x00\nb")
    )
    assert {"bell", "a b"} <= {" ".join(text.split()) for text in texts(figure(document, ".svg"))}


def test_legend_caption_and_theme_are_options():
    document = generated(C=2.5)
    assert any("C = 2.5" in text for text in texts(figure(document, ".svg")))
    bare = texts(figure(document, ".svg", replace(SMALL, legend=False, caption=False)))
    assert "A" not in bare and not any("C =" in text for text in bare)
    dark = replace(SMALL, theme=DARK)
    assert as_image(Scene(document).plane(dark), dark).pixelColor(0, 0) == DARK.colour("paper")


def test_a_comparison_is_one_figure():
    written = texts(figure(comparing_models(generated()), ".svg"))
    assert {adapter.title for adapter in ADAPTERS.values()} <= set(written)


def test_sizes_past_the_limit_are_refused():
    with pytest.raises(UserError, match="10,000"):
        FigureOptions(10_001, 500)


def test_every_class_looks_different():
    assert len({(LIGHT.colour(class_id).name(), symbol_of(class_id)) for class_id in range(32)}) == 32


@pytest.mark.parametrize(("low", "high"), [(1.7e9, 1.7e9 + 4), (1e-9, 6e-9), (-3, 3), (1e8, 1e8 + 0.01)])
def test_tick_labels_say_where_their_ticks_are(low, high):
    found = ticks(Axis(), low, high, 600, level=True)
    assert len(found) >= 2
    for value, text in found:
        assert float(text.replace("−", "-").replace(",", "")) == pytest.approx(
            value, abs=(high - low) / 1000, rel=0
        )
