"""Leaving a point out in the window."""

import numpy as np

from tests.documents import of_points


def test_a_click_on_a_point_shows_the_boundary_without_it(launch):
    labels = np.arange(14) % 2
    points = np.random.default_rng(0).normal(size=(14, 2)) + 1.5 * labels[:, None]
    app = launch(of_points(points, labels, ["A", "B"], "knn", n_neighbors=3)).settle()
    app.open_view("validation").click(app.spot(points[3]))
    assert app.settle().document.open_view == "validation" and app.document.selected_row == 3
