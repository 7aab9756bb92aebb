import math

import numpy as np
import pytest
from pytest import approx

from playground.core.dataset import Dataset
from playground.core.marks import Points
from playground.models.svm.views import ARITHMETIC
from tests.models.svm.reading import (
    ENLARGED,
    KERNELS,
    all_words,
    fitted,
    marks_of,
    numbers,
    reference,
    sample,
    show,
    standardised,
    stretched,
    table_of,
)


def solved(X, y, params):
    """α, y·f, ξ, ‖w‖² and the model, from scikit-learn."""
    model = reference(X, y, **params)
    alpha = np.zeros(len(X))
    alpha[model.support_] = np.abs(model.dual_coef_[0])
    scores = model.decision_function(X)
    margins = (2 * y - 1) * scores
    norm_squared = model.dual_coef_[0] @ (scores[model.support_] - model.intercept_[0])
    return alpha, margins, np.maximum(0, 1 - margins), norm_squared, model


def ringed(marks):
    (ring,) = marks_of(marks, Points, ink="own")
    return ring.xy[0]


@pytest.mark.parametrize("params", KERNELS)
def test_the_weights_margin_and_objective(params):
    data, C = sample("moons"), params["C"]
    alpha, margins, slack, norm_squared, model = solved(data.points, data.labels, params)
    content = show(ARITHMETIC, fitted(data, **params), ENLARGED)
    weights, objective, dual, *_ = content.details
    w = model.coef_[0] if params["kernel"] == "linear" else [norm_squared**0.5]
    assert numbers(weights) == approx([*w, model.intercept_[0], 2 / norm_squared**0.5], rel=6e-3)
    total = norm_squared / 2 + C * slack.sum()
    assert numbers(objective) == approx([norm_squared / 2, C, slack.sum(), total], rel=1e-3)
    assert numbers(dual) == approx([alpha.sum(), -norm_squared / 2, total], rel=1e-3)
    zones = [(-np.inf, 0), (0, 0.9999), (0.9999, 1.0001), (1.0001, np.inf)]
    for row, (low, high) in zip(table_of(content).values(), zones, strict=True):
        here = (margins > low) & (margins <= high)
        assert row == approx([here.sum(), (alpha[here] > 0).sum(), slack[here].sum()], rel=1e-3, abs=1e-3)


@pytest.mark.parametrize("params", KERNELS)
def test_every_point_is_on_the_curve_and_can_be_probed(params):
    data = stretched(sample("moons"))
    alpha, margins, slack, *_ = solved(standardised(data.points, data.points), data.labels, params)
    fit = fitted(data, True, **params)
    for row, point in enumerate(data.points):
        content = show(ARITHMETIC, fit, probe=tuple(point + np.array([1e-3, 1e-6])))
        assert numbers(content.details[4]) == approx(
            [alpha[row], margins[row], slack[row]], rel=6e-3, abs=1e-4
        )
        assert ringed(content.plane) == approx(point)
        assert ringed(content.charts[0].marks) == approx([margins[row], slack[row]], abs=1e-3)
    for label in (0, 1):
        drawn = np.concatenate([mark.xy for mark in marks_of(content.charts[0].marks, Points, ink=label)])
        assert sorted(drawn[:, 0]) == approx(sorted(margins[data.labels == label]), abs=1e-3)
        assert drawn[:, 1] == approx(np.maximum(0, 1 - drawn[:, 0]), abs=1e-5)


def test_the_pointer_rings_its_point_on_the_plane_despite_a_probe():
    data = sample("blobs")
    _, margins, *_ = solved(data.points, data.labels, KERNELS[0])
    content = show(ARITHMETIC, fitted(data, **KERNELS[0]), probe=(0, 0), pointer=(0, (margins.max(), 0.0)))
    assert ringed(content.plane) == approx(data.points[margins.argmax()])


def test_a_hard_margin_worked_by_hand():
    data = Dataset.of([(0, 0), (4, 0), (6, 1)], [0, 1, 1], "AB")
    content = show(ARITHMETIC, fitted(data, kernel="linear", C=math.inf), probe=(4, 0))
    assert numbers(content.details[0]) == approx([0.5, 0, -1, 4], abs=1e-9)
    assert numbers(content.details[1]) == [0.125]
    assert numbers(content.details[4]) == [0.125, 1, 0]
    assert "no slack" in all_words(content)


def test_the_dual_of_li_hangs_example():
    data = Dataset.of([(3, 3), (4, 3), (1, 1)], [1, 1, 0], "AB")
    content = show(ARITHMETIC, fitted(data, kernel="linear", C=math.inf), options={"problem": "dual"})
    objective, constraints, _, weights, *_ = content.details
    assert numbers(content.text[0]) == [2, 3, 0.25]
    assert numbers(objective) == [0.5, -0.25, 0.25]
    assert numbers(constraints) == [0, math.inf, 0.25, -0.25, 0]
    assert table_of(content) == {"(3, 3)": [1, 0.25], "(1, 1)": [-1, 0.25]}
    assert numbers(weights) == [0.5, 0.5]


def test_it_follows_the_picked_pair():
    data = sample("multiclass", 80)
    both = np.isin(data.labels, (1, 3))
    model = reference(data.points[both], data.labels[both], **KERNELS[0])
    content = show(ARITHMETIC, fitted(data, **KERNELS[0]), pair=(1, 3))
    assert numbers(content.details[0])[:3] == approx([*model.coef_[0], model.intercept_[0]], rel=6e-3)
    assert content.charts[0].note == "B vs D"
