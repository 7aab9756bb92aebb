"""Wrong answers, worked here as a student would get them, and what the marking says of each."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import entropy
from sklearn.svm import SVC

from playground.explain.questions import NumberQuestion, PlacedSplit
from playground.explain.worked.views import worked_paper
from playground.lessons.lesson import Bookmark
from playground.lessons.marking import verdict_at
from playground.lessons.practice import PRACTICES, ProblemCode, practice_lesson
from playground.lessons.typed_numbers import TypedNumber
from tests.explain.worked.reading import lines
from tests.lessons.course import fit_of, lesson
from tests.lessons.test_marking import checked


def problem_of(model, seed):
    problem = PRACTICES[model].exercise(f"{model}-{seed}")
    return (
        practice_lesson(ProblemCode(model, seed)),
        problem,
        np.array(problem.points),
        np.array(problem.labels),
    )


def told(whole, index, reply):
    """The slips that are named, or None if the reply is right."""
    place = Bookmark(whole, index, reply=reply)
    verdict = verdict_at(place, place.scene)
    assert not (verdict.correct and verdict.slips)
    return None if verdict.correct else " ".join(slip.sentence for slip in verdict.slips)


def assert_named(whole, index, wrong, right, words):
    said = told(whole, index, f"{wrong:.4f}")
    assert said is None if abs(wrong - right) < 1e-3 else words in said


@pytest.mark.parametrize(
    ("text", "right"),
    [
        *(
            (text, True)
            for text in ("0.67", "0.667", ".67", "0,67", "０。６７", "2/3", "4 / 6", "⅔", "6.7e-1")
        ),
        *((text, False) for text in ("0.7", "0.66", "0.670", "0.70", "1", "67/100", "−2/3")),
    ],
)
def test_a_number_is_right_to_the_digits_typed_if_it_has_two(text, right):
    assert checked(NumberQuestion("2/3"), text).correct is right


def test_roots_are_read_and_what_could_be_two_numbers_is_not():
    for text in ("2/√5", "2/sqrt(5)", "2√5/5", "(2*sqrt5)/5", "√0.8", "1/√(5/4)", "2/根号5"):
        assert TypedNumber.read(text).value == pytest.approx(2 / 5**0.5)
    for text in (
        "",
        "-",
        "/",
        "1/0",
        "1/",
        "1,000",
        "1 1/2",
        "1½",
        "2²",
        "nan",
        "1e999",
        "1/2/3",
        "√-1",
        "√(1/0)",
        "()",
    ):
        assert TypedNumber.read(text) is None


def test_a_teacher_can_type_the_answer():
    assert checked(NumberQuestion("25%"), "25").correct
    assert checked(NumberQuestion("1234.5"), "7").remark == "You said 7, and it is 1234.5."
    assert "one digit" in checked(NumberQuestion("2/3"), "0.7").slips[0].sentence


@pytest.mark.parametrize("seed", [0, 4, 21])
def test_an_svms_slips_and_its_guesses(seed):
    whole, _, X, y = problem_of("svm", seed)
    svc, swapped = (SVC(kernel="linear", C=1e6, tol=1e-9).fit(X, labels) for labels in (y, 1 - y))
    norm = np.linalg.norm(svc.coef_)
    assert_named(whole, 1, swapped.intercept_[0], svc.intercept_[0], "swapping")
    assert_named(whole, 1, -svc.support_vectors_[0] @ svc.coef_[0], svc.intercept_[0], "at a support vector")
    assert_named(whole, 2, 1 / norm, 2 / norm, "to one side")
    assert_named(whole, 2, 2 / norm**2, 2 / norm, "no square root")
    assert told(whole, 2, "77") == ""
    _, start, *tries, last = lines(worked_paper(fit_of(whole.steps[-1].scene)).parts[1])
    first, second = (int(n) - 1 for n in re.findall(r"\d", start))
    assert math.dist(X[first], X[second]) == pytest.approx(cdist(X[y == 0], X[y == 1]).min())
    assert last == f"Points {', '.join(map(str, np.sort(svc.support_) + 1))} pass every check."
    assert bool(tries) == (seed > 0)
    for guess, point, value in re.findall(
        r"Points ([\d, ]+) give.*?point (\d) has § ≈ (\S+),", " ".join(tries)
    ):
        rows, i = [int(n) - 1 for n in guess.split(",")], int(point) - 1
        f = SVC(kernel="linear", C=1e6, tol=1e-9).fit(X[rows], y[rows]).decision_function(X)[i]
        assert (2 * y[i] - 1) * f == pytest.approx(float(value.replace("−", "-")), abs=2e-3)


@pytest.mark.parametrize("seed", range(8))
def test_a_trees_slips(seed):
    whole, problem, X, y = problem_of("tree", seed)
    measures = {
        "gini": lambda part: 2 * part.mean() * (1 - part.mean()),
        "entropy": lambda part: entropy(np.bincount(part), base=2),
    }
    own = measures.pop(problem.params["criterion"])
    (other,) = measures.values()
    assert_named(whole, 0, other(y), own(y), "gives, not")
    if problem.params["criterion"] == "entropy":
        assert_named(whole, 0, entropy(np.bincount(y)), own(y), "natural logarithm")

    def unweighted(axis, threshold):
        left = X[:, axis] <= threshold
        return own(y) - (own(y[left]) + own(y[~left])) / 2

    axis, threshold = re.search(r"x(.) ≤ ([\d.]+)", whole.steps[1].prompt).groups()
    right = float(whole.steps[1].question.measure)
    assert_named(whole, 1, unweighted("₁₂".index(axis), float(threshold)), right, "averaging")
    cuts = {(axis, at): unweighted(axis, at) for axis in (0, 1) for at in np.unique(X[:, axis])[:-1] + 0.5}
    best = [cut for cut in cuts if cuts[cut] > max(cuts.values()) - 1e-9]
    for axis, at in cuts:
        said = told(whole, 2, PlacedSplit(axis, (at, at)))
        assert said is None or ("averaging" in said) == (best == [(axis, at)])


@pytest.mark.parametrize("seed", range(8))
def test_knns_slips(seed):
    whole, problem, X, _ = problem_of("knn", seed)
    metrics = ["euclidean", "cityblock"][:: 1 if problem.params["metric"] == "euclidean" else -1]
    right, wrong = (cdist([problem.probe], X, metric)[0] for metric in metrics)
    row, k = int(re.search(r"point (\d)", whole.steps[0].prompt)[1]) - 1, problem.params["n_neighbors"]
    name = "Manhattan" if metrics[1] == "cityblock" else "Euclidean"
    assert name in told(whole, 0, f"{wrong[row]:.2f}")
    if metrics[0] == "euclidean":
        assert "squared" in told(whole, 0, f"{right[row] ** 2:.0f}")
    near = wrong.argsort()[:k]
    said = told(whole, 1, frozenset((near + 1).tolist()))
    assert (
        said is None
        if set(near) == set(right.argsort()[:k])
        else (name in said) == (np.diff(np.sort(wrong))[k - 1] > 0)
    )


def test_a_lesson_names_a_slip_too_and_every_slip_that_fits():
    place = next(
        p for p in lesson("margin-by-hand").places() if p.revealed and "margin" in repr(p.step.question)
    )
    assert "to one side" in verdict_at(replace(place, reply="1.41"), place.scene).slips[0].sentence
    street = replace(
        place.scene, dataset=replace(place.scene.dataset, points=place.scene.dataset.points / 2**0.5)
    )
    assert len(verdict_at(replace(place, reply="1"), street).slips) == 2  # ‖w‖ = 1 is also 1/‖w‖
