"""Class weights through the app: pictures, explanations and scripts, against scikit-learn."""

import math
import re
from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from sklearn.metrics import hinge_loss
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight

from playground.core.geometry import Box, Grid
from playground.core.view import ViewContext
from playground.explain.worked.views import worked_paper
from playground.models.svm.lines import ScoredLine
from tests.documents import fit_of, of_points
from tests.engine.test_class_scores import CASES, plain, problem, reported
from tests.explain.worked.reading import lines

BOX = Box(-4, 4, -8, 8)


def weighted(model, seed=0, sizes=(60, 9), **params):
    X, y = problem(seed, sizes)
    document = of_points(X, y, list("ABC"[: len(sizes)]), model, class_weight="balanced", **params)
    return fit_of(document), X, y


def opened(fit, name, **options):
    view = next(view for view in fit.adapter.views if view.name == name)
    *_, content = view.contents(ViewContext(fit, BOX, options=options))
    return content


def figures(block):
    return [float(figure) for figure in re.findall(r"\d+(?:\.\d+)?", plain(block))]


def test_balanced_weights_find_the_rare_class(capsys):
    report = reported(capsys, CASES / "rare_class.csv", "--set=kernel=linear", "--set=class_weight=balanced")
    assert [*report["w"], report["b"]] == pytest.approx([0.710, 0.586, -0.530], abs=5e-4)
    assert report["per_class"]["ill"]["recall"] == pytest.approx(10 / 15)


@pytest.mark.parametrize("seed", range(3))
def test_the_primal_and_the_dual_are_the_weighted_objective(seed):
    fit, X, y = weighted("svm", seed, kernel="linear", C=0.7)
    theirs = SVC(kernel="linear", C=0.7, class_weight="balanced", tol=1e-9).fit(X, y)
    slack = hinge_loss(y, theirs.decision_function(X), sample_weight=compute_sample_weight("balanced", y))
    objective = (theirs.coef_**2).sum() / 2 + 0.7 * len(y) * slack
    for form in ("primal", "dual"):
        sentence = opened(fit, "arithmetic", problem=form).text[0]
        assert figures(sentence)[-1] == pytest.approx(objective, rel=1e-3)
    assert ScoredLine.optimum(fit.model.machines_[0, 1]).objective == pytest.approx(objective, rel=1e-5)


@pytest.mark.parametrize("angle", np.linspace(0, 6, 7))
def test_a_users_line_gets_its_best_weighted_objective(angle):
    fit, X, y = weighted("svm", kernel="linear")
    through, normal = np.array([0.5, 1.0]), np.array([math.cos(angle), math.sin(angle)])
    distances, weights = (2 * y - 1) * ((X - through) @ normal), compute_sample_weight("balanced", y)
    best = minimize_scalar(lambda s: s * s / 2 + weights @ np.maximum(0, 1 - s * distances), tol=1e-12)
    line = ScoredLine.best_scaled(through, normal, fit.model.machines_[0, 1])
    assert line.objective == pytest.approx(best.fun)


@pytest.mark.parametrize("model", ["svm", "tree", "forest"])
def test_the_textbook_offers_to_drop_the_weights(model):
    fit, *_ = weighted(model, sizes=(9, 3))
    assert opened(fit, "steps").offer[1].params == {"class_weight": None}


@pytest.mark.parametrize("model", ["svm", "tree", "forest"])
def test_captions_and_scripts_name_the_weights_only_when_they_are_on(model):
    fit, *_ = weighted(model)
    off = fit.again(fit.rows, None, class_weight=None)
    for one in (fit, off):
        script = one.adapter.script(one)
        assert ("class_weight='balanced'" in script.constructor + script.setup) == (one is fit)
        assert ("weights" in one.adapter.describe(one.params)) == (one is fit)


@pytest.mark.parametrize("sizes", [(60, 9), (50, 12, 5)])
@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_a_trees_picture_and_gains_go_by_weight(criterion, sizes):
    fit, X, y = weighted("tree", 1, sizes, max_depth=1, criterion=criterion)
    theirs = DecisionTreeClassifier(criterion=criterion, max_depth=1, class_weight="balanced").fit(X, y)
    grid = Grid(BOX, 20, 20)
    spots = np.stack(np.meshgrid(grid.xs, grid.ys), axis=-1).reshape(-1, 2)
    assert fit.adapter.evaluate(fit, grid).winners.ravel().tolist() == theirs.predict(spots).tolist()
    mass, impurity = theirs.tree_.weighted_n_node_samples, theirs.tree_.impurity
    gain = impurity[0] - mass[1:] @ impurity[1:] / mass[0]
    feature, threshold, own = fit.adapter.first_split(fit)
    assert [own, fit.adapter.gain_of(fit, feature, threshold)] == pytest.approx([gain, gain])
    content = opened(fit, "gain")
    assert "none leaves" in plain(content.text[0])
    assert figures(content.text[0])[-1] == pytest.approx(gain, abs=5e-4)
    assert figures(opened(fit, "impurity", depth=0).text[0])[-1] == pytest.approx(impurity[0], abs=5e-3)


@pytest.mark.parametrize("seed", range(6))
def test_a_trees_worked_solution_has_the_weighted_gain(seed):
    X, y = problem(seed, (9, 4, 2))
    fit = fit_of(of_points(X.round(1), y, list("ABC"), "tree", class_weight="balanced"))
    theirs = DecisionTreeClassifier(max_depth=1, class_weight="balanced").fit(X.round(1), y).tree_
    gain = theirs.impurity[0] - theirs.weighted_n_node_samples[1:] @ theirs.impurity[1:] / len(y)
    choice = next(line for line in lines(worked_paper(fit, (0.0, 0.0)).parts[0]) if "best split" in line)
    assert float(Fraction(re.search(r"= ([\d/]+)\.", choice)[1])) == pytest.approx(gain)
