"""What is handed out holds no answer and no column that it should not."""

import json
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from playground.core.dataset import Dataset
from playground.core.errors import UserError
from playground.core.features import on_components, on_pair
from playground.core.notes import Note
from playground.core.projection import ColumnPair, FeatureTable
from playground.engine.documents import blank_document, with_dataset
from playground.explain.questions import ChoiceQuestion, ClassQuestion, NumberQuestion, PointsQuestion
from playground.lessons.lesson import Lesson, LessonStep
from playground.lessons.lesson_file import builtin_lessons, load_lesson, save_lesson
from playground.lessons.practice import MODELS, ProblemCode, practice_lesson
from playground.lessons.scenes import with_scene
from playground.lessons.worksheet import BLANK, GUIDES, worksheet
from playground.render.handout import export_handout
from playground.render.startup import start_without_display
from playground.render.theme import LIGHT
from tests.lessons.course import lesson, speaking, step

SCENE = with_scene(
    blank_document(),
    {
        "add": [[3, 3, "B"], [4, 3, "B"], [1, 1, "A"]],
        "set": {"kernel": "linear", "C": "inf"},
        "probe": [4, 1],
    },
)


def bare_steps(whole):
    return [place.step for place in worksheet(whole)]


@pytest.fixture
def printed(tmp_path):
    if not shutil.which("pdftotext"):
        pytest.skip("reading a PDF needs pdftotext")
    start_without_display()

    def read(whole, questions_only=True):
        export_handout(whole, LIGHT, tmp_path / "out.pdf", questions_only)
        command = ["pdftotext", tmp_path / "out.pdf", "-"]
        return "".join(subprocess.run(command, capture_output=True, encoding="utf-8").stdout.split())

    return read


@pytest.mark.parametrize("model", MODELS)
def test_a_practice_problem_is_printed_as_its_questions_on_bare_points(model):
    whole = practice_lesson(ProblemCode(model, 2024))
    pages = bare_steps(whole)
    assert [page.prompt for page in pages] == [one.prompt for one in whole.steps[:-1]]
    assert pages[0].text == whole.steps[0].text
    assert all(page.scene.layers == GUIDES and page.scene.open_view is None for page in pages)
    assert not any("{w}" in page.text for page in pages)


@pytest.mark.parametrize("name", builtin_lessons())
def test_a_built_in_lesson_keeps_every_question_and_nothing_that_follows_an_answer(name):
    steps, pages = lesson(name).steps, bare_steps(lesson(name))
    questions = [one.title for one in steps if one.asks]
    assert [page.title for page in pages[-len(questions) :]] == questions
    assert not any(BLANK in page.text + page.prompt for page in pages)


@pytest.mark.parametrize(
    ("whole", "answers"),
    [
        (
            lambda: practice_lesson(ProblemCode("svm", 2024)),
            ["workedsolution", "TheSVMhas", "ABsupportvector"],
        ),
        (lambda: lesson("margin-by-hand"), ["wholesolution", "mustbalance", "(0.5,0.5)"]),
        (lambda: lesson("kd-tree-by-hand"), ["wholesolution", "1.803", "makesthecut"]),
        (lambda: Lesson("T", (step("trees", "Why not just count errors?"),)), ["0.250"]),
    ],
)
def test_the_answers_are_in_the_full_handout_only(printed, whole, answers):
    full, bare = printed(whole(), questions_only=False), printed(whole())
    assert [answer for answer in answers if answer in full] == answers
    assert [answer for answer in answers if answer in bare] == []


def test_a_users_lesson_loses_the_layers_views_notes_and_numbers_that_answer_it(printed):
    ringed = replace(SCENE, open_view="why")
    noted = replace(ringed, notes=(Note("text", ((2.0, 2.0),), "these two"),))
    steps = (
        LessonStep("Other points", "Welcome.", with_scene(blank_document(), {"dataset": "moons"})),
        LessonStep("Look", "The margin is {margin}.", ringed),
        LessonStep("One", "It is {margin} wide.", ringed, prompt="Which?", question=PointsQuestion()),
        LessonStep("Aside", "It was the first and the third.", blank_document()),
        LessonStep("Two", "From 1 and 3.", noted, prompt="How wide?", question=NumberQuestion("margin")),
        LessonStep("Three", "With {w}, which class?", ringed, question=ClassQuestion()),
    )
    pages = bare_steps(Lesson("Mine", steps))
    assert [page.title for page in pages] == ["Other points", "One", "Two", "Three"]
    assert all(page.scene.layers <= GUIDES and page.scene.open_view is None for page in pages[1:])
    text = printed(Lesson("Mine", steps))
    assert f"Itis{BLANK}wide" in text and f"With{BLANK},whichclass?" in text
    assert [word for word in ("2.83", "thesetwo", "From1and3", "third") if word in text] == []


def test_a_question_keeps_the_numbers_that_it_gives():
    only = LessonStep("One", "{w} and {margin}", SCENE, prompt="How wide?", question=NumberQuestion("margin"))
    assert bare_steps(Lesson("Mine", (only,)))[0].text == f"{{w}} and {BLANK}"


def page_of(scene, text="", **asking):
    return bare_steps(Lesson("Mine", (LessonStep("One", text, scene, "So.", **asking),)))[0]


@pytest.mark.parametrize(
    "question", [None, ChoiceQuestion(("always", "")), ChoiceQuestion(("{support_vectors} = 2", ""))]
)
def test_a_choice_or_an_open_question_about_the_picture_itself_loses_its_rings_and_view(question):
    ringed = replace(SCENE, open_view="why")
    assert {"support", "accuracy"} <= ringed.layers
    for revealed in (None, ringed):
        scene = page_of(ringed, question=question, revealed=revealed).scene
        assert scene.open_view is None and not {"support", "accuracy"} & scene.layers
        assert "boundary" in scene.layers


def test_a_prediction_keeps_the_picture_and_the_number_that_it_starts_from():
    at_another_c = ChoiceQuestion(("{margin C=0.1} > {margin}", ""))
    for asking in ({"question": at_another_c}, {"revealed": SCENE.with_params({"C": 0.1})}):
        page = page_of(SCENE, "{margin}", **asking)
        assert page.text == "{margin}" and page.scene.layers == SCENE.layers


def test_a_choice_does_not_print_the_number_that_decides_it():
    page = page_of(SCENE, "{margin} and {b}", question=ChoiceQuestion(("{margin} > 2", "{margin} < 2")))
    assert page.text == f"{BLANK} and {{b}}"


def test_a_pinned_boundary_does_not_tell_the_probes_class():
    pinned = replace(SCENE, pinned=SCENE.spec())
    assert page_of(pinned, question=ClassQuestion()).scene.pinned is None
    assert page_of(pinned, question=NumberQuestion("margin")).scene.pinned is not None


def test_a_translation_gives_no_more_away():
    with speaking("zh"):
        pages = [page.words for page in bare_steps(lesson("margin-by-hand"))]
    assert [(page.title, bool(page.text)) for page in pages] == [
        ("三个点", True),
        ("求乘子", False),
        ("求间隔", False),
    ]


def test_a_lesson_of_solutions_alone_is_refused():
    with pytest.raises(UserError, match="only worked solutions"):
        worksheet(Lesson("Mine", (LessonStep("All", "", replace(SCENE, open_view="worked")),)))


def staff():
    values = np.random.default_rng(0).normal(size=(12, 4)) + np.array([0, 0, 0, 50_000])
    none = np.zeros(0, dtype=int)
    table = FeatureTable(("height", "weight", "age", "salary"), values, ColumnPair(0, 1), none, none)
    dataset = Dataset.of(values[:, :2], np.arange(12) % 2, "AB")
    return on_pair(replace(dataset, table=table, table_rows=np.arange(12)), ColumnPair(0, 1))


def saved(tmp_path, scene, revealed=None):
    path = tmp_path / "staff.lesson"
    save_lesson(Lesson("Staff", (LessonStep("One", "", scene, "So.", revealed),)), path)
    return path.read_text(encoding="utf-8"), load_lesson(path).steps[0]


def test_a_lesson_holds_only_the_columns_that_its_scenes_draw(tmp_path):
    first = with_dataset(blank_document(), staff())
    second = replace(first, dataset=on_pair(staff(), ColumnPair(0, 2)), pinned=first.spec())
    text, opened = saved(tmp_path, first, second)
    assert "salary" not in text
    assert not any(repr(value) in text for value in staff().table.values[:, 3].tolist())
    assert np.array_equal(opened.revealed.dataset.points, staff().table.values[:, [0, 2]])
    assert np.array_equal(opened.revealed.pinned.dataset.points, opened.scene.dataset.points)


def test_principal_components_keep_their_columns_but_no_erased_row(tmp_path):
    dataset = on_components(staff()).without(3)
    text, opened = saved(tmp_path, with_dataset(blank_document(), dataset))
    assert len(json.loads(text)["steps"][0]["document"]["data"]["table"]["values"]) == 11
    again = on_pair(opened.scene.dataset, ColumnPair(2, 3)).points
    assert np.allclose(again, np.delete(staff().table.values, 3, axis=0)[:, 2:])


def test_built_in_data_keeps_its_other_features(tmp_path):
    _, opened = saved(tmp_path, with_scene(blank_document(), {"dataset": "iris"}))
    assert len(opened.scene.dataset.table.names) == 4


def test_a_table_of_words_shares_no_points_with_a_grid_of_whole_numbers():
    title = "Why not just count errors?"
    (page,) = (page for page in bare_steps(lesson("trees")) if page.title == title)
    assert "The vertical cut leaves (30, 10)" in page.text


@pytest.mark.parametrize(("C", "notice"), [(1, "alwaysanswers"), ("inf", "Nostraightboundary")])
def test_a_fits_notice_does_not_answer_the_question(printed, C, notice):
    points = [[-1, -1, "A"], [1, -1, "A"], [-1, 1, "A"], [1, 1, "A"], [0, 0, "B"]]
    scene = with_scene(blank_document(), {"add": points, "set": {"kernel": "linear", "C": C}})
    whole = Lesson("Mine", (LessonStep("One", "Look.", scene, prompt="Can a line do?", answer="No."),))
    assert notice in printed(whole, questions_only=False)
    assert notice not in printed(whole)


def test_a_page_without_answers_keeps_the_number_that_it_has_with_them():
    whole = lesson("margin")
    positions = {place.step.title: place.position for place in whole.places()}
    pages = worksheet(whole)
    assert len(pages) < len(whole.steps)
    assert all(page.position == positions[page.step.title] for page in pages)
