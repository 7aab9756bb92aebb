import ast
from string import Formatter

from playground.core.messages import trn
from playground.core.text import Math, Styled, spans
from tests.messages.running import output_of
from tests.messages.templates import calls, uses


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name is not None}


def test_every_template_is_a_literal_whose_fields_are_all_given():
    found = uses()
    assert len(found) > 500
    assert [use.place for use in found if None in use.texts] == []
    for use in found:
        if (use.keywords or use.function == "trn") and None not in use.keywords:
            wanted = set().union(*map(fields, use.texts))
            assert wanted - {"n"} == set(use.keywords) - {"n"}, use.place


def test_no_error_for_the_user_is_written_past_the_catalogue():
    literal = (ast.Constant, ast.JoinedStr, ast.BinOp)
    errors = [(place, call) for place, call in calls() if call.func.id == "UserError"]
    assert errors and [place for place, call in errors if isinstance(call.args[0], literal)] == []


def test_in_a_pseudo_language_no_english_is_left_in_the_window():
    assert output_of("-m", "tests.messages.pseudo").split() == []


def test_plurals_and_styled_fields():
    assert [trn("{n:,} tree", "{n:,} trees", n) for n in (1, 2000)] == ["1 tree", "2,000 trees"]
    filled = spans("So $x_{1}$ is **{name}**, {value}.", name="$a$ {b}", value=Styled("3", "own"))
    assert filled == (
        "So ",
        Math("x_{1}"),
        " is ",
        Styled("$a$ {b}", bold=True),
        ", ",
        Styled("3", "own"),
        ".",
    )
