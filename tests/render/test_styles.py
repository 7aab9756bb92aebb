import io
import re
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QFontDatabase, QFontInfo, QRawFont

from playground.cli import main
from playground.core.errors import UserError
from playground.core.marks import Label, Points, Regions
from playground.models import ADAPTERS
from playground.render import scene
from playground.render.export import as_image, figure_bytes
from playground.render.fonts import FAMILY, font, missing_font_note
from playground.render.layout import Layout
from playground.render.options import figure_options
from playground.render.scene import Scene
from tests.documents import generated, of_points, ring_of_classes
from tests.driver import pixels

pytestmark = pytest.mark.usefixtures("qapp")
SVG = "{http://www.w3.org/2000/svg}"
RARE_SCRIPT = "\U00011200\U00011201"  # Khojki


def figure(document, suffix, **named):
    options = figure_options(**{"size": (900, 506), **named})
    return figure_bytes(Scene(document).plane(options), options, suffix)


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter(f"{SVG}text")]


@pytest.mark.parametrize(
    ("size", "inches", "dpi"),
    [("column", (3.5, 3.5), 300), ("slide", (40 / 3, 7.5), 144), ("960x480", (10, 5), 96)],
)
def test_a_page_has_its_stated_size(size, inches, dpi):
    document = generated(size=20, model="tree")
    box = re.search(rb"/MediaBox \[0 0 (\S+) (\S+)\]", figure(document, ".pdf", size=size))
    assert [float(side) / 72 for side in box.groups()] == pytest.approx(inches)
    root = ElementTree.fromstring(figure(document, ".svg", size=size))
    assert [float(root.get(s).removesuffix("in")) for s in ("width", "height")] == pytest.approx(inches, 1e-4)
    png = Image.open(io.BytesIO(figure(document, ".png", size=size)))
    assert png.info["dpi"] == pytest.approx((dpi, dpi), abs=0.02)


@pytest.mark.parametrize("model", ["svm", "tree", "forest", "knn"])
def test_print_has_no_colour_and_no_pixels(model):
    document, options = generated(model=model), figure_options((600, 400), "print")
    for view in (view for view in ADAPTERS[model].views if not view.slow):
        shown = Scene(replace(document, open_view=view.name))
        assert not np.ptp(pixels(as_image(shown.view_figure(options), options))[..., :3], axis=2).any(), (
            view.name
        )
    assert not np.ptp(pixels(as_image(Scene(document).plane(options), options))[..., :3], axis=2).any()
    assert b"<image" not in figure(document, ".svg", style="print")
    assert b"/Subtype /Image" not in figure(document, ".pdf", style="print")


def test_a_photocopy_keeps_each_region_s_own_pattern():
    document = of_points([[-3, 0], [0, 0], [3, 0]], [0, 1, 2], model="tree")
    options = figure_options((1800, 1012), "print")
    content = Scene(replace(document, layers=frozenset({"regions"}))).plane(options)
    black = pixels(as_image(content, options))[..., 0] < 160
    place = Layout(content, *options.size).frames[0].place
    runs = []
    for centre in (-2.5, 0, 2.5):
        x, y = (place.to_pixels((centre, place.box.top)) * options.density).astype(int)
        patch = black[y + 20 : y + 140, x - 60 : x + 60]
        assert 0.01 < patch.mean() < 0.3
        runs.append(
            [(patch & np.roll(patch, by, (0, 1))).sum() / patch.sum() > 0.7 for by in ((4, 4), (0, 4))]
        )
    assert runs == [[False, False], [True, False], [False, True]]  # dots, slanting lines, level lines


def test_an_exam_figure_numbers_the_points_and_fits_nothing(monkeypatch):
    monkeypatch.setattr(scene, "attempt", lambda spec: pytest.fail("a model was fitted"))
    document = of_points([[0, 0], [1, 2], [3, 1]], [0, 1, 1])
    content = Scene(document).plane(figure_options(style="exam"))
    (chart,) = content.charts
    assert {mark.text for mark in chart.marks if isinstance(mark, Label)} == {"1", "2", "3"}
    assert not any(isinstance(mark, Regions) for mark in chart.marks) and not content.text and not chart.note
    assert {"0", "1", "2", "3"} <= set(chart.x.ticks.values())


def test_the_users_words_replace_the_figures_own(tmp_path):
    words = ["--title", "a<b", "--caption", "Costs $5 or $6", "--x-name", "age", "--y-name", ""]
    assert main(["--export", str(tmp_path / "f.svg"), *words]) == 0
    written = texts((tmp_path / "f.svg").read_bytes())
    assert {"a<b", "Costs $5 or $6", "age"} <= set(written)
    assert not any("x₁" in text or "x₂" in text or "SVM" in text for text in written)


def test_a_caption_never_runs_numbers_together():
    (caption,) = (text for text in texts(figure(generated(C=2), ".svg")) if "training" in text)
    assert "C = 2" in caption and not re.search(r"\d\. ?\d+ training|\d\. \d", caption)


@pytest.mark.parametrize(
    ("named", "cause"),
    [({"size": "big"}, "1600x900"), ({"style": "grey"}, "print"), ({"style": "exam", "dark": True}, "dark")],
)
def test_wrong_options_are_refused(named, cause):
    with pytest.raises(UserError, match=cause):
        figure_options(**named)


def test_a_suggested_spot_and_a_selection_ring_stay_in_the_window():
    plain, options = generated(), figure_options((600, 400))
    explained = replace(plain, open_view=next(v.name for v in ADAPTERS["svm"].views if v.needs_spot))

    def picture(document, **named):
        return as_image(Scene(document).plane(options, **named), options)

    def own_marks(document, **named):
        marks = Scene(document).plane(options, **named).charts[0].marks
        return [mark for mark in marks if isinstance(mark, Points) and mark.ink == "own"]

    assert picture(explained) == picture(plain) != picture(explained, beside_view=True)
    assert own_marks(replace(explained, probe=(0.0, 0.0)))
    selected = replace(explained, selection=frozenset({1}))
    assert own_marks(selected, beside_view=True) and not own_marks(selected)


def test_a_view_and_the_plane_beside_it_explain_the_same_spot():
    shown = Scene(replace(generated(model="knn"), open_view="steps"))
    view = shown.view_figure(figure_options((400, 900)))
    plane = shown.plane(figure_options((1600, 400)), beside_view=True)
    spots = [
        next(mark.xy.tolist() for mark in marks if getattr(mark, "legend", "") == "this spot")
        for marks in (view.plane, plane.charts[0].marks)
    ]
    assert spots[0] == spots[1]


def test_a_stack_shows_both_classes_and_their_counts():
    document = of_points([[0, 0]] * 56 + [[4, 3], [-4, -3]], [0] * 55 + [1, 1, 1], model="knn")
    assert {"55", "1"} <= set(texts(figure(document, ".svg")))
    options = figure_options((1800, 1012))
    content = Scene(document).plane(options)
    x, y = (Layout(content, *options.size).frames[0].place.to_pixels((0, 0)) * options.density).astype(int)
    patch = pixels(as_image(content, options))[y - 22 : y + 22, x - 22 : x + 22, :3]
    many, one = (
        (np.sort(patch) == sorted(options.theme.colour(s).getRgb()[:3])).all(2).sum() for s in (0, 1)
    )
    assert many > 4 * one > 40


def test_long_names_still_differ_in_a_narrow_figure():
    start = "Patients who responded to the treatment, with no other drug, within the first two "
    document = ring_of_classes(3, 30, [start + end for end in ("days", "weeks", "months")], "knn")
    written = texts(figure(document, ".svg", size="column"))
    assert [text.split("…")[-1] for text in written if text.startswith("Patients")] == [
        "days",
        "weeks",
        "months",
    ]


@pytest.mark.parametrize("bold", [False, True])
def test_the_bundled_font_is_used_and_has_the_symbols(bold):
    assert (QFontInfo(font(12, bold)).family(), QFontInfo(font(12, bold)).bold()) == (FAMILY, bold)
    assert all(QRawFont.fromFont(font(12, bold)).glyphIndexesForString("αγξφΣ₁₂⁻‖≥≤−∞×·…"))


def test_an_svg_needs_no_font():
    root = ElementTree.fromstring(figure(generated(), ".svg"))
    assert {element.get("fill-opacity") for element in root.iter(f"{SVG}text")} == {"0"}


def test_a_missing_script_gives_one_note(tmp_path, capfd):
    if any("Khojki" in name or "Unifont" in name for name in QFontDatabase.families()):
        pytest.skip("a font for Khojki is installed")
    assert missing_font_note(["α ≥ x₁", "plain"]) == ""
    assert main(["--export", str(tmp_path / "f.png"), "--size", "400x300", "--title", RARE_SCRIPT]) == 0
    (line,) = capfd.readouterr().err.splitlines()
    assert "No installed font" in line


@pytest.mark.parametrize("title", ["μ Ω 10:30 a->b first", "手写长度见门"])
def test_text_in_a_pdf_can_be_searched(title):
    if not shutil.which("pdftotext") or missing_font_note([title]):
        pytest.skip("needs pdftotext and a font for the script")
    pdf = figure(generated(size=20), ".pdf", title=title)
    assert title in subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True).stdout.decode()
