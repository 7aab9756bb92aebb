from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from pytest import approx

from playground.core.dataset import Dataset
from playground.core.errors import UserError
from playground.core.geometry import Box, Grid
from playground.core.marks import Boxes, Lines, Points, Regions
from playground.families.forest.disagreement import DISAGREEMENT, TREES, TRIAL_CELLS
from playground.families.forest.members import MEMBERS
from playground.families.forest.oob import OOB
from playground.families.forest.views import VIEWS
from playground.families.forest.why import WHY
from playground.render.layout import Layout
from tests.families.tree.reading import (
    PANEL,
    all_sheets,
    awkward_datasets,
    fitted,
    inside,
    labels_of,
    lines_of,
    numbers_in,
    of_kind,
    sheet_of,
    uneven_blobs,
)
from tests.samples import grid_points

N_TREES = 20


@pytest.fixture(scope="module")
def fit():
    return fitted("forest", uneven_blobs(), standardize=True, n_estimators=N_TREES)


def slow_votes(fit, points):
    """Each tree's class slot at each point, by walking down it."""
    trees = [fit.model.member(index) for index in range(fit.params["n_estimators"])]
    rows = fit.scaler.transform(np.array(points))
    return np.array([[fit.slots[tree.counts[tree.path(row)[-1]].argmax()] for row in rows] for tree in trees])


def winner(votes):
    return np.bincount(votes).argmax()


def named(marks, legend):
    return next(mark for mark in of_kind(marks, Lines) if mark.legend == legend).paths[0]


def test_the_tally_and_the_symbols_are_the_trees_votes(fit):
    for probe in map(tuple, fit.dataset.points[::7]):
        sheet, votes = sheet_of(WHY, fit, probe=probe), slow_votes(fit, [probe])[:, 0]
        counts = Counter(votes.tolist())
        expected = [text for s in (0, 2, 3) for text in ("ABCD"[s], str(counts[s]), f"{5 * counts[s]}%")]
        assert [label.text for label in labels_of(sheet)] == expected
        seats = sorted((-y, x, m.ink) for m in of_kind(sheet.charts[0].marks, Points)[3:] for x, y in m.xy)
        assert [ink for _, _, ink in seats] == votes.tolist()
        assert (
            lines_of(sheet)[0] == f"Predicts {'ABCD'[winner(votes)]} with {max(counts.values())} of 20 votes."
        )


def test_pointing_at_a_vote_lights_that_trees_leaf(fit):
    probe = (5.0, 100.0)
    seats = of_kind(sheet_of(WHY, fit, probe=probe).charts[0].marks, Points)[3:]
    for mark in seats:
        sheet = sheet_of(WHY, fit, probe=probe, pointer=(0, tuple(mark.xy[-1])))
        number, held = numbers_in(lines_of(sheet)[1])
        edges = sheet.plane[0].edges[0]
        assert inside(edges, [probe]).all()
        assert f"votes {'ABCD'[mark.ink]}" in lines_of(sheet)[1]
        assert held == fit.model.bootstrap_counts(int(number) - 1)[inside(edges, fit.points)].sum()


def test_a_tied_vote_is_named():
    fit = fitted("forest", uneven_blobs(), n_estimators=2)
    votes = slow_votes(fit, fit.points)
    point = np.flatnonzero(votes[0] != votes[1])[0]
    verdict = lines_of(sheet_of(WHY, fit, probe=tuple(fit.points[point])))[0]
    assert verdict.startswith(f"Predicts {'ABCD'[votes[:, point].min()]}: a tie")


def test_the_votes_of_many_classes_still_add_up():
    fit = fitted("forest", awkward_datasets()["32 classes"], max_samples=5)
    texts = [label.text for label in labels_of(sheet_of(WHY, fit, probe=(1e9, 1e9)))]
    assert texts[-3] == "others"
    assert sum(map(int, texts[1::3])) == 100


@pytest.mark.parametrize("number", [1, 14, 20])
def test_a_member_is_shown_with_its_bootstrap_sample(fit, number):
    sheet, drawn = sheet_of(MEMBERS, fit, knobs={"tree": number}), fit.model.bootstrap_counts(number - 1)
    shown = {
        tuple(xy): (mark.ink, 0 if mark.hollow else mark.size[index] ** 2)
        for mark in of_kind(sheet.plane, Points)
        for index, xy in enumerate(mark.xy)
    }
    inks, areas = np.array([shown[tuple(point)] for point in fit.points]).T
    assert (inks == fit.y).all()
    assert areas / areas.sum() == approx(drawn / drawn.sum())

    tints = [(mark.fill, edges) for mark in of_kind(sheet.plane, Boxes) for edges in mark.edges]
    painted = sum(slot * inside(edges, fit.points) for slot, edges in tints)
    assert (painted == slow_votes(fit, fit.points)[number - 1]).all()
    depth = fit.model.member(number - 1).depth.max()
    assert numbers_in(lines_of(sheet)[0]) == [number, N_TREES, len(tints), depth]
    expected = [len(fit.y), np.count_nonzero(drawn), 100 * np.mean(drawn == 0)]
    assert numbers_in(lines_of(sheet)[1]) == approx(expected, abs=0.051)
    assert sheet.covers_model and sheet.covers_points


def test_clicking_a_picture_chooses_the_tree_that_it_shows(fit):
    sheet = sheet_of(MEMBERS, fit, knobs={"tree": 999})
    pictures = of_kind(sheet.charts[0].marks, Regions)
    grid = Grid(Box.around(fit.points), *pictures[0].labels.shape)
    votes = slow_votes(fit, grid_points(grid.xs[::9], grid.ys[::9]))
    for picture, label in zip(pictures, labels_of(sheet), strict=True):
        number = sheet.charts[0].on_press(picture.box.centre).knobs["tree"]
        assert label.text == str(number)
        assert (picture.labels[::9, ::9].ravel() == votes[number - 1]).all()
    assert number == N_TREES
    assert sheet.charts[0].on_press((-5, 5)) is None


def test_out_of_bag_and_test_errors(fit):
    dataset = fit.dataset
    votes, test_votes = slow_votes(fit, fit.points), slow_votes(fit, dataset.points[dataset.is_test])
    left_out = np.array([fit.model.bootstrap_counts(tree) == 0 for tree in range(N_TREES)])
    for count in range(1, N_TREES + 1):
        sheet = sheet_of(OOB, fit, pointer=(0, (count + 0.3, 0.0)))
        tested = np.flatnonzero(left_out[:count].any(axis=0))
        wrong = [i for i in tested if winner(votes[:count, i][left_out[:count, i]]) != fit.y[i]]
        error = len(wrong) / len(tested)
        test_error = np.mean([winner(own) for own in test_votes[:count].T] != dataset.labels[dataset.is_test])
        assert named(sheet.charts[0].marks, "out-of-bag")[count - 1] == approx([count, error])
        assert named(sheet.charts[0].marks, "test")[count - 1] == approx([count, test_error])
        assert numbers_in(lines_of(sheet)[0]) == approx([count, 100 * error, 100 * test_error], abs=0.051)
        assert numbers_in(lines_of(sheet)[1]) == [len(wrong), len(tested)]
        assert (sheet.plane[0].xy == fit.points[wrong]).all()


def test_remembered_ballots_are_not_used_for_another_forest(fit):
    memory, other = {}, fit.again(random_state=5)
    sheet_of(OOB, fit, memory=memory)
    assert lines_of(sheet_of(OOB, other, memory=memory)) == lines_of(sheet_of(OOB, other))


def test_disagreement_is_the_mean_over_pairs_of_trees(fit):
    sheets = all_sheets(DISAGREEMENT, fit.again(max_samples=0.4, max_features=2))
    sheet, n_now = sheets[-1], int(0.4 * len(fit.y))
    assert sheets[0].progress < 1 and sheet.progress is None
    grid = Grid(Box.around(fit.points, padding=0), TRIAL_CELLS, TRIAL_CELLS)
    spots = fit.scaler.transform(grid_points(grid.xs, grid.ys))
    expected = {}
    for d in (1, 2):
        curve = named(sheet.charts[0].marks, f"d = {d}")
        for log_n, value in curve:
            n = round(10**log_n)
            votes = fit.again(n_estimators=TREES, max_samples=n, max_features=d).model.member_predictions(
                spots
            )
            expected[n, d] = np.mean([np.mean(a != b) for a, b in combinations(votes, 2)])
            assert value == approx(expected[n, d])
            change = sheet.charts[0].on_press((log_n + 0.01, value))
            assert change.params["max_samples"] == (None if n == len(fit.y) else n)
            assert change.params["max_features"] == (d if n > 2 else 2)  # at two draws the curves meet
        assert curve[0, 1] > curve[-1, 1]
    assert sheet.charts[0].marks[-1].xy[0] == approx([np.log10(n_now), expected[n_now, 2]])
    assert numbers_in(lines_of(sheet)[0]) == approx([n_now, 2, 100 * expected[n_now, 2]], abs=0.051)


def test_the_shading_is_where_the_trees_differ(fit):
    (shading,) = of_kind(sheet_of(DISAGREEMENT, fit).plane, Regions)
    grid = Grid(shading.box, *shading.strength.shape)
    votes = slow_votes(fit, grid_points(grid.xs[::60], grid.ys[::60]))
    differing = np.mean([a != b for a, b in combinations(votes, 2)], axis=0)
    assert shading.strength[::60, ::60].ravel() == approx(differing / (2 / 3))


def test_views_that_do_not_apply_say_why():
    fit = fitted("forest", Dataset.of([[0, 0]], [0], "AB"))
    for view, words in [(WHY, "pin a probe"), (OOB, "none is out of bag"), (DISAGREEMENT, "one class")]:
        with pytest.raises(UserError, match=words):
            sheet_of(view, fit)


@pytest.mark.parametrize(
    ("view", "name"),
    [
        pytest.param(view, name, id=f"{view.name}, {name}")
        for view in VIEWS
        for name in awkward_datasets()
        if (view.name, name)
        not in {("oob", "one point"), ("disagreement", "one point"), ("disagreement", "one class")}
    ],
)
def test_awkward_data_and_stale_knobs_fit_the_panel(qapp, view, name):
    fit = fitted("forest", awkward_datasets()[name], n_estimators=7)
    for sheet in all_sheets(view, fit, knobs={"tree": -3}, probe=(0.0, 0.0), pointer=(0, (-3.0, -60.0))):
        assert Layout(sheet, *PANEL).height == PANEL[1]
