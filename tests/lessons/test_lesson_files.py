"""Scenes, .lesson files and handouts."""

import copy
import json
import math
import random
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from pytest import approx

from playground.core.errors import UserError
from playground.core.generators import Recipe
from playground.engine.documents import blank_document, opening_example
from playground.explain.questions import (
    ChoiceQuestion,
    ClassQuestion,
    NumberQuestion,
    PointsQuestion,
    SplitQuestion,
)
from playground.files.saved import encode_document
from playground.lessons.lesson import Lesson, LessonStep
from playground.lessons.lesson_file import (
    KIND,
    adjoining_lesson,
    builtin_name,
    find_lesson,
    load_lesson,
    save_lesson,
)
from playground.lessons.marking import verdict_at
from playground.lessons.narration import UNMEASURABLE
from playground.lessons.scenes import FIELDS, with_scene
from playground.render.handout import export_handout
from playground.render.startup import start_without_display
from playground.render.theme import LIGHT
from tests.lessons.course import blocks_at, lesson, words

VERSION_1 = Path(__file__).parent / "samples" / "version-1.lesson"  # frozen: it must open for ever
VERSION_2 = VERSION_1.with_name("version-2.lesson")
BARE = {"title": "", "text": "", "scene": {}}
MANUAL = Path(__file__).parents[2] / "docs" / "reference" / "lesson-format.md"


def written(tmp_path, steps, **fields):
    path = tmp_path / "mine.lesson"
    path.write_text(json.dumps({"format": KIND, "version": 2, "title": "Mine", "steps": steps, **fields}))
    return path


def script(whole):
    return [words(blocks_at(place)) for place in whole.places()]


@pytest.mark.parametrize(
    ("scene", "complaint"),
    [
        ([], "“scene” must be an object"),
        ({"colour": "red"}, "“scene” has no field “colour”"),
        ({"dataset": "planets"}, "no data set “planets”"),
        ({"dataset": ["moons"]}, "“dataset” must be text"),
        ({"dataset": "moons", "size": 10**9}, "size must be a whole number"),
        ({"dataset": "iris", "size": 20}, "need a generated data set"),
        ({"dataset": "moons", "test": 90}, "test must be a whole number"),
        ({"dataset": "moons", "plane": "best"}, "no features but those that are shown"),
        ({"dataset": "iris", "plane": ["height", "weight"]}, "not “height”"),
        ({"dataset": "iris", "plane": ["petal width (cm)"]}, "two different features"),
        ({"add": [[0, 0]]}, "[x, y, class]"),
        ({"add": [[0, 0, "Z"]]}, "one of A, B, not “Z”"),
        ({"standardize": "yes"}, "must be true or false"),
        ({"model": "oracle"}, "not “oracle”"),
        ({"set": {"depth": 3}}, "“depth”"),
        ({"set": {"C": -1}}, "C must be a number from"),
        ({"compare": [{}] * 5}, "1 to 4 panes"),
        ({"compare": [{"C": 1}]}, "“compare” has no field “C”"),
        ({"show": "slack"}, "“show” must be a list"),
        ({"hide": ["everything"]}, "not “everything”"),
        ({"model": "knn", "inside": "lift"}, "not “lift”"),
        ({"knobs": {"rise": 0}}, "needs a view"),
        ({"probe": [1]}, "must be 2, not 1"),
        ({"view": [1, 0, 0, 1]}, "not a rectangle"),
    ],
)
def test_a_bad_scene_is_refused_with_its_cause(tmp_path, scene, complaint):
    with pytest.raises(UserError, match=re.escape(complaint)):
        load_lesson(written(tmp_path, [{"title": "", "text": "", "scene": scene}]))


@pytest.mark.parametrize(
    ("steps", "fields", "complaint"),
    [
        ([], {}, "1 to 200 steps"),
        ([{"title": "", "scene": {}}], {}, "“text” is missing"),
        ([{"title": "", "text": ""}], {}, "“scene” is missing"),
        ([{"title": "", "text": "", "scene": {}}], {"version": 99}, "newer Boundary Lab"),
        ([{**BARE, "choises": []}], {}, "no field “choises”"),
        ([{**BARE, "choices": ["Yes"]}], {}, "one condition for each"),
        ([{**BARE, "check": {"kind": "essay"}}], {}, "not “essay”"),
        ([{**BARE, "check": {"kind": "number"}}], {}, "“measure” is missing"),
        ([{**BARE, "check": {"kind": "split", "tolerance": -1}}], {}, "0 or more"),
        ([{**BARE, "check": {"kind": "points", "target": "all"}}], {}, "not “all”"),
    ],
)
def test_a_bad_lesson_is_refused_with_its_cause(tmp_path, steps, fields, complaint):
    with pytest.raises(UserError, match=complaint):
        load_lesson(written(tmp_path, steps, **fields))


def test_an_unknown_name_lists_the_lessons():
    with pytest.raises(UserError, match="margin, soft-margin"):
        find_lesson("astrology")


def test_a_new_seed_alone_redraws_the_sample_under_the_same_settings():
    before = with_scene(blank_document(), {"dataset": "xor", "size": 20, "test": 50, "set": {"gamma": 7}})
    after = with_scene(before, {"seed": 3})
    assert after.recipe == Recipe("xor", 20, seed=3)
    assert (after.panes, after.limits, len(after.dataset)) == (before.panes, before.limits, 40)
    assert (after.dataset.points != before.dataset.points).all()


def test_points_added_to_an_empty_plane_are_in_view():
    scene = with_scene(blank_document(), {"add": [[100, 100, "A"], [120, 110, "B"]]})
    assert scene.limits.box.contains(scene.dataset.points).all()


def test_a_teachers_lesson_survives_saving(tmp_path):
    own = LessonStep(
        "Größe ≤ 5 <b>", 'Line one, "quoted"\n$x_1$ costs $5: {train_accuracy}', opening_example()
    )
    borrowed = (
        lesson("soft-margin").steps[0],  # a pinned boundary and a hard margin
        lesson("kernels").steps[1],  # options
        lesson("trees").steps[2],  # a split to place
        lesson("trees").steps[-1],  # panes
        lesson("dimensions").steps[2],  # a model of all the features
        lesson("dimensions").steps[3],  # a table of features
    )
    before = Lesson("Week 3 – γ", (own, *borrowed), "About γ.")
    save_lesson(before, tmp_path / "week.lesson")
    after = load_lesson(find_lesson(str(tmp_path / "week.lesson")))
    assert (script(after), after.description) == (script(before), before.description)
    assert [step.question for step in after.steps] == [step.question for step in before.steps]
    for old, new in zip(before.places(), after.places(), strict=True):
        assert (new.position, new.step.title, new.step.controls) == (
            old.position,
            old.step.title,
            old.step.controls,
        )
        assert encode_document(new.scene) == encode_document(old.scene)
        assert (new.scene.dataset.points == old.scene.dataset.points).all()


def test_a_version_1_file_opens_in_both_forms():
    whole = load_lesson(VERSION_1)
    short, table, full = whole.steps
    assert script(whole) == [
        r"How wide is 2/\|w\| on these 20 points?",
        r"How wide is 2/\|w\| on these 20 points?With 21 points and C = ∞, see pane 2: 3 neighbours.",
        "150 irises.",
        "The margin is 3.",
        "The margin is 3.Now it is 2.",
    ]
    assert (short.scene.recipe, short.scene.test_percent) == (Recipe("separable", 20, 0.1, 7), 20)
    assert (short.scene.open_view, short.scene.probe, short.controls) == ("beat", (0.5, 1.0), ("C", "model"))
    assert short.scene.options == {"beat": {"perceptrons": True, "line": (0, -1, 0, 1)}}
    assert short.scene.layers & {"slack", "accuracy"} == {"slack"}
    assert (short.scene.limits.box, short.scene.limits.aspect) == ((-3, 3, -2, 2), None)
    assert short.revealed.pinned == replace(short.scene.spec(), recipe=None)
    assert (short.revealed.open_view, short.revealed.probe) == (None, None)
    assert (table.scene.dataset.y_name, table.scene.standardize) == ("petal width (cm)", True)
    assert full.scene.dataset.points.tolist() == [[0, 0], [-1, 1], [3, 0]]
    assert (full.scene.pane.params["C"], full.scene.open_view, full.controls) == (math.inf, "why", None)


def test_a_version_1_file_may_hold_fields_of_its_own(tmp_path):
    steps = [{**BARE, "question": 7, "note": "mine"}]
    assert load_lesson(written(tmp_path, steps, version=1, description=[])).steps[0].prompt == ""


def test_a_version_2_file_opens_with_every_kind_of_question():
    whole = load_lesson(VERSION_2)
    assert whole.description == "One question of each kind."
    assert [step.question for step in whole.steps] == [
        ChoiceQuestion(("{margin} < {margin scene=question}", "")),
        NumberQuestion("margin", 0.5),
        ClassQuestion(),
        PointsQuestion("support_vectors"),
        SplitQuestion(5),
    ]
    assert script(whole)[1] == "Is it narrower?YesNoIt is 2."
    assert whole.steps[-1].scene.dataset.ids.tolist() == [1, 2, 3]
    assert [len(step.revealed.dataset) for step in whole.steps if step.revealed] == [4, 4]


def class_ids_of(node):
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        if key not in ("settings", "overlays"):  # the tests of saved files cover those
            yield from class_ids_of(node[key])


@pytest.mark.parametrize("sample", [VERSION_1, VERSION_2], ids=["1", "2"])
def test_a_damaged_lesson_is_refused_or_else_works(tmp_path, sample):
    junk = [
        None,
        True,
        -1,
        0,
        2.5,
        10**400,
        1e308,
        math.nan,
        "",
        "x",
        "{margin",
        [],
        [[]],
        [1, "a"],
        {},
        {"a": 1},
    ]
    content, rng, path = (
        json.loads(sample.read_text(encoding="utf-8")),
        random.Random(0),
        tmp_path / "a.lesson",
    )
    refused = 0
    for _ in range(600):
        damaged = copy.deepcopy(content)
        node, key = rng.choice(list(class_ids_of(damaged)))
        node[key] = rng.choice(junk)
        if rng.random() < 0.15:
            del node[key]
        path.write_text(json.dumps(damaged))
        try:
            whole = load_lesson(path)
        except UserError:
            refused += 1
            continue
        for place in whole.places():
            blocks_at(place)
            verdict_at(place, place.scene)
        save_lesson(whole, path)
    assert 300 < refused < 600


def test_a_built_in_lesson_is_loaded_once_and_never_known_by_its_title():
    margin = lesson("margin")
    assert lesson("margin") is margin
    assert (builtin_name(margin), adjoining_lesson(margin, 1)) == ("margin", find_lesson("soft-margin"))
    assert (builtin_name(replace(margin)), adjoining_lesson(replace(margin), 1)) == (None, None)


def test_the_manuals_example_works_and_it_lists_every_field(tmp_path):
    manual = MANUAL.read_text(encoding="utf-8")
    (example,) = re.findall(r"```json\n(.*?)```", manual, re.DOTALL)
    (tmp_path / "example.lesson").write_text(example, encoding="utf-8")
    question, answer = script(load_lesson(tmp_path / "example.lesson"))
    assert "100%" in answer
    assert not {"{", UNMEASURABLE} & set(question + answer)
    assert [field for field in FIELDS if f"`{field}`" not in manual] == []


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    start_without_display()
    path = tmp_path_factory.mktemp("handout") / "handout.pdf"
    export_handout(load_lesson(VERSION_1), LIGHT, path)
    return path


def test_a_handout_has_an_a4_page_for_each_click(handout):
    sizes = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", handout.read_bytes())
    assert [(float(width), float(height)) for width, height in sizes] == [approx((842, 595), abs=1)] * 5


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="reading a PDF needs pdftotext")
def test_a_handout_has_the_text_the_figure_and_the_inside_view(handout):
    text = subprocess.run(
        ["pdftotext", handout, "-"], capture_output=True, encoding="utf-8", check=True
    ).stdout
    question, answer, irises, *_ = ("".join(page.split()) for page in text.split("\f"))
    assert "these20points?" in question
    assert "Perceptron" in question
    assert "With21points" in answer
    assert "With21points" not in question
    assert "petalwidth(cm)" in irises


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="reading a PDF needs pdftotext")
def test_a_handout_lists_the_choices_and_can_leave_the_answers_out(tmp_path):
    start_without_display()
    whole, path = load_lesson(VERSION_2), tmp_path / "handout.pdf"

    def pages(**options):
        export_handout(whole, LIGHT, path, **options)
        text = subprocess.run(
            ["pdftotext", path, "-"], capture_output=True, encoding="utf-8", check=True
        ).stdout
        return ["".join(page.split()) for page in text.split("\f")[:-1]]

    both, questions = pages(), pages(questions_only=True)
    assert "Isitnarrower?(a)Yes(b)No" in both[0]
    assert "Isitnarrower?(a)YesItis2." in both[1]
    assert (len(both), len(questions)) == (10, 5)
    assert "Isitnarrower?(a)Yes(b)No" in questions[0]
    assert "Itis2." not in "".join(questions)


def test_a_handout_must_be_a_pdf(tmp_path):
    with pytest.raises(UserError, match=r"must end in \.pdf"):
        export_handout(lesson("margin"), LIGHT, tmp_path / "handout.png")
    assert not list(tmp_path.iterdir())
