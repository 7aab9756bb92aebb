import math

import numpy as np
import pytest
from matplotlib.path import Path
from pytest import approx
from sklearn.metrics.pairwise import pairwise_kernels

from playground.core.marks import Lines, Points, Polygons
from playground.models.svm.camera import CORNERS, SCREEN, Camera, section
from playground.models.svm.views import LIFT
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
)

QUADRATIC = {"kernel": "poly", "degree": 2, "coef0": 0.0, "gamma": 0.5, "C": 2.0}
MARKED = {"a": (1.0, 2.0), "b": (3.0, -0.5)}
MAPS = {
    "squares": lambda X: np.array([[x * x, 2**0.5 * x * y, y * y] for x, y in X]),
    "bowl": lambda X: np.array([[x, y, x * x + y * y] for x, y in X]),
}


def drawn(content, label):
    return np.concatenate([mark.xy for mark in marks_of(content.charts[0].marks, Points, ink=label)])


def from_zero_to_one(values):
    return np.sort(values - values.min()) / np.ptp(values)


@pytest.mark.parametrize(
    ("params", "space", "phi_a", "phi_b", "value"),
    [
        (KERNELS[0], "auto", [1, 2.828, 4], [9, -2.121, 0.25], 4),
        (KERNELS[2], "bowl", [1, 2, 5], [3, -0.5, 9.25], 48.25),
        (QUADRATIC, "auto", [0.5, 1.414, 2], [4.5, -1.061, 0.125], 1),
    ],
)
def test_the_kernel_equals_the_product_of_features(params, space, phi_a, phi_b, value):
    content = show(LIFT, fitted(sample("circles"), **params), ENLARGED, options={**MARKED, "space": space})
    assert numbers(content.details[0])[-4:] == [1, 2, 3, -0.5]
    assert numbers(content.details[1]) == approx([*phi_a, *phi_b], rel=5e-3)
    assert numbers(content.details[2]) == approx([value, value], rel=5e-3)


@pytest.mark.parametrize("params", KERNELS)
def test_the_score_surface_is_called_that_and_has_the_scores_as_heights(params):
    data = stretched(sample("moons"))
    X, marked = standardised(data.points, data.points), {"a": (320.0, -3.9), "b": (350.0, -4.0)}
    space = "auto" if params["kernel"] == "rbf" else "score"
    content = show(
        LIFT, fitted(data, True, **params), options={**marked, "space": space, "angles": (20.0, 0.0)}
    )
    assert content.charts[0].title == "Score surface"
    settings = {key: value for key, value in params.items() if key not in ("kernel", "C")}
    gram = pairwise_kernels(
        standardised([*marked.values()], data.points), metric=params["kernel"], **settings
    )
    assert numbers(content.details[1])[-1] == approx(gram[0, 1], rel=6e-3)
    (plane,) = marks_of(content.charts[0].marks, Polygons)
    heights = np.sort(np.concatenate([drawn(content, 0), drawn(content, 1)])[:, 1]) - plane.paths[0][0, 1]
    scores = np.sort(reference(X, data.labels, **params).decision_function(X))
    assert heights / heights[-1] == approx(scores / scores[-1], abs=1e-3)


@pytest.mark.parametrize("space", MAPS)
def test_the_points_rise_from_the_plane_to_their_features(space):
    data = sample("circles")
    fit, features = fitted(data), MAPS[space](data.points)

    def seen(rise, azimuth):
        content = show(LIFT, fit, options={"space": space, "rise": rise, "angles": (azimuth, 0.0)})
        return np.concatenate([drawn(content, 0), drawn(content, 1)]).T

    for axis, azimuth in enumerate((0.0, 90.0)):
        assert from_zero_to_one(seen(0, azimuth)[0]) == approx(from_zero_to_one(data.points[:, axis]))
        assert from_zero_to_one(seen(1, azimuth)[0]) == approx(from_zero_to_one(features[:, axis]))
    assert np.ptp(seen(0, 0.0)[1]) == approx(0)
    assert from_zero_to_one(seen(1, 0.0)[1]) == approx(from_zero_to_one(features[:, 2]))


@pytest.mark.parametrize(
    ("params", "space"), [(QUADRATIC, "squares"), (KERNELS[0], "squares"), (KERNELS[2], "bowl")]
)
def test_the_drawn_plane_is_the_one_fitted_in_that_space(params, space):
    data, own = sample("circles", 80, 0.7), params is QUADRATIC
    fit = fitted(data, **params)
    features = MAPS[space](data.points) * (0.5 if own else 1)
    model = reference(features, data.labels, kernel="linear", C=params["C"])
    front, side = (show(LIFT, fit, options={"space": space, "angles": (turn, 0.0)}) for turn in (0.0, 90.0))

    # Two views at right angles give the plane's corners in 3D, and the points give each axis's scale.
    corners = []
    for axis, content, direction in [(0, front, 0), (1, side, 0), (2, front, 1)]:
        points = np.concatenate([drawn(content, 0), drawn(content, 1)])[:, direction]
        polygon = marks_of(content.charts[0].marks, Polygons)[0].paths[0][:, direction]
        column = features[:, axis]
        corners.append(column.min() + (polygon - points.min()) / np.ptp(points) * np.ptp(column))
    assert model.decision_function(np.transpose(corners)) == approx(0, abs=1e-3)

    right = (model.predict(features) == data.labels).sum()
    assert f"gets {right} of 80 right" in all_words(front)
    assert ("model on the canvas" in all_words(front)) == own != ("second SVM" in all_words(front))
    cuts = [path for mark in marks_of(front.plane, Lines) for path in mark.paths]
    if own:
        assert not cuts
    else:
        assert model.decision_function(MAPS[space](np.concatenate(cuts))) == approx(0, abs=0.01)


def test_a_hard_margin_with_no_plane_says_so():
    content = show(LIFT, fitted(sample("moons", 30), C=math.inf, gamma=5.0), options={"space": "squares"})
    assert "No plane separates" in all_words(content)
    assert not marks_of(content.charts[0].marks, Polygons)


def test_dragging_turns_the_scene_and_moves_the_marked_points():
    fit = fitted(sample("moons"))
    content = show(LIFT, fit, options={"angles": (0.0, 10.0)})
    change = content.charts[0].on_drag((0.0, 0.0), (0.5, -0.2))
    assert change.options["angles"] == approx((-35, 24))
    assert drawn(show(LIFT, fit, options=change.options), 0) != approx(drawn(content, 0))
    assert content.charts[0].on_drag((0.0, 0.0), (0.0, -50.0)).options["angles"][1] < 90
    moved = show(LIFT, fit, options=content.handles[1].on_drag((0.25, 0.75)).options)
    assert [handle.at for handle in moved.handles] == [content.handles[0].at, (0.25, 0.75)]


@pytest.mark.parametrize("seed", range(10))
def test_the_camera_and_the_section(seed):
    rng = np.random.default_rng(seed)
    camera = Camera(rng.uniform(-180, 180), rng.uniform(-89, 89))
    assert camera.project(camera.eye) == approx(0)
    assert np.cross(*camera.basis[:2]) == approx(camera.basis[2])
    assert SCREEN.box.contains(camera.project(CORNERS)).all()
    normal, offset = rng.normal(size=3), rng.uniform(-0.3, 0.3)
    corners = section(normal, offset)
    assert corners @ normal + offset == approx(0)
    flat = rng.uniform(-1, 1, (300, 2))
    assert (
        Path(corners[:, :2]).contains_points(flat) == (np.abs(flat @ normal[:2] + offset) < abs(normal[2]))
    ).all()
