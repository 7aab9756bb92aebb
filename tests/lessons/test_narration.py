"""A lesson's markup and its live numbers."""

import math

import numpy as np
import pytest
from pytest import approx
from sklearn.svm import SVC

from playground.core.text import Math, Styled
from playground.engine.documents import blank_document
from playground.engine.fitting import attempt
from playground.lessons import narration
from playground.lessons.lesson import Lesson, LessonStep
from playground.lessons.narration import UNMEASURABLE, Narrator
from playground.lessons.scenes import with_scene
from playground.render.formulas import formula
from tests.lessons.course import blocks_at, fit_of, measure, words


def scene(**fields):
    return with_scene(blank_document(), fields)


# The street runs from x = 0 to x = 3.
STREET = scene(add=[[0, 0, "A"], [-1, 1, "A"], [3, 0, "B"]], set={"kernel": "linear", "C": "inf"})


def told(text, document=STREET):
    return words(Narrator(document).paragraphs(text))


def test_formulas_bold_and_numbers_become_spans():
    assert Narrator(STREET).paragraphs("A $\\frac{C}{2}$ **wide** {margin}.\n\nNext") == [
        ("A ", Math(r"\frac{C}{2}"), " ", Styled("wide", bold=True), " ", Styled("3", "accent", True), "."),
        ("Next",),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5 and $6.",
        "From $5-$6.",
        "Either 5$ or 6$.",
        "A lone $ sign, and $ x $ with spaces.",
        "The set {a, b}, {unknown}, {unknown C=1}, {} and {margin",
        r"Empty \( \), \[\] and $$ $$, and open \( x.",
        "2 ** 3, a * b * c and ****",
        "<b>Tags</b> &amp; entities",
    ],
)
def test_other_text_stays_as_typed(text):
    (spans,) = Narrator(STREET).paragraphs(text)
    assert all(isinstance(span, str) for span in spans)
    assert "".join(spans) == text


def test_a_formula_from_course_notes_may_run_over_several_lines():
    text = "间隔 \\( \\frac{C}{2} \\) 与 \\[b\\]\r\n$$\nw^T x\n+ b\n$$\n \n完"
    assert Narrator(STREET).paragraphs(text) == [
        ("间隔 ", Math(r"\frac{C}{2}"), " 与 ", Math("b")),
        (Math("w^T x + b"),),
        ("完",),
    ]


def test_bad_tex_is_kept_for_the_typesetter_to_flag():
    ((span,),) = Narrator(STREET).paragraphs(r"$\left( x^$")
    assert span == Math(r"\left( x^")
    assert formula(span.tex) is None


def test_each_kind_of_number_has_its_own_form():
    text = "{points}, {train_accuracy}, {margin}, {converged}, {kernel}, {C}, {C C=0.5}"
    assert told(text) == "3, 100%, 3, yes, Linear, ∞, 0.5"
    assert told("{margin}", scene(add=[[0, 0, "A"], [0, 0, "B"]], set={"kernel": "linear"})) == "—"


@pytest.mark.parametrize(
    "request_",
    [
        "test_accuracy",
        "leaves",
        "n_neighbors",
        "margin pane=2",
        "margin pane=first",
        "margin model=oracle",
        "margin C=-1",
        "margin colour=red",
        "margin standardize=maybe",
    ],
)
def test_what_the_scene_cannot_measure_is_a_dash(request_):
    assert told(f"{{{request_}}}") == UNMEASURABLE


def test_a_scene_without_a_fit_has_dashes():
    assert told("{train_accuracy}", blank_document()) == UNMEASURABLE
    assert told("{margin}", with_scene(STREET, {"add": [[6, 0, "A"]]})) == UNMEASURABLE


def test_numbers_follow_the_points_and_the_settings():
    assert told("{margin}", with_scene(STREET, {"add": [[1, 0, "A"]]})) == "2"
    assert told("{leaves model=tree} {leaves model=tree min_samples_leaf=2}") == "2 1"
    assert told("{root_gain model=tree} {root_gain model=tree min_samples_leaf=2}") == "0.444 0"
    compared = with_scene(STREET, {"compare": [{}, {"model": "knn", "set": {"n_neighbors": 3}}]})
    assert told("{train_accuracy} {train_accuracy pane=2} {n_neighbors pane=2}", compared) == "100% 66.7% 3"


def test_asking_for_the_present_units_keeps_gamma():
    tuned = scene(dataset="moons", size=30, standardize=True, set={"gamma": 40})
    assert told("{gamma standardize=yes}", tuned) == "40"
    assert told("{gamma standardize=no}", tuned) != "40"


def test_a_known_fit_is_reused_and_another_is_made_once(monkeypatch):
    fitted = []
    narrator = Narrator(STREET, [attempt(STREET.spec())])
    monkeypatch.setattr(narration, "attempt", lambda spec: fitted.append(spec) or attempt(spec))
    narrator.paragraphs("{margin} {points} {margin C=0.1} {points C=0.1}")
    assert [spec.params["C"] for spec in fitted] == [0.1]


def test_the_question_stays_beside_the_answer_with_its_own_numbers():
    narrower = with_scene(STREET, {"add": [[1, 0, "A"]]})
    answer = "From {margin scene=question} to {margin}."
    step = LessonStep("Step", "A street. ", STREET, answer, narrower, prompt="Still {margin}? ")
    asked, answered = Lesson("Lesson", (step,)).places()
    assert words(blocks_at(asked)) == "A street. Still 3? "
    assert words(blocks_at(answered)) == "Still 3? From 3 to 2."


def test_generated_data_has_an_unseen_and_a_best_possible_score():
    moons = scene(dataset="moons", size=40, noise=0.3)
    fit = fit_of(moons)
    assert measure(moons, "unseen_accuracy") == fit.unseen_accuracy < fit.best_possible_accuracy
    assert told("{best_possible_accuracy}", moons) == f"{fit.best_possible_accuracy:.1%}"
    assert told("{unseen_accuracy}") == UNMEASURABLE


@pytest.mark.parametrize("dataset", ["blobs", "multiclass"])
def test_the_svms_measures_agree_with_scikit_learn(dataset):
    document = scene(dataset=dataset, size=80, noise=0.35, set={"kernel": "linear"})
    fit = fit_of(document)
    lowest = np.full(len(fit.y), math.inf)
    for pair in fit.model.machines_:
        rows = np.isin(fit.y, pair)
        reference = SVC(kernel="linear", tol=1e-9).fit(fit.X[rows], fit.y[rows])
        signs = np.where(fit.y[rows] == pair[1], 1, -1)
        lowest[rows] = np.minimum(lowest[rows], signs * reference.decision_function(fit.X[rows]))
    counts = np.histogram(lowest, [-math.inf, 0, 0.9999, 1.0001])[0].tolist()
    kinds = "misclassified", "inside_margin", "on_margin"
    assert [measure(document, f"support_{kind}") for kind in kinds] == counts
    width = approx(2 / np.linalg.norm(reference.coef_), rel=1e-4)
    assert measure(document, "margin") == (width if dataset == "blobs" else None)
