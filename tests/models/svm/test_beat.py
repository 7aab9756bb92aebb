import math

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize_scalar

from playground.core.dataset import Dataset
from playground.core.errors import UserError
from playground.core.marks import Boxes, Lines
from playground.models.svm.lines import best_norm
from playground.models.svm.views import BEAT
from tests.models.svm.reading import (
    ENLARGED,
    all_words,
    fitted,
    marks_of,
    numbers,
    reference,
    sample,
    show,
    standardised,
    stretched,
)


def columns_of(content):
    table = content.text[-1]
    names, *rows = (row[1:] for row in (table.header, *table.rows))
    return {name.text: [n for row in rows for n in numbers([row[i]])] for i, name in enumerate(names)}


def objective(norm, distances, C):
    return norm**2 / 2 + C * sum(max(0, 1 - norm * d) for d in distances)


def searched(distances, C):
    options = {"xatol": 1e-10}
    return minimize_scalar(objective, bounds=(0, 500), args=(distances, C), method="bounded", options=options)


def distances_from(ends, X, y):
    (x1, y1), (x2, y2) = ends
    across = ((x2 - x1) * (X[:, 1] - y1) - (y2 - y1) * (X[:, 0] - x1)) / math.hypot(x2 - x1, y2 - y1)
    return (2 * y - 1) * across


@pytest.mark.parametrize("seed", range(30))
def test_the_best_norm_matches_a_search(seed):
    rng = np.random.default_rng(seed)
    distances, C = rng.normal(rng.uniform(-0.3, 2), 1, rng.integers(1, 30)).round(1), 10 ** rng.uniform(-3, 3)
    assert best_norm(distances, C) == approx(searched(distances, C).x, abs=1e-5)


@pytest.mark.parametrize("line", [(280.0, -3.8, 330.0, -4.3), (330.0, -4.3, 280.0, -3.8)])
def test_your_line_beside_the_optimum(line):
    data, C = stretched(sample("blobs")), 2.0
    X, y = standardised(data.points, data.points), data.labels
    content = show(BEAT, fitted(data, True, kernel="linear", C=C), ENLARGED, options={"line": line})
    across = distances_from(standardised(np.reshape(line, (2, 2)), data.points), X, y)
    distances = min(across, -across, key=lambda d: searched(d, C).fun)
    best, model = searched(distances, C), reference(X, y, kernel="linear", C=C)
    norm, margins = np.linalg.norm(model.coef_), (2 * y - 1) * model.decision_function(X)
    optimum = objective(norm, margins / norm, C)
    for name, s, wrong, total in [
        ("Your line", best.x, (distances <= 0).sum(), best.fun),
        ("SVM", norm, (margins <= 0).sum(), optimum),
    ]:
        assert columns_of(content)[name] == approx(
            [2 / s, wrong, s**2 / 2, (total - s**2 / 2) / C, total], rel=5e-3
        )
    assert numbers(content.text[0]) == approx([100 * (best.fun / optimum - 1)], abs=0.06)
    ends = [bar.edges[0, 3] for bar in marks_of(content.charts[0].marks, Boxes, fill="own")]
    assert ends == approx([best.x**2 / 2, best.fun], rel=1e-4)

    kerbs, _, middle = (
        standardised(np.array(m.paths), data.points) for m in marks_of(content.plane, Lines, ink="own")
    )
    drawn = distances_from(middle[0], X, y)
    assert np.abs(drawn) == approx(np.abs(distances))
    assert np.abs(distances_from(middle[0], kerbs.reshape(4, 2), 1)) == approx(1 / best.x, rel=1e-4)


def test_dragging_the_handles_onto_the_optimum_matches_it():
    data = sample("blobs")
    fit, model = fitted(data, kernel="linear"), reference(data.points, data.labels, kernel="linear")
    (w1, w2), b = model.coef_[0], model.intercept_[0]
    content = show(BEAT, fit)
    assert "matched" not in all_words(content)
    for which, x in enumerate((-1.0, 1.0)):
        target = (x, -(w1 * x + b) / w2)
        content = show(BEAT, fit, options=content.handles[which].on_drag(target).options)
        assert content.handles[which].at == target
    assert columns_of(content)["Your line"] == columns_of(content)["SVM"]
    assert "matched" in all_words(content)


def test_a_hard_margin_worked_by_hand():
    fit = fitted(Dataset.of([(0, 0), (4, 0), (6, 1)], [0, 1, 1], "AB"), kernel="linear", C=math.inf)
    table = columns_of(show(BEAT, fit, options={"line": (1.0, 0.0, 1.0, 1.0)}))
    assert table == {"Your line": [2, 0, 0.5, 0, 0.5], "SVM": [4, 0, 0.125, 0, 0.125]}
    assert columns_of(show(BEAT, fit, options={"line": (5.0, 0.0, 5.0, 1.0)}))["Your line"] == [1, math.inf]


def test_perceptrons_separate_with_a_narrower_margin():
    data = sample("separable")
    content = show(BEAT, fitted(data, kernel="linear", C=math.inf), options={"perceptrons": True})
    (lines,) = marks_of(content.plane, Lines, legend="perceptron")
    distances = [distances_from(path, data.points, data.labels) for path in lines.paths]
    assert all(abs(np.sign(d).sum()) == len(data) for d in distances)
    widths = {2 * np.abs(d).min() for d in distances}
    assert len(widths) == 5
    table = columns_of(content)
    assert table["Perceptron"] == approx(
        [max(widths), 0, 2 / max(widths) ** 2, 0, 2 / max(widths) ** 2], rel=5e-3
    )
    assert max(widths) < table["SVM"][0]
    assert "All 5 perceptrons separate" in all_words(content)


def test_perceptrons_that_cannot_converge_say_why():
    on = {"perceptrons": True}
    assert "cannot converge" in all_words(show(BEAT, fitted(sample("xor"), kernel="linear"), options=on))
    narrow = Dataset.of([(0, 0), (0.7, 0), (0.700001, 0), (1, 0)], [0, 0, 1, 1], "AB")
    assert "ran out of steps" in all_words(show(BEAT, fitted(narrow, kernel="linear"), options=on))


@pytest.mark.parametrize("kernel", ["rbf", "poly"])
def test_another_kernel_is_offered_the_linear_one_and_keeps_its_own_picture(kernel):
    content = show(BEAT, fitted(sample("circles", noise=0.05), kernel=kernel))
    assert content.offer[1].params == {"kernel": "linear"}
    assert not (content.plane or content.covers_model or content.charts or content.handles)


def test_a_typed_line_is_scored_as_typed():
    data = Dataset.of([(0, 0), (1, 1), (4, 0), (2, 0)], [0, 0, 1, 1], "AB")
    fit, options = fitted(data, kernel="linear", C=2.0), {}
    for name, typed in (("w", "(1/2, −1)"), ("b", -0.75)):
        options = show(BEAT, fit, options=options).setters[name](typed).options
    content = show(BEAT, fit, options=options)
    assert "0.5 x₁ − 1 x₂ − 0.75 = 0" in all_words(content)
    assert columns_of(content)["Your line"] == approx([2 / 1.25**0.5, 0, 0.625, 1, 2.625], rel=5e-3)
    assert {row[0]: row[1] for row in content.details[-1].rows if row[1] != "0"} == {"1": "0.25", "4": "0.75"}
    assert all(0.5 * x - y == approx(0.75) for x, y in (handle.at for handle in content.handles))
    assert "Scale w and b" in all_words(show(BEAT, fit.again(C=math.inf), options=options))
    for wrong in ("0, 0", "1", "1, 2, 3", "a, b"):
        with pytest.raises(UserError):
            content.setters["w"](wrong)


def test_slacks_go_by_the_numbers_on_the_plane_after_a_point_is_erased():
    points = [[9, 9], [0, 0], [0, 1], [4, 0], [4, 1], [3.5, 0.5]]
    fit = fitted(Dataset.of(points, [1, 0, 0, 1, 1, 0], "AB").without(0), kernel="linear")
    table = show(BEAT, fit, options={"line": (1.0, 0.0, -2.0)}).details[-1]
    assert {row[0]: row[1] for row in table.rows}["5"] == "2.5"
