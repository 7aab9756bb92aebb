import math
import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_sample_weight

from playground.core.errors import UserError
from playground.engine.documents import with_standardize
from tests.documents import of_points
from tests.explain.worked.reading import (
    NUMBER,
    calculate,
    cells,
    lines,
    random_document,
    rounds_to,
    solved,
    tables,
    value,
    values,
    words,
)


def li_hang():
    return of_points([[3, 3], [4, 3], [1, 1]], [0, 0, 1], ["正", "负"], kernel="linear", C=math.inf)


def test_the_book_example_comes_out_in_fractions_with_the_chosen_class_positive():
    document = li_hang()
    _, paper, parts = solved(replace(document, dataset=replace(document.dataset, positive=0)))
    assert words(paper.answer) == "The support vectors are points 1, 3, with w = (1/2, 1/2) and b = −2."
    assert re.match("Class 正 has § and class 负", words(paper.setting[0]))
    assert tables(parts["The problem"])[0][2] == ["3", "−1", "−w₁ − w₂ − b ≥ 1"]
    assert "½(18α₁² + 25α₂² + 2α₃² + 42α₁α₂ − 12α₁α₃ − 14α₂α₃)" in " ".join(lines(parts["The problem"]))
    assert "18α₁ − 6α₃ + b = 1" in lines(parts["The support vectors"])
    assert [row[1:4] for row in tables(parts["The check"])[0]] == [
        ["1/4", "1", "1"], ["0", "3/2", "3/2"], ["1/4", "−1", "1"],
    ]  # fmt: skip
    flipped = replace(document, dataset=replace(document.dataset, positive=1))
    assert "w = (−1/2, −1/2) and b = 2" in words(solved(flipped)[1].answer)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("seed", range(18))
def test_every_printed_number_adds_up_and_agrees_with_libsvm(kernel, seed):
    C = [0.01, 0.5, 1, 10][seed % 4]
    document = with_standardize(random_document(seed, "svm"), seed % 5 == 4)
    document = document.with_params({"kernel": kernel, "C": C, "gamma": 0.25, "degree": 2})
    weights = "balanced" if seed % 3 == 2 else None
    document = document.with_params({"class_weight": weights})
    document = replace(document, dataset=replace(document.dataset, positive=seed % 2))
    fit, paper, parts = solved(document, (1.5, 0.5))
    X, y = values([row[1:3] for row in cells(paper.points)]), np.where(fit.y == seed % 2, 1, -1)
    carried = re.search(r"Carry (\d+)", " ".join(map(words, paper.setting)))
    places = int(carried[1]) if carried else 0
    settings = {"gamma": 0.25, "degree": 2, "coef0": 1}
    K = pairwise_kernels(X, metric=kernel, filter_params=True, **settings)
    reference = SVC(kernel=kernel, C=C, tol=1e-9, class_weight=weights, **settings).fit(X, y)
    C *= compute_sample_weight(weights, y)
    C = C.round(places or 15)

    check = tables(parts["The check"])[0]
    alpha, f, margins, slack = values([row[1:5] for row in check]).T
    b = float(value(re.search(f"b = ({NUMBER})", words(paper.answer))[1]))
    assert np.allclose(f, fit.model.decision_function(fit.X) * (1 if seed % 2 else -1), atol=1e-3)
    assert np.allclose(f - b, reference.decision_function(X) - reference.intercept_, atol=5e-3)
    assert np.allclose(margins, y * f) and np.allclose(slack, np.maximum(0, 1 - margins))
    assert abs(alpha @ y) < 4e-4 and alpha.min() >= 0 and (alpha <= C + 1e-12).all()
    assert (margins[alpha < C - 1e-12] >= 1).all() and (margins[alpha > 0] <= 1).all()

    if kernel == "linear":
        w = re.search(r"w = \((.*), (.*?)\)", words(paper.answer)).groups()
        assert np.allclose(values([w]), alpha * y @ X, atol=0.51 * 10.0**-places if places else 1e-12, rtol=0)
        by_hand = X @ values([w])[0] + b
    else:
        printed = values([row[1:] for row in tables(parts["The kernel matrix"])[0]])
        assert np.allclose(printed, K, atol=0.51 * 10.0**-places if places else 0, rtol=1e-13)
        by_hand = printed @ (alpha * y) + b
    assert all(
        rounds_to(round(own, 13), row[2]) or not places for own, row in zip(by_hand, check, strict=True)
    )
    assert np.allclose(by_hand, f, atol=5.1e-4 if places else 1e-9)

    sums = [line.split(" = ")[-2:] for part in paper.parts for line in lines(part) if " × " in line]
    sums = [(left, right) for left, right in sums if not re.search("[,a-df-oq-wyz]", left + right)]
    assert len(sums) >= 1 + (kernel != "linear")
    for left, right in sums:
        assert rounds_to(calculate(left), right, places if "." not in right else None), (left, right)
    width = re.search(f"[=≈] ({NUMBER})\\.$", lines(parts["The margin"])[1])
    norm = (alpha * y) @ K @ (alpha * y)
    assert float(value(width[1])) == pytest.approx(2 / math.sqrt(norm), rel=6e-3) if width else norm < 1e-9
    clear = abs(fit.model.decision_function(fit.to_model((1.5, 0.5)))[0]) > 1e-3
    assert (f"says c{fit.predict(np.array([[1.5, 0.5]]))[0]}" if clear else "That is") in lines(
        parts["The probe"]
    )[1]


def test_whole_number_problems_are_solved_in_exact_fractions():
    for seed in range(0, 60, 3):
        _, paper, parts = solved(random_document(seed, "svm", kernel="linear", C=1))
        assert "." not in words(paper.answer)[:-1], seed
        objectives = re.findall(f"= ({NUMBER})", lines(parts["The check"])[-1])
        assert len(objectives) == 2 and objectives[0] == objectives[1]


def test_with_no_point_on_the_margin_b_is_given_its_range():
    _, _, parts = solved(of_points([[0, 0], [2, 0]], [0, 1], kernel="linear", C=0.25))
    assert (
        "Any value from −1 to 0 meets the conditions, and this model takes b = −1/2."
        in lines(parts["The boundary"])[1]
    )


def test_points_keep_their_numbers_where_some_are_left_out():
    document = of_points(
        [[9, 9], [0, 0], [5, 5], [0, 4], [2, 0]], [0, 1, 1, 0, 2], kernel="linear", C=math.inf
    )
    dataset = replace(document.dataset, is_test=np.array([True, False, True, False, False]))
    _, paper, _ = solved(replace(document, dataset=dataset, pair=(1, 2)))
    assert words(paper.answer) == "The support vectors are points 2, 5, with w = (1, 0) and b = −1."


@pytest.mark.parametrize(
    ("points", "labels", "reason"),
    [
        ([[i, i % 3] for i in range(21)], [0, 1] * 10 + [0], "at most 20 training points, and there are 21"),
        ([[0, 0], [1, 1]], [0, 0], "no second class"),
        ([[0, 0], [1e-30, 1]], [0, 1], "differ too little"),
        ([[0, 0], [1e9, 1]], [0, 1], "must stay below 1,000,000"),
    ],
)
def test_what_cannot_be_worked_is_refused(points, labels, reason):
    with pytest.raises(UserError, match=reason):
        solved(of_points(points, labels))
