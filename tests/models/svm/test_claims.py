"""What the SVM's views say is so, on rare classes, duplicates, few points and three classes."""

import numpy as np
import pytest
from pytest import approx

from playground.core.dataset import Dataset
from playground.core.geometry import Box
from playground.core.marks import Lines
from playground.core.view import ViewContext
from playground.engine.report import report
from playground.explain.steps.sample import Sample
from playground.models.svm.smo_steps import SmoSteps
from playground.models.svm.views import ARITHMETIC, BEAT, LIFT, WHY, WORKED
from tests.algorithms.svm.test_constant import X, Y
from tests.models.svm.reading import KERNELS, all_words, fitted, numbers, sample, show, table_of, words
from tests.models.svm.test_layers_and_script import layer

RARE = Dataset.of(X, Y == "ill", ["healthy", "ill"])
RARE_OF_THREE = Dataset.of(np.vstack([X, X[:20] + 9]), [*(Y == "ill"), *[2] * 20], ["healthy", "ill", "far"])
XOR = Dataset.of([(0, 0), (1, 1), (0, 1), (1, 0)], [0, 0, 1, 1], "AB")
COPIES = Dataset.of([(0, 0)] * 3 + [(2, 2)] * 2 + [(1, 1)] * 2 + [(3, 1)], [0, 0, 0, 1, 1, 0, 1, 1], "AB")
DATA = {
    "14 points": sample("moons", 14),
    "97 to 3": Dataset.of(X[:100] + np.outer(np.arange(100) < 3, [2, 1]), np.arange(100) < 3, "AB"),
    "duplicates": COPIES,
    "three classes": Dataset.of(X[:24] + 2 * np.eye(3, 2)[np.arange(24) % 3], np.arange(24) % 3, "ABC"),
}
SETTINGS = [*KERNELS, {"kernel": "linear", "C": 0.05}]
awkward = pytest.mark.parametrize(("name", "params"), [(name, p) for name in DATA for p in SETTINGS])


def said(view, fit, **asked):
    return words(show(view, fit, **{"probe": (0.3, 0.2), **asked}).text[0])


@pytest.mark.parametrize("params", [{"kernel": "linear"}, {"kernel": "poly", "degree": 2, "coef0": 0.0}])
@pytest.mark.parametrize("standardize", [False, True])
def test_with_w_zero_it_always_answers_one_class(params, standardize):
    fit = fitted(RARE, standardize, **params)
    notice = "The best w is 0, so this SVM always answers “healthy” and has no margin."
    assert fit.adapter.notice(fit) == notice
    assert report(fit, 0)["margin"] is None and report(fit, 0)["support_vectors"] < 35
    assert layer(fit, "margins") == layer(fit, "normal") == []
    asked = [(WHY, {}), (WHY, {"selected": 0}), (ARITHMETIC, {}), (LIFT, {"options": {"space": "score"}})]
    for view, how in [*asked, (BEAT if params["kernel"] == "linear" else LIFT, {})]:
        assert said(view, fit, **how).startswith(notice)
    assert table_of(show(ARITHMETIC, fit))["y·f = −1"] == [15, 15, 30]
    assert "∞" not in all_words(show(ARITHMETIC, fit))


def test_a_constant_pair_among_three_classes_is_named():
    fit = fitted(RARE_OF_THREE, kernel="linear")
    assert fit.adapter.notice(fit).startswith(
        "In healthy vs ill the best w is 0, so that pair always votes “he"
    )
    assert said(WHY, fit, pair=(0, 1)).endswith("always votes healthy.")
    assert "w is 0" not in said(ARITHMETIC, fit, pair=(0, 2))


def test_a_lift_that_does_not_help_claims_no_curve():
    assert "there is no plane" in said(LIFT, fitted(RARE, kernel="linear"))
    fit = fitted(RARE, kernel="rbf")
    assert not fit.predictions.any() and "one side" in said(LIFT, fit) and fit.adapter.notice(fit) == ""


@pytest.mark.parametrize("params", KERNELS)
@pytest.mark.parametrize("seed", range(4))
def test_the_worked_solution_and_smo_find_no_boundary_where_w_is_zero(params, seed):
    points = np.random.default_rng(seed).normal(size=(6, 2)).round(1 + 2 * seed)
    fit = fitted(Dataset.of(np.vstack([points, points[:2]]), [1] * 6 + [0] * 2, "AB"), **params)
    text = all_words(show(WORKED, fit, probe=(1, 1)))
    assert text.count("always says B") == 2 and "no boundary" in text
    assert "width is" not in text and "the boundary is" not in text
    box = Box.around(points)
    steps = SmoSteps(Sample.of(ViewContext(fit, box, (400, 400)), True))
    last = steps.step_content(len(steps.moments) - 1, box)
    if steps.model.converged_:
        assert "w = 0" in words(last.sentence)
        assert not any(len(mark.paths) or mark.legend for mark in last.under if isinstance(mark, Lines))
    else:
        assert "gives up" in words(last.sentence)


def test_a_score_of_zero_everywhere_is_no_boundary():
    fit = fitted(XOR, kernel="linear")
    assert "always answers “A”" in fit.adapter.notice(fit) and not fit.predictions.any()
    assert "always says A" in all_words(show(WORKED, fit, probe=(5, 1)))
    assert table_of(show(BEAT, fit))["mistakes"][-1] == 2


@awkward
def test_as_many_are_ringed_as_the_status_bar_counts(name, params):
    fit = fitted(DATA[name], **params)
    ringed = np.concatenate([rings.xy for rings in layer(fit, "support")])
    assert sorted(ringed.tolist()) == sorted(fit.points[fit.model.support_].tolist())
    assert numbers([fit.adapter.summary(fit)])[0] == len(ringed)


@awkward
def test_what_is_said_of_each_point(name, params):
    fit = fitted(DATA[name], **params)
    for row in range(len(fit.rows)):
        text = said(WHY, fit, selected=row)
        if "w is 0" in text:
            continue
        assert ("support vector" in text) == (row in fit.model.support_)
        machines = [m for m in fit.model.machines_.values() if row in m.rows]
        margins = np.array([(m.signs * m.scores)[m.rows == row][0] for m in machines])
        claims = {
            "clear of the margin": (margins > 1 + 1e-6).all(),
            "sits on the margin": np.isclose(margins, 1).any(),
            "inside the margin": ((margins > 1e-9) & (margins < 1)).any(),
            "on the boundary itself": np.isclose(margins, 0).any(),
            "wrong side": (margins < -1e-9).any(),
        }
        assert all(holds for claim, holds in claims.items() if claim in text), text
        if row not in fit.model.support_:
            without = fit.again(np.delete(fit.rows, row)).model.decision_function(fit.X)
            moves = without != approx(fit.model.decision_function(fit.X), abs=1e-5)
            assert moves == ("move the boundary" in text), text


def test_a_point_without_alpha_can_limit_b():
    fit = fitted(Dataset.of([(0, 0), (1, 0), (-4, 0)], [0, 1, 0], "AB"), kernel="linear", C=0.3)
    assert "move the boundary" in said(WHY, fit, selected=2)
    assert fit.again(np.arange(2)).model.intercept_ != approx(fit.model.intercept_)


@awkward
def test_the_costs_and_counts_are_the_machines_own(name, params):
    fit = fitted(DATA[name], **params)
    machine = fit.model.machines_[0, 1]
    beta, K = machine.alpha * machine.signs, machine.kernel(machine.points, machine.points)
    dual = machine.alpha.sum() - beta @ K @ beta / 2
    assert numbers([said(ARITHMETIC, fit)])[-1] == approx(dual, rel=1e-3)
    assert numbers([said(ARITHMETIC, fit, options={"problem": "dual"})]) == approx(
        [np.count_nonzero(beta), len(beta), dual], rel=1e-3
    )
    census = table_of(show(ARITHMETIC, fit))
    assert np.sum(list(census.values()), axis=0)[:2].tolist() == [len(beta), np.count_nonzero(beta)]
    if params["kernel"] == "linear" and len(fit.class_ids) == 2:
        assert table_of(show(BEAT, fit))["mistakes"][-1] == fit.mistakes.sum()


def test_points_on_the_boundary_are_not_on_the_wrong_side():
    census = table_of(show(ARITHMETIC, fitted(COPIES, kernel="linear")))
    assert (census["On the boundary"][0], census["Wrong side"][0]) == (2, 0)
