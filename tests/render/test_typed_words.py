"""Which of a user's dollar signs start a formula, in titles, notes, lessons and axis names."""

import pytest

from playground.cli import main
from playground.core.text import Math, typed_spans
from playground.engine.documents import blank_document
from playground.lessons.narration import Narrator
from playground.render import formulas
from tests.render.test_styles import texts

MONEY = [
    "Income ($) against spending ($)",
    "Income [$] against spending [$]",
    "Price (US$) against cost (US$)",
    "Price ($/kg) against wage ($/h)",
    "Income ($1000s) against rent (k$)",
    "Over $5 of spending ($)",
    "Cheap ($$) or dear ($$$)",
    "5$/kg or 6$/kg",
    "In $/kg or kg/$",
    "5$-6$",
    "From $5, in US$",
    "收入（$）与支出（$）",
    "收入5$，支出6$",
]


@pytest.mark.parametrize("text", MONEY)
def test_money_stays_as_typed(text):
    assert typed_spans(text) == (text,)
    assert Narrator(blank_document()).paragraphs(text) == [(text,)]


@pytest.mark.parametrize("around", ["{}", "Cost ($) against {}", "({}) in ($)", "间隔{}。"])
@pytest.mark.parametrize(
    "tex", ["x", "f(x)", "[0, 1)", "(a)(b)", "2/w", "-1", r"\langle 0, 1)", r"\left(x\right."]
)
def test_a_formula_is_found_beside_money(around, tex):
    before, after = around.split("{}")
    assert typed_spans(f"{before}${tex}${after}") == tuple(filter(None, (before, Math(tex), after)))


def test_a_formula_may_touch_a_word():
    assert typed_spans("m$^2$ of H$_2$O") == ("m", Math("^2"), " of H", Math("_2"), "O")


def test_axis_names_take_formulas_as_a_title_does(tmp_path, monkeypatch):
    painted = []
    monkeypatch.setattr(formulas.Formula, "paint", lambda self, *_: painted.append(self))
    words = ["--title", MONEY[0], "--x-name", "$x_1$", "--y-name", r"cost ($), $\alpha$"]
    assert main(["--export", str(tmp_path / "f.svg"), *words]) == 0
    written = {text.strip() for text in texts((tmp_path / "f.svg").read_bytes())}
    assert {text for text in written if "$" in text} == {MONEY[0], "cost ($),"}
    assert set(painted) == {formulas.formula("x_1"), formulas.formula(r"\alpha")}
