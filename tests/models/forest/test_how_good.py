"""Out-of-bag accuracy, and the disagreement of a forest's trees."""

from itertools import combinations

import numpy as np
import pytest
from pytest import approx

from playground.core.dataset import Dataset
from playground.core.errors import UserError
from playground.core.geometry import Box, Grid
from playground.core.marks import Lines, Regions
from playground.explain.quality import refits
from playground.models.forest.disagreement import TREES, TRIAL_CELLS
from playground.models.forest.views import FOREST_VARIANCE, OOB
from tests.documents import fit_of, generated
from tests.explain.quality.asking import words
from tests.models.tree.reading import (
    all_contents,
    content_of,
    fitted,
    labels_of,
    numbers_in,
    of_kind,
    uneven_blobs,
)
from tests.samples import grid_points

N_TREES = 20
TREE_BY_TREE = {"between": "trees"}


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


def named(marks, legend):
    return next(mark for mark in of_kind(marks, Lines) if mark.legend == legend).paths[0]


def test_out_of_bag_and_test_accuracy(fit):
    dataset = fit.dataset
    votes, test_votes = slow_votes(fit, fit.points), slow_votes(fit, dataset.points[dataset.is_test])
    left_out = np.array([fit.model.bootstrap_counts(tree) == 0 for tree in range(N_TREES)])
    for count in range(1, N_TREES + 1):
        content = content_of(OOB, fit, pointer=(0, (np.log10(count + 0.3), 0.0)))
        tested = np.flatnonzero(left_out[:count].any(axis=0))
        wrong = [i for i in tested if winner(votes[:count, i][left_out[:count, i]]) != fit.y[i]]
        error = len(wrong) / len(tested)
        test_error = np.mean([winner(own) for own in test_votes[:count].T] != dataset.labels[dataset.is_test])
        assert named(content.charts[0].marks, "out-of-bag")[count - 1] == approx([np.log10(count), 1 - error])
        assert named(content.charts[0].marks, "test")[count - 1] == approx([np.log10(count), 1 - test_error])
        assert numbers_in(labels_of(content)[0].text) == approx(
            [count, 100 - 100 * error, 100 - 100 * test_error], abs=0.051
        )
        assert numbers_in(content.details[1][0]) == [len(tested), len(wrong)]
        assert (content.plane[0].xy == fit.points[wrong]).all()


def test_remembered_ballots_are_not_used_for_another_forest(fit):
    memory, other = {}, fit.again(random_state=5)
    content_of(OOB, fit, memory=memory)
    assert (
        labels_of(content_of(OOB, other, memory=memory))[0].text == labels_of(content_of(OOB, other))[0].text
    )


def test_disagreement_is_the_mean_over_pairs_of_trees(fit, monkeypatch):
    monkeypatch.setattr(refits, "PAUSE", 0.0)
    contents = all_contents(FOREST_VARIANCE, fit.again(max_samples=0.4, max_features=2), options=TREE_BY_TREE)
    content, n_now = contents[-1], int(0.4 * len(fit.y))
    assert contents[0].progress < 1 and content.progress is None
    grid = Grid(Box.around(fit.points, padding=0), TRIAL_CELLS, TRIAL_CELLS)
    spots = fit.scaler.transform(grid_points(grid.xs, grid.ys))
    expected = {}
    for d in (1, 2):
        curve = named(content.charts[0].marks, f"d = {d}")
        for log_n, value in curve:
            n = round(10**log_n)
            votes = fit.again(n_estimators=TREES, max_samples=n, max_features=d).model.member_predictions(
                spots
            )
            expected[n, d] = np.mean([np.mean(a != b) for a, b in combinations(votes, 2)])
            assert value == approx(expected[n, d])
            change = content.charts[0].on_press((log_n + 0.01, value))
            assert change.params["max_samples"] == (None if n == len(fit.y) else n)
            assert change.params["max_features"] == (d if n > 2 else 2)  # at two draws the curves meet
        assert curve[0, 1] > curve[-1, 1]
    assert content.charts[0].marks[-1].xy[0] == approx([np.log10(n_now), expected[n_now, 2]])
    assert numbers_in(words(content)) == approx([n_now, 2, 100 * expected[n_now, 2]], abs=0.051)


def test_the_shading_is_where_the_trees_differ(fit):
    (shading,) = of_kind(content_of(FOREST_VARIANCE, fit, options=TREE_BY_TREE).plane, Regions)
    grid = Grid(shading.box, *shading.strength.shape)
    votes = slow_votes(fit, grid_points(grid.xs[::60], grid.ys[::60]))
    differing = np.mean([a != b for a, b in combinations(votes, 2)], axis=0)
    assert shading.strength[::60, ::60].ravel() == approx(differing / (2 / 3))


def test_generated_data_is_scored_on_the_unseen_points_of_the_scores():
    fit = fit_of(generated(model="forest", n_estimators=9))
    content = content_of(OOB, fit)
    expected = [fit.again(n_estimators=count).unseen_accuracy for count in range(1, 10)]
    assert named(content.charts[0].marks, "unseen")[:, 1] == approx(expected)
    figures = [100 * expected[0], 9, 100 * expected[-1], 100 * fit.model.oob_score_]
    assert numbers_in(words(content)) == approx(figures, abs=0.051)


def test_one_class_has_no_disagreement_to_show():
    with pytest.raises(UserError, match="one class"):
        content_of(FOREST_VARIANCE, fitted("forest", Dataset.of([[0, 0]], [0], "AB")), options=TREE_BY_TREE)
