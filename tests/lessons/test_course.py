"""What holds for every step of every built-in lesson."""

import pytest

from playground.core.lesson import Bookmark
from playground.core.sheet import Sheet
from playground.core.text import Math
from playground.engine.inside import Inquirer, open_inspector
from playground.engine.narration import UNMEASURABLE, Narrator
from playground.families import FAMILIES
from playground.files.lessons import builtin_lessons
from playground.render.formulas import formula
from playground.render.layout import Layout
from playground.render.startup import start_without_display
from tests.lessons.course import fit_of, lesson, places, step

NAMES = ["margin", "soft-margin", "scaling", "kernels", "trees", "forests", "neighbours", "dimensions"]
PLACES = {
    f"{name}-{place.index + 1}{'-answer' * place.revealed}": place
    for name in builtin_lessons()
    for place in places(Bookmark(lesson(name)))
}
WITH_INSIDE = {name: place for name, place in PLACES.items() if place.scene.inside}
NARROWEST_BAR, BAR_TYPE_SIZE = 860, 15.0  # presenting on a screen 1,280 pixels wide


def test_the_course_has_eight_short_lessons_in_order():
    assert list(builtin_lessons()) == NAMES
    assert all(3 <= len(lesson(name).steps) <= 6 for name in NAMES)
    assert len({lesson(name).title for name in NAMES}) == len(NAMES)


@pytest.mark.parametrize("place", PLACES.values(), ids=PLACES)
def test_the_text_is_measured_and_set_in_three_lines(place):
    start_without_display()
    blocks = Narrator(place.scene).blocks(place)
    for span in (span for block in blocks for span in block):
        if isinstance(span, Math):
            assert formula(span.tex) is not None, span.tex
        else:
            text = span if isinstance(span, str) else span.text
            assert not set(text) & {*"{}$*\\", UNMEASURABLE}, text

    def height(text):
        return Layout(Sheet(text=text, type_size=BAR_TYPE_SIZE), NARROWEST_BAR, 0).height

    assert height(blocks) < height([("line",)] * 4)


@pytest.mark.parametrize("place", PLACES.values(), ids=PLACES)
def test_the_controls_apply_to_the_model(place):
    pane = place.scene.pane
    usable = {param.name for param in FAMILIES[pane.model].params if param.applies(pane.params)}
    assert set(place.step.controls) <= {*usable, "model"}


@pytest.mark.parametrize("place", WITH_INSIDE.values(), ids=WITH_INSIDE)
def test_the_inside_view_is_drawn_and_obeys_its_knobs(place):
    scene, size = place.scene, (400.0, 330.0)
    view = open_inspector(scene)
    assert view.name == scene.inside
    assert len(scene.panes) == 1
    assert scene.probe or not view.follows_probe or view.name == "diagram"  # the whole tree needs no probe

    *_, sheet = Inquirer().sheets(view, scene, fit_of(scene), scene.view.filling(*size), size)
    assert sheet.charts
    assert all(chart.marks for chart in sheet.charts)
    shown = {control.name: value for control, value in sheet.controls}
    grips = [tuple(handle.at) for handle in sheet.handles]
    for name, value in scene.knobs.get(view.name, {}).items():
        if isinstance(value, tuple):
            assert set(zip(value[::2], value[1::2], strict=True)) <= set(grips)
        else:
            assert shown[name] == value


def test_every_question_has_an_answer_that_changes_the_scene():
    for one in (one for name in NAMES for one in lesson(name).steps):
        assert ("**Predict:**" in one.text) == bool(one.answer) == (one.revealed is not None), one.title
        assert one.revealed != one.scene


@pytest.mark.parametrize(
    ("name", "title", "telltales"),
    [
        ("soft-margin", "Bias and variance", {"accuracy"}),
        ("neighbours", "Which k overfits?", {"accuracy"}),
        ("soft-margin", "Who pays?", {"slack", "margins", "support"}),
        ("soft-margin", "Where are the support vectors?", {"slack", "support"}),
        ("forests", "The bootstrap", {"members"}),
        ("trees", "Why not just count errors?", {"regions", "boundary", "splits"}),
    ],
)
def test_a_common_mistake_is_asked_without_giving_the_answer_away(name, title, telltales):
    asked = step(name, title)
    assert asked.answer
    assert not asked.scene.overlays & telltales
    assert len(asked.scene.panes) == 1
    assert asked.scene.inside in (None, "variance")  # which shows the present C only
