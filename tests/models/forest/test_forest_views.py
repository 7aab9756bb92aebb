from collections import Counter

import numpy as np
import pytest
from pytest import approx

from playground.core.dataset import Dataset
from playground.core.errors import UserError
from playground.core.geometry import Box, Grid
from playground.core.marks import Boxes, Points, Regions
from playground.models.forest.views import MEMBERS, OOB, VIEWS, WHY
from playground.render.layout import Layout
from tests.models.tree.reading import (
    PANEL,
    all_contents,
    awkward_datasets,
    content_of,
    fitted,
    inside,
    labels_of,
    lines_of,
    numbers_in,
    of_kind,
    uneven_blobs,
)
from tests.samples import grid_points

N_TREES = 20


@pytest.fixture(scope="module")
def fit():
    return fitted("forest", uneven_blobs(), standardize=True, n_estimators=N_TREES)


def slow_votes(fit, points):
    """Each tree's class id at each point, by walking down it."""
    trees = [fit.model.member(index) for index in range(fit.params["n_estimators"])]
    rows = fit.scaler.transform(np.array(points))
    return np.array(
        [[fit.class_ids[tree.counts[tree.path(row)[-1]].argmax()] for row in rows] for tree in trees]
    )


def winner(votes):
    return np.bincount(votes).argmax()


def test_the_tally_and_the_symbols_are_the_trees_votes(fit):
    for probe in map(tuple, fit.dataset.points[::7]):
        content, votes = content_of(WHY, fit, probe=probe), slow_votes(fit, [probe])[:, 0]
        counts = Counter(votes.tolist())
        expected = [text for s in (0, 2, 3) for text in ("ABCD"[s], str(counts[s]), f"{5 * counts[s]}%")]
        assert [label.text for label in labels_of(content)] == expected
        seats = sorted((-y, x, m.ink) for m in of_kind(content.charts[0].marks, Points)[3:] for x, y in m.xy)
        assert [ink for _, _, ink in seats] == votes.tolist()
        verdict = f"This spot is {'ABCD'[winner(votes)]} by {max(counts.values())} of 20 votes"
        assert lines_of(content)[0].startswith(verdict)


def test_a_selected_point_shows_who_drew_it_and_how_the_others_vote(fit):
    drawn = np.array([fit.model.bootstrap_counts(tree) for tree in range(N_TREES)]) > 0
    for index in range(0, len(fit.rows), 5):
        content = content_of(WHY, fit, probe=(0.0, 0.0), selected=int(fit.rows[index]))
        others = slow_votes(fit, fit.points[[index]])[~drawn[:, index], 0]
        expected = [N_TREES - len(others), N_TREES, len(others), np.sum(others == fit.y[index])]
        assert numbers_in(lines_of(content)[0]) == expected
        marks = content.charts[0].marks
        (outlined,) = [mark.edges for mark in of_kind(marks, Boxes) if mark.outline == "unseen"]
        inks = [m.ink for edges in outlined for m in of_kind(marks, Points)[3:] if inside(edges, m.xy).any()]
        assert inks == others.tolist()
    test_row = int(np.flatnonzero(fit.dataset.is_test)[0])
    assert "No tree drew this test point" in lines_of(content_of(WHY, fit, selected=test_row))[0]


def test_the_gallery_scores_one_tree_and_the_vote_on_points_never_drawn(fit):
    votes = slow_votes(fit, fit.points)
    unseen = np.array([fit.model.bootstrap_counts(tree) for tree in range(N_TREES)]) == 0
    together = [winner(votes[unseen[:, i], i]) == fit.y[i] for i in np.flatnonzero(unseen.any(axis=0))]
    expected = [100 * np.mean((votes == fit.y)[unseen]), 100 * np.mean(together)]
    assert numbers_in(lines_of(content_of(MEMBERS, fit))[0]) == approx(expected, abs=0.051)


def test_pointing_at_a_vote_lights_that_trees_leaf(fit):
    probe = (5.0, 100.0)
    seats = of_kind(content_of(WHY, fit, probe=probe).charts[0].marks, Points)[3:]
    for mark in seats:
        content = content_of(WHY, fit, probe=probe, pointer=(0, tuple(mark.xy[-1])))
        number, held = numbers_in(lines_of(content)[1])
        edges = content.plane[0].edges[0]
        assert inside(edges, [probe]).all()
        assert f"votes {'ABCD'[mark.ink]}" in lines_of(content)[1]
        assert held == fit.model.bootstrap_counts(int(number) - 1)[inside(edges, fit.points)].sum()


def test_a_tied_vote_is_named():
    fit = fitted("forest", uneven_blobs(), n_estimators=2)
    votes = slow_votes(fit, fit.points)
    point = np.flatnonzero(votes[0] != votes[1])[0]
    verdict = lines_of(content_of(WHY, fit, probe=tuple(fit.points[point])))[0]
    assert verdict.endswith(f"the first of the tied classes wins: {'ABCD'[votes[:, point].min()]}.")


def test_the_votes_of_many_classes_still_add_up():
    fit = fitted("forest", awkward_datasets()["32 classes"], max_samples=5)
    texts = [label.text for label in labels_of(content_of(WHY, fit, probe=(1e9, 1e9)))]
    assert texts[-3] == "others"
    assert sum(map(int, texts[1::3])) == 100


@pytest.mark.parametrize("number", [1, 14, 20])
def test_a_member_is_shown_with_its_bootstrap_sample(fit, number):
    content, drawn = (
        content_of(MEMBERS, fit, options={"tree": number}),
        fit.model.bootstrap_counts(number - 1),
    )
    shown = {
        tuple(xy): (mark.ink, 0 if mark.opacity < 1 else mark.size[index] ** 2)
        for mark in of_kind(content.plane, Points)
        if mark.symbol != "ring"
        for index, xy in enumerate(mark.xy)
    }
    inks, areas = np.array([shown[tuple(point)] for point in fit.points]).T
    assert (inks == fit.y).all()
    (rings,) = [mark for mark in of_kind(content.plane, Points) if mark.hollow]
    assert (rings.symbol, rings.xy.tolist()) == ("ring", fit.points[drawn == 0].tolist())
    assert areas / areas.sum() == approx(drawn / drawn.sum())

    tints = [(mark.fill, edges) for mark in of_kind(content.plane, Boxes) for edges in mark.edges]
    painted = sum(class_id * inside(edges, fit.points) for class_id, edges in tints)
    assert (painted == slow_votes(fit, fit.points)[number - 1]).all()
    depth = fit.model.member(number - 1).depth.max()
    assert numbers_in(lines_of(content)[2]) == [number, N_TREES, len(tints), depth]
    expected = [len(fit.y), np.count_nonzero(drawn), 100 * np.mean(drawn == 0)]
    assert numbers_in(lines_of(content)[3]) == approx(expected, abs=0.051)
    assert content.covers_model and content.covers_points


def test_clicking_a_picture_chooses_the_tree_that_it_shows(fit):
    content = content_of(MEMBERS, fit, options={"tree": 999})
    pictures = of_kind(content.charts[0].marks, Regions)
    grid = Grid(Box.around(fit.points), *pictures[0].labels.shape)
    votes = slow_votes(fit, grid_points(grid.xs[::9], grid.ys[::9]))
    for picture, label in zip(pictures, labels_of(content), strict=True):
        number = content.charts[0].on_press(picture.box.centre).options["tree"]
        assert label.text == str(number)
        assert (picture.labels[::9, ::9].ravel() == votes[number - 1]).all()
    assert number == N_TREES
    assert content.charts[0].on_press((-5, 5)) is None


def test_views_that_do_not_apply_say_why():
    fit = fitted("forest", Dataset.of([[0, 0]], [0], "AB"))
    with pytest.raises(UserError, match="none is out of bag"):
        content_of(OOB, fit)


@pytest.mark.parametrize(
    ("view", "name"),
    [
        pytest.param(view, name, id=f"{view.name}, {name}")
        for view in VIEWS
        for name in awkward_datasets()
        if (view.name, name) not in (("oob", "one point"), ("worked", "tiny"))  # which say why not
    ],
)
def test_awkward_data_and_stale_knobs_fit_the_panel(qapp, view, name):
    fit = fitted("forest", awkward_datasets()[name], n_estimators=7)
    for content in all_contents(
        view, fit, options={"tree": -3}, probe=(0.0, 0.0), pointer=(0, (-3.0, -60.0))
    ):
        height = Layout(content, *PANEL).height
        assert height == PANEL[1] or (view.name == "worked" and height > PANEL[1])  # a solution scrolls
