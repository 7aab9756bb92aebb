import ast
import math

import numpy as np
import pytest
from pytest import approx
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from playground.core.adapter import VisibleLayers
from playground.core.dataset import Dataset
from playground.core.geometry import Box
from playground.core.marks import Label
from playground.engine.picture import picture_of
from playground.engine.viewport import Viewport
from playground.files.script import python_script
from tests.models.svm.reading import fitted, marks_of, reference, sample, stretched


def layer(fit, name):
    picture = picture_of(fit, Viewport(Box.around(fit.points), 200, 200), VisibleLayers(frozenset({name})))
    return [*picture.model, *(mark for mark in picture.annotations if isinstance(mark, Label))]


def test_every_support_vector_is_ringed_and_called_one():
    data = sample("moons")
    (rings,) = layer(fitted(data), "support")
    support = np.sort(reference(data.points, data.labels, gamma=1.0).support_)
    assert (rings.legend, rings.xy.tolist()) == ("support vector", data.points[support].tolist())


def test_w_is_normal_to_the_boundary_and_the_rulers_end_on_the_margins():
    fit = fitted(stretched(sample("blobs")), True, kernel="linear")
    model = reference(fit.X, fit.y, kernel="linear")
    rulers, shaft, *_ = marks = layer(fit, "normal")
    arrow, d, both = map(fit.scaler.transform, (shaft.paths[0], rulers.paths[1], rulers.paths[4]))
    scores = model.decision_function(np.vstack([arrow[:1], d, both]))
    assert scores == approx([0, 0, 1, -1, 1], abs=1e-4)
    step, norm = arrow[1] - arrow[0], np.linalg.norm(model.coef_)
    assert step / np.linalg.norm(step) == approx(model.coef_[0] / norm, abs=1e-4)
    assert [m.text for m in marks_of(marks, Label)] == ["w", f"d = {1 / norm:.3g}", f"2d = {2 / norm:.3g}"]
    assert layer(fitted(sample("blobs")), "normal") == []


def scripted(fit):
    """The model that the script builds."""
    arguments = (pair.split("=") for pair in fit.adapter.script(fit).constructor[4:-1].split(", "))
    return SVC(**{name: ast.literal_eval(value) for name, value in arguments})


def test_a_large_C_is_warned_of_and_the_script_still_finishes(monkeypatch):
    monkeypatch.setattr("playground.models.svm.script.MOST_WORK", 1e7)
    fit = fitted(sample("moons"), kernel="linear", C=1e9)
    warning = fit.adapter.script(fit).warning
    assert "minutes" in warning and f"# {warning}" in python_script(fit, Box(0, 1, 0, 1))
    with pytest.warns(ConvergenceWarning):
        scripted(fit).fit(fit.X, fit.y)


def test_a_hard_margin_needs_no_huge_C():
    fit = fitted(Dataset.of([(3, 3), (4, 3), (1, 1)], [1, 1, 0], "AB"), kernel="linear", C=math.inf)
    model = scripted(fit).fit(fit.X, fit.y)
    assert [*model.coef_[0], *model.intercept_] == approx([0.5, 0.5, -2], abs=1e-5)
    assert model.C < 10 and fit.adapter.script(fit).warning == ""
