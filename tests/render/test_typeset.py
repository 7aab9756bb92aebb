"""Line breaks and formulas, in English and Chinese."""

import shutil
import subprocess
from itertools import groupby
from xml.etree import ElementTree

import pytest
from pytest import approx

from playground.core.content import ViewContent
from playground.core.text import Math, Styled, typed_spans
from playground.render.export import as_image, figure_bytes
from playground.render.fonts import missing_font_note
from playground.render.formulas import formula
from playground.render.options import FigureOptions
from playground.render.typeset import Typeset
from tests.driver import pixels

pytestmark = pytest.mark.usefixtures("qapp")
SIZE = 15
WIDTHS = range(120, 330, 3)
OPTIONS = FigureOptions(600, 200, 600 * 200)
MIXED = (
    "当 ", Math("C"), " = ", Styled("1", "accent"), " 时，𠮷字旁的", Styled("支持向量", bold=True),
    "（", Math("x_i"), "，support vector）共 12 个，称为“间隔”；其宽度是 ", Math(r"2/\|w\|"), "。",
    Styled("对吗", bold=True), "？请算一算。",
)  # fmt: skip


@pytest.fixture
def chinese_font():
    if missing_font_note(["间隔"]):
        pytest.skip("needs a Chinese font")


def lines(spans, width):
    """A formula reads as §."""
    by_line = groupby(Typeset([spans], width, SIZE)._pieces, lambda piece: piece.baseline)
    return ["".join(getattr(piece.content, "text", "§") for piece in line) for _, line in by_line]


def test_chinese_punctuation_keeps_to_its_words_across_styles_and_formulas(chinese_font):
    (whole,) = lines(MIXED, 1e6)
    for width in WIDTHS:
        broken = lines(MIXED, width)
        assert "".join(broken) == whole and len(broken) > 1
        assert not {line[0] for line in broken} & set("，。；？）” ")
        assert not {line[-1] for line in broken} & set("（“")
        assert all(any(run in line for line in broken) for run in ("§ = 1", "12 个", "support", "一算。"))
        assert Typeset([MIXED], width, SIZE).widest_line <= width + 1


def test_a_chinese_line_is_filled(chinese_font):
    first, _ = lines(("当 C 很大的时候模型几乎不允许任何样本点越界",), 14 * SIZE)
    assert first == "当 C 很大的时候模型几乎不允许"[: len(first)] and len(first) >= 15


def test_only_chinese_lines_are_parted_for_long_reading(chinese_font):
    def growth(text):
        return Typeset([(text,)], 100, SIZE, airy=True).height - Typeset([(text,)], 100, SIZE).height

    assert growth("支持向量决定了决策边界") > 0 == growth("Support vectors decide the boundary")


def test_english_breaks_at_spaces_but_not_in_a_short_equation_or_a_vector():
    text = "A well-kept k-d tree (with α = 1 and tol ≤ 1e-5) halves and/or skips 2/3 of (7, −2.5, 0)."
    for width in WIDTHS:
        broken = lines((text,), width)
        assert "".join(broken) == text
        assert all(line.endswith(" ") for line in broken[:-1])
        assert all(any(run in line for line in broken) for run in ("α = 1", "tol ≤ 1e-5", "(7, −2.5, 0)"))


def test_what_is_wider_than_a_line_is_cut_where_it_hurts_least():
    assert lines(("γ = 0.000123456",), 105) == ["γ = ", "0.000123456"]
    assert "".join(lines(("x" * 60,), 100)) == "x" * 60
    assert Typeset([("x" * 60,)], 100, SIZE).widest_line <= 100
    assert Typeset([(), ("",)], 100, SIZE).height == 0


def test_chinese_in_a_formula_has_the_size_of_the_text_and_shrinks_in_a_subscript(chinese_font):
    words = formula(r"\text{间隔 d} = x_{正}").words
    assert [word.text for word in words] == ["间隔", "正"]
    assert (words[0].size, words[0].baseline) == approx((1, 0), abs=0.01)
    assert words[1].size < 0.8 and words[1].baseline > 0 and words[1].left > 3


def test_chinese_in_a_formula_is_drawn_as_it_is_in_text(chinese_font):
    def ink(span):
        shown = pixels(as_image(ViewContent(text=[(span,)], type_size=60), OPTIONS))[..., 0].astype(float)
        return abs(shown - shown[0, 0]).sum()

    for word in ("一", "间隔"):
        assert ink(Math(rf"\text{{{word}}}")) == approx(ink(word), rel=0.05)


def test_chinese_in_a_formula_can_be_found_in_svg_and_pdf(chinese_font):
    content = ViewContent(text=[typed_spans(r"$\text{手算} = x_{正}$")])
    assert {"手算", "正"} <= set(ElementTree.fromstring(figure_bytes(content, OPTIONS, ".svg")).itertext())
    if not shutil.which("pdftotext"):
        pytest.skip("reading a PDF needs pdftotext")
    pdf = figure_bytes(content, OPTIONS, ".pdf")
    assert "手算" in subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True).stdout.decode()


@pytest.mark.parametrize("tex", ["b = {}1", "({}1, 2)", r"\{{1, {}1\}}", r"y \le {}1"])
def test_a_sign_is_set_closer_than_a_subtraction(qapp, tex):
    sign = formula(tex.format("-")).width - formula(tex.format("")).width
    assert 0 < sign < 0.8 * (formula("2-1").width - formula("21").width)
