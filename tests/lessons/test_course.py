"""What holds for every step of every built-in lesson."""

import pytest

from playground.core.text import Math
from playground.engine.views import ViewRunner, current_view
from playground.lessons.lesson_file import builtin_lessons
from playground.lessons.marking import verdict_at
from playground.lessons.narration import UNMEASURABLE
from playground.models import ADAPTERS
from playground.render.formulas import formula
from playground.render.startup import start_without_display
from playground.ui.panels.lesson_list import OPENING_QUESTIONS
from tests.lessons.course import blocks_at, fit_of, lesson, step

NAMES = ["margin", "soft-margin", "kernels", "trees", "forests", "neighbours", "scaling", "dimensions"]
NAMES += ["margin-by-hand", "kd-tree-by-hand", "accuracy"]
PLACES = {
    f"{name}-{place.index + 1}{'-answer' * place.revealed}": place
    for name in builtin_lessons()
    for place in lesson(name).places()
}
WITH_VIEW = {name: place for name, place in PLACES.items() if place.scene.open_view}
RIGHT_CHOICES = {
    "Which points matter?": "It stays as it is.",
    "One outlier": "It shrinks to keep that point right.",
    "Who pays?": "No: some correct points pay too.",
    "Where are the support vectors?": "Those on an edge or on its wrong side.",
    "What C does": "It bends the boundary to fit more training points.",
    "Bias and variance": "Less bias and more variance.",
    "No line will do": "Yes, all of them.",
    "What γ does": "Training rises, and unseen falls.",
    "The gain ratio": "The day.",
    "Why not just count errors?": "Neither: they tie.",
    "One tree, many trees": "Better: the mistakes cancel.",
    "Random features": "The trees differ more.",
    "d among real features": "All four.",
    "Which k?": "$k = 15$: a small crowd.",
    "Unequal units": "It does better.",
    "Does the SVM care?": "It does better.",
    "Does a tree care?": "Nothing changes.",
    "More features": "It sinks towards guessing.",
    "Feature selection": "Better.",
    "The root": "(7, 2)",
    "A fine score": "None of them.",
    "Weigh the rare class": "It falls.",
}


def test_the_course_has_short_lessons_in_order():
    assert list(builtin_lessons()) == NAMES
    assert all(3 <= len(lesson(name).steps) <= 12 and lesson(name).description for name in NAMES)
    assert len({lesson(name).title for name in NAMES}) == len(NAMES)


@pytest.mark.parametrize("place", PLACES.values(), ids=PLACES)
def test_the_text_is_measured_and_its_formulas_are_sound(place):
    start_without_display()
    blocks = blocks_at(place)
    for span in (span for block in blocks for span in block):
        if isinstance(span, Math):
            assert formula(span.tex) is not None, span.tex
        else:
            text = span if isinstance(span, str) else span.text
            assert not set(text) & {*"{}$*\\", UNMEASURABLE}, text


@pytest.mark.parametrize("place", PLACES.values(), ids=PLACES)
def test_no_scene_crops_its_points_unless_it_zooms_in_on_the_probe(place):
    inside = place.scene.limits.box.contains(place.scene.dataset.points)
    assert inside.all() == (place.step.title != "What is near?")


@pytest.mark.parametrize("place", PLACES.values(), ids=PLACES)
def test_the_controls_apply_to_the_model(place):
    pane = place.scene.pane
    usable = {param.name for param in ADAPTERS[pane.model].params if param.applies(pane.params)}
    assert set(place.step.controls) <= {*usable, "model"}


@pytest.mark.parametrize("place", WITH_VIEW.values(), ids=WITH_VIEW)
def test_the_inside_view_is_drawn_and_obeys_its_knobs(place):
    scene, size = place.scene, (400.0, 330.0)
    view = current_view(scene)
    assert view.name == scene.open_view
    assert len(scene.panes) == 1
    assert scene.probe or not view.needs_spot

    *_, content = ViewRunner().contents(view, scene, fit_of(scene), scene.limits.filling(*size), size)
    assert content.charts or (view.name == "worked" and len(content.text) > 10)
    assert all(chart.marks for chart in content.charts)
    shown = {control.name: value for control, value in content.controls}
    grips = [tuple(handle.at) for handle in content.handles]
    for name, value in scene.options.get(view.name, {}).items():
        if isinstance(value, tuple):
            assert set(zip(value[::2], value[1::2], strict=True)) <= set(grips)
        else:
            assert shown[name] == value


def test_every_question_takes_a_reply_and_its_answer_changes_the_scene():
    for one in (one for name in NAMES for one in lesson(name).steps):
        parts = one.prompt, one.question, one.answer, one.revealed
        assert all(parts) or not any(parts), one.title
        assert one.revealed != one.scene


def test_the_model_picks_the_choice_that_the_explanation_defends():
    found = {
        place.step.title: [place.step.choices[i] for i in verdict_at(place, place.scene).right_options]
        for place in PLACES.values()
        if place.revealed and place.step.choices
    }
    assert found == {title: [choice] for title, choice in RIGHT_CHOICES.items()}


def test_each_card_opens_the_step_that_asks_its_question():
    steps = [lesson(card.lesson).steps[card.step] for card in OPENING_QUESTIONS]
    assert [one.title for one in steps if one.question] == [
        "Which points matter?", "What C does", "Why split there?",
        "One tree, many trees", "Which k?", "Unequal units",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("name", "title", "telltales"),
    [
        ("soft-margin", "Bias and variance", {"accuracy"}),
        ("neighbours", "Which k?", {"accuracy"}),
        ("soft-margin", "Who pays?", {"slack", "margins", "support"}),
        ("soft-margin", "Where are the support vectors?", {"slack", "support"}),
        ("forests", "The bootstrap", {"members"}),
        ("trees", "Why split there?", {"regions", "boundary", "splits", "confidence", "mistakes"}),
        ("neighbours", "Ask the neighbours", {"regions", "boundary", "links", "confidence"}),
        ("margin", "Find the support vectors", {"support"}),
    ],
)
def test_a_common_mistake_is_asked_without_giving_the_answer_away(name, title, telltales):
    asked = step(name, title)
    assert asked.answer
    assert not asked.scene.layers & telltales
    assert len(asked.scene.panes) == 1
    assert asked.scene.open_view in (None, "variance")  # which shows the present C only
